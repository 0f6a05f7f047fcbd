#include "core/system/excitation.h"

#include "core/system/equilibrium.h"

enum { FEWEST_ROWS = 1000, MOST_ROWS = 50000, STEPS = 80, DECAYS = 20, MOST_STATES = 200 };

static constexpr double ADDED_SHARE =
    0.2; /* of the actuator's range; the rest is the controller's */
static constexpr double USABLE_ROOM = 0.7;  /* of the way to a limit */
static constexpr double SLOWEST_MODE = 1e5; /* samples; a slower one counts as an integrator */

/* In samples. A pole s has the time 1 / |s|, and dies away in 1 / |Re s|. */
typedef struct {
    double fastest, slowest, decay;
    bool is_unstable;
} modes;

static modes modes_of(nnl_matrix a, nnl_arena *arena) {
    const nnl_matrix poles = nnl_matrix_eigenvalues(a, arena);
    modes found = {.fastest = INFINITY};
    for (size_t i = 0; i < poles.rows; i++) {
        const double *z = nnl_row(poles, i);
        const double growth = log(hypot(z[0], z[1]));
        const double time = 1 / hypot(growth, atan2(z[1], z[0]));
        if (time < SLOWEST_MODE) {
            found.fastest = fmin(found.fastest, time);
            found.slowest = fmax(found.slowest, time);
            found.decay = fmax(found.decay, fmin(1 / fabs(growth), 20 * time));
            found.is_unstable |= growth > 1 / SLOWEST_MODE;
        }
    }
    return found;
}

/* In open loop the plant will live where the middle of its actuators' range holds it. */
static bool find_home(const nnl_excitation_task *task, nnl_point point, nnl_arena *arena) {
    const nnl_layout *layout = task->plant->layout;
    double *fixed = NNL_NEW(arena, double, layout->n_signals + layout->n_inputs);
    for (size_t i = 0; i < layout->n_signals; i++) {
        fixed[i] = NAN;
    }
    for (size_t i = 0; i < layout->n_inputs; i++) {
        const double middle = (task->inputs[i].low + task->inputs[i].high) / 2;
        fixed[layout->n_signals + i] = isfinite(middle) ? middle : point.inputs[i];
    }
    return (!task->is_added && nnl_equilibrium_find(task->plant, fixed, nullptr, point, arena)) ||
           task->plant->at_rest;
}

/* Where there is no limit, the input's own size has to give the scale. */
static void choose_levels(const nnl_excitation_task *task, nnl_excitation *self) {
    for (size_t i = 0; i < task->plant->layout->n_inputs; i++) {
        const nnl_range range = task->inputs[i];
        const double held = task->plant->operating_point.inputs[i];
        const double middle = (range.low + range.high) / 2;
        const bool is_usable = task->plant->at_rest && held > range.low && held < range.high;
        const double centre =
            isfinite(middle) && !is_usable ? middle : nnl_clamp(held, range.low, range.high);
        const double reach = isfinite(middle) ? INFINITY : centre != 0 ? fabs(centre) / 2 : 1;
        const nnl_range swing = {fmax(range.low - centre, -reach),
                                 fmin(range.high - centre, reach)};
        const double added = ADDED_SHARE * (swing.high - swing.low) / 2;
        self->centres[i] = task->is_added ? 0 : centre;
        self->swings[i] = task->is_added ? (nnl_range){-added, added} : swing;
    }
}

static void choose_times(modes found, double delay, nnl_excitation *self) {
    const double slowest = found.slowest > 0 ? found.slowest : 10;
    self->longest_hold = fmin(fmax(3 * slowest + delay, 5), (double)MOST_ROWS / DECAYS);
    self->shortest_hold =
        nnl_clamp(found.fastest / 2, fmax(1, self->longest_hold / 50), self->longest_hold / 5);
    const double mean_hold = (self->shortest_hold + self->longest_hold) / 2;
    self->rows =
        (size_t)nnl_clamp(fmax(STEPS * mean_hold, DECAYS * found.decay), FEWEST_ROWS, MOST_ROWS);
}

/* The most of its swings at which the sampled linear plant keeps its outputs within their limits.
 */
static double bearable_strength(const nnl_excitation_task *task, const nnl_excitation *self,
                                const nnl_linear *system, nnl_point home, nnl_arena *arena) {
    const nnl_layout *layout = task->plant->layout;
    const size_t n = layout->n_states;
    const nnl_matrix drawn = nnl_matrix_new(layout->n_inputs, self->rows, arena);
    double *x = NNL_NEW(arena, double, n);
    double *next = NNL_NEW(arena, double, n);
    for (size_t j = 0; j < drawn.rows; j++) {
        nnl_excitation_draw(self, j, 1, nnl_rng_branch((nnl_rng){0}, j), self->rows,
                            nnl_row(drawn, j));
    }
    double strength = 1;
    for (size_t row = 0; row < self->rows; row++) {
        for (size_t i = 0; i < n; i++) {
            next[i] = nnl_dot(n, nnl_row(system->a, i), x);
            for (size_t j = 0; j < drawn.rows; j++) {
                next[i] += nnl_row(system->b, i)[j] * (nnl_row(drawn, j)[row] - home.inputs[j]);
            }
        }
        for (size_t i = 0; i < n; i++) {
            x[i] = next[i];
        }
        for (size_t i = 0; i < n + layout->n_outputs; i++) {
            const size_t signal = i < n ? i : layout->outputs[i - n];
            const double move = i < n ? x[i] : nnl_dot(n, nnl_row(system->c, i - n), x);
            const nnl_range limit = task->limits[signal];
            const double share =
                ((move > 0 ? limit.high : limit.low) - home.signals[signal]) / move;
            strength = share > 0 ? fmin(strength, USABLE_ROOM * share) : strength;
        }
    }
    return strength;
}

nnl_excitation nnl_excitation_design(const nnl_excitation_task *task, nnl_arena *arena) {
    const nnl_layout *layout = task->plant->layout;
    nnl_excitation self = {
        .centres = NNL_NEW(arena, double, layout->n_inputs),
        .swings = NNL_NEW(arena, nnl_range, layout->n_inputs),
    };
    choose_levels(task, &self);
    choose_times((modes){0}, task->delay / task->sample_time, &self);
    if (layout->n_states > MOST_STATES) {
        return self;
    }
    const nnl_point home = nnl_point_copy(layout, task->plant->operating_point, arena);
    const bool rests = find_home(task, home, arena);
    const nnl_linear slopes = nnl_nominal_linearise(task->plant, home, arena);
    if (!nnl_matrix_is_finite(slopes.a) || !nnl_matrix_is_finite(slopes.b)) {
        return self;
    }
    const nnl_linear system = nnl_linear_sampled(&slopes, task->sample_time, arena);
    const modes found = modes_of(system.a, arena);
    choose_times(found, task->delay / task->sample_time, &self);
    self.is_unstable = rests && found.is_unstable;
    if (rests && !found.is_unstable && !task->is_added) {
        const double strength = bearable_strength(task, &self, &system, home, arena);
        for (size_t i = 0; i < layout->n_inputs; i++) {
            self.swings[i].low *= strength;
            self.swings[i].high *= strength;
        }
    }
    return self;
}

void nnl_excitation_draw(const nnl_excitation *self, size_t input, double strength, nnl_rng rng,
                         size_t rows, double *values) {
    const nnl_range swing = self->swings[input];
    double level = 0;
    double until = 0;
    for (size_t row = 0; row < rows; row++) {
        if ((double)row >= until) {
            level = self->centres[input] + strength * nnl_rng_uniform(&rng, swing.low, swing.high);
            until += nnl_rng_uniform(&rng, self->shortest_hold, self->longest_hold);
        }
        values[row] = level;
    }
}
