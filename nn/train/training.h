/* One network's training in progress: the data, and the watch that is kept over the epochs.
 *
 * Every trainer and learning rule reports each epoch here, and stops when it is told to. The watch
 * keeps the best weights, by the validation rows if there are any, and restores them at the end. */
#ifndef NNL_NN_TRAIN_TRAINING_H
#define NNL_NN_TRAIN_TRAINING_H

#include "core/step/random.h"
#include "nn/networks/network.h"

typedef enum {
    NNL_STOP_NONE,
    NNL_STOP_GOAL,
    NNL_STOP_EPOCHS,
    NNL_STOP_VALIDATION,
    NNL_STOP_CONVERGED, /* no step improves the loss */
    NNL_STOP_DESIGNED,  /* a direct design, with nothing to iterate */
    NNL_STOP_INSEPARABLE,
    NNL_STOP_DIVERGED,
    NNL_STOP_INTERRUPTED,
} nnl_stop;

/* A word for results.json, and a sentence for people. */
const char *nnl_stop_name(nnl_stop stop);
const char *nnl_stop_sentence(nnl_stop stop);

typedef struct nnl_watch_state nnl_watch_state;

struct nnl_training {
    const nnl_dataset *data; /* scaled training rows; shuffled, unless the network is recurrent */
    const nnl_dataset *validation; /* or nullptr */
    const nnl_scaling *input_scaling;
    size_t epochs; /* the limit, for schedules */
    double goal;   /* as a loss; 0 if there is none */
    size_t threads;
    nnl_rng *rng;
    nnl_arena *arena;
    nnl_watch_state *watch;
};

/* Ends an epoch. `weights` are the network's first n_trained (a learning rule that changes
 * net->weights in place passes those). `loss` is theirs on the training rows; NNL_UNKNOWN_LOSS has
 * the watch work it out. False means stop. */
bool nnl_training_epoch(const nnl_training *task, const double *weights, double loss);

#define NNL_UNKNOWN_LOSS (-1.0)

/* The same for an epoch on a sample of the rows, whose loss decides nothing. */
bool nnl_training_partial_epoch(const nnl_training *task, const double *weights, double loss);

/* For a design that grows: notes a point of the learning curve, and nothing else. */
void nnl_training_note_loss(const nnl_training *task, double loss);

/* The trainer's own reason to end; the first one given stands. */
void nnl_training_stop(const nnl_training *task, nnl_stop reason);

/* For long work outside epochs. The network must still be left usable. */
bool nnl_training_is_interrupted(const nnl_training *task);

/* A sentence for the user, without its full stop. */
void nnl_training_remark(const nnl_training *task, const char *text);

#endif
