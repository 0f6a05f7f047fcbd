/* A law inside another law. Its memory lies within its holder's, and its measurements are some of
 * its holder's. Every call takes the holder's own `memory` and sample; to give the part other set
 * points, pass a copy of the sample. */
#ifndef NNL_CONTROLLERS_STEP_PART_H
#define NNL_CONTROLLERS_STEP_PART_H

#include "controllers/step/law.h"

typedef struct {
    const nnl_law *law;
    const void *constants;
    size_t n_measured, n_signals;
    bool takes_reference; /* as its set point, where the holder has the reference model's output */
    const size_t *slots;  /* of its measurements among the holder's */
    /* In bytes from the start of the holder's memory: room for its measurements, and its own. */
    size_t measured_at, memory_at;
} nnl_part;

static inline void *nnl_part_memory(const nnl_part *self, void *memory) {
    return (char *)memory + self->memory_at;
}

/* As the calls of nnl_law, whether or not the part's law has them. */
void nnl_part_reset(const nnl_part *self, void *memory, const nnl_sample *in, const nnl_real *u,
                    nnl_rng *rng);
void nnl_part_step(const nnl_part *self, void *memory, const nnl_sample *in, nnl_real *u);
void nnl_part_update(const nnl_part *self, void *memory, const nnl_sample *in,
                     const nnl_real *applied);
void nnl_part_report(const nnl_part *self, const void *memory, nnl_real *signals);
void nnl_part_restore(const nnl_part *self, void *memory);

/* Before the step of a part that has missed samples: it carries on from input `u` without a bump,
 * and keeps what it has learned. */
void nnl_part_resume(const nnl_part *self, void *memory, const nnl_sample *in, const nnl_real *u);

#endif
