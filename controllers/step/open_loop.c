#include "controllers/step/open_loop.h"

static void step(const void *constants, void *memory, const nnl_sample *in, nnl_real *u) {
    const nnl_open_loop *self = constants;
    (void)memory;
    for (size_t i = 0; i < self->n_inputs; i++) {
        u[i] = self->follows_reference[i] ? in->setpoint[i] : self->bias[i];
    }
}

const nnl_law nnl_open_loop_law = {.step = step};
