/* Linear systems: x' (or x+) = A x + B u,  y = C x + D u. */
#ifndef NNL_CORE_SYSTEM_LINEAR_H
#define NNL_CORE_SYSTEM_LINEAR_H

#include "core/config/value.h"
#include "core/step/filter.h"

typedef struct {
    nnl_matrix a, b, c, d;
    bool discrete;
} nnl_linear;

/* Descending powers of s or z. den[0] is not 0, and num is no longer than den. */
typedef struct {
    nnl_vector num, den;
    bool discrete;
} nnl_transfer;

/* In controllable form: state i is the i-th derivative (or advance) of the first. */
nnl_linear nnl_linear_from_transfer(const nnl_transfer *transfer, nnl_arena *arena);

/* Exact for an input that is held over each sample. A discrete system stays as it is. */
nnl_linear nnl_linear_sampled(const nnl_linear *system, double sample_time, nnl_arena *arena);

bool nnl_linear_is_stable(const nnl_linear *system, nnl_arena *arena);

/* The gain from inputs to outputs at a real s, or at z = 1 + s; s = 0 gives the steady gain. */
nnl_matrix nnl_linear_gain_at(const nnl_linear *system, double s, nnl_arena *arena);

/* The equilibrium (x, u), as a column for each output, that holds that output at 1 and the others
 * at 0, or as near to that as it can. */
nnl_matrix nnl_linear_equilibria(const nnl_linear *system, nnl_arena *arena);

/* For a stable transfer function whose steady gain is not 0. */
nnl_filter nnl_filter_from_transfer(const nnl_transfer *transfer, double sample_time,
                                    nnl_arena *arena);

#endif
