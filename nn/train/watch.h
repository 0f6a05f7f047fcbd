/* The watch's own side: starting it, and what it saw. */
#ifndef NNL_NN_TRAIN_WATCH_H
#define NNL_NN_TRAIN_WATCH_H

#include "nn/train/training.h"
#include <signal.h>

/* RMSE in the data's units. With several outputs, their errors are weighed as in the loss. */
typedef struct {
    size_t epoch;
    double train, validation; /* NaN where it is not known */
} nnl_curve_point;

enum { NNL_MOST_PATH_WEIGHTS = 3 };

typedef struct {
    nnl_stop stop;
    size_t epochs, best_epoch;
    nnl_curve_point *curve; /* from epoch 0; thinned evenly to at most 2000 points */
    size_t n_points;
    double
        *path; /* the weights at each point, of a network that has at most NNL_MOST_PATH_WEIGHTS */
    const char **remarks;
    size_t n_remarks;
} nnl_history;

/* All optional. */
typedef struct {
    void (*on_epoch)(void *context, nnl_curve_point latest);
    void *context;
    const volatile sig_atomic_t *interrupted; /* once set, training ends with its best weights */
} nnl_progress;

typedef struct {
    const nnl_network *net;
    const nnl_scaling *target_scaling;
    double goal; /* RMSE in the data's units */
    size_t patience;
    bool keeps_last; /* rather than the weights with the lowest error */
    nnl_progress progress;
    nnl_history *history;
} nnl_watch_settings;

/* Sets task->watch and task->goal. */
void nnl_watch_attach(nnl_training *task, nnl_watch_settings settings);

/* Once the network has its size and first weights, which are epoch 0. False if it is done already.
 */
bool nnl_watch_begin(const nnl_training *task);

/* Puts the best weights into the network. */
void nnl_watch_end(const nnl_training *task);

#endif
