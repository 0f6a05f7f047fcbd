#include "controllers/step/clone.h"

#include "controllers/step/channel.h"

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

/* The first set points come as a step from the outputs, which a teacher would answer too. */
static void reset(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u,
                  nnl_rng *rng) {
    const nnl_clone *self = constants;
    const nnl_clone_view *view = &self->view;
    (void)rng;
    resume(self, memory, in, u);
    for (size_t age = 0; age <= view->lags; age++) {
        nnl_real *setpoints =
            (nnl_real *)memory + age * nnl_clone_row_size(view) + view->n_measured;
        for (size_t i = 0; i < view->n_outputs + view->n_references; i++) {
            setpoints[i] = in->measured[self->output_slots[i % view->n_outputs]];
        }
    }
}

static nnl_channel channel_of(const nnl_clone *self, size_t column) {
    const size_t columns = nnl_clone_size(&self->view) + self->view.n_inputs;
    const nnl_real *own = self->scales + column;
    return (nnl_channel){.centre = own[NNL_CLONE_CENTRES * columns],
                         .spread = own[NNL_CLONE_SPREADS * columns],
                         .low = own[NNL_CLONE_LOWS * columns],
                         .high = own[NNL_CLONE_HIGHS * columns]};
}

/* From the features in `values`. False if one lies outside the training range. */
static bool evaluate(const nnl_clone *self, nnl_real *values, nnl_real *u) {
    const size_t n = nnl_clone_size(&self->view);
    bool is_known = true;
    for (size_t i = 0; i < n; i++) {
        const nnl_channel channel = channel_of(self, i);
        values[i] = nnl_channel_scale(&channel, values[i]);
        is_known &= !nnl_channels_exceeded(1, &channel, values + i);
    }
    const nnl_real *answer = nnl_mlp_forward(&self->net, self->weights, values);
    for (size_t i = 0; i < self->view.n_inputs; i++) {
        const nnl_channel channel = channel_of(self, n + i);
        u[i] = nnl_channel_unscale(&channel, answer[i]);
    }
    return is_known;
}

static void step(const void *constants, void *memory, const nnl_sample *in, nnl_real *u) {
    const nnl_clone *self = constants;
    nnl_real *values = (nnl_real *)memory + nnl_clone_size(&self->view);
    nnl_clone_look(&self->view, memory, in, values);
    nnl_raise(in, evaluate(self, values, u) ? 0 : NNL_EXTRAPOLATING);
    nnl_put(values + nnl_mlp_values(&self->net), u, self->view.n_inputs);
}

static void update(const void *constants, void *memory, const nnl_sample *in,
                   const nnl_real *applied) {
    const nnl_clone *self = constants;
    const size_t m = self->view.n_inputs;
    const size_t n = nnl_clone_size(&self->view);
    const size_t n_past = self->view.lags * m;
    nnl_real *record = memory;
    nnl_real *values = record + n;
    nnl_real *commands = values + nnl_mlp_values(&self->net);
    nnl_real *kept = commands + m;
    bool is_cut = false;
    for (size_t i = 0; i < m; i++) {
        const nnl_channel channel = channel_of(self, n + i);
        kept[i] = nnl_channel_unscale(&channel, nnl_clamp(nnl_channel_scale(&channel, commands[i]),
                                                          channel.low, channel.high));
        is_cut |= commands[i] != nnl_heeded(in, i, commands[i], applied);
    }
    nnl_clone_remember(&self->view, record, kept);
    if (!is_cut || n_past == 0) {
        return;
    }
    for (size_t i = 0; i < n; i++) {
        values[i] = i < nnl_clone_row_size(&self->view) ? record[i]
                    : i < n - n_past                    ? 0
                                                        : applied[(i + n_past - n) % m];
    }
    evaluate(self, values, kept);
    for (size_t i = 0; i < n_past; i++) {
        const nnl_real drift = kept[i % m] - applied[i % m];
        record[n - n_past + i] -=
            drift * (commands[i % m] - applied[i % m]) > 0 ? self->unwinding * drift : 0;
    }
}

const nnl_law nnl_clone_law = {.reset = reset, .resume = resume, .step = step, .update = update};
