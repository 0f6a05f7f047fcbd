/* A network that copies another controller or an operator. A row holds the measurements, the set
 * points and any references. The network reads this sample's row, its last `lags` changes, and its
 * own last `lags` commands. Against windup, what the network would add to those if all stood still
 * is taken back while a limit cuts the command. */
#ifndef NNL_CONTROLLERS_STEP_CLONE_H
#define NNL_CONTROLLERS_STEP_CLONE_H

#include "controllers/step/law.h"
#include "nn/kernel/mlp.h"

typedef struct {
    size_t n_measured, n_outputs, n_references, n_inputs, lags;
} nnl_clone_view;

static inline size_t nnl_clone_row_size(const nnl_clone_view *self) {
    return self->n_measured + self->n_outputs + self->n_references;
}

/* Of the features, and of the record that they are made from. */
static inline size_t nnl_clone_size(const nnl_clone_view *self) {
    return (self->lags + 1) * nnl_clone_row_size(self) + self->lags * self->n_inputs;
}

/* As if all had stood still, under input `u`. */
void nnl_clone_start(const nnl_clone_view *self, nnl_real *record, const nnl_sample *in,
                     const nnl_real *u);
void nnl_clone_look(const nnl_clone_view *self, nnl_real *record, const nnl_sample *in,
                    nnl_real *features);
void nnl_clone_remember(const nnl_clone_view *self, nnl_real *record, const nnl_real *commands);

/* Its memory is the record, the network's values, and the command as it is and as kept. */
typedef struct {
    nnl_clone_view view;
    const size_t *output_slots;
    nnl_mlp net;
    const nnl_real *weights;
    /* Four rows, with a column for each feature and then each input: the centres, the spreads, and
     * the scaled range that training covered. */
    const nnl_real *scales;
    nnl_real unwinding; /* so many times over; a filter in the teacher makes that more than 1 */
} nnl_clone;

enum { NNL_CLONE_CENTRES, NNL_CLONE_SPREADS, NNL_CLONE_LOWS, NNL_CLONE_HIGHS, NNL_CLONE_SCALES };

extern const nnl_law nnl_clone_law;

#endif
