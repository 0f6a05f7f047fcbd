/* figures.json: a study's figures without their data, from which `plot` draws them again. */
#ifndef NNL_SIM_REPORT_ATLAS_H
#define NNL_SIM_REPORT_ATLAS_H

#include "sim/report/figure.h"

#define NNL_ATLAS_NAME "figures.json"

const char *nnl_atlas_text(const nnl_figures *figures, nnl_arena *arena);

/* Trusts nothing in the file. */
nnl_status nnl_atlas_read(const char *path, nnl_figures *figures, nnl_arena *arena, nnl_error *err);

#endif
