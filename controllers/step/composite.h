/* A typed law with parts. It takes the parts' outputs as more measurements, and gives each part's
 * cue as more results, so it is evaluated before each part and once after the last.
 *
 * A cue is whether the part is active, its set points if it has its own, and for each of its
 * outputs the slope of what that drives: an input of the plant, or a later part's first set point.
 */
#ifndef NNL_CONTROLLERS_STEP_COMPOSITE_H
#define NNL_CONTROLLERS_STEP_COMPOSITE_H

#include "controllers/step/equations.h"
#include "controllers/step/part.h"

typedef struct {
    nnl_part part;
    size_t cue;         /* where it starts among the results */
    size_t n_setpoints; /* 0 if it follows the holder's */
    size_t fed;         /* the later part that it drives, or 0 */
    size_t slot;        /* of its first measured signal, if it has set points of its own */
    size_t n_outputs;
    const nnl_real *lows, *highs,
        *starts; /* for each output; no starts if the plant's inputs serve */
} nnl_composite_part;

typedef struct {
    nnl_typed_law typed;
    const nnl_composite_part *parts;
    size_t n_parts;
    size_t n_measured; /* the typed law's own, before the parts' outputs */
    size_t width;      /* of a part's outputs there: one for each input, or a lone input's twice */
    size_t reals_at;   /* in the memory, which starts with the typed law's */
} nnl_composite;

size_t nnl_composite_reals(const nnl_composite *self);

/* Its signals are the typed law's, and then for each part its outputs and its own. */
extern const nnl_law nnl_composite_law;

#endif
