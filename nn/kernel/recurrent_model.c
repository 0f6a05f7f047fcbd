#include "nn/kernel/recurrent_model.h"
#include "nn/kernel/rls.h"

#define NUDGE (sizeof(nnl_real) < 8 ? 3e-4 : 1e-7) /* of a state, for slopes by differences */

/* The filter's part of the work, which follows the step's. The joint vector is the network's next
 * past and then the outputs. */
typedef struct {
    size_t n, size;             /* of the network's past, and of the joint vector */
    nnl_real *next;             /* the model's state */
    nnl_real *joint, *nudged;   /* at the estimate, and beside it */
    nnl_real *slopes, *product; /* of the joint vector in the past: J and J P, a row for each */
    nnl_real *covariance;       /* of the joint vector; P is its first rows and columns */
} filter;

static size_t step_work(const nnl_recurrent_model *self) {
    return self->delays.n_terms + self->shape->n_values;
}

size_t nnl_recurrent_model_work(const nnl_recurrent_model *self) {
    const size_t n = self->shape->n_past;
    const size_t size = n + self->delays.n_outputs;
    return step_work(self) + self->delays.n_states + n + size * (2 * n + size + 3);
}

static filter filter_in(const nnl_recurrent_model *self, nnl_real *work) {
    filter at;
    at.n = self->shape->n_past;
    at.size = at.n + self->delays.n_outputs;
    at.next = work + step_work(self);
    at.joint = at.next + self->delays.n_states + at.n;
    at.nudged = at.joint + at.size;
    at.slopes = at.nudged + at.size;
    at.product = at.slopes + at.size * at.n;
    at.covariance = at.product + at.size * at.n;
    return at;
}

void nnl_recurrent_model_step(const void *model, const nnl_real *x, const nnl_real *u, nnl_real *y,
                              nnl_real *next, nnl_real *work) {
    const nnl_recurrent_model *self = model;
    const nnl_recurrent *shape = self->shape;
    const size_t first = self->delays.n_states;
    nnl_real *values = work + self->delays.n_terms;
    nnl_lags_gather(&self->delays, x, u, work);
    nnl_lags_shift(&self->delays, x, u, y, next);
    for (size_t i = 0; i < shape->n_past; i++) {
        values[shape->sources[i]] = x[first + i];
    }
    values[shape->n_values - 1] = 1;
    nnl_recurrent_evaluate(shape, self->weights, work, values, y);
    for (size_t i = 0; i < shape->n_past; i++) {
        next[first + i] = values[shape->sources[i]];
    }
}

static void start(const void *model, nnl_real *x, nnl_real *work) {
    const nnl_recurrent_model *self = model;
    const filter at = filter_in(self, work);
    nnl_put(x + self->delays.n_states, self->weights + self->shape->first_initial, at.n);
    for (size_t i = 0; i < at.size * at.size; i++) {
        at.covariance[i] = i % (at.size + 1) == 0 && i / at.size < at.n ? self->doubt : 0;
    }
}

static void step_to_joint(const nnl_recurrent_model *self, const filter *at, const nnl_real *x,
                          const nnl_real *u, nnl_real *joint, nnl_real *work) {
    nnl_recurrent_model_step(self, x, u, joint + at->n, at->next, work);
    nnl_put(joint, at->next + self->delays.n_states, at->n);
}

/* The joint covariance becomes J P J'. */
static void propagate(const nnl_recurrent_model *self, const filter *at, nnl_real *x,
                      const nnl_real *u, nnl_real *work) {
    const size_t n = at->n;
    nnl_real *past = x + self->delays.n_states;
    for (size_t j = 0; j < n; j++) {
        const nnl_real value = past[j];
        past[j] += NUDGE;
        step_to_joint(self, at, x, u, at->nudged, work);
        past[j] = value;
        for (size_t i = 0; i < at->size; i++) {
            at->slopes[i * n + j] = (at->nudged[i] - at->joint[i]) / NUDGE;
        }
    }
    for (size_t i = 0; i < at->size; i++) {
        for (size_t j = 0; j < n; j++) {
            at->product[i * n + j] = nnl_dot(n, at->slopes + i * n, at->covariance + j * at->size);
        }
    }
    for (size_t i = 0; i < at->size; i++) {
        for (size_t j = 0; j <= i; j++) {
            at->covariance[i * at->size + j] = at->covariance[j * at->size + i] =
                nnl_dot(n, at->product + i * n, at->slopes + j * n);
        }
    }
}

static void observe(const void *model, nnl_real *x, const nnl_real *u, const nnl_real *measured,
                    nnl_real *y, nnl_real *work) {
    const nnl_recurrent_model *self = model;
    const filter at = filter_in(self, work);
    step_to_joint(self, &at, x, u, at.joint, work);
    nnl_put(y, at.joint + at.n, self->delays.n_outputs);
    if (self->doubt > 0 || self->drift > 0) {
        propagate(self, &at, x, u, work);
        for (size_t i = at.n; i < at.size; i++) {
            nnl_rls_observe(at.size, at.covariance, i, 1, measured[i - at.n] - at.joint[i],
                            at.joint);
        }
        for (size_t i = 0; i < at.n; i++) {
            at.covariance[i * (at.size + 1)] += self->drift;
        }
    }
    nnl_put(nnl_put(x, at.next, self->delays.n_states), at.joint, at.n);
}

const nnl_recursion nnl_recurrent_recursion = {nnl_recurrent_model_step, start, observe};
