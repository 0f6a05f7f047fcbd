/* What the linear and the neural search share: folds, dead times and the budget, all from the
 * records' own size and pace. */
#ifndef NNL_NN_DYNAMIC_STATE_SPACE_COURSE_H
#define NNL_NN_DYNAMIC_STATE_SPACE_COURSE_H

#include "nn/dynamic/identification.h"
#include "nn/dynamic/state_space/segments.h"

/* Each 0, NaN or empty where the search chooses. */
typedef struct {
    size_t order, horizon;
    nnl_vector delay;
    enum { NNL_FEEDTHROUGH_AUTO, NNL_FEEDTHROUGH_NEVER, NNL_FEEDTHROUGH_ALWAYS } feedthrough;
    size_t hidden, members;
    double penalty;
} nnl_model_search_settings;

/* Rows to learn from, and rows to be judged on, of which there may be none. */
typedef struct {
    nnl_dataset training, held_back;
    nnl_segments brief, cut; /* short segments to begin on, and long ones */
} nnl_course;

static inline bool nnl_course_holds_back(const nnl_course *course) {
    return course->held_back.n_stretches > 0;
}

enum { NNL_MOST_TIMINGS = 3 };

typedef struct {
    const nnl_identification *task;
    const nnl_model_search_settings *given;
    nnl_course *folds, *whole; /* the one fold is the whole, if nothing is held back */
    size_t n_folds;

    /* Each input's: as given; or those that the records show, and shorter ones in case that is too
     * much. */
    const size_t *delays[NNL_MOST_TIMINGS];
    size_t n_timings;
    bool feedthrough;

    size_t horizon;    /* 0, or the longest run that an unstable plant can be followed for */
    double time_scale; /* the samples in which the slowest output forgets itself */
    size_t length;     /* of a long segment */
    double budget;     /* of work, for a neural search */
} nnl_model_search;

nnl_status nnl_model_search_begin(const nnl_identification *task,
                                  const nnl_model_search_settings *given, nnl_model_search *search,
                                  nnl_error *err);

/* What an error of this pace may keep from one sample to the next. */
static inline double nnl_model_search_whitening(const nnl_model_search *self) {
    return 1 - 1 / (self->time_scale > 10 ? self->time_scale : 10);
}

/* Whether long runs from a first guess would stray before they could teach anything. */
static inline bool nnl_model_search_is_slow(const nnl_model_search *self) {
    return self->time_scale > 64;
}

#endif
