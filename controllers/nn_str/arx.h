/* A linear plant as a difference equation between its inputs and outputs:
 *
 *     y(k) = A_1 y(k-1) + ... + A_na y(k-na) + B_0 u(k-nk) + ... + B_(nb-1) u(k-nk-nb+1) */
#ifndef NNL_CONTROLLERS_NN_STR_ARX_H
#define NNL_CONTROLLERS_NN_STR_ARX_H

#include "core/system/linear.h"

typedef struct {
    size_t na, nb, nk;
} nnl_arx_orders;

typedef struct {
    nnl_arx_orders orders; /* nb is 0 if the inputs have no effect */
    nnl_matrix a, b;       /* the A and the B side by side */
} nnl_arx;

/* The shortest equation for the sampled system. `delays` has each input's, in samples; a fraction
 * is shared between the two nearest. Outputs are measured before the inputs change. */
nnl_arx nnl_arx_from_linear(const nnl_linear *system, double sample_time, const double *delays,
                            nnl_arena *arena);

/* The same equation with other orders: exact if they leave room for it, and otherwise the best
 * match for responses that take about `samples`. */
nnl_arx nnl_arx_with_orders(const nnl_arx *exact, nnl_arx_orders orders, double samples,
                            nnl_arena *arena);

#endif
