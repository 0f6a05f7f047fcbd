#include "sim/tune/brief.h"

#include "core/text.h"
#include "sim/sweep/tally.h"

enum {
    NOISY_RUNS = 4,
    SWEPT_RUNS = 32,
    FRESH_NOISY_RUNS = 32,
    FRESH_SWEPT_RUNS = 256,
    MOST_CONDITIONS = 100
};

static constexpr double ACTIVITY_WEIGHT = 0.1;

typedef struct {
    const nnl_node *search, *minimise, *subject_to;
    int over, statistic, method;
    size_t runs, budget;
} tune_keys;

enum { AUTO, NOMINAL, SWEEP };
static const char *const grounds[] = {"auto", "nominal", "sweep", nullptr};
static const char *const methods[] = {"swarm", "genetic", nullptr};

const nnl_param nnl_tune_params[] = {
    NNL_NODE(tune_keys, search, 0,
             "Controllers to tune, each with its settings or their ranges, as in {pid: {kp: [1, "
             "100], ki: auto}}; default: all"),
    NNL_NODE(tune_keys, minimise, 0,
             "An expression of one run's metrics; default: the outputs' iae, and a little of the "
             "inputs' activity"),
    NNL_NODE(tune_keys, subject_to, 0, "Conditions for every run, as in y.overshoot < 5"),
    NNL_CHOICE(tune_keys, over, grounds, "The runs to tune on; auto is the sweep, if there is one"),
    NNL_CHOICE(tune_keys, statistic, nnl_statistic_names, "What to minimise of those runs"),
    NNL_WHOLE(tune_keys, runs, NNL_AUTO, 1, 10000,
              "For each candidate; default: 32 of the sweep's, or 4 with noise, or 1"),
    NNL_WHOLE(tune_keys, budget, 600, 10, 1e6, "Candidates for each controller"),
    NNL_CHOICE(tune_keys, method, methods, "The search that comes before the simplex"),
    {0},
};

static bool has_noise(const nnl_scenario *scenario) {
    const nnl_layout *layout = &scenario->plant.layout;
    bool has = false;
    for (size_t i = 0; i < layout->n_signals; i++) {
        has |= scenario->sensors[i].noise > 0 || scenario->sensor_errors[i].is_random;
    }
    for (size_t i = 0; i < layout->n_outputs; i++) {
        has |= scenario->references[i].is_random;
    }
    for (size_t i = 0; i < layout->n_inputs + scenario->plant.n_params; i++) {
        has |= scenario->disturbances[i].is_random;
    }
    return has;
}

/* The mean of |e| / span + 0.1 |du| / the actuator's range, in the units of the first output's IAE.
 */
static const char *usual_objective(const nnl_scenario *scenario, nnl_arena *arena) {
    const nnl_layout *layout = &scenario->plant.layout;
    const nnl_rig rig = nnl_scenario_rig(scenario);
    const double *spans = nnl_working_spans(&rig, arena);
    const double time = scenario->keys.duration - scenario->keys.score_from;
    const char *text = nullptr;
    for (size_t i = 0; i < layout->n_outputs; i++) {
        const char *factor =
            spans[i] == spans[0] ? "" : nnl_format(arena, "%.2g*", spans[0] / spans[i]);
        text = nnl_join(arena, text, " + ",
                        nnl_format(arena, "%s%s.iae", factor, nnl_layout_output(layout, i)->name));
    }
    for (size_t i = 0; i < layout->n_inputs; i++) {
        const double weight = ACTIVITY_WEIGHT * time * spans[0] /
                              (scenario->actuators[i].max - scenario->actuators[i].min);
        if (weight > 0 && isfinite(weight)) {
            text = nnl_join(arena, text, " + ",
                            nnl_format(arena, "%.2g*%s.activity", weight, layout->inputs[i].name));
        }
    }
    return text;
}

static nnl_status read_aims(const tune_keys *keys, nnl_tune_brief *self, nnl_arena *arena,
                            nnl_error *err) {
    const nnl_scenario *scenario = self->scenario;
    NNL_TRY(nnl_formula_read(keys->minimise ? keys->minimise
                                            : nnl_node_scalar(usual_objective(scenario, arena),
                                                              scenario->root->at, arena),
                             scenario, &self->objective, arena, err));
    self->n_breaches = nnl_node_length(keys->subject_to);
    if (self->n_breaches > MOST_CONDITIONS) {
        return NNL_FAIL(err, keys->subject_to->at, "subject_to takes at most %d conditions",
                        MOST_CONDITIONS);
    }
    self->breaches = NNL_NEW(arena, nnl_formula, self->n_breaches);
    for (size_t i = 0; i < self->n_breaches; i++) {
        NNL_TRY(nnl_formula_read_breach(nnl_node_item(keys->subject_to, i), scenario,
                                        &self->breaches[i], arena, err));
    }
    return NNL_OK;
}

static nnl_status choose_runs(const tune_keys *keys, const nnl_plan *sweep, nnl_tune_brief *self,
                              nnl_error *err) {
    const nnl_scenario *scenario = self->scenario;
    if (keys->over == SWEEP && !scenario->keys.sweep) {
        return NNL_FAIL(err, nnl_node_where(scenario->keys.tune, "over"),
                        "the scenario has no sweep; add one, or tune over: nominal");
    }
    self->is_over_sweep = keys->over != NOMINAL && scenario->keys.sweep;
    self->is_random = has_noise(scenario);
    if (!self->is_over_sweep) {
        self->n_search_runs = keys->runs ? keys->runs : self->is_random ? NOISY_RUNS : 1;
        self->n_fresh_runs = self->is_random ? FRESH_NOISY_RUNS : 1;
        self->plan = nnl_plan_of_repeats(scenario, self->n_search_runs > self->n_fresh_runs
                                                       ? self->n_search_runs
                                                       : self->n_fresh_runs);
        return NNL_OK;
    }
    const size_t wanted = keys->runs ? keys->runs : SWEPT_RUNS;
    self->plan = *sweep;
    self->n_search_runs = wanted < sweep->n_runs ? wanted : sweep->n_runs;
    self->n_fresh_runs = FRESH_SWEPT_RUNS < sweep->n_runs ? FRESH_SWEPT_RUNS : sweep->n_runs;
    for (size_t i = 0; i < sweep->n_axes; i++) {
        self->is_random |= sweep->axes[i].source != NNL_GRID;
    }
    return NNL_OK;
}

static nnl_status check_unswept(const nnl_tune_brief *self, const nnl_knobs *knobs,
                                nnl_arena *arena, nnl_error *err) {
    const char *name = self->scenario->contenders[knobs->contender].name;
    for (const nnl_axis *axis = self->plan.axes; axis && axis < self->plan.axes + self->plan.n_axes;
         axis++) {
        for (size_t i = 0; i < knobs->count; i++) {
            const char *path = nnl_format(arena, "controllers.%s.%s", name, knobs->items[i].path);
            if (nnl_path_below(path, axis->path, arena) ||
                nnl_path_below(axis->path, path, arena)) {
                return NNL_FAIL(
                    err, axis->at,
                    "%s cannot be both swept and tuned; leave it out of one, or tune over: nominal",
                    axis->path);
            }
        }
    }
    return NNL_OK;
}

static nnl_status read_searches(const nnl_node *search, nnl_tune_brief *self, nnl_arena *arena,
                                nnl_error *err) {
    const nnl_scenario *scenario = self->scenario;
    const nnl_names names = NNL_NAMES(scenario->contenders, scenario->n_contenders);
    const bool is_map = nnl_node_is(search, NNL_MAP);
    size_t *listed = nullptr;
    size_t count = is_map ? search->count : names.count;
    NNL_TRY(search && !is_map
                ? nnl_read_selection(search, "search", names, &listed, &count, arena, err)
                : NNL_OK);
    self->searches = NNL_NEW(arena, nnl_knobs, names.count);
    for (size_t i = 0; i < count; i++) {
        const size_t index = is_map   ? nnl_find_name(names, search->entries[i].key)
                             : listed ? listed[i]
                                      : i;
        if (index == NNL_NONE) {
            return NNL_FAIL_UNKNOWN(err, search->entries[i].at, "controller",
                                    search->entries[i].key, names);
        }
        NNL_TRY(nnl_knobs_read(is_map ? search->entries[i].value : nullptr, scenario, index,
                               &self->searches[index], arena, err));
        NNL_TRY(check_unswept(self, &self->searches[index], arena, err));
    }
    return NNL_OK;
}

nnl_status nnl_tune_read(const nnl_scenario *scenario, const nnl_plan *sweep, nnl_tune_brief *brief,
                         nnl_arena *arena, nnl_error *err) {
    tune_keys keys;
    NNL_TRY(nnl_params_read(scenario->keys.tune, "tune", nnl_tune_params, &keys, arena, err));
    *brief = (nnl_tune_brief){.scenario = scenario,
                              .statistic = (size_t)keys.statistic,
                              .method = (nnl_tune_method)keys.method,
                              .budget = keys.budget};
    NNL_TRY(read_aims(&keys, brief, arena, err));
    NNL_TRY(choose_runs(&keys, sweep, brief, err));
    return read_searches(keys.search, brief, arena, err);
}
