#include "sim/sweep/batch.h"

#include "core/lanes.h"
#include "core/parallel.h"
#include "sim/study.h"
#include <string.h>

enum { WORLDS_IN_BATCH = 8 * NNL_LANES };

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

/* `base` serves again where no axis of this kind makes a difference. */
static nnl_status make_scenario(const nnl_plan *plan, size_t run, nnl_axis_kind kind,
                                const nnl_scenario *base, const nnl_scenario **made,
                                nnl_arena *arena, nnl_error *err) {
    *made = base;
    bool differs = false;
    for (size_t i = 0; i < plan->n_axes; i++) {
        differs |= plan->axes[i].kind == kind;
    }
    if (!differs) {
        return NNL_OK;
    }
    const nnl_node *root = nullptr;
    nnl_scenario *scenario = NNL_NEW(arena, nnl_scenario, 1);
    NNL_TRY(nnl_plan_tree(plan, run, kind, &root, arena, err));
    NNL_TRY(nnl_scenario_read(root, scenario, arena, err));
    bool same = same_shape(&scenario->plant, &base->plant);
    if (same && kind == NNL_AXIS_KNOWN) {
        NNL_TRY(nnl_scenario_design(scenario, arena, err));
        same = scenario->n_contenders == base->n_contenders;
        for (size_t i = 0; same && i < base->n_contenders; i++) {
            same = strcmp(scenario->contenders[i].name, base->contenders[i].name) == 0;
        }
    }
    *made = scenario;
    return same ? NNL_OK
                : NNL_FAIL(err, nnl_node_where(base->keys.sweep, "grid"),
                           "the grid changes which signals, parameters or controllers there are; "
                           "use separate scenarios for that");
}

static const nnl_scenario *design_of(const nnl_batch *self, size_t run) {
    const size_t size = self->plan->runs_per_design;
    return self->designs[run / size - self->first / size];
}

static const nnl_scenario *world_of(const nnl_batch *self, size_t run) {
    return self->worlds[(run - self->first) / self->plan->runs_per_world];
}

static nnl_status make_design(void *context, size_t index, nnl_arena *arena, nnl_error *err) {
    const nnl_batch *self = context;
    const nnl_plan *plan = self->plan;
    return make_scenario(plan, self->first + index * plan->runs_per_design, NNL_AXIS_KNOWN,
                         plan->scenario, &self->designs[index], arena, err);
}

static nnl_status make_world(void *context, size_t index, nnl_arena *arena, nnl_error *err) {
    const nnl_batch *self = context;
    const size_t run = self->first + index * self->plan->runs_per_world;
    return make_scenario(self->plan, run, NNL_AXIS_HIDDEN, design_of(self, run),
                         &self->worlds[index], arena, err);
}

static void lay_out_blocks(nnl_batch *self, nnl_arena *arena) {
    size_t count = 0;
    for (size_t run = self->first, start = run; run < self->end; run++) {
        if (run == self->first || run - start == NNL_LANES ||
            !nnl_scenarios_fit_one_block(world_of(self, start), world_of(self, run))) {
            *NNL_PUSH(arena, size_t, self->block_starts, count) = start = run;
        }
    }
    self->n_blocks = count;
    *NNL_PUSH(arena, size_t, self->block_starts, count) = self->end;
}

nnl_status nnl_batch_prepare(const nnl_plan *plan, size_t run, size_t threads, nnl_batch *batch,
                             nnl_arena *arena, nnl_error *err) {
    const size_t size = WORLDS_IN_BATCH * plan->runs_per_world;
    const size_t first = run / size * size;
    const size_t end = first + size < plan->n_runs ? first + size : plan->n_runs;
    const size_t n_worlds = (end - first) / plan->runs_per_world;
    const size_t n_designs = (end - 1) / plan->runs_per_design - first / plan->runs_per_design + 1;
    *batch = (nnl_batch){
        .plan = plan,
        .first = first,
        .end = end,
        .designs = NNL_NEW(arena, const nnl_scenario *, n_designs),
        .worlds = NNL_NEW(arena, const nnl_scenario *, n_worlds),
    };
    NNL_TRY(nnl_jobs_run((nnl_jobs){make_design, batch, n_designs, threads}, arena, err));
    NNL_TRY(nnl_jobs_run((nnl_jobs){make_world, batch, n_worlds, threads}, arena, err));
    lay_out_blocks(batch, arena);
    return NNL_OK;
}

static nnl_run make_run(const nnl_batch *self, size_t number, size_t contender, nnl_arena *arena) {
    const nnl_scenario *world = world_of(self, number);
    double *params = NNL_COPY(arena, double, world->plant.values, world->plant.n_params);
    double *initial = NNL_COPY(arena, double, world->initial, world->plant.layout.n_states);
    for (size_t i = 0; i < self->plan->n_axes; i++) {
        const nnl_axis *axis = &self->plan->axes[i];
        if (axis->kind >= NNL_AXIS_PARAMETER) {
            (axis->kind == NNL_AXIS_PARAMETER ? params : initial)[axis->target] =
                axis->numbers[nnl_axis_index(axis, number)];
        }
    }
    nnl_scenario_complete_start(world, initial, arena);
    nnl_run run = nnl_run_of(design_of(self, number), contender);
    run.scenario = world;
    run.params = params;
    run.initial = initial;
    run.number = number;
    return run;
}

size_t nnl_batch_runs(const nnl_batch *batch, size_t block, size_t contender, nnl_run **runs,
                      nnl_arena *arena) {
    const size_t first = batch->block_starts[block];
    const size_t count = batch->block_starts[block + 1] - first;
    *runs = NNL_NEW(arena, nnl_run, count);
    for (size_t lane = 0; lane < count; lane++) {
        (*runs)[lane] = make_run(batch, first + lane, contender, arena);
    }
    return count;
}

nnl_status nnl_plan_check(const nnl_plan *plan, nnl_arena *arena, nnl_error *err) {
    const size_t corners[] = {0, plan->n_runs - 1};
    for (size_t i = 0; i < NNL_COUNT(corners); i++) {
        const nnl_scenario *made = nullptr;
        NNL_TRY(make_scenario(plan, corners[i], NNL_AXIS_KNOWN, plan->scenario, &made, arena, err));
        NNL_TRY(make_scenario(plan, corners[i], NNL_AXIS_HIDDEN, made, &made, arena, err));
    }
    return NNL_OK;
}
