/* Between the data's units and the network's:  scaled = mixing ((x - centre) / spread). */
#ifndef NNL_NN_DATA_SCALING_H
#define NNL_NN_DATA_SCALING_H

#include "core/config/value.h"
#include "nn/data/dataset.h"
#include "nn/kernel/scaler.h"

typedef struct {
    size_t count;
    double *centres, *spreads;
    double *mixing;       /* count by count, or nullptr */
    double *lows, *highs; /* of the rows that it was fitted on; equal for a constant column */
} nnl_scaling;

/* Ranges with a meaning of their own: leave the values as they are, or give them a mean of 0 and a
 * deviation of 1. */
#define NNL_UNSCALED ((nnl_range){0, 0})
#define NNL_STANDARDISED ((nnl_range){1, 1})

/* Maps each column's scored rows in the stretches of `rows` onto `range`. A constant column lands
 * in its middle, with a spread of 1. */
nnl_scaling nnl_scaling_fit(double *const *columns, size_t count, const nnl_dataset *rows,
                            nnl_range range, nnl_arena *arena);

/* Adds a mixing that makes the scaled columns uncorrelated, each with a deviation of 1/2; a
 * direction in which they hardly vary is stretched at most a thousandfold. Returns the ratio of the
 * widest deviation to the narrowest, before that. */
double nnl_scaling_decorrelate(nnl_scaling *self, double *const *columns, const nnl_dataset *rows,
                               nnl_arena *arena);

/* In place. */
void nnl_scaling_apply_columns(const nnl_scaling *self, double *const *columns, size_t rows,
                               nnl_arena *arena);

static inline nnl_scaler nnl_scaler_of(const nnl_scaling *self) {
    return (nnl_scaler){self->count, self->centres, self->spreads, self->mixing};
}

/* One row. `scaled` must not be `x`. */
void nnl_scaling_apply(const nnl_scaling *self, const double *x, double *scaled);

/* In place. Only a scaling without mixing needs no arena. */
void nnl_scaling_undo(const nnl_scaling *self, double *values, nnl_arena *arena);

/* Whether a value lies outside a training range by more than held-back rows would: 5% of it. */
static inline bool nnl_is_beyond_training(nnl_range range, double value) {
    const double margin = 0.05 * (range.high - range.low);
    return value < range.low - margin || value > range.high + margin;
}

static inline bool nnl_scaling_is_outside(const nnl_scaling *self, size_t column, double value) {
    return nnl_is_beyond_training((nnl_range){self->lows[column], self->highs[column]}, value);
}

#endif
