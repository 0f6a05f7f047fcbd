/* Control by inverting an identified model: finds the inputs which, if held, bring the outputs to
 * their set points at the end of the horizon. Each Newton step writes those outputs as  f + g u,
 * about the last inputs, and solves for u. A horizon beyond one sample keeps it from ringing.
 *
 * With one step from a filtered state this is NARMA-L2; with several, from a model that runs in
 * parallel to the plant, it is internal model control. All is in the model's scaled units. */
#ifndef NNL_CONTROLLERS_STEP_INVERSION_H
#define NNL_CONTROLLERS_STEP_INVERSION_H

#include "controllers/step/guide.h"
#include "controllers/step/hinges.h"
#include "controllers/step/predictor.h"

typedef struct {
    nnl_predictor predictor;
    nnl_guide guide;
    nnl_plan_form form;      /* of one knot */
    nnl_hinged problem;      /* with a hinge for each input */
    const nnl_real *weights; /* for each output */
    const nnl_real *floors;  /* for each input: the weighed g^2 below which its moves are damped */
    size_t iterations;
} nnl_inversion;

size_t nnl_inversion_reals(const nnl_inversion *self);

/* Its signals are each input's gain |g|, in spans of the outputs. */
extern const nnl_law nnl_inversion_law;

#endif
