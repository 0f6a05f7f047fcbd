#include "sim/sweep/plan.h"

#include "core/text.h"
#include <string.h>

static constexpr double MOST_RUNS = 1e7;

typedef struct {
    const nnl_node *grid, *require;
    size_t runs;
} sweep_keys;

const nnl_param nnl_sweep_params[] = {
    NNL_NODE(sweep_keys, grid, 0,
             "For each path, such as plant.params.m: a list of values, or {from, to, count}"),
    NNL_WHOLE(sweep_keys, runs, 1, 1, MOST_RUNS, "For each grid point, each with its own noise"),
    NNL_NODE(sweep_keys, require, 0, "Conditions, as in pid.failed == 0 or pid.y.iae.p95 < 1"),
    {0},
};

typedef struct {
    double from, to;
    size_t count;
    int spacing;
} range_keys;

static const char *const spacings[] = {"linear", "log", nullptr};

const nnl_param nnl_sweep_range_params[] = {
    NNL_REAL(range_keys, from, NNL_REQUIRED, NNL_ANY, "", "The first value"),
    NNL_REAL(range_keys, to, NNL_REQUIRED, NNL_ANY, "", "The last value"),
    NNL_WHOLE(range_keys, count, 11, 1, MOST_RUNS, "How many values"),
    NNL_CHOICE(range_keys, spacing, spacings, "Equal differences, or equal ratios"),
    {0},
};

static nnl_status read_range(const nnl_node *node, nnl_axis *axis, nnl_arena *arena,
                             nnl_error *err) {
    range_keys range;
    NNL_TRY(nnl_params_read(node, "a grid range", nnl_sweep_range_params, &range, arena, err));
    if (range.spacing != 0 && !(range.from * range.to > 0)) {
        return NNL_FAIL(err, node->at, "log spacing needs 'from' and 'to' of one sign, and not 0");
    }
    axis->count = range.count;
    axis->numbers = NNL_NEW(arena, double, range.count);
    axis->numbers[range.count - 1] = range.to;
    axis->numbers[0] = range.from;
    for (size_t i = 1; i + 1 < range.count; i++) {
        const double share = (double)i / (double)(range.count - 1);
        const double value = range.spacing != 0 ? range.from * pow(range.to / range.from, share)
                                                : range.from * (1 - share) + range.to * share;
        /* To 15 digits, so that a value is 0.3 or 3 where it was meant to be. */
        char text[NNL_NUMBER_SIZE];
        const bool is_zero = range.spacing == 0 && fabs(value) < 1e-14 * fabs(range.from);
        nnl_print(text, sizeof text, "%.15g", is_zero ? 0 : value);
        nnl_is_number(text, &axis->numbers[i]);
    }
    return NNL_OK;
}

nnl_status nnl_axis_read_values(const nnl_node *node, nnl_axis *axis, nnl_arena *arena,
                                nnl_error *err) {
    if (node->kind == NNL_MAP) {
        return read_range(node, axis, arena, err);
    }
    if (node->kind == NNL_EMPTY || nnl_node_length(node) == 0) {
        return NNL_FAIL(err, node->at, "%s needs a list of values, or {from, to, count}",
                        axis->path);
    }
    axis->listed = node;
    axis->count = nnl_node_length(node);
    axis->numbers = NNL_NEW(arena, double, axis->count);
    for (size_t i = 0; i < axis->count; i++) {
        const nnl_node *item = nnl_node_item(node, i);
        if (item->kind != NNL_SCALAR || !nnl_is_number(item->text, &axis->numbers[i])) {
            axis->numbers[i] = NAN;
        }
    }
    return NNL_OK;
}

const nnl_node *nnl_axis_value(const nnl_axis *axis, size_t index, nnl_arena *arena) {
    return axis->listed
               ? nnl_node_item(axis->listed, index)
               : nnl_node_scalar(nnl_format_exact(arena, axis->numbers[index]), axis->at, arena);
}

/* What follows `prefix` and its dot in `path`, or nullptr. */
static const char *below(const char *path, const char *prefix, nnl_arena *arena) {
    const size_t length = strlen(prefix);
    const bool matches = strlen(path) >= length &&
                         nnl_same_word(nnl_substring(arena, path, length), prefix) &&
                         strchr(".[", path[length]);
    return matches ? path + length + (path[length] != '\0') : nullptr;
}

static bool is_under_any(const char *path, const char *const *prefixes, nnl_arena *arena) {
    while (*prefixes && !below(path, *prefixes, arena)) {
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
    for (size_t i = 0; i < axis->count; i++) {
        if (!(axis->numbers[i] >= range.low && axis->numbers[i] <= range.high)) {
            NNL_TRY(nnl_read_real(nnl_axis_value(axis, i, arena), name, range, &axis->numbers[i],
                                  arena, err));
        }
    }
    return NNL_OK;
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
    static const char *const fixed[] = {"sweep", "extends", "require", "title", "score", nullptr};
    static const char *const known[] = {
        "controllers",           "sample_time",     "duration",     "reference",
        "reference_model",       "actuator.min",    "actuator.max", "actuator.rate",
        "plant.operating_point", "sensor.measured", nullptr};
    const char *parameter = below(axis->path, "plant.params", arena);
    const char *state = below(axis->path, "plant.initial", arena);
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
        return NNL_FAIL(err, axis->at, "%s is the same for all runs; take it out of the grid",
                        axis->path);
    }
    const bool retrains = below(axis->path, "seed", arena) && has_random_design(scenario);
    axis->kind =
        retrains || is_under_any(axis->path, known, arena) ? NNL_AXIS_KNOWN : NNL_AXIS_HIDDEN;
    return NNL_OK;
}

static nnl_status read_grid(const nnl_node *grid, nnl_plan *plan, nnl_arena *arena,
                            nnl_error *err) {
    if (grid->kind != NNL_MAP) {
        return NNL_FAIL(err, grid->at, "grid takes values by path, as in {plant.params.m: [1, 2]}");
    }
    nnl_axis *as_given = NNL_NEW(arena, nnl_axis, grid->count);
    for (size_t i = 0; i < grid->count; i++) {
        nnl_axis *axis = &as_given[i];
        *axis = (nnl_axis){.path = grid->entries[i].key, .at = grid->entries[i].at};
        NNL_TRY(nnl_axis_read_values(grid->entries[i].value, axis, arena, err));
        if ((double)plan->n_runs * (double)axis->count > MOST_RUNS) {
            return NNL_FAIL(err, axis->at, "a sweep may have at most %.0e runs; thin the grid",
                            MOST_RUNS);
        }
        plan->n_runs *= axis->count;
        NNL_TRY(classify(axis, plan->scenario, arena, err));
    }
    size_t stride = plan->runs_per_design = plan->runs_per_world = plan->n_runs;
    for (nnl_axis_kind group = NNL_AXIS_KNOWN; group <= NNL_AXIS_PARAMETER; group++) {
        for (size_t i = 0; i < grid->count; i++) {
            nnl_axis axis = as_given[i];
            if ((axis.kind == NNL_AXIS_INITIAL ? NNL_AXIS_PARAMETER : axis.kind) == group) {
                axis.stride = stride /= axis.count;
                plan->runs_per_design = group == NNL_AXIS_KNOWN ? stride : plan->runs_per_design;
                plan->runs_per_world = group <= NNL_AXIS_HIDDEN ? stride : plan->runs_per_world;
                *NNL_PUSH(arena, nnl_axis, plan->axes, plan->n_axes) = axis;
            }
        }
    }
    return NNL_OK;
}

nnl_status nnl_plan_read(const nnl_scenario *scenario, nnl_plan *plan, nnl_arena *arena,
                         nnl_error *err) {
    sweep_keys keys;
    if (!scenario->keys.sweep) {
        return NNL_FAIL(err, scenario->root->at,
                        "the scenario has no sweep; add one, as in sweep: {grid: "
                        "{plant.params.m: [1, 2]}, runs: 10}");
    }
    NNL_TRY(nnl_params_read(scenario->keys.sweep, "sweep", nnl_sweep_params, &keys, arena, err));
    *plan = (nnl_plan){
        .scenario = scenario,
        .n_runs = keys.runs,
        .runs_per_design = keys.runs,
        .runs_per_world = keys.runs,
        .require = keys.require,
    };
    return keys.grid ? read_grid(keys.grid, plan, arena, err) : NNL_OK;
}

nnl_status nnl_plan_tree(const nnl_plan *plan, size_t run, nnl_axis_kind last_kind,
                         const nnl_node **root, nnl_arena *arena, nnl_error *err) {
    *root = plan->scenario->root;
    for (size_t i = 0; i < plan->n_axes && plan->axes[i].kind <= last_kind; i++) {
        const nnl_axis *axis = &plan->axes[i];
        NNL_TRY(nnl_node_set(root, axis->path,
                             nnl_axis_value(axis, nnl_axis_index(axis, run), arena), arena, err));
    }
    return NNL_OK;
}
