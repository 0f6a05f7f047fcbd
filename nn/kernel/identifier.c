#include "nn/kernel/identifier.h"

#include "nn/kernel/rls.h"
#include <string.h>

#define SURPRISE 20.0     /* squared deviations, which noise passes once in 130 000 samples */
#define OTHERS_SHARE 0.05 /* of a reopening, for weights other than the gain and the bias */

/* The memory's parts. The unknowns are D and then each output's weights. */
typedef struct {
    size_t n;
    nnl_real *unknowns, *weights, *covariance;
    nnl_real *mean_error; /* running mean of each output's error, in deviations */
    nnl_real *misfit;     /* variance of what each output's equation leaves out */
    nnl_real *features, *slopes, *rows, *trial, *highest; /* room to work */
    nnl_real *frozen;                                     /* 1 or 0 */
    nnl_real *inputs;
} parts;

static size_t n_unknowns(const nnl_rbf_narx *net) {
    return net->n_states + net->n_outputs * net->n_weights;
}

/* Room for the delay and the taps. */
static size_t n_past_inputs(const nnl_identifier *self) {
    return (self->nk + self->net.nb) * self->net.n_inputs;
}

size_t nnl_identifier_size(const nnl_identifier *self) {
    const nnl_rbf_narx *net = &self->net;
    const size_t n = n_unknowns(net);
    const size_t p = net->n_outputs;
    return n * (n + 2 + p) + p * (3 + net->n_weights + net->n_states + net->n_taps) +
           net->n_states + 1 + n_past_inputs(self);
}

static inline parts parts_of(const nnl_identifier *self, nnl_real *memory) {
    const nnl_rbf_narx *net = &self->net;
    const size_t p = net->n_outputs;
    parts at = {.n = n_unknowns(net)};
    at.unknowns = memory;
    at.weights = memory + net->n_states;
    at.covariance = memory + at.n;
    at.mean_error = at.covariance + at.n * (at.n + 1);
    at.misfit = at.mean_error + p;
    at.features = at.misfit + p;
    at.slopes = at.features + p * net->n_weights;
    at.rows = at.slopes + p * (net->n_states + net->n_taps);
    at.trial = at.rows + p * at.n;
    at.highest = at.trial + net->n_states;
    at.frozen = at.highest + p;
    at.inputs = at.frozen + 1;
    return at;
}

const nnl_real *nnl_identifier_inputs(const nnl_identifier *self, const nnl_real *memory) {
    return memory + nnl_identifier_size(self) - n_past_inputs(self);
}

/* Adds to the covariance the change that scales all that the inputs do to one output, unless the
 * weights are that unsure already. */
static void reopen_gain(const nnl_identifier *self, const parts *at, size_t output,
                        nnl_real variance) {
    const nnl_rbf_narx *net = &self->net;
    const size_t first = net->n_states + output * net->n_weights;
    const nnl_real *weights = at->unknowns + first;
    nnl_real *block = at->covariance + first * (at->n + 1);
    nnl_real *change = at->features;
    nnl_real size = 0;
    nnl_real doubt = 0;
    memset(change, 0, net->n_weights * sizeof *change);
    for (size_t i = net->b; i < net->level; i++) {
        change[i] = weights[i];
    }
    for (size_t i = 0; i < net->n_taps; i++) {
        const size_t b = net->b + i;
        change[0] -= weights[b] * self->no_input[i % net->n_inputs];
        size += weights[b] * weights[b];
        doubt += block[b * (at->n + 1)];
    }
    for (size_t i = 0; doubt < size && i < net->level; i++) {
        nnl_add_scaled(net->level, variance * change[i], change, block + i * at->n);
    }
}

/* A load can be of any size, so the bias's part has no cap. */
static void reopen(const nnl_identifier *self, const parts *at, size_t output, nnl_real surprise) {
    const nnl_real share = nnl_min(1, surprise);
    const nnl_rbf_narx *net = &self->net;
    const nnl_real *spread = self->spread + output * net->n_weights;
    nnl_real *variance = at->covariance + (net->n_states + output * net->n_weights) * (at->n + 1);
    *variance += surprise * spread[0] * spread[0];
    if (*at->frozen > 0) {
        return;
    }
    reopen_gain(self, at, output, share);
    for (size_t i = 1; i < net->n_weights; i++) {
        const nnl_real most = spread[i] * spread[i];
        variance += at->n + 1;
        *variance += *variance < most ? OTHERS_SHARE * share * most : 0;
    }
}

/* The differences, their variances and their covariances must be 0. */
static void rest_at(const nnl_identifier *self, const parts *at, const nnl_real *y) {
    const nnl_rbf_narx *net = &self->net;
    for (size_t i = 0; i < net->n_outputs; i++) {
        nnl_real variance = 0.01;
        at->unknowns[i * net->na] = y[i];
        for (size_t j = i * net->na; j < (i + 1) * net->na; j++) {
            at->covariance[j * (at->n + 1)] = variance;
            variance *= self->pace * self->pace;
        }
    }
}

/* A weight other than a w_0. */
static bool can_freeze(const nnl_rbf_narx *net, size_t unknown) {
    return unknown >= net->n_states && (unknown - net->n_states) % net->n_weights > 0;
}

/* An error moves only what is correlated with the outputs. */
static void decouple_weights(const nnl_rbf_narx *net, const parts *at) {
    for (size_t i = 0; i < at->n; i++) {
        for (size_t j = 0; !can_freeze(net, i) && j < at->n; j++) {
            if (can_freeze(net, j)) {
                at->covariance[i * at->n + j] = at->covariance[j * at->n + i] = 0;
            }
        }
    }
}

void nnl_identifier_freeze(const nnl_identifier *self, nnl_real *memory, bool frozen) {
    const parts at = parts_of(self, memory);
    if (frozen && *at.frozen == 0) {
        decouple_weights(&self->net, &at);
    }
    *at.frozen = frozen;
}

/* Leaves the past inputs as they are, and any frozen weights. */
static void start(const nnl_identifier *self, const parts *at, const nnl_real *y) {
    const nnl_rbf_narx *net = &self->net;
    const bool frozen = *at->frozen > 0;
    memset(at->unknowns, 0, net->n_states * sizeof *at->unknowns);
    memset(at->covariance, 0, (size_t)(at->frozen - at->covariance) * sizeof *at->unknowns);
    for (size_t i = net->n_states; i < at->n; i++) {
        const nnl_real spread = self->spread[i - net->n_states];
        if (!frozen || !can_freeze(net, i)) {
            at->unknowns[i] = self->weights[i - net->n_states];
        }
        at->covariance[i * (at->n + 1)] = spread * spread;
    }
    rest_at(self, at, y);
    for (size_t i = 0; !frozen && i < net->n_outputs; i++) {
        reopen_gain(self, at, i, 0.1);
    }
}

static void hold_inputs(const nnl_identifier *self, const parts *at, const nnl_real *u) {
    for (size_t i = 0; i < n_past_inputs(self); i++) {
        at->inputs[i] = u[i % self->net.n_inputs];
    }
}

void nnl_identifier_reset(const nnl_identifier *self, nnl_real *memory, const nnl_real *y,
                          const nnl_real *u) {
    const parts at = parts_of(self, memory);
    *at.frozen = 0;
    hold_inputs(self, &at, u);
    start(self, &at, y);
}

void nnl_identifier_resume(const nnl_identifier *self, nnl_real *memory, const nnl_real *y,
                           const nnl_real *u) {
    const parts at = parts_of(self, memory);
    for (size_t j = 0; j < self->net.n_states; j++) {
        at.unknowns[j] = 0;
        for (size_t i = 0; i < at.n; i++) {
            at.covariance[j * at.n + i] = at.covariance[i * at.n + j] = 0;
        }
    }
    *at.frozen = 0;
    hold_inputs(self, &at, u);
    rest_at(self, &at, y);
}

/* Judges an error against its expected variance. The misfit grows while errors are larger than
 * expected, so that what the network cannot represent stops being a surprise. */
static bool is_surprise(const nnl_identifier *self, const parts *at, size_t output,
                        nnl_real deviations) {
    const nnl_real square = deviations * deviations;
    const nnl_real least = self->drift[output];
    const nnl_real most = self->spread[output * self->net.n_weights];
    nnl_real *mean = &at->mean_error[output];
    nnl_real *misfit = &at->misfit[output];
    *mean += self->pace * (nnl_clamp(deviations, -5, 5) - *mean);
    *misfit *= 1 + 0.2 * self->pace * (nnl_min(square, SURPRISE) - 1.5);
    *misfit = nnl_min(nnl_max(*misfit, least * least), most * most);
    return square > SURPRISE || *mean * *mean * (2 - self->pace) > SURPRISE * self->pace;
}

bool nnl_identifier_observe(const nnl_identifier *self, nnl_real *memory, const nnl_real *y,
                            nnl_real *errors) {
    const nnl_rbf_narx *net = &self->net;
    const parts at = parts_of(self, memory);
    bool is_sound = true;
    for (size_t i = 0; i < net->n_outputs; i++) {
        errors[i] = y[i] - at.unknowns[i * net->na];
    }
    for (size_t i = 0; i < net->n_outputs; i++) {
        const size_t own = i * net->na;
        const nnl_real error = y[i] - at.unknowns[own];
        const nnl_real noise = self->noise[i] * self->noise[i];
        nnl_real *doubt = &at.covariance[own * (at.n + 1)];
        is_sound = is_sound && *doubt + noise > 0;
        if (is_surprise(self, &at, i, error / sqrt(noise + *doubt))) {
            /* The change came before this sample, so the weights must not be bent to fit it. */
            *doubt += error * error / SURPRISE;
            reopen(self, &at, i, self->agility * error * error);
        }
        nnl_rls_observe(at.n, at.covariance, own, noise, error, at.unknowns);
    }
    if (is_sound && nnl_all_finite(at.n, at.unknowns)) {
        return true;
    }
    start(self, &at, y);
    memset(errors, 0, net->n_outputs * sizeof *errors);
    return false;
}

/* Moves `differences` on by a sample. */
static void predict(const nnl_rbf_narx *net, const parts *at, nnl_real *differences,
                    const nnl_real *taps, nnl_real *slopes) {
    for (size_t i = 0; i < net->n_outputs; i++) {
        at->highest[i] =
            nnl_rbf_narx_evaluate(net, i, at->weights + i * net->n_weights, differences, taps,
                                  at->features + i * net->n_weights,
                                  slopes ? slopes + i * (net->n_states + net->n_taps) : NULL);
    }
    for (size_t i = 0; i < net->n_outputs; i++) {
        nnl_differences_advance(net->na, differences + i * net->na, at->highest[i]);
    }
}

void nnl_identifier_settle(const nnl_identifier *self, nnl_real *memory) {
    const nnl_rbf_narx *net = &self->net;
    const parts at = parts_of(self, memory);
    memcpy(at.trial, at.unknowns, net->n_states * sizeof *at.trial);
    predict(net, &at, at.trial, at.inputs, NULL);
    for (size_t i = 0; i < net->n_outputs; i++) {
        const size_t bias = net->n_states + i * net->n_weights;
        at.unknowns[bias] -= at.highest[i];
        at.covariance[bias * (at.n + 1)] += at.highest[i] * at.highest[i];
    }
}

/* P = F P F', where F changes only the differences: first their rows, then their columns. */
NNL_CLONED static void propagate(const nnl_rbf_narx *net, const parts *at) {
    const size_t n = at->n;
    const size_t n_states = net->n_states;
    const size_t n_slopes = n_states + net->n_taps;
    nnl_real *covariance = at->covariance;
    memset(at->rows, 0, net->n_outputs * n * sizeof *at->rows);
    for (size_t i = 0; i < net->n_outputs; i++) {
        for (size_t j = 0; j < n_states; j++) {
            nnl_add_scaled(n, at->slopes[i * n_slopes + j], covariance + j * n, at->rows + i * n);
        }
        for (size_t j = i * net->n_weights; j < (i + 1) * net->n_weights; j++) {
            nnl_add_scaled(n, at->features[j], covariance + (n_states + j) * n, at->rows + i * n);
        }
    }
    for (size_t i = 0; i < net->n_outputs; i++) {
        const nnl_real *higher = at->rows + i * n;
        for (size_t j = (i + 1) * net->na; j-- > i * net->na;) {
            nnl_add_scaled(n, 1, higher, covariance + j * n);
            higher = covariance + j * n;
        }
    }
    for (size_t j = 0; j < n_states; j++) {
        nnl_real *row = covariance + j * n;
        for (size_t i = 0; i < net->n_outputs; i++) {
            const size_t first = i * net->n_weights;
            at->highest[i] = nnl_dot(n_states, at->slopes + i * n_slopes, row) +
                             nnl_dot(net->n_weights, at->features + first, row + n_states + first);
        }
        for (size_t i = 0; i < net->n_outputs; i++) {
            nnl_differences_advance(net->na, row + i * net->na, at->highest[i]);
        }
    }
    for (size_t j = 0; j < n_states; j++) {
        for (size_t i = j + 1; i < n; i++) {
            covariance[i * n + j] = covariance[j * n + i];
        }
    }
}

void nnl_identifier_advance(const nnl_identifier *self, nnl_real *memory, const nnl_real *u) {
    const nnl_rbf_narx *net = &self->net;
    const parts at = parts_of(self, memory);
    const size_t m = net->n_inputs;
    memmove(at.inputs + m, at.inputs, (n_past_inputs(self) - m) * sizeof *u);
    memcpy(at.inputs, u, m * sizeof *u);
    predict(net, &at, at.unknowns, at.inputs + (self->nk - 1) * m, at.slopes);
    for (size_t i = 0; *at.frozen > 0 && i < net->n_outputs; i++) {
        memset(at.features + i * net->n_weights + 1, 0, (net->n_weights - 1) * sizeof *u);
    }
    propagate(net, &at);
    for (size_t i = 0; i < net->n_outputs; i++) {
        const size_t bias = net->n_states + i * net->n_weights;
        nnl_real *block = at.covariance + i * net->na * (at.n + 1);
        at.covariance[bias * (at.n + 1)] += self->drift[i] * self->drift[i];
        for (size_t j = 0; j < net->na; j++) {
            for (size_t k = 0; k < net->na; k++) {
                block[j * at.n + k] += at.misfit[i];
            }
        }
    }
}

void nnl_identifier_forecast(const nnl_identifier *self, nnl_real *memory, nnl_real *ahead,
                             nnl_real *slopes) {
    const nnl_rbf_narx *net = &self->net;
    const parts at = parts_of(self, memory);
    const size_t m = net->n_inputs;
    nnl_real *held = at.rows;
    memcpy(at.trial, at.unknowns, net->n_states * sizeof *ahead);
    for (size_t age = self->nk - 1; age-- > 0;) {
        predict(net, &at, at.trial, at.inputs + age * m, NULL);
    }
    memcpy(held, at.inputs, m * sizeof *held);
    memcpy(held + m, at.inputs, (net->n_taps - m) * sizeof *held);
    predict(net, &at, at.trial, held, slopes);
    for (size_t i = 0; i < net->n_outputs; i++) {
        memcpy(ahead + i * (net->na + 1), at.trial + i * net->na, net->na * sizeof *ahead);
        ahead[i * (net->na + 1) + net->na] = at.highest[i];
    }
}
