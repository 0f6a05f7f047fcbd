#include "controllers/step/preset.h"

static nnl_sample sample_for(const nnl_preset *self, const nnl_sample *in) {
    nnl_sample own = *in;
    own.frozen |= self->is_frozen;
    return own;
}

static void restore(const void *constants, void *memory) {
    const nnl_preset *self = constants;
    if (self->law->restore) {
        self->law->restore(self->constants, memory);
    }
}

static void reset(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u,
                  nnl_rng *rng) {
    const nnl_preset *self = constants;
    nnl_law_reset(self->law, self->constants, memory, in, u, rng);
    for (size_t i = 0; i < self->n_runs; i++) {
        const nnl_preset_run *run = &self->runs[i];
        nnl_put(nnl_reals_at(memory, run->offset), run->values, run->count);
    }
    if (self->n_runs > 0) {
        restore(self, memory);
    }
}

static void resume(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u) {
    const nnl_preset *self = constants;
    nnl_law_resume(self->law, self->constants, memory, in, u);
}

static void step(const void *constants, void *memory, const nnl_sample *in, nnl_real *u) {
    const nnl_preset *self = constants;
    const nnl_sample own = sample_for(self, in);
    self->law->step(self->constants, memory, &own, u);
}

static void update(const void *constants, void *memory, const nnl_sample *in,
                   const nnl_real *applied) {
    const nnl_preset *self = constants;
    const nnl_sample own = sample_for(self, in);
    if (self->law->update) {
        self->law->update(self->constants, memory, &own, applied);
    }
}

static void report(const void *constants, const void *memory, nnl_real *signals) {
    const nnl_preset *self = constants;
    self->law->report(self->constants, memory, signals);
}

const nnl_law nnl_preset_law = {.reset = reset,
                                .resume = resume,
                                .step = step,
                                .update = update,
                                .restore = restore,
                                .report = report};
