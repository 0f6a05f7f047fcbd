#include "sim/tune/tryout.h"

#include "core/parallel.h"
#include "sim/loop/glimpse.h"
#include "sim/sweep/tally.h"

/* Each class of cost lies above all of the next. The objective enters as the asinh of a large
 * multiple, a signed logarithm that stays within 711. */
static constexpr double BREACH_COST = 2e3;
static constexpr double FAILURE_COST = 1e4;

static nnl_status make_world(void *context, size_t index, nnl_arena *arena, nnl_error *err) {
    const nnl_tryout *self = context;
    const nnl_plan *plan = &self->brief->plan;
    return nnl_plan_world(plan, self->numbers[index], nullptr, &self->worlds[index], arena, err);
}

nnl_status nnl_tryout_prepare(const nnl_tune_brief *brief, bool is_fresh, size_t threads,
                              nnl_tryout *tryout, nnl_arena *arena, nnl_error *err) {
    const size_t count = is_fresh ? brief->n_fresh_runs : brief->n_search_runs;
    /* Whole sweeps further on, a run keeps its place in the grid. */
    const size_t offset = is_fresh ? 0 : brief->plan.n_runs * (size_t)NNL_MOST_RUNS;
    *tryout = (nnl_tryout){.brief = brief,
                           .threads = threads,
                           .n_runs = count,
                           .numbers = NNL_NEW(arena, size_t, count),
                           .worlds = NNL_NEW(arena, const nnl_scenario *, count)};
    for (size_t i = 0; i < count; i++) {
        tryout->numbers[i] = offset + nnl_plan_spread(&brief->plan, i, count);
    }
    return nnl_jobs_run((nnl_jobs){make_world, tryout, count, threads}, arena, err);
}

size_t nnl_tryout_group(const nnl_tryout *tryout) {
    return tryout->n_runs < NNL_LANES ? NNL_LANES / tryout->n_runs : 1;
}

nnl_status nnl_candidate_design(const nnl_scenario *base, const nnl_node *root, size_t contender,
                                const nnl_scenario **design, nnl_arena *arena, nnl_error *err) {
    nnl_scenario *candidate = NNL_NEW(arena, nnl_scenario, 1);
    *design = candidate;
    NNL_TRY(nnl_scenario_read(root, candidate, arena, err));
    return nnl_scenario_redesign(candidate, base, contender, arena, err);
}

/* One run of one candidate. */
typedef struct {
    const nnl_scenario *design;
    double lasted;    /* the share of its duration */
    double objective; /* NaN if it failed */
    double breach;
} attempt;

typedef struct {
    const nnl_tryout *tryout;
    const nnl_node *const *candidates;
    size_t count;
    attempt *attempts; /* [candidate * n_runs + run] */
} heat;

static nnl_status design_candidate(void *context, size_t index, nnl_arena *arena, nnl_error *err) {
    const heat *self = context;
    const nnl_tryout *tryout = self->tryout;
    attempt *attempts = self->attempts + index * tryout->n_runs;
    nnl_plan plan = tryout->brief->plan;
    NNL_TRY(nnl_candidate_design(plan.scenario, self->candidates[index], tryout->contender,
                                 &plan.scenario, arena, err));
    for (size_t i = 0; i < tryout->n_runs; i++) {
        attempts[i].objective = NAN;
        if (i > 0 && tryout->numbers[i] / plan.runs_per_design ==
                         tryout->numbers[i - 1] / plan.runs_per_design) {
            attempts[i].design = attempts[i - 1].design;
        } else {
            NNL_TRY(nnl_plan_design(&plan, tryout->numbers[i], tryout->contender,
                                    &attempts[i].design, arena, err));
        }
    }
    return NNL_OK;
}

static void judge(const nnl_tune_brief *brief, const nnl_run *run, const nnl_outcome *outcome,
                  attempt *own, nnl_arena *arena) {
    own->lasted = (double)outcome->samples / (double)(run->scenario->clock.last + 1);
    if (outcome->status != NNL_RUN_OK) {
        return;
    }
    const double value = nnl_formula_value(&brief->objective, outcome->metrics,
                                           nnl_formula_registers(&brief->objective, arena));
    own->objective = isfinite(value) ? value : NAN;
    for (const nnl_formula *breach = brief->breaches; breach < brief->breaches + brief->n_breaches;
         breach++) {
        own->breach +=
            fmin(nnl_formula_value(breach, outcome->metrics, nnl_formula_registers(breach, arena)),
                 1) /
            (double)brief->n_breaches;
    }
}

static size_t blocks_in_group(const nnl_tryout *tryout) {
    return (tryout->n_runs + NNL_LANES - 1) / NNL_LANES;
}

static nnl_status run_block(void *context, size_t index, nnl_arena *arena, nnl_error *) {
    const heat *self = context;
    const nnl_tryout *tryout = self->tryout;
    const size_t in_group = nnl_tryout_group(tryout) * tryout->n_runs;
    const size_t group = index / blocks_in_group(tryout);
    const size_t first = group * in_group + index % blocks_in_group(tryout) * NNL_LANES;
    nnl_run runs[NNL_LANES] = {};
    nnl_outcome outcomes[NNL_LANES];
    attempt *attempts[NNL_LANES];
    size_t count = 0;
    for (size_t i = first;
         i < first + NNL_LANES && i < (group + 1) * in_group && i < self->count * tryout->n_runs;
         i++) {
        const size_t run = i % tryout->n_runs;
        const nnl_scenario *design = self->attempts[i].design;
        float *glimpse =
            tryout->glimpses ? tryout->glimpses + run * nnl_glimpse_size(design) : nullptr;
        if (glimpse) {
            nnl_glimpse_clear(design, glimpse);
        }
        if (!design->contenders[tryout->contender].refusal) {
            runs[count] = nnl_plan_run(&tryout->brief->plan, tryout->numbers[run], design,
                                       tryout->worlds[run], tryout->contender, arena);
            runs[count].glimpse = glimpse;
            attempts[count++] = &self->attempts[i];
        }
    }
    nnl_loop_run(runs, count, nullptr, outcomes, arena);
    for (size_t lane = 0; lane < count; lane++) {
        judge(tryout->brief, &runs[lane], &outcomes[lane], attempts[lane], arena);
    }
    return NNL_OK;
}

/* Among equally many failures, later ones are better only while no run gives an objective. */
static nnl_marks marks_of(const nnl_tryout *tryout, const attempt *attempts, double *room) {
    const double count = (double)tryout->n_runs;
    nnl_marks marks = {};
    double lasted = 0;
    double breach = 0;
    for (size_t i = 0; i < tryout->n_runs; i++) {
        room[i] = attempts[i].objective;
        marks.failed += isnan(room[i]) ? 1 : 0;
        marks.breached += attempts[i].breach > 0;
        lasted += attempts[i].lasted / count;
        breach += attempts[i].breach / count;
    }
    marks.objective = nnl_statistics_of(room, tryout->n_runs).values[tryout->brief->statistic];
    marks.cost = FAILURE_COST * (double)marks.failed +
                 (isnan(marks.objective) ? 1 - lasted
                  : breach > 0 ? BREACH_COST * (1 + breach)
                               : asinh(1e100 * nnl_clamp(marks.objective, -1e200, 1e200)));
    return marks;
}

nnl_status nnl_tryout_run(const nnl_tryout *tryout, const nnl_node *const *candidates, size_t count,
                          nnl_marks *marks, nnl_arena *arena, nnl_error *err) {
    heat self = {tryout, candidates, count, NNL_NEW(arena, attempt, count * tryout->n_runs)};
    const size_t n_groups = (count + nnl_tryout_group(tryout) - 1) / nnl_tryout_group(tryout);
    double *room = NNL_NEW(arena, double, tryout->n_runs);
    NNL_TRY(nnl_jobs_run((nnl_jobs){design_candidate, &self, count, tryout->threads}, arena, err));
    NNL_TRY(nnl_jobs_run(
        (nnl_jobs){run_block, &self, n_groups * blocks_in_group(tryout), tryout->threads}, nullptr,
        err));
    for (size_t i = 0; i < count; i++) {
        marks[i] = marks_of(tryout, self.attempts + i * tryout->n_runs, room);
    }
    return NNL_OK;
}
