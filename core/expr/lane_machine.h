/* The register machine over lanes: each register is a row of `width` values. */
#ifndef NNL_CORE_EXPR_LANE_MACHINE_H
#define NNL_CORE_EXPR_LANE_MACHINE_H

#include "core/step/machine.h"

void nnl_lanes_setup(const nnl_program *program, size_t width, double *registers);
void nnl_lanes_run(const nnl_program *program, size_t width, double *registers, double *results);

#endif
