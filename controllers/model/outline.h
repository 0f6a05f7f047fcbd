/* What the nominal plant's slopes say before any experiment: which states matter, where to centre
 * the experiment, and how fast to run it. */
#ifndef NNL_CONTROLLERS_MODEL_OUTLINE_H
#define NNL_CONTROLLERS_MODEL_OUTLINE_H

#include "controllers/model/pace.h"

typedef struct {
    size_t *states, n_states;   /* those that can move an output */
    size_t *signals, n_signals; /* to record: the outputs, and then those states, if measured */
    nnl_point home;
    nnl_linear system; /* sampled, at home, from those states to those signals */
    nnl_pace pace;
    double radius; /* of its poles */
} nnl_outline;

nnl_status nnl_outline_find(const nnl_design *task, nnl_outline *self, nnl_error *err);

/* As `system`, about another point. */
nnl_linear nnl_outline_slopes(const nnl_outline *self, const nnl_rig *rig, nnl_point point,
                              nnl_arena *arena);

#endif
