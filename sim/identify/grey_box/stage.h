/* One stage of a fit: the records cut into segments of one length, and the descent on their
 * free-run errors. The segments' states are projected out (variable projection), so the descent
 * sees only the unknowns, and the work grows linearly with the rows. */
#ifndef NNL_SIM_IDENTIFY_GREY_BOX_STAGE_H
#define NNL_SIM_IDENTIFY_GREY_BOX_STAGE_H

#include "nn/dynamic/identification.h"
#include "sim/identify/grey_box/shooting.h"

typedef struct {
    const nnl_box *box;
    nnl_unknowns unknowns;
    const nnl_identification *task;
} nnl_box_fit;

/* Where a fit stands. */
typedef struct {
    double *weights;   /* of the unknowns */
    double *variances; /* of each output's scaled errors; they weigh the next descent's */
    size_t horizon;    /* the segments' length at the most */
    double growth;     /* of a change in the state: the logarithm of its factor in one row */
} nnl_box_standing;

typedef struct {
    nnl_box_fit fit;
    const nnl_dataset *records;
    nnl_box_standing *standing;
    nnl_segment *segments;
    size_t n_segments, rows;
    double *follows, *transitions; /* for each segment, as in nnl_shooter */
    double *output_weights;
    nnl_shooter *shooter;
    nnl_arena *arena;
} nnl_stage;

/* Takes evenly spread segments of about `most_rows` in all, and fits their states. nullptr if the
 * plant cannot be run through one of them. */
nnl_stage *nnl_stage_new(nnl_box_fit fit, const nnl_dataset *records, nnl_box_standing *standing,
                         size_t most_rows, nnl_arena *arena);

/* Until a step gains less than the share `enough` of the loss. Updates the standing. */
void nnl_stage_descend(nnl_stage *self, size_t most_steps, double enough, size_t threads);

/* The mean logarithm of the outputs' variances, which a normal likelihood has least. */
double nnl_box_score(const nnl_box *box, const nnl_box_standing *standing);

#endif
