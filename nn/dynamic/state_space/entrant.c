#include "nn/dynamic/state_space/entrant.h"

static constexpr double WEIGHTS_PER_ERROR =
    5.0;                                     /* so many for each independent error double a score */
static constexpr double SUSPECT_SIZE = 30.0; /* times its own */
static constexpr double WORST_LEADER = 10.0; /* times the best merit, however few the errors */

nnl_entrant *nnl_entrant_new(const nnl_course *course, nnl_learner learner, nnl_arena *arena) {
    nnl_entrant *self = NNL_NEW(arena, nnl_entrant, 1);
    self->course = course;
    self->learner = learner;
    self->best = nnl_learner_copy(&learner, arena);
    self->held = (nnl_mark){INFINITY, 1};
    self->work = self->score = INFINITY;
    return self;
}

void nnl_entrants_add(nnl_entrants *self, nnl_entrant *entrant, nnl_arena *arena) {
    *NNL_PUSH(arena, nnl_entrant *, self->items, self->count) = entrant;
}

/* By insertion, which keeps ties in their order. */
double nnl_entrants_rank(nnl_entrants self) {
    double lowest = INFINITY;
    double independent = 1;
    for (size_t i = 0; i < self.count; i++) {
        independent = self.items[i]->score < lowest ? self.items[i]->held.independent : independent;
        lowest = nnl_min(self.items[i]->score, lowest);
    }
    for (size_t i = 0; i < self.count; i++) {
        nnl_entrant *moved = self.items[i];
        const double size = (double)nnl_state_space_size(&moved->best.member.net) *
                            (moved->is_suspect ? SUSPECT_SIZE : 1);
        moved->merit =
            nnl_max(moved->score, NNL_EXACT_LOSS) * (1 + size / (WEIGHTS_PER_ERROR * independent));
        size_t place = i;
        for (; place > 0 && self.items[place - 1]->merit > moved->merit; place--) {
            self.items[place] = self.items[place - 1];
        }
        self.items[place] = moved;
    }
    return independent;
}

/* The logarithm of a mean square over n independent errors varies by sqrt(2 / n). Where many
 * are wanted, the very best may only be lucky, and so do not set the bar. */
nnl_entrants nnl_entrants_leaders(nnl_entrants self, double independent, size_t most) {
    const double worst = nnl_min(exp(0.05 + 3 * sqrt(2 / independent)), WORST_LEADER);
    size_t count = 0;
    while (count < self.count && count < most && isfinite(self.items[count]->score) &&
           self.items[count]->merit <=
               worst * self.items[count < most / 4 ? count : most / 4]->merit) {
        count++;
    }
    return (nnl_entrants){self.items, count};
}
