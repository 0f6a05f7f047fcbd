#include "nn/dynamic/state_space/balanced.h"

#include "core/math/riccati.h"
#include "core/step/real.h"
#include "nn/dynamic/moments.h"

static constexpr double NEGLIGIBLE =
    1e-14; /* a squared Hankel singular value, against the largest */

/* The terms are (y, u) at each lag from 1, then u now if there is feedthrough, then 1. */
static nnl_moments lagged_moments(const nnl_dataset *records, nnl_long_arx form, nnl_arena *arena) {
    const size_t n_outputs = records->n_targets;
    nnl_term *terms =
        NNL_NEW(arena, nnl_term, (form.lags + 1) * (records->n_inputs + n_outputs) + 1);
    size_t count = 0;
    for (size_t lag = 1; lag <= form.lags; lag++) {
        for (size_t o = 0; o < n_outputs; o++) {
            terms[count++] = (nnl_term){records->targets[o], lag};
        }
        for (size_t i = 0; i < records->n_inputs; i++) {
            terms[count++] = (nnl_term){records->inputs[i], lag + form.delays[i]};
        }
    }
    for (size_t i = 0; form.feedthrough && i < records->n_inputs; i++) {
        terms[count++] = (nnl_term){records->inputs[i], form.delays[i]};
    }
    count++;
    for (size_t o = 0; o < n_outputs; o++) {
        terms[count++] = (nnl_term){records->targets[o], 0};
    }
    return nnl_moments_of(terms, count, records, arena);
}

/* In observer form:  x_j+ = A_j y + B_j u + x_(j+1),  y = x_1 + D u. */
static nnl_linear observer_form(nnl_matrix fit, size_t n_inputs, nnl_long_arx form,
                                nnl_arena *arena) {
    const size_t m = fit.rows;
    const size_t n = form.lags * m;
    const nnl_linear system = {
        nnl_matrix_new(n, n, arena), nnl_matrix_new(n, n_inputs, arena),
        nnl_matrix_new(m, n, arena),
        form.feedthrough ? nnl_matrix_block(fit, 0, form.lags * (m + n_inputs), m, n_inputs, arena)
                         : nnl_matrix_new(m, n_inputs, arena),
        true};
    nnl_matrix_place(system.a, 0, m, nnl_matrix_identity(n - m, arena));
    nnl_matrix_place(system.c, 0, 0, nnl_matrix_identity(m, arena));
    for (size_t j = 0; j < form.lags; j++) {
        const nnl_matrix a = nnl_matrix_block(fit, 0, j * (m + n_inputs), m, m, arena);
        const nnl_matrix b = nnl_matrix_block(fit, 0, j * (m + n_inputs) + m, m, n_inputs, arena);
        nnl_matrix_place(system.a, j * m, 0, a);
        nnl_matrix_place(system.b, j * m, 0,
                         nnl_matrix_sum(b, 1, nnl_matrix_product(a, system.d, arena), arena));
    }
    return system;
}

static void scale_rows(nnl_matrix rows, const double *values, double power) {
    for (size_t i = 0; i < rows.rows * rows.columns; i++) {
        rows.values[i] *= pow(nnl_max(values[i / rows.columns], DBL_MIN), power);
    }
}

/* With the Gramians Wc = R'R and R Wo R' = V' S^2 V, the new states are S^(-3/2) V R Wo x. They are
 * taken of a damped A, so that integrators and unstable modes have them too. */
static nnl_linear balance(const nnl_linear *system, double time_scale, nnl_arena *arena) {
    const size_t n = system->a.rows;
    const double damping = nnl_max(1, nnl_matrix_radius(system->a, arena) * (1 + 1 / time_scale));
    const nnl_matrix a = nnl_matrix_scaled(1 / damping, system->a, arena);
    const nnl_matrix reach = nnl_lyapunov_discrete(
        nnl_matrix_transpose(a, arena),
        nnl_matrix_product(system->b, nnl_matrix_transpose(system->b, arena), arena), arena);
    const nnl_matrix sight = nnl_lyapunov_discrete(
        a, nnl_matrix_product(nnl_matrix_transpose(system->c, arena), system->c, arena), arena);
    double *values = NNL_NEW(arena, double, n);
    const nnl_matrix root = nnl_matrix_eigenvectors(reach, values, arena);
    scale_rows(root, values, 0.5);
    const nnl_matrix v = nnl_matrix_eigenvectors(
        nnl_matrix_triple(root, sight, nnl_matrix_transpose(root, arena), arena), values, arena);
    size_t order = 0;
    while (order < n && values[order] > NEGLIGIBLE * values[0]) {
        order++;
    }
    if (order == 0) {
        return (nnl_linear){0};
    }
    const nnl_matrix back =
        nnl_matrix_product(nnl_matrix_block(v, 0, 0, order, n, arena), root, arena);
    const nnl_matrix forth = nnl_matrix_product(back, sight, arena);
    scale_rows(forth, values, -0.75);
    scale_rows(back, values, -0.25);
    const nnl_matrix inverse = nnl_matrix_transpose(back, arena);
    return (nnl_linear){nnl_matrix_triple(forth, system->a, inverse, arena),
                        nnl_matrix_product(forth, system->b, arena),
                        nnl_matrix_product(system->c, inverse, arena), system->d, true};
}

nnl_linear nnl_balanced_model(const nnl_dataset *records, nnl_long_arx form, nnl_arena *arena) {
    const nnl_moments moments = lagged_moments(records, form, arena);
    if (moments.rows < 2 * moments.products.rows || records->n_inputs == 0) {
        return (nnl_linear){0};
    }
    const nnl_linear system = observer_form(
        nnl_moments_regress(moments, records->n_targets,
                            nnl_moments_ridge(moments, records->n_targets, arena), arena),
        records->n_inputs, form, arena);
    return balance(&system, form.time_scale, arena);
}

nnl_linear nnl_balanced_truncate(const nnl_linear *balanced, size_t order, nnl_arena *arena) {
    return (nnl_linear){nnl_matrix_block(balanced->a, 0, 0, order, order, arena),
                        nnl_matrix_block(balanced->b, 0, 0, order, balanced->b.columns, arena),
                        nnl_matrix_block(balanced->c, 0, 0, balanced->c.rows, order, arena),
                        balanced->d, true};
}
