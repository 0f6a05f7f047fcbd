/* A learner in a search, with its marks. */
#ifndef NNL_NN_DYNAMIC_STATE_SPACE_ENTRANT_H
#define NNL_NN_DYNAMIC_STATE_SPACE_ENTRANT_H

#include "nn/dynamic/state_space/course.h"
#include "nn/dynamic/state_space/learner.h"

enum { NNL_MOST_LESSONS = 32 };

typedef struct {
    double loss;        /* the mean squared free-run error */
    double independent; /* how many of those errors are */
} nnl_mark;

typedef struct {
    const nnl_course *course;
    nnl_learner learner;

    /* Its next lesson, which ends at either limit. */
    size_t steps;
    double work;
    bool begins_briefly;

    nnl_learner best; /* as it was at its lowest score */
    nnl_mark held;    /* of that, on the held-back rows, or without any on the training rows */
    double score;     /* the mean of its two losses; infinite until it has behaved */
    double merit;     /* the score with a handicap for its size, once ranked */
    /* It has a free pole where the records cannot tell that from an integrator. A model can then
     * use the integral as a clock, and replay a repeating experiment. */
    bool is_suspect;
    nnl_curve_point curve[NNL_MOST_LESSONS];
    size_t n_points;
} nnl_entrant;

/* It takes over the learner. */
nnl_entrant *nnl_entrant_new(const nnl_course *course, nnl_learner learner, nnl_arena *arena);

static inline size_t nnl_entrant_order(const nnl_entrant *self) {
    return nnl_member_order(&self->best.member);
}

typedef struct {
    nnl_entrant **items;
    size_t count;
} nnl_entrants;

void nnl_entrants_add(nnl_entrants *self, nnl_entrant *entrant, nnl_arena *arena);

/* The best first. Returns how many independent errors the lowest score rests on: the fewer, the
 * more a small model is preferred. */
double nnl_entrants_rank(nnl_entrants self);

/* Those of a ranked field that so many errors cannot tell from the best, up to `most`. */
nnl_entrants nnl_entrants_leaders(nnl_entrants self, double independent, size_t most);

#endif
