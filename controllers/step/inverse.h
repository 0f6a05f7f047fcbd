/* Control by a learned inverse of one loop. Once a stride of samples,
 *
 *     u(k) = (w_0 + the sum over rules of share_r w_r) . z
 *     z = (y(k+N), y(k), its last differences, past inputs, the moves of u after u(k), 1)
 *
 * where the rules' shares depend on y(k+N) and y(k). Recursive least squares fits this to what
 * happened. To control, y(k+N) is the set point N strides on, and the later moves are 0; an N above
 * 1 keeps the inverse of a sampled mechanical plant from ringing. All is scaled. */
#ifndef NNL_CONTROLLERS_STEP_INVERSE_H
#define NNL_CONTROLLERS_STEP_INVERSE_H

#include "controllers/step/channel.h"
#include "controllers/step/guide.h"
#include "nn/kernel/fuzzy.h"
#include "nn/kernel/rls.h"

enum { NNL_INVERSE_MOST_TERMS = 20, NNL_INVERSE_MOST_PAST = 24, NNL_INVERSE_PREMISES = 2 };

typedef struct {
    size_t stride, horizon; /* N, dead time included */
    size_t na, nb, n_moves; /* the terms of z in y(k), in past inputs, and in later moves */
} nnl_inverse_shape;

static inline size_t nnl_inverse_terms(const nnl_inverse_shape *self) {
    return 2 + self->na + self->nb + self->n_moves;
}

/* z as it was N strides ago, from outputs and inputs that have the newest first. The newest input
 * came before the newest output. Returns the input that went with z. */
nnl_real nnl_inverse_lesson(const nnl_inverse_shape *self, const nnl_real *y, const nnl_real *u,
                            nnl_real *z);

typedef struct {
    nnl_inverse_shape shape;
    nnl_guide guide;
    nnl_channel input, output;
    nnl_fuzzy rules; /* of no outputs, over the first two terms */
    const nnl_real *memberships;
    const nnl_real *start; /* w_0, and then each rule's weights over `locality` */
    nnl_real locality;     /* how readily a rule learns, against w_0 */
    nnl_rls rls;
    nnl_real least_slope;               /* of u in y(k+N), with its sign */
    nnl_real output_noise, input_noise; /* deviations: the sensor's, and what that does to u */
} nnl_inverse;

typedef struct {
    nnl_real error, usual_square;
    nnl_real y[NNL_INVERSE_MOST_PAST], u[NNL_INVERSE_MOST_PAST];
    nnl_real command, applied; /* the second sums over the stride */
    nnl_whole count, known;    /* samples of this stride, and strides since a start */
    nnl_real guide[NNL_FILTER_MOST_ORDER];
    nnl_real weights[]; /* then the filter's state, and room to work */
} nnl_inverse_memory;

size_t nnl_inverse_memory_size(const nnl_inverse *self);

/* Its signal is the error of the inverse on the last lesson. */
extern const nnl_law nnl_inverse_law;

#endif
