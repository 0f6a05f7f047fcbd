/* The runs as numbers: medians, the names in `require` lines, and results.json. */
#include "sim/train/parts.h"

#include "core/text.h"
#include "sim/report/json.h"
#include "sim/require.h"
#include <gsl/gsl_statistics_double.h>

const char *nnl_train_part_name(size_t part, nnl_arena *arena) {
    static const char *const names[] = {"train", "validation", "cross_validation", "test"};
    return part <= NNL_PART_TEST ? names[part]
                                 : nnl_format(arena, "test%zu", part - NNL_PART_TEST + 1);
}

/* Of those that are known. It reorders them. */
static double median(double *values, size_t count) {
    size_t known = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(values[i])) {
            values[known++] = values[i];
        }
    }
    return known > 0 ? gsl_stats_median(values, 1, known) : NAN;
}

nnl_train_medians nnl_train_medians_of(const nnl_train_study *study, nnl_train_runs runs) {
    const size_t n = runs.count;
    double *first = NNL_NEW(study->arena, double, 2 * n);
    double *second = first + n;
    nnl_train_medians medians = {
        .scores = NNL_NEW(study->arena, nnl_score, NNL_PART_TEST + study->n_tests)};
    for (size_t i = 0; i < n; i++) {
        const nnl_history *history = &runs.items[i].history;
        first[i] = history->stop == NNL_STOP_DIVERGED ? INFINITY : (double)history->epochs;
        second[i] = (double)runs.items[i].n_weights;
        medians.stops[history->stop]++;
    }
    medians.epochs = median(first, n);
    medians.weights = median(second, n);
    for (size_t i = 0; i < NNL_COUNT(medians.stops); i++) {
        medians.stops[i] = n > 0 ? medians.stops[i] / (double)n : NAN;
    }
    for (size_t part = 0; part < NNL_PART_TEST + study->n_tests; part++) {
        nnl_score *score = &medians.scores[part];
        for (size_t i = 0; i < n; i++) {
            first[i] = runs.items[i].scores[part].rmse;
            second[i] = runs.items[i].scores[part].accuracy;
        }
        score->rows = n > 0 ? runs.items[0].scores[part].rows : 0;
        score->rmse = median(first, n);
        score->mse = score->rmse * score->rmse;
        score->accuracy = median(second, n);
    }
    return medians;
}

static void add_facts(nnl_facts *facts, const nnl_train_study *study, const char *owner,
                      nnl_train_runs runs) {
    nnl_arena *arena = study->arena;
    const nnl_train_medians medians = nnl_train_medians_of(study, runs);
    nnl_facts_add(facts, owner, "ok", medians.stops[NNL_STOP_DIVERGED] == 0, arena);
    nnl_facts_add(facts, owner, "epochs", medians.epochs, arena);
    nnl_facts_add(facts, owner, "weights", medians.weights, arena);
    for (nnl_stop stop = NNL_STOP_GOAL; stop <= NNL_STOP_INTERRUPTED; stop++) {
        nnl_facts_add(facts, owner, nnl_format(arena, "stop.%s", nnl_stop_name(stop)),
                      medians.stops[stop], arena);
    }
    for (size_t part = 0; part < NNL_PART_TEST + study->n_tests; part++) {
        const char *name = nnl_train_part_name(part, arena);
        const nnl_score *score = &medians.scores[part];
        nnl_facts_add(facts, owner, nnl_format(arena, "%s.rmse", name), score->rmse, arena);
        nnl_facts_add(facts, owner, nnl_format(arena, "%s.mse", name), score->mse, arena);
        nnl_facts_add(facts, owner, nnl_format(arena, "%s.accuracy", name), score->accuracy, arena);
    }
}

nnl_status nnl_train_judge(const nnl_train_study *study, nnl_findings *findings, nnl_error *err) {
    const nnl_node *lines = study->plan.keys.require;
    nnl_train_run best = study->best;
    nnl_facts facts = {0};
    add_facts(&facts, study, nullptr, (nnl_train_runs){&best, best.scores != nullptr});
    for (size_t i = 0; lines && i < study->plan.n_fits; i++) {
        add_facts(&facts, study, study->plan.fits[i].name, study->runs[i]);
    }
    return nnl_require_judge(lines, facts, best.history.stop != NNL_STOP_DIVERGED, findings, err);
}

static void add_score(json_t *json, const nnl_score *score, const nnl_samples *samples) {
    const size_t n = samples->n_classes;
    nnl_json_set_count(json, "rows", score->rows);
    nnl_json_set_real(json, "rmse", score->rmse);
    nnl_json_set_real(json, "mse", score->mse);
    if (n > 0) {
        nnl_json_set_real(json, "accuracy", score->accuracy);
    }
    for (size_t i = 0; score->rmses && n == 0 && i < samples->data.n_targets; i++) {
        json_t *output = nnl_json_child(nnl_json_child(json, "outputs"), samples->target_names[i]);
        nnl_json_set_real(output, "rmse", score->rmses[i]);
    }
    json_t *confusion = score->confusion ? nnl_json_new_list(json, "confusion") : nullptr;
    for (size_t i = 0; confusion && i < n; i++) {
        json_t *row = json_array();
        for (size_t j = 0; j < n; j++) {
            json_array_append_new(row, json_integer((json_int_t)score->confusion[i * n + j]));
        }
        json_array_append_new(confusion, row);
    }
}

static void add_scores(json_t *json, const nnl_train_study *study, const nnl_score *scores) {
    for (size_t part = 0; part < NNL_PART_TEST; part++) {
        if (scores[part].rows > 0) {
            add_score(nnl_json_child(json, nnl_train_part_name(part, study->arena)), &scores[part],
                      &study->data.samples);
        }
    }
    json_t *tests = nnl_json_new_list(json, "tests");
    for (size_t i = 0; i < study->n_tests; i++) {
        json_t *test = nnl_json_new_item(tests);
        nnl_json_set_text(test, "file", study->tests[i].name);
        add_score(test, &scores[NNL_PART_TEST + i], &study->data.samples);
    }
}

static void add_run(json_t *json, const nnl_train_study *study, const nnl_train_run *run) {
    nnl_json_set_text(json, "status", run->history.stop == NNL_STOP_DIVERGED ? "diverged" : "ok");
    nnl_json_set_text(json, "stop", nnl_stop_name(run->history.stop));
    nnl_json_set_count(json, "weights", run->n_weights);
    nnl_json_set_count(json, "epochs", run->history.epochs);
    nnl_json_set_count(json, "best_epoch", run->history.best_epoch);
    add_scores(json, study, run->scores);
}

static void add_fit(json_t *json, const nnl_train_study *study, size_t fit) {
    const nnl_train_runs runs = study->runs[fit];
    const nnl_train_medians medians = nnl_train_medians_of(study, runs);
    nnl_json_set_text(json, "network", study->plan.fits[fit].type->info.name);
    nnl_json_set_text(json, "trainer", runs.items[0].trainer);
    nnl_json_set_real(json, "epochs", medians.epochs);
    nnl_json_set_real(json, "reached_goal", medians.stops[NNL_STOP_GOAL]);
    add_scores(json, study, medians.scores);
    json_t *list = nnl_json_new_list(json, "runs");
    for (size_t i = 0; i < runs.count; i++) {
        json_t *run = nnl_json_new_item(list);
        nnl_json_set_count(run, "seed", runs.items[i].seed);
        add_run(run, study, &runs.items[i]);
    }
}

void nnl_train_write_json(nnl_train_study *study) {
    const nnl_samples *samples = &study->data.samples;
    const nnl_train_run *best = &study->best;
    nnl_findings *findings = &study->findings;
    json_t *json = nnl_json_results("train", study->plan.keys.fit.seed, findings);
    nnl_json_set_text(json, "data", study->data.name);
    json_object_set_new(json, "inputs",
                        nnl_json_texts(samples->input_names, samples->data.n_inputs));
    json_object_set_new(json, "outputs",
                        nnl_json_texts(samples->target_names, samples->data.n_targets));
    if (samples->n_classes > 0) {
        json_object_set_new(json, "classes",
                            nnl_json_texts(samples->class_names, samples->n_classes));
    }
    nnl_json_set_text(json, "network", study->plan.fits[best->fit].type->info.name);
    nnl_json_set_text(json, "trainer", best->trainer);
    add_run(json, study, best);
    if (study->plan.n_fits > 1 || study->plan.fits[0].seeds > 1 || study->plan.keys.variants) {
        json_t *choice = nnl_json_child(json, "best");
        nnl_json_set_text(choice, "fit", study->plan.fits[best->fit].name);
        nnl_json_set_count(choice, "seed", best->seed);
        nnl_json_set_text(choice, "by",
                          nnl_train_part_name(nnl_train_deciding_part(best), study->arena));
        for (size_t i = 0; i < study->plan.n_fits && study->runs[i].count > 0; i++) {
            add_fit(nnl_json_child(nnl_json_child(json, "fits"), study->plan.fits[i].name), study,
                    i);
        }
    }
    json_object_set_new(json, "remarks", nnl_json_texts(findings->remarks, findings->n_remarks));
    nnl_json_finish(json, findings);
}
