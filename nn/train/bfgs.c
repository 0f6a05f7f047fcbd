/* BFGS:  direction = -H gradient,  where each step s, with its change of gradient y, corrects the
 * inverse Hessian to  (I - s y' / s'y) H (I - y s' / s'y) + s s' / s'y.
 * The full method keeps H; the limited one keeps the last few s and y. */
#include "nn/train/line_search.h"
#include "nn/train/trainer.h"
#include <cblas.h>
#include <string.h>

static constexpr double FLATNESS = 0.9;

typedef struct {
    double *inverse; /* the lower triangle of H */
    double *product;
} full;

static void steer_full(void *object, const nnl_line_step *last, double *direction) {
    const full *self = object;
    const int n = (int)last->size;
    const double sy = cblas_ddot(n, last->move, 1, last->turn, 1);
    if (last->index == 0) {
        /* BFGS mends too large an H in a few steps and too small a one only slowly, and the first
         * step, down the gradient, sees only the sharpest curvature. */
        const double scale = fmax(1, sy / cblas_ddot(n, last->turn, 1, last->turn, 1));
        for (size_t j = 0; j < last->size; j++) {
            memset(self->inverse + j * last->size, 0, j * sizeof *self->inverse);
            self->inverse[j * (last->size + 1)] = scale;
        }
    }
    /* The correction is -(s u' + u s') / s'y, with u = H y - (1 + y'H y / s'y) s / 2. */
    cblas_dsymv(CblasRowMajor, CblasLower, n, 1, self->inverse, n, last->turn, 1, 0, self->product,
                1);
    const double yhy = cblas_ddot(n, last->turn, 1, self->product, 1);
    cblas_daxpy(n, -(1 + yhy / sy) / 2, last->move, 1, self->product, 1);
    cblas_dsyr2(CblasRowMajor, CblasLower, n, -1 / sy, last->move, 1, self->product, 1,
                self->inverse, n);
    cblas_dsymv(CblasRowMajor, CblasLower, n, -1, self->inverse, n, last->gradient, 1, 0, direction,
                1);
}

static void train_full(const void *config, const nnl_objective *objective, double *weights,
                       const nnl_training *task) {
    const size_t n = objective->size;
    full self = {NNL_NEW(task->arena, double, n *n), NNL_NEW(task->arena, double, n)};
    (void)config;
    nnl_descend_by_lines(&(nnl_line_method){&self, steer_full, true, FLATNESS}, objective, weights,
                         task);
}

static const nnl_param no_params[] = {{0}};

const nnl_trainer_type nnl_trainer_bfgs = {
    .info = {"bfgs", "The BFGS quasi-Newton method", no_params, 0},
    .needs_slopes = true,
    .most_weights = NNL_MOST_JACOBIAN_WEIGHTS,
    .patience = 100,
    .train = train_full,
};

typedef struct {
    size_t memory;
} settings;

static const nnl_param params[] = {
    NNL_WHOLE(settings, memory, 20, 1, 1000, "Steps that it remembers"),
    {0},
};

typedef struct {
    double *move, *turn;
    double sy, share;
} memory;

typedef struct {
    memory *ring;
    size_t capacity;
} limited;

/* Nocedal's two-loop recursion (1980), from H = s'y / y'y of the latest step. */
static void steer_limited(void *object, const nnl_line_step *last, double *direction) {
    const limited *self = object;
    const int n = (int)last->size;
    const size_t end = last->index + 1;
    const size_t first = end > self->capacity ? end - self->capacity : 0;
    memory *latest = &self->ring[last->index % self->capacity];
    cblas_dcopy(n, last->move, 1, latest->move, 1);
    cblas_dcopy(n, last->turn, 1, latest->turn, 1);
    latest->sy = cblas_ddot(n, last->move, 1, last->turn, 1);
    for (int j = 0; j < n; j++) {
        direction[j] = -last->gradient[j];
    }
    for (size_t i = end; i-- > first;) {
        memory *step = &self->ring[i % self->capacity];
        step->share = cblas_ddot(n, step->move, 1, direction, 1) / step->sy;
        cblas_daxpy(n, -step->share, step->turn, 1, direction, 1);
    }
    cblas_dscal(n, latest->sy / cblas_ddot(n, last->turn, 1, last->turn, 1), direction, 1);
    for (size_t i = first; i < end; i++) {
        const memory *step = &self->ring[i % self->capacity];
        cblas_daxpy(n, step->share - cblas_ddot(n, step->turn, 1, direction, 1) / step->sy,
                    step->move, 1, direction, 1);
    }
}

static void train_limited(const void *config, const nnl_objective *objective, double *weights,
                          const nnl_training *task) {
    const size_t capacity = ((const settings *)config)->memory;
    limited self = {NNL_NEW(task->arena, memory, capacity), capacity};
    for (size_t i = 0; i < capacity; i++) {
        self.ring[i].move = NNL_NEW(task->arena, double, objective->size);
        self.ring[i].turn = NNL_NEW(task->arena, double, objective->size);
    }
    nnl_descend_by_lines(&(nnl_line_method){&self, steer_limited, true, FLATNESS}, objective,
                         weights, task);
}

const nnl_trainer_type nnl_trainer_lbfgs = {
    .info = {"lbfgs", "Limited-memory BFGS, for many weights", params, sizeof(settings)},
    .needs_slopes = true,
    .patience = 100,
    .train = train_limited,
};
