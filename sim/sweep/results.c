/* A sweep's numbers, by name: for `require` lines, and in results.json. */
#include "core/config/emit.h"
#include "core/text.h"
#include "sim/report/json.h"
#include "sim/sweep/report.h"

typedef struct {
    nnl_facts facts;
    const char *owner;
    nnl_arena *arena;
} lister;

static void list(lister *self, const char *name, double value) {
    nnl_facts_add(&self->facts, self->owner, name, value, self->arena);
}

static void list_statistics(lister *self, const char *name, const nnl_statistics *statistics) {
    for (size_t k = 0; k < NNL_STATISTICS; k++) {
        list(self, nnl_format(self->arena, "%s.%s", name, nnl_statistic_names[k]),
             statistics->values[k]);
    }
}

static void list_estimate(lister *self, const char *name, nnl_estimate estimate) {
    list(self, name, estimate.value);
    list(self, nnl_format(self->arena, "%s.low", name), estimate.interval.low);
    list(self, nnl_format(self->arena, "%s.high", name), estimate.interval.high);
}

nnl_facts nnl_sweep_facts(const nnl_tallies *all, nnl_arena *arena) {
    const nnl_scenario *scenario = all->plan->scenario;
    lister self = {.arena = arena};
    for (size_t i = 0; all->plan->require && i < scenario->n_contenders; i++) {
        const nnl_tally *tally = &all->tallies[i];
        self.owner = scenario->contenders[i].name;
        list(&self, "runs", (double)all->plan->n_runs);
        list(&self, "failed", (double)tally->failed);
        list_estimate(&self, "failure_rate", tally->failure_rate);
        list_statistics(&self, "metric", &tally->score);
        if (scenario->contenders[i].design.n_curves > 0) {
            list_statistics(&self, "training_length", &tally->training);
        }
        for (size_t j = 0; j < nnl_metrics_count(scenario); j++) {
            list_statistics(&self, nnl_metric_name(scenario, j, arena), &tally->statistics[j]);
        }
    }
    for (const nnl_pair *pair = all->pairs; all->plan->require && pair < all->pairs + all->n_pairs;
         pair++) {
        self.owner = nnl_format(arena, "%s.vs.%s", scenario->contenders[pair->first].name,
                                scenario->contenders[pair->second].name);
        list(&self, "wins", (double)pair->wins);
        list(&self, "losses", (double)pair->losses);
        list(&self, "p_value", pair->p_value);
        list_estimate(&self, "ratio", pair->ratio);
        list_estimate(&self, "difference", pair->difference);
    }
    return self.facts;
}

static void add_statistics(json_t *json, const nnl_statistics *statistics) {
    for (size_t k = 0; k < NNL_STATISTICS; k++) {
        nnl_json_set_real(json, nnl_statistic_names[k], statistics->values[k]);
    }
    nnl_json_set_count(json, "count", statistics->count);
}

static void add_estimate(json_t *json, nnl_estimate estimate) {
    nnl_json_set_real(json, "value", estimate.value);
    nnl_json_set_real(json, "low", estimate.interval.low);
    nnl_json_set_real(json, "high", estimate.interval.high);
}

static void add_worst_run(json_t *json, const nnl_tallies *all, size_t contender, size_t run,
                          nnl_arena *arena) {
    nnl_json_set_count(json, "run", run);
    nnl_json_set_text(json, "status",
                      nnl_run_status_names[nnl_ledger_record(all->ledger, contender, run)->status]);
    nnl_json_set_real(json, "metric", all->tallies[contender].scores[run]);
    for (const nnl_axis *axis = all->plan->axes; axis < all->plan->axes + all->plan->n_axes;
         axis++) {
        const double number = nnl_axis_number(axis, run);
        if (isnan(number)) {
            nnl_json_set_text(nnl_json_child(json, "values"), axis->path,
                              nnl_yaml_text(nnl_axis_value(axis, run, arena), true, arena));
        } else {
            nnl_json_set_real(nnl_json_child(json, "values"), axis->path, number);
        }
    }
}

void nnl_sweep_add_json(const nnl_tallies *all, json_t *results, nnl_arena *arena) {
    const nnl_scenario *scenario = all->plan->scenario;
    json_t *controllers = nnl_json_child(results, "controllers");
    nnl_json_set_text(results, "metric", all->plan->metric.text);
    for (size_t i = 0; i < scenario->n_contenders; i++) {
        const nnl_tally *tally = &all->tallies[i];
        json_t *own = nnl_json_child(controllers, scenario->contenders[i].name);
        nnl_json_set_count(own, "runs", all->plan->n_runs);
        nnl_json_set_count(own, "failed", tally->failed);
        add_estimate(nnl_json_child(own, "failure_rate"), tally->failure_rate);
        add_statistics(nnl_json_child(own, "metric"), &tally->score);
        if (scenario->contenders[i].design.n_curves > 0) {
            add_statistics(nnl_json_child(own, "training_length"), &tally->training);
        }
        for (size_t j = 0; j < nnl_metrics_count(scenario); j++) {
            const nnl_metric_info metric = nnl_metric_describe(scenario, j);
            add_statistics(nnl_json_child(nnl_json_metric_home(own, metric), metric.name),
                           &tally->statistics[j]);
        }
        json_t *worst = nnl_json_new_list(own, "worst");
        for (size_t j = 0; j < tally->n_worst; j++) {
            add_worst_run(nnl_json_new_item(worst), all, i, tally->worst[j], arena);
        }
    }
    for (const nnl_pair *pair = all->pairs; pair < all->pairs + all->n_pairs; pair++) {
        json_t *first = nnl_json_child(controllers, scenario->contenders[pair->first].name);
        json_t *own =
            nnl_json_child(nnl_json_child(first, "vs"), scenario->contenders[pair->second].name);
        nnl_json_set_count(own, "wins", pair->wins);
        nnl_json_set_count(own, "losses", pair->losses);
        nnl_json_set_real(own, "p_value", pair->p_value);
        add_estimate(nnl_json_child(own, "ratio"), pair->ratio);
        add_estimate(nnl_json_child(own, "difference"), pair->difference);
    }
}
