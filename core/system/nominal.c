#include "core/system/nominal.h"

nnl_point nnl_point_copy(const nnl_layout *layout, nnl_point point, nnl_arena *arena) {
    return (nnl_point){NNL_COPY(arena, double, point.signals, layout->n_signals),
                       NNL_COPY(arena, double, point.inputs, layout->n_inputs)};
}

void nnl_nominal_complete(const nnl_nominal *plant, nnl_point point, nnl_arena *arena) {
    const nnl_layout *layout = plant->layout;
    double *results = NNL_NEW(arena, double, layout->n_signals);
    plant->evaluate(plant->self, point.signals, point.inputs, results);
    for (size_t i = layout->n_states; i < layout->n_signals; i++) {
        point.signals[i] = results[i];
    }
}

nnl_linear nnl_nominal_linearise(const nnl_nominal *plant, nnl_point point, nnl_arena *arena) {
    const nnl_layout *layout = plant->layout;
    const size_t n = layout->n_states;
    const size_t m = layout->n_inputs;
    const nnl_matrix slopes = nnl_matrix_new(layout->n_signals, n + m, arena);
    plant->jacobian(plant->self, point.signals, point.inputs, slopes.values);

    const nnl_matrix outputs = nnl_matrix_new(layout->n_outputs, n + m, arena);
    for (size_t i = 0; i < layout->n_outputs; i++) {
        const size_t signal = layout->outputs[i];
        if (signal < n) {
            nnl_row(outputs, i)[signal] = 1;
        } else {
            nnl_matrix_place(outputs, i, 0, (nnl_matrix){1, n + m, nnl_row(slopes, signal)});
        }
    }
    return (nnl_linear){
        .a = nnl_matrix_block(slopes, 0, 0, n, n, arena),
        .b = nnl_matrix_block(slopes, 0, n, n, m, arena),
        .c = nnl_matrix_block(outputs, 0, 0, outputs.rows, n, arena),
        .d = nnl_matrix_block(outputs, 0, n, outputs.rows, m, arena),
        .discrete = layout->discrete,
    };
}
