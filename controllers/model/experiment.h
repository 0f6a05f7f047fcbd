/* An experiment on the nominal plant. A regulator takes it to random levels over the working range
 * at random speeds, while random steps are added to its command. */
#ifndef NNL_CONTROLLERS_MODEL_EXPERIMENT_H
#define NNL_CONTROLLERS_MODEL_EXPERIMENT_H

#include "controllers/model/outline.h"
#include "nn/data/scaling.h"

typedef struct {
    nnl_outline outline;
    /* The applied inputs, and the outline's signals as sensed. Each input is shown `delays` samples
     * after it was sent, so that only the dead times of `rig` are left in the records. */
    nnl_dataset records;
    size_t *delays;
    nnl_rig rig;
    nnl_scaling states; /* the outline's, over the records */
} nnl_model_experiment;

nnl_status nnl_model_experiment_run(const nnl_design *task, nnl_rng rng, nnl_model_experiment *self,
                                    nnl_error *err);

/* The inputs as they were sent, and the outputs. */
nnl_samples nnl_model_experiment_samples(const nnl_model_experiment *self, nnl_arena *arena);

#endif
