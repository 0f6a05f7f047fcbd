#include "controllers/step/mrac.h"

#include "controllers/step/handover.h"
#include "nn/kernel/padding.h"

static inline void apply(const nnl_mrac_map *map, const nnl_real *restrict v,
                         nnl_real *restrict result) {
    const nnl_real *column = map->values;
    for (size_t first = 0; first < map->rows; first += NNL_VECTOR_LENGTH) {
        nnl_real sums[NNL_VECTOR_LENGTH] = {0};
        for (size_t i = 0; i < map->columns; i++, column += NNL_VECTOR_LENGTH) {
            NNL_INDEPENDENT
            for (size_t j = 0; j < NNL_VECTOR_LENGTH; j++) {
                sums[j] += column[j] * v[i];
            }
        }
        NNL_INDEPENDENT
        for (size_t j = 0; j < NNL_VECTOR_LENGTH; j++) {
            result[first + j] = sums[j];
        }
    }
}

static inline void set_states(const nnl_mrac *self, const nnl_mrac_map *map, nnl_real *v) {
    nnl_real *states = v + self->terms_offset;
    apply(map, v, states);
    for (size_t i = 0; i < map->rows; i++) {
        v[NNL_MRAC_STATES + i] = states[i];
    }
}

static inline void take_sample(const nnl_mrac *self, nnl_real *v, const nnl_sample *in,
                               bool is_first) {
    const nnl_mrac_places *at = &self->at;
    for (size_t i = at->measured; i < at->network; i++) {
        v[i] = i < at->setpoints ? in->measured[i - at->measured] : in->setpoint[i - at->setpoints];
    }
    for (size_t i = 0; i < self->n_angles; i++) {
        const nnl_mrac_angle *angle = &self->angles[i];
        const nnl_real near = nnl_dot(angle->size, is_first ? angle->start : angle->anchor, v);
        v[angle->place] = near + nnl_wrap(v[angle->place] - near);
    }
}

static void start(const nnl_mrac *self, nnl_real *v, const nnl_sample *in) {
    for (size_t i = 0; i < self->at.size; i++) {
        v[i] = i == 0;
    }
    take_sample(self, v, in, true);
    set_states(self, &self->start, v);
}

static void reset(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u,
                  nnl_rng *rng) {
    const nnl_mrac *self = constants;
    nnl_real *v = memory;
    (void)u;
    start(self, v, in);
    nnl_mrac_network_reset(&self->network, v + self->network_offset, rng);
}

static inline nnl_real adaptive_part(const nnl_mrac *self, const nnl_real *v, size_t input) {
    const size_t n = self->network.n_channels;
    return nnl_dot(n, self->cancel + input * n, v + self->at.network);
}

static inline size_t first_error(const nnl_mrac *self) {
    return self->terms.rows - self->n_outputs;
}

NNL_CLONED static void step(const void *constants, void *memory, const nnl_sample *in,
                            nnl_real *u) {
    const nnl_mrac *self = constants;
    nnl_real *v = memory;
    nnl_real *terms = v + self->terms_offset;
    nnl_real *steps = terms + self->n_inputs;
    take_sample(self, v, in, false);
    apply(&self->terms, v, terms);
    nnl_real error = 0;
    for (size_t i = first_error(self); i < self->terms.rows; i++) {
        error = nnl_max(error, fabs(terms[i]));
    }
    nnl_mrac_network_step(&self->network, v + self->network_offset, in,
                          steps + self->network.n_channels, steps, error, v + self->at.network);
    for (size_t i = 0; i < self->n_inputs; i++) {
        u[i] = terms[i] + adaptive_part(self, v, i);
    }
    nnl_handover_add(v + self->handover_offset, self->n_inputs, u);
    if (!nnl_all_finite(self->n_inputs, u)) {
        nnl_rng rng = {0}; /* after an overflow, begin again rather than fail for good */
        start(self, v, in);
        if (!in->frozen) {
            nnl_mrac_network_reset(&self->network, v + self->network_offset, &rng);
        }
        nnl_raise(in, NNL_GUARDED);
    }
}

static void resume(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u) {
    const nnl_mrac *self = constants;
    nnl_real *v = memory;
    nnl_real *handover = v + self->handover_offset;
    const nnl_sample trial = {in->t, in->measured, in->setpoint, .frozen = true};
    start(self, v, in);
    step(self, v, &trial, nnl_handover_command(handover));
    nnl_handover_start(handover, self->n_inputs, u, self->handover_samples);
}

NNL_CLONED static void update(const void *constants, void *memory, const nnl_sample *in,
                              const nnl_real *applied) {
    const nnl_mrac *self = constants;
    nnl_real *v = memory;
    (void)in;
    for (size_t i = self->at.applied; i < self->next.columns; i++) {
        v[i] = applied[i - self->at.applied];
    }
    set_states(self, &self->next, v);
}

static void report(const void *constants, const void *memory, nnl_real *signals) {
    const nnl_mrac *self = constants;
    const nnl_real *v = memory;
    for (size_t i = 0; i < self->n_inputs; i++) {
        *signals++ = adaptive_part(self, v, i);
    }
    for (size_t i = first_error(self); i < self->terms.rows; i++) {
        *signals++ = v[self->terms_offset + i];
    }
    *signals = nnl_mrac_network_norm(&self->network, v + self->network_offset);
}

const nnl_law nnl_mrac_law = {
    .reset = reset, .resume = resume, .step = step, .update = update, .report = report};
