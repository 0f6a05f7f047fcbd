#include "sim/identify/predict.h"
#include "cli/study.h"
#include "cli/terminal.h"
#include "core/libraries.h"
#include "core/text.h"
#include "nn/dynamic/file.h"
#include "sim/identify/registry.h"
#include "sim/report/cell.h"
#include "sim/train/predict.h"

typedef struct {
    const nnl_node *inputs, *outputs, *time;
    double sample_time, warmup;
    size_t threads;
} flags;

static const nnl_param options[] = {
    OPTION(NNL_PARAM_NODE, flags, inputs, "A,B",
           "The columns in the model's order, or as NAME=COLUMN; default: the model's names"),
    OPTION(NNL_PARAM_NODE, flags, outputs, "C,D", "Likewise, for a dynamic model's warm-up"),
    NNL_REAL(flags, warmup, NNL_AUTO, NNL_BETWEEN(0, 1e6), "N",
             "Rows whose outputs set its state; default: the model's, or none without outputs"),
    OPTION(NNL_PARAM_NODE, flags, time, "COLUMN",
           "The column of times, or none; default: found by its name or its stamps"),
    NNL_REAL(flags, sample_time, NNL_AUTO, NNL_POSITIVE, "T",
             "Of the data; it must be the model's"),
    THREADS_OPTION(flags),
    {0},
};

static nnl_status run_static(const invocation *call, const nnl_loader *loader, json_t *json,
                             nnl_findings *findings, nnl_error *err) {
    const flags *given = call->options;
    nnl_model model;
    nnl_table table;
    nnl_dataset data;
    if (given->outputs || given->time || !isnan(given->warmup) || !isnan(given->sample_time)) {
        return NNL_FAIL(err, loader->at,
                        "this network is from nnloop train; --outputs, --warmup, --time and "
                        "--sample-time are for a model from nnloop identify");
    }
    NNL_TRY(nnl_model_restore(loader, json, &model));
    NNL_TRY(nnl_table_read(call->second_operand, &table, call->arena, err));
    NNL_TRY(nnl_predict_inputs(&model, &table, given->inputs, &data, findings, err));
    return nnl_predict_write(&model, &data, given->threads, stdout, call->arena, err);
}

static nnl_status run_dynamic(const invocation *call, const nnl_loader *loader, json_t *json,
                              nnl_findings *findings, nnl_error *err) {
    const flags *given = call->options;
    const nnl_predict_settings settings = {
        {given->inputs, given->outputs, given->time, given->sample_time}, given->warmup};
    nnl_dynamic model;
    nnl_source source = {.name = call->second_operand};
    double *const *y = nullptr;
    NNL_TRY(nnl_dynamic_restore(loader, json, &nnl_model_registry, &model));
    NNL_TRY(nnl_table_read(source.name, &source.table, call->arena, err));
    NNL_TRY(nnl_predict_free_run(&model, &source, settings, &y, findings, err));
    nnl_csv_write(model.output_names, y, model.n_outputs, source.table.n_rows, stdout, call->arena);
    return NNL_OK;
}

static nnl_status run(invocation *call, nnl_error *err) {
    const nnl_loader loader = {NNL_IN_FILE(call->operand), call->arena, err};
    nnl_findings findings = {.arena = call->arena};
    nnl_model_kind kind = NNL_STATIC_MODEL;
    json_t *json = nullptr;
    nnl_set_default_threads(((const flags *)call->options)->threads);
    NNL_TRY(nnl_load_file(&loader, &json, &kind));
    NNL_TRY(
        (kind == NNL_STATIC_MODEL ? run_static : run_dynamic)(call, &loader, json, &findings, err));
    for (size_t i = 0; i < findings.n_remarks; i++) {
        write_plain(stderr, findings.remarks[i]);
        nnl_write(stderr, "\n");
    }
    return NNL_OK;
}

const command predict_command = {
    .name = "predict",
    .operand = "MODEL",
    .second_operand = "DATA",
    .summary = "Prints a model's outputs for each row of a data file, as CSV",
    .options = {options},
    .options_size = sizeof(flags),
    .run = run,
};
