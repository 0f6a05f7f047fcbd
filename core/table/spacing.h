/* How evenly a column of times is spaced: its step, its jitter, and where it breaks. */
#ifndef NNL_CORE_TABLE_SPACING_H
#define NNL_CORE_TABLE_SPACING_H

#include "core/arena.h"

typedef struct {
    double step;        /* NaN if time never advances */
    double uncertainty; /* of the step */
    double jitter;      /* the largest departure from it of a step that is no break */
    size_t jitter_row;
    /* Where the stamps are rounded, or shared by several rows: how far they move at a time. Else 0.
     */
    double tick;
    size_t *breaks; /* rows that do not follow the one before by a step, though both have a time */
    size_t n_breaks;
    size_t uneven_row; /* 0, or where it shows best that no step fits */
} nnl_spacing;

/* `times` may hold NaN. */
nnl_spacing nnl_spacing_of(const double *times, size_t n_rows, nnl_arena *arena);

#endif
