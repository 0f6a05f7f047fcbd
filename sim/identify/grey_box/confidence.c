/* With J the errors' slopes once the initial states are projected out, the estimates' covariance is
 * (J'J)^-1 cov(J'e) (J'J)^-1. */
#include "sim/identify/grey_box/confidence.h"

#include "core/text.h"
#include "sim/identify/grey_box/colour.h"
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_eigen.h>

static constexpr double FLAT =
    1e-10; /* an eigenvalue of the scaled J'J that differences cannot tell from 0 */
static constexpr double INVOLVED = 1e-2;   /* an unknown's part in a flat direction */
static constexpr double ENTANGLED = 0.999; /* a correlation */

typedef struct {
    const nnl_stage *stage;
    size_t count;       /* of unknowns */
    double *reach;      /* each one's sum of squared slopes, before the projection */
    nnl_matrix hessian; /* J'J */
    nnl_matrix scatter; /* cov(J'e) */
    nnl_identified *result;
    nnl_arena *arena;
} assessment;

nnl_matrix nnl_stage_runs(const nnl_stage *stage, nnl_arena *arena) {
    const nnl_box *box = stage->fit.box;
    const nnl_matrix runs =
        nnl_matrix_new(stage->rows, box->outputs.count + box->plant.layout.n_states, arena);
    for (size_t i = 0, row = 0; i < stage->n_segments; row += stage->segments[i++].count) {
        nnl_shooter_run(stage->shooter, &stage->segments[i], stage->segments[i].point,
                        nnl_row(runs, row));
    }
    return runs;
}

static void add_segment(assessment *self, const nnl_segment *segment, const nnl_colour *colour,
                        nnl_arena *arena) {
    nnl_shooter *shooter = self->stage->shooter;
    const size_t n = shooter->size - self->count;
    const size_t rows = segment->count * shooter->box->outputs.count;
    const nnl_matrix all = nnl_matrix_new(rows, shooter->size, arena);
    const nnl_matrix slopes = nnl_matrix_new(2 * rows, self->count, arena);
    double *follow = NNL_NEW(arena, double, self->count *n);
    nnl_shooter_linearise(shooter, segment, all.values);
    nnl_shooter_follow(shooter, NNL_LEAST_RIDGE, follow);
    for (size_t row = 0; row < rows; row++) {
        const double *given = nnl_row(all, row);
        double *projected = nnl_row(slopes, rows + row);
        for (size_t j = 0; j < self->count; j++) {
            projected[j] = given[j] + nnl_dot(n, follow + j * n, given + self->count);
            self->reach[j] += given[j] * given[j];
        }
        for (size_t i = 0; i < self->count * self->count; i++) {
            self->hessian.values[i] += projected[i / self->count] * projected[i % self->count];
        }
    }
    nnl_colour_add(colour, slopes, self->scatter);
}

/* Returns the errors' mean square. */
static double gather(assessment *self) {
    const nnl_stage *stage = self->stage;
    nnl_arena *brief = nnl_arena_within(self->arena);
    nnl_arena *briefer = nnl_arena_within(brief);
    size_t *lengths = NNL_NEW(brief, size_t, stage->n_segments);
    for (size_t i = 0; i < stage->n_segments; i++) {
        lengths[i] = stage->segments[i].count;
    }
    const nnl_colour colour =
        nnl_colour_fit(nnl_stage_runs(stage, brief), stage->fit.box->outputs.count, lengths,
                       stage->n_segments, brief);
    for (size_t i = 0; i < stage->n_segments; i++) {
        add_segment(self, &stage->segments[i], &colour, briefer);
        nnl_arena_free(briefer);
    }
    nnl_arena_free(brief);
    return exp(nnl_box_score(stage->fit.box, stage->standing));
}

static void release_workspace(void *workspace) {
    gsl_eigen_symmv_free(workspace);
}

/* Inverts J'J but for its flat directions. `flat` receives the projection onto those. */
static nnl_matrix invert(const assessment *self, nnl_matrix flat) {
    const size_t n = self->count;
    const nnl_matrix scaled = nnl_matrix_new(n, n, self->arena);
    const nnl_matrix vectors = nnl_matrix_new(n, n, self->arena);
    const nnl_matrix inverse = nnl_matrix_new(n, n, self->arena);
    double *values = NNL_NEW(self->arena, double, n);
    double *units = NNL_NEW(self->arena, double, n *n);
    for (size_t i = 0; i < n * n; i++) {
        const double unit = 1 / (sqrt(self->reach[i / n]) * sqrt(self->reach[i % n]));
        units[i] = isfinite(unit * self->hessian.values[i]) ? unit : 0;
        scaled.values[i] = units[i] > 0 ? units[i] * self->hessian.values[i] : 0;
    }
    gsl_matrix_view matrix = gsl_matrix_view_array(scaled.values, n, n);
    gsl_matrix_view of_vectors = gsl_matrix_view_array(vectors.values, n, n);
    gsl_vector_view of_values = gsl_vector_view_array(values, n);
    gsl_eigen_symmv(&matrix.matrix, &of_values.vector, &of_vectors.matrix,
                    nnl_own(self->arena, gsl_eigen_symmv_alloc(n), release_workspace));
    for (size_t i = 0; i < n * n; i++) {
        for (size_t k = 0; k < n; k++) {
            const double part = nnl_row(vectors, i / n)[k] * nnl_row(vectors, i % n)[k];
            flat.values[i] += values[k] > FLAT ? 0 : part;
            inverse.values[i] += values[k] > FLAT ? units[i] * part / values[k] : 0;
        }
    }
    return inverse;
}

static void remark(const assessment *self, const char *text) {
    nnl_identified_remark(self->result, text, self->arena);
}

static bool is_open(nnl_matrix flat, size_t j) {
    return nnl_row(flat, j)[j] > INVOLVED * INVOLVED;
}

static void remark_on_open(const assessment *self, nnl_matrix flat) {
    const nnl_estimate *estimates = self->result->estimates;
    bool *is_named = NNL_NEW(self->arena, bool, self->count);
    for (size_t j = 0; j < self->count; j++) {
        if (!is_open(flat, j) || is_named[j]) {
            continue;
        }
        const char *others = nullptr;
        for (size_t k = 0; k < self->count; k++) {
            if (k != j && is_open(flat, k) && fabs(nnl_row(flat, j)[k]) > INVOLVED * INVOLVED) {
                others = nnl_join(self->arena, others, ", ", estimates[k].name);
                is_named[k] = true;
            }
        }
        remark(self, others ? nnl_format(self->arena,
                                         "The data cannot tell %s from %s: other values fit as "
                                         "well. Fix one, or measure more",
                                         estimates[j].name, others)
                            : nnl_format(self->arena, "The data does not determine %s: %s",
                                         estimates[j].name,
                                         self->reach[j] > 0 ? "the initial state can make up for it"
                                                            : "it has no effect on the outputs"));
    }
}

static void remark_on_close(const assessment *self, nnl_matrix covariance) {
    const nnl_estimate *estimates = self->result->estimates;
    for (size_t j = 0; j < self->count; j++) {
        for (size_t k = j + 1; !isnan(estimates[j].low) && k < self->count; k++) {
            const double correlation = nnl_row(covariance, j)[k] /
                                       sqrt(nnl_row(covariance, j)[j] * nnl_row(covariance, k)[k]);
            const bool is_wide =
                estimates[j].high - estimates[j].low > 0.2 * fabs(estimates[j].value);
            if (!isnan(estimates[k].low) && is_wide && fabs(correlation) > ENTANGLED) {
                remark(self, nnl_format(self->arena,
                                        "The data can hardly tell %s from %s: their errors have a "
                                        "correlation of %.4f",
                                        estimates[j].name, estimates[k].name, correlation));
            }
        }
    }
}

/* Coloured errors are worth fewer rows: so many times fewer as they raise the variance. The fit has
 * used some of those up, and the rest are the degrees of freedom of Student's t; a third of them
 * count, as the autoregression is itself uncertain. Fitting many initial states takes the slow part
 * out of even white errors, so they are never worth more than white ones. */
static double half_width(const assessment *self, double variance, double variance_if_white) {
    const nnl_stage *stage = self->stage;
    const double errors = (double)(stage->rows * stage->fit.box->outputs.count);
    const double states = (double)(stage->n_segments * stage->fit.box->plant.layout.n_states);
    variance = fmax(variance, variance_if_white);
    const double worth = errors * variance_if_white / variance;
    const double left = fmax(worth - (double)self->count - states, worth / 4);
    return gsl_cdf_tdist_Pinv(0.975, fmax(left / 3, 1)) * sqrt(variance * worth / left);
}

void nnl_box_assess(const nnl_stage *stage, nnl_identified *result, nnl_arena *arena) {
    const size_t n = stage->fit.unknowns.count;
    assessment self = {stage,
                       n,
                       NNL_NEW(arena, double, n),
                       nnl_matrix_new(n, n, arena),
                       nnl_matrix_new(n, n, arena),
                       result,
                       arena};
    const double mean_square = gather(&self);
    const nnl_matrix flat = nnl_matrix_new(n, n, arena);
    const nnl_matrix inverse = invert(&self, flat);
    const nnl_matrix covariance =
        nnl_matrix_product(nnl_matrix_product(inverse, self.scatter, arena), inverse, arena);
    result->estimates = NNL_NEW(arena, nnl_estimate, n);
    result->n_estimates = n;
    for (size_t j = 0; j < n; j++) {
        const nnl_unknown *unknown = &stage->fit.unknowns.items[j];
        const nnl_range range = unknown->range;
        const double value = stage->segments[0].point[unknown->slot];
        const double half = is_open(flat, j) ? NAN
                                             : half_width(&self, nnl_row(covariance, j)[j],
                                                          mean_square * nnl_row(inverse, j)[j]);
        result->estimates[j] = (nnl_estimate){unknown->name,
                                              unknown->unit,
                                              unknown->start,
                                              value,
                                              nnl_clamp(value - half, range.low, range.high),
                                              nnl_clamp(value + half, range.low, range.high)};
        if (fmin(value - range.low, range.high - value) < half / 100) {
            remark(&self, nnl_format(arena, "%s ended on a bound, so its interval is rough",
                                     unknown->name));
        }
    }
    remark_on_open(&self, flat);
    remark_on_close(&self, covariance);
}
