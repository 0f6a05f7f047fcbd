/* The constants of an nnl_identifier, from a linear model and the signals' scales. */
#ifndef NNL_NN_DYNAMIC_ONLINE_PRIOR_H
#define NNL_NN_DYNAMIC_ONLINE_PRIOR_H

#include "core/math/matrix.h"
#include "nn/kernel/identifier.h"

typedef struct {
    size_t na, nb, nk;
} nnl_arx_orders;

/* y(k) = A_1 y(k-1) + ... + A_na y(k-na) + B_0 u(k-nk) + ... + B_(nb-1) u(k-nk-nb+1) */
typedef struct {
    nnl_arx_orders orders; /* nb is 0 if the inputs have no effect */
    nnl_matrix a, b;       /* the A and the B side by side */
} nnl_arx;

typedef struct {
    nnl_arx model; /* about a point of rest, in the signals' own units */
    const double *output_scales, *input_scales; /* the identifier sees each signal over its scale */
    const double *point;    /* the outputs there, as it sees them; it sees the inputs there as 0 */
    const double *noise;    /* each output's deviation, likewise */
    const double *no_input; /* each input when it is off, likewise */
    double plant_time;      /* of the slowest response, in samples */
    double observer_time;   /* in which a load is noticed, in samples */
    /* The size of the units in the output, and of those in the input, beside the linear part. */
    double level_bend, drive_bend;
    double agility; /* see nnl_identifier */
} nnl_prior;

/* The most scales by which a unit of one input moves any output in so many samples. */
double nnl_arx_effect(const nnl_arx *model, const double *output_scales, size_t input,
                      double samples, nnl_arena *arena);

nnl_identifier nnl_prior_identifier(const nnl_prior *prior, nnl_arena *arena);

#endif
