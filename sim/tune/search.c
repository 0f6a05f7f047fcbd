#include "sim/tune/search.h"

#include "core/lanes.h"
#include "core/math/simplex.h"
#include "nn/search/genetic.h"
#include "nn/search/swarm.h"

static constexpr double POPULATION_SHARE = 0.8; /* of the budget */
static constexpr double SIMPLEX_STEP = 0.04;    /* of a knob's range */
static constexpr double SIMPLEX_END = 1e-4;

enum { LEAST_GENERATIONS = 12, MOST_POPULATION = 8 * NNL_LANES };

typedef struct {
    nnl_tryout tryout;
    const nnl_knobs *knobs;
    const nnl_node *root;
    const nnl_study_options *options;
    const nnl_ranks *ranks; /* that share the present candidates */
    nnl_tune_finding *finding;
    size_t population, limit;
    nnl_matrix points;
    double *costs;
    nnl_status status;
    nnl_arena *arena;
    nnl_error *err;
} searcher;

/* The first candidate of a rank. Ranks take whole groups. */
static size_t first_of(const searcher *self, size_t rank) {
    const size_t group = nnl_tryout_group(&self->tryout);
    const size_t n_groups = (self->points.rows + group - 1) / group;
    const size_t count = nnl_ranks_count(self->ranks);
    const size_t first = (n_groups * rank + count - 1) / count * group;
    return first < self->points.rows ? first : self->points.rows;
}

static nnl_status try_own_share(const searcher *self, size_t first, size_t count, nnl_marks *marks,
                                nnl_arena *arena, nnl_error *err) {
    const nnl_node **roots = NNL_NEW(arena, const nnl_node *, count);
    for (size_t i = 0; i < count; i++) {
        roots[i] = self->root;
        NNL_TRY(
            nnl_knobs_apply(self->knobs, nnl_row(self->points, first + i), &roots[i], arena, err));
    }
    return nnl_tryout_run(&self->tryout, roots, count, marks + first, arena, err);
}

static void note(const searcher *self, const double *point, nnl_marks marks) {
    nnl_tune_finding *finding = self->finding;
    finding->candidates++;
    if (marks.cost < finding->best.cost) {
        finding->best = marks;
        finding->point = NNL_COPY(self->arena, double, point, self->knobs->count);
        *NNL_PUSH(self->arena, nnl_tune_step, finding->steps, finding->n_steps) =
            (nnl_tune_step){finding->candidates, marks};
    }
}

static nnl_status try_points(void *context, nnl_arena *arena, nnl_error *err) {
    const searcher *self = context;
    const nnl_ranks *ranks = self->ranks;
    const size_t rank = nnl_ranks_index(ranks);
    const size_t first = first_of(self, rank);
    const size_t count = first_of(self, rank + 1) - first;
    nnl_marks *marks = NNL_NEW(arena, nnl_marks, self->points.rows);
    nnl_ranks_broadcast(ranks, self->points.values,
                        self->points.rows * self->points.columns * sizeof(double));
    NNL_TRY(nnl_ranks_agree(ranks, try_own_share(self, first, count, marks, arena, err), err));
    if (ranks && rank > 0) {
        ranks->send(marks + first, count * sizeof *marks);
    }
    for (size_t other = 1; ranks && rank == 0 && other < ranks->count; other++) {
        ranks->receive(other, marks + first_of(self, other),
                       (first_of(self, other + 1) - first_of(self, other)) * sizeof *marks);
    }
    nnl_ranks_broadcast(ranks, marks, self->points.rows * sizeof *marks);
    for (size_t i = 0; i < self->points.rows; i++) {
        self->costs[i] = marks[i].cost;
        note(self, nnl_row(self->points, i), marks[i]);
    }
    return NNL_OK;
}

static void score(void *context, nnl_matrix points, double *costs) {
    searcher *self = context;
    const nnl_tune_brief *brief = self->tryout.brief;
    const nnl_work_progress *progress = &self->options->progress;
    self->points = points;
    self->costs = costs;
    if (self->status == NNL_OK) {
        self->status = nnl_arena_run_briefly(self->arena, try_points, self, self->err);
    }
    if (progress->report && nnl_ranks_index(self->options->ranks) == 0) {
        progress->report(progress->context,
                         brief->scenario->contenders[self->tryout.contender].name,
                         self->finding->candidates, brief->budget);
    }
}

static bool goes_on(void *context, const double *, double) {
    const searcher *self = context;
    return self->status == NNL_OK && self->finding->candidates + self->population <= self->limit;
}

/* Whole blocks where the budget allows. */
static size_t population_for(size_t candidates) {
    const size_t size = candidates / LEAST_GENERATIONS;
    return size < 4                 ? 4
           : size < NNL_LANES       ? size
           : size < MOST_POPULATION ? size / NNL_LANES * NNL_LANES
                                    : MOST_POPULATION;
}

static nnl_status search_widely(searcher *self, const double **best) {
    const nnl_tune_brief *brief = self->tryout.brief;
    const size_t n = self->knobs->count;
    const nnl_matrix box = nnl_matrix_new(3, n, self->arena);
    nnl_search search = {n,    nnl_row(box, 0), nnl_row(box, 1), nnl_row(box, 2), 0.6,
                         self, score,           goes_on};
    for (size_t i = 0; i < n; i++) {
        const nnl_knob *knob = &self->knobs->items[i];
        nnl_row(box, 1)[i] = 1;
        nnl_row(box, 2)[i] = nnl_knob_coordinate(knob, knob->start);
        search.scatter = knob->is_range_given ? 2 : search.scatter;
    }
    nnl_rng rng = nnl_rng_branch((nnl_rng){brief->scenario->keys.seed}, UINT64_MAX - 1);
    static const nnl_param swarm_params[] = {NNL_SWARM_PARAMS, {0}};
    static const nnl_param genetic_params[] = {NNL_GENETIC_PARAMS, {0}};
    nnl_swarm_settings swarm;
    nnl_genetic_settings genetic;
    NNL_TRY(nnl_params_read(nullptr, "swarm", swarm_params, &swarm, self->arena, self->err));
    NNL_TRY(nnl_params_read(nullptr, "genetic", genetic_params, &genetic, self->arena, self->err));
    self->limit = (size_t)(POPULATION_SHARE * (double)brief->budget);
    swarm.population = genetic.population = self->population = population_for(self->limit);
    *best =
        (brief->method == NNL_BY_SWARM ? nnl_swarm_search(&swarm, &search, &rng, self->arena)
                                       : nnl_genetic_search(&genetic, &search, &rng, self->arena))
            .point;
    return self->status;
}

static bool has_budget_left(void *context) {
    const searcher *self = context;
    return self->status == NNL_OK && self->finding->candidates < self->tryout.brief->budget;
}

/* Outside the box the cost rises, so that the simplex cannot drift there. */
static double cost_at(void *context, const double *point) {
    searcher *self = context;
    const size_t n = self->knobs->count;
    double cost = 0;
    double outside = 0;
    if (!has_budget_left(self)) {
        return DBL_MAX;
    }
    score(self, (nnl_matrix){1, n, (double *)point}, &cost);
    for (size_t i = 0; i < n; i++) {
        outside += fabs(point[i] - nnl_clamp(point[i], 0, 1));
    }
    return cost + outside;
}

static void polish(searcher *self, const double *start) {
    const size_t n = self->knobs->count;
    double *steps = NNL_NEW(self->arena, double, n);
    for (size_t i = 0; i < n; i++) {
        steps[i] = start[i] < 0.5 ? SIMPLEX_STEP : -SIMPLEX_STEP;
    }
    nnl_simplex_run((nnl_simplex){n, start, steps, SIMPLEX_END, cost_at, has_budget_left, self},
                    self->arena);
}

static nnl_status try_given(void *context, nnl_arena *arena, nnl_error *err) {
    const searcher *self = context;
    nnl_tune_finding *finding = self->finding;
    NNL_TRY(nnl_tryout_run(&self->tryout, &self->root, 1, &finding->given, arena, err));
    finding->best = finding->given;
    *NNL_PUSH(self->arena, nnl_tune_step, finding->steps, finding->n_steps) =
        (nnl_tune_step){0, finding->given};
    return NNL_OK;
}

/* Only the leader has seen the simplex's candidates. */
static nnl_status adopt_best(const searcher *self, const nnl_node **root) {
    const nnl_ranks *ranks = self->options->ranks;
    const size_t n = self->knobs->count;
    bool is_better = self->finding->point != nullptr;
    double *point = is_better ? self->finding->point : NNL_NEW(self->arena, double, n);
    nnl_ranks_broadcast(ranks, &is_better, sizeof is_better);
    nnl_ranks_broadcast(ranks, point, n * sizeof *point);
    return is_better ? nnl_knobs_apply(self->knobs, point, root, self->arena, self->err) : NNL_OK;
}

nnl_status nnl_tune_search(nnl_tryout tryout, const nnl_node **root,
                           const nnl_study_options *options, nnl_tune_finding *finding,
                           nnl_arena *arena, nnl_error *err) {
    searcher self = {.tryout = tryout,
                     .knobs = &tryout.brief->searches[tryout.contender],
                     .root = *root,
                     .options = options,
                     .ranks = options->ranks,
                     .finding = finding,
                     .arena = arena,
                     .err = err};
    const double *best = nullptr;
    *finding = (nnl_tune_finding){};
    NNL_TRY(
        nnl_ranks_agree(options->ranks, nnl_arena_run_briefly(arena, try_given, &self, err), err));
    NNL_TRY(search_widely(&self, &best));
    if (nnl_ranks_index(options->ranks) == 0) {
        self.ranks = nullptr;
        polish(&self, best);
    }
    NNL_TRY(nnl_ranks_agree(options->ranks, self.status, err));
    return adopt_best(&self, root);
}
