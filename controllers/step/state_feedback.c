#include "controllers/step/state_feedback.h"

#include "core/attributes.h"

/* Where row `row` of the equilibrium lies, from the operating point. */
static inline nnl_real shift(const nnl_state_feedback *self, size_t row, const nnl_real *setpoint) {
    const bool *is_angle = self->is_angle + self->reader.n_states;
    nnl_real sum = 0;
    for (size_t j = 0; j < self->n_outputs; j++) {
        sum += self->equilibria[row * self->n_outputs + j] *
               nnl_difference(setpoint[j], self->y0[j], is_angle[j]);
    }
    return sum;
}

void nnl_state_feedback_command(const nnl_state_feedback *self, const nnl_real *x,
                                const nnl_real *setpoint, nnl_real *offset, nnl_real *u) {
    const size_t n = self->reader.n_states;
    for (size_t i = 0; i < n; i++) {
        offset[i] = nnl_difference(x[i], self->x0[i] + shift(self, i, setpoint), self->is_angle[i]);
    }
    for (size_t i = 0; i < self->n_inputs; i++) {
        u[i] = self->u0[i] + shift(self, n + i, setpoint) - nnl_dot(n, self->gain + i * n, offset);
    }
}

static void resume(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u) {
    const nnl_state_feedback *self = constants;
    nnl_state_start(&self->reader, memory, in, u);
}

static void step(const void *constants, void *memory, const nnl_sample *in, nnl_real *u) {
    const nnl_state_feedback *self = constants;
    nnl_real *x = memory;
    nnl_state_read(&self->reader, x, in);
    nnl_state_feedback_command(self, x, in->setpoint, x + self->reader.n_states, u);
}

static void update(const void *constants, void *memory, const nnl_sample *in,
                   const nnl_real *applied) {
    const nnl_state_feedback *self = constants;
    nnl_state_remember(&self->reader, memory, in, applied);
}

const nnl_law nnl_state_feedback_law = {.resume = resume, .step = step, .update = update};

/* Each signal is a row of `width` runs. */
NNL_INLINE void affine(size_t width, const nnl_state_feedback *self, const nnl_sample *in,
                       nnl_real *u) {
    const size_t n = self->reader.n_states;
    const size_t p = self->n_outputs;
    for (size_t i = 0; i < self->n_inputs; i++) {
        nnl_real sums[NNL_RUNS_AT_ONCE];
        for (size_t run = 0; run < width; run++) {
            sums[run] = self->bias[i];
        }
        for (size_t j = 0; j < p + n; j++) {
            const nnl_real weight =
                j < p ? self->feedforward[i * p + j] : -self->gain[i * n + j - p];
            const nnl_real *row = j < p ? in->setpoint + j * width : in->measured + (j - p) * width;
            NNL_SIMD
            for (size_t run = 0; run < width; run++) {
                sums[run] += weight * row[run];
            }
        }
        for (size_t run = 0; run < width; run++) {
            u[i * width + run] = sums[run];
        }
    }
}

NNL_CLONED static void affine_step(const void *constants, void *memory, const nnl_sample *in,
                                   nnl_real *u) {
    (void)memory;
    affine(1, constants, in, u);
}

NNL_CLONED static void affine_step_many(const void *constants, const nnl_sample *in, nnl_real *u) {
    affine(NNL_RUNS_AT_ONCE, constants, in, u);
}

const nnl_law nnl_affine_feedback_law = {.step = affine_step, .step_many = affine_step_many};
