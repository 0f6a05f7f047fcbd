#include "nn/train/line_search.h"

#include "nn/train/point.h"
#include <cblas.h>

enum { MOST_TRIALS = 30 };

static constexpr double SUFFICIENT_FALL = 1e-4; /* of what the first slope promises */

typedef struct {
    double at, loss, slope;
} probe;

typedef struct {
    const nnl_objective *objective;
    const nnl_training *task;
    nnl_point here, found, trial;
    double *direction;
} searcher;

static double slope_at(const searcher *self, const nnl_point *point) {
    return cblas_ddot((int)self->objective->size, point->gradient, 1, self->direction, 1);
}

static probe try_length(searcher *self, double length) {
    for (size_t j = 0; j < self->objective->size; j++) {
        self->trial.weights[j] = self->here.weights[j] + length * self->direction[j];
    }
    nnl_point_evaluate(&self->trial, self->objective);
    return (probe){length, self->trial.loss, slope_at(self, &self->trial)};
}

/* Where the cubic through both has its minimum, as a share of the way from a to b, or NaN. */
static double cubic_minimum(probe a, probe b) {
    const double width = b.at - a.at;
    const double first = a.slope * width;
    const double cube = first + b.slope * width - 2 * (b.loss - a.loss);
    const double square = b.loss - a.loss - first - cube;
    const double divisor = square + sqrt(square * square - 3 * cube * first);
    return divisor > 0 ? -first / divisor : NAN;
}

/* Seeks the strong Wolfe conditions: it strides out until a minimum lies between `best` and
 * `bound`, and then closes in. The lowest point goes to self->found; false if none is lower. */
static bool search_line(searcher *self, probe start, double length, double flatness) {
    probe best = start;
    probe bound = {.at = INFINITY};
    for (int i = 0; i < MOST_TRIALS && !nnl_training_is_interrupted(self->task); i++) {
        const probe before = best;
        const probe next = try_length(self, length);
        if (isfinite(next.slope) && next.loss < best.loss &&
            next.loss <= start.loss + SUFFICIENT_FALL * length * start.slope) {
            nnl_point_swap(&self->found, &self->trial);
            if (fabs(next.slope) <= flatness * -start.slope) {
                return true;
            }
            bound = next.slope * (bound.at - next.at) > 0 ? best : bound;
            best = next;
        } else {
            bound = next;
        }
        if (isinf(bound.at)) {
            length = before.at +
                     (best.at - before.at) * fmax(fmin(cubic_minimum(before, best), 10), 1.1);
        } else if (fabs((bound.at - best.at) * best.slope) > DBL_EPSILON * start.loss) {
            length =
                best.at + (bound.at - best.at) * fmin(fmax(cubic_minimum(best, bound), 0.05), 0.9);
        } else {
            break; /* what is left to gain is below the loss's rounding */
        }
    }
    return best.at > 0;
}

void nnl_descend_by_lines(const nnl_line_method *method, const nnl_objective *objective,
                          const double *weights, const nnl_training *task) {
    const size_t n = objective->size;
    searcher self = {
        .objective = objective,
        .task = task,
        .here = nnl_point_new(n, weights, task->arena),
        .found = nnl_point_new(n, weights, task->arena),
        .trial = nnl_point_new(n, weights, task->arena),
        .direction = NNL_NEW(task->arena, double, n),
    };
    double *move = NNL_NEW(task->arena, double, n);
    double *turn = NNL_NEW(task->arena, double, n);
    nnl_point_evaluate(&self.here, objective);
    double last_fall = self.here.loss / 2;
    size_t index = 0;
    for (bool goes_on = true; goes_on;) {
        for (size_t j = 0; index == 0 && j < n; j++) {
            self.direction[j] = -self.here.gradient[j];
        }
        const probe start = {0, self.here.loss, slope_at(&self, &self.here)};
        /* Without a length, it aims for the bottom of a parabola as deep as the last fall. */
        const double length = index > 0 && method->knows_length ? 1 : 2 * last_fall / -start.slope;
        if (!(start.slope < 0 && search_line(&self, start, length, method->flatness))) {
            goes_on = index > 0;
            last_fall = start.loss / 2;
            index = 0;
            continue;
        }
        for (size_t j = 0; j < n; j++) {
            move[j] = self.found.weights[j] - self.here.weights[j];
            turn[j] = self.found.gradient[j] - self.here.gradient[j];
        }
        nnl_point_swap(&self.here, &self.found);
        last_fall = start.loss - self.here.loss;
        if (cblas_ddot((int)n, move, 1, turn, 1) > 0) {
            method->steer(method->self,
                          &(nnl_line_step){n, index++, move, turn, self.here.gradient},
                          self.direction);
        } else {
            index = 0;
        }
        goes_on = nnl_training_epoch(task, self.here.weights, self.here.loss);
    }
    nnl_training_stop(task, nnl_training_is_interrupted(task) ? NNL_STOP_INTERRUPTED
                                                              : NNL_STOP_CONVERGED);
}
