/* Many rows make three savings possible. Training starts on a sample, which doubles whenever its
 * progress is no more than chance would give. J'J, which only steers, comes from a part of the rows
 * that give the gradient. And it is summed in single precision until rounding shows. */
#include "nn/train/descent.h"

#include "core/step/real.h"
#include "nn/train/gram.h"
#include <cblas.h>
#include <float.h>
#include <string.h>

enum {
    FIRST_ERRORS_PER_WEIGHT = 16,
    FEWEST_SAMPLED = 2048,
    ROWS_PER_CURVATURE_ROW = 8, /* J'J costs about so many times the gradient */
    FEWEST_FOR_SINGLE = 1024,
    WINDOW = 4,
};

static constexpr double FIRST_DECAY = 0.01; /* for each row: errors of 0.1 against weights of 1 */

struct nnl_descent {
    nnl_descent_settings given;
    const nnl_objective *objective;
    size_t n;
    size_t rows, curvature_rows, least_curvature_rows;
    double *weights, *gradient, *trial, *trial_gradient, *step, *bend, *factor;
    nnl_normal_equations normal;
    double loss, damping, decay;
    bool in_single;
    double recent[WINDOW]; /* losses since the sample last grew */
    size_t n_recent;
    bool sample_must_grow;
    double *inverse;  /* for the evidence */
    double effective; /* weights that the data determines */
};

static void limit_rows(const nnl_descent *self, size_t rows) {
    if (self->objective->use_rows) {
        self->objective->use_rows(self->objective->self, rows);
    }
}

static double decay_of(const nnl_descent *self, size_t weight) {
    return self->given.shares ? self->decay * self->given.shares[weight] : self->decay;
}

static double penalised(const nnl_descent *self, double loss, const double *weights) {
    for (size_t j = 0; j < self->n; j++) {
        loss += decay_of(self, j) * weights[j] * weights[j];
    }
    return loss;
}

static bool factorise(const nnl_descent *self, double damping) {
    for (size_t j = 0; j < self->n; j++) {
        double *row = self->factor + j * self->n;
        memcpy(row, self->normal.hessian + j * self->n, (j + 1) * sizeof *row);
        row[j] += decay_of(self, j);
    }
    return nnl_cholesky(self->n, self->factor, damping, self->factor);
}

static double largest_curvature(const nnl_descent *self) {
    double largest = DBL_MIN;
    for (size_t j = 0; j < self->n; j++) {
        largest = nnl_max(largest, self->normal.hessian[j * (self->n + 1)]);
    }
    return largest;
}

/* With N errors and g = n - decay tr((H + decay I)^-1) effective weights, the evidence peaks at
 * decay = g loss / ((N - g) |w|^2). */
static void update_decay(nnl_descent *self) {
    double *inverse = self->inverse;
    const int n = (int)self->n;
    const double errors = (double)(self->rows * self->objective->errors_per_row);
    if (!factorise(self, 0)) {
        self->decay *= 10;
        return;
    }
    memset(inverse, 0, self->n * self->n * sizeof *inverse);
    for (size_t j = 0; j < self->n; j++) {
        inverse[j * (self->n + 1)] = 1;
    }
    cblas_dtrsm(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, n, n, 1,
                self->factor, n, inverse, n);
    const double trace = nnl_dot(self->n * self->n, inverse, inverse);
    self->effective = nnl_clamp((double)n - self->decay * trace, 0.5, errors - 0.5);
    const double wanted =
        self->effective * self->loss /
        ((errors - self->effective) * nnl_dot(self->n, self->weights, self->weights));
    /* At first the weights are as they were drawn and the errors are misfit, not noise. Following
     * those at once would leave the units steep, or flatten them all. */
    self->decay = nnl_clamp(wanted, self->decay / 1.3, 1.02 * self->decay);
    self->decay = nnl_max(self->decay, 1e-14 * largest_curvature(self));
}

/* Sets `step` and `trial`, and returns the fall in cost that the linearised errors promise. */
static double aim(nnl_descent *self) {
    for (size_t j = 0; j < self->n; j++) {
        self->step[j] = self->bend[j] =
            -(self->gradient[j] / 2 + decay_of(self, j) * self->weights[j]);
    }
    nnl_cholesky_solve(self->n, self->factor, self->step);
    for (size_t j = 0; j < self->n; j++) {
        self->trial[j] = self->weights[j] + self->step[j];
    }
    return nnl_dot(self->n, self->step, self->bend) +
           self->damping * nnl_dot(self->n, self->step, self->step);
}

/* A straight step v leaves a curved valley by e(w + v) - e - J v. A second solve with the same
 * factor takes that back (Transtrum and Sethna 2012), unless it is too large to trust. */
static void bend_trial(nnl_descent *self) {
    const int n = (int)self->n;
    limit_rows(self, self->curvature_rows);
    self->objective->pull(self->objective->self, self->weights, self->trial, self->bend);
    limit_rows(self, self->rows);
    cblas_daxpy(n, -1, self->normal.gradient, 1, self->bend, 1);
    cblas_dsymv(CblasRowMajor, CblasLower, n, -1, self->normal.hessian, n, self->step, 1, 1,
                self->bend, 1);
    nnl_cholesky_solve(self->n, self->factor, self->bend);
    if (2 * nnl_dot(self->n, self->bend, self->bend) < nnl_dot(self->n, self->step, self->step)) {
        cblas_daxpy(n, -1, self->bend, 1, self->trial, 1);
    }
}

/* False if no damping gives a step that lowers the cost. */
static bool take_step(nnl_descent *self) {
    const nnl_objective *objective = self->objective;
    const double cost = penalised(self, self->loss, self->weights);
    const double scale = largest_curvature(self);
    double damping_growth = 1;
    for (self->damping = nnl_max(self->damping, 1e-15 * scale); self->damping < 1e10 * scale;) {
        self->damping *= damping_growth;
        damping_growth *= 2;
        if (!factorise(self, self->damping)) {
            self->in_single = false;
            continue;
        }
        const double promised = aim(self);
        if (self->given.geodesic) {
            bend_trial(self);
        }
        /* Where J'J has all the rows, the gradient comes with it. */
        const double loss =
            self->curvature_rows < self->rows
                ? objective->gradient(objective->self, self->trial, self->trial_gradient)
                : objective->loss(objective->self, self->trial);
        const double gained = cost - penalised(self, loss, self->trial);
        if (gained > 0) {
            self->damping *= nnl_max(1.0 / 3, 1 - pow(2 * gained / promised - 1, 3));
            self->loss = loss;
            memcpy(self->weights, self->trial, self->n * sizeof *self->trial);
            memcpy(self->gradient, self->trial_gradient, self->n * sizeof *self->gradient);
            return gained > 1e-13 * cost;
        }
    }
    return false;
}

static void linearise(nnl_descent *self) {
    limit_rows(self, self->curvature_rows);
    self->objective->normal_equations(self->objective->self, self->weights, self->in_single,
                                      &self->normal);
    limit_rows(self, self->rows);
    for (size_t j = 0; self->curvature_rows == self->rows && j < self->n; j++) {
        self->gradient[j] = 2 * self->normal.gradient[j];
        self->loss = self->normal.loss;
    }
}

/* Fitting n weights to N errors lowers their loss by about the share n / N through chance alone. */
static bool sample_is_spent(nnl_descent *self) {
    const double chance = (double)self->n / (double)(self->rows * self->objective->errors_per_row);
    const double earlier =
        self->n_recent >= WINDOW ? self->recent[self->n_recent % WINDOW] : INFINITY;
    self->recent[self->n_recent++ % WINDOW] = self->loss;
    return self->loss > earlier * (1 - chance) || self->loss <= self->given.goal;
}

/* A sample that would be most of the rows is all of them. */
static size_t sample_of(size_t wanted, size_t rows) {
    return 3 * wanted < 2 * rows ? wanted : rows;
}

static void use_rows(nnl_descent *self, size_t rows) {
    const nnl_objective *objective = self->objective;
    const size_t least = self->least_curvature_rows;
    self->rows = sample_of(rows, objective->rows);
    const size_t part = self->rows / ROWS_PER_CURVATURE_ROW;
    self->curvature_rows = sample_of(part > least ? part : least, self->rows);
    self->n_recent = 0;
    limit_rows(self, self->rows);
    if (self->curvature_rows < self->rows) {
        self->loss = objective->gradient(objective->self, self->weights, self->gradient);
    }
}

nnl_descent *nnl_descent_new(nnl_descent_settings given, const nnl_objective *objective,
                             double *weights, nnl_arena *arena) {
    const size_t n = objective->size;
    nnl_descent *self = NNL_NEW(arena, nnl_descent, 1);
    *self = (nnl_descent){
        .given = given,
        .objective = objective,
        .n = n,
        .gradient = NNL_NEW(arena, double, n),
        .trial = NNL_NEW(arena, double, n),
        .trial_gradient = NNL_NEW(arena, double, n),
        .step = NNL_NEW(arena, double, n),
        .bend = NNL_NEW(arena, double, n),
        .factor = NNL_NEW(arena, double, n *n),
        .normal = {.hessian = NNL_NEW(arena, double, n *n), .gradient = NNL_NEW(arena, double, n)},
        .damping = given.damping,
        .decay = given.bayesian && given.decay == 0 ? FIRST_DECAY / (double)objective->rows
                                                    : given.decay,
        .in_single = objective->rows >= FEWEST_FOR_SINGLE && !given.bayesian,
        .inverse = given.bayesian ? NNL_NEW(arena, double, n *n) : nullptr,
    };
    self->weights = weights;
    const size_t by_size = FIRST_ERRORS_PER_WEIGHT * n / objective->errors_per_row;
    const bool samples = given.sampling && objective->use_rows && !given.bayesian;
    const size_t first_rows = !samples                   ? objective->rows
                              : by_size > FEWEST_SAMPLED ? by_size
                                                         : FEWEST_SAMPLED;
    self->least_curvature_rows = 2 * first_rows;
    use_rows(self, given.first_rows > first_rows ? given.first_rows : first_rows);
    return self;
}

nnl_descent_result nnl_descent_step(nnl_descent *self) {
    if (self->sample_must_grow) {
        use_rows(self, 2 * self->rows);
    }
    linearise(self);
    if (self->inverse) {
        update_decay(self);
    }
    const double damping = self->damping;
    const bool moves = take_step(self);
    const bool is_sampled = self->rows < self->objective->rows;
    self->damping = moves ? self->damping : damping;
    self->sample_must_grow = is_sampled && (!moves || sample_is_spent(self));
    /* Only the exact equations may say that there is no way on. */
    const bool was_exact = !is_sampled && !self->in_single && self->curvature_rows == self->rows;
    if (!moves && !is_sampled) {
        self->in_single = false;
        self->curvature_rows = self->rows;
    }
    return (nnl_descent_result){.loss = self->loss,
                                .effective_weights = self->effective,
                                .damping = self->damping,
                                .rows = self->sample_must_grow ? 2 * self->rows : self->rows,
                                .is_sampled = is_sampled,
                                .has_converged = !moves && was_exact};
}

void nnl_descent_set_decay(nnl_descent *self, double decay) {
    self->decay = decay;
}
