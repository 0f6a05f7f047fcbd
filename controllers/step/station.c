#include "controllers/step/station.h"
#include "controllers/step/handover.h"

enum { HANDOVER_SAMPLES = 10 }; /* for a law that cannot itself start from any input */

#define ROUNDING 5e-4 /* of an input's range: half a step of a 10-bit converter */

static void take_inputs(const nnl_station *self, nnl_real *last, const nnl_real *inputs) {
    for (size_t i = 0; inputs && i < self->guarded.n_inputs; i++) {
        last[i] = isfinite(inputs[i]) ? inputs[i] : last[i];
    }
}

/* Until the law has started or resumed, a target is where its model will start, or NaN. */
static void take_start(const nnl_station *self, nnl_station_state *state, const nnl_real *outputs,
                       const nnl_real *inputs) {
    take_inputs(self, state->reals + self->at.inputs, inputs);
    for (size_t o = 0; o < self->guarded.n_outputs; o++) {
        state->reals[self->at.targets + o] = outputs ? outputs[o] : NAN;
    }
}

void nnl_station_init(const nnl_station *self, nnl_station_state *state, const nnl_real *outputs,
                      const nnl_real *inputs) {
    state->rng = self->rng;
    for (size_t i = 0; i < self->guarded.n_inputs; i++) {
        state->reals[self->at.inputs + i] = self->inputs[i].start;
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
                            unsigned *flags) {
    nnl_sample in;
    in.t = (nnl_real)(state->next_sample - 1) * self->numerator / self->denominator;
    in.measured = state->reals + self->at.measured;
    in.references = state->reals + self->at.references;
    in.setpoint = self->takes_reference ? in.references : state->reals + self->at.targets;
    in.slacks = state->reals + self->at.slacks;
    in.frozen = false;
    in.flags = flags;
    return in;
}

static void start_models(const nnl_station *self, nnl_real *reals) {
    nnl_real *model = reals + self->at.models;
    for (size_t o = 0; o < self->guarded.n_outputs; o++) {
        const nnl_station_output *output = &self->outputs[o];
        nnl_real *target = reals + self->at.targets + o;
        if (!isfinite(*target)) {
            *target = output->is_measured ? reals[self->at.measured + output->slot] : output->start;
        }
        if (output->model) {
            nnl_filter_rest(output->model, *target, model);
            model += output->model->order;
        }
    }
}

/* A preview that is not finite repeats the row before it. */
static void take_references(const nnl_station *self, nnl_real *reals, const nnl_real *given) {
    const size_t p = self->guarded.n_outputs;
    nnl_real *references = reals + self->at.references;
    nnl_real *targets = reals + self->at.targets;
    nnl_real *model = reals + self->at.models;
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

static void resume(const nnl_station *self, nnl_station_state *state, const nnl_sample *in) {
    const nnl_guarded *law = &self->guarded;
    nnl_real *reals = state->reals;
    nnl_guarded_start(law, reals + self->at.law, &state->has_started, in, reals + self->at.inputs,
                      &state->rng);
    nnl_law_resume(law->law, law->constants, reals + self->at.law, in, reals + self->at.inputs);
}

/* False if the last inputs must stay. */
static bool decide(const nnl_station *self, nnl_station_state *state, const nnl_sample *in,
                   const nnl_real *references, nnl_real *command) {
    const nnl_guarded *law = &self->guarded;
    nnl_real *reals = state->reals;
    const bool resumes = state->is_resuming;
    const bool starts = resumes || !state->has_started;
    if (!nnl_all_finite(law->n_outputs, references) ||
        (starts && !nnl_all_finite(law->n_measured, in->measured))) {
        return false;
    }
    if (starts) {
        start_models(self, reals);
    }
    take_references(self, reals, references);
    if (resumes) {
        resume(self, state, in);
        state->is_resuming = false;
    }
    if (!nnl_guarded_step(law, reals + self->at.law, &state->has_started, in,
                          reals + self->at.inputs, &state->rng, command)) {
        return false;
    }
    if (resumes) {
        nnl_put(nnl_handover_command(reals + self->at.handover), command, law->n_inputs);
        nnl_handover_start(reals + self->at.handover, law->n_inputs, reals + self->at.inputs,
                           HANDOVER_SAMPLES);
    }
    nnl_handover_add(reals + self->at.handover, law->n_inputs, command);
    return true;
}

static void finish(const nnl_station *self, nnl_station_state *state, unsigned *flags) {
    const nnl_guarded *law = &self->guarded;
    if (state->awaits_input && law->law->update) {
        const nnl_sample in = sample_of(self, state, flags);
        law->law->update(law->constants, state->reals + self->at.law, &in,
                         state->reals + self->at.inputs);
    }
    state->awaits_input = false;
}

unsigned nnl_station_step(const nnl_station *self, nnl_station_state *state,
                          const nnl_real *measured, const nnl_real *references, nnl_real *command) {
    nnl_real *last = state->reals + self->at.inputs;
    unsigned flags = state->late_flags;
    state->late_flags = 0;
    finish(self, state, &flags);
    state->next_sample++;
    nnl_put(state->reals + self->at.measured, measured, self->guarded.n_measured);
    const nnl_sample in = sample_of(self, state, &flags);
    state->awaits_input = decide(self, state, &in, references, command);
    for (size_t i = 0; i < self->guarded.n_inputs; i++) {
        const nnl_station_input *input = &self->inputs[i];
        const nnl_real wanted = state->awaits_input ? command[i] : last[i];
        last[i] = command[i] =
            nnl_limit_input(wanted, last[i], input->low, input->high, input->most_move);
        nnl_real *peak = state->reals + self->at.peaks + i;
        *peak = nnl_max(*peak, fabs(command[i]));
        const nnl_real range =
            isfinite(input->high - input->low) ? input->high - input->low : 2 * *peak;
        state->reals[self->at.slacks + i] = command[i] != wanted ? 0 : ROUNDING * range;
        flags |= command[i] != wanted ? NNL_LIMITED : 0;
    }
    return flags | (state->awaits_input ? 0 : NNL_HOLDING);
}

void nnl_station_applied(const nnl_station *self, nnl_station_state *state,
                         const nnl_real *inputs) {
    unsigned flags = 0;
    take_inputs(self, state->reals + self->at.inputs, inputs);
    finish(self, state, &flags);
    state->late_flags |= (unsigned char)flags;
}

void nnl_station_report(const nnl_station *self, const nnl_station_state *state,
                        nnl_real *signals) {
    const nnl_guarded *law = &self->guarded;
    if (state->awaits_input) {
        law->law->report(law->constants, state->reals + self->at.law, signals);
    }
}
