#include "controllers/step/observer.h"

typedef struct {
    nnl_real *estimates, *x; /* x is followed by u_last */
    nnl_real *next, *errors, *reads, *past;
} parts;

size_t nnl_observer_reals(const nnl_observer_law *self) {
    return self->n_estimates + 2 * self->n_states + self->n_measured + self->n_reads +
           (self->longest_delay + 2) * self->n_inputs;
}

static parts parts_of(const nnl_observer_law *self, void *memory) {
    parts at;
    at.estimates = nnl_reals_at(memory, self->memory_at);
    at.x = at.estimates + self->n_estimates;
    at.next = at.x + self->n_states + self->n_inputs;
    at.errors = at.next + self->n_states;
    at.reads = at.errors + self->n_measured;
    at.past = at.reads + self->n_reads;
    return at;
}

static nnl_real output(const nnl_observer_law *self, const parts *at, size_t row) {
    const size_t width = self->n_states + self->n_inputs;
    return self->centres[row] + nnl_dot(width, self->outputs + row * width, at->x);
}

static void correct(const nnl_observer_law *self, const parts *at, const nnl_real *gain,
                    const nnl_sample *in) {
    const size_t p = self->n_measured;
    for (size_t i = 0; i < p; i++) {
        at->errors[i] = in->measured[i] - output(self, at, i);
    }
    for (size_t i = 0; i < self->n_states; i++) {
        at->x[i] += nnl_dot(p, gain + i * p, at->errors);
    }
    for (size_t i = 0; i < self->n_estimates; i++) {
        at->estimates[i] = output(self, at, p + i);
    }
    for (size_t i = 0; i < self->n_reads; i++) {
        const size_t source = self->sources[i];
        at->reads[i] = source < p ? in->measured[source] : at->estimates[source - p];
    }
}

static nnl_sample sample_for(const parts *at, const nnl_sample *in) {
    nnl_sample own = *in;
    own.measured = at->reads;
    return own;
}

static void take_input(const nnl_observer_law *self, const parts *at, const nnl_real *u) {
    const size_t m = self->n_inputs;
    const nnl_real *centres = self->centres + self->n_measured + self->n_estimates;
    nnl_shift_in(at->past, self->longest_delay + 1, u, m);
    for (size_t i = 0; i < m; i++) {
        at->x[self->n_states + i] = at->past[self->delays[i] * m + i] - centres[i];
    }
}

static nnl_sample start(const nnl_observer_law *self, void *memory, const nnl_sample *in,
                        const nnl_real *u) {
    const parts at = parts_of(self, memory);
    for (size_t i = 0; i < self->n_states; i++) {
        at.x[i] = 0;
    }
    for (size_t i = 0; i < (self->longest_delay + 1) * self->n_inputs; i++) {
        at.past[i] = u[i % self->n_inputs];
    }
    take_input(self, &at, u);
    correct(self, &at, self->first_gain, in);
    return sample_for(&at, in);
}

static void reset(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u,
                  nnl_rng *rng) {
    const nnl_observer_law *self = constants;
    const nnl_sample own = start(self, memory, in, u);
    nnl_law_reset(self->law, self->constants, memory, &own, u, rng);
}

static void resume(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u) {
    const nnl_observer_law *self = constants;
    const nnl_sample own = start(self, memory, in, u);
    nnl_law_resume(self->law, self->constants, memory, &own, u);
}

static void step(const void *constants, void *memory, const nnl_sample *in, nnl_real *u) {
    const nnl_observer_law *self = constants;
    const parts at = parts_of(self, memory);
    const nnl_sample own = sample_for(&at, in);
    correct(self, &at, self->gain, in);
    self->law->step(self->constants, memory, &own, u);
}

static void update(const void *constants, void *memory, const nnl_sample *in,
                   const nnl_real *applied) {
    const nnl_observer_law *self = constants;
    const parts at = parts_of(self, memory);
    const nnl_sample own = sample_for(&at, in);
    const size_t width = self->n_states + self->n_inputs;
    if (self->law->update) {
        self->law->update(self->constants, memory, &own, applied);
    }
    take_input(self, &at, applied);
    for (size_t i = 0; i < self->n_states; i++) {
        at.next[i] = nnl_dot(width, self->advance + i * width, at.x);
    }
    nnl_put(at.x, at.next, self->n_states);
}

static void restore(const void *constants, void *memory) {
    const nnl_observer_law *self = constants;
    if (self->law->restore) {
        self->law->restore(self->constants, memory);
    }
}

static void report(const void *constants, const void *memory, nnl_real *signals) {
    const nnl_observer_law *self = constants;
    if (self->n_signals > 0) {
        self->law->report(self->constants, memory, signals);
    }
    nnl_put(signals + self->n_signals, nnl_reals_in(memory, self->memory_at), self->n_shown);
}

const nnl_law nnl_observed_law = {.reset = reset,
                                  .resume = resume,
                                  .step = step,
                                  .update = update,
                                  .restore = restore,
                                  .report = report};
