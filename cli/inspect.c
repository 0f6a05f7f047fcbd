#include "sim/identify/inspect.h"
#include "cli/study.h"
#include "cli/terminal.h"
#include "core/libraries.h"
#include "core/text.h"

typedef struct {
    const char *time;
    bool json;
    size_t threads;
} flags;

static const nnl_param options[] = {
    OPTION(NNL_PARAM_TEXT, flags, time, "COLUMN",
           "The column of times, or none; default: found by its name or its stamps"),
    NNL_FLAG(flags, json, false, "Prints JSON, and nothing else"),
    THREADS_OPTION(flags),
    {0},
};

static nnl_status run(invocation *call, nnl_error *err) {
    const flags *given = call->options;
    nnl_findings findings = {.arena = call->arena};
    nnl_table table;
    nnl_set_default_threads(given->threads);
    NNL_TRY(nnl_table_read(call->operand, &table, call->arena, err));
    NNL_TRY(nnl_inspect(&table, (nnl_time_choice){.name = given->time, .at = NNL_IN_FILE("--time")},
                        &findings, err));
    if (given->json) {
        nnl_write(stdout, "%s\n", findings.json);
        return NNL_OK;
    }
    for (size_t i = 0; i < findings.n_sheets; i++) {
        print_sheet(&findings.sheets[i], call->arena);
    }
    for (size_t i = 0; i < findings.n_remarks; i++) {
        print_plain(findings.remarks[i]);
        nnl_write(stdout, "\n");
    }
    return NNL_OK;
}

const command inspect_command = {
    .name = "inspect",
    .operand = "DATA",
    .summary = "Shows how a data file is read: its columns, sample time and gaps",
    .options = {options},
    .options_size = sizeof(flags),
    .run = run,
};
