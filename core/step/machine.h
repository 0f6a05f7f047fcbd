/* A register machine that evaluates compiled expressions. */
#ifndef NNL_CORE_STEP_MACHINE_H
#define NNL_CORE_STEP_MACHINE_H

#include "core/step/operations.h"
#include <stdint.h>

typedef struct {
    uint32_t op, out, a, b, c; /* an nnl_op, and registers */
} nnl_instruction;

/* The registers hold the fast variables, the slow variables, the constants, and then what the
 * instructions compute. The first `n_setup` instructions need no fast variable. */
typedef struct {
    size_t n_fast, n_slow, n_constants, n_registers;
    const nnl_real *constants;
    const nnl_instruction *code;
    size_t n_setup, n_code;
    const uint32_t *results; /* registers */
    size_t n_results;
} nnl_program;

void nnl_machine_execute(const nnl_instruction *code, size_t count, nnl_real *registers);

/* Call once before nnl_program_run(), and again whenever a slow variable changes. */
void nnl_program_setup(const nnl_program *program, nnl_real *registers);

void nnl_program_run(const nnl_program *program, nnl_real *registers, nnl_real *results);

#endif
