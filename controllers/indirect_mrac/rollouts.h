/* Closed loops of a controller network and an identified model, as an exam for the network. The
 * errors' slopes in its weights are dynamic: they are carried forwards through both. */
#ifndef NNL_CONTROLLERS_INDIRECT_MRAC_ROLLOUTS_H
#define NNL_CONTROLLERS_INDIRECT_MRAC_ROLLOUTS_H

#include "controllers/model/model.h"
#include "controllers/step/indirect_mrac.h"
#include "controllers/student.h"

typedef struct {
    const nnl_design *task;
    const nnl_plant_model *model;
    const nnl_indirect_mrac *law;
    size_t length, count;
    nnl_matrix
        *setpoints;   /* for each rollout and output: each sample's, and the next two as foreseen */
    nnl_matrix kicks; /* for each step, what pushes each input for one sample of it */
    size_t hold;
    double move_weight; /* as in nnl_pace */
    nnl_arena *arena;
} nnl_rollouts;

/* Each rollout takes a few random steps within the working range. */
nnl_rollouts nnl_rollouts_new(const nnl_design *task, const nnl_plant_model *model,
                              const nnl_indirect_mrac *law);

nnl_exam nnl_rollouts_exam(nnl_rollouts *self);

#endif
