/* A network that was trained through an identified model to make it follow the set points:
 *
 *     u = N(x, u_last + load, s + trim, ds, dds) - load
 *
 * x is the model's state after the dead time, s each set point then, and ds and dds its next first
 * and second differences, magnified. The predictor estimates the loads. The trim integrates small
 * errors, and so removes what offset the network leaves. All is in the model's scaled units. */
#ifndef NNL_CONTROLLERS_STEP_INDIRECT_MRAC_H
#define NNL_CONTROLLERS_STEP_INDIRECT_MRAC_H

#include "controllers/step/guide.h"
#include "controllers/step/predictor.h"
#include "nn/kernel/mlp.h"

enum { NNL_SETPOINT_FEATURES = 3 };

typedef struct {
    nnl_predictor predictor;
    nnl_guide guide;
    nnl_mlp net;
    const nnl_real *weights;
    nnl_real magnification; /* of each difference */
    nnl_real trim_rate;
    const nnl_real *small_errors; /* for each output: the trim takes no more than this */
} nnl_indirect_mrac;

/* One output's features, from its set points on three samples running. */
static inline void nnl_setpoint_features(const nnl_real *s, nnl_real magnification,
                                         nnl_real *features) {
    features[0] = s[0];
    features[1] = magnification * (s[1] - s[0]);
    features[2] = magnification * magnification * (s[2] - 2 * s[1] + s[0]);
}

size_t nnl_indirect_mrac_reals(const nnl_indirect_mrac *self);

/* Its signals are each output's trim. */
extern const nnl_law nnl_indirect_mrac_law;

#endif
