#include "controllers/step/ringing.h"

#define SUSTAINED 0.7 /* of an earlier swing's height */
#define GROWTH 1.15
#define OUTSTANDING 3.0 /* times the usual height: a random disturbance hardly ever gets there */
#define PROOF 12.0
#define MEMORY 50.0 /* swings, for the usual height */

static bool repeats(nnl_swing swing, nnl_swing earlier, nnl_real slack) {
    return earlier.height > 0 && swing.height > SUSTAINED * earlier.height &&
           fabs(swing.length - earlier.length) <= 1 + slack * earlier.length;
}

/* A nonlinear plant's swings up and down differ, so a swing may also repeat the last but one. */
static nnl_ringing_verdict judge(nnl_ringing *self, nnl_swing swing,
                                 const nnl_ringing_limits *limits) {
    const nnl_swing last = self->last;
    const nnl_swing before = self->before;
    const bool is_own = self->travel < swing.height / 4;
    const bool stands_out = swing.height > OUTSTANDING * sqrt(self->usual_square);
    const nnl_real slack = stands_out ? 0.3 : 0.15;
    const bool overshoots =
        is_own && self->last_step > 0 && swing.length <= limits->longest &&
        (self->is_falling ? -self->extreme : self->extreme) > limits->overshoot * self->last_step;
    self->last_step = self->jump > swing.height / 3 ? self->jump : 0;
    self->since_move = is_own ? self->since_move + 1 : 0;
    self->before = last;
    self->last = is_own ? swing : (nnl_swing){0, 0};
    if (!is_own ||
        !(repeats(swing, last, slack) || (self->run > 0 && repeats(swing, before, slack)))) {
        self->swings = nnl_min(self->swings + 1, MEMORY);
        self->usual_square +=
            (self->last.height * self->last.height - self->usual_square) / self->swings;
        /* The set point interrupts ringing, but its first few swings do not disprove it. */
        self->evidence = self->since_move > 3 ? 0 : self->evidence * 0.9;
        self->run = 0;
        return overshoots ? NNL_OVERSHOOT : NNL_CALM;
    }
    const bool grows = swing.height > GROWTH * last.height && swing.height > GROWTH * before.height;
    const nnl_real weight = !stands_out ? 1 : grows ? 6 : 3;
    self->run++;
    self->evidence += weight;
    if (self->evidence < PROOF) {
        return NNL_CALM;
    }
    self->evidence = PROOF - (stands_out ? 6 : 2);
    if (swing.length > limits->longest) {
        return NNL_SWAYING;
    }
    return grows && stands_out ? NNL_GROWING : NNL_RINGING;
}

nnl_ringing_verdict nnl_ringing_watch(nnl_ringing *self, nnl_real error, nnl_real setpoint_move,
                                      nnl_real hysteresis, const nnl_ringing_limits *limits) {
    const nnl_real retreat = self->is_falling ? error - self->extreme : self->extreme - error;
    nnl_ringing_verdict verdict = NNL_CALM;
    self->age++;
    self->travel += fabs(setpoint_move);
    self->jump = nnl_max(self->jump, fabs(setpoint_move));
    if (retreat > hysteresis) {
        const nnl_swing swing = {fabs(self->extreme - self->start), self->age_at_extreme};
        verdict = judge(self, swing, limits);
        self->is_falling = !self->is_falling;
        self->start = self->extreme;
        self->age -= self->age_at_extreme;
        self->travel = self->jump = fabs(setpoint_move);
    }
    if (retreat > hysteresis || retreat < 0) {
        self->extreme = error;
        self->age_at_extreme = self->age;
    }
    return verdict;
}
