#include "sim/train/predict.h"
#include "cli/study.h"
#include "cli/terminal.h"
#include "core/libraries.h"
#include "core/text.h"

typedef struct {
    const nnl_node *inputs;
    size_t threads;
} flags;

static const nnl_param options[] = {
    OPTION(NNL_PARAM_NODE, flags, inputs, "A,B",
           "The columns in the model's order, or as NAME=COLUMN; default: the model's names"),
    THREADS_OPTION(flags),
    {0},
};

static nnl_status run(invocation *call, nnl_error *err) {
    const flags *given = call->options;
    nnl_findings findings = {.arena = call->arena};
    nnl_model model;
    nnl_table table;
    nnl_dataset data;
    nnl_set_default_threads(given->threads);
    NNL_TRY(nnl_model_load(call->operand, &model, call->arena, err));
    NNL_TRY(nnl_table_read(call->second_operand, &table, call->arena, err));
    NNL_TRY(nnl_predict_inputs(&model, &table, given->inputs, &data, &findings, err));
    NNL_TRY(nnl_predict_write(&model, &data, given->threads, stdout, call->arena, err));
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
