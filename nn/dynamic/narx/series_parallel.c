#include "nn/dynamic/narx/series_parallel.h"

#include "nn/dynamic/narx/regression.h"
#include "nn/train/gram.h"
#include <cblas.h>

enum { PIECE_ROWS = 50, FEWEST_ROWS = 500 };

static constexpr double WHITENING_RIDGE = 1e-10; /* beside variances of 1 */

/* The inverse of the Cholesky factor of phi's moments. */
static const double *whitening_of(const nnl_lag_moments *moments, nnl_arena *arena) {
    const size_t n = moments->widest.n_terms;
    const nnl_matrix factor = nnl_matrix_block(moments->moments.products, 0, 0, n, n, arena);
    const nnl_matrix inverse = nnl_matrix_identity(n, arena);
    if (nnl_cholesky(n, factor.values, WHITENING_RIDGE, factor.values)) {
        cblas_dtrsm(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, (int)n,
                    (int)n, 1, factor.values, (int)n, inverse.values, (int)n);
    }
    return inverse.values;
}

/* The terms of phi that the network reads. Sets n_seen. */
static const size_t *choose_seen(nnl_narx *narx, nnl_arena *arena) {
    const nnl_lags *lags = &narx->lags;
    size_t *terms = NNL_NEW(arena, size_t, lags->n_terms);
    for (size_t i = 0, input = 0; i + 1 < lags->n_terms; i++) {
        if (narx->is_affine && i == nnl_lags_newest(lags, input)) {
            input++;
        } else {
            terms[narx->n_seen++] = i;
        }
    }
    return terms;
}

static const char *const *nameless(size_t count, nnl_arena *arena) {
    const char **names = NNL_NEW(arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        names[i] = "";
    }
    return names;
}

/* The targets are the linear part's one-step errors; NARMA-L2's gains start from targets of 0. */
static nnl_samples tabulate(const nnl_narx *narx, const size_t *seen, const nnl_dataset *pieces,
                            nnl_arena *arena) {
    const nnl_lags *lags = &narx->lags;
    const size_t n = lags->n_terms;
    const nnl_term *terms = nnl_lags_terms(lags, pieces, arena);
    const nnl_dataset table = nnl_dataset_new(nnl_dataset_scored_rows(pieces), narx->n_seen,
                                              nnl_narx_answers(narx), arena);
    double *phi = NNL_NEW(arena, double, n);
    size_t filled = 0;
    for (size_t s = 0; s < pieces->n_stretches; s++) {
        const nnl_stretch piece = pieces->stretches[s];
        for (size_t row = piece.first + piece.unscored; row < piece.first + piece.count;
             row++, filled++) {
            for (size_t i = 0; i < n; i++) {
                phi[i] = terms[i].column ? terms[i].column[row - terms[i].lag] : 1;
            }
            for (size_t i = 0; i < narx->n_seen; i++) {
                table.inputs[i][filled] = phi[seen[i]];
            }
            for (size_t o = 0; o < lags->n_outputs; o++) {
                table.targets[o][filled] =
                    pieces->targets[o][row] - nnl_dot(n, narx->linear + o * n, phi);
            }
        }
    }
    return (nnl_samples){.data = table,
                         .input_names = nameless(table.n_inputs, arena),
                         .target_names = nameless(table.n_targets, arena)};
}

/* The static model's scaling of its inputs, as a matrix on phi. */
static const double *view_of(const nnl_scaling *scaling, const size_t *seen, size_t n_terms,
                             nnl_arena *arena) {
    const size_t count = scaling->count;
    const nnl_matrix view = nnl_matrix_new(count, n_terms, arena);
    for (size_t i = 0; i < count; i++) {
        nnl_row(view, i)[seen[i]] = 1 / scaling->spreads[i];
        nnl_row(view, i)[n_terms - 1] = -scaling->centres[i] / scaling->spreads[i];
    }
    return scaling->mixing
               ? nnl_matrix_product((nnl_matrix){count, count, scaling->mixing}, view, arena).values
               : view.values;
}

nnl_status nnl_series_parallel_fit(const nnl_contest *contest, const nnl_fit_settings *settings,
                                   nnl_narx_learner *made, nnl_error *err) {
    const nnl_identification *task = contest->task;
    nnl_arena *arena = task->arena;
    nnl_narx *narx = &made->start.narx;
    const nnl_lags *lags = &narx->lags;
    const nnl_cutting cutting = {PIECE_ROWS, nnl_lags_reach(lags),
                                 nnl_by_effort(task, 2000, 8000, 32000) / nnl_narx_answers(narx) +
                                     FEWEST_ROWS};
    const nnl_dataset pieces = nnl_records_cut(&contest->trial.training, cutting, arena);
    const nnl_lag_moments moments =
        nnl_lag_moments_of(made->blank, lags, &contest->trial.training, true, arena);
    double *linear = nnl_lag_moments_fit(&moments, lags, arena);
    narx->linear = linear;
    const size_t *seen = choose_seen(narx, arena);
    if (narx->n_seen == 0) {
        return NNL_FAIL(err, task->at,
                        "with na 0 and nb 1 the network has nothing to read; raise one");
    }
    const nnl_samples table = tabulate(narx, seen, &pieces, arena);
    nnl_fit fit;
    NNL_TRY(nnl_fit_run(settings, &table, &fit, arena, err));

    double *scales = fit.model.outputs.spreads;
    for (size_t o = 0; o < lags->n_outputs; o++) {
        linear[(o + 1) * lags->n_terms - 1] += fit.model.outputs.centres[o];
        for (size_t j = 0; narx->is_affine && j < lags->n_inputs; j++) {
            scales[nnl_narx_gain_index(lags, o, j)] = scales[o] / 2;
        }
    }
    narx->scales = scales;
    narx->view = view_of(&fit.model.inputs, seen, lags->n_terms, arena);
    made->start.network = fit.model.network;
    made->whitening = whitening_of(&moments, arena);
    made->sizes =
        nnl_scaling_fit(table.data.targets, lags->n_outputs, &table.data, NNL_STANDARDISED, arena)
            .spreads;
    return NNL_OK;
}
