#include "controllers/step/mrac_network.h"

/* The inputs' range is +-1, and they are clipped a little beyond it. */
#define INPUT_CLIP 1.25
#define MOST_LEAK 0.1

void nnl_mrac_network_reset(const nnl_mrac_network *self, nnl_real *memory, nnl_rng *rng) {
    const size_t n_hidden = self->has_hidden_layer ? nnl_mlp_weights(&self->mlp, 1) : 0;
    for (size_t channel = 0; channel < self->n_channels; channel++) {
        nnl_real *weights = memory + self->work_size + channel * self->n_weights;
        for (size_t i = 0; i < self->n_weights; i++) {
            weights[i] = i < n_hidden ? nnl_rng_uniform(rng, -1, 1) : 0;
        }
    }
}

static void move(size_t count, nnl_real *weights, nnl_real keep, nnl_real step,
                 const nnl_real *phi) {
    for (size_t i = 0; i < count; i++) {
        weights[i] = keep * weights[i] + step * phi[i];
    }
}

/* Leaves phi at the start of `work`, scaled so that its size does not grow with the layer's. */
static nnl_real read_hidden_layer(const nnl_mrac_network *self, const nnl_real *weights,
                                  const nnl_real *z, nnl_real *work) {
    nnl_real *values = work + self->n_unit_weights;
    const nnl_real scale = self->is_normalised ? 2 / sqrt((nnl_real)self->mlp.sizes[1]) : 1;
    for (size_t i = 0; i < self->n_inputs; i++) {
        values[i] = z[i];
    }
    const nnl_real output = *nnl_mlp_forward(&self->mlp, weights, values);
    nnl_mlp_backward(&self->mlp, weights, values, &scale, values + nnl_mlp_values(&self->mlp),
                     work);
    return scale * output;
}

/* The first layer is left alone by leaks and projection, which would only erase its features. */
static size_t first_output_weight(const nnl_mrac_network *self) {
    return self->has_hidden_layer ? nnl_mlp_weights(&self->mlp, 1) : 0;
}

static nnl_real squared_norm(const nnl_mrac_network *self, const nnl_real *weights) {
    const size_t first = first_output_weight(self);
    return nnl_dot(self->n_weights - first, weights + first, weights + first);
}

/* Returns whether the bound held the weights back. */
static bool project(const nnl_mrac_network *self, nnl_real *weights) {
    const nnl_real norm = sqrt(squared_norm(self, weights));
    for (size_t i = first_output_weight(self); norm > self->bound && i < self->n_weights; i++) {
        weights[i] *= self->bound / norm;
    }
    return norm > self->bound;
}

static nnl_real step_channel(const nnl_mrac_network *self, nnl_real *work, nnl_real *weights,
                             const nnl_real *z, nnl_real step, nnl_real keep) {
    nnl_real output = self->has_hidden_layer ? read_hidden_layer(self, weights, z, work) : 0;
    if (self->is_normalised) {
        step /= 1 + nnl_dot(self->n_inputs, z, z) +
                (self->has_hidden_layer ? nnl_dot(self->n_unit_weights, work, work)
                                        : nnl_rbf_energy(&self->rbf, work));
    }
    if (self->has_hidden_layer) {
        const size_t first = first_output_weight(self);
        move(first, weights, 1, step, work);
        move(self->n_unit_weights - first, weights + first, keep, step, work + first);
    } else {
        output = nnl_rbf_read_and_learn(&self->rbf, work, weights, keep, step);
    }
    if (self->has_linear_part) {
        nnl_real *slopes = weights + self->n_unit_weights;
        nnl_real *bias = slopes + self->n_inputs; /* it never leaks, so no offset is left */
        output += *bias + nnl_dot(self->n_inputs, slopes, z);
        move(self->n_inputs, slopes, keep, step, z);
        *bias += step;
    }
    return output;
}

void nnl_mrac_network_step(const nnl_mrac_network *self, nnl_real *memory, const nnl_sample *in,
                           nnl_real *z, const nnl_real *steps, nnl_real error, nnl_real *outputs) {
    for (size_t i = 0; self->has_linear_part && i < self->n_inputs; i++) {
        if (fabs(z[i]) > INPUT_CLIP) {
            z[i] = copysign(INPUT_CLIP, z[i]);
            nnl_raise(in, i < self->n_ranged ? NNL_EXTRAPOLATING : 0);
        }
    }
    if (!self->has_hidden_layer) {
        nnl_rbf_factorise(&self->rbf, z, memory);
    }
    const bool rests = in->frozen || error < self->dead_zone;
    for (size_t i = 0; i < self->n_channels; i++) {
        const nnl_real leak = nnl_min(self->e_modification * fabs(steps[i]), MOST_LEAK);
        nnl_real *weights = memory + self->work_size + i * self->n_weights;
        outputs[i] = step_channel(self, memory, weights, z, rests ? 0 : steps[i],
                                  rests ? 1 : self->keep * (1 - leak));
        if (isfinite(self->bound) && !rests && project(self, weights)) {
            nnl_raise(in, NNL_AT_BOUND);
        }
    }
}

nnl_real nnl_mrac_network_norm(const nnl_mrac_network *self, const nnl_real *memory) {
    nnl_real sum = 0;
    for (size_t i = 0; i < self->n_channels; i++) {
        sum += squared_norm(self, memory + self->work_size + i * self->n_weights);
    }
    return sqrt(sum);
}
