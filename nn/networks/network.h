/* A network: a type, its settings, and one flat vector of everything that it has learned.
 *
 * The settings and the numbers of inputs and outputs fix the whole structure, so saving, loading,
 * training and checking are written once for all types. Networks see only scaled values. */
#ifndef NNL_NN_NETWORKS_NETWORK_H
#define NNL_NN_NETWORKS_NETWORK_H

#include "core/config/param.h"
#include "nn/data/scaling.h"
#include "nn/kernel/forward.h"

enum { NNL_MOST_WEIGHTS = 10000000, NNL_MOST_JACOBIAN_WEIGHTS = 6000, NNL_BLOCK_ROWS = 128 };

typedef struct nnl_network_type nnl_network_type;
typedef struct nnl_training nnl_training; /* nn/train/training.h */

typedef struct {
    const nnl_network_type *type;
    void *settings; /* saved with the model; a type's table may not hold matrices or nodes */
    nnl_where at;   /* of those, for messages */
    size_t n_inputs;
    size_t n_outputs; /* the targets; an unsupervised type sets this itself */
    bool classifies;  /* the targets are one-hot classes */

    /* Set by `create`: */
    const void *shape;
    size_t n_weights;
    size_t n_trained;  /* trainers move only the first so many; default: all */
    size_t work_size;  /* doubles, for any one of the type's functions */
    size_t state_size; /* recurrent: so many at the start of `work` carry over, from 0 at first */
    nnl_range input_range, target_range; /* what scaling maps onto; default [-1, 1] */
    bool is_flat;                 /* these settings leave it no slopes, as threshold units do */
    bool takes_gradient_forwards; /* from `differentiate`, although the type has `gradient` */
    bool mixes_inputs;            /* its first layer could undo any linear mixing of them */
    bool wants_every_row;         /* by default none is held back, as for an exact design */
    bool keeps_last_weights;      /* of its own rule, rather than those with the least error */
    /* Unsupervised: its outputs' names. The last is a distance, whose RMS value is the error. */
    const char *const *output_names;

    double *weights;
} nnl_network;

/* Up to NNL_BLOCK_ROWS rows of a dataset. Arrays over it are [item * NNL_BLOCK_ROWS + row]. */
typedef struct {
    const nnl_dataset *data;
    size_t first, count;
} nnl_rows;

/* The block that starts at `first`, and stops short of `end`. */
static inline nnl_rows nnl_rows_from(const nnl_dataset *data, size_t first, size_t end) {
    return (nnl_rows){data, first, end - first < NNL_BLOCK_ROWS ? end - first : NNL_BLOCK_ROWS};
}

/* Prototype vectors in the scaled input space, for figures. */
typedef struct {
    nnl_matrix points;   /* a row for each */
    size_t grid_columns; /* of a map, whose rows follow each other in `points`; otherwise 0 */
} nnl_centres;

/* Functions that take `weights` use those and not net->weights, change only `work` and their
 * results, and may run in several threads. */
struct nnl_network_type {
    nnl_type_info info;
    bool is_recurrent, is_unsupervised;

    /* Required. Checks the settings and lays the network out. It also runs on loading, with no
     * data. */
    nnl_status (*create)(nnl_network *net, nnl_arena *arena, nnl_error *err);
    /* Required. Gives the weights their first values. A design that finds its own size writes that
     * into the settings and calls nnl_network_lay_out() again. */
    nnl_status (*start)(nnl_network *net, const nnl_training *task, nnl_error *err);
    /* Optional. The type's own learning rule, which runs after `start` unless a trainer is named.
     */
    nnl_status (*learn)(nnl_network *net, const nnl_training *task, nnl_error *err);
    /* Required. One row, by a function of nn/kernel/; a recurrent network also takes a step in
     * time. */
    nnl_forward *evaluate;
    /* For all trainers but the searches. As `evaluate`, and with dy[o]/dweights[j] in
     * jacobian[o * n_trained + j]. A recurrent network keeps its sensitivities in its state. */
    void (*differentiate)(const nnl_network *net, const double *weights, const double *x, double *y,
                          double *jacobian, double *work);

    /* Optional, quicker ways to the same results. First, nnl_network_slopes(). */
    void (*slopes)(const nnl_network *net, const double *weights, const double *x, double *y,
                   double *jacobian, double *input_slopes, double *work);
    void (*evaluate_block)(const nnl_network *net, const double *weights, nnl_rows rows, double *y,
                           double *work);
    /* One output's slopes in each weight, straight after `evaluate_block` on the same rows. */
    void (*differentiate_block)(const nnl_network *net, const double *weights, nnl_rows rows,
                                size_t output, double *jacobian, double *work);
    /* Adds the sum of (y - target) dy/dweights over the scored rows to `gradient`, and returns the
     * sum of (y - target)^2. The state starts at 0. */
    double (*gradient)(const nnl_network *net, const double *weights, const nnl_dataset *data,
                       nnl_stretch stretch, double *gradient, double *work);

    /* Optional. Remarks on the trained network, such as saturated units. */
    void (*inspect)(const nnl_network *net, const nnl_training *task);
    /* Optional. */
    nnl_centres (*centres)(const nnl_network *net, nnl_arena *arena);
};

extern const nnl_registry nnl_network_registry;

/* From {type: NAME, ...}, with zero weights. `net` holds n_inputs, n_outputs and classifies. */
nnl_status nnl_network_read(const nnl_node *node, nnl_network *net, nnl_arena *arena,
                            nnl_error *err);

/* Runs `create` on the present settings, and allocates zero weights. */
nnl_status nnl_network_lay_out(nnl_network *net, nnl_arena *arena, nnl_error *err);

/* Enough for the type's functions and for those below. */
double *nnl_network_work(const nnl_network *net, nnl_arena *arena);

void nnl_network_rest(const nnl_network *net, double *work);

static inline nnl_trained nnl_network_trained(const nnl_network *net) {
    return (nnl_trained){net->type->evaluate, net->shape, net->weights, net->n_weights};
}

static inline bool nnl_network_has_slopes(const nnl_network *net) {
    return net->type->differentiate && !net->is_flat;
}

/* For a static network: as `differentiate`, and with dy[o]/dx[i] in input_slopes[o * n_inputs + i].
 * Those are central differences, unless the type has `slopes`. */
void nnl_network_slopes(const nnl_network *net, const double *weights, const double *x, double *y,
                        double *jacobian, double *input_slopes, double *work);

/* By `evaluate_block`, or else row by row. */
void nnl_network_evaluate_block(const nnl_network *net, const double *weights, nnl_rows rows,
                                double *y, double *work);

/* The names of nnl_activation's values, ending with nullptr. */
extern const char *const nnl_activation_names[];

#endif
