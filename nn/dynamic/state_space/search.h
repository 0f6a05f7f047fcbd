/* What the linear and the neural search share: the folds, the budget, and lessons side by side. */
#ifndef NNL_NN_DYNAMIC_STATE_SPACE_SEARCH_H
#define NNL_NN_DYNAMIC_STATE_SPACE_SEARCH_H

#include "nn/dynamic/identification.h"
#include "nn/dynamic/state_space/learner.h"

/* Each 0, NaN or empty where the search chooses. */
typedef struct {
    size_t order, horizon;
    nnl_vector delay;
    int feedthrough; /* an index of nnl_feedthrough_choices */
    size_t hidden, members;
    double penalty;
} nnl_search_settings;

enum { NNL_FEEDTHROUGH_AUTO, NNL_FEEDTHROUGH_NEVER, NNL_FEEDTHROUGH_ALWAYS };

/* Rows to learn from, and rows to be judged on, of which there may be none. */
typedef struct {
    nnl_dataset training, held_back;
    nnl_segments brief, cut; /* short segments to begin on, and long ones */
} nnl_course;

typedef struct {
    const nnl_identification *task;
    const nnl_search_settings *given;
    nnl_course *folds;
    size_t n_folds;
    nnl_course whole;
    double time_scale; /* the samples in which the slowest output forgets itself */
    double most_whitening;
    size_t length; /* of a long segment */
    double budget; /* of work, for a neural search */
} nnl_search;

nnl_search nnl_search_new(const nnl_identification *task, const nnl_search_settings *given);

static inline bool nnl_course_holds_back(const nnl_course *course) {
    return course->held_back.n_stretches > 0;
}

enum { NNL_MOST_LESSONS = 32 };

typedef struct {
    const nnl_course *course;
    nnl_learner learner;

    /* Its next lesson, which ends at either limit. */
    size_t steps;
    double work;
    bool begins_briefly;

    nnl_learner best; /* as it was at its lowest score */
    double held_loss;
    double independent; /* how many of its held-back errors are */
    double score;       /* of the training and held-back rows alike; infinite if it misbehaves */
    /* It has a free pole where the records cannot tell that from an integrator. A model can then
     * use the integral as a clock, and replay a repeating experiment. */
    bool is_suspect;
    double merit; /* its score, with the handicap for its size */
    nnl_curve_point curve[NNL_MOST_LESSONS];
    size_t n_points;
} nnl_entrant;

/* It takes over the learner. */
nnl_entrant *nnl_entrant_new(const nnl_course *course, nnl_learner learner, nnl_arena *arena);

typedef struct {
    nnl_entrant **items;
    size_t count;
} nnl_entrants;

void nnl_entrants_add(nnl_entrants *self, nnl_entrant *entrant, nnl_arena *arena);

/* The best first. Returns how many independent errors the lowest score rests on: the fewer, the
 * more a small model is preferred. */
double nnl_entrants_rank(nnl_entrants self);

/* How many of a ranked field cannot be told from the first, up to `most`. */
size_t nnl_entrants_leaders(nnl_entrants self, double independent, size_t most);

/* Gives each its lesson, and judges it. */
nnl_status nnl_search_teach(const nnl_search *self, nnl_entrants entrants, nnl_error *err);

/* Gives the entrants' best members their final estimators and bounds, and makes a model of them. */
nnl_status nnl_search_assemble(const nnl_search *self, nnl_entrants entrants, nnl_dynamic *model,
                               nnl_error *err);

typedef struct {
    double loss;        /* the mean squared free-run error */
    double independent; /* how many of those errors are */
} nnl_mark;

nnl_mark nnl_search_mark(const nnl_search *self, const nnl_dynamic *model, const nnl_dataset *rows,
                         nnl_arena *arena);

#endif
