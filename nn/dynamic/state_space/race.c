#include "nn/dynamic/state_space/race.h"

#include "nn/dynamic/state_space/ensemble.h"
#include "nn/dynamic/state_space/shooting.h"
#include <string.h>

enum { FIRST_STEPS = 30, FEWEST_IN_FIELD = 4, MOST_WEIGHTS = 1500, ERRORS_PER_WEIGHT = 3 };

typedef struct {
    const nnl_search *search;
    nnl_rng rng;
    nnl_arena *arena;
} race;

static double draw_log(race *self, double low, double high) {
    return exp(nnl_rng_uniform(&self->rng, log(low), log(high)));
}

static bool draw_chance(race *self, double chance) {
    return nnl_rng_uniform(&self->rng, 0, 1) < chance;
}

static size_t order_of(const nnl_entrant *entrant) {
    return nnl_member_order(&entrant->best.member);
}

/* The better a linear model, the likelier; but each order has one chance in all, however many of
 * its guesses agree. */
static const nnl_entrant *draw_base(race *self, nnl_entrants bases) {
    const nnl_entrant *drawn = NULL;
    double total = 0;
    for (size_t i = 0; i < bases.count && isfinite(bases.items[i]->score); i++) {
        const nnl_entrant *base = bases.items[i];
        double chance = pow((bases.items[0]->merit + 1e-12) / (base->merit + 1e-12), 1.5);
        for (size_t j = 0; j < i; j++) {
            const nnl_entrant *better = bases.items[j];
            chance /= order_of(better) == order_of(base) &&
                              better->best.integrates == base->best.integrates
                          ? 2
                          : 1;
        }
        chance *= order_of(base) == 1 ? 0.3 : order_of(base) > 6 ? 0.5 : 1;
        total += chance;
        drawn = draw_chance(self, chance / total) ? base : drawn;
    }
    return drawn;
}

/* How many units of about this size the rows can determine, and Levenberg-Marquardt afford. */
static double room_for_units(const nnl_entrant *entrant) {
    const nnl_state_space *net = &entrant->best.member.net;
    const nnl_dataset *rows = &entrant->course->training;
    const double errors = (double)(nnl_dataset_scored_rows(rows) * rows->n_targets);
    const double weights = nnl_min(MOST_WEIGHTS, errors / ERRORS_PER_WEIGHT);
    const double units = (weights - (double)nnl_state_space_size(net)) /
                         (double)(net->advance.n_in + 1 + net->advance.n_out);
    return nnl_min(units, NNL_MOST_UNITS - (double)(net->advance.n_units + net->output.n_units));
}

static nnl_entrant *descendant(race *self, const nnl_entrant *parent, size_t units,
                               double output_share) {
    const size_t output_units =
        (size_t)(output_share * (double)units + nnl_rng_uniform(&self->rng, 0, 1));
    nnl_entrant *child =
        nnl_entrant_new(parent->course,
                        nnl_learner_widen(&parent->best,
                                          (nnl_new_units){units - output_units, output_units,
                                                          draw_log(self, 0.5, 3)},
                                          &self->rng, self->arena),
                        self->arena);
    memcpy(child->curve, parent->curve, sizeof child->curve);
    child->n_points = parent->n_points;
    child->is_suspect = parent->is_suspect;
    return child;
}

static nnl_entrant *newcomer(race *self, const nnl_entrant *base) {
    const nnl_search_settings *given = self->search->given;
    const double most = nnl_clamp(room_for_units(base), 2, 16);
    const size_t units = given->hidden > 0
                             ? given->hidden
                             : (size_t)lround(draw_log(self, nnl_min(3, most / 2), most));
    nnl_entrant *entrant = descendant(self, base, units,
                                      base->best.integrates     ? 0.05
                                      : draw_chance(self, 0.25) ? 0.6
                                                                : 0.2);
    entrant->learner.penalty = isnan(given->penalty) ? draw_log(self, 0.1, 100) : given->penalty;
    entrant->learner.sparsity = draw_chance(self, 0.5);
    entrant->learner.whitening = draw_chance(self, base->best.integrates      ? 0.9
                                                   : base->best.whitening > 0 ? 0.3
                                                                              : 0)
                                     ? self->search->most_whitening
                                     : 0;
    entrant->learner.rows = 0;
    entrant->begins_briefly = draw_chance(self, self->search->time_scale > 64 ? 0.8 : 0.3);
    return entrant;
}

/* More units, or another penalty. */
static nnl_entrant *variation(race *self, const nnl_entrant *parent) {
    const nnl_search_settings *given = self->search->given;
    const nnl_state_space *net = &parent->best.member.net;
    const double more = nnl_min(2 + 0.4 * (double)(net->advance.n_units + net->output.n_units),
                                room_for_units(parent));
    const bool overfits = parent->held_loss > 2 * parent->best.loss;
    const bool widens = given->hidden == 0 && more >= 1 && draw_chance(self, overfits ? 0.25 : 0.8);
    nnl_entrant *child = descendant(self, parent, widens ? (size_t)more : 0, 0.2);
    if (isnan(given->penalty) && (!widens || !overfits)) {
        child->learner.penalty *= overfits && draw_chance(self, 0.7) ? 6 : 0.25;
    }
    return child;
}

/* Where the held-back rows can tell little, it is better to average many than to pick a few. */
static size_t most_winners(const race *self, double independent) {
    const double in_all = nnl_clamp(60 / sqrt(independent), 3, 20);
    return (size_t)nnl_max(3, ceil(in_all / pow((double)self->search->n_folds, 0.75)));
}

/* The places of the worst go to variations of the best, or where that would only fit the held-back
 * rows, to newcomers. */
static void thin_out(race *self, nnl_entrants *field, nnl_entrants bases, bool renews) {
    const double independent = nnl_entrants_rank(*field);
    const size_t winners = most_winners(self, independent);
    const size_t least = winners + (winners + 2) / 3;
    const size_t size = field->count / 2 > least ? field->count / 2 : least;
    const size_t most_kept = renews ? size - (size + 2) / 4 : size;
    field->count = most_kept < field->count ? most_kept : field->count;
    for (size_t i = 0, kept = field->count; renews && i < (size + 2) / 4 && i < kept; i++) {
        const bool varies = isfinite(field->items[i]->score) && independent > 10;
        nnl_entrant *next =
            varies ? variation(self, field->items[i]) : newcomer(self, draw_base(self, bases));
        nnl_entrants_add(field, next, self->arena);
    }
}

/* Newcomers, until their first lessons would take this much work. */
static nnl_entrants draw_field(race *self, nnl_entrants bases, double work, size_t most) {
    nnl_entrants field = {0};
    nnl_entrants_rank(bases);
    while (isfinite(bases.items[0]->score) && field.count < most &&
           (work > 0 || field.count < FEWEST_IN_FIELD)) {
        nnl_entrant *entrant = newcomer(self, draw_base(self, bases));
        nnl_entrants_add(&field, entrant, self->arena);
        work -=
            FIRST_STEPS * nnl_shooting_step_work(&entrant->learner.member, &entrant->course->cut);
    }
    return field;
}

static void show(const nnl_search *search, const nnl_entrants *fields, size_t round) {
    const nnl_progress *progress = &search->task->progress;
    const nnl_entrant *leader = fields[0].count > 0 ? fields[0].items[0] : NULL;
    if (progress->on_epoch && leader) {
        progress->on_epoch(progress->context, (nnl_curve_point){round + 1, sqrt(leader->best.loss),
                                                                sqrt(leader->held_loss)});
    }
}

nnl_status nnl_race(const nnl_search *search, const nnl_entrants *bases, double budget,
                    nnl_entrants *fields, nnl_error *err) {
    static const struct {
        size_t rounds, most_in_field;
    } efforts[] = {
        [NNL_EFFORT_QUICK] = {3, 12}, [NNL_EFFORT_NORMAL] = {6, 48}, [NNL_EFFORT_LONG] = {10, 200}};
    const nnl_identification *task = search->task;
    const size_t rounds = (size_t)(double)efforts[task->effort].rounds;
    race self = {search, {task->seed}, task->arena};
    /* The first round, which has to find the promising few, has a double share. */
    const double share = budget / (double)(rounds + 1);
    for (size_t i = 0; i < search->n_folds; i++) {
        fields[i] = draw_field(&self, bases[i], 2 * share / (double)search->n_folds,
                               efforts[task->effort].most_in_field);
    }
    for (size_t round = 0; round < rounds && !nnl_identification_is_interrupted(task); round++) {
        nnl_entrants all = {0};
        for (size_t i = 0; i < search->n_folds; i++) {
            if (round > 0) {
                thin_out(&self, &fields[i], bases[i], round > 1);
            }
            for (size_t j = 0; j < fields[i].count; j++) {
                nnl_entrants_add(&all, fields[i].items[j], task->arena);
            }
        }
        for (size_t i = 0; i < all.count; i++) {
            all.items[i]->steps = FIRST_STEPS * (round + 1);
            all.items[i]->work = (round == 0 ? 4 : 1) * share / (double)all.count;
        }
        NNL_TRY(nnl_search_teach(search, all, err));
        for (size_t i = 0; i < search->n_folds; i++) {
            nnl_entrants_rank(fields[i]);
        }
        show(search, fields, round);
    }
    for (size_t i = 0; i < search->n_folds; i++) {
        const double independent = nnl_entrants_rank(fields[i]);
        fields[i].count =
            nnl_entrants_leaders(fields[i], independent, most_winners(&self, independent));
    }
    return NNL_OK;
}
