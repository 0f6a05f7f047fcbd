#include "nn/kernel/state_space.h"

#include "core/attributes.h"

NNL_INLINE nnl_real long_dot(size_t n, const nnl_real *a, const nnl_real *b) {
    nnl_real sum = 0;
    NNL_SIMD_SUM(sum)
    for (size_t j = 0; j < n; j++) {
        sum += a[j] * b[j];
    }
    return sum;
}

NNL_INLINE void activate(nnl_map map, const nnl_real *v, const nnl_real *z, nnl_real *units) {
    const size_t n = map.n_units;
    for (size_t j = 0; j < nnl_padded(n); j++) {
        units[j] = j < n ? v[map.n_in * n + j] : 0;
    }
    for (size_t i = 0; i < map.n_in; i++) {
        NNL_SIMD
        for (size_t j = 0; j < n; j++) {
            units[j] += v[i * n + j] * z[i];
        }
    }
    NNL_SIMD
    for (size_t j = 0; j < nnl_padded(n); j++) {
        units[j] = tanh(units[j]);
    }
}

NNL_CLONED static void evaluate(nnl_map map, const nnl_real *weights, size_t n_states,
                                const nnl_real *x, const nnl_real *u, nnl_real *results,
                                nnl_real *slopes, nnl_real *work) {
    const nnl_real *v = weights + nnl_map_readout_size(map);
    nnl_real *units = work;
    nnl_real *pulls = units + nnl_padded(map.n_units);
    nnl_real *z = pulls + nnl_padded(map.n_units);
    for (size_t i = 0; i < map.n_in; i++) {
        z[i] = i < n_states ? x[i] : u[i - n_states];
    }
    activate(map, v, z, units);
    for (size_t o = 0; o < map.n_out; o++) {
        const nnl_real *linear = weights + o * nnl_map_values(map);
        const nnl_real *w = linear + map.n_in + 1;
        results[o] =
            linear[map.n_in] + nnl_dot(map.n_in, linear, z) + long_dot(map.n_units, w, units);
        if (slopes) {
            NNL_SIMD
            for (size_t j = 0; j < map.n_units; j++) {
                pulls[j] = w[j] * (1 - units[j] * units[j]);
            }
            for (size_t i = 0; i < map.n_in; i++) {
                slopes[o * map.n_in + i] =
                    linear[i] + long_dot(map.n_units, pulls, v + i * map.n_units);
            }
        }
    }
}

void nnl_state_space_advance(const nnl_state_space *self, const nnl_real *x, const nnl_real *u,
                             nnl_real *next, nnl_real *slopes, nnl_real *work) {
    evaluate(self->advance, self->weights, self->advance.n_out, x, u, next, slopes, work);
}

void nnl_state_space_output(const nnl_state_space *self, const nnl_real *x, const nnl_real *u,
                            nnl_real *y, nnl_real *slopes, nnl_real *work) {
    evaluate(self->output, self->weights + nnl_map_size(self->advance), self->advance.n_out, x, u,
             y, slopes, work);
}
