#include "sim/sweep/plan.h"

#include "core/text.h"
#include "sim/loop/metrics.h"
#include <string.h>

typedef struct {
    const nnl_node *grid, *random, *metric, *map, *require;
    size_t runs;
} sweep_keys;

const nnl_param nnl_sweep_params[] = {
    NNL_NODE(sweep_keys, grid, 0,
             "For each path, such as plant.params.m: a list of values, or {from, to, count}"),
    NNL_NODE(sweep_keys, random, 0,
             "For each path, a draw such as {uniform: [1, 3]}, made anew for every run"),
    NNL_WHOLE(sweep_keys, runs, 1, 1, NNL_MOST_RUNS,
              "For each grid point, each with its own draws and noise"),
    NNL_NODE(
        sweep_keys, metric, 0,
        "What ranks and compares runs, as in y.rmse + u.activity; default: the first output's iae"),
    NNL_NODE(sweep_keys, map, 0,
             "The two paths of the heat maps; default: the first two that take numbers"),
    NNL_NODE(sweep_keys, require, 0, "Conditions, as in pid.failed == 0 or pid.y.iae.p95 < 1"),
    {0},
};

const char *nnl_path_below(const char *path, const char *prefix, nnl_arena *arena) {
    const size_t length = strlen(prefix);
    const bool matches = strlen(path) >= length &&
                         nnl_same_word(nnl_substring(arena, path, length), prefix) &&
                         strchr(".[", path[length]);
    return matches ? path + length + (path[length] != '\0') : nullptr;
}

static bool is_under_any(const char *path, const char *const *prefixes, nnl_arena *arena) {
    while (*prefixes && !nnl_path_below(path, *prefixes, arena)) {
        prefixes++;
    }
    return *prefixes != nullptr;
}

static nnl_status aim_at_plant(nnl_axis *axis, nnl_axis_kind kind, nnl_names names,
                               const char *name, const nnl_plant *plant, nnl_arena *arena,
                               nnl_error *err) {
    axis->kind = kind;
    axis->target = nnl_find_name(names, name);
    if (axis->target == NNL_NONE) {
        return NNL_FAIL_UNKNOWN(err, axis->at, kind == NNL_AXIS_INITIAL ? "state" : "parameter",
                                name, names);
    }
    const nnl_range range =
        kind == NNL_AXIS_INITIAL ? (nnl_range)NNL_ANY : plant->params[axis->target].range;
    return nnl_axis_confine(axis, name, range, arena, err);
}

static bool has_random_design(const nnl_scenario *scenario) {
    bool any = false;
    for (size_t i = 0; i < scenario->n_contenders; i++) {
        any |= scenario->contenders[i].design.is_random;
    }
    return any;
}

static nnl_status classify(nnl_axis *axis, const nnl_scenario *scenario, nnl_arena *arena,
                           nnl_error *err) {
    const nnl_plant *plant = &scenario->plant;
    static const char *const fixed[] = {"sweep", "tune",  "extends", "require",
                                        "title", "score", nullptr};
    static const char *const known[] = {
        "controllers",           "sample_time",     "duration",     "reference",
        "reference_model",       "actuator.min",    "actuator.max", "actuator.rate",
        "plant.operating_point", "sensor.measured", nullptr};
    const char *parameter = nnl_path_below(axis->path, "plant.params", arena);
    const char *state = nnl_path_below(axis->path, "plant.initial", arena);
    if (parameter && *parameter) {
        return aim_at_plant(axis, NNL_AXIS_PARAMETER, NNL_NAMES(plant->params, plant->n_params),
                            parameter, plant, arena, err);
    }
    if (state && *state) {
        return aim_at_plant(axis, NNL_AXIS_INITIAL,
                            nnl_layout_signal_names(&plant->layout, plant->layout.n_states, arena),
                            state, plant, arena, err);
    }
    if (is_under_any(axis->path, fixed, arena)) {
        return NNL_FAIL(err, axis->at, "%s is the same for all runs; take it out of the sweep",
                        axis->path);
    }
    const bool retrains = nnl_path_below(axis->path, "seed", arena) && has_random_design(scenario);
    axis->kind =
        retrains || is_under_any(axis->path, known, arena) ? NNL_AXIS_KNOWN : NNL_AXIS_HIDDEN;
    return NNL_OK;
}

typedef struct {
    nnl_axis *items;
    size_t count;
} axis_list;

static nnl_status read_axes(const nnl_node *map, bool are_drawn, nnl_plan *plan, axis_list *axes,
                            nnl_arena *arena, nnl_error *err) {
    if (map && map->kind != NNL_MAP) {
        return NNL_FAIL(err, map->at, "%s takes values by path, as in {plant.params.m: %s}",
                        are_drawn ? "random" : "grid", are_drawn ? "{uniform: [1, 2]}" : "[1, 2]");
    }
    for (size_t i = 0; map && i < map->count; i++) {
        const nnl_entry *entry = &map->entries[i];
        nnl_axis axis = {.path = entry->key, .at = entry->at};
        if (nnl_node_is_null(entry->value)) {
            continue;
        }
        if (nnl_find_name(NNL_NAMES(axes->items, axes->count), axis.path) != NNL_NONE) {
            return NNL_FAIL(err, axis.at, "%s is in both grid and random; keep one", axis.path);
        }
        NNL_TRY(are_drawn
                    ? nnl_axis_read_draw(entry->value, plan->scenario->keys.seed, &axis, arena, err)
                    : nnl_axis_read_values(entry->value, &axis, arena, err));
        const size_t factor = are_drawn ? 1 : axis.count;
        if ((double)plan->n_runs * (double)factor > NNL_MOST_RUNS) {
            return NNL_FAIL(err, axis.at, "a sweep may have at most %.0e runs; thin the grid",
                            NNL_MOST_RUNS);
        }
        plan->n_runs *= factor;
        NNL_TRY(classify(&axis, plan->scenario, arena, err));
        *NNL_PUSH(arena, nnl_axis, axes->items, axes->count) = axis;
    }
    return NNL_OK;
}

static void arrange(axis_list given, nnl_plan *plan, nnl_arena *arena) {
    size_t stride = plan->runs_per_design = plan->runs_per_world = plan->n_runs;
    for (nnl_axis_kind group = NNL_AXIS_KNOWN; group <= NNL_AXIS_PARAMETER; group++) {
        for (size_t i = 0; i < given.count; i++) {
            nnl_axis axis = given.items[i];
            if ((axis.kind == NNL_AXIS_INITIAL ? NNL_AXIS_PARAMETER : axis.kind) != group) {
                continue;
            }
            axis.stride = axis.source == NNL_GRID ? stride /= axis.count : 1;
            if (group == NNL_AXIS_KNOWN) {
                plan->runs_per_design = axis.stride;
            }
            if (group <= NNL_AXIS_HIDDEN && axis.stride < plan->runs_per_world) {
                plan->runs_per_world = axis.stride;
            }
            *NNL_PUSH(arena, nnl_axis, plan->axes, plan->n_axes) = axis;
        }
    }
}

static bool spans_numbers(const nnl_axis *axis) {
    return axis->count == 0 || (axis->count > 1 && nnl_all_finite(axis->count, axis->numbers));
}

static nnl_status choose_map(const nnl_node *map, axis_list given, nnl_plan *plan, nnl_arena *arena,
                             nnl_error *err) {
    const nnl_names paths = NNL_NAMES(plan->axes, plan->n_axes);
    size_t *chosen = nullptr;
    size_t count = 0;
    NNL_TRY(nnl_read_selection(map, "map", paths, &chosen, &count, arena, err));
    if (map && !(count == 2 && spans_numbers(&plan->axes[chosen[0]]) &&
                 spans_numbers(&plan->axes[chosen[1]]))) {
        return NNL_FAIL(err, map->at,
                        "map takes two of the sweep's paths, each with several numbers");
    }
    for (size_t i = 0; !map && i < given.count; i++) {
        if (spans_numbers(&given.items[i]) && !nnl_same_word(given.items[i].path, "seed")) {
            *NNL_PUSH(arena, size_t, chosen, count) = nnl_find_name(paths, given.items[i].path);
        }
    }
    for (size_t i = 0; count >= 2 && i < 2; i++) {
        plan->mapped[i] = &plan->axes[chosen[i]];
    }
    return NNL_OK;
}

nnl_plan nnl_plan_of_repeats(const nnl_scenario *scenario, size_t runs) {
    return (nnl_plan){
        .scenario = scenario, .n_runs = runs, .runs_per_design = runs, .runs_per_world = runs};
}

nnl_status nnl_plan_read(const nnl_scenario *scenario, nnl_plan *plan, nnl_arena *arena,
                         nnl_error *err) {
    sweep_keys keys;
    axis_list given = {};
    if (!scenario->keys.sweep) {
        return NNL_FAIL(err, scenario->root->at,
                        "the scenario has no sweep; add one, as in sweep: {grid: {plant.params.m: "
                        "[1, 2]}, runs: 10}");
    }
    NNL_TRY(nnl_params_read(scenario->keys.sweep, "sweep", nnl_sweep_params, &keys, arena, err));
    *plan = nnl_plan_of_repeats(scenario, keys.runs);
    plan->require = keys.require;
    NNL_TRY(read_axes(keys.grid, false, plan, &given, arena, err));
    NNL_TRY(read_axes(keys.random, true, plan, &given, arena, err));
    arrange(given, plan, arena);
    NNL_TRY(choose_map(keys.map, given, plan, arena, err));
    const char *usual = nnl_metric_name(scenario, nnl_output_metric(0, NNL_IAE), arena);
    return nnl_formula_read(keys.metric ? keys.metric
                                        : nnl_node_scalar(usual, scenario->keys.sweep->at, arena),
                            scenario, &plan->metric, arena, err);
}

nnl_status nnl_plan_tree(const nnl_plan *plan, size_t run, nnl_axis_kind last_kind,
                         const nnl_node **root, nnl_arena *arena, nnl_error *err) {
    *root = plan->scenario->root;
    for (size_t i = 0; i < plan->n_axes && plan->axes[i].kind <= last_kind; i++) {
        const nnl_axis *axis = &plan->axes[i];
        NNL_TRY(nnl_node_set(root, axis->path, nnl_axis_value(axis, run, arena), arena, err));
    }
    return NNL_OK;
}

/* Within the stretches the golden ratio picks, so that no period of the grid is followed. */
size_t nnl_plan_spread(const nnl_plan *plan, size_t index, size_t count) {
    const size_t first = index * plan->n_runs / count;
    const size_t length = (index + 1) * plan->n_runs / count - first;
    return first + (size_t)(fmod((double)index * 0.6180339887498949, 1) * (double)length);
}

bool nnl_plan_keeps_time(const nnl_plan *plan, nnl_arena *arena) {
    bool keeps = true;
    for (size_t i = 0; i < plan->n_axes; i++) {
        keeps &= !nnl_path_below(plan->axes[i].path, "duration", arena);
    }
    return keeps;
}
