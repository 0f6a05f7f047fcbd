#include "sim/export/export.h"
#include "cli/study.h"
#include "cli/terminal.h"
#include "core/config/load.h"
#include "core/file.h"
#include "core/text.h"

typedef struct {
    study_flags study;
    const char *controller, *name;
    bool learned, frozen, is_single;
    int to;
} flags;

enum { TO_C, TO_FMU };
static const char *const targets[] = {[TO_C] = "c", [TO_FMU] = "fmu", nullptr};

static const nnl_param options[] = {
    OPTION(NNL_PARAM_TEXT, flags, controller, "NAME", "Which of the scenario's, if it has several"),
    NNL_FLAG(flags, learned, false, "Starts from what it has learned by the end of the run"),
    NNL_FLAG(flags, frozen, false, "Learns no more"),
    {.key = "float",
     .kind = NNL_PARAM_FLAG,
     .offset = offsetof(flags, is_single),
     .help = "Computes in float, not double"},
    NNL_CHOICE(flags, to, targets, "With fmu, also builds an FMI 2.0 co-simulation FMU"),
    OPTION(NNL_PARAM_TEXT, flags, name, "NAME",
           "Starts each C name; default: the controller's or the file's"),
    OPTION(NNL_PARAM_TEXT, study_flags, output, "DIR",
           "Where to write; default out/<file>-<name>/"),
    {0},
};

static const char *folder_for(const invocation *call, const char *stem, const char *ending) {
    const flags *given = call->options;
    return given->study.output ? given->study.output
                               : nnl_format(call->arena, "out/%s-%s", stem, ending);
}

static nnl_status export_model(const invocation *call, nnl_export_options *wanted,
                               nnl_findings *findings, nnl_error *err) {
    const flags *given = call->options;
    if (given->controller || given->learned || given->frozen || given->study.set ||
        given->study.seed) {
        return NNL_FAIL(err, NNL_IN_FILE(call->operand),
                        "this is a model; --controller, --learned, --frozen, --set and --seed are "
                        "for a scenario");
    }
    wanted->name = given->name ? given->name : nnl_path_stem(call->operand, call->arena);
    wanted->folder = folder_for(call, nnl_path_stem(call->operand, call->arena),
                                given->name ? given->name : "c");
    return nnl_export_model(wanted, findings, err);
}

static nnl_status export_controller(const invocation *call, nnl_export_options *wanted,
                                    nnl_findings *findings, nnl_error *err) {
    const flags *given = call->options;
    nnl_export_choice choice = {.is_trained = given->learned, .is_frozen = given->frozen};
    nnl_scenario *scenario = NNL_NEW(call->arena, nnl_scenario, 1);
    const nnl_node *root = nullptr;
    NNL_TRY(nnl_config_load(call->operand, &root, call->arena, err));
    NNL_TRY(apply_scenario_options(call, &root, err));
    NNL_TRY(nnl_scenario_read(root, scenario, call->arena, err));
    NNL_TRY(nnl_scenario_design_one(scenario, given->controller, NNL_IN_FILE("--controller"),
                                    &choice.contender, call->arena, err));
    wanted->name = given->name ? given->name : scenario->contenders[choice.contender].name;
    wanted->folder = folder_for(call, nnl_path_stem(call->operand, call->arena), wanted->name);
    return nnl_export_controller(scenario, choice, wanted, findings, err);
}

static nnl_status run(invocation *call, nnl_error *err) {
    const flags *given = call->options;
    const char *dot = strrchr(call->operand, '.');
    const bool is_model = dot && nnl_same_word(dot, ".json");
    nnl_export_options wanted = {
        .source = call->operand, .is_single = given->is_single, .makes_fmu = given->to == TO_FMU};
    nnl_findings findings = {.arena = call->arena};
    NNL_TRY((is_model ? export_model : export_controller)(call, &wanted, &findings, err));
    for (size_t i = 0; i < findings.n_remarks; i++) {
        print_plain(findings.remarks[i]);
        nnl_write(stdout, "\n");
    }
    if (findings.warning) {
        nnl_write(stderr, "The code is written, but %s\n", findings.warning);
        call->exit_status = EXIT_NOT_MET;
    }
    return NNL_OK;
}

const command export_command = {
    .name = "export",
    .operand = "FILE",
    .summary = "Writes a scenario's controller, or a model.json, as stand-alone C or an FMU",
    .options = {options, scenario_options},
    .options_size = sizeof(flags),
    .run = run,
};
