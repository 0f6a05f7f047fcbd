#include "nn/model/model.h"
#include "nn/kernel/decision.h"

double *nnl_model_work(const nnl_model *model, nnl_arena *arena) {
    return nnl_network_work(&model->network, arena);
}

void nnl_model_evaluate(const nnl_model *model, const double *x, double *y, double *work) {
    const nnl_network *net = &model->network;
    double *scaled = work + net->work_size;
    nnl_scaling_apply(&model->inputs, x, scaled);
    net->type->evaluate(net->shape, net->weights, scaled, work, y);
    nnl_scaling_undo(&model->outputs, y, nullptr);
}

nnl_dataset nnl_samples_arrange(const nnl_samples *samples, const uint32_t *order,
                                nnl_arena *arena) {
    const nnl_dataset *from = &samples->data;
    const size_t n_targets = samples->n_classes > 0 ? samples->n_classes : from->n_targets;
    nnl_dataset data = nnl_dataset_new(from->rows, from->n_inputs, n_targets, arena);
    for (size_t i = 0; i < from->n_inputs + from->n_targets; i++) {
        const bool is_input = i < from->n_inputs;
        const double *source = is_input ? from->inputs[i] : from->targets[i - from->n_inputs];
        double *column = is_input ? data.inputs[i] : data.targets[i - from->n_inputs];
        for (size_t row = 0; row < from->rows; row++) {
            const double value = source[order ? order[row] : row];
            if (is_input || samples->n_classes == 0) {
                column[row] = value;
            } else {
                data.targets[(size_t)value][row] = 1;
            }
        }
    }
    if (!order) {
        data.stretches = from->stretches;
        data.n_stretches = from->n_stretches;
    }
    return data;
}

void nnl_model_scale(const nnl_model *model, const nnl_dataset *data, nnl_arena *arena) {
    nnl_scaling_apply_columns(&model->inputs, data->inputs, data->rows, arena);
    nnl_scaling_apply_columns(&model->outputs, data->targets, data->rows, arena);
}

const nnl_score *nnl_model_score(const nnl_model *model, const nnl_samples *samples,
                                 nnl_arena *arena) {
    const nnl_dataset data = nnl_samples_arrange(samples, nullptr, arena);
    nnl_score *score = nnl_score_new(&model->network, arena);
    nnl_model_scale(model, &data, arena);
    nnl_score_fill(&model->network, &data, &model->outputs, score);
    return score;
}

size_t nnl_model_class(const nnl_model *model, const double *y) {
    return nnl_largest(model->network.n_outputs, y);
}
