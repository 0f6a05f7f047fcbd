#include "controllers/step/clone.h"

static void read_row(const nnl_clone_view *self, const nnl_sample *in, nnl_real *row) {
    row = nnl_put(row, in->measured, self->n_measured);
    row = nnl_put(row, in->setpoint, self->n_outputs);
    nnl_put(row, in->references, self->n_references);
}

void nnl_clone_start(const nnl_clone_view *self, nnl_real *record, const nnl_sample *in,
                     const nnl_real *u) {
    for (size_t age = 0; age <= self->lags; age++, record += nnl_clone_row_size(self)) {
        read_row(self, in, record);
    }
    for (size_t age = 0; age < self->lags; age++) {
        record = nnl_put(record, u, self->n_inputs);
    }
}

void nnl_clone_look(const nnl_clone_view *self, nnl_real *record, const nnl_sample *in,
                    nnl_real *features) {
    const size_t width = nnl_clone_row_size(self);
    read_row(self, in, features);
    nnl_shift_in(record, self->lags + 1, features, width);
    for (size_t i = width; i < nnl_clone_size(self); i++) {
        features[i] = i < (self->lags + 1) * width ? record[i - width] - record[i] : record[i];
    }
}

void nnl_clone_remember(const nnl_clone_view *self, nnl_real *record, const nnl_real *commands) {
    nnl_shift_in(record + (self->lags + 1) * nnl_clone_row_size(self), self->lags, commands,
                 self->n_inputs);
}

static void resume(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u) {
    nnl_clone_start(&((const nnl_clone *)constants)->view, memory, in, u);
}

static void reset(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u,
                  nnl_rng *rng) {
    (void)rng;
    resume(constants, memory, in, u);
}

static void step(const void *constants, void *memory, const nnl_sample *in, nnl_real *u) {
    const nnl_clone *self = constants;
    const size_t n = nnl_clone_size(&self->view);
    const size_t columns = n + self->view.n_inputs;
    const nnl_real *centres = self->scales + NNL_CLONE_CENTRES * columns;
    const nnl_real *spreads = self->scales + NNL_CLONE_SPREADS * columns;
    nnl_real *values = (nnl_real *)memory + n;
    nnl_clone_look(&self->view, memory, in, values);
    for (size_t i = 0; i < n; i++) {
        values[i] = (values[i] - centres[i]) / spreads[i];
        if (values[i] < self->scales[NNL_CLONE_LOWS * columns + i] ||
            values[i] > self->scales[NNL_CLONE_HIGHS * columns + i]) {
            nnl_raise(in, NNL_EXTRAPOLATING);
        }
    }
    const nnl_real *answer = nnl_mlp_forward(&self->net, self->weights, values);
    for (size_t i = 0; i < self->view.n_inputs; i++) {
        const nnl_real kept = nnl_clamp(answer[i], self->scales[NNL_CLONE_LOWS * columns + n + i],
                                        self->scales[NNL_CLONE_HIGHS * columns + n + i]);
        u[i] = centres[n + i] + spreads[n + i] * answer[i];
        values[nnl_mlp_values(&self->net) + i] = centres[n + i] + spreads[n + i] * kept;
    }
}

static void update(const void *constants, void *memory, const nnl_sample *in,
                   const nnl_real *applied) {
    const nnl_clone *self = constants;
    const size_t m = self->view.n_inputs;
    nnl_real *end = (nnl_real *)memory + nnl_clone_size(&self->view);
    const nnl_real *commands = end + nnl_mlp_values(&self->net);
    (void)in;
    nnl_clone_remember(&self->view, memory, commands);
    for (size_t i = 0; i < self->view.lags * m; i++) {
        (end - self->view.lags * m)[i] += self->leak * (applied[i % m] - commands[i % m]);
    }
}

const nnl_law nnl_clone_law = {.reset = reset, .resume = resume, .step = step, .update = update};
