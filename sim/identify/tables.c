/* The scores as tables, for the terminal and the report. */
#include "sim/identify/study.h"

#include "core/text.h"
#include "sim/identify/estimates.h"

/* A fit near 100% keeps two digits of what it lacks. */
static void add_fit_cell(nnl_sheet *sheet, nnl_accuracy accuracy, nnl_arena *arena) {
    const double fit = accuracy.fit;
    const int decimals = fit > 99.9 ? 3 : fit > 99 ? 2 : 1;
    nnl_sheet_number(sheet, NAN,
                     isinf(accuracy.rmse) ? "diverges"
                     : isnan(fit)         ? "-"
                     : fit < -1e4         ? nnl_format(arena, "%.2g%%", fit)
                                          : nnl_format(arena, "%.*f%%", decimals, fit),
                     arena);
}

static void add_rmse_cell(nnl_sheet *sheet, nnl_accuracy accuracy, nnl_arena *arena) {
    nnl_sheet_number(sheet, isinf(accuracy.rmse) ? NAN : accuracy.rmse, "-", arena);
}

static const char *output_label(const nnl_identify_study *study, size_t output) {
    const char *name = study->data.samples.target_names[output];
    const char *unit = study->data.output_units ? study->data.output_units[output] : nullptr;
    return unit ? nnl_format(study->arena, "%s (%s)", name, unit) : name;
}

static void tabulate_scores(nnl_identify_study *study) {
    static const char *const headings[] = {"scored on",    "rows",        "output",
                                           "free-run fit", "RMSE",        "one-step fit",
                                           "linear fit",   "linear RMSE", nullptr};
    nnl_arena *arena = study->arena;
    nnl_sheet *sheet = nnl_findings_sheet(&study->findings, "Fit", headings);
    for (size_t i = 0; i <= study->n_tests; i++) {
        const nnl_assessment *scores = study->parts[i].scores;
        for (size_t o = 0; o < scores->rows.n_targets; o++) {
            nnl_sheet_text(sheet, o == 0 ? study->parts[i].label : "", arena);
            nnl_sheet_number(sheet, o == 0 ? (double)nnl_dataset_scored_rows(&scores->rows) : NAN,
                             "", arena);
            nnl_sheet_text(sheet, output_label(study, o), arena);
            add_fit_cell(sheet, scores->accuracy[NNL_FREE_RUN][o], arena);
            add_rmse_cell(sheet, scores->accuracy[NNL_FREE_RUN][o], arena);
            add_fit_cell(sheet, scores->accuracy[NNL_ONE_STEP][o], arena);
            add_fit_cell(sheet, scores->accuracy[NNL_LINEAR_RUN][o], arena);
            add_rmse_cell(sheet, scores->accuracy[NNL_LINEAR_RUN][o], arena);
        }
    }
}

static void add_model_row(nnl_sheet *sheet, const char *role, const nnl_dynamic *model,
                          nnl_arena *arena) {
    nnl_sheet_text(sheet, role, arena);
    nnl_sheet_text(sheet, model->type->info.name, arena);
    nnl_sheet_number(sheet, (double)model->n_weights, "", arena);
    nnl_sheet_text(sheet, model->type->describe(model, arena), arena);
}

static void tabulate_models(nnl_identify_study *study) {
    static const char *const headings[] = {"", "type", "weights", "form", nullptr};
    nnl_sheet *sheet = nnl_findings_sheet(&study->findings, "Model", headings);
    add_model_row(sheet, "model.json", &study->result.model, study->arena);
    if (study->linear && study->linear != &study->result) {
        add_model_row(sheet, "linear reference", &study->linear->model, study->arena);
    }
}

static void tabulate_residuals(nnl_identify_study *study) {
    static const char *const headings[] = {"scored on", "error of",  "with",      "peak", "at lag",
                                           "99% band",  "crossings", "structure", nullptr};
    const nnl_samples *samples = &study->data.samples;
    const size_t tests_of_output = samples->data.n_inputs + 1;
    nnl_arena *arena = study->arena;
    nnl_sheet *sheet =
        nnl_findings_sheet(&study->findings, "Correlations of the one-step errors", headings);
    sheet->only_in_report = true;
    for (size_t part = 0; part <= study->n_tests; part++) {
        for (size_t j = 0; j < samples->data.n_targets * tests_of_output; j++) {
            const size_t o = j / tests_of_output;
            const size_t with = j % tests_of_output;
            const nnl_residual_tests *tests = &study->parts[part].scores->residuals[o];
            const nnl_correlation_summary summary =
                with == 0 ? nnl_residuals_own(tests) : nnl_residuals_with_input(tests, with - 1);
            nnl_sheet_text(sheet, j == 0 ? study->parts[part].label : "", arena);
            nnl_sheet_text(sheet, with == 0 ? samples->target_names[o] : "", arena);
            nnl_sheet_text(sheet, with == 0 ? "itself" : samples->input_names[with - 1], arena);
            nnl_sheet_number(sheet, NAN, nnl_format(arena, "%.3f", summary.peak), arena);
            nnl_sheet_number(sheet, summary.lag, "", arena);
            nnl_sheet_number(sheet, NAN, nnl_format(arena, "%.3f", summary.band), arena);
            nnl_sheet_number(sheet, (double)summary.crossings, "", arena);
            nnl_sheet_text(sheet, summary.is_significant ? "yes" : "no", arena);
        }
    }
}

void nnl_identify_tabulate(nnl_identify_study *study) {
    tabulate_scores(study);
    nnl_estimates_tabulate(&study->result, &study->findings);
    tabulate_models(study);
    tabulate_residuals(study);
}
