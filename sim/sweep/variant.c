#include "sim/sweep/variant.h"

#include <string.h>

static bool same_variables(const nnl_variable_info *a, const nnl_variable_info *b, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(a[i].name, b[i].name) != 0) {
            return false;
        }
    }
    return true;
}

static bool same_shape(const nnl_plant *a, const nnl_plant *b) {
    const nnl_layout *x = &a->layout;
    const nnl_layout *y = &b->layout;
    bool same = x->n_states == y->n_states && x->n_signals == y->n_signals &&
                x->n_inputs == y->n_inputs && x->n_outputs == y->n_outputs &&
                memcmp(x->outputs, y->outputs, x->n_outputs * sizeof *x->outputs) == 0 &&
                same_variables(x->signals, y->signals, x->n_signals) &&
                same_variables(x->inputs, y->inputs, x->n_inputs) && a->n_params == b->n_params;
    for (size_t i = 0; same && i < a->n_params; i++) {
        same = strcmp(a->params[i].key, b->params[i].key) == 0;
    }
    return same;
}

static bool has_axis(const nnl_plan *plan, nnl_axis_kind kind) {
    bool has = false;
    for (size_t i = 0; i < plan->n_axes; i++) {
        has |= plan->axes[i].kind == kind;
    }
    return has;
}

static nnl_status read_variant(const nnl_plan *plan, size_t run, nnl_axis_kind kind,
                               nnl_scenario **variant, nnl_arena *arena, nnl_error *err) {
    const nnl_node *root = nullptr;
    *variant = NNL_NEW(arena, nnl_scenario, 1);
    NNL_TRY(nnl_plan_tree(plan, run, kind, &root, arena, err));
    NNL_TRY(nnl_scenario_read(root, *variant, arena, err));
    return same_shape(&(*variant)->plant, &plan->scenario->plant)
               ? NNL_OK
               : NNL_FAIL(err, plan->scenario->keys.sweep->at,
                          "the sweep changes which signals or parameters there are; use separate "
                          "scenarios for that");
}

nnl_status nnl_plan_design(const nnl_plan *plan, size_t run, size_t contender,
                           const nnl_scenario **design, nnl_arena *arena, nnl_error *err) {
    nnl_scenario *variant = nullptr;
    *design = plan->scenario;
    if (!has_axis(plan, NNL_AXIS_KNOWN)) {
        return NNL_OK;
    }
    NNL_TRY(read_variant(plan, run, NNL_AXIS_KNOWN, &variant, arena, err));
    *design = variant;
    return nnl_scenario_redesign(variant, plan->scenario, contender, arena, err);
}

nnl_status nnl_plan_world(const nnl_plan *plan, size_t run, const nnl_scenario *design,
                          const nnl_scenario **world, nnl_arena *arena, nnl_error *err) {
    nnl_scenario *variant = nullptr;
    const bool differs =
        has_axis(plan, NNL_AXIS_HIDDEN) || (!design && has_axis(plan, NNL_AXIS_KNOWN));
    NNL_TRY(differs ? read_variant(plan, run, NNL_AXIS_HIDDEN, &variant, arena, err) : NNL_OK);
    *world = variant ? variant : design ? design : plan->scenario;
    return NNL_OK;
}

nnl_run nnl_plan_run(const nnl_plan *plan, size_t run, const nnl_scenario *design,
                     const nnl_scenario *world, size_t contender, nnl_arena *arena) {
    double *params = NNL_COPY(arena, double, world->plant.values, world->plant.n_params);
    double *initial = NNL_COPY(arena, double, world->initial, world->plant.layout.n_states);
    for (size_t i = 0; i < plan->n_axes; i++) {
        const nnl_axis *axis = &plan->axes[i];
        if (axis->kind >= NNL_AXIS_PARAMETER) {
            (axis->kind == NNL_AXIS_PARAMETER ? params : initial)[axis->target] =
                nnl_axis_number(axis, run);
        }
    }
    nnl_scenario_complete_start(world, initial, arena);
    nnl_run made = nnl_run_of(design, contender);
    made.scenario = world;
    made.params = params;
    made.initial = initial;
    made.number = run;
    return made;
}

/* The runs with the lowest and the highest draw. */
static nnl_status check_draws(const nnl_plan *plan, const nnl_axis *axis, nnl_arena *arena,
                              nnl_error *err) {
    size_t runs[2] = {};
    nnl_range seen = {INFINITY, -INFINITY};
    for (size_t run = 0; run < plan->n_runs; run++) {
        const double value =
            axis->count > 0 ? (double)nnl_axis_index(axis, run) : nnl_axis_number(axis, run);
        runs[0] = value < seen.low ? run : runs[0];
        runs[1] = value > seen.high ? run : runs[1];
        seen = nnl_range_with(seen, value);
    }
    for (size_t i = 0; i < NNL_COUNT(runs); i++) {
        nnl_scenario *unused = nullptr;
        const nnl_status status = read_variant(plan, runs[i], NNL_AXIS_HIDDEN, &unused, arena, err);
        if (status != NNL_OK) {
            nnl_error_append(
                err, " (in run %zu%s)", runs[i],
                axis->source == NNL_NORMAL ? "; min and max cut a normal distribution off" : "");
            return status;
        }
    }
    return NNL_OK;
}

/* A controller that is refused at both ends of the plan has a mistake in its keys. At one, it has
 * only failed there. */
static nnl_status check_designs(const nnl_plan *plan, nnl_arena *arena, nnl_error *err) {
    const nnl_scenario *design = nullptr;
    NNL_TRY(nnl_plan_design(plan, 0, NNL_NONE, &design, arena, err));
    for (size_t i = 0; i < design->n_contenders; i++) {
        const nnl_scenario *last = design;
        NNL_TRY(design->contenders[i].refusal
                    ? nnl_plan_design(plan, plan->n_runs - 1, i, &last, arena, err)
                    : NNL_OK);
        if (last->contenders[i].refusal) {
            *err = *design->contenders[i].refusal;
            return NNL_BAD_INPUT;
        }
    }
    return NNL_OK;
}

nnl_status nnl_plan_check(const nnl_plan *plan, nnl_arena *arena, nnl_error *err) {
    nnl_scenario *unused = nullptr;
    if (plan->n_axes == 0 || plan->axes[0].kind > NNL_AXIS_HIDDEN) {
        return NNL_OK;
    }
    for (size_t i = 0; i < plan->n_axes && plan->axes[i].kind <= NNL_AXIS_HIDDEN; i++) {
        NNL_TRY(plan->axes[i].source == NNL_GRID ? NNL_OK
                                                 : check_draws(plan, &plan->axes[i], arena, err));
    }
    NNL_TRY(read_variant(plan, 0, NNL_AXIS_HIDDEN, &unused, arena, err));
    NNL_TRY(read_variant(plan, plan->n_runs - 1, NNL_AXIS_HIDDEN, &unused, arena, err));
    return check_designs(plan, arena, err);
}
