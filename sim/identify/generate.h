/* A log from a simulated experiment: a plant under excitation, in open or closed loop. */
#ifndef NNL_SIM_IDENTIFY_GENERATE_H
#define NNL_SIM_IDENTIFY_GENERATE_H

#include "sim/train/source.h"
#include <stdio.h>

extern const nnl_param nnl_experiment_params[];

/* Whether this item of a study's `data` or `test` describes an experiment. */
bool nnl_is_experiment(const nnl_node *node);

/* The columns are t, the inputs, the outputs, and whatever else `sensor.measured` lists. `number`
 * is the default seed, so that no two experiments of a study give the same rows. */
nnl_status nnl_generate_source(const nnl_node *node, size_t number, nnl_source *source,
                               nnl_arena *arena, nnl_error *err);

/* As CSV, which reads back to the same bits. */
void nnl_generated_write(const nnl_table *table, FILE *file, nnl_arena *arena);

#endif
