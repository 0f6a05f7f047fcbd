/* Concurrent learning (Chowdhary and Johnson 2010) beside the inversion form of nn_mrac. Over
 * windows of samples it measures the mean of  D = y^(n) - b u,  which needs no noisy derivative,
 * and stores that with the mean phi. Each sample then also moves W towards one stored pair, so the
 * weights converge without lasting excitation. The store is dropped when the plant changes. */
#ifndef NNL_CONTROLLERS_STEP_CONCURRENT_H
#define NNL_CONTROLLERS_STEP_CONCURRENT_H

#include "controllers/step/mrac.h"

typedef struct {
    const nnl_mrac *mrac;
    const nnl_real *top; /* y^(n-1) / Ts, as a row over v */
    nnl_real input_gain, bias;
    size_t window, capacity;
    size_t state_at; /* in the memory, which starts with that of the law, in bytes */
} nnl_concurrent;

typedef struct {
    nnl_whole count;        /* samples in this window */
    nnl_whole stored, next; /* pairs, and the one to replay */
    nnl_real usual_square;  /* of the difference between a new pair's error and its neighbour's */
    nnl_real pairs[];       /* phi and then D; the first is the window's, and the rest the store */
} nnl_concurrent_state;

/* Its signals are those of the law, and the number of stored pairs. */
extern const nnl_law nnl_concurrent_law;

#endif
