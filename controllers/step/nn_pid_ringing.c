#include "controllers/step/nn_pid_ringing.h"

#define SUSTAINED 0.7 /* of the last swing's height */
#define GROWTH 1.15
#define PROOF 4.0 /* a steady swing counts 1, and a growing one 2 */

static nnl_ringing_verdict judge(nnl_ringing *self, nnl_swing swing, nnl_real longest) {
    const nnl_swing last = self->last;
    const bool is_own = self->travel < swing.height / 2;
    self->last = is_own ? swing : (nnl_swing){0, 0};
    if (!is_own || last.height == 0 || swing.length > longest ||
        swing.height < SUSTAINED * last.height ||
        fabs(swing.length - last.length) > 1 + 0.3 * last.length) {
        self->evidence = 0;
        self->run = 0;
        return NNL_CALM;
    }
    const bool grows = swing.height > GROWTH * last.height;
    self->run++;
    self->evidence += grows ? 2 : 1;
    if (self->evidence < PROOF) {
        return NNL_CALM;
    }
    self->evidence = PROOF - 2;
    return grows ? NNL_GROWING : NNL_RINGING;
}

nnl_ringing_verdict nnl_ringing_watch(nnl_ringing *self, nnl_real error, nnl_real setpoint_move,
                                      nnl_real hysteresis, nnl_real longest) {
    const nnl_real retreat = self->is_falling ? error - self->extreme : self->extreme - error;
    nnl_ringing_verdict verdict = NNL_CALM;
    self->age++;
    self->travel += fabs(setpoint_move);
    if (retreat > hysteresis) {
        const nnl_swing swing = {fabs(self->extreme - self->start), self->age_at_extreme};
        verdict = judge(self, swing, longest);
        self->is_falling = !self->is_falling;
        self->start = self->extreme;
        self->age -= self->age_at_extreme;
        self->travel = fabs(setpoint_move);
    }
    if (retreat > hysteresis || retreat < 0) {
        self->extreme = error;
        self->age_at_extreme = self->age;
    }
    return verdict;
}
