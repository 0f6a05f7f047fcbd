/* Predictive control through an identified model. Over a plan of inputs it minimises
 *
 *     the sum of  weight e^2 + move_weight du^2  over the horizon,  plus the cost of what follows,
 *
 * within the inputs' bounds and rates, and at a steep price for leaving a signal's bounds. Each
 * sample starts from the last plan and takes a bounded number of Gauss-Newton steps. All is in the
 * model's scaled units. */
#ifndef NNL_CONTROLLERS_STEP_MPC_H
#define NNL_CONTROLLERS_STEP_MPC_H

#include "controllers/step/guide.h"
#include "controllers/step/hinges.h"
#include "controllers/step/predictor.h"

typedef struct {
    nnl_predictor predictor;
    nnl_guide guide;
    nnl_plan_form form;
    const nnl_real *weights, *move_weights; /* for each output, and each input */
    /* The cost beyond the horizon is the sum of squares of these rows, times the states' last moves
     * and the outputs' last errors. */
    const nnl_real *ending;
    size_t n_ending, n_moving; /* its rows, and the states that it reads */

    /* Its hinges: each entry of the plan; if `has_rates`, each entry's move; and on each sample,
     * each bounded signal. */
    nnl_hinged problem;
    bool has_rates;
    const size_t *bounded;
    size_t n_bounded;
    const nnl_real
        *tolerances; /* for each of those, how far out it may be before that is flagged */
    size_t iterations;
} nnl_mpc;

size_t nnl_mpc_reals(const nnl_mpc *self);

/* Its signal is the number of iterations. */
extern const nnl_law nnl_mpc_law;

#endif
