/* The ways to a model. Each sets its member, scalings, signals and origin. */
#ifndef NNL_CONTROLLERS_MODEL_SOURCES_H
#define NNL_CONTROLLERS_MODEL_SOURCES_H

#include "controllers/model/experiment.h"
#include "controllers/model/model.h"
#include "nn/dynamic/dynamic.h"

/* Trains on the experiment's records, from the outline's slopes. */
nnl_status nnl_plant_model_fit(const nnl_design *task, const nnl_model_experiment *experiment,
                               nnl_rng rng, nnl_plant_model *model, nnl_error *err);

/* By the general search of nnloop identify, which needs no first guess. */
nnl_status nnl_plant_model_search(const nnl_design *task, const nnl_samples *records,
                                  nnl_plant_model *model, nnl_error *err);

nnl_status nnl_plant_model_load(const nnl_design *task, const char *path, nnl_plant_model *model,
                                nnl_error *err);

/* For a model of any type whose signals are in the plant's order. */
nnl_status nnl_plant_model_convert(const nnl_design *task, const nnl_dynamic *source,
                                   nnl_plant_model *model, nnl_error *err);

/* Copies a map into a zeroed one with the same units and more inputs or results. Input j of the
 * first is input places[j] of the second. */
void nnl_map_embed(nnl_map from, const double *from_weights, nnl_map to, double *weights,
                   const size_t *places);

#endif
