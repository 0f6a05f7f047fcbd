#include "controllers/step/mpc.h"

#define CONVERGED 0.02 /* a step this small leaves an error of about its square */

/* Where each array starts in the memory. Those of whole rows come first, to keep them aligned. */
typedef struct {
    size_t row, problem, forecast, predictor, guide, plan, best, targets, end;
} places;

enum { ITERATIONS };

static inline places places_of(const nnl_mpc *self) {
    places at;
    at.row = NNL_VECTOR_LENGTH;
    at.problem = at.row + self->problem.width;
    at.forecast = at.problem + nnl_padded(nnl_hinged_size(&self->problem));
    at.predictor = at.forecast + nnl_forecast_size(&self->predictor, &self->form);
    at.guide = at.predictor + nnl_predictor_size(&self->predictor);
    at.plan = at.guide + nnl_guide_size(&self->guide);
    at.best = at.plan + self->problem.size;
    at.targets = at.best + self->problem.size;
    at.end = at.targets + self->form.horizon * self->guide.n_outputs;
    return at;
}

size_t nnl_mpc_reals(const nnl_mpc *self) {
    return places_of(self).end;
}

static void hold_inputs(const nnl_mpc *self, const nnl_real *predictor, nnl_real *plan) {
    const nnl_real *last = nnl_predictor_last_input(&self->predictor, predictor);
    for (size_t i = 0; i < self->problem.size; i++) {
        plan[i] = last[i % self->predictor.n_inputs];
    }
}

static void resume(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u) {
    const nnl_mpc *self = constants;
    const places at = places_of(self);
    nnl_real *reals = memory;
    nnl_predictor_reset(&self->predictor, reals + at.predictor, in, u);
    nnl_guide_start(&self->guide, reals + at.guide, in);
    hold_inputs(self, reals + at.predictor, reals + at.plan);
}

static void aim(const nnl_mpc *self, nnl_real *memory, const places *at, const nnl_sample *in) {
    const size_t horizon = self->form.horizon;
    for (size_t o = 0; o < self->guide.n_outputs; o++) {
        nnl_real *targets = memory + at->targets + o * horizon;
        const nnl_real now = nnl_predictor_target(&self->predictor, in, o, in->setpoint[o]);
        const nnl_real scale = 1 / self->predictor.measured[o].spread;
        nnl_guide_look(&self->guide, memory + at->guide, in, o, horizon, targets);
        for (size_t j = 0; j < horizon; j++) {
            targets[j] = now + scale * targets[j];
        }
    }
}

static void clear_row(const nnl_mpc *self, nnl_real *row) {
    for (size_t i = 0; i < self->problem.width; i++) {
        row[i] = 0;
    }
}

/* A move that is spread over g samples costs 1 / g of what it would at once. */
static void pose_inputs(const nnl_mpc *self, nnl_real *memory, const places *at) {
    const nnl_hinged *problem = &self->problem;
    const size_t n = problem->size;
    const size_t m = self->predictor.n_inputs;
    const size_t *knots = self->form.knots;
    const nnl_real *plan = memory + at->plan;
    const nnl_real *last = nnl_predictor_last_input(&self->predictor, memory + at->predictor);
    nnl_real *hinges = memory + at->problem;
    for (size_t i = 0; i < n; i++) {
        nnl_real *level = hinges + i * problem->width;
        nnl_real *move = self->has_rates ? level + n * problem->width : memory + at->row;
        level[i] = 1;
        level[n] = plan[i];
        clear_row(self, move);
        move[i] = 1;
        move[n] = plan[i] - (i < m ? last[i] : plan[i - m]);
        if (i >= m) {
            move[i - m] = -1;
        }
        const size_t gap = i < m ? 1 : knots[i / m] - knots[i / m - 1];
        nnl_hinged_add(problem, hinges, move, self->move_weights[i % m] / (nnl_real)gap);
    }
}

static size_t first_signal_hinge(const nnl_mpc *self) {
    return (self->has_rates ? 2 : 1) * self->problem.size;
}

/* Writes the problem about the present plan, and gives that plan's cost. */
static nnl_real pose(const nnl_mpc *self, nnl_real *memory, const places *at) {
    const nnl_hinged *problem = &self->problem;
    const size_t width = problem->width;
    const size_t horizon = self->form.horizon;
    const size_t p = self->guide.n_outputs;
    const size_t stride = self->form.n_signals * width;
    nnl_real *hinges = memory + at->problem;
    nnl_real *rows = memory + at->forecast;
    nnl_real *hinge = hinges + first_signal_hinge(self) * width;
    nnl_predictor_forecast(&self->predictor, memory + at->predictor, &self->form, memory + at->plan,
                           rows);
    nnl_hinged_clear(problem, hinges);
    pose_inputs(self, memory, at);
    for (size_t j = 0; j < horizon; j++, rows += stride) {
        for (size_t i = 0; i < self->n_bounded; i++) {
            hinge = nnl_put(hinge, rows + self->bounded[i] * width, width);
        }
        for (size_t o = 0; o < p; o++) {
            rows[o * width + problem->size] -= memory[at->targets + o * horizon + j];
            nnl_hinged_add(problem, hinges, rows + o * width, self->weights[o]);
        }
    }
    const nnl_real *factors = self->ending;
    for (size_t i = 0; i < self->n_ending; i++) {
        clear_row(self, memory + at->row);
        for (size_t j = 0; j < self->n_moving + p; j++) {
            const nnl_real *from = j < self->n_moving
                                       ? rows + j * width
                                       : rows - stride + (j - self->n_moving) * width;
            nnl_add_scaled(width, *factors++, from, memory + at->row);
        }
        nnl_hinged_add(problem, hinges, memory + at->row, 1);
    }
    return nnl_hinged_cost(problem, hinges);
}

static bool breaks_bounds(const nnl_mpc *self, nnl_real *hinges) {
    const size_t first = first_signal_hinge(self);
    bool breaks = false;
    for (size_t h = first; self->n_bounded > 0 && h < self->problem.n_hinges; h++) {
        breaks |= fabs(nnl_hinged_excess(&self->problem, hinges, h)) >
                  self->tolerances[(h - first) % self->n_bounded];
    }
    return breaks;
}

/* A plan that costs more than the one before is taken half of the way back. False if no plan had a
 * finite cost, or the last breaks a bound. */
static bool optimise(const nnl_mpc *self, nnl_real *memory, const places *at) {
    const nnl_hinged *problem = &self->problem;
    nnl_real *plan = memory + at->plan;
    nnl_real *best = memory + at->best;
    nnl_real least = INFINITY;
    nnl_real change = INFINITY;
    bool is_sound = false;
    hold_inputs(self, memory + at->predictor, best);
    memory[ITERATIONS] = 0;
    for (size_t pass = 0; pass < self->iterations && change > CONVERGED; pass++) {
        const nnl_real cost = pose(self, memory, at);
        const nnl_real *d = cost < least ? nnl_hinged_solve(problem, memory + at->problem) : NULL;
        memory[ITERATIONS]++;
        if (!d || !nnl_all_finite(problem->size, d)) {
            for (size_t i = 0; i < problem->size; i++) {
                plan[i] = (plan[i] + best[i]) / 2;
            }
            continue;
        }
        least = cost;
        change = 0;
        is_sound = !breaks_bounds(self, memory + at->problem);
        for (size_t i = 0; i < problem->size; i++) {
            best[i] = plan[i];
            plan[i] = nnl_clamp(plan[i] + d[i], problem->lows[i], problem->highs[i]);
            change = nnl_max(change, fabs(plan[i] - best[i]));
        }
    }
    return is_sound;
}

static void step(const void *constants, void *memory, const nnl_sample *in, nnl_real *u) {
    const nnl_mpc *self = constants;
    const places at = places_of(self);
    nnl_real *reals = memory;
    nnl_predictor_correct(&self->predictor, reals + at.predictor, in);
    aim(self, reals, &at, in);
    if (!optimise(self, reals, &at)) {
        nnl_raise(in, NNL_GUARDED);
    }
    for (size_t i = 0; i < self->predictor.n_inputs; i++) {
        u[i] = nnl_channel_unscale(&self->predictor.inputs[i], reals[at.plan + i]);
    }
}

static void update(const void *constants, void *memory, const nnl_sample *in,
                   const nnl_real *applied) {
    const nnl_mpc *self = constants;
    const places at = places_of(self);
    const size_t m = self->predictor.n_inputs;
    const size_t *knots = self->form.knots;
    nnl_real *reals = memory;
    nnl_real *plan = reals + at.plan;
    nnl_predictor_advance(&self->predictor, reals + at.predictor, applied);
    nnl_guide_advance(&self->guide, reals + at.guide, in);
    for (size_t i = 0; i + m < self->problem.size; i++) {
        const size_t samples = knots[i / m + 1] - knots[i / m];
        plan[i] += (plan[i + m] - plan[i]) / (nnl_real)samples;
    }
}

static void report(const void *constants, const void *memory, nnl_real *signals) {
    (void)constants;
    *signals = ((const nnl_real *)memory)[ITERATIONS];
}

const nnl_law nnl_mpc_law = {.resume = resume, .step = step, .update = update, .report = report};
