#include "sim/solver/runge_kutta.h"

#include "core/lanes.h"
#include <gsl/gsl_errno.h>
#include <stdlib.h>

enum { MOST_STAGES = 7, CACHE_LINE = 64 };

/* Row i of `a` leads to stage i + 1, and the last row used gives the result. */
typedef struct {
    size_t stages;
    double a[MOST_STAGES][MOST_STAGES];
    double c[MOST_STAGES];
    double error[MOST_STAGES]; /* over those stages and the slope at the result */
} tableau;

static const tableau classic = {
    .stages = 4,
    .a = {{0.5}, {0, 0.5}, {0, 0, 1}, {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6}},
    .c = {0, 0.5, 0.5, 1},
};

/* Dormand and Prince 1980. */
static const tableau dormand_prince = {
    .stages = 6,
    .a = {{1.0 / 5},
          {3.0 / 40, 9.0 / 40},
          {44.0 / 45, -56.0 / 15, 32.0 / 9},
          {19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
          {9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
          {35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84}},
    .c = {0, 0.2, 0.3, 0.8, 8.0 / 9, 1},
    .error = {71.0 / 57600, 0, -71.0 / 16695, 71.0 / 1920, -17253.0 / 339200, 22.0 / 525,
              -1.0 / 40},
};

typedef struct {
    const gsl_odeiv2_system *system;
    size_t dimension;
    nnl_lane_steps lanes;
    double *y, *error;
    double *work; /* a trial point, then each stage's slope */
} step_task;

/* out = h sum_j weights[j] slope_j, plus y if it is a point. `out` may be y itself. */
NNL_INLINE void combine(size_t width, const step_task *task, const double *weights, size_t count,
                        bool is_point, double *out) {
    const size_t dimension = task->dimension;
    const double *slopes = task->work + dimension;
    const double *y = task->y;
    const double *h = task->lanes.h;
    for (size_t row = 0; row < dimension; row += width) {
        NNL_EACH_LANE (lane, width) {
            double sum = -0.0; /* which adds nothing, even to -0, and so costs nothing */
            NNL_UNROLLED
            for (size_t j = 0; j < count; j++) {
                if (weights[j] != 0) {
                    sum += weights[j] * slopes[j * dimension + row + lane];
                }
            }
            out[row + lane] = is_point ? y[row + lane] + h[lane] * sum : h[lane] * sum;
        }
    }
}

NNL_INLINE int evaluate(size_t width, const step_task *task, double share, const double *point,
                        size_t stage) {
    const nnl_lane_steps lanes = task->lanes;
    NNL_EACH_LANE (lane, width) {
        lanes.stage_times[lane] = lanes.t[lane] + share * lanes.h[lane];
    }
    return GSL_ODEIV_FN_EVAL(task->system, 0, point, task->work + (1 + stage) * task->dimension);
}

NNL_INLINE int step(size_t width, const tableau *method, const step_task *task) {
    double *trial = task->work;
    int status = GSL_SUCCESS;
    NNL_UNROLLED
    for (size_t i = 0; i < method->stages; i++) {
        status |= evaluate(width, task, method->c[i], i == 0 ? task->y : trial, i);
        combine(width, task, method->a[i], i + 1, true, i + 1 < method->stages ? trial : task->y);
    }
    if (method->error[0] != 0) {
        status |= evaluate(width, task, 1, task->y, method->stages);
        combine(width, task, method->error, method->stages + 1, false, task->error);
    }
    return status;
}

/* GSL fixes these signatures. NOLINTBEGIN(readability-non-const-parameter) */
NNL_CLONED static int apply_classic(void *work, size_t dimension, double, double, double y[],
                                    double error[], const double[], double[],
                                    const gsl_odeiv2_system *system) {
    const step_task task = {system, dimension, *(const nnl_lane_steps *)system->params,
                            y,      error,     work};
    return NNL_AT_WIDTH(task.lanes.width, step, &classic, &task);
}

NNL_CLONED static int apply_dormand_prince(void *work, size_t dimension, double, double, double y[],
                                           double error[], const double[], double[],
                                           const gsl_odeiv2_system *system) {
    const step_task task = {system, dimension, *(const nnl_lane_steps *)system->params,
                            y,      error,     work};
    return NNL_AT_WIDTH(task.lanes.width, step, &dormand_prince, &task);
}
/* NOLINTEND(readability-non-const-parameter) */

static void *allocate(size_t dimension) {
    void *work = nullptr;
    return posix_memalign(&work, CACHE_LINE, (1 + MOST_STAGES) * dimension * sizeof(double)) == 0
               ? work
               : nullptr;
}

static int ignore_driver(void *work, const gsl_odeiv2_driver *driver) {
    (void)work, (void)driver;
    return GSL_SUCCESS;
}

static int reset(void *work, size_t dimension) {
    (void)work, (void)dimension;
    return GSL_SUCCESS;
}

static unsigned int fourth_order(void *work) {
    (void)work;
    return 4;
}

static unsigned int fifth_order(void *work) {
    (void)work;
    return 5;
}

const gsl_odeiv2_step_type nnl_step_classic = {
    .name = "classic",
    .alloc = allocate,
    .apply = apply_classic,
    .set_driver = ignore_driver,
    .reset = reset,
    .order = fourth_order,
    .free = free,
};

const gsl_odeiv2_step_type nnl_step_dormand_prince = {
    .name = "dormand_prince",
    .alloc = allocate,
    .apply = apply_dormand_prince,
    .set_driver = ignore_driver,
    .reset = reset,
    .order = fifth_order,
    .free = free,
};
