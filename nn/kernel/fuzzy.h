/* A first-order Sugeno fuzzy system. A rule's strength is the product of its memberships, and
 *     y = sum_r strength_r (p_r . x + q_r) / sum_r strength_r.
 *
 * The weights are, in order: for each output and rule, p and then q; and for each input and each of
 * its memberships, the centre c, the width a and, for a bell, the steepness b. */
#ifndef NNL_NN_KERNEL_FUZZY_H
#define NNL_NN_KERNEL_FUZZY_H

#include "core/step/real.h"

/* With z = (x - c) / a:  1 / (1 + |z|^(2b)),  or  exp(-z^2 / 2). */
typedef enum { NNL_FUZZY_BELL, NNL_FUZZY_GAUSSIAN } nnl_fuzzy_shape;

enum { NNL_FUZZY_CENTRE, NNL_FUZZY_WIDTH, NNL_FUZZY_STEEPNESS };

typedef struct {
    size_t n_inputs, n_outputs, n_rules;
    nnl_fuzzy_shape shape;
    const size_t *firsts;   /* each input's first membership, and then the number of all */
    const size_t *premises; /* [rule * n_inputs + input]: a membership */
} nnl_fuzzy;

/* Consequent weights for each output. */
static inline size_t nnl_fuzzy_terms(const nnl_fuzzy *net) {
    return net->n_rules * (net->n_inputs + 1);
}

/* Weights for each membership. */
static inline size_t nnl_fuzzy_stride(const nnl_fuzzy *net) {
    return net->shape == NNL_FUZZY_BELL ? 3 : 2;
}

/* Where a membership's weights start. */
static inline size_t nnl_fuzzy_membership(const nnl_fuzzy *net, size_t index) {
    return net->n_outputs * nnl_fuzzy_terms(net) + index * nnl_fuzzy_stride(net);
}

/* Turns the i-th x into the logarithm of its membership, whose weights start at own[i * stride].
 * Logarithms keep the rules' shares defined far from the data, where every strength rounds to 0. */
void nnl_fuzzy_grade(nnl_fuzzy_shape shape, const nnl_real *own, size_t stride, size_t count,
                     nnl_real *values);

nnl_real nnl_fuzzy_consequent(const nnl_fuzzy *net, const nnl_real *weights, size_t output,
                              size_t rule, const nnl_real *x);

/* Leaves in `work` each rule's share of the strength, and then each membership's logarithm. */
void nnl_fuzzy_forward(const void *shape, const nnl_real *weights, const nnl_real *x,
                       nnl_real *work, nnl_real *y);

#endif
