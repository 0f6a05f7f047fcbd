#include "controllers/step/concurrent.h"

#define REPLAY 0.5   /* of a pair's error, for each window */
#define NEAR 0.05    /* a squared distance between two phi, over their squared size */
#define CHANGED 40.0 /* times the usual square */

static nnl_concurrent_state *state_of(const nnl_concurrent *self, void *memory) {
    return (void *)((char *)memory + self->state_at);
}

static nnl_real *weights_of(const nnl_concurrent *self, nnl_real *v) {
    return v + self->mrac->network_offset + self->mrac->network.work_size;
}

static nnl_real error_on(size_t n, const nnl_real *weights, const nnl_real *pair) {
    return pair[n] - nnl_dot(n, weights, pair);
}

/* A new pair replaces the one most like it, unless it is novel and there is room. */
static void store(const nnl_concurrent *self, nnl_concurrent_state *state,
                  const nnl_real *weights) {
    const size_t n = self->mrac->network.n_weights;
    const nnl_real *new_pair = state->pairs;
    nnl_real *place = state->pairs + n + 1;
    nnl_real least = INFINITY;
    for (size_t j = 1; j <= state->stored; j++) {
        nnl_real *pair = state->pairs + j * (n + 1);
        const nnl_real distance = nnl_dot(n, pair, pair) - 2 * nnl_dot(n, pair, new_pair);
        place = distance < least ? pair : place;
        least = nnl_min(least, distance);
    }
    const nnl_real size = nnl_dot(n, new_pair, new_pair);
    if (least + size < NEAR * size) {
        const nnl_real difference = error_on(n, weights, new_pair) - error_on(n, weights, place);
        const nnl_real square = difference * difference;
        if (square > CHANGED * state->usual_square && state->stored > 1) {
            state->stored = 1;
            place = state->pairs + n + 1;
        }
        state->usual_square += (square - state->usual_square) / 20;
    } else if (state->stored < self->capacity) {
        place = state->pairs + ++state->stored * (n + 1);
    }
    nnl_put(place, new_pair, n + 1);
}

static void gather(const nnl_concurrent *self, nnl_concurrent_state *state, nnl_real *v,
                   nnl_real applied) {
    const nnl_mrac *mrac = self->mrac;
    const nnl_mrac_network *network = &mrac->network;
    const size_t n = network->n_weights;
    const nnl_real share = 1 / (nnl_real)self->window;
    const nnl_real top = share * nnl_dot(mrac->at.size, self->top, v);
    nnl_real *sums = state->pairs;
    if (state->count == self->window) {
        sums[n] += top;
        store(self, state, weights_of(self, v));
        state->count = 0;
    }
    if (state->count++ == 0) {
        for (size_t i = 0; i < n; i++) {
            sums[i] = 0;
        }
        sums[n] = -top;
    }
    nnl_rbf_read_and_learn(&network->rbf, v + mrac->network_offset, sums, 1, share);
    if (network->has_linear_part) {
        const nnl_real *z = v + mrac->terms_offset + mrac->n_inputs + network->n_channels;
        nnl_add_scaled(network->n_inputs, share, z, sums + network->n_unit_weights);
        sums[network->n_unit_weights + network->n_inputs] += share;
    }
    sums[n] -= share * self->input_gain * (applied - self->bias);
}

static void update(const void *constants, void *memory, const nnl_sample *in,
                   const nnl_real *applied) {
    const nnl_concurrent *self = constants;
    nnl_concurrent_state *state = state_of(self, memory);
    const size_t n = self->mrac->network.n_weights;
    nnl_real *weights = weights_of(self, memory);
    gather(self, state, memory, *applied);
    if (state->stored > 0 && !in->frozen) {
        state->next = state->next % state->stored + 1;
        const nnl_real *pair = state->pairs + state->next * (n + 1);
        const nnl_real share =
            nnl_min(REPLAY, REPLAY * (nnl_real)state->stored / (nnl_real)self->window);
        const nnl_real move = share * error_on(n, weights, pair) / (0.01 + nnl_dot(n, pair, pair));
        nnl_add_scaled(isfinite(move) ? n : 0, move, pair, weights);
    }
    nnl_mrac_law.update(self->mrac, memory, in, applied);
}

static void reset(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u,
                  nnl_rng *rng) {
    nnl_mrac_law.reset(((const nnl_concurrent *)constants)->mrac, memory, in, u, rng);
}

static void resume(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u) {
    const nnl_concurrent *self = constants;
    state_of(self, memory)->count = 0;
    nnl_mrac_law.resume(self->mrac, memory, in, u);
}

static void step(const void *constants, void *memory, const nnl_sample *in, nnl_real *u) {
    nnl_mrac_law.step(((const nnl_concurrent *)constants)->mrac, memory, in, u);
}

static void report(const void *constants, const void *memory, nnl_real *signals) {
    const nnl_concurrent *self = constants;
    const nnl_concurrent_state *state = (const void *)((const char *)memory + self->state_at);
    nnl_mrac_law.report(self->mrac, memory, signals);
    signals[self->mrac->n_inputs + self->mrac->n_outputs + 1] = (nnl_real)state->stored;
}

const nnl_law nnl_concurrent_law = {
    .reset = reset, .resume = resume, .step = step, .update = update, .report = report};
