/* A fitted grey box as a dynamic model. Its states are the plant's, standardised, and then as many
 * past inputs as the dead time and the outputs need. */
#ifndef NNL_SIM_IDENTIFY_GREY_BOX_MODEL_H
#define NNL_SIM_IDENTIFY_GREY_BOX_MODEL_H

#include "sim/identify/grey_box/box.h"

/* What the training runs showed. */
typedef struct {
    double *centres, *spreads; /* of each state */
    /* Of each output's scaled errors: the share that carries over to the next row, and the
     * deviation of the rest. */
    double *memories, *noises;
    size_t horizon; /* the most rows that an estimate of the state looks back on */
    size_t n_fitted;
    bool is_unstable;
} nnl_box_habits;

typedef struct {
    nnl_box box;
    nnl_box_habits habits;
    size_t n_past;
    struct nnl_box_pool *pool;
} nnl_box_model;

extern const nnl_dynamic_type nnl_dynamic_grey_box;

/* Completes `model`, whose names and scaling are set. */
nnl_status nnl_box_model_make(nnl_box_settings settings, nnl_box_habits habits, nnl_dynamic *model,
                              nnl_arena *arena, nnl_error *err);

nnl_recursion_step nnl_box_step;
void nnl_box_estimate(const nnl_dynamic *model, const nnl_dataset *records, size_t first,
                      size_t count, double *x, double *work);
void nnl_box_predict_ahead(const nnl_dynamic *model, const nnl_dataset *records,
                           nnl_stretch stretch, double *const *y, double *work);

#endif
