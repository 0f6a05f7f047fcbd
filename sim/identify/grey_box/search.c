#include "sim/identify/grey_box/search.h"

#include "core/math/gaussian.h"
#include "core/parallel.h"

enum { FIRST_HORIZON = 16, RUNGS_TO_START_ON = 3, RACE_STEPS = 20, FINAL_STEPS = 100 };

static constexpr double MOST_GROWTH =
    4.0; /* the logarithm of what a run may multiply a change in its state by */
static constexpr double RACE_TOLERANCE = 1e-6;
static constexpr double RACE_ALLOWANCE = 50.0; /* about eight steps of the solver for each row */
static constexpr double CLEARLY_BETTER = 0.3;  /* in score */

static const struct {
    size_t starts, rows;
} efforts[] = {
    [NNL_EFFORT_QUICK] = {3, 1024},
    [NNL_EFFORT_NORMAL] = {16, 4096},
    [NNL_EFFORT_LONG] = {60, 8192},
};

typedef struct {
    nnl_box_fit fit;
    const nnl_dataset *records;
    size_t rows, last_horizon;
    nnl_box_standing *standings; /* with a horizon of 0 where no run succeeded */
} race;

static nnl_box_standing copy_of(nnl_box_fit fit, nnl_box_standing standing, nnl_arena *arena) {
    standing.weights = NNL_COPY(arena, double, standing.weights, fit.unknowns.count);
    standing.variances = NNL_COPY(arena, double, standing.variances, fit.box->outputs.count);
    return standing;
}

/* The next rung, or 0 at the top. */
static size_t next_horizon(const nnl_box_standing *standing, size_t factor, size_t last) {
    const double bearable = MOST_GROWTH / standing->growth;
    const double next = fmin((double)(factor * standing->horizon), bearable);
    if (standing->horizon >= last) {
        return 0;
    }
    return next >= (double)last ? last : next > 1.3 * (double)standing->horizon ? (size_t)next : 0;
}

/* A value that starts on a bound would have no slope there, so it starts a little inside. */
static double first_weight(const nnl_unknown *unknown) {
    const nnl_range range = unknown->range;
    const double span = range.high - range.low;
    const double inset =
        span < DBL_MAX ? span / 100 : nnl_unknown_size(unknown, unknown->start) / 10;
    return nnl_unknown_weight(unknown, unknown->start == range.low    ? range.low + inset
                                       : unknown->start == range.high ? range.high - inset
                                                                      : unknown->start);
}

/* The first two starts are the user's own values, and later ones lie ever farther from those: by
 * factors of about 4 at first, and 30 in the end. Each is the centre of its own weights. */
static nnl_unknowns scatter(nnl_box_fit fit, size_t index, double *weights, nnl_arena *arena) {
    const size_t count = fit.unknowns.count;
    const nnl_unknowns own = {NNL_COPY(arena, nnl_unknown, fit.unknowns.items, count), count};
    const double deviation = index < 2 ? 0 : fmin(1 + (double)index / 4, 3.5);
    nnl_rng rng = nnl_rng_branch((nnl_rng){fit.task->seed}, index);
    for (size_t j = 0; j < count; j++) {
        nnl_unknown *unknown = &own.items[j];
        const double move = nnl_rng_gaussian(&rng, deviation);
        const bool is_scaled = unknown->start != 0 && !nnl_unknown_is_bounded(unknown);
        unknown->start *= is_scaled ? exp(move) : 1;
        weights[j] = first_weight(unknown) + (is_scaled ? 0 : move);
    }
    return own;
}

/* On short runs a poor guess does least harm, but on noisy data they may say too little, so starts
 * take turns in the rung that they begin on. */
static nnl_status run_start(void *context, size_t index, nnl_arena *arena, nnl_error *err) {
    const race *self = context;
    nnl_box_fit fit = self->fit;
    nnl_box_standing standing = {NNL_NEW(arena, double, fit.unknowns.count),
                                 NNL_NEW(arena, double, fit.box->outputs.count), 0, 0};
    (void)err;
    nnl_lanes_fill(fit.box->outputs.count, 1, standing.variances);
    fit.unknowns = scatter(fit, index, standing.weights, arena);
    const size_t n = fit.box->plant.layout.n_states;
    const size_t first = (FIRST_HORIZON + 2 * n) << 2 * (2 * index % RUNGS_TO_START_ON);
    standing.horizon = first < self->last_horizon ? first : self->last_horizon;
    while (standing.horizon > 0 && (index == 0 || !nnl_identification_is_interrupted(fit.task))) {
        nnl_arena *brief = nnl_arena_within(arena);
        nnl_stage *stage = nnl_stage_new(fit, self->records, &standing, self->rows, brief);
        if (!stage) {
            /* A guess may be so poor that only the shortest runs survive it. */
            const bool may_shorten =
                self->standings[index].horizon == 0 && standing.horizon / 2 > n;
            standing.horizon = may_shorten ? standing.horizon / 2 : 0;
            continue;
        }
        nnl_stage_descend(stage, RACE_STEPS, 3e-3, 1);
        self->standings[index] = copy_of(fit, standing, arena);
        for (size_t j = 0; j < fit.unknowns.count; j++) {
            const nnl_unknown *unknown = &self->fit.unknowns.items[j];
            self->standings[index].weights[j] =
                nnl_unknown_weight(unknown, stage->segments[0].point[unknown->slot]);
        }
        nnl_arena_free(brief);
        standing.horizon = next_horizon(&standing, 4, self->last_horizon);
    }
    return NNL_OK;
}

static double score_at(const race *self, nnl_box_standing standing, size_t horizon) {
    if (horizon == standing.horizon) {
        return nnl_box_score(self->fit.box, &standing);
    }
    nnl_arena *brief = nnl_arena_within(self->fit.task->arena);
    standing = copy_of(self->fit, standing, brief);
    standing.horizon = horizon;
    const double score = nnl_stage_new(self->fit, self->records, &standing, self->rows, brief)
                             ? nnl_box_score(self->fit.box, &standing)
                             : INFINITY;
    nnl_arena_free(brief);
    return score;
}

/* They meet on the shorter one's runs, for which it was fitted, so it must win clearly. Of two that
 * fit alike, the earlier is nearer to the user's values. */
static bool beats(const race *self, nnl_box_standing challenger, nnl_box_standing holder) {
    if (challenger.horizon == 0 || holder.horizon == 0) {
        return challenger.horizon > 0;
    }
    const size_t horizon =
        challenger.horizon < holder.horizon ? challenger.horizon : holder.horizon;
    const double margin = challenger.horizon == holder.horizon ? 1e-3
                          : challenger.horizon == horizon      ? CLEARLY_BETTER
                                                               : -CLEARLY_BETTER;
    return score_at(self, challenger, horizon) < score_at(self, holder, horizon) - margin;
}

nnl_status nnl_box_race(nnl_box_fit fit, const nnl_dataset *records, nnl_box_standing *winner,
                        nnl_error *err) {
    nnl_arena *arena = fit.task->arena;
    const size_t starts = efforts[fit.task->effort].starts;
    const size_t rows = efforts[fit.task->effort].rows;
    const size_t longest = nnl_dataset_longest(records);
    nnl_box rough = *fit.box;
    rough.tolerance = RACE_TOLERANCE;
    fit.box = &rough;
    race self = {fit, records, rows, longest <= rows ? longest : rows / 4,
                 NNL_NEW(arena, nnl_box_standing, starts)};
    /* Dear runs are allowed only if no start does without. */
    const double allowances[] = {RACE_ALLOWANCE, rough.allowance};
    *winner = (nnl_box_standing){0};
    for (size_t round = 0; round < NNL_COUNT(allowances) && winner->horizon == 0; round++) {
        const size_t count = round == 0 ? starts : 2;
        rough.allowance = allowances[round];
        NNL_TRY(nnl_jobs_run((nnl_jobs){run_start, &self, count, fit.task->threads}, arena, err));
        for (size_t i = 0; i < count; i++) {
            *winner = beats(&self, self.standings[i], *winner) ? self.standings[i] : *winner;
        }
    }
    return NNL_OK;
}

nnl_stage *nnl_box_finish(nnl_box_fit fit, const nnl_dataset *records, nnl_box_standing standing) {
    nnl_arena *arena = fit.task->arena;
    const size_t last = nnl_dataset_longest(records);
    nnl_stage *finished = nullptr;
    const size_t shorter = standing.horizon;
    const size_t longer = next_horizon(&standing, 8, last);
    for (standing.horizon = longer > 0 ? longer : shorter; standing.horizon > 0;) {
        nnl_box_standing *own = NNL_NEW(arena, nnl_box_standing, 1);
        *own = copy_of(fit, standing, arena);
        nnl_stage *stage = nnl_stage_new(fit, records, own, SIZE_MAX, arena);
        if (!stage) {
            standing.horizon = finished || standing.horizon < 8 ? 0 : standing.horizon / 2;
            continue;
        }
        /* A thousandth of what fitting one more unknown gains by chance. */
        const double enough = 1e-3 / (double)stage->rows;
        nnl_stage_descend(stage, FINAL_STEPS, own->horizon < last ? sqrt(enough) : enough,
                          fit.task->threads);
        standing = *own;
        standing.horizon = next_horizon(own, 8, last);
        if (standing.horizon == 0 && own->horizon < last) {
            nnl_stage_descend(stage, FINAL_STEPS, enough, fit.task->threads);
        }
        finished = stage;
    }
    return finished;
}

bool nnl_stage_is_cut_short(const nnl_stage *stage) {
    return stage->standing->horizon < nnl_dataset_longest(stage->records);
}
