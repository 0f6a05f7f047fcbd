/* The tables and remarks that compare the controllers of a run. */
#include "core/text.h"
#include "sim/loop/metrics.h"
#include "sim/run/run.h"

static const char *with_unit(const char *kind, const nnl_variable_info *info, nnl_arena *arena) {
    return info->unit ? nnl_format(arena, "%s %s (%s)", kind, info->name, info->unit)
                      : nnl_format(arena, "%s %s", kind, info->name);
}

static void add_step_cells(nnl_sheet *sheet, const double *metrics, nnl_arena *arena) {
    const bool has_step = !isnan(metrics[NNL_OVERSHOOT]);
    const char *none = isnan(metrics[NNL_IAE]) ? "-" : "no step";
    nnl_sheet_number(sheet, metrics[NNL_RISE_TIME], has_step ? "below 90%" : none, arena);
    nnl_sheet_number(sheet, metrics[NNL_SETTLING_TIME], has_step ? "not settled" : none, arena);
    nnl_sheet_number(sheet, metrics[NNL_OVERSHOOT], none, arena);
}

static void add_signal_sheet(const nnl_study *study, const nnl_trial *trials, size_t scored) {
    const nnl_scenario *scenario = study->scenario;
    const nnl_layout *layout = &scenario->plant.layout;
    nnl_arena *arena = study->arena;
    const bool is_output = scored < layout->n_outputs;
    const char *const headings[] = {"controller", "status",      "IAE",
                                    "RMSE",       "max error",   is_output ? "rise time" : nullptr,
                                    "settling",   "overshoot %", nullptr};
    const char *caption = with_unit(is_output ? "Output" : "Signal",
                                    &layout->signals[scenario->scored[scored]], arena);
    if (is_output && scenario->reference_info[scored].model) {
        caption = nnl_format(arena, "%s, against the reference model", caption);
    }
    nnl_sheet *sheet = nnl_findings_sheet(study->findings, caption, headings);
    for (size_t i = 0; i < scenario->n_contenders; i++) {
        const double *metrics = trials[i].outcome.metrics + nnl_output_metric(scored, 0);
        nnl_sheet_text(sheet, scenario->contenders[i].name, arena);
        nnl_sheet_text(sheet, nnl_run_status_names[trials[i].outcome.status], arena);
        nnl_sheet_number(sheet, metrics[NNL_IAE], "-", arena);
        nnl_sheet_number(sheet, metrics[NNL_RMSE], "-", arena);
        nnl_sheet_number(sheet, metrics[NNL_MAX_ERROR], "-", arena);
        if (is_output) {
            add_step_cells(sheet, metrics, arena);
        }
    }
    for (size_t column = 2; column < sheet->columns; column++) {
        nnl_sheet_mark_lowest(sheet, column);
    }
}

static void add_input_sheet(const nnl_study *study, const nnl_trial *trials, size_t input) {
    static const char *const headings[] = {"controller", "RMS", "activity", "saturated %", nullptr};
    const nnl_scenario *scenario = study->scenario;
    nnl_arena *arena = study->arena;
    nnl_sheet *sheet = nnl_findings_sheet(
        study->findings, with_unit("Input", &scenario->plant.layout.inputs[input], arena),
        headings);
    for (size_t i = 0; i < scenario->n_contenders; i++) {
        const double *metrics = trials[i].outcome.metrics + nnl_input_metric(scenario, input, 0);
        nnl_sheet_text(sheet, scenario->contenders[i].name, arena);
        nnl_sheet_number(sheet, metrics[NNL_RMS], "-", arena);
        nnl_sheet_number(sheet, metrics[NNL_ACTIVITY], "-", arena);
        nnl_sheet_number(sheet, 100 * metrics[NNL_SATURATED], "-", arena);
    }
}

static void remark_on_strays(const nnl_study *study, const char *name, const nnl_trial *trial) {
    const nnl_plant *plant = &trial->block[trial->lane].scenario->plant;
    const nnl_names names = nnl_layout_all_names(&plant->layout, study->arena);
    for (size_t i = 0; plant->origin && i < names.count; i++) {
        const nnl_range range = plant->origin->ranges[i];
        if (trial->strays[i] > 0) {
            nnl_findings_remark(
                study->findings,
                nnl_format(study->arena,
                           "%s: on %zu of %zu samples %s lay outside the model's training range of "
                           "%.4g to %.4g, where the real plant may differ.",
                           name, trial->strays[i], trial->outcome.samples, nnl_name_at(names, i),
                           range.low, range.high));
        }
    }
}

void nnl_run_tabulate(const nnl_study *study, const nnl_trial *trials) {
    const nnl_scenario *scenario = study->scenario;
    nnl_arena *arena = study->arena;
    for (size_t i = 0; i < scenario->n_scored; i++) {
        add_signal_sheet(study, trials, i);
    }
    for (size_t i = 0; i < scenario->plant.layout.n_inputs; i++) {
        add_input_sheet(study, trials, i);
    }
    bool any_stiff = false;
    for (size_t i = 0; i < scenario->n_contenders; i++) {
        const char *name = scenario->contenders[i].name;
        const nnl_outcome *outcome = &trials[i].outcome;
        any_stiff |= outcome->was_stiff && outcome->status == NNL_RUN_OK;
        if (outcome->status != NNL_RUN_OK) {
            nnl_findings_remark(study->findings, nnl_format(arena, "%s stopped: %s.", name,
                                                            nnl_outcome_message(outcome, arena)));
        }
        remark_on_strays(study, name, &trials[i]);
        nnl_run_remark_on_learning(study, name, outcome);
        if (outcome->held_samples > 0) {
            nnl_findings_remark(study->findings,
                                nnl_format(arena,
                                           "%s: on %zu of %zu samples a measurement or the command "
                                           "was not finite, so the last input was held.",
                                           name, outcome->held_samples, outcome->samples));
        }
    }
    if (any_stiff) {
        nnl_findings_remark(study->findings, "The plant is stiff, so the solver went implicit.");
    }
}
