#include "nn/networks/rbm.h"

#include "nn/kernel/activation.h"
#include <cblas.h>

enum { BATCH = NNL_RBM_BATCH };

nnl_rbm nnl_rbm_new(size_t n_visible, size_t n_gaussian, size_t n_hidden, double *weights,
                    nnl_rng *rng, nnl_arena *arena) {
    const double bound = 1 / sqrt((double)(n_visible + n_hidden));
    for (size_t i = 0; i < (n_visible + 1) * n_hidden; i++) {
        weights[i] = i < n_visible * n_hidden ? nnl_rng_uniform(rng, -bound, bound) : 0;
    }
    const nnl_rbm self = {
        .n_visible = n_visible,
        .n_gaussian = n_gaussian,
        .n_hidden = n_hidden,
        .weights = weights,
        .visible_biases = NNL_NEW(arena, double, n_visible),
        .visible = NNL_NEW(arena, double, (n_visible + 1) * BATCH),
        .hidden = NNL_NEW(arena, double, n_hidden *BATCH),
        .dreamt_visible = NNL_NEW(arena, double, (n_visible + 1) * BATCH),
        .dreamt_hidden = NNL_NEW(arena, double, n_hidden *BATCH),
    };
    /* One more visible unit, always on, carries the hidden units' biases. */
    for (size_t i = n_visible * BATCH; i < (n_visible + 1) * BATCH; i++) {
        self.visible[i] = self.dreamt_visible[i] = 1;
    }
    return self;
}

/* Each hidden unit's chance of being on. */
static void infer(const nnl_rbm *self, const double *visible, double *hidden) {
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, (int)self->n_hidden, BATCH,
                (int)self->n_visible + 1, 1, self->weights, (int)self->n_hidden, visible, BATCH, 0,
                hidden, BATCH);
    nnl_activate(NNL_LOGISTIC, self->n_hidden * BATCH, hidden);
}

/* Each visible unit's mean. */
static void reconstruct(const nnl_rbm *self, const double *hidden, double *visible) {
    for (size_t i = 0; i < self->n_visible * BATCH; i++) {
        visible[i] = self->visible_biases[i / BATCH];
    }
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)self->n_visible, BATCH,
                (int)self->n_hidden, 1, self->weights, (int)self->n_hidden, hidden, BATCH, 1,
                visible, BATCH);
    nnl_activate(NNL_LOGISTIC, (self->n_visible - self->n_gaussian) * BATCH,
                 visible + self->n_gaussian * BATCH);
}

static void add_correlation(const nnl_rbm *self, double factor, const double *visible,
                            const double *hidden) {
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)self->n_visible + 1,
                (int)self->n_hidden, BATCH, factor / BATCH, visible, BATCH, hidden, BATCH, 1,
                self->weights, (int)self->n_hidden);
}

double nnl_rbm_learn(const nnl_rbm *self, nnl_rng *rng) {
    /* With half the units on, the reconstruction's curvature is about a quarter of their number,
     * and a quarter of that again through a binary unit's slope. */
    const double units = (double)(self->n_visible + self->n_hidden);
    const double rate = (self->n_gaussian > 0 ? 2 : 8) / (units + 20);
    infer(self, self->visible, self->hidden);
    for (size_t i = 0; i < self->n_hidden * BATCH; i++) {
        self->dreamt_hidden[i] = nnl_rng_uniform(rng, 0, 1) < self->hidden[i];
    }
    reconstruct(self, self->dreamt_hidden, self->dreamt_visible);
    infer(self, self->dreamt_visible, self->dreamt_hidden);
    add_correlation(self, rate, self->visible, self->hidden);
    add_correlation(self, -rate, self->dreamt_visible, self->dreamt_hidden);
    double squares = 0;
    for (size_t i = 0; i < self->n_visible * BATCH; i++) {
        const double error = self->visible[i] - self->dreamt_visible[i];
        self->visible_biases[i / BATCH] += rate / BATCH * error;
        squares += error * error;
    }
    return squares / (double)(self->n_visible * BATCH);
}
