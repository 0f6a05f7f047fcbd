#include "nn/kernel/stand_in.h"

/* Where each array starts in the memory. The state comes first. */
typedef struct {
    size_t next, u, measured, y, work;
} places;

static places places_of(const nnl_stand_in *self) {
    places at;
    at.next = self->n_states;
    at.u = at.next + self->n_states;
    at.measured = at.u + self->inputs.count;
    at.y = at.measured + self->n_outputs;
    at.work = at.y + self->n_outputs;
    return at;
}

size_t nnl_stand_in_reals(const nnl_stand_in *self) {
    return places_of(self).work + self->work_size;
}

void nnl_stand_in_init(const nnl_stand_in *self, nnl_real *memory) {
    for (size_t i = nnl_stand_in_reals(self); i-- > 0;) {
        memory[i] = 0;
    }
    if (self->recursion->start) {
        self->recursion->start(self->model, memory, memory + places_of(self).work);
    }
}

bool nnl_stand_in_step(const nnl_stand_in *self, nnl_real *memory, const nnl_real *inputs,
                       const nnl_real *measured, nnl_real *outputs) {
    const places at = places_of(self);
    const nnl_recursion *recursion = self->recursion;
    if (!nnl_all_finite(self->inputs.count, inputs)) {
        return false;
    }
    nnl_scaler_apply(&self->inputs, inputs, memory + at.u);
    if (measured && recursion->observe && nnl_all_finite(self->n_outputs, measured)) {
        nnl_scaler_apply(&self->outputs, measured, memory + at.measured);
        recursion->observe(self->model, memory, memory + at.u, memory + at.measured, outputs,
                           memory + at.work);
    } else {
        recursion->step(self->model, memory, memory + at.u, outputs, memory + at.next,
                        memory + at.work);
        nnl_put(memory, memory + at.next, self->n_states);
    }
    nnl_scaler_undo(&self->outputs, outputs);
    return true;
}

void nnl_stand_in_settle(const nnl_stand_in *self, nnl_real *memory, const nnl_real *inputs,
                         const nnl_real *measured) {
    nnl_stand_in_init(self, memory);
    for (size_t i = 0; i < self->settling; i++) {
        nnl_stand_in_step(self, memory, inputs, measured, memory + places_of(self).y);
    }
}

/* NOLINTBEGIN(readability-non-const-parameter): all of its kind have one signature */
static void evaluate(const void *model, const nnl_real *x, const nnl_real *u, nnl_real *y,
                     nnl_real *next, nnl_real *work) {
    const nnl_trained *net = model;
    (void)x, (void)next;
    net->forward(net->shape, net->weights, u, work, y);
}
/* NOLINTEND(readability-non-const-parameter) */

const nnl_recursion nnl_network_recursion = {.step = evaluate};
