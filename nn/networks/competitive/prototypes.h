/* What the competitive networks share. Their trained weights are prototypes: a point of the scaled
 * input space for each unit. The one nearest to a row wins it. */
#ifndef NNL_NN_NETWORKS_COMPETITIVE_PROTOTYPES_H
#define NNL_NN_NETWORKS_COMPETITIVE_PROTOTYPES_H

#include "nn/kernel/decision.h"
#include "nn/train/training.h"

enum { NNL_MOST_PROTOTYPES = 2500 };

void nnl_prototypes_lay_out(nnl_network *net, nnl_prototypes shape, nnl_arena *arena);

static inline size_t nnl_prototypes_count(const nnl_network *net) {
    return ((const nnl_prototypes *)net->shape)->count;
}

static inline nnl_winner nnl_prototypes_winner(const nnl_network *net, const double *weights,
                                               const double *x) {
    return nnl_nearest_prototype(nnl_prototypes_count(net), net->n_inputs, weights, x);
}

/* w += share (x - w) */
static inline void nnl_prototypes_pull(nnl_network *net, size_t unit, double share,
                                       const double *x) {
    double *own = net->weights + unit * net->n_inputs;
    for (size_t i = 0; i < net->n_inputs; i++) {
        own[i] += share * (x[i] - own[i]);
    }
}

nnl_centres nnl_prototypes_centres(const nnl_network *net, nnl_arena *arena);

/* Fills `points` with training rows that lie well apart. With `members`, a column, only rows where
 * that is not 0 are drawn; there must be one. */
void nnl_prototypes_seed(const nnl_training *task, const double *members, nnl_matrix points);

/* One row, as a rule meets it. */
typedef struct {
    size_t row;
    double *x;
    double progress; /* through the schedule, from 0 towards 1 */
    double fading;   /* of the rate: falls geometrically from 1 */
    bool is_last_epoch;
} nnl_lesson;

typedef void (*nnl_prototype_rule)(nnl_network *net, const nnl_lesson *lesson, void *context);

/* Runs a rule through a schedule whose length suits the numbers of units and rows. */
void nnl_prototypes_learn(nnl_network *net, const nnl_training *task, nnl_prototype_rule rule,
                          void *context);

#endif
