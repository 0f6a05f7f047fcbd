#include "controllers/model/pace.h"

#include "core/math/riccati.h"

enum { MOST_WEIGHTS = 60, LONGEST_RESPONSE = 50000 };

static constexpr double FIRST_WEIGHT = 1e-4; /* times the square of one sample's effect */
static constexpr double WEIGHT_STRIDE = 3.0;
static constexpr double PROBE =
    0.0537; /* z - 1, at which the inputs' gains are compared; on no round pole */
static constexpr double LEAST_TIME = 2.0; /* samples */
static constexpr double OVERDRIVE =
    2.0; /* a full step may ask for so many times what the actuator has */

/* The errors fade a little by themselves, so that the cost is finite where the inputs cannot hold
 * them all at 0. */
static nnl_linear in_changes(size_t p, const nnl_linear *system, nnl_arena *arena) {
    const size_t n = system->a.rows;
    const size_t m = system->b.columns;
    const nnl_matrix c = nnl_matrix_block(system->c, 0, 0, p, n, arena);
    const nnl_linear changes = {.a = nnl_matrix_new(n + p, n + p, arena),
                                .b = nnl_matrix_new(n + p, m, arena)};
    nnl_matrix_place(changes.a, 0, 0, system->a);
    nnl_matrix_place(changes.a, n, 0, nnl_matrix_product(c, system->a, arena));
    nnl_matrix_place(changes.b, 0, 0, system->b);
    nnl_matrix_place(changes.b, n, 0, nnl_matrix_product(c, system->b, arena));
    for (size_t i = n; i < n + p; i++) {
        nnl_row(changes.a, i)[i] = p > m ? 1 - 1e-2 : 1 - 1e-5;
    }
    return changes;
}

/* factor / size^2 along the end of the diagonal. */
static nnl_matrix weights(size_t rows, size_t count, const double *sizes, double factor,
                          nnl_arena *arena) {
    const nnl_matrix result = nnl_matrix_new(rows, rows, arena);
    for (size_t i = 0; i < count; i++) {
        nnl_row(result, rows - count + i)[rows - count + i] = factor / (sizes[i] * sizes[i]);
    }
    return result;
}

static nnl_matrix move_weights(const nnl_pace *self, size_t m, nnl_arena *arena) {
    return weights(m, m, self->reaches, self->weight, arena);
}

nnl_matrix nnl_pace_gain(const nnl_pace *self, const nnl_linear *system, nnl_arena *arena) {
    const nnl_linear changes = in_changes(self->n_outputs, system, arena);
    return nnl_lqr_gain(changes.a, changes.b,
                        weights(changes.a.rows, self->n_outputs, self->spans, 1, arena),
                        move_weights(self, changes.b.columns, arena), arena);
}

static nnl_matrix closed_loop(const nnl_pace *self, const nnl_linear *system, nnl_matrix gain,
                              nnl_arena *arena) {
    const nnl_linear changes = in_changes(self->n_outputs, system, arena);
    return nnl_matrix_sum(changes.a, -1, nnl_matrix_product(changes.b, gain, arena), arena);
}

nnl_matrix nnl_pace_cost(const nnl_pace *self, const nnl_linear *system, nnl_arena *arena) {
    const nnl_matrix gain = nnl_pace_gain(self, system, arena);
    const nnl_matrix errors = weights(gain.columns, self->n_outputs, self->spans, 1, arena);
    const nnl_matrix moves = nnl_matrix_triple(nnl_matrix_transpose(gain, arena),
                                               move_weights(self, gain.rows, arena), gain, arena);
    const nnl_matrix all = nnl_lyapunov_discrete(closed_loop(self, system, gain, arena),
                                                 nnl_matrix_sum(errors, 1, moves, arena), arena);
    return nnl_matrix_sum(all, -1, errors, arena);
}

/* The loop's answers to a step of each output in turn. */
typedef struct {
    double time;
    double *peaks;
    double *moves, *ends; /* each input's largest move, and its largest lasting change */
} response;

static void follow_step(const nnl_pace *self, nnl_matrix loop, nnl_matrix gain, size_t output,
                        response *all, nnl_arena *arena) {
    const size_t n = loop.rows - self->n_outputs;
    double *z = NNL_NEW(arena, double, loop.rows);
    double *next = NNL_NEW(arena, double, loop.rows);
    double *sums = NNL_NEW(arena, double, n + gain.rows);
    double time = 0;
    z[n + output] = self->spans[output];
    for (size_t k = 0; k < LONGEST_RESPONSE && (double)k < 6 * time + 10; k++) {
        time += fabs(z[n + output]) / self->spans[output];
        for (size_t i = 0; i < n + gain.rows; i++) {
            const double move = i < n ? z[i] : nnl_dot(loop.rows, nnl_row(gain, i - n), z);
            sums[i] += move;
            all->peaks[i] = nnl_max(all->peaks[i], fabs(sums[i]));
            if (i >= n) {
                all->moves[i - n] = nnl_max(all->moves[i - n], fabs(move));
            }
        }
        for (size_t i = 0; i < loop.rows; i++) {
            next[i] = nnl_dot(loop.rows, nnl_row(loop, i), z);
        }
        double *spare = z;
        z = next;
        next = spare;
    }
    /* With too few inputs, only the output that follows best says how fast the loop is. */
    all->time = self->n_outputs > gain.rows ? fmin(all->time, time) : fmax(all->time, time);
    for (size_t i = 0; i < gain.rows; i++) {
        all->ends[i] = nnl_max(all->ends[i], fabs(sums[n + i]));
    }
}

static response respond(const nnl_pace *self, const nnl_linear *system, nnl_arena *arena) {
    const size_t m = system->b.columns;
    const nnl_matrix gain = nnl_pace_gain(self, system, arena);
    const nnl_matrix loop = closed_loop(self, system, gain, arena);
    response all = {NAN, NNL_NEW(arena, double, system->a.rows + m), NNL_NEW(arena, double, m),
                    NNL_NEW(arena, double, m)};
    for (size_t o = 0; o < self->n_outputs && nnl_matrix_is_finite(gain); o++) {
        follow_step(self, loop, gain, o, &all, arena);
    }
    return all;
}

static bool is_within_reach(const nnl_rig *rig, const response *answer, const double *peaks,
                            const double *units) {
    bool is_within = true;
    for (size_t i = 0; i < rig->plant->layout->n_inputs; i++) {
        const nnl_actuator *actuator = &rig->actuators[i];
        const double unit = units ? units[i] : 1;
        const double room = (actuator->max - actuator->min) / 2 / unit;
        is_within &= peaks[i] <= OVERDRIVE * nnl_max(room, answer->ends[i]) &&
                     answer->moves[i] <= OVERDRIVE * actuator->rate * rig->sample_time / unit;
    }
    return is_within;
}

static bool has_limits(const nnl_rig *rig) {
    bool is_limited = true;
    for (size_t i = 0; i < rig->plant->layout->n_inputs; i++) {
        is_limited &= isfinite(rig->actuators[i].max - rig->actuators[i].min);
    }
    return is_limited;
}

double *nnl_input_reaches(const nnl_rig *rig, const nnl_linear *system, const double *spans,
                          const double *units, nnl_arena *arena) {
    const nnl_matrix gain = nnl_linear_gain_at(system, PROBE, arena);
    double *reaches = NNL_NEW(arena, double, gain.columns);
    for (size_t i = 0; i < gain.columns; i++) {
        double effect = 0;
        for (size_t o = 0; o < rig->plant->layout->n_outputs; o++) {
            effect = hypot(effect, nnl_row(gain, o)[i] / spans[o]);
        }
        const double room = (rig->actuators[i].max - rig->actuators[i].min) / 2;
        reaches[i] = has_limits(rig) && room > 0 ? room / (units ? units[i] : 1)
                     : effect > 0                ? 1 / effect
                                                 : 1;
    }
    return reaches;
}

/* The most that an input's reach moves an output in one of the first samples, in spans. */
static double first_effect(const nnl_pace *self, const nnl_linear *system, nnl_arena *arena) {
    nnl_matrix moved = system->b;
    double most = 0;
    for (size_t k = 0; k < system->a.rows; k++) {
        const nnl_matrix effect = nnl_matrix_product(system->c, moved, arena);
        for (size_t i = 0; i < self->n_outputs * effect.columns; i++) {
            most = nnl_max(most, fabs(effect.values[i]) * self->reaches[i % effect.columns] /
                                     self->spans[i / effect.columns]);
        }
        moved = nnl_matrix_product(system->a, moved, arena);
    }
    return most;
}

/* A share of the plant's slowest time constant, or for an integrator, of the run. */
static double least_time(const nnl_rig *rig, const nnl_linear *system, nnl_arena *arena) {
    const nnl_matrix poles = nnl_matrix_eigenvalues(system->a, arena);
    double slowest = 0;
    for (size_t i = 0; i < poles.rows; i++) {
        const double *z = nnl_row(poles, i);
        slowest = fmax(slowest, 1 / hypot(log(hypot(z[0], z[1])), atan2(z[1], z[0])));
    }
    slowest = fmin(slowest, rig->duration / rig->sample_time / 20);
    return nnl_max(LEAST_TIME, slowest / (has_limits(rig) ? 30 : 6));
}

nnl_pace nnl_pace_find(const nnl_rig *rig, const nnl_linear *system, const double *spans,
                       const double *units, nnl_arena *arena) {
    const size_t n = system->a.rows;
    nnl_pace self = {.n_outputs = rig->plant->layout->n_outputs,
                     .spans = spans,
                     .reaches = nnl_input_reaches(rig, system, spans, units, arena),
                     .time = NAN};
    nnl_pace trial = self;
    double least = least_time(rig, system, arena);
    trial.weight = FIRST_WEIGHT * pow(first_effect(&self, system, arena), 2);
    for (size_t i = 0; i < MOST_WEIGHTS && trial.weight > 0; i++, trial.weight *= WEIGHT_STRIDE) {
        nnl_arena *brief = nnl_arena_within(arena);
        const response answer = respond(&trial, system, brief);
        bool is_found = false;
        if (answer.time < LONGEST_RESPONSE) {
            /* Near the plant's own limit, as under an unstable zero, effort buys no speed. */
            least = isnan(self.time) ? nnl_max(least, 1.15 * answer.time) : least;
            self.weight = trial.weight;
            self.time = answer.time;
            self.peaks = NNL_COPY(arena, double, answer.peaks, n + system->b.columns);
            is_found = self.time >= least && is_within_reach(rig, &answer, self.peaks + n, units);
        }
        nnl_arena_free(brief);
        if (is_found) {
            break;
        }
    }
    return self;
}
