#include "nn/kernel/kalman.h"

size_t nnl_kalman_estimate_size(const nnl_state_space *model) {
    return model->advance.n_out * (model->advance.n_out + 1);
}

size_t nnl_kalman_work_size(const nnl_state_space *model) {
    const size_t n = model->advance.n_out;
    return (n + model->output.n_out) * model->advance.n_in + n * (n + 1) +
           nnl_state_space_work_size(model);
}

void nnl_kalman_reset(const nnl_state_space *model, const nnl_real *x, const nnl_real *variances,
                      nnl_real *estimate) {
    const size_t n = model->advance.n_out;
    for (size_t i = 0; i < n; i++) {
        estimate[i] = x[i];
        for (size_t j = 0; j < n; j++) {
            estimate[n + i * n + j] = i == j ? variances[i] : 0;
        }
    }
}

/* One output at a time, all linearised at the state before the first. */
NNL_CLONED nnl_real nnl_kalman_correct(nnl_kalman self, nnl_real *estimate, const nnl_real *u,
                                       const nnl_real *y, nnl_real *expected, nnl_real *gain,
                                       nnl_real *work) {
    const nnl_map output = self.model->output;
    const size_t n = self.model->advance.n_out;
    nnl_real *covariance = estimate + n;
    nnl_real *shift = work;
    nnl_real *pull = shift + n;
    nnl_real *slopes = pull + n;
    nnl_real surprise = 0;
    nnl_state_space_output(self.model, estimate, u, expected, slopes,
                           slopes + output.n_out * output.n_in);
    for (size_t i = 0; i < n; i++) {
        shift[i] = 0;
    }
    for (size_t o = 0; o < output.n_out; o++) {
        const nnl_real *h = slopes + o * output.n_in;
        for (size_t i = 0; i < n; i++) {
            pull[i] = nnl_dot(n, covariance + i * n, h);
        }
        const nnl_real variance = nnl_max(nnl_dot(n, h, pull), 0) + self.noise[n + o];
        const nnl_real error = y[o] - expected[o] - nnl_dot(n, h, shift);
        const nnl_real precision = 1 / variance;
        surprise += error * error * precision + log(variance);
        for (size_t i = 0; i < n; i++) {
            shift[i] += pull[i] * error * precision;
            for (size_t j = 0; j < n; j++) {
                covariance[i * n + j] -= pull[i] * pull[j] * precision;
            }
        }
    }
    for (size_t i = 0; i < n; i++) {
        estimate[i] += shift[i];
        for (size_t o = 0; gain && o < output.n_out; o++) { /* K = P H' / R, with the new P */
            gain[i * output.n_out + o] =
                nnl_dot(n, covariance + i * n, slopes + o * output.n_in) / self.noise[n + o];
        }
    }
    return surprise;
}

/* P = F P F' + Q */
NNL_CLONED void nnl_kalman_advance(nnl_kalman self, nnl_real *estimate, const nnl_real *u,
                                   nnl_real *work) {
    const size_t n = self.model->advance.n_out;
    const size_t stride = self.model->advance.n_in;
    nnl_real *covariance = estimate + n;
    nnl_real *half = work;
    nnl_real *slopes = half + n * n;
    nnl_state_space_advance(self.model, estimate, u, estimate, slopes, slopes + n * stride);
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++) {
            half[i * n + j] = nnl_dot(n, slopes + i * stride, covariance + j * n);
        }
    }
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j <= i; j++) {
            covariance[i * n + j] = covariance[j * n + i] =
                nnl_dot(n, half + i * n, slopes + j * stride);
        }
        covariance[i * n + i] += self.noise[i];
    }
}
