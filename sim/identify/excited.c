#include "sim/identify/excited.h"

typedef struct {
    const nnl_controller *inner;
    nnl_matrix signal;
    double sample_time;
    double *command; /* the inner controller's share of the input */
} excited;

static double added(const excited *self, const nnl_sample *in, size_t input) {
    return nnl_row(self->signal, input)[lround(in->t / self->sample_time)];
}

static void reset(const void *constants, void *memory, const nnl_sample *in, const double *u,
                  nnl_rng *rng) {
    const nnl_controller *inner = ((const excited *)constants)->inner;
    if (inner) {
        nnl_law_reset(inner->law, inner->constants, memory, in, u, rng);
    }
}

static void step(const void *constants, void *memory, const nnl_sample *in, double *u) {
    const excited *self = constants;
    if (self->inner) {
        self->inner->law->step(self->inner->constants, memory, in, self->command);
    }
    for (size_t i = 0; i < self->signal.rows; i++) {
        u[i] = self->command[i] + added(self, in, i);
    }
}

/* The controller meets the signal as a load, and is told only of what the limits cut off. */
static void update(const void *constants, void *memory, const nnl_sample *in,
                   const double *applied) {
    const excited *self = constants;
    if (self->inner && self->inner->law->update) {
        for (size_t i = 0; i < self->signal.rows; i++) {
            self->command[i] += applied[i] - (self->command[i] + added(self, in, i));
        }
        self->inner->law->update(self->inner->constants, memory, in, self->command);
    }
}

static const nnl_law law = {.reset = reset, .step = step, .update = update};

nnl_controller nnl_excited_controller(const nnl_controller *inner, nnl_matrix signal,
                                      double sample_time, nnl_arena *arena) {
    const excited self = {inner, signal, sample_time, NNL_NEW(arena, double, signal.rows)};
    nnl_controller made = inner ? *inner : (nnl_controller){0};
    made.law = &law;
    made.constants = NNL_COPY(arena, excited, &self, 1);
    made.n_signals = 0;
    return made;
}
