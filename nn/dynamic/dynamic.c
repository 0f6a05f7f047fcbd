#include "nn/dynamic/dynamic.h"

#include "core/step/real.h"

double *nnl_dynamic_work(const nnl_dynamic *model, nnl_arena *arena) {
    return NNL_NEW(arena, double,
                   model->work_size + 2 * model->n_states + model->n_inputs + model->n_outputs);
}

double nnl_dynamic_free_run(const nnl_dynamic *model, const nnl_dataset *records,
                            nnl_stretch stretch, double *const *y, double *work) {
    double *x = work + model->work_size;
    double *next = x + model->n_states;
    double *u = next + model->n_states;
    double *outputs = u + model->n_inputs;
    double squares = 0;
    model->type->estimate(model, records, stretch.first, stretch.unscored, x, work);
    for (size_t row = stretch.first + stretch.unscored; row < stretch.first + stretch.count;
         row++) {
        nnl_dataset_input_row(records, row, u);
        model->type->step(model->self, x, u, outputs, next, work);
        for (size_t o = 0; o < model->n_outputs; o++) {
            const double error = outputs[o] - records->targets[o][row];
            squares += error * error;
            if (y) {
                y[o][row] = outputs[o];
            }
        }
        double *spare = x;
        x = next;
        next = spare;
    }
    return isnan(squares) ? INFINITY : squares;
}

double nnl_dynamic_loss(const nnl_dynamic *model, const nnl_dataset *records, double *work) {
    double squares = 0;
    for (size_t i = 0; i < records->n_stretches; i++) {
        squares += nnl_dynamic_free_run(model, records, records->stretches[i], nullptr, work);
    }
    return squares / (double)(nnl_dataset_scored_rows(records) * model->n_outputs);
}
