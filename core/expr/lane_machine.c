#include "core/expr/lane_machine.h"

#include "core/lanes.h"

NNL_INLINE void execute(const nnl_instruction *code, size_t count, double *registers) {
    for (size_t i = 0; i < count; i++) {
        double *out = registers + (size_t)code[i].out * NNL_LANES;
        const double *first = registers + (size_t)code[i].a * NNL_LANES;
        const double *second = registers + (size_t)code[i].b * NNL_LANES;
        const double *third = registers + (size_t)code[i].c * NNL_LANES;
        switch (code[i].op) {
#define NNL_CASE(tag, name, arity, value)  \
    case NNL_OP_##tag:                     \
        NNL_EACH_LANE (lane, NNL_LANES) {  \
            const double a = first[lane];  \
            const double b = second[lane]; \
            const double c = third[lane];  \
            (void)b, (void)c;              \
            out[lane] = value;             \
        }                                  \
        break;
            NNL_OPERATIONS(NNL_CASE)
#undef NNL_CASE
        default:
            break;
        }
    }
}

NNL_CLONED void nnl_lanes_setup(const nnl_program *program, size_t width, double *registers) {
    if (width == 1) {
        nnl_program_setup(program, registers);
        return;
    }
    double *constants = registers + (program->n_fast + program->n_slow) * NNL_LANES;
    for (size_t i = 0; i < program->n_constants; i++) {
        nnl_lanes_fill(NNL_LANES, program->constants[i], constants + i * NNL_LANES);
    }
    execute(program->code, program->n_setup, registers);
}

NNL_CLONED void nnl_lanes_run(const nnl_program *program, size_t width, double *registers,
                              double *results) {
    if (width == 1) {
        nnl_program_run(program, registers, results);
        return;
    }
    execute(program->code + program->n_setup, program->n_code - program->n_setup, registers);
    for (size_t i = 0; i < program->n_results; i++) {
        nnl_lanes_copy(NNL_LANES, 1, registers + (size_t)program->results[i] * NNL_LANES,
                       results + i * NNL_LANES);
    }
}
