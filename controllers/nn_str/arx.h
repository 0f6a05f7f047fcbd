/* A linear plant as a difference equation between its inputs and outputs. */
#ifndef NNL_CONTROLLERS_NN_STR_ARX_H
#define NNL_CONTROLLERS_NN_STR_ARX_H

#include "core/system/linear.h"
#include "nn/dynamic/online/prior.h"

/* The shortest equation for the sampled system. `delays` has each input's, in samples; a fraction
 * is shared between the two nearest. Outputs are measured before the inputs change. */
nnl_arx nnl_arx_from_linear(const nnl_linear *system, double sample_time, const double *delays,
                            nnl_arena *arena);

/* The same equation with other orders: exact if they leave room for it, and otherwise the best
 * match for responses that take about `samples`. */
nnl_arx nnl_arx_with_orders(const nnl_arx *exact, nnl_arx_orders orders, double samples,
                            nnl_arena *arena);

#endif
