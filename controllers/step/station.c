#include "controllers/step/station.h"
#include "controllers/step/handover.h"

enum { HANDOVER_SAMPLES = 10 }; /* for a law that cannot itself start from any input */

#define ROUNDING 5e-4 /* of an input's range: half a step of a 10-bit converter */

/* Where each array starts among the reals. */
typedef struct {
    size_t inputs, slacks, peaks, handover, measured, references, targets, models, law;
} places;

static places places_of(const nnl_station *self) {
    const nnl_guarded *law = &self->guarded;
    places at;
    at.inputs = 0;
    at.slacks = law->n_inputs;
    at.peaks = at.slacks + law->n_inputs;
    at.handover = at.peaks + law->n_inputs;
    at.measured = at.handover + nnl_handover_size(law->n_inputs);
    at.references = at.measured + law->n_measured;
    at.targets = at.references + self->n_rows * law->n_outputs;
    at.law = at.models = at.targets + law->n_outputs;
    for (size_t o = 0; o < law->n_outputs; o++) {
        at.law += self->outputs[o].model ? self->outputs[o].model->order : 0;
    }
    return at;
}

size_t nnl_station_reals(const nnl_station *self) {
    return places_of(self).law;
}

static void take_inputs(const nnl_station *self, nnl_real *last, const nnl_real *inputs) {
    for (size_t i = 0; inputs && i < self->guarded.n_inputs; i++) {
        last[i] = isfinite(inputs[i]) ? inputs[i] : last[i];
    }
}

/* Until the law has started or resumed, a target is where its model will start, or NaN. */
static void take_start(const nnl_station *self, nnl_station_state *state, const nnl_real *outputs,
                       const nnl_real *inputs) {
    const places at = places_of(self);
    take_inputs(self, state->reals + at.inputs, inputs);
    for (size_t o = 0; o < self->guarded.n_outputs; o++) {
        state->reals[at.targets + o] = outputs ? outputs[o] : NAN;
    }
}

void nnl_station_init(const nnl_station *self, nnl_station_state *state, const nnl_real *outputs,
                      const nnl_real *inputs) {
    const places at = places_of(self);
    state->rng = self->rng;
    for (size_t i = 0; i < self->guarded.n_inputs; i++) {
        state->reals[at.inputs + i] = self->inputs[i].start;
    }
    take_start(self, state, outputs, inputs);
}

void nnl_station_reset(const nnl_station *self, nnl_station_state *state, const nnl_real *outputs,
                       const nnl_real *inputs) {
    state->awaits_input = false;
    state->is_resuming = true;
    take_start(self, state, outputs, inputs);
}

static nnl_sample sample_of(const nnl_station *self, const nnl_station_state *state,
                            const places *at, unsigned *flags) {
    nnl_sample in;
    in.t = (nnl_real)(state->next_sample - 1) * self->numerator / self->denominator;
    in.measured = state->reals + at->measured;
    in.references = state->reals + at->references;
    in.setpoint = self->takes_reference ? in.references : state->reals + at->targets;
    in.slacks = state->reals + at->slacks;
    in.frozen = false;
    in.flags = flags;
    return in;
}

static void start_models(const nnl_station *self, nnl_real *reals, const places *at) {
    nnl_real *model = reals + at->models;
    for (size_t o = 0; o < self->guarded.n_outputs; o++) {
        const nnl_station_output *output = &self->outputs[o];
        nnl_real *target = reals + at->targets + o;
        if (!isfinite(*target)) {
            *target = output->is_measured ? reals[at->measured + output->slot] : output->start;
        }
        if (output->model) {
            nnl_filter_rest(output->model, *target, model);
            model += output->model->order;
        }
    }
}

/* A preview that is not finite repeats the row before it. */
static void take_references(const nnl_station *self, nnl_real *reals, const places *at,
                            const nnl_real *given) {
    const size_t p = self->guarded.n_outputs;
    nnl_real *references = reals + at->references;
    nnl_real *targets = reals + at->targets;
    nnl_real *model = reals + at->models;
    for (size_t i = 0; i < self->n_rows * p; i++) {
        references[i] = i < p || isfinite(given[i]) ? given[i] : references[i - p];
    }
    for (size_t o = 0; o < p; o++) {
        const nnl_station_output *output = &self->outputs[o];
        if (output->model) {
            targets[o] =
                nnl_filter_follow(output->model, model, targets[o], given[o], output->is_angle);
            model += output->model->order;
        } else {
            targets[o] = given[o];
        }
    }
}

static void resume(const nnl_station *self, nnl_station_state *state, const places *at,
                   const nnl_sample *in) {
    const nnl_guarded *law = &self->guarded;
    nnl_real *reals = state->reals;
    nnl_guarded_start(law, reals + at->law, &state->has_started, in, reals + at->inputs,
                      &state->rng);
    if (law->law->resume) {
        law->law->resume(law->constants, reals + at->law, in, reals + at->inputs);
    }
}

/* False if the last inputs must stay. */
static bool decide(const nnl_station *self, nnl_station_state *state, const places *at,
                   const nnl_sample *in, const nnl_real *references, nnl_real *command) {
    const nnl_guarded *law = &self->guarded;
    nnl_real *reals = state->reals;
    const bool resumes = state->is_resuming;
    const bool starts = resumes || !state->has_started;
    if (!nnl_all_finite(law->n_outputs, references) ||
        (starts && !nnl_all_finite(law->n_measured, in->measured))) {
        return false;
    }
    if (starts) {
        start_models(self, reals, at);
    }
    take_references(self, reals, at, references);
    if (resumes) {
        resume(self, state, at, in);
        state->is_resuming = false;
    }
    if (!nnl_guarded_step(law, reals + at->law, &state->has_started, in, reals + at->inputs,
                          &state->rng, command)) {
        return false;
    }
    if (resumes) {
        nnl_put(nnl_handover_command(reals + at->handover), command, law->n_inputs);
        nnl_handover_start(reals + at->handover, law->n_inputs, reals + at->inputs,
                           HANDOVER_SAMPLES);
    }
    nnl_handover_add(reals + at->handover, law->n_inputs, command);
    return true;
}

static void finish(const nnl_station *self, nnl_station_state *state, const places *at,
                   unsigned *flags) {
    const nnl_guarded *law = &self->guarded;
    if (state->awaits_input && law->law->update) {
        const nnl_sample in = sample_of(self, state, at, flags);
        law->law->update(law->constants, state->reals + at->law, &in, state->reals + at->inputs);
    }
    state->awaits_input = false;
}

unsigned nnl_station_step(const nnl_station *self, nnl_station_state *state,
                          const nnl_real *measured, const nnl_real *references, nnl_real *command) {
    const places at = places_of(self);
    nnl_real *last = state->reals + at.inputs;
    unsigned flags = state->late_flags;
    state->late_flags = 0;
    finish(self, state, &at, &flags);
    state->next_sample++;
    nnl_put(state->reals + at.measured, measured, self->guarded.n_measured);
    const nnl_sample in = sample_of(self, state, &at, &flags);
    state->awaits_input = decide(self, state, &at, &in, references, command);
    for (size_t i = 0; i < self->guarded.n_inputs; i++) {
        const nnl_station_input *input = &self->inputs[i];
        const nnl_real wanted = state->awaits_input ? command[i] : last[i];
        last[i] = command[i] =
            nnl_limit_input(wanted, last[i], input->low, input->high, input->most_move);
        nnl_real *peak = state->reals + at.peaks + i;
        *peak = nnl_max(*peak, fabs(command[i]));
        const nnl_real range =
            isfinite(input->high - input->low) ? input->high - input->low : 2 * *peak;
        state->reals[at.slacks + i] = command[i] != wanted ? 0 : ROUNDING * range;
        flags |= command[i] != wanted ? NNL_LIMITED : 0;
    }
    return flags | (state->awaits_input ? 0 : NNL_HOLDING);
}

void nnl_station_applied(const nnl_station *self, nnl_station_state *state,
                         const nnl_real *inputs) {
    const places at = places_of(self);
    unsigned flags = 0;
    take_inputs(self, state->reals + at.inputs, inputs);
    finish(self, state, &at, &flags);
    state->late_flags |= (unsigned char)flags;
}

void nnl_station_report(const nnl_station *self, const nnl_station_state *state,
                        nnl_real *signals) {
    const nnl_guarded *law = &self->guarded;
    if (state->awaits_input) {
        law->law->report(law->constants, state->reals + places_of(self).law, signals);
    }
}
