#include "controllers/step/feedback_error.h"

#include "nn/kernel/rbf.h"

#define JUMP 0.2 /* of the scaled set point in one sample */

enum { SPEED, ACCELERATION };

typedef struct {
    nnl_feedback_error_loop *loops;
    nnl_real *weights, *phi, *guide;
} parts;

static parts parts_of(const nnl_feedback_error *self, void *memory) {
    const size_t n = nnl_feedback_error_weights(self);
    nnl_real *weights = nnl_reals_at(memory, self->pid.n_loops * sizeof(nnl_feedback_error_loop));
    return (parts){memory, weights, weights + self->pid.n_loops * n,
                   weights + (self->pid.n_loops + 1) * n};
}

/* Along a reference model the differences look ahead, and otherwise back. */
static void follow_setpoint(const nnl_feedback_error *self, const parts *at, size_t index,
                            const nnl_sample *in) {
    const nnl_pid_loop *pid = &self->pid.loops[index];
    nnl_feedback_error_loop *loop = &at->loops[index];
    const nnl_real spread = self->outputs[index].spread;
    nnl_real move = nnl_difference(in->setpoint[pid->output], loop->setpoint, pid->is_angle);
    nnl_real ahead[2];
    loop->setpoint = in->setpoint[pid->output];
    if (self->guide.outputs[pid->output].model) {
        nnl_guide_look(&self->guide, at->guide, in, pid->output, 2, ahead);
        loop->motions[SPEED] = ahead[0];
        loop->motions[ACCELERATION] = ahead[1] - 2 * ahead[0];
        loop->smooth = self->pause;
    } else {
        const bool jumps = fabs(move) > JUMP * spread;
        loop->smooth = jumps ? 0 : loop->smooth + (loop->smooth < self->pause);
        move = jumps ? 0 : move;
        loop->motions[ACCELERATION] = loop->smooth > 2 ? move - loop->motions[SPEED] : 0;
        loop->motions[SPEED] = move;
    }
    loop->lead = (pid->tf * loop->lead + pid->gains.kd * move) / (pid->tf + pid->sample_time);
}

/* Weights keep their effect as a peak grows, up to a doubling. A frozen network clips what it has
 * not met. */
static void read_features(const nnl_feedback_error *self, const parts *at, size_t index,
                          bool frozen) {
    nnl_feedback_error_loop *loop = &at->loops[index];
    const size_t first = index * NNL_FEEDBACK_ERROR_TERMS + NNL_FEEDBACK_ERROR_UNITS;
    nnl_rbf_shares(NNL_FEEDBACK_ERROR_UNITS,
                   nnl_channel_scale(&self->outputs[index], loop->setpoint),
                   at->phi + first - NNL_FEEDBACK_ERROR_UNITS);
    for (size_t j = 0; j < NNL_MOTIONS; j++) {
        const nnl_real size = fabs(loop->motions[j]);
        if (size > loop->peaks[j] && !frozen) {
            for (size_t i = 0; i < self->pid.n_loops; i++) {
                at->weights[i * nnl_feedback_error_weights(self) + first + j] *=
                    size < 2 * loop->peaks[j] ? size / loop->peaks[j] : 2;
            }
            loop->peaks[j] = size;
        }
        at->phi[first + j] =
            loop->peaks[j] > 0 ? nnl_clamp(loop->motions[j] / loop->peaks[j], -2, 2) : 0;
    }
    at->phi[first + NNL_MOTIONS] = tanh(5 * at->phi[first + SPEED]) / 3;
}

static void read_network(const nnl_feedback_error *self, const parts *at, const nnl_sample *in,
                         bool frozen) {
    const size_t n = nnl_feedback_error_weights(self);
    for (size_t i = 0; i < self->pid.n_loops; i++) {
        follow_setpoint(self, at, i, in);
        read_features(self, at, i, frozen);
    }
    for (size_t i = 0; i < self->pid.n_loops; i++) {
        at->loops[i].learned = nnl_dot(n, at->weights + i * n, at->phi);
    }
}

static void start(const nnl_feedback_error *self, const parts *at, const nnl_sample *in) {
    nnl_guide_start(&self->guide, at->guide, in);
    for (size_t i = 0; i < self->pid.n_loops; i++) {
        nnl_feedback_error_loop *loop = &at->loops[i];
        loop->setpoint = in->setpoint[self->pid.loops[i].output];
        loop->lead = loop->motions[SPEED] = 0;
        loop->smooth = 0;
    }
}

static void reset(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u,
                  nnl_rng *rng) {
    const nnl_feedback_error *self = constants;
    const parts at = parts_of(self, memory);
    (void)rng;
    start(self, &at, in);
    for (size_t i = 0; i < self->pid.n_loops; i++) {
        nnl_pid_start(&self->pid.loops[i], &at.loops[i].pid, in, u);
    }
}

static void resume(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u) {
    const nnl_feedback_error *self = constants;
    const parts at = parts_of(self, memory);
    start(self, &at, in);
    read_network(self, &at, in, true);
    for (size_t i = 0; i < self->pid.n_loops; i++) {
        const nnl_pid_loop *pid = &self->pid.loops[i];
        nnl_pid_resume(pid, &pid->gains, &at.loops[i].pid, in, u);
        at.loops[i].pid.integral -= pid->gains.ki != 0 ? at.loops[i].learned : 0;
    }
}

static void step(const void *constants, void *memory, const nnl_sample *in, nnl_real *u) {
    const nnl_feedback_error *self = constants;
    const parts at = parts_of(self, memory);
    nnl_pid_hold_unpaired(&self->pid, u);
    read_network(self, &at, in, in->frozen);
    for (size_t i = 0; i < self->pid.n_loops; i++) {
        const nnl_pid_loop *pid = &self->pid.loops[i];
        nnl_feedback_error_loop *loop = &at.loops[i];
        u[pid->input] = loop->wanted =
            nnl_pid_command(pid, &pid->gains, &loop->pid, in) + loop->lead + loop->learned;
    }
}

static nnl_real feedback_of(const nnl_feedback_error *self, const nnl_feedback_error_loop *loop,
                            size_t index) {
    return loop->pid.wanted + loop->lead - self->pid.bias[self->pid.loops[index].input];
}

/* What the network takes over of the integral leaves it at once, or the two would overshoot
 * together. */
static void update(const void *constants, void *memory, const nnl_sample *in,
                   const nnl_real *applied) {
    const nnl_feedback_error *self = constants;
    const parts at = parts_of(self, memory);
    const size_t n = nnl_feedback_error_weights(self);
    bool pauses = false;
    for (size_t i = 0; i < self->pid.n_loops; i++) {
        pauses |= at.loops[i].smooth < self->pause ||
                  nnl_heeded(in, self->pid.loops[i].input, at.loops[i].wanted, applied) !=
                      at.loops[i].wanted;
    }
    for (size_t i = 0; i < self->pid.n_loops; i++) {
        const nnl_pid_loop *pid = &self->pid.loops[i];
        nnl_feedback_error_loop *loop = &at.loops[i];
        if (!pauses && !in->frozen) {
            nnl_add_scaled(n, self->rate * feedback_of(self, loop, i) / nnl_dot(n, at.phi, at.phi),
                           at.phi, at.weights + i * n);
            loop->pid.integral -= self->rate * (loop->pid.integral - self->pid.bias[pid->input]);
        }
        nnl_pid_integrate(pid, &pid->gains, &loop->pid,
                          loop->pid.wanted +
                              (nnl_heeded(in, pid->input, loop->wanted, applied) - loop->wanted));
    }
    nnl_raise(in, pauses ? NNL_PAUSED : 0);
    nnl_guide_advance(&self->guide, at.guide, in);
}

static void report(const void *constants, const void *memory, nnl_real *signals) {
    const nnl_feedback_error *self = constants;
    const nnl_feedback_error_loop *loops = memory;
    for (size_t i = 0; i < self->pid.n_loops; i++) {
        *signals++ = loops[i].learned;
        *signals++ = feedback_of(self, &loops[i], i);
    }
}

const nnl_law nnl_feedback_error_law = {
    .reset = reset, .resume = resume, .step = step, .update = update, .report = report};
