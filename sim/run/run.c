#include "sim/run/run.h"

#include "core/parallel.h"
#include "core/text.h"
#include "nn/data/scaling.h"
#include "sim/report/json.h"
#include "sim/report/plots.h"
#include "sim/require.h"
#include <string.h>

/* Without trials, only the names are right. */
static nnl_facts facts_of(const nnl_scenario *scenario, const nnl_trial *trials, nnl_arena *arena) {
    const nnl_layout *layout = &scenario->plant.layout;
    nnl_facts facts = {0};
    for (size_t i = 0; scenario->keys.require && i < scenario->n_contenders; i++) {
        const char *name = scenario->contenders[i].name;
        const nnl_outcome *outcome = trials ? &trials[i].outcome : nullptr;
        const bool is_ok = outcome && outcome->status == NNL_RUN_OK;
        nnl_facts_add(&facts, name, "ok", is_ok, arena);
        if (scenario->contenders[i].design.n_curves > 0) {
            const nnl_controller *design = trials ? trials[i].block[trials[i].lane].controller
                                                  : &scenario->contenders[i].design;
            nnl_facts_add(&facts, name, "training_length", nnl_controller_training_length(design),
                          arena);
        }
        for (size_t j = 0; j < nnl_metrics_count(scenario); j++) {
            nnl_facts_add(&facts, name, nnl_metric_name(scenario, j, arena),
                          is_ok ? outcome->metrics[j] : NAN, arena);
        }
        for (size_t j = 0; j < layout->n_signals; j++) {
            if (nnl_layout_is_exposed(layout, j)) {
                nnl_facts_add(&facts, name, nnl_format(arena, "%s.final", layout->signals[j].name),
                              is_ok ? outcome->final[j] : NAN, arena);
            }
        }
    }
    return facts;
}

nnl_status nnl_run_check(const nnl_scenario *scenario, nnl_arena *arena, nnl_error *err) {
    nnl_findings unused = {.arena = arena};
    if (scenario->keys.plots) {
        const nnl_traces traces = nnl_run_traces(scenario, nnl_trials_of(scenario, arena), arena);
        NNL_TRY(nnl_plots_read(scenario->root, &traces, &(nnl_plots){0}, arena, err));
    }
    return nnl_require_judge(scenario->keys.require, facts_of(scenario, nullptr, arena), false,
                             &unused, err);
}

nnl_trial *nnl_trials_of(const nnl_scenario *scenario, nnl_arena *arena) {
    nnl_trial *trials = NNL_NEW(arena, nnl_trial, scenario->n_contenders);
    for (size_t i = 0; i < scenario->n_contenders; i++) {
        const nnl_run run = nnl_run_of(scenario, i);
        trials[i] = (nnl_trial){.block = NNL_COPY(arena, nnl_run, &run, 1), .count = 1};
    }
    return trials;
}

const char *nnl_outcome_message(const nnl_outcome *outcome, nnl_arena *arena) {
    const int length = (int)strcspn(outcome->cause, ";");
    return nnl_format(arena, "%s %.*s at t = %.6g%s", outcome->signal, length, outcome->cause,
                      outcome->time, outcome->cause + length);
}

static void observe_row(void *context, const nnl_row_values *row) {
    nnl_trial *trial = context;
    const nnl_plant *plant = &trial->block[trial->lane].scenario->plant;
    nnl_recorder_add(&trial->recorder, row);
    nnl_film_add(&trial->film, row);
    for (size_t i = 0; plant->origin && i < plant->layout.n_signals + plant->layout.n_inputs; i++) {
        trial->strays[i] += nnl_is_beyond_training(plant->origin->ranges[i], row->values[i]);
    }
}

static nnl_status run_trial(void *trials, size_t index, nnl_arena *arena, nnl_error *err) {
    nnl_trial *trial = (nnl_trial *)trials + index;
    (void)err;
    const nnl_observer observer = {trial->lane, observe_row, trial};
    const nnl_plant *plant = &trial->block[trial->lane].scenario->plant;
    const bool is_recorded =
        trial->recorder.trace || trial->recorder.sketch.extremes || plant->origin;
    trial->strays = NNL_NEW(arena, size_t, plant->layout.n_signals + plant->layout.n_inputs);
    nnl_outcome outcomes[NNL_LANES];
    nnl_loop_run(trial->block, trial->count, is_recorded ? &observer : nullptr, outcomes, arena);
    trial->outcome = outcomes[trial->lane];
    return NNL_OK;
}

static void add_to_json(json_t *json, const nnl_scenario *scenario, const nnl_trial *trial,
                        nnl_arena *arena) {
    const nnl_layout *layout = &scenario->plant.layout;
    const nnl_outcome *outcome = &trial->outcome;
    nnl_json_set_text(json, "type", trial->block[trial->lane].controller->type->info.name);
    nnl_json_set_text(json, "status", nnl_run_status_names[outcome->status]);
    if (outcome->status != NNL_RUN_OK) {
        json_t *stop = nnl_json_child(json, "stop");
        nnl_json_set_real(stop, "time", outcome->time);
        nnl_json_set_text(stop, "signal", outcome->signal);
        nnl_json_set_text(stop, "message", nnl_outcome_message(outcome, arena));
    }
    nnl_json_set_count(json, "samples", outcome->samples);
    nnl_json_set_count(json, "held_samples", outcome->held_samples);
    nnl_run_summarise_training(json, trial->block[trial->lane].controller);
    nnl_run_summarise_learning(json, trial);
    const nnl_names names = nnl_layout_all_names(layout, arena);
    for (size_t i = 0; scenario->plant.origin && i < names.count; i++) {
        if (isfinite(scenario->plant.origin->ranges[i].low)) {
            nnl_json_set_count(nnl_json_child(json, "outside_training_range"),
                               nnl_name_at(names, i), trial->strays[i]);
        }
    }
    for (size_t i = 0; i < layout->n_signals; i++) {
        if (nnl_layout_is_exposed(layout, i)) {
            nnl_json_set_real(nnl_json_child(json, "final"), layout->signals[i].name,
                              outcome->final[i]);
        }
    }
    for (size_t i = 0; i < nnl_metrics_count(scenario); i++) {
        const nnl_metric_info metric = nnl_metric_describe(scenario, i);
        nnl_json_set_real(nnl_json_metric_home(json, metric), metric.name, outcome->metrics[i]);
    }
}

nnl_status nnl_run_study(nnl_study *study, nnl_trial *trials, nnl_error *err) {
    const nnl_scenario *scenario = study->scenario;
    const nnl_study_options *options = study->options;
    nnl_arena *arena = study->arena;
    NNL_TRY(nnl_study_begin(study, err));
    for (size_t i = 0; i < scenario->n_contenders; i++) {
        FILE *trace = nullptr;
        const char *name = nnl_format(arena, "%s.csv", scenario->contenders[i].name);
        if (!options->no_traces) {
            NNL_TRY(nnl_folder_create(study->folder, name, &trace, err));
        } else if (!options->no_plots && nnl_node_get(scenario->keys.plots, "figures")) {
            NNL_TRY(nnl_folder_create_scratch(study->folder, name, &trace, err));
        }
        if (!options->no_plots) {
            trials[i].film = nnl_film_new(&trials[i].block[trials[i].lane], arena);
        }
        trials[i].recorder =
            nnl_recorder_new(&trials[i].block[trials[i].lane], trace, !options->no_plots, arena);
    }
    NNL_TRY(nnl_jobs_run((nnl_jobs){run_trial, trials, scenario->n_contenders, options->threads},
                         arena, err));

    json_t *results = nnl_json_results("run", scenario->keys.seed, study->findings);
    bool any_finished = false;
    for (size_t i = 0; i < scenario->n_contenders; i++) {
        json_t *own =
            nnl_json_child(nnl_json_child(results, "controllers"), scenario->contenders[i].name);
        add_to_json(own, scenario, &trials[i], arena);
        NNL_TRY(nnl_run_keep_learning(study, scenario->contenders[i].name, &trials[i], err));
        any_finished |= trials[i].outcome.status == NNL_RUN_OK;
    }
    NNL_TRY(nnl_require_judge(scenario->keys.require, facts_of(scenario, trials, arena),
                              any_finished, study->findings, err));
    nnl_json_finish(results, study->findings);
    nnl_run_tabulate(study, trials);
    if (!options->no_plots) {
        NNL_TRY(nnl_run_illustrate(study, trials, err));
    }
    return nnl_study_publish(study, err);
}
