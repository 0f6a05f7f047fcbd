/* The runs as tables and remarks, for the terminal and the page. */
#include "sim/train/parts.h"

#include "core/text.h"

enum { MOST_CLASSES_SHOWN = 30, MOST_OUTPUTS_SHOWN = 8 };

static const char *part_title(const nnl_train_study *study, size_t part) {
    static const char *const titles[] = {"training", "validation", "cross-validation"};
    return part < NNL_PART_TEST
               ? titles[part]
               : nnl_format(study->arena, "%s: %s", nnl_train_part_name(part, study->arena),
                            study->tests[part - NNL_PART_TEST].name);
}

static void add_heading(nnl_sheet *sheet, const char *text, nnl_arena *arena) {
    nnl_sheet_text(sheet, text, arena);
    sheet->columns++;
}

static const char *stops_of(const nnl_train_medians *medians, size_t n_runs, nnl_arena *arena) {
    const char *list = nullptr;
    for (nnl_stop stop = NNL_STOP_GOAL; stop <= NNL_STOP_INTERRUPTED; stop++) {
        if (medians->stops[stop] > 0) {
            const char *name = nnl_stop_name(stop);
            list = nnl_join(arena, list, ", ",
                            n_runs > 1
                                ? nnl_format(arena, "%s %.0f%%", name, 100 * medians->stops[stop])
                                : name);
        }
    }
    return list;
}

static void compare_fits(nnl_train_study *study, bool repeats) {
    static const char *const headings[] = {"fit", "weights", "epochs", nullptr};
    nnl_arena *arena = study->arena;
    const bool classifies = study->data.samples.n_classes > 0;
    const size_t n_parts = NNL_PART_TEST + study->n_tests;
    const nnl_score *shown = study->best.scores;
    nnl_sheet *sheet = nnl_findings_sheet(
        &study->findings,
        repeats ? "RMSE of each fit, as medians over its seeds" : "RMSE of each fit", headings);
    const size_t first_error = sheet->columns;
    for (size_t part = 0; part < n_parts; part++) {
        if (shown[part].rows > 0) {
            add_heading(sheet, nnl_train_part_name(part, arena), arena);
        }
    }
    const size_t last_error = sheet->columns - 1;
    const size_t deciding = nnl_train_deciding_part(&study->best);
    if (classifies) {
        add_heading(sheet, nnl_format(arena, "%s accuracy", nnl_train_part_name(deciding, arena)),
                    arena);
    }
    add_heading(sheet, "stopped by", arena);
    for (size_t i = 0; i < study->plan.n_fits && study->runs[i].count > 0; i++) {
        const nnl_train_medians medians = nnl_train_medians_of(study, study->runs[i]);
        nnl_sheet_text(sheet, study->plan.fits[i].name, arena);
        nnl_sheet_number(sheet, medians.weights, "-", arena);
        nnl_sheet_number(sheet, isfinite(medians.epochs) ? ceil(medians.epochs) : NAN, "-", arena);
        for (size_t part = 0; part < n_parts; part++) {
            if (shown[part].rows > 0) {
                nnl_sheet_number(sheet, medians.scores[part].rmse, "-", arena);
            }
        }
        if (classifies) {
            nnl_sheet_number(sheet, medians.scores[deciding].accuracy, "-", arena);
        }
        nnl_sheet_text(sheet, stops_of(&medians, study->runs[i].count, arena), arena);
    }
    for (size_t column = first_error; column <= last_error; column++) {
        nnl_sheet_mark_lowest(sheet, column);
    }
}

static void show_errors(nnl_train_study *study) {
    static const char *const headings[] = {"data", "rows", "RMSE", "MSE", nullptr};
    const nnl_samples *samples = &study->data.samples;
    const nnl_train_run *best = &study->best;
    nnl_arena *arena = study->arena;
    const size_t n_targets = samples->data.n_targets;
    const size_t n_outputs = n_targets > 1 && n_targets <= MOST_OUTPUTS_SHOWN ? n_targets : 0;
    const char *caption =
        nnl_format(arena, "model.json: %s with %zu weights, trained by %s",
                   study->plan.fits[best->fit].type->info.name, best->n_weights,
                   nnl_same_word(best->trainer, "own") ? "its own rule" : best->trainer);
    nnl_sheet *sheet = nnl_findings_sheet(&study->findings, caption, headings);
    for (size_t i = 0; i < n_outputs; i++) {
        add_heading(sheet, nnl_format(arena, "RMSE of %s", samples->target_names[i]), arena);
    }
    if (samples->n_classes > 0) {
        add_heading(sheet, "accuracy", arena);
    }
    for (size_t part = 0; part < NNL_PART_TEST + study->n_tests; part++) {
        const nnl_score *score = &best->scores[part];
        if (score->rows == 0) {
            continue;
        }
        nnl_sheet_text(sheet, part_title(study, part), arena);
        nnl_sheet_number(sheet, (double)score->rows, "-", arena);
        nnl_sheet_number(sheet, score->rmse, "-", arena);
        nnl_sheet_number(sheet, score->mse, "-", arena);
        for (size_t i = 0; i < n_outputs; i++) {
            nnl_sheet_number(sheet, score->rmses ? score->rmses[i] : NAN, "-", arena);
        }
        if (samples->n_classes > 0) {
            nnl_sheet_number(sheet, score->accuracy, "-", arena);
        }
    }
}

static void show_confusion(nnl_train_study *study, size_t part, bool only_in_report) {
    static const char *const headings[] = {"true \\ predicted", nullptr};
    const nnl_samples *samples = &study->data.samples;
    const size_t n = samples->n_classes;
    nnl_arena *arena = study->arena;
    nnl_sheet *sheet = nnl_findings_sheet(
        &study->findings, nnl_format(arena, "Confusion on %s", part_title(study, part)), headings);
    sheet->only_in_report = only_in_report;
    for (size_t j = 0; j < n; j++) {
        add_heading(sheet, samples->class_names[j], arena);
    }
    for (size_t i = 0; i < n; i++) {
        nnl_sheet_text(sheet, samples->class_names[i], arena);
        for (size_t j = 0; j < n; j++) {
            nnl_sheet_number(sheet, (double)study->best.scores[part].confusion[i * n + j], "-",
                             arena);
        }
    }
}

/* The terminal shows the tests, or else the validation rows, or else the training rows. */
static void show_confusions(nnl_train_study *study) {
    const nnl_score *scores = study->best.scores;
    const size_t first_shown = study->n_tests > 0                     ? NNL_PART_TEST
                               : scores[NNL_PART_VALIDATION].rows > 0 ? NNL_PART_VALIDATION
                                                                      : NNL_PART_TRAIN;
    for (size_t part = 0; part < NNL_PART_TEST + study->n_tests; part++) {
        if (scores[part].confusion && study->data.samples.n_classes <= MOST_CLASSES_SHOWN) {
            show_confusion(study, part, part < first_shown);
        }
    }
}

static void remark_on_stop(const nnl_history *history, nnl_findings *findings) {
    nnl_arena *arena = findings->arena;
    if (history->epochs == 0 && history->stop == NNL_STOP_DESIGNED) {
        nnl_findings_remark(findings, "The network was designed directly, with no epochs.");
        return;
    }
    const char *kept =
        history->best_epoch < history->epochs
            ? nnl_format(arena, " The weights are those of epoch %zu.", history->best_epoch)
            : "";
    nnl_findings_remark(findings, nnl_format(arena, "Training stopped after %zu epoch%s: %s.%s",
                                             history->epochs, history->epochs == 1 ? "" : "s",
                                             nnl_stop_sentence(history->stop), kept));
}

static void remark_on_best(nnl_train_study *study, bool was_chosen) {
    const nnl_train_run *best = &study->best;
    const nnl_history *history = &best->history;
    nnl_findings *findings = &study->findings;
    nnl_arena *arena = study->arena;
    if (was_chosen) {
        const size_t part = nnl_train_deciding_part(best);
        nnl_findings_remark(
            findings,
            nnl_format(arena, "The model is %s from seed %zu, which had the lowest %s error%s.",
                       study->plan.fits[best->fit].name, best->seed, part_title(study, part),
                       part == NNL_PART_TRAIN ? "; no rows were held back, as --folds would" : ""));
    }
    remark_on_stop(history, findings);
    const double goal = study->plan.fits[best->fit].settings.goal;
    if (goal > 0 && !(best->scores[NNL_PART_TRAIN].rmse <= goal)) {
        nnl_findings_remark(findings, nnl_format(arena, "It did not reach the goal of %g.", goal));
    }
    for (size_t i = 0; i < history->n_remarks; i++) {
        nnl_findings_remark(findings, nnl_format(arena, "%s.", history->remarks[i]));
    }
    if (study->was_interrupted && (was_chosen || history->stop != NNL_STOP_INTERRUPTED)) {
        nnl_findings_remark(findings,
                            "The study was interrupted, and shows only what had been done.");
    }
}

void nnl_train_tabulate(nnl_train_study *study) {
    bool repeats = false;
    for (size_t i = 0; i < study->plan.n_fits; i++) {
        repeats |= study->plan.fits[i].seeds > 1;
    }
    const bool compares = repeats || study->plan.n_fits > 1;
    if (compares) {
        compare_fits(study, repeats);
    }
    show_errors(study);
    show_confusions(study);
    remark_on_best(study, compares);
}
