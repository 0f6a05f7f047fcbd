/* Where the set points will be, for a law that looks ahead. It runs each reference model on from
 * the references that the law was shown, and holds the last of them. */
#ifndef NNL_CONTROLLERS_STEP_GUIDE_H
#define NNL_CONTROLLERS_STEP_GUIDE_H

#include "controllers/step/law.h"
#include "core/step/filter.h"

typedef struct {
    const nnl_filter *model; /* or NULL */
    bool is_angle;
} nnl_guide_output;

typedef struct {
    size_t n_outputs;
    size_t n_references; /* rows of nnl_sample.references; with none, the set points hold */
    const nnl_guide_output *outputs;
} nnl_guide;

/* In reals. */
static inline size_t nnl_guide_size(const nnl_guide *self) {
    return self->n_outputs * NNL_FILTER_MOST_ORDER;
}

void nnl_guide_start(const nnl_guide *self, nnl_real *state, const nnl_sample *in);

/* One output's set points over the `count` samples after this one, as changes from the present one.
 * Returns the last, and writes all unless `changes` is NULL. */
nnl_real nnl_guide_look(const nnl_guide *self, const nnl_real *state, const nnl_sample *in,
                        size_t output, size_t count, nnl_real *changes);

/* At the end of a sample. */
void nnl_guide_advance(const nnl_guide *self, nnl_real *state, const nnl_sample *in);

#endif
