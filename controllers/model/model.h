/* The model that model-based controllers share: from a file, or identified from an experiment on
 * the nominal plant, once for all the controllers of a scenario.
 *
 *     const nnl_plant_model *model;
 *     NNL_TRY(nnl_design_model(task, given->model, &model, err));
 *     nnl_design_predictor(task, model, &law->predictor);
 *
 * controllers/step/predictor.h is its step side. */
#ifndef NNL_CONTROLLERS_MODEL_MODEL_H
#define NNL_CONTROLLERS_MODEL_MODEL_H

#include "controllers/model/pace.h"
#include "controllers/step/predictor.h"
#include "nn/data/scaling.h"
#include "nn/dynamic/state_space/member.h"

#define NNL_MODEL_PARAM(type) \
    NNL_TEXT(type, model, NNL_AUTO, "A file from nnloop identify; default: identified now")

#define NNL_LAG_PARAM(type)                                         \
    NNL_REAL(type, lag, NNL_AUTO, NNL_POSITIVE_OR_INFINITE, "time", \
             "How soon it notices a load or a wrong model; inf never does. Default: by rehearsal")

typedef struct {
    nnl_member member; /* on scaled signals, and without feedthrough */
    nnl_scaling inputs, measured;
    const size_t *signals;     /* that it predicts: the outputs, and then other measured states */
    nnl_linear linear;         /* its slopes in the middle of its range, likewise scaled */
    bool is_stable;            /* an integrator is not */
    nnl_pace pace;             /* of a brisk loop around it, on the scaled signals */
    const nnl_dynamic *stored; /* as a model file would hold it, unless it came from one */
    const char *origin;        /* for the report */
} nnl_plant_model;

/* `file` is the controller's key `model`, or nullptr. Adds a note that says what the model is. */
nnl_status nnl_design_model(const nnl_design *task, const char *file, const nnl_plant_model **model,
                            nnl_error *err);

/* The experiment alone, to fit another structure on with nnl_identify(): the applied inputs and
 * the measured outputs, named and in their own units, with a stretch for each record. */
nnl_status nnl_design_records(const nnl_design *task, nnl_samples *records, nnl_error *err);

/* Asks to measure the model's signals. It notices a load in about the model's response time. */
void nnl_design_predictor(const nnl_design *task, const nnl_plant_model *model,
                          nnl_predictor *predictor);

/* Has it notice a step of load after a mean lag of so many samples, or as soon as it can. With an
 * infinite lag it looks for none, and so leaves an offset. */
void nnl_predictor_set_lag(nnl_predictor *predictor, const nnl_plant_model *model, double lag,
                           nnl_arena *arena);

#endif
