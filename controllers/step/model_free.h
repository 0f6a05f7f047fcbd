/* Control of one loop that learns from the error alone (after Saerens and Soquet 1991):
 *
 *     u = u0 + kp e + W . phi,    W += rate e phi / (phi . phi)
 *
 * For each unit, phi holds its share at the set point s, times 1, the next s and the move to that.
 * The error is credited to the phi of a dead time before. With one unit, this is a single neuron.
 */
#ifndef NNL_CONTROLLERS_STEP_MODEL_FREE_H
#define NNL_CONTROLLERS_STEP_MODEL_FREE_H

#include "controllers/step/channel.h"
#include "controllers/step/guide.h"

enum { NNL_MODEL_FREE_MOST_UNITS = 25, NNL_MODEL_FREE_TERMS = 3 };

typedef struct {
    nnl_guide guide;
    nnl_channel output;
    size_t n_units, delay;
    nnl_real magnification; /* of the set point's move */
    nnl_real kp, rate;      /* both in inputs for a unit of error */
    nnl_real bias;
} nnl_model_free;

typedef struct {
    nnl_real learned, wanted;
    nnl_real weights[NNL_MODEL_FREE_MOST_UNITS * NNL_MODEL_FREE_TERMS];
    nnl_real guide[NNL_FILTER_MOST_ORDER];
    nnl_real past[]; /* s and its move, for delay + 2 samples, the newest first */
} nnl_model_free_memory;

/* Its signal is W . phi. */
extern const nnl_law nnl_model_free_law;

#endif
