#include "cli/study.h"
#include "core/text.h"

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

static nnl_status run(invocation *call, nnl_error *err) {
    loaded_study loaded;
    NNL_TRY(load_study(call, false, &loaded, err));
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
    }
    return NNL_OK;
}

const command check_command = {
    .name = "check",
    .operand = "SCENARIO",
    .summary = "Checks a scenario and shows its designs, without running it",
    .options = {scenario_options},
    .options_size = sizeof(study_flags),
    .run = run,
};
