#include "controllers/step/pid.h"

void nnl_pid_start(const nnl_pid_loop *loop, nnl_pid_state *state, const nnl_sample *in,
                   const nnl_real *u) {
    *state = (nnl_pid_state){.integral = u[loop->input], .last_y = in->measured[loop->slot]};
}

/* Without integral action, a shifted I would be an offset for ever. */
void nnl_pid_resume(const nnl_pid_loop *loop, const nnl_pid_gains *gains, nnl_pid_state *state,
                    const nnl_sample *in, const nnl_real *u) {
    state->last_y = in->measured[loop->slot];
    state->derivative = 0;
    if (gains->ki != 0) {
        const nnl_real error =
            nnl_difference(in->setpoint[loop->output], state->last_y, loop->is_angle);
        state->integral = u[loop->input] - gains->kp * error;
    }
}

nnl_real nnl_pid_command(const nnl_pid_loop *loop, const nnl_pid_gains *gains, nnl_pid_state *state,
                         const nnl_sample *in) {
    const nnl_real y = in->measured[loop->slot];
    const nnl_real change = nnl_difference(y, state->last_y, loop->is_angle);
    state->last_y = y;
    state->error = nnl_difference(in->setpoint[loop->output], y, loop->is_angle);
    state->proportional = gains->kp * state->error;
    state->derivative =
        (loop->tf * state->derivative - gains->kd * change) / (loop->tf + loop->sample_time);
    state->wanted = state->proportional + state->integral + state->derivative;
    return state->wanted;
}

void nnl_pid_integrate(const nnl_pid_loop *loop, const nnl_pid_gains *gains, nnl_pid_state *state,
                       nnl_real applied) {
    const nnl_real move = gains->ki * loop->sample_time * state->error;
    if ((state->wanted - applied) * move <= 0) {
        state->integral += move;
    }
}

static void reset(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u,
                  nnl_rng *rng) {
    const nnl_pid *self = constants;
    nnl_pid_state *states = memory;
    (void)rng;
    for (size_t i = 0; i < self->n_loops; i++) {
        nnl_pid_start(&self->loops[i], &states[i], in, u);
    }
}

static void resume(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u) {
    const nnl_pid *self = constants;
    nnl_pid_state *states = memory;
    for (size_t i = 0; i < self->n_loops; i++) {
        nnl_pid_resume(&self->loops[i], &self->loops[i].gains, &states[i], in, u);
    }
}

static void step(const void *constants, void *memory, const nnl_sample *in, nnl_real *u) {
    const nnl_pid *self = constants;
    nnl_pid_state *states = memory;
    nnl_pid_hold_unpaired(self, u);
    for (size_t i = 0; i < self->n_loops; i++) {
        const nnl_pid_loop *loop = &self->loops[i];
        u[loop->input] = nnl_pid_command(loop, &loop->gains, &states[i], in);
    }
}

static void update(const void *constants, void *memory, const nnl_sample *in,
                   const nnl_real *applied) {
    const nnl_pid *self = constants;
    nnl_pid_state *states = memory;
    for (size_t i = 0; i < self->n_loops; i++) {
        const nnl_pid_loop *loop = &self->loops[i];
        nnl_pid_integrate(loop, &loop->gains, &states[i],
                          nnl_heeded(in, loop->input, states[i].wanted, applied));
    }
}

static void report(const void *constants, const void *memory, nnl_real *signals) {
    const nnl_pid *self = constants;
    const nnl_pid_state *states = memory;
    for (size_t i = 0; i < self->n_loops; i++) {
        *signals++ = states[i].proportional;
        *signals++ = states[i].integral;
        *signals++ = states[i].derivative;
    }
}

const nnl_law nnl_pid_law = {
    .reset = reset, .resume = resume, .step = step, .update = update, .report = report};
