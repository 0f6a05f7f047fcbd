#include "sim/identify/study.h"

#include "core/text.h"
#include "nn/dynamic/file.h"
#include "sim/identify/estimates.h"
#include "sim/identify/generate.h"
#include "sim/train/samples.h"
#include <string.h>

/* `n_before` is how many sources the study lists before these. */
static nnl_status read_sources(const nnl_node *list, size_t n_before, const nnl_source **sources,
                               nnl_arena *arena, nnl_error *err) {
    nnl_source *all = NNL_NEW(arena, nnl_source, nnl_node_length(list));
    for (size_t i = 0; i < nnl_node_length(list); i++) {
        const nnl_node *item = nnl_node_item(list, i);
        NNL_TRY(nnl_is_experiment(item)
                    ? nnl_generate_source(item, n_before + i + 1, &all[i], arena, err)
                    : nnl_source_read(item, &all[i], arena, err));
    }
    *sources = all;
    return NNL_OK;
}

static nnl_status check_lengths(nnl_identify_study *study, const nnl_records *records,
                                nnl_error *err) {
    const nnl_dataset *data = &records->samples.data;
    size_t longest = 0;
    size_t n_short = 0;
    size_t lost_rows = 0;
    for (size_t i = 0; i < data->n_stretches; i++) {
        const size_t count = data->stretches[i].count;
        longest = count > longest ? count : longest;
        n_short += count <= study->warmup;
        lost_rows += count <= study->warmup ? count : 0;
    }
    if (longest <= study->warmup) {
        return NNL_FAIL(err, NNL_IN_FILE(records->sources[0].table.path),
                        "the longest record has %zu rows, and the warm-up takes %zu; shorten that "
                        "with --warmup",
                        longest, study->warmup);
    }
    if (n_short > 0) {
        nnl_findings_remark(
            &study->findings,
            nnl_format(
                study->arena,
                "Left out of %s: %zu rows, in %zu record%s no longer than the warm-up of %zu.",
                records->n_sources == 1 ? records->sources[0].name : "the data", lost_rows, n_short,
                n_short == 1 ? "" : "s", study->warmup));
    }
    return NNL_OK;
}

static nnl_status read_data(nnl_identify_study *study, nnl_error *err) {
    const nnl_identify_keys *keys = &study->plan.keys;
    const nnl_source *sources = nullptr;
    NNL_TRY(read_sources(keys->data, 0, &sources, study->arena, err));
    const nnl_record_choice choice = {keys->inputs ? keys->inputs : sources->inputs,
                                      keys->outputs ? keys->outputs : sources->outputs, keys->time,
                                      keys->sample_time};
    NNL_TRY(nnl_records_read(sources, nnl_node_length(keys->data), choice, &study->data,
                             &study->findings, err));
    study->warmup = nnl_identify_warmup(&keys->settings, &study->data.samples.data);
    return check_lengths(study, &study->data, err);
}

static const char *without_folders(const char *path) {
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

/* Only as much of the path as tells the tests apart. */
static const char *label_of(const nnl_source *sources, size_t count, size_t index) {
    const char *label = without_folders(sources[index].name);
    for (size_t i = 0; i < count; i++) {
        if (i != index && strcmp(label, without_folders(sources[i].name)) == 0) {
            return sources[index].name;
        }
    }
    return label;
}

static nnl_status read_tests(nnl_identify_study *study, nnl_error *err) {
    nnl_arena *arena = study->arena;
    const nnl_source *sources = nullptr;
    const size_t count = study->n_tests = nnl_node_length(study->plan.keys.test);
    nnl_records *records = NNL_NEW(arena, nnl_records, count);
    study->parts = NNL_NEW(arena, nnl_identify_part, count + 1);
    NNL_TRY(read_sources(study->plan.keys.test, study->data.n_sources, &sources, arena, err));
    for (size_t i = 0; i < count; i++) {
        NNL_TRY(nnl_records_repeat(&study->data, &sources[i], &records[i], &study->findings, err));
        NNL_TRY(check_lengths(study, &records[i], err));
        study->parts[i] = (nnl_identify_part){
            .key = i == 0 ? "test" : nnl_format(arena, "test%zu", i + 1),
            .label = label_of(sources, count, i),
            .records = &records[i],
        };
    }
    study->parts[count] =
        (nnl_identify_part){"held_back", "the held-back rows", &study->data, nullptr};
    return NNL_OK;
}

nnl_status nnl_identify_prepare(const nnl_node *root, nnl_identify_study *study, nnl_arena *arena,
                                nnl_error *err) {
    *study = (nnl_identify_study){
        .findings = {.source_kind = "Study", .source = root, .arena = arena},
        .arena = arena,
    };
    NNL_TRY(nnl_identify_plan_read(root, &study->plan, arena, err));
    NNL_TRY(read_data(study, err));
    NNL_TRY(read_tests(study, err));
    NNL_TRY(nnl_estimates_prepare(study, err));
    return nnl_identify_judge(study, &(nnl_findings){.arena = arena}, err);
}

const char *nnl_identify_summary(const nnl_identify_study *study) {
    const nnl_records *data = &study->data;
    nnl_arena *arena = study->arena;
    const char *text = nnl_samples_summary(&data->samples, arena);
    if (data->samples.data.n_stretches > 1) {
        text = nnl_format(arena, "%s, in %zu records", text, data->samples.data.n_stretches);
    }
    if (!isnan(data->sample_time)) {
        text = nnl_format(arena, "%s; sample time %g", text, data->sample_time);
    }
    return nnl_format(arena, "%s; warm-up %zu", text, study->warmup);
}

/* The model stands without its reference, so a failure here is only remarked on. */
static void find_reference(nnl_identify_study *study, nnl_identify_settings settings) {
    nnl_arena *arena = study->arena;
    study->linear = study->result.model.is_linear ? &study->result : study->result.linear;
    if (study->linear) {
        return;
    }
    nnl_identified *linear = NNL_NEW(arena, nnl_identified, 1);
    nnl_error why;
    settings.model = nnl_node_scalar("state_space", settings.at, arena);
    settings.progress.on_epoch = nullptr;
    if (nnl_identify(&settings, &study->data.samples, linear, arena, &why) == NNL_OK) {
        study->linear = linear;
    } else {
        nnl_findings_remark(
            &study->findings,
            nnl_format(arena, "There is no linear model to compare with (%s).", why.message));
    }
}

static nnl_status write_generated(nnl_identify_study *study, nnl_error *err) {
    for (size_t part = 0; part <= study->n_tests; part++) {
        const nnl_records *records = study->parts[part].records;
        for (size_t i = 0; i < records->n_sources; i++) {
            FILE *file = nullptr;
            if (records->sources[i].inputs) {
                NNL_TRY(nnl_folder_create(study->folder, records->sources[i].name, &file, err));
                nnl_generated_write(&records->sources[i].table, file, study->arena);
            }
        }
    }
    return NNL_OK;
}

nnl_status nnl_identify_search(nnl_identify_study *study, const nnl_study_options *options,
                               nnl_progress progress, nnl_error *err) {
    nnl_identify_settings settings = study->plan.keys.settings;
    nnl_identified *result = &study->result;
    settings.sample_time = study->data.sample_time;
    settings.threads = options->threads;
    settings.progress = progress;
    NNL_TRY(nnl_publish_begin(options, &study->findings, &study->folder, err));
    NNL_TRY(nnl_folder_create(study->folder, "model.json", &study->model_file, err));
    NNL_TRY(options->no_traces ? NNL_OK : write_generated(study, err));
    NNL_TRY(nnl_identify(&settings, &study->data.samples, result, study->arena, err));
    result->model.input_units = study->data.input_units;
    result->model.output_units = study->data.output_units;
    for (size_t i = 0; i < result->n_remarks; i++) {
        char *sentence = nnl_format(study->arena, "%s.", result->remarks[i]);
        nnl_findings_remark(&study->findings, sentence);
    }
    find_reference(study, settings);
    const int cause = progress.interrupted ? *progress.interrupted : 0;
    study->end = cause == 0         ? NNL_SEARCH_FINISHED
                 : cause == SIGALRM ? NNL_SEARCH_TIMED_OUT
                                    : NNL_SEARCH_INTERRUPTED;
    return NNL_OK;
}

/* The linear model that did not see these rows either, or failing that the one that saw all. */
static const nnl_dynamic *rival_of(const nnl_fold *fold, const nnl_identified *linear) {
    const nnl_dataset *rows = &fold->held_back;
    for (size_t i = 0; linear && i < linear->n_folds; i++) {
        const nnl_dataset *other = &linear->folds[i].held_back;
        if (other->n_stretches == rows->n_stretches &&
            memcmp(other->stretches, rows->stretches, rows->n_stretches * sizeof(nnl_stretch)) ==
                0) {
            return &linear->folds[i].model;
        }
    }
    return linear ? &linear->model : nullptr;
}

static nnl_assessment of_folds(const nnl_identify_study *study) {
    nnl_scored_rows *trials = nullptr;
    size_t count = 0;
    for (size_t i = 0; i < study->result.n_folds; i++) {
        const nnl_fold *fold = &study->result.folds[i];
        if (nnl_dataset_scored_rows(&fold->held_back) > 0) {
            *NNL_PUSH(study->arena, nnl_scored_rows, trials, count) =
                (nnl_scored_rows){&fold->held_back, &fold->model, rival_of(fold, study->linear)};
        }
    }
    return (nnl_assessment){.trials = trials, .n_trials = count};
}

static nnl_assessment of_records(const nnl_identify_study *study, const nnl_records *records) {
    nnl_arena *arena = study->arena;
    const nnl_dynamic *model = &study->result.model;
    const nnl_dataset rows =
        nnl_dynamic_records(model, &records->samples.data, study->warmup, arena);
    const nnl_scored_rows trial = {NNL_COPY(arena, nnl_dataset, &rows, 1), model,
                                   study->linear ? &study->linear->model : nullptr};
    return (nnl_assessment){.trials = NNL_COPY(arena, nnl_scored_rows, &trial, 1), .n_trials = 1};
}

static nnl_status score_parts(nnl_identify_study *study, size_t threads, nnl_error *err) {
    const size_t last = study->n_tests;
    nnl_assessment *scores = NNL_NEW(study->arena, nnl_assessment, last + 1);
    scores[last] = of_folds(study);
    if (scores[last].n_trials == 0) {
        study->parts[last].key = "train";
        study->parts[last].label = "the training rows";
    }
    for (size_t i = 0; i <= last; i++) {
        scores[i] = scores[i].n_trials > 0 ? scores[i] : of_records(study, study->parts[i].records);
        study->parts[i].scores = &scores[i];
    }
    return nnl_assess(scores, last + 1, threads, study->arena, err);
}

/* People read the verdict before the other remarks. */
static void lead_with_verdicts(nnl_identify_study *study) {
    nnl_findings *findings = &study->findings;
    const nnl_findings before = *findings;
    findings->remarks = nullptr;
    findings->n_remarks = 0;
    for (size_t i = 0; i < study->n_verdicts; i++) {
        nnl_findings_remark(findings, study->verdicts[i].text);
    }
    for (size_t i = 0; i < before.n_remarks; i++) {
        nnl_findings_remark(findings, before.remarks[i]);
    }
}

nnl_status nnl_identify_publish(nnl_identify_study *study, const nnl_study_options *options,
                                nnl_error *err) {
    const nnl_identify_keys *keys = &study->plan.keys;
    nnl_findings *findings = &study->findings;
    findings->title = keys->title ? keys->title : options->name;
    findings->subtitle =
        nnl_format(study->arena, "%s; seed %zu", nnl_identify_summary(study), keys->settings.seed);
    nnl_write(study->model_file, "%s\n", nnl_dynamic_text(&study->result.model, study->arena));
    NNL_TRY(score_parts(study, options->threads, err));
    nnl_identify_find_verdicts(study);
    NNL_TRY(nnl_identify_judge(study, findings, err));
    nnl_identify_write_json(study);
    nnl_identify_tabulate(study);
    lead_with_verdicts(study);
    if (!options->no_plots) {
        NNL_TRY(nnl_identify_illustrate(study, err));
    }
    return nnl_publish(options, findings, study->figures, study->folder, err);
}
