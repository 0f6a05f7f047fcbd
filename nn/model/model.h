/* A trained network with its names and scaling: all that is needed to use it. */
#ifndef NNL_NN_MODEL_MODEL_H
#define NNL_NN_MODEL_MODEL_H

#include "nn/model/stored.h"
#include "nn/train/score.h"
#include <stdint.h>

typedef struct {
    nnl_network network;
    const char *const *input_names;
    const char *const *output_names; /* for classes, one output and name for each class */
    const char *class_column;        /* the name of the column of classes, or nullptr */
    nnl_scaling inputs;
    nnl_scaling outputs; /* of no columns if the network is unsupervised */
} nnl_model;

/* A model may be shared between threads; each needs its own work, which holds a recurrent network's
 * state. */
double *nnl_model_work(const nnl_model *model, nnl_arena *arena);

/* One row, in the data's units. It allocates nothing. */
void nnl_model_evaluate(const nnl_model *model, const double *x, double *y, double *work);

/* The class that outputs `y` point to. */
size_t nnl_model_class(const nnl_model *model, const double *y);

/* The samples' columns and classes must be the model's, in its order. */
const nnl_score *nnl_model_score(const nnl_model *model, const nnl_samples *samples,
                                 nnl_arena *arena);

/* A copy of the samples' rows in `order` (nullptr for their own), with classes as one-hot targets.
 */
nnl_dataset nnl_samples_arrange(const nnl_samples *samples, const uint32_t *order,
                                nnl_arena *arena);

/* In place. */
void nnl_model_scale(const nnl_model *model, const nnl_dataset *data, nnl_arena *arena);

/* The text of model.json. It loads to the same bits. */
const char *nnl_model_text(const nnl_model *model, nnl_arena *arena);

/* Refuses a file that is damaged or from a later version. */
nnl_status nnl_model_load(const char *path, nnl_model *model, nnl_arena *arena, nnl_error *err);

/* The same, from what nnl_load_file() has read. */
nnl_status nnl_model_restore(const nnl_loader *loader, json_t *json, nnl_model *model);

#endif
