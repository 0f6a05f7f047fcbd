/* Tells a loop that rings from one that follows its set point or is shaken by noise. The error is
 * cut into swings between turning points; ringing is a run of quick, regular swings that do not
 * die away and that the set point's travel does not explain. */
#ifndef NNL_CONTROLLERS_STEP_RINGING_H
#define NNL_CONTROLLERS_STEP_RINGING_H

#include "core/step/real.h"

typedef struct {
    nnl_real height, length; /* the length in samples */
} nnl_swing;

typedef struct {
    nnl_whole is_falling;
    nnl_real start, extreme;
    nnl_real age, age_at_extreme, travel,
        jump; /* of the swing under way; the last two are the set point's */
    nnl_swing last, before;
    nnl_real usual_square, swings; /* mean squared height and count of those that did not ring */
    nnl_real last_step;            /* of the set point, if one made the last swing */
    nnl_real evidence;
    nnl_whole since_move; /* swings since one that the set point made */
    nnl_whole run;        /* swings in a row that rang */
} nnl_ringing;

typedef struct {
    nnl_real longest;   /* samples that a quick swing takes */
    nnl_real overshoot; /* as a share of the step */
} nnl_ringing_limits;

/* Swaying is like ringing, but slow: a sign of too little gain, if of anything. */
typedef enum { NNL_CALM, NNL_OVERSHOOT, NNL_SWAYING, NNL_RINGING, NNL_GROWING } nnl_ringing_verdict;

/* Once a sample. A turn counts when the error has come back by `hysteresis`. */
nnl_ringing_verdict nnl_ringing_watch(nnl_ringing *self, nnl_real error, nnl_real setpoint_move,
                                      nnl_real hysteresis, const nnl_ringing_limits *limits);

#endif
