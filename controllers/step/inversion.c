#include "controllers/step/inversion.h"

#define CONVERGED 0.02 /* a step this small leaves an error of about its square */

typedef struct {
    size_t row, problem, forecast, predictor, guide, plan, targets, end;
} places;

/* The memory starts with each input's weighed g^2. */
static places places_of(const nnl_inversion *self) {
    places at;
    at.row = self->problem.width;
    at.problem = at.row + self->problem.width;
    at.forecast = at.problem + nnl_padded(nnl_hinged_size(&self->problem));
    at.predictor = at.forecast + nnl_forecast_size(&self->predictor, &self->form);
    at.guide = at.predictor + nnl_predictor_size(&self->predictor);
    at.plan = at.guide + nnl_guide_size(&self->guide);
    at.targets = at.plan + self->problem.size;
    at.end = at.targets + self->guide.n_outputs;
    return at;
}

size_t nnl_inversion_reals(const nnl_inversion *self) {
    return places_of(self).end;
}

static void resume(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u) {
    const nnl_inversion *self = constants;
    const places at = places_of(self);
    nnl_predictor_reset(&self->predictor, (nnl_real *)memory + at.predictor, in, u);
    nnl_guide_start(&self->guide, (nnl_real *)memory + at.guide, in);
}

/* Returns the largest change. Raises a flag if a gain is below its floor, or the step is not
 * finite. */
static nnl_real newton_step(const nnl_inversion *self, nnl_real *memory, const places *at,
                            const nnl_sample *in) {
    const nnl_hinged *problem = &self->problem;
    const size_t m = problem->size;
    const size_t p = self->guide.n_outputs;
    nnl_real *plan = memory + at->plan;
    nnl_real *hinges = memory + at->problem;
    nnl_real *ends = memory + at->forecast + (self->form.horizon - 1) * p * problem->width;
    nnl_real change = 0;
    nnl_predictor_forecast(&self->predictor, memory + at->predictor, &self->form, plan,
                           memory + at->forecast);
    nnl_hinged_clear(problem, hinges);
    for (size_t o = 0; o < p; o++) {
        ends[o * problem->width + m] -= memory[at->targets + o];
        nnl_hinged_add(problem, hinges, ends + o * problem->width, self->weights[o]);
    }
    for (size_t i = 0; i < m; i++) {
        memory[i] = 0;
        for (size_t o = 0; o < p; o++) {
            memory[i] +=
                self->weights[o] * ends[o * problem->width + i] * ends[o * problem->width + i];
        }
        nnl_raise(in, memory[i] > self->floors[i] ? 0 : NNL_GUARDED);
        memory[at->row + i] = 1;
        nnl_hinged_add(problem, hinges, memory + at->row, self->floors[i]);
        memory[at->row + i] = 0;
        hinges[i * problem->width + i] = 1;
        hinges[i * problem->width + m] = plan[i];
    }
    const nnl_real *d = nnl_hinged_solve(problem, hinges);
    if (!nnl_all_finite(m, d)) {
        nnl_raise(in, NNL_GUARDED);
        return 0;
    }
    for (size_t i = 0; i < m; i++) {
        /* No step is trusted to cross more than half of the training range. */
        const nnl_real most = (self->predictor.inputs[i].high - self->predictor.inputs[i].low) / 2;
        plan[i] =
            nnl_clamp(plan[i] + nnl_clamp(d[i], -most, most), problem->lows[i], problem->highs[i]);
        change = nnl_max(change, fabs(d[i]));
    }
    return change;
}

static void step(const void *constants, void *memory, const nnl_sample *in, nnl_real *u) {
    const nnl_inversion *self = constants;
    const nnl_predictor *predictor = &self->predictor;
    const places at = places_of(self);
    nnl_real *reals = memory;
    nnl_predictor_correct(predictor, reals + at.predictor, in);
    for (size_t o = 0; o < self->guide.n_outputs; o++) {
        const nnl_real change =
            nnl_guide_look(&self->guide, reals + at.guide, in, o, self->form.horizon, NULL);
        reals[at.targets + o] = nnl_predictor_target(predictor, in, o, in->setpoint[o] + change);
    }
    nnl_put(reals + at.plan, nnl_predictor_last_input(predictor, reals + at.predictor),
            predictor->n_inputs);
    for (size_t pass = 0; pass < self->iterations; pass++) {
        if (newton_step(self, reals, &at, in) < CONVERGED) {
            break;
        }
    }
    for (size_t i = 0; i < predictor->n_inputs; i++) {
        u[i] = nnl_channel_unscale(&predictor->inputs[i], reals[at.plan + i]);
    }
}

static void update(const void *constants, void *memory, const nnl_sample *in,
                   const nnl_real *applied) {
    const nnl_inversion *self = constants;
    const places at = places_of(self);
    nnl_predictor_advance(&self->predictor, (nnl_real *)memory + at.predictor, applied);
    nnl_guide_advance(&self->guide, (nnl_real *)memory + at.guide, in);
}

static void report(const void *constants, const void *memory, nnl_real *signals) {
    const nnl_inversion *self = constants;
    for (size_t i = 0; i < self->predictor.n_inputs; i++) {
        signals[i] = sqrt(((const nnl_real *)memory)[i]) / self->predictor.inputs[i].spread;
    }
}

const nnl_law nnl_inversion_law = {
    .resume = resume, .step = step, .update = update, .report = report};
