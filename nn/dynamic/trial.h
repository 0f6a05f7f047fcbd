/* Judging rival models on rows that their training never saw. */
#ifndef NNL_NN_DYNAMIC_TRIAL_H
#define NNL_NN_DYNAMIC_TRIAL_H

#include "nn/dynamic/identification.h"

/* An unstable plant can be followed without feedback for only about so many rows. */
enum { NNL_SHORT_RUN = 10 };

typedef struct {
    nnl_dataset training, held_back; /* without stretches, if nothing is held back */
    nnl_dataset judged; /* enough of the held-back rows, or else of the training rows */
} nnl_trial;

/* Holds back the `index`th share from the end of each record: the task's share, or a quarter. It
 * holds nothing back if that would leave under `least_rows` to train on. */
nnl_trial nnl_trial_new(const nnl_identification *task, size_t index, size_t least_rows,
                        nnl_arena *arena);

typedef struct {
    size_t rows;      /* at most so many are scored in a piece */
    size_t lead;      /* each starts with so many unscored, or its record's warm-up if longer */
    size_t most_rows; /* beyond about so many in all, evenly spread pieces stand for the rest */
} nnl_cutting;

/* A view of the records in pieces. */
nnl_dataset nnl_records_cut(const nnl_dataset *records, nnl_cutting cutting, nnl_arena *arena);

/* The mean squared free-run error; with `is_short`, over runs of NNL_SHORT_RUN rows. */
double nnl_trial_error(const nnl_dynamic *model, const nnl_dataset *rows, bool is_short,
                       nnl_arena *arena);

/* Whether a model that has learned from all the records may replace the one that was judged. */
bool nnl_refit_holds(const nnl_dynamic *refit, const nnl_dynamic *judged,
                     const nnl_dataset *records, bool is_unstable, nnl_arena *arena);

/* Notes the model as a fold of the result, if the trial holds rows back. */
void nnl_trial_note(const nnl_trial *trial, const nnl_dynamic *model, nnl_identified *result,
                    nnl_arena *arena);

/* Makes the linear model the result, and says why. */
void nnl_fall_back(const nnl_identified *linear, const char *reason, nnl_identified *result,
                   nnl_arena *arena);

/* One of three amounts, by the task's effort. */
static inline size_t nnl_by_effort(const nnl_identification *task, size_t quick, size_t normal,
                                   size_t lengthy) {
    return task->effort == NNL_EFFORT_QUICK  ? quick
           : task->effort == NNL_EFFORT_LONG ? lengthy
                                             : normal;
}

#endif
