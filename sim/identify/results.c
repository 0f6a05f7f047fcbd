/* The scores as results.json, and as the names in `require` lines. */
#include "sim/identify/study.h"

#include "core/text.h"
#include "sim/identify/estimates.h"
#include "sim/report/json.h"
#include "sim/require.h"

static const char *const prefixes[] = {
    [NNL_FREE_RUN] = "", [NNL_ONE_STEP] = "one_step_", [NNL_LINEAR_RUN] = "linear_"};

static bool diverges(const nnl_identify_study *study, const nnl_assessment *scores) {
    bool found = false;
    for (size_t o = 0; scores && o < study->data.samples.data.n_targets; o++) {
        found |= isinf(scores->accuracy[NNL_FREE_RUN][o].rmse);
    }
    return found;
}

/* As in results.json, what is not finite is null. */
static void add_facts(nnl_facts *facts, const nnl_identify_study *study, const char *part,
                      const nnl_assessment *scores) {
    const nnl_samples *samples = &study->data.samples;
    nnl_arena *arena = study->arena;
    for (size_t o = 0; o < samples->data.n_targets; o++) {
        const char *owner = nnl_format(arena, "%s.%s", part, samples->target_names[o]);
        for (size_t kind = 0; kind < NNL_N_PREDICTIONS; kind++) {
            const bool is_known = scores && isfinite(scores->accuracy[kind][o].rmse);
            const nnl_accuracy own =
                is_known ? scores->accuracy[kind][o] : (nnl_accuracy){NAN, NAN};
            nnl_facts_add(facts, owner, nnl_format(arena, "%srmse", prefixes[kind]), own.rmse,
                          arena);
            nnl_facts_add(facts, owner, nnl_format(arena, "%sfit", prefixes[kind]), own.fit, arena);
        }
    }
}

nnl_status nnl_identify_judge(const nnl_identify_study *study, nnl_findings *findings,
                              nnl_error *err) {
    const nnl_dynamic *model = &study->result.model;
    const nnl_identify_part *own = &study->parts[study->n_tests];
    nnl_facts facts = {0};
    size_t n_diverged = 0;
    for (size_t i = 0; i <= study->n_tests; i++) {
        add_facts(&facts, study, study->parts[i].key, study->parts[i].scores);
        n_diverged += diverges(study, study->parts[i].scores);
    }
    add_facts(&facts, study, nnl_same_word(own->key, "train") ? "held_back" : "train", nullptr);
    nnl_estimates_add_facts(&study->result, &facts, study->arena);
    nnl_facts_add(&facts, nullptr, "ok", n_diverged == 0, study->arena);
    nnl_facts_add(&facts, nullptr, "linear", model->is_linear, study->arena);
    nnl_facts_add(&facts, nullptr, "states", (double)model->n_states, study->arena);
    nnl_facts_add(&facts, nullptr, "weights", (double)model->n_weights, study->arena);
    return nnl_require_judge(study->plan.keys.require, facts,
                             n_diverged <= study->n_tests || study->result.is_unstable, findings,
                             err);
}

static void add_correlation(json_t *json, nnl_correlation_summary summary) {
    nnl_json_set_real(json, "peak", summary.peak);
    nnl_json_set_count(json, "lag", (size_t)summary.lag);
    nnl_json_set_real(json, "band", summary.band);
    nnl_json_set_count(json, "crossings", summary.crossings);
    json_object_set_new(json, "significant", json_boolean(summary.is_significant));
}

static void add_scores(json_t *json, const nnl_identify_study *study,
                       const nnl_assessment *scores) {
    const nnl_samples *samples = &study->data.samples;
    nnl_json_set_text(json, "status", diverges(study, scores) ? "diverged" : "ok");
    nnl_json_set_count(json, "rows", nnl_dataset_scored_rows(&scores->rows));
    for (size_t o = 0; o < samples->data.n_targets; o++) {
        json_t *output = nnl_json_child(nnl_json_child(json, "outputs"), samples->target_names[o]);
        for (size_t kind = 0; kind < NNL_N_PREDICTIONS; kind++) {
            const nnl_accuracy own = scores->accuracy[kind][o];
            nnl_json_set_real(output, nnl_format(study->arena, "%srmse", prefixes[kind]), own.rmse);
            nnl_json_set_real(output, nnl_format(study->arena, "%sfit", prefixes[kind]), own.fit);
        }
        add_correlation(nnl_json_child(output, "autocorrelation"),
                        nnl_residuals_own(&scores->residuals[o]));
        for (size_t i = 0; i < samples->data.n_inputs; i++) {
            add_correlation(nnl_json_child(nnl_json_child(output, "cross_correlation"),
                                           samples->input_names[i]),
                            nnl_residuals_with_input(&scores->residuals[o], i));
        }
    }
}

static void add_model(json_t *json, const nnl_dynamic *model, nnl_arena *arena) {
    nnl_json_set_text(json, "type", model->type->info.name);
    nnl_json_set_text(json, "description", model->type->describe(model, arena));
    nnl_json_set_count(json, "states", model->n_states);
    nnl_json_set_count(json, "weights", model->n_weights);
    json_object_set_new(json, "linear", json_boolean(model->is_linear));
}

void nnl_identify_write_json(nnl_identify_study *study) {
    static const char *const ends[] = {"finished", "interrupted", "time_limit"};
    const nnl_samples *samples = &study->data.samples;
    const nnl_identify_part *own = &study->parts[study->n_tests];
    nnl_findings *findings = &study->findings;
    json_t *json = nnl_json_results("identify", study->plan.keys.settings.seed, findings);
    json_t *data = nnl_json_new_list(json, "data");
    for (size_t i = 0; i < study->data.n_sources; i++) {
        json_array_append_new(data, json_string(study->data.sources[i].name));
    }
    json_object_set_new(json, "inputs",
                        nnl_json_texts(samples->input_names, samples->data.n_inputs));
    json_object_set_new(json, "outputs",
                        nnl_json_texts(samples->target_names, samples->data.n_targets));
    nnl_json_set_real(json, "sample_time", study->data.sample_time);
    nnl_json_set_count(json, "warmup", study->warmup);
    nnl_json_set_text(json, "stop", ends[study->end]);
    add_model(nnl_json_child(json, "model"), &study->result.model, study->arena);
    nnl_estimates_add_json(&study->result, json);
    if (study->linear) {
        add_model(nnl_json_child(json, "linear_model"), &study->linear->model, study->arena);
    }
    add_scores(nnl_json_child(json, own->key), study, own->scores);
    json_t *tests = nnl_json_new_list(json, "tests");
    for (size_t i = 0; i < study->n_tests; i++) {
        json_t *test = nnl_json_new_item(tests);
        nnl_json_set_text(test, "file", study->parts[i].records->sources->name);
        add_scores(test, study, study->parts[i].scores);
    }
    json_t *verdicts = nnl_json_child(json, "verdicts");
    for (size_t i = 0; i < study->n_verdicts; i++) {
        nnl_json_set_text(verdicts, study->verdicts[i].code, study->verdicts[i].text);
    }
    json_object_set_new(json, "remarks", nnl_json_texts(findings->remarks, findings->n_remarks));
    nnl_json_finish(json, findings);
}
