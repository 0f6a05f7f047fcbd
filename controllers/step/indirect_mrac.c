#include "controllers/step/indirect_mrac.h"

/* The memory starts with the trims. */
typedef struct {
    size_t wanted, predictor, guide, x, values, end;
} places;

static places places_of(const nnl_indirect_mrac *self) {
    places at;
    at.wanted = self->guide.n_outputs;
    at.predictor = at.wanted + self->predictor.n_inputs;
    at.guide = at.predictor + nnl_predictor_size(&self->predictor);
    at.x = at.guide + nnl_guide_size(&self->guide);
    at.values = at.x + nnl_predictor_order(&self->predictor);
    at.end = at.values + nnl_mlp_values(&self->net);
    return at;
}

size_t nnl_indirect_mrac_reals(const nnl_indirect_mrac *self) {
    return places_of(self).end;
}

static void resume(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u) {
    const nnl_indirect_mrac *self = constants;
    const places at = places_of(self);
    nnl_predictor_reset(&self->predictor, (nnl_real *)memory + at.predictor, in, u);
    nnl_guide_start(&self->guide, (nnl_real *)memory + at.guide, in);
}

static void step(const void *constants, void *memory, const nnl_sample *in, nnl_real *u) {
    const nnl_indirect_mrac *self = constants;
    const nnl_predictor *predictor = &self->predictor;
    const places at = places_of(self);
    const size_t n = nnl_predictor_order(predictor) - predictor->n_loads;
    nnl_real *reals = memory;
    const nnl_real *loads = reals + at.x + n;
    const nnl_real *last = nnl_predictor_last_input(predictor, reals + at.predictor);
    nnl_predictor_correct(predictor, reals + at.predictor, in);
    nnl_predictor_look_ahead(predictor, reals + at.predictor, reals + at.x);
    nnl_real *features = nnl_put(reals + at.values, reals + at.x, n);
    for (size_t i = 0; i < predictor->n_inputs; i++) {
        *features++ = last[i] + (predictor->n_loads > 0 ? loads[i] : 0);
    }
    for (size_t o = 0; o < self->guide.n_outputs; o++, features += NNL_SETPOINT_FEATURES) {
        nnl_real s[NNL_SETPOINT_FEATURES];
        for (size_t j = 0; j < NNL_SETPOINT_FEATURES; j++) {
            const nnl_real change = nnl_guide_look(&self->guide, reals + at.guide, in, o,
                                                   predictor->longest_delay + j, NULL);
            s[j] = nnl_predictor_target(predictor, in, o, in->setpoint[o] + change) + reals[o];
        }
        nnl_setpoint_features(s, self->magnification, features);
    }
    const nnl_real *answer = nnl_mlp_forward(&self->net, self->weights, reals + at.values);
    for (size_t i = 0; i < predictor->n_inputs; i++) {
        u[i] = reals[at.wanted + i] = nnl_channel_unscale(
            &predictor->inputs[i], answer[i] - (predictor->n_loads > 0 ? loads[i] : 0));
    }
}

static void update(const void *constants, void *memory, const nnl_sample *in,
                   const nnl_real *applied) {
    const nnl_indirect_mrac *self = constants;
    const nnl_predictor *predictor = &self->predictor;
    const places at = places_of(self);
    nnl_real *reals = memory;
    bool is_cut = false;
    for (size_t i = 0; i < predictor->n_inputs; i++) {
        is_cut |= nnl_heeded(in, i, reals[at.wanted + i], applied) != reals[at.wanted + i];
    }
    for (size_t o = 0; o < self->guide.n_outputs; o++) {
        const nnl_channel *channel = &predictor->measured[o];
        const nnl_real error =
            nnl_difference(in->setpoint[o], in->measured[channel->slot], channel->is_angle) /
            channel->spread;
        const nnl_real move =
            self->trim_rate * nnl_clamp(error, -self->small_errors[o], self->small_errors[o]);
        reals[o] += is_cut && move * reals[o] >= 0 ? 0 : move;
    }
    nnl_predictor_advance(predictor, reals + at.predictor, applied);
    nnl_guide_advance(&self->guide, reals + at.guide, in);
}

static void report(const void *constants, const void *memory, nnl_real *signals) {
    const nnl_indirect_mrac *self = constants;
    for (size_t o = 0; o < self->guide.n_outputs; o++) {
        signals[o] = ((const nnl_real *)memory)[o] * self->predictor.measured[o].spread;
    }
}

const nnl_law nnl_indirect_mrac_law = {
    .resume = resume, .step = step, .update = update, .report = report};
