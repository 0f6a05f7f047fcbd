#include "sim/train/parts.h"

#include "core/parallel.h"
#include "core/text.h"
#include "sim/train/figures/figures.h"
#include "sim/train/samples.h"

enum { FEWEST_TO_FOLD = 10, FEW_ROWS = 50, USUAL_FOLDS = 5 };

static constexpr double USUAL_VALIDATION = 0.15;

static nnl_status read_data(nnl_train_study *study, nnl_error *err) {
    const nnl_train_keys *keys = &study->plan.keys;
    nnl_arena *arena = study->arena;
    nnl_source source;
    nnl_selection selection;
    nnl_samples_use use = {.classes = keys->classes, .warmup = keys->warmup};
    NNL_TRY(nnl_source_read(keys->data, &source, arena, err));
    NNL_TRY(nnl_selection_read(keys->inputs, keys->outputs,
                               !study->plan.fits[0].type->is_unsupervised, &source, &selection,
                               &study->findings, err));
    NNL_TRY(nnl_samples_from(&source.table, &selection, use, &study->data.samples, arena, err));
    nnl_samples_doubt_classes(&study->data.samples, &source.table, &study->findings);
    study->data.name = source.name;

    use.trained = &study->data.samples;
    study->n_tests = nnl_node_length(keys->test);
    study->tests = NNL_NEW(arena, nnl_train_data, study->n_tests);
    for (size_t i = 0; i < study->n_tests; i++) {
        nnl_selection same;
        NNL_TRY(nnl_source_read(nnl_node_item(keys->test, i), &source, arena, err));
        NNL_TRY(nnl_selection_repeat(&selection, &source.table, &same, arena, err));
        NNL_TRY(nnl_samples_from(&source.table, &same, use, &study->tests[i].samples, arena, err));
        study->tests[i].name = source.name;
    }
    return NNL_OK;
}

/* Fits are compared on rows that none of them saw: the same share of each, or else folds.
 * A handful of rows, such as a truth table, can spare none. */
static nnl_status settle_comparison(nnl_train_study *study, const nnl_node *root, nnl_error *err) {
    nnl_train_plan *plan = &study->plan;
    const size_t rows = study->data.samples.data.rows - plan->keys.warmup;
    const nnl_node *folds = nnl_node_get(root, "folds");
    if (folds && (plan->keys.folds == 1 || plan->keys.folds > rows)) {
        return NNL_FAIL(err, folds->at, "folds is 0 for none, or from 2 to the number of rows, %zu",
                        rows);
    }
    if (plan->n_fits == 1 || plan->fits[0].type->is_unsupervised) {
        return NNL_OK;
    }
    if (!folds && isnan(plan->keys.fit.validation) && rows >= FEWEST_TO_FOLD && rows < FEW_ROWS) {
        plan->keys.folds = USUAL_FOLDS;
    }
    const bool holds_back = plan->keys.folds == 0 && rows >= FEW_ROWS;
    for (size_t i = 0; holds_back && i < plan->n_fits; i++) {
        double *share = &plan->fits[i].settings.validation;
        *share = isnan(*share) ? USUAL_VALIDATION : *share;
    }
    return NNL_OK;
}

static nnl_status check_fit(void *context, size_t fit, nnl_arena *arena, nnl_error *err) {
    const nnl_train_study *study = context;
    return nnl_fit_check(&study->plan.fits[fit].settings, &study->data.samples, arena, err);
}

nnl_status nnl_train_prepare(const nnl_node *root, nnl_train_study *study, nnl_arena *arena,
                             nnl_error *err) {
    *study = (nnl_train_study){
        .findings = {.source_kind = "Study", .source = root, .arena = arena},
        .arena = arena,
    };
    NNL_TRY(nnl_train_plan_read(root, &study->plan, arena, err));
    NNL_TRY(read_data(study, err));
    NNL_TRY(settle_comparison(study, root, err));
    NNL_TRY(nnl_jobs_run((nnl_jobs){check_fit, study, study->plan.n_fits, 1}, nullptr, err));
    study->runs = NNL_NEW(arena, nnl_train_runs, study->plan.n_fits);
    return nnl_train_judge(study, &(nnl_findings){.arena = arena}, err);
}

/* From the saved model, since no fit's memory outlives it. */
static nnl_status illustrate(nnl_train_study *study, nnl_error *err) {
    nnl_model model;
    NNL_TRY(nnl_folder_flush(study->folder, err));
    NNL_TRY(
        nnl_model_load(nnl_format(study->arena, "%s/model.json", nnl_folder_staging(study->folder)),
                       &model, study->arena, err));
    return nnl_train_illustrate(study, &model, err);
}

nnl_status nnl_train_study_run(nnl_train_study *study, const nnl_study_options *options,
                               nnl_train_observer observer, nnl_error *err) {
    const nnl_train_keys *keys = &study->plan.keys;
    nnl_findings *findings = &study->findings;
    findings->title = keys->title ? keys->title : options->name;
    findings->subtitle =
        nnl_format(study->arena, "%s; seed %zu",
                   nnl_samples_summary(&study->data.samples, study->arena), keys->fit.seed);
    FILE *model = nullptr;
    NNL_TRY(nnl_publish_begin(options, &study->findings, &study->folder, err));
    NNL_TRY(nnl_folder_create(study->folder, "model.json", &model, err));
    NNL_TRY(nnl_train_fit_all(study, options->threads, observer, err));
    nnl_write(model, "%s\n", study->model_text);

    NNL_TRY(nnl_train_judge(study, findings, err));
    nnl_train_tabulate(study);
    nnl_train_write_json(study);
    if (!options->no_plots) {
        NNL_TRY(illustrate(study, err));
    }
    return nnl_publish(options, findings, study->figures, study->folder, err);
}
