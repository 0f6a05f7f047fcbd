/* The start of a NARX model: a linear fit, and a static network on what that leaves of each row. */
#ifndef NNL_NN_DYNAMIC_NARX_SERIES_PARALLEL_H
#define NNL_NN_DYNAMIC_NARX_SERIES_PARALLEL_H

#include "nn/dynamic/narx/learner.h"
#include "nn/model/fit.h"

/* `made` holds its blank and type, and in its start the lags and `is_affine`. */
nnl_status nnl_series_parallel_fit(const nnl_contest *contest, const nnl_fit_settings *settings,
                                   nnl_narx_learner *made, nnl_error *err);

#endif
