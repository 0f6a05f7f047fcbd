#include "controllers/step/expert.h"

#include "controllers/step/handover.h"

#define CUT 0.7
#define LEAST_GAIN 0.05

enum { SAVE_RESPONSES = 20, LOCKOUT_RESPONSES = 10 };

typedef struct {
    nnl_expert_state *state;
    nnl_expert_latch *latches;
    nnl_ringing *ringing;
    nnl_real *registers, *results;
    nnl_real *last, *own, *wanted, *offsets, *told; /* for each input */
    nnl_real *handover;
    nnl_real *saved; /* the network's weights at two earlier times, the older first */
} parts;

size_t nnl_expert_reals(const nnl_expert *self) {
    return self->program.n_registers + self->program.n_results + 5 * self->n_inputs +
           nnl_handover_size(self->n_inputs) + 2 * self->n_weights;
}

static parts parts_of(const nnl_expert *self, void *memory) {
    parts at;
    at.state = memory;
    at.latches = (void *)((char *)memory + self->rules_at);
    at.ringing = (void *)((char *)memory + self->ringing_at);
    at.registers = nnl_reals_at(memory, self->reals_at);
    at.results = at.registers + self->program.n_registers;
    at.last = at.results + self->program.n_results;
    at.own = at.last + self->n_inputs;
    at.wanted = at.own + self->n_inputs;
    at.offsets = at.wanted + self->n_inputs;
    at.told = at.offsets + self->n_inputs;
    at.handover = at.told + self->n_inputs;
    at.saved = at.handover + nnl_handover_size(self->n_inputs);
    return at;
}

static void save(const nnl_expert *self, const parts *at) {
    nnl_real *newer = nnl_put(at->saved, at->saved + self->n_weights, self->n_weights);
    for (size_t i = 0; i < self->n_sets; i++) {
        newer = nnl_put(
            newer,
            nnl_reals_at(nnl_part_memory(&self->network, at->state), self->weights[i].offset),
            self->weights[i].count);
    }
    at->state->since_save = 0;
}

/* The newer copy may already hold what went wrong. */
static void roll_back(const nnl_expert *self, const parts *at) {
    const nnl_real *older = at->saved;
    for (size_t i = 0; i < self->n_sets; older += self->weights[i++].count) {
        nnl_put(nnl_reals_at(nnl_part_memory(&self->network, at->state), self->weights[i].offset),
                older, self->weights[i].count);
    }
    nnl_part_restore(&self->network, at->state);
    save(self, at);
}

static void restore(const void *constants, void *memory) {
    const nnl_expert *self = constants;
    const parts at = parts_of(self, memory);
    nnl_part_restore(&self->network, memory);
    nnl_part_restore(&self->safe, memory);
    save(self, &at);
    save(self, &at);
}

static nnl_real danger(const nnl_expert *self, const nnl_sample *in) {
    nnl_real most = 0;
    for (size_t i = 0; i < 2 * self->n_limits; i++) {
        const nnl_expert_limit *limit = &self->limits[i / 2];
        const nnl_real calm = limit->calm[i % 2];
        const nnl_real share = (in->measured[limit->slot] - calm) / (limit->limits[i % 2] - calm);
        most = share > most ? share : most;
    }
    return most;
}

static void find_facts(const nnl_expert *self, const parts *at, const nnl_sample *in) {
    static const nnl_ringing_limits any_swing = {1e30, 1e30};
    nnl_real *facts = at->registers;
    nnl_real *setpoints = nnl_put(facts + NNL_N_FACTS, in->measured, self->n_measured);
    nnl_real *errors = setpoints + self->n_outputs;
    facts[NNL_FACT_TIME] = in->t;
    facts[NNL_FACT_SATURATED] = at->state->is_saturated != 0;
    facts[NNL_FACT_RINGING] = 0;
    facts[NNL_FACT_DANGER] = danger(self, in);
    facts[NNL_FACT_EXTRAPOLATING] = (at->state->flags & NNL_EXTRAPOLATING) != 0;
    facts[NNL_FACT_AT_BOUND] = (at->state->flags & NNL_AT_BOUND) != 0;
    facts[NNL_FACT_GAIN] = at->state->gain;
    for (size_t o = 0; o < self->n_outputs; o++) {
        const nnl_expert_output *output = &self->outputs[o];
        const nnl_real move = nnl_difference(in->setpoint[o], setpoints[o], output->is_angle);
        setpoints[o] = in->setpoint[o];
        errors[o] = nnl_difference(in->setpoint[o], in->measured[output->slot], output->is_angle);
        if (nnl_ringing_watch(&at->ringing[o], errors[o], move, output->least_swing, &any_swing) >=
            NNL_RINGING) {
            facts[NNL_FACT_RINGING] = 1;
        }
    }
    nnl_put(errors + self->n_outputs, at->last, self->n_inputs);
}

static void cut_gain(const nnl_expert *self, const parts *at) {
    const nnl_real gain = nnl_max(CUT * at->state->gain, LEAST_GAIN);
    for (size_t i = 0; i < self->n_inputs; i++) {
        at->offsets[i] +=
            (at->state->gain - gain) * (at->last[i] - at->offsets[i]) / at->state->gain;
    }
    at->state->gain = gain;
}

static nnl_expert_action judge(const nnl_expert *self, const parts *at) {
    nnl_expert_action action = NNL_EXPERT_LEARN;
    nnl_program_run(&self->program, at->registers, at->results);
    at->state->rule = 0;
    for (size_t i = 0; i < self->n_rules; i++) {
        nnl_expert_latch *latch = &at->latches[i];
        const bool was_on = latch->is_on;
        const bool stays =
            was_on && (latch->age < self->rules[i].hold || at->results[2 * i + 1] == 0);
        latch->is_on = stays || at->results[2 * i] != 0;
        latch->age = latch->is_on ? latch->age + 1 : 0;
        if (latch->is_on && at->state->rule == 0) {
            at->state->rule = (nnl_real)(i + 1);
            action = self->rules[i].action;
            if (action == NNL_EXPERT_CUT && !was_on) {
                cut_gain(self, at);
            }
        }
    }
    return at->state->lockout > 0 ? NNL_EXPERT_FALL_BACK : action;
}

static nnl_sample sample_for_network(const parts *at, const nnl_sample *in, unsigned *flags) {
    nnl_sample own = *in;
    own.frozen |= at->state->action != NNL_EXPERT_LEARN;
    own.flags = flags;
    return own;
}

/* Whichever is now in charge carries on from the last input. */
static void hand_over(const nnl_expert *self, const parts *at, const nnl_sample *in) {
    if (at->state->action == NNL_EXPERT_FALL_BACK) {
        nnl_part_resume(&self->safe, at->state, in, at->last);
        return;
    }
    for (size_t i = 0; i < self->n_inputs; i++) {
        at->told[i] = (at->last[i] - at->offsets[i]) / at->state->gain;
    }
    nnl_part_resume(&self->network, at->state, in, at->told);
}

static void command(const nnl_expert *self, const parts *at, const nnl_sample *in,
                    nnl_expert_action action) {
    nnl_expert_state *state = at->state;
    const bool is_safe = action == NNL_EXPERT_FALL_BACK;
    const bool switches = is_safe != (state->action == NNL_EXPERT_FALL_BACK);
    state->action = action;
    state->flags = 0;
    if (switches) {
        if (is_safe && !in->frozen) {
            roll_back(self, at);
        }
        hand_over(self, at, in);
    }
    unsigned flags = 0;
    const nnl_sample own = sample_for_network(at, in, &flags);
    nnl_part_step(is_safe ? &self->safe : &self->network, state, is_safe ? in : &own, at->own);
    state->flags |= flags;
    for (size_t i = 0; i < self->n_inputs; i++) {
        at->wanted[i] = is_safe ? at->own[i] : at->offsets[i] + state->gain * at->own[i];
    }
    if (switches) {
        nnl_put(nnl_handover_command(at->handover), at->wanted, self->n_inputs);
        nnl_handover_start(at->handover, self->n_inputs, at->last, self->response / 4 + 1);
    }
}

static void start(const nnl_expert *self, const parts *at, const nnl_sample *in,
                  const nnl_real *u) {
    nnl_put(at->last, u, self->n_inputs);
    nnl_put(at->registers + NNL_N_FACTS + self->n_measured, in->setpoint, self->n_outputs);
}

static void reset(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u,
                  nnl_rng *rng) {
    const nnl_expert *self = constants;
    const parts at = parts_of(self, memory);
    at.state->gain = 1;
    nnl_program_setup(&self->program, at.registers);
    nnl_part_reset(&self->network, memory, in, u, rng);
    nnl_part_reset(&self->safe, memory, in, u, rng);
    save(self, &at);
    save(self, &at);
    start(self, &at, in, u);
}

static void resume(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u) {
    const nnl_expert *self = constants;
    const parts at = parts_of(self, memory);
    start(self, &at, in, u);
    hand_over(self, &at, in);
}

/* A command that is not finite always falls back, whatever the rules say. */
static void step(const void *constants, void *memory, const nnl_sample *in, nnl_real *u) {
    const nnl_expert *self = constants;
    const parts at = parts_of(self, memory);
    find_facts(self, &at, in);
    command(self, &at, in, judge(self, &at));
    if (!nnl_all_finite(self->n_inputs, at.wanted) && at.state->action != NNL_EXPERT_FALL_BACK) {
        at.state->lockout = LOCKOUT_RESPONSES * self->response;
        command(self, &at, in, NNL_EXPERT_FALL_BACK);
    }
    nnl_handover_add(at.handover, self->n_inputs, at.wanted);
    nnl_put(u, at.wanted, self->n_inputs);
}

static void update(const void *constants, void *memory, const nnl_sample *in,
                   const nnl_real *applied) {
    const nnl_expert *self = constants;
    const parts at = parts_of(self, memory);
    nnl_expert_state *state = at.state;
    const bool is_safe = state->action == NNL_EXPERT_FALL_BACK;
    unsigned flags = 0;
    const nnl_sample own = sample_for_network(&at, in, &flags);
    state->is_saturated = false;
    for (size_t i = 0; i < self->n_inputs; i++) {
        state->is_saturated |= nnl_heeded(in, i, at.wanted[i], applied) != at.wanted[i];
        at.told[i] = at.own[i] + (applied[i] - at.wanted[i]) / (is_safe ? 1 : state->gain);
    }
    nnl_part_update(is_safe ? &self->safe : &self->network, memory, is_safe ? in : &own, at.told);
    state->flags |= flags;
    nnl_put(at.last, applied, self->n_inputs);
    state->lockout -= state->lockout > 0;
    if (state->action == NNL_EXPERT_LEARN &&
        ++state->since_save == SAVE_RESPONSES * self->response) {
        save(self, &at);
    }
    nnl_raise(in, (unsigned)state->flags | (is_safe ? NNL_GUARDED : 0) |
                      (state->action != NNL_EXPERT_LEARN ? NNL_PAUSED : 0));
}

static void report(const void *constants, const void *memory, nnl_real *signals) {
    const nnl_expert *self = constants;
    const nnl_expert_state *state = memory;
    *signals++ = state->rule;
    *signals++ = state->gain;
    nnl_part_report(&self->network, memory, signals);
    nnl_part_report(&self->safe, memory, signals + self->network.n_signals);
}

const nnl_law nnl_expert_law = {.reset = reset,
                                .resume = resume,
                                .step = step,
                                .update = update,
                                .restore = restore,
                                .report = report};
