#include "core/step/machine.h"

void nnl_machine_execute(const nnl_instruction *code, size_t count, nnl_real *registers) {
    for (size_t i = 0; i < count; i++) {
        const nnl_real a = registers[code[i].a];
        const nnl_real b = registers[code[i].b];
        const nnl_real c = registers[code[i].c];
        switch (code[i].op) {
#define NNL_CASE(tag, name, arity, value) \
    case NNL_OP_##tag:                    \
        registers[code[i].out] = value;   \
        break;
            NNL_OPERATIONS(NNL_CASE)
#undef NNL_CASE
        default:
            break;
        }
    }
}

void nnl_program_setup(const nnl_program *program, nnl_real *registers) {
    for (size_t i = 0; i < program->n_constants; i++) {
        registers[program->n_fast + program->n_slow + i] = program->constants[i];
    }
    nnl_machine_execute(program->code, program->n_setup, registers);
}

void nnl_program_run(const nnl_program *program, nnl_real *registers, nnl_real *results) {
    nnl_machine_execute(program->code + program->n_setup, program->n_code - program->n_setup,
                        registers);
    for (size_t i = 0; i < program->n_results; i++) {
        results[i] = registers[program->results[i]];
    }
}
