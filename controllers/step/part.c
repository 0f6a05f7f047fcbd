#include "controllers/step/part.h"

static nnl_sample sample_for(const nnl_part *self, void *memory, const nnl_sample *in) {
    nnl_real *measured = nnl_reals_at(memory, self->measured_at);
    for (size_t i = 0; i < self->n_measured; i++) {
        measured[i] = in->measured[self->slots[i]];
    }
    nnl_sample own = *in;
    own.measured = measured;
    own.setpoint = self->takes_reference ? in->references : in->setpoint;
    return own;
}

void nnl_part_reset(const nnl_part *self, void *memory, const nnl_sample *in, const nnl_real *u,
                    nnl_rng *rng) {
    const nnl_sample own = sample_for(self, memory, in);
    nnl_law_reset(self->law, self->constants, nnl_part_memory(self, memory), &own, u, rng);
}

void nnl_part_resume(const nnl_part *self, void *memory, const nnl_sample *in, const nnl_real *u) {
    const nnl_sample own = sample_for(self, memory, in);
    nnl_law_resume(self->law, self->constants, nnl_part_memory(self, memory), &own, u);
}

void nnl_part_step(const nnl_part *self, void *memory, const nnl_sample *in, nnl_real *u) {
    const nnl_sample own = sample_for(self, memory, in);
    self->law->step(self->constants, nnl_part_memory(self, memory), &own, u);
}

void nnl_part_update(const nnl_part *self, void *memory, const nnl_sample *in,
                     const nnl_real *applied) {
    if (self->law->update) {
        const nnl_sample own = sample_for(self, memory, in);
        self->law->update(self->constants, nnl_part_memory(self, memory), &own, applied);
    }
}

void nnl_part_report(const nnl_part *self, const void *memory, nnl_real *signals) {
    if (self->n_signals > 0) {
        self->law->report(self->constants, (const char *)memory + self->memory_at, signals);
    }
}

void nnl_part_restore(const nnl_part *self, void *memory) {
    if (self->law->restore) {
        self->law->restore(self->constants, nnl_part_memory(self, memory));
    }
}
