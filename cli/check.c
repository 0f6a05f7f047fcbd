#include "cli/study.h"
#include "cli/terminal.h"
#include "core/config/load.h"
#include "core/text.h"
#include "sim/identify/study.h"
#include "sim/train/samples.h"
#include "sim/train/train.h"

static void print_operating_point(const nnl_scenario *scenario, nnl_arena *arena) {
    const nnl_layout *layout = &scenario->plant.layout;
    const nnl_point point = scenario->nominal.operating_point;
    nnl_write(stdout, "operating point%s:", scenario->nominal.at_rest ? "" : " (no equilibrium)");
    const nnl_names exposed = nnl_layout_exposed_names(layout, arena);
    for (size_t i = 0; i < exposed.count; i++) {
        if (nnl_name_at(exposed, i)) {
            nnl_write(stdout, " %s = %.6g,", nnl_name_at(exposed, i), point.signals[i]);
        }
    }
    for (size_t i = 0; i < layout->n_inputs; i++) {
        nnl_write(stdout, " %s = %.6g%s", layout->inputs[i].name, point.inputs[i],
                  i + 1 < layout->n_inputs ? "," : "\n");
    }
}

static void print_remarks(const nnl_findings *findings) {
    for (size_t i = 0; i < findings->n_remarks; i++) {
        nnl_write(stdout, "\n");
        print_plain(findings->remarks[i]);
    }
    nnl_write(stdout, "\n");
}

static nnl_status check_training(const invocation *call, const nnl_node *root, nnl_error *err) {
    nnl_train_study study;
    NNL_TRY(nnl_train_prepare(root, &study, call->arena, err));
    nnl_write(stdout, "%s is valid: ", call->operand);
    print_plain(nnl_samples_summary(&study.data.samples, call->arena));
    for (size_t i = 0; i < study.plan.n_fits; i++) {
        nnl_write(stdout, "\n%s: %s", study.plan.fits[i].name, study.plan.fits[i].type->info.name);
    }
    print_remarks(&study.findings);
    return NNL_OK;
}

static nnl_status check_identification(const invocation *call, const nnl_node *root,
                                       nnl_error *err) {
    nnl_identify_study study;
    NNL_TRY(nnl_identify_prepare(root, &study, call->arena, err));
    nnl_write(stdout, "%s is valid: ", call->operand);
    print_plain(nnl_identify_summary(&study));
    nnl_write(stdout, "\nmodel: %s", study.plan.type->name);
    print_remarks(&study.findings);
    return NNL_OK;
}

/* A study with only the keys that both commands take is valid if either accepts it. */
static nnl_status check_study(const invocation *call, const nnl_node *root, nnl_error *err) {
    NNL_TRY(apply_overrides(call, &root, err));
    if (nnl_is_identify_study(root)) {
        return check_identification(call, root, err);
    }
    nnl_error unused;
    const nnl_status status = check_training(call, root, err);
    return status == NNL_OK || check_identification(call, root, &unused) == NNL_OK ? NNL_OK
                                                                                   : status;
}

static nnl_status run(invocation *call, nnl_error *err) {
    const nnl_node *root = nullptr;
    NNL_TRY(nnl_config_load(call->operand, &root, call->arena, err));
    if (nnl_node_get(root, "data") && !nnl_node_get(root, "plant")) {
        return check_study(call, root, err);
    }
    loaded_study loaded;
    NNL_TRY(load_study_from(call, root, false, &loaded, err));
    const nnl_scenario *scenario = loaded.study.scenario;
    nnl_write(stdout, "%s is valid: %zu samples", call->operand, scenario->clock.last + 1);
    if (scenario->keys.sweep) {
        nnl_write(stdout, ", and a sweep of %zu runs", loaded.plan.n_runs);
    }
    nnl_write(stdout, "\n");
    print_operating_point(scenario, call->arena);
    for (size_t i = 0; i < scenario->n_contenders; i++) {
        const nnl_controller *design = &scenario->contenders[i].design;
        nnl_write(stdout, "%s: %s\n", scenario->contenders[i].name, design->type->info.name);
        for (size_t j = 0; j < design->n_notes; j++) {
            nnl_write(stdout, "  %s\n", design->notes[j]);
        }
        if (design->rules) {
            nnl_write(stdout, "%s\n", design->rules);
        }
    }
    return NNL_OK;
}

const command check_command = {
    .name = "check",
    .operand = "FILE",
    .summary = "Checks a scenario or a study and shows its designs, without running it",
    .options = {scenario_options},
    .options_size = sizeof(study_flags),
    .run = run,
};
