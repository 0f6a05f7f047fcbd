#include "nn/dynamic/state_space/race.h"

#include "nn/dynamic/state_space/ensemble.h"
#include "nn/dynamic/state_space/shooting.h"
#include "nn/dynamic/trial.h"
#include <string.h>

enum {
    FIRST_STEPS = 30,
    FEWEST_WINNERS = 3,
    MOST_WINNERS = 20,
    MOST_FIRST_UNITS = 16,
    MOST_WEIGHTS = 1500,
    ERRORS_PER_WEIGHT = 3,
    FEWEST_ERRORS_TO_VARY = 10, /* independent ones; with fewer, variations would only fit those */
};

static constexpr double TIE =
    1.03; /* the ratio of scores within which two linear models are as good */

typedef struct {
    const nnl_model_search *search;
    nnl_rng rng;
    nnl_arena *arena;
} race;

static double draw_log(race *self, double low, double high) {
    return exp(nnl_rng_uniform(&self->rng, log(low), log(high)));
}

static bool draw_chance(race *self, double chance) {
    return nnl_rng_uniform(&self->rng, 0, 1) < chance;
}

static size_t dead_time_of(const nnl_entrant *entrant) {
    return nnl_member_longest_delay(&entrant->best.member);
}

/* A nonlinearity can hide an input's first small effects from every linear model, and a network
 * can never make up for too long a dead time. */
static bool needs_no_dead_time(const nnl_entrant *base, nnl_entrants bases) {
    for (size_t i = 0; i < bases.count; i++) {
        const nnl_entrant *other = bases.items[i];
        if (dead_time_of(other) < dead_time_of(base) && other->score < TIE * base->score &&
            nnl_entrant_order(other) <= nnl_entrant_order(base) + 1) {
            return true;
        }
    }
    return false;
}

/* A score that rests on few independent errors is mostly luck. Then size decides, since spare
 * states would learn the experiment and not the plant. */
static double promise_of(const nnl_entrant *base, nnl_entrants bases) {
    const nnl_entrant *best = bases.items[0];
    const size_t order = nnl_entrant_order(base);
    const double luck = 1 / (1 + best->held.independent / 3);
    const double scores =
        nnl_max(best->score, NNL_EXACT_LOSS) / nnl_max(base->score, NNL_EXACT_LOSS);
    const double usual =
        order == 1 ? 0.3 : (order > 6 ? 0.5 : 1) * pow(2 / (double)order, 3 * luck);
    return pow(best->merit / base->merit / pow(scores, luck), 1.5) * usual *
           (needs_no_dead_time(base, bases) ? 0.1 : 1);
}

/* The better a linear model, the likelier; but a form gains little by having many guesses. */
static const nnl_entrant *draw_base(race *self, nnl_entrants bases) {
    const nnl_entrant *drawn = bases.items[0];
    double total = 0;
    for (size_t i = 0; i < bases.count && isfinite(bases.items[i]->score); i++) {
        const nnl_entrant *base = bases.items[i];
        const size_t order = nnl_entrant_order(base);
        double chance = promise_of(base, bases);
        for (size_t j = 0; j < i; j++) {
            const bool is_alike = nnl_entrant_order(bases.items[j]) == order &&
                                  dead_time_of(bases.items[j]) == dead_time_of(base) &&
                                  bases.items[j]->best.integrates == base->best.integrates;
            chance /= is_alike ? 2 : 1;
        }
        total += chance;
        drawn = draw_chance(self, chance / total) ? base : drawn;
    }
    return drawn;
}

/* How many more units the rows can determine, and Levenberg-Marquardt afford. */
static double room_for_units(const nnl_entrant *entrant) {
    const nnl_state_space *net = &entrant->best.member.net;
    const nnl_dataset *rows = &entrant->course->training;
    const double errors = (double)(nnl_dataset_scored_rows(rows) * rows->n_targets);
    const double weights = nnl_min(MOST_WEIGHTS, errors / ERRORS_PER_WEIGHT);
    const double units = (weights - (double)nnl_state_space_size(net)) /
                         (double)(net->advance.n_in + 1 + net->advance.n_out);
    return nnl_min(units, NNL_MOST_UNITS - (double)nnl_member_units(&entrant->best.member));
}

static nnl_entrant *descendant(race *self, const nnl_entrant *parent, size_t units,
                               double output_share) {
    const size_t output_units =
        (size_t)(output_share * (double)units + nnl_rng_uniform(&self->rng, 0, 1));
    const nnl_new_units more = {units - output_units, output_units, draw_log(self, 0.5, 3)};
    nnl_entrant *child = nnl_entrant_new(
        parent->course, nnl_learner_widen(&parent->best, more, &self->rng, self->arena),
        self->arena);
    memcpy(child->curve, parent->curve, sizeof child->curve);
    child->n_points = parent->n_points;
    child->is_suspect = parent->is_suspect;
    return child;
}

static nnl_entrant *newcomer(race *self, nnl_entrants bases) {
    const nnl_model_search_settings *given = self->search->given;
    const nnl_entrant *base = draw_base(self, bases);
    const double most = nnl_clamp(room_for_units(base), 2, MOST_FIRST_UNITS);
    const size_t units = given->hidden > 0
                             ? given->hidden
                             : (size_t)lround(draw_log(self, nnl_min(3, most / 2), most));
    /* An integral leaves its range, where a bent output would be a guess; and it sums up every
     * disturbance. */
    const bool integrates = base->best.integrates;
    const double output_share = integrates ? 0.05 : draw_chance(self, 0.25) ? 0.6 : 0.2;
    const double whitening_chance = integrates ? 0.9 : base->best.whitening > 0 ? 0.3 : 0;
    nnl_entrant *entrant = descendant(self, base, units, output_share);
    nnl_learner *learner = &entrant->learner;
    learner->penalty = isnan(given->penalty) ? draw_log(self, 0.1, 100) : given->penalty;
    learner->is_sparse = draw_chance(self, 0.5);
    learner->whitening =
        draw_chance(self, whitening_chance) ? nnl_model_search_whitening(self->search) : 0;
    learner->rows = 0;
    entrant->begins_briefly = draw_chance(self, nnl_model_search_is_slow(self->search) ? 0.8 : 0.3);
    return entrant;
}

/* More units, or another penalty. */
static nnl_entrant *variation(race *self, const nnl_entrant *parent) {
    const nnl_model_search_settings *given = self->search->given;
    const double more =
        nnl_min(2 + 0.4 * (double)nnl_member_units(&parent->best.member), room_for_units(parent));
    const bool overfits = parent->held.loss > 2 * parent->best.loss;
    const bool widens = given->hidden == 0 && more >= 1 && draw_chance(self, overfits ? 0.25 : 0.8);
    nnl_entrant *child = descendant(self, parent, widens ? (size_t)more : 0, 0.2);
    if (isnan(given->penalty) && (!widens || !overfits)) {
        child->learner.penalty *= overfits && draw_chance(self, 0.7) ? 6 : 0.25;
    }
    return child;
}

/* Where the held-back rows can tell little, it is better to average many than to pick a few. */
static size_t most_winners(const race *self, double independent) {
    const double in_all = nnl_min(3 * MOST_WINNERS / sqrt(independent), MOST_WINNERS);
    return (size_t)nnl_max(FEWEST_WINNERS, ceil(in_all / pow((double)self->search->n_folds, 0.75)));
}

/* Halves the field, down to a few more than will win. With `renews`, a quarter of that is new. */
static void thin_out(race *self, nnl_entrants *field, nnl_entrants bases, bool renews) {
    const double independent = nnl_entrants_rank(*field);
    const size_t winners = most_winners(self, independent);
    const size_t least = winners + (winners + 2) / 3;
    const size_t size = field->count / 2 > least ? field->count / 2 : least;
    const size_t n_new = renews ? (size + 2) / 4 : 0;
    const size_t kept = field->count = size - n_new < field->count ? size - n_new : field->count;
    for (size_t i = 0; i < n_new && i < kept; i++) {
        const bool varies = isfinite(field->items[i]->score) && independent > FEWEST_ERRORS_TO_VARY;
        nnl_entrant *next = varies ? variation(self, field->items[i]) : newcomer(self, bases);
        nnl_entrants_add(field, next, self->arena);
    }
}

/* Newcomers, until their first lessons would take this much work. */
static nnl_entrants draw_field(race *self, nnl_entrants bases, double work) {
    const size_t most = nnl_by_effort(self->search->task, 12, 48, 200);
    nnl_entrants field = {0};
    nnl_entrants_rank(bases);
    while (isfinite(bases.items[0]->score) && field.count < most &&
           (work > 0 || field.count <= FEWEST_WINNERS)) {
        nnl_entrant *entrant = newcomer(self, bases);
        nnl_entrants_add(&field, entrant, self->arena);
        work -=
            FIRST_STEPS * nnl_shooting_step_work(&entrant->learner.member, &entrant->course->cut);
    }
    return field;
}

static nnl_status run_round(const race *self, const nnl_entrants *fields, size_t steps, double work,
                            nnl_error *err) {
    nnl_entrants all = {0};
    for (size_t i = 0; i < self->search->n_folds; i++) {
        for (size_t j = 0; j < fields[i].count; j++) {
            nnl_entrants_add(&all, fields[i].items[j], self->arena);
        }
    }
    for (size_t i = 0; i < all.count; i++) {
        all.items[i]->steps = steps;
        all.items[i]->work = work / (double)all.count;
    }
    NNL_TRY(nnl_model_search_teach(self->search, all, err));
    nnl_entrants_rank(fields[0]);
    if (fields[0].count > 0) {
        nnl_model_search_show(self->search, fields[0].items[0]);
    }
    return NNL_OK;
}

nnl_status nnl_race(const nnl_model_search *search, const nnl_entrants *bases, double budget,
                    nnl_entrants *fields, nnl_error *err) {
    const nnl_identification *task = search->task;
    const size_t rounds = nnl_by_effort(task, 3, 6, 10);
    race self = {search, {task->seed}, task->arena};
    /* The first round has to find the promising few. It is planned for a double share, and a large
     * entrant may take twice its part of that. */
    const double share = budget / (double)(rounds + 1);
    for (size_t i = 0; i < search->n_folds; i++) {
        fields[i] = draw_field(&self, bases[i], 2 * share / (double)search->n_folds);
    }
    for (size_t round = 0; round < rounds && !nnl_identification_is_interrupted(task); round++) {
        for (size_t i = 0; round > 0 && i < search->n_folds; i++) {
            thin_out(&self, &fields[i], bases[i], round > 1);
        }
        NNL_TRY(run_round(&self, fields, FIRST_STEPS * (round + 1), round == 0 ? 4 * share : share,
                          err));
    }
    for (size_t i = 0; i < search->n_folds; i++) {
        const double independent = nnl_entrants_rank(fields[i]);
        fields[i] = nnl_entrants_leaders(fields[i], independent, most_winners(&self, independent));
    }
    return NNL_OK;
}
