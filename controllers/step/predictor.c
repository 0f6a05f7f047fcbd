#include "controllers/step/predictor.h"

#include "core/attributes.h"
#include "nn/kernel/kalman.h"
#include <string.h>

enum { SETTLING_SAMPLES = 30 };

/* Where each array starts in the memory, after the filter's estimate. */
typedef struct {
    size_t drift, bias, past, y, expected, before, late, work;
} places;

static inline places places_of(const nnl_predictor *self) {
    const size_t n = nnl_predictor_order(self);
    const size_t n_measured = self->net.output.n_out;
    places at;
    at.drift = n * (n + 1);
    at.bias = at.drift + n;
    at.past = at.bias + n_measured; /* rows of inputs, the newest first */
    at.y = at.past + (self->longest_delay + 1) * self->n_inputs;
    at.expected = at.y + n_measured;
    at.before = at.expected + n_measured;
    at.late = at.before + n;
    at.work = at.late + self->n_inputs;
    return at;
}

size_t nnl_predictor_size(const nnl_predictor *self) {
    return places_of(self).work + nnl_kalman_work_size(&self->net);
}

const nnl_real *nnl_predictor_last_input(const nnl_predictor *self, const nnl_real *memory) {
    return memory + places_of(self).past;
}

nnl_real nnl_predictor_target(const nnl_predictor *self, const nnl_sample *in, size_t output,
                              nnl_real setpoint) {
    const nnl_channel *channel = &self->measured[output];
    const nnl_real y = in->measured[channel->slot];
    return nnl_channel_scale(channel, channel->is_angle ? y + nnl_wrap(setpoint - y) : setpoint);
}

static void read_sample(const nnl_predictor *self, const nnl_sample *in, nnl_real *y) {
    for (size_t i = 0; i < self->net.output.n_out; i++) {
        y[i] = nnl_channel_scale(&self->measured[i], in->measured[self->measured[i].slot]);
    }
}

static void filter(const nnl_predictor *self, nnl_real *memory) {
    const places at = places_of(self);
    (void)nnl_kalman_correct((nnl_kalman){&self->net, self->noise}, memory, NULL, memory + at.y,
                             memory + at.expected, NULL, memory + at.work);
}

/* Filters from the start state on the last sample and inputs, as if they had always been so. The
 * plant need not be at rest, so no load is blamed, and the state ends as uncertain as it began. */
static void settle(const nnl_predictor *self, nnl_real *memory) {
    const places at = places_of(self);
    const size_t n = nnl_predictor_order(self);
    memset(memory + at.drift, 0, (at.past - at.drift) * sizeof *memory);
    nnl_kalman_reset(&self->net, self->start, self->spread, memory);
    for (size_t k = 0; k < SETTLING_SAMPLES; k++) {
        filter(self, memory);
        memset(memory + n - self->n_loads, 0, self->n_loads * sizeof *memory);
        nnl_kalman_advance((nnl_kalman){&self->net, self->noise}, memory, memory + at.past,
                           memory + at.work);
    }
    nnl_kalman_reset(&self->net, nnl_all_finite(n, memory) ? memory : self->start, self->spread,
                     memory);
    filter(self, memory);
}

void nnl_predictor_reset(const nnl_predictor *self, nnl_real *memory, const nnl_sample *in,
                         const nnl_real *u) {
    const places at = places_of(self);
    for (size_t i = 0; i < at.y - at.past; i++) {
        const size_t input = i % self->n_inputs;
        memory[at.past + i] = nnl_channel_scale(&self->inputs[input], u[input]);
    }
    read_sample(self, in, memory + at.y);
    settle(self, memory);
}

void nnl_predictor_correct(const nnl_predictor *self, nnl_real *memory, const nnl_sample *in) {
    const places at = places_of(self);
    const size_t n = nnl_predictor_order(self);
    const size_t n_measured = self->net.output.n_out;
    read_sample(self, in, memory + at.y);
    if (nnl_channels_exceeded(n_measured, self->measured, memory + at.y) ||
        nnl_channels_exceeded(self->n_inputs, self->inputs, memory + at.past)) {
        nnl_raise(in, NNL_EXTRAPOLATING);
    }
    for (size_t i = 0; i < n; i++) {
        memory[at.before + i] = memory[i];
    }
    if (!self->is_parallel) {
        filter(self, memory);
    }
    if (self->smoothing > 0) {
        nnl_state_space_output(&self->net, memory, NULL, memory + at.expected, NULL,
                               memory + at.work);
        for (size_t i = 0; i < n - self->n_loads; i++) {
            const nnl_real correction = memory[i] - memory[at.before + i];
            memory[at.drift + i] += self->smoothing * (correction - memory[at.drift + i]);
        }
        for (size_t i = 0; i < n_measured; i++) {
            const nnl_real rest = memory[at.y + i] - memory[at.expected + i];
            memory[at.bias + i] += self->smoothing * (rest - memory[at.bias + i]);
        }
    }
    if (!nnl_all_finite(n, memory)) {
        nnl_raise(in, NNL_GUARDED);
        settle(self, memory);
    }
}

void nnl_predictor_advance(const nnl_predictor *self, nnl_real *memory, const nnl_real *applied) {
    const places at = places_of(self);
    const size_t m = self->n_inputs;
    nnl_real *past = memory + at.past;
    for (size_t i = self->longest_delay * m; i-- > 0;) {
        past[i + m] = past[i];
    }
    for (size_t i = 0; i < m; i++) {
        past[i] = nnl_channel_scale(&self->inputs[i], applied[i]);
        memory[at.late + i] = past[self->inputs[i].delay * m + i];
    }
    nnl_kalman_advance((nnl_kalman){&self->net, self->noise}, memory, memory + at.late,
                       memory + at.work);
}

void nnl_predictor_look_ahead(const nnl_predictor *self, nnl_real *memory, nnl_real *x) {
    const places at = places_of(self);
    const size_t m = self->n_inputs;
    nnl_put(x, memory, nnl_predictor_order(self));
    for (size_t j = 0; j < self->longest_delay; j++) {
        for (size_t i = 0; i < m; i++) {
            const size_t delay = self->inputs[i].delay;
            memory[at.late + i] = memory[at.past + (j < delay ? delay - 1 - j : 0) * m + i];
        }
        nnl_state_space_advance(&self->net, x, memory + at.late, x, NULL, memory + at.work);
    }
}

size_t nnl_forecast_size(const nnl_predictor *self, const nnl_plan_form *form) {
    const nnl_state_space *net = &self->net;
    const size_t n_in = net->advance.n_in;
    const size_t rows = form->horizon * form->n_signals + net->advance.n_out + 2 * n_in;
    return rows * nnl_forecast_width(self, form) + n_in + net->output.n_out +
           (net->advance.n_out + net->output.n_out) * n_in + nnl_state_space_work_size(net);
}

/* An input's planned value at a sample from now, and its slopes in `row`. */
NNL_INLINE nnl_real planned(const nnl_plan_form *form, size_t m, const nnl_real *plan, size_t input,
                            size_t sample, nnl_real *row) {
    size_t knot = form->n_knots - 1;
    while (form->knots[knot] > sample) {
        knot--;
    }
    const size_t entry = knot * m + input;
    if (knot + 1 == form->n_knots) {
        row[entry] = 1;
        return plan[entry];
    }
    const nnl_real share = (nnl_real)(sample - form->knots[knot]) /
                           (nnl_real)(form->knots[knot + 1] - form->knots[knot]);
    row[entry] = 1 - share;
    row[entry + m] = share;
    return plan[entry] + share * (plan[entry + m] - plan[entry]);
}

/* The chain rule, a vector of columns at a time:  to = slopes from. */
NNL_INLINE void chain(size_t count, size_t n_in, const nnl_real *slopes, size_t width,
                      const nnl_real *from, nnl_real *to) {
    for (size_t i = 0; i < count; i++) {
        for (size_t first = 0; first < width; first += NNL_VECTOR_LENGTH) {
            nnl_real sum[NNL_VECTOR_LENGTH] = {0};
            for (size_t j = 0; j < n_in; j++) {
                NNL_SIMD
                for (size_t l = 0; l < NNL_VECTOR_LENGTH; l++) {
                    sum[l] += slopes[i * n_in + j] * from[j * width + first + l];
                }
            }
            memcpy(to + i * width + first, sum, sizeof sum);
        }
    }
}

NNL_CLONED void nnl_predictor_forecast(const nnl_predictor *self, const nnl_real *memory,
                                       const nnl_plan_form *form, const nnl_real *plan,
                                       nnl_real *rows) {
    const places at = places_of(self);
    const size_t n = nnl_predictor_order(self);
    const size_t m = self->n_inputs;
    const size_t width = nnl_forecast_width(self, form);
    const size_t value = form->n_knots * m;
    nnl_real *moves = rows + form->horizon * form->n_signals * width;
    nnl_real *now = moves + n * width; /* the slopes of the states, and then of the inputs */
    nnl_real *next = now + (n + m) * width;
    nnl_real *x = next + (n + m) * width;
    nnl_real *y = x + n + m;
    nnl_real *slopes = y + self->net.output.n_out;
    nnl_real *work = slopes + (n + self->net.output.n_out) * (n + m);
    memset(now, 0, n * width * sizeof *now);
    memcpy(x, memory, n * sizeof *x);
    for (size_t j = 0; j < form->horizon; j++, rows += form->n_signals * width) {
        memset(now + n * width, 0, m * width * sizeof *now);
        for (size_t i = 0; i < m; i++) {
            const size_t delay = self->inputs[i].delay;
            x[n + i] = j < delay ? memory[at.past + (delay - 1 - j) * m + i]
                                 : planned(form, m, plan, i, j - delay, now + (n + i) * width);
        }
        for (size_t i = 0; j + 1 == form->horizon && i < n; i++) {
            now[i * width + value] = x[i];
        }
        nnl_state_space_advance(&self->net, x, x + n, x, slopes, work);
        chain(n, n + m, slopes, width, now, next);
        for (size_t i = 0; i < n; i++) {
            x[i] += memory[at.drift + i];
        }
        nnl_state_space_output(&self->net, x, NULL, y, slopes, work);
        chain(form->n_signals, n, slopes, width, next, rows);
        for (size_t i = 0; i < form->n_signals; i++) {
            rows[i * width + value] = y[i] + memory[at.bias + i];
        }
        nnl_real *spare = now;
        now = next;
        next = spare;
    }
    for (size_t i = 0; i < n; i++) {
        now[i * width + value] = x[i];
    }
    for (size_t i = 0; i < n * width; i++) {
        moves[i] = now[i] - next[i];
    }
}
