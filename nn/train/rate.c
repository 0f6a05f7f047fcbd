#include "nn/train/rate.h"

#include <cblas.h>
#include <string.h>

enum { POWER_STEPS = 8, SAMPLED_ROWS = 2048 };

static void use_rows(const nnl_objective *objective, size_t rows) {
    if (objective->use_rows) {
        objective->use_rows(objective->self, rows < objective->rows ? rows : objective->rows);
    }
}

static double usable(double curvature) {
    return isnormal(curvature) ? curvature : 1;
}

/* Power iteration, with H v as a difference of gradients. That is taken over a fair distance,
 * because the kinks of ReLU units would look endlessly sharp from close by. */
double nnl_curvature(const nnl_objective *objective, const double *weights,
                     const nnl_training *task) {
    const double distance = 0.01;
    const size_t n = objective->size;
    double *gradient = NNL_NEW(task->arena, double, n);
    double *direction = NNL_NEW(task->arena, double, n);
    double *nearby = NNL_NEW(task->arena, double, n);
    use_rows(objective, SAMPLED_ROWS);
    const double loss = objective->gradient(objective->self, weights, gradient);
    memcpy(direction, gradient, n * sizeof *gradient);
    double length = sqrt(nnl_dot(n, direction, direction));
    /* A sum of squares has |gradient|^2 <= 2 curvature loss. */
    const double least = length * length / (2 * loss);
    for (int i = 0; i < POWER_STEPS && isnormal(length); i++) {
        for (size_t j = 0; j < n; j++) {
            nearby[j] = weights[j] + distance * direction[j] / length;
        }
        objective->gradient(objective->self, nearby, direction);
        cblas_daxpy((int)n, -1, gradient, 1, direction, 1);
        length = sqrt(nnl_dot(n, direction, direction));
    }
    use_rows(objective, objective->rows);
    return usable(fmax(length / distance, least));
}

typedef struct {
    size_t size;
    double total;
} squares;

/* NOLINTNEXTLINE(readability-non-const-parameter): an nnl_row_step */
static void add_squares(void *context, const double *gradient, double *weights) {
    squares *sum = context;
    (void)weights;
    sum->total += cblas_ddot((int)sum->size, gradient, 1, gradient, 1);
}

/* One error e with slopes J has the gradient 2 e J, the loss e^2 and the curvature 2 |J|^2. */
double nnl_row_curvature(const nnl_objective *objective, double *weights,
                         const nnl_training *task) {
    squares sum = {.size = objective->size};
    const double loss = objective->each_row(objective->self, weights, 0, add_squares, &sum);
    return usable(fmax(sum.total / (2 * loss * (double)objective->rows),
                       nnl_curvature(objective, weights, task)));
}

double nnl_safe_stride(const nnl_objective *objective, const double *weights,
                       const nnl_training *task) {
    return sqrt(2 / ((double)objective->size * nnl_curvature(objective, weights, task)));
}

bool nnl_same_weights(size_t size, const double *before, const double *after) {
    const double rounding = DBL_EPSILON * fabs(before[cblas_idamax((int)size, before, 1)]);
    for (size_t j = 0; j < size; j++) {
        if (!(fabs(after[j] - before[j]) <= rounding)) {
            return false;
        }
    }
    return true;
}
