#include "controllers/step/inverse.h"

#define SURPRISE 25.0 /* times the usual squared error */
#define WIDE 100.0    /* variances, over that of the error */
#define NARROW 0.3
#define MOVED 6.0 /* deviations of the sensor's noise */

size_t nnl_inverse_memory_size(const nnl_inverse *self) {
    const size_t work = self->rules.n_rules + self->rules.firsts[NNL_INVERSE_PREMISES];
    return sizeof(nnl_inverse_memory) +
           (2 * self->rls.size + nnl_rls_state_size(&self->rls) + work) * sizeof(nnl_real);
}

static nnl_real *put_past(const nnl_inverse_shape *self, const nnl_real *y, const nnl_real *u,
                          nnl_real *z) {
    for (size_t i = 0; i < self->na; i++) {
        *z++ = i > 0 ? y[i - 1] - y[i] : y[0];
    }
    return nnl_put(z, u, self->nb);
}

nnl_real nnl_inverse_lesson(const nnl_inverse_shape *self, const nnl_real *y, const nnl_real *u,
                            nnl_real *z) {
    const size_t n = self->horizon;
    z[0] = y[0];
    z = put_past(self, y + n, u + n, z + 1);
    for (size_t j = 1; j <= self->n_moves; j++) {
        *z++ = u[n - 1 - j] - u[n - 1];
    }
    *z = 1;
    return u[n - 1];
}

static nnl_real *features_of(const nnl_inverse *self, nnl_inverse_memory *state) {
    return state->weights + self->rls.size + nnl_rls_state_size(&self->rls);
}

static nnl_real answer(const nnl_inverse *self, nnl_inverse_memory *state, const nnl_real *z) {
    const size_t n = nnl_inverse_terms(&self->shape);
    const nnl_real premises[] = {nnl_clamp(z[0], self->output.low, self->output.high),
                                 nnl_clamp(z[1], self->output.low, self->output.high)};
    nnl_real *phi = features_of(self, state);
    nnl_real *shares = phi + self->rls.size;
    nnl_fuzzy_forward(&self->rules, self->memberships, premises, shares, NULL);
    for (size_t i = 0; i < self->rls.size; i++) {
        phi[i] = z[i % n] * (i < n ? 1 : self->locality * shares[i / n - 1]);
    }
    return nnl_dot(self->rls.size, state->weights, phi);
}

/* In closed loop such terms say more about the controller than the plant, so they learn slowly. */
static bool reads_input(const nnl_inverse_shape *shape, size_t term) {
    return term > shape->na && term + 1 < nnl_inverse_terms(shape);
}

/* The likeliest causes of a surprise are a change of gain, which scales the weights of the outputs'
 * terms together, and a load. Their uncertainty is reopened wide, and the rest a little. */
static void reopen(const nnl_inverse *self, nnl_inverse_memory *state) {
    const size_t size = self->rls.size;
    const size_t n = nnl_inverse_terms(&self->shape);
    nnl_real *covariance = state->weights + size;
    nnl_real *scaled = covariance + size * size;
    for (size_t i = 0; i < size; i++) {
        scaled[i] = reads_input(&self->shape, i % n) ? 0 : state->weights[i];
    }
    for (size_t i = 0; i < size; i++) {
        nnl_add_scaled(size, WIDE * scaled[i], scaled, covariance + i * size);
        covariance[i * (size + 1)] += i == n - 1 ? WIDE : NARROW;
    }
}

/* While the output stands still, noise would wear the slopes down, so only the bias learns. */
static void learn(const nnl_inverse *self, nnl_inverse_memory *state) {
    const nnl_inverse_shape *shape = &self->shape;
    nnl_real z[NNL_INVERSE_MOST_TERMS];
    nnl_real *filter = state->weights + self->rls.size;
    const nnl_real input = nnl_inverse_lesson(shape, state->y, state->u, z);
    const nnl_real error = state->error = input - answer(self, state, z);
    const nnl_real square = error * error;
    const nnl_real usual = nnl_max(state->usual_square, self->input_noise * self->input_noise);
    const bool is_surprise = square > SURPRISE * usual;
    if (is_surprise) {
        reopen(self, state);
    }
    state->usual_square += (square - state->usual_square) * (is_surprise ? 0.1 : 0.03);
    if (fabs(z[0] - z[1]) > MOVED * self->output_noise || is_surprise) {
        nnl_rls_update(&self->rls, filter, features_of(self, state), error, state->weights);
    } else {
        state->weights[nnl_inverse_terms(shape) - 1] += 0.1 * error / (nnl_real)shape->horizon;
    }
}

static void decide(const nnl_inverse *self, nnl_inverse_memory *state, const nnl_sample *in) {
    const nnl_inverse_shape *shape = &self->shape;
    const nnl_real y = in->measured[self->output.slot];
    const nnl_real change =
        nnl_guide_look(&self->guide, state->guide, in, 0, shape->horizon * shape->stride, NULL);
    const nnl_real gap =
        nnl_difference(in->setpoint[0] + change, y, self->output.is_angle) / self->output.spread;
    nnl_real z[NNL_INVERSE_MOST_TERMS] = {state->y[0]};
    put_past(shape, state->y, state->u, z + 1)[shape->n_moves] = 1;
    const nnl_real staying = answer(self, state, z);
    z[0] += gap;
    nnl_real move = answer(self, state, z) - staying;
    if (move * gap * self->least_slope < gap * gap * self->least_slope * self->least_slope) {
        move = self->least_slope * gap;
        nnl_raise(in, NNL_GUARDED);
    }
    nnl_raise(in, nnl_channels_exceeded(1, &self->output, state->y) ? NNL_EXTRAPOLATING : 0);
    state->command = nnl_channel_unscale(&self->input, staying + move);
}

static void resume(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u) {
    const nnl_inverse *self = constants;
    nnl_inverse_memory *state = memory;
    for (size_t i = 0; i < NNL_INVERSE_MOST_PAST; i++) {
        state->y[i] = nnl_channel_scale(&self->output, in->measured[self->output.slot]);
        state->u[i] = nnl_channel_scale(&self->input, *u);
    }
    state->count = state->known = 0;
    nnl_guide_start(&self->guide, state->guide, in);
}

static void start_weights(const nnl_inverse *self, nnl_inverse_memory *state) {
    const size_t n = nnl_inverse_terms(&self->shape);
    nnl_real *covariance = nnl_put(state->weights, self->start, self->rls.size);
    nnl_rls_reset(&self->rls, covariance);
    for (size_t i = 0; i < self->rls.size; i++) {
        covariance[i * (self->rls.size + 1)] =
            reads_input(&self->shape, i % n) ? NARROW : self->rls.start;
    }
    state->usual_square = 0;
}

static void reset(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u,
                  nnl_rng *rng) {
    (void)rng;
    start_weights(constants, memory);
    resume(constants, memory, in, u);
}

static void step(const void *constants, void *memory, const nnl_sample *in, nnl_real *u) {
    const nnl_inverse *self = constants;
    nnl_inverse_memory *state = memory;
    if (state->count == 0) {
        const nnl_real y = nnl_channel_scale(&self->output, in->measured[self->output.slot]);
        nnl_shift_in(state->y, NNL_INVERSE_MOST_PAST, &y, 1);
        if (state->known >= self->shape.horizon && !in->frozen) {
            learn(self, state);
        }
        decide(self, state, in);
        if (!isfinite(state->command) && !in->frozen) {
            start_weights(self, state);
        }
    }
    *u = state->command;
}

static void update(const void *constants, void *memory, const nnl_sample *in,
                   const nnl_real *applied) {
    const nnl_inverse *self = constants;
    nnl_inverse_memory *state = memory;
    state->applied = (state->count > 0 ? state->applied : 0) + *applied;
    if (++state->count == self->shape.stride) {
        const nnl_real mean =
            nnl_channel_scale(&self->input, state->applied / (nnl_real)state->count);
        nnl_shift_in(state->u, NNL_INVERSE_MOST_PAST, &mean, 1);
        state->count = 0;
        state->known += state->known < NNL_INVERSE_MOST_PAST;
    }
    nnl_guide_advance(&self->guide, state->guide, in);
}

static void report(const void *constants, const void *memory, nnl_real *signals) {
    *signals = ((const nnl_inverse_memory *)memory)->error *
               ((const nnl_inverse *)constants)->input.spread;
}

const nnl_law nnl_inverse_law = {
    .reset = reset, .resume = resume, .step = step, .update = update, .report = report};
