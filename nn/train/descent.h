/* The one Levenberg-Marquardt, on  loss + decay |w|^2,  a step at a time. It has Nielsen's damping
 * and geodesic acceleration. */
#ifndef NNL_NN_TRAIN_DESCENT_H
#define NNL_NN_TRAIN_DESCENT_H

#include "core/arena.h"
#include "nn/train/objective.h"

typedef struct {
    double damping; /* at the start; above 0 */
    double decay;
    bool bayesian, sampling, geodesic;
    const double *shares; /* of the decay, for each weight; nullptr for 1. Not with `bayesian` */
    size_t first_rows;    /* of the sample, to go on where another descent stopped; or 0 */
    double goal;          /* a sample whose loss reaches this is spent */
} nnl_descent_settings;

typedef struct {
    double loss;              /* without the decay */
    double effective_weights; /* with `bayesian`: how many the data determines */
    double damping;
    size_t rows;        /* that the next step will use */
    bool is_sampled;    /* the loss is that of a sample of the rows */
    bool has_converged; /* no step lowers the cost */
} nnl_descent_result;

typedef struct nnl_descent nnl_descent;

/* The objective needs `normal_equations`, and must last. Each step moves `weights` in place. */
nnl_descent *nnl_descent_new(nnl_descent_settings given, const nnl_objective *objective,
                             double *weights, nnl_arena *arena);

nnl_descent_result nnl_descent_step(nnl_descent *self);

void nnl_descent_set_decay(nnl_descent *self, double decay);

#endif
