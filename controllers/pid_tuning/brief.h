/* What the tuner aims at. Its cost is the sum over samples and loops of |e| / Y + 0.1 |du| / U. */
#ifndef NNL_CONTROLLERS_PID_TUNING_BRIEF_H
#define NNL_CONTROLLERS_PID_TUNING_BRIEF_H

#include "controllers/controller.h"
#include "controllers/step/pid.h"

#define NNL_TUNING_EFFORT 0.1 /* the weight of the input's moves */
#define NNL_TUNING_HOLD 15.0  /* a set point is held this many times its step's sum of |e| / Y */

typedef struct {
    double y_span, u_span; /* Y and U */
    double levels[2];      /* of the set point; the first is visited first */
    double load;           /* a step at the plant's input */
    double noise;          /* the sensor's deviation, rounding included */
} nnl_tuning_scales;

typedef struct {
    const nnl_rig *rig;
    size_t n_loops;
    const nnl_pid_loop *loops; /* for their outputs and inputs */
    nnl_tuning_scales *scales; /* for each loop */
    nnl_arena *arena;
} nnl_tuning_brief;

#endif
