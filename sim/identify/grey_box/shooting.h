/* Free runs over a segment of a record, each from a state that is fitted to it. */
#ifndef NNL_SIM_IDENTIFY_GREY_BOX_SHOOTING_H
#define NNL_SIM_IDENTIFY_GREY_BOX_SHOOTING_H

#include "sim/identify/grey_box/replay.h"

typedef struct {
    size_t first, count;
    size_t first_input; /* the record's first row */
    double *point;
    double *sizes; /* of each state, over the last run */
} nnl_segment;

/* One thread's room. Its columns are the unknowns, and then the states. */
typedef struct {
    const nnl_box *box;
    nnl_unknowns unknowns;
    const nnl_dataset *records;
    const double *weights; /* of each output's errors */
    /* Optional: a belief about the states, as their means and deviations. */
    const double *centres, *spreads;

    /* After nnl_shooter_run(), for each output and without its weight. */
    double *squares, *last_errors;
    nnl_replay *single; /* it ends at the row after the segment */

    /* After nnl_shooter_linearise(). */
    nnl_matrix hessian; /* J'J */
    double *gradient;
    nnl_matrix transition; /* the slopes of the last state against the first */

    size_t size;
    nnl_replay **blocks;
    double *points, *steps, *slopes, *errors, *factor, *move, *trial, *spare;
} nnl_shooter;

nnl_shooter *nnl_shooter_new(const nnl_box *box, nnl_unknowns unknowns, nnl_arena *arena);

nnl_segment nnl_segment_new(const nnl_box *box, nnl_arena *arena);

/* The sum of squared weighted errors, which may be infinite but is no NaN. Unless it is nullptr,
 * `kept` receives each row's weighted errors, and then its states. */
double nnl_shooter_run(nnl_shooter *self, const nnl_segment *segment, const double *point,
                       double *kept);

/* The same sum at the segment's own point, with slopes by central differences. Unless it is
 * nullptr, `kept` receives the Jacobian's rows. */
double nnl_shooter_linearise(nnl_shooter *self, const nnl_segment *segment, double *kept);

/* Moves the segment's states towards their best, and returns the sum there. It leaves the
 * linearisation near that point, and in `follow`, which may be nullptr, how those best states move
 * with the unknowns. */
double nnl_shooter_refine(nnl_shooter *self, const nnl_segment *segment, size_t most_steps,
                          double *follow);

/* The last part alone, for the present linearisation. */
void nnl_shooter_follow(nnl_shooter *self, double ridge, double *follow);

/* Finds the segment's states afresh: from what is measured, and `guess` for the rest. */
double nnl_shooter_seat(nnl_shooter *self, const nnl_segment *segment, const double *guess);

#define NNL_LEAST_RIDGE 1e-12

#endif
