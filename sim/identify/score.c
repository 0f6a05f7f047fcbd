#include "sim/identify/score.h"

#include "core/parallel.h"

static nnl_dataset pooled_rows(const nnl_assessment *self, nnl_arena *arena) {
    nnl_stretch *stretches = nullptr;
    nnl_dataset rows = *self->trials[0].rows;
    rows.n_stretches = 0;
    for (size_t i = 0; i < self->n_trials; i++) {
        const nnl_dataset *own = self->trials[i].rows;
        for (size_t j = 0; j < own->n_stretches; j++) {
            *NNL_PUSH(arena, nnl_stretch, stretches, rows.n_stretches) = own->stretches[j];
        }
    }
    rows.stretches = stretches;
    return rows;
}

/* Predictions pass through `y`, as one trial's warm-up rows may be another's scored ones. */
static void run_trial(const nnl_scored_rows *trial, nnl_prediction kind, double *const *y,
                      double *const *errors, nnl_arena *arena) {
    const nnl_dataset *rows = trial->rows;
    const nnl_dynamic *model = kind == NNL_LINEAR_RUN ? trial->linear : trial->model;
    double *work = nnl_dynamic_work(model, arena);
    for (size_t i = 0; i < rows->n_stretches; i++) {
        const nnl_stretch stretch = rows->stretches[i];
        if (kind == NNL_ONE_STEP) {
            model->type->predict_ahead(model, rows, stretch, y, work);
        } else {
            (void)nnl_dynamic_free_run(model, rows, stretch, y, work);
        }
        for (size_t o = 0; o < rows->n_targets; o++) {
            for (size_t row = stretch.first + stretch.unscored; row < stretch.first + stretch.count;
                 row++) {
                errors[o][row] = rows->targets[o][row] - y[o][row];
            }
        }
    }
}

static nnl_accuracy *accuracy_of(const nnl_assessment *self, double *const *errors,
                                 nnl_arena *arena) {
    const nnl_dataset *rows = &self->rows;
    const nnl_scaling measured =
        nnl_scaling_fit(rows->targets, rows->n_targets, rows, NNL_STANDARDISED, arena);
    nnl_accuracy *accuracy = NNL_NEW(arena, nnl_accuracy, rows->n_targets);
    for (size_t o = 0; o < rows->n_targets; o++) {
        double squares = errors ? 0 : NAN;
        for (size_t row = 0; errors && row < rows->rows; row++) {
            squares += isnan(errors[o][row]) ? INFINITY : errors[o][row] * errors[o][row];
        }
        const double rmse = sqrt(squares / (double)nnl_dataset_scored_rows(rows));
        accuracy[o] = (nnl_accuracy){
            .rmse = rmse * self->trials[0].model->outputs.spreads[o],
            .fit =
                measured.highs[o] > measured.lows[o] ? 100 * (1 - rmse / measured.spreads[o]) : NAN,
        };
    }
    return accuracy;
}

static nnl_status predict(void *context, size_t job, nnl_arena *arena, nnl_error *err) {
    (void)err;
    nnl_assessment *self = (nnl_assessment *)context + job / NNL_N_PREDICTIONS;
    const nnl_prediction kind = (nnl_prediction)(job % NNL_N_PREDICTIONS);
    nnl_dataset errors = self->rows;
    if (kind == NNL_LINEAR_RUN && !self->trials[0].linear) {
        self->accuracy[kind] = accuracy_of(self, nullptr, arena);
        return NNL_OK;
    }
    errors.targets = nnl_dataset_new(errors.rows, 0, errors.n_targets, arena).targets;
    nnl_arena *scratch = nnl_arena_within(arena);
    double *const *y = nnl_dataset_new(errors.rows, 0, errors.n_targets, scratch).targets;
    for (size_t i = 0; i < self->n_trials; i++) {
        run_trial(&self->trials[i], kind, y, errors.targets, scratch);
    }
    nnl_arena_free(scratch);
    self->errors[kind] = errors.targets;
    self->accuracy[kind] = accuracy_of(self, errors.targets, arena);
    if (kind == NNL_ONE_STEP) {
        self->residuals = nnl_residual_tests_of(&errors, arena);
    }
    return NNL_OK;
}

nnl_status nnl_assess(nnl_assessment *assessments, size_t count, size_t threads, nnl_arena *arena,
                      nnl_error *err) {
    for (size_t i = 0; i < count; i++) {
        assessments[i].rows = pooled_rows(&assessments[i], arena);
    }
    return nnl_jobs_run((nnl_jobs){predict, assessments, count * NNL_N_PREDICTIONS, threads}, arena,
                        err);
}
