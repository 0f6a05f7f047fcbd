/* Levenberg-Marquardt on  loss + decay |w|^2,  with Nielsen's rule for the damping.
 *
 * On many rows it starts with a sample of them, and doubles that whenever its progress is no more
 * than the sample's own chance would give. J'J is in single precision until the damping nears that
 * precision's rounding. */
#include "core/text.h"
#include "nn/train/gram.h"
#include "nn/train/trainer.h"
#include <cblas.h>
#include <string.h>

enum { ERRORS_PER_WEIGHT = 16, FEWEST_SAMPLED = 2048, FEWEST_FOR_SINGLE = 1024, WINDOW = 4 };

typedef struct {
    double damping, decay;
    bool bayesian, sampling;
} settings;

static const nnl_param params[] = {
    NNL_REAL(settings, damping, 1e-3, NNL_POSITIVE, "", "At the start"),
    NNL_REAL(settings, decay, 0, NNL_NONNEGATIVE, "",
             "Adds this times the squared weights to the loss"),
    NNL_FLAG(settings, bayesian, false, "Finds the decay from the evidence (MacKay 1992)"),
    NNL_FLAG(settings, sampling, true, "Starts on a sample of many rows, which grows to all"),
    {0},
};

typedef struct {
    const nnl_objective *objective;
    const nnl_training *task;
    size_t n, rows;
    double *weights, *trial, *step, *factor;
    nnl_normal_equations normal;
    double loss, damping, decay;
    bool quickly;
    double recent[WINDOW]; /* losses since the sample last grew */
    size_t n_recent;
    double effective; /* weights that the data determines */
} descent;

static double penalised(const descent *self, double loss, const double *weights) {
    return loss + self->decay * nnl_dot(self->n, weights, weights);
}

static double largest_curvature(const descent *self) {
    double largest = DBL_MIN;
    for (size_t j = 0; j < self->n; j++) {
        largest = nnl_max(largest, self->normal.hessian[j * (self->n + 1)]);
    }
    return largest;
}

/* With N errors and g = n - decay tr((H + decay I)^-1) effective weights, the evidence peaks at
 * decay = g loss / ((N - g) |w|^2). */
static void update_decay(descent *self, double *inverse) {
    const int n = (int)self->n;
    const double errors = (double)(self->rows * self->objective->errors_per_row);
    if (!nnl_cholesky(self->n, self->normal.hessian, self->decay, self->factor)) {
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
    /* Early on, the errors are mostly misfit and not noise, and a full step would flatten the
     * network. */
    self->decay = nnl_max(nnl_min(wanted, 1.5 * self->decay), 1e-14 * largest_curvature(self));
}

/* False if no damping gives a step that lowers the cost. */
static bool take_step(descent *self) {
    const size_t n = self->n;
    const double cost = penalised(self, self->loss, self->weights);
    const double scale = largest_curvature(self);
    for (double growth = 2; self->damping < 1e10 * scale; self->damping *= growth, growth *= 2) {
        if (!nnl_cholesky(n, self->normal.hessian, self->damping + self->decay, self->factor)) {
            continue;
        }
        for (size_t j = 0; j < n; j++) {
            self->step[j] = -(self->normal.gradient[j] + self->decay * self->weights[j]);
        }
        nnl_cholesky_solve(n, self->factor, self->step);
        double promised = 0;
        for (size_t j = 0; j < n; j++) {
            self->trial[j] = self->weights[j] + self->step[j];
            promised += self->step[j] * (self->damping * self->step[j] - self->normal.gradient[j] -
                                         self->decay * self->weights[j]);
        }
        const double loss = self->objective->loss(self->objective->self, self->trial);
        const double gained = cost - penalised(self, loss, self->trial);
        if (gained > 0) {
            self->damping *= nnl_max(1.0 / 3, 1 - pow(2 * gained / promised - 1, 3));
            self->damping = nnl_max(self->damping, 1e-15 * scale);
            self->quickly &= self->damping + self->decay > 1e-8 * scale;
            self->loss = loss;
            memcpy(self->weights, self->trial, n * sizeof *self->trial);
            return gained > 1e-13 * cost;
        }
    }
    return false;
}

/* Fitting n weights to N errors lowers their loss by about the share n / N through chance alone. */
static bool sample_is_spent(descent *self) {
    const double chance = (double)self->n / (double)(self->rows * self->objective->errors_per_row);
    const double earlier =
        self->n_recent >= WINDOW ? self->recent[self->n_recent % WINDOW] : INFINITY;
    self->recent[self->n_recent++ % WINDOW] = self->loss;
    return self->loss > earlier * (1 - chance) || self->loss <= self->task->goal;
}

static void use_rows(descent *self, size_t rows) {
    const nnl_objective *objective = self->objective;
    self->rows = 3 * rows < 2 * objective->rows ? rows : objective->rows;
    self->n_recent = 0;
    if (objective->use_rows) {
        objective->use_rows(objective->self, self->rows);
    }
}

static void train(const void *config, const nnl_objective *objective, double *weights,
                  const nnl_training *task) {
    const settings *given = config;
    nnl_arena *arena = task->arena;
    const size_t n = objective->size;
    descent self = {
        .objective = objective,
        .task = task,
        .n = n,
        .trial = NNL_NEW(arena, double, n),
        .step = NNL_NEW(arena, double, n),
        .factor = NNL_NEW(arena, double, n *n),
        .normal = {NNL_NEW(arena, double, n *n), NNL_NEW(arena, double, n)},
        .damping = given->damping,
        .decay = given->bayesian ? nnl_max(given->decay, 1e-8) : given->decay,
        .quickly = objective->rows >= FEWEST_FOR_SINGLE && !given->bayesian,
    };
    self.weights = weights;
    double *inverse = given->bayesian ? NNL_NEW(arena, double, n *n) : NULL;
    const size_t sample = ERRORS_PER_WEIGHT * n / objective->errors_per_row;
    const bool samples = given->sampling && objective->use_rows && !given->bayesian;
    use_rows(&self, !samples ? objective->rows : sample > FEWEST_SAMPLED ? sample : FEWEST_SAMPLED);
    for (bool goes_on = true; goes_on;) {
        objective->normal_equations(objective->self, weights, self.quickly, &self.normal);
        self.loss = self.normal.loss;
        if (inverse) {
            update_decay(&self, inverse);
        }
        const double damping = self.damping;
        const bool moves = take_step(&self);
        self.damping = moves ? self.damping : damping;
        if (self.rows < objective->rows) {
            goes_on = nnl_training_partial_epoch(task, weights, self.loss);
            if (!moves || sample_is_spent(&self)) {
                use_rows(&self, 2 * self.rows);
            }
            continue;
        }
        goes_on = nnl_training_epoch(task, weights, self.loss) && (moves || self.quickly);
        self.quickly &= moves;
    }
    nnl_training_stop(task, NNL_STOP_CONVERGED);
    use_rows(&self, objective->rows);
    if (inverse) {
        nnl_training_remark(task, nnl_format(arena, "the data determines %.1f of the %zu weights",
                                             self.effective, n));
    }
}

static bool is_bayesian(const void *config) {
    return ((const settings *)config)->bayesian;
}

const nnl_trainer_type nnl_trainer_lm = {
    .info = {"lm", "Levenberg-Marquardt, with Bayesian regularisation if wanted", params,
             sizeof(settings)},
    .needs_slopes = true,
    .most_weights = NNL_MOST_JACOBIAN_WEIGHTS,
    .patience = 20,
    .regularises_itself = is_bayesian,
    .train = train,
};
