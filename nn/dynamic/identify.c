#include "nn/dynamic/identify.h"

#include <string.h>

enum { USUAL_WARMUP = 50, ROWS_PER_WARMUP_ROW = 16 };

static const char *const efforts[] = {"normal", "quick", "long", nullptr};

const nnl_param nnl_identify_params[] = {
    NNL_NODE(nnl_identify_settings, model, NNL_AUTO, "Its type and settings; default: neural"),
    NNL_CHOICE(nnl_identify_settings, effort, efforts, "How much work the search may take"),
    NNL_REAL(nnl_identify_settings, warmup, NNL_AUTO, NNL_BETWEEN(0, 1e6), "rows",
             "A record's first outputs set the state, and are not scored; default: 50, or a "
             "sixteenth of the longest record"),
    NNL_REAL(nnl_identify_settings, validation, NNL_AUTO, NNL_BETWEEN(0, 0.5), "",
             "The share of rows held back to choose the model"),
    NNL_WHOLE(nnl_identify_settings, seed, 1, 0, 1e15, "Of all random choices"),
    {0},
};

nnl_identify_settings nnl_identify_defaults(nnl_arena *arena) {
    nnl_identify_settings settings = {.sample_time = NAN};
    nnl_error unused;
    (void)nnl_params_read(nullptr, "", nnl_identify_params, &settings, arena, &unused);
    return settings;
}

nnl_dataset nnl_dynamic_records(const nnl_dynamic *model, const nnl_dataset *data, size_t warmup,
                                nnl_arena *arena) {
    nnl_dataset records = nnl_dataset_new(data->rows, data->n_inputs, data->n_targets, arena);
    for (size_t i = 0; i < data->n_inputs; i++) {
        memcpy(records.inputs[i], data->inputs[i], data->rows * sizeof(double));
    }
    for (size_t o = 0; o < data->n_targets; o++) {
        memcpy(records.targets[o], data->targets[o], data->rows * sizeof(double));
    }
    nnl_scaling_apply_columns(&model->inputs, records.inputs, records.rows, arena);
    nnl_scaling_apply_columns(&model->outputs, records.targets, records.rows, arena);
    nnl_stretch *stretches = NNL_NEW(arena, nnl_stretch, data->n_stretches);
    records.stretches = stretches;
    records.n_stretches = 0;
    for (size_t i = 0; i < data->n_stretches; i++) {
        const nnl_stretch record = data->stretches[i];
        if (record.count > warmup) {
            stretches[records.n_stretches++] = (nnl_stretch){record.first, record.count, warmup};
        }
    }
    return records;
}

size_t nnl_identify_warmup(const nnl_identify_settings *settings, const nnl_dataset *data) {
    const size_t by_length = nnl_dataset_longest(data) / ROWS_PER_WARMUP_ROW + 1;
    return !isnan(settings->warmup)   ? (size_t)settings->warmup
           : by_length < USUAL_WARMUP ? by_length
                                      : USUAL_WARMUP;
}

static nnl_dynamic blank_model(const nnl_identify_settings *settings, const nnl_samples *samples,
                               nnl_arena *arena) {
    const nnl_dataset *data = &samples->data;
    return (nnl_dynamic){
        .n_inputs = data->n_inputs,
        .n_outputs = data->n_targets,
        .input_names = samples->input_names,
        .output_names = samples->target_names,
        .inputs = nnl_scaling_fit(data->inputs, data->n_inputs, data, NNL_STANDARDISED, arena),
        .outputs = nnl_scaling_fit(data->targets, data->n_targets, data, NNL_STANDARDISED, arena),
        .sample_time = settings->sample_time,
        .warmup = nnl_identify_warmup(settings, data),
    };
}

nnl_status nnl_identify(const nnl_identify_settings *settings, const nnl_samples *samples,
                        nnl_identified *result, nnl_arena *arena, nnl_error *err) {
    const nnl_node *node =
        settings->model ? settings->model : nnl_node_scalar("neural", settings->at, arena);
    const char *name = nullptr;
    nnl_typed typed;
    NNL_TRY(nnl_typed_read(node, settings->registry ? settings->registry : &nnl_dynamic_registry,
                           (void *)&name, &typed, arena, err));
    nnl_identification task = {
        .blank = blank_model(settings, samples, arena),
        .at = node->at,
        .effort = (nnl_effort)settings->effort,
        .validation = settings->validation,
        .seed = settings->seed,
        .threads = settings->threads,
        .progress = settings->progress,
        .arena = arena,
    };
    task.records = nnl_dynamic_records(&task.blank, &samples->data, task.blank.warmup, arena);
    if (task.records.n_stretches == 0) {
        return NNL_FAIL(err, settings->at,
                        "the longest record has %zu rows, and the warm-up takes %zu; shorten that",
                        nnl_dataset_longest(&samples->data), task.blank.warmup);
    }
    *result = (nnl_identified){0};
    return ((const nnl_dynamic_type *)typed.type)->identify(typed.settings, &task, result, err);
}
