#include "core/math/matrix.h"

#include "core/step/real.h"
#include <gsl/gsl_blas.h>
#include <gsl/gsl_eigen.h>
#include <gsl/gsl_linalg.h>
#include <string.h>

static gsl_matrix view(nnl_matrix m) {
    return (gsl_matrix){.size1 = m.rows, .size2 = m.columns, .tda = m.columns, .data = m.values};
}

static gsl_vector new_vector(size_t size, nnl_arena *arena) {
    return (gsl_vector){.size = size, .stride = 1, .data = NNL_NEW(arena, double, size)};
}

nnl_matrix nnl_matrix_new(size_t rows, size_t columns, nnl_arena *arena) {
    return (nnl_matrix){rows, columns, NNL_NEW(arena, double, rows *columns)};
}

static nnl_matrix unknown(size_t rows, size_t columns, nnl_arena *arena) {
    return nnl_matrix_scaled(NAN, nnl_matrix_new(rows, columns, arena), arena);
}

nnl_matrix nnl_matrix_identity(size_t n, nnl_arena *arena) {
    const nnl_matrix result = nnl_matrix_new(n, n, arena);
    for (size_t i = 0; i < n; i++) {
        nnl_row(result, i)[i] = 1;
    }
    return result;
}

nnl_matrix nnl_matrix_diagonal(const double *values, size_t n, nnl_arena *arena) {
    const nnl_matrix result = nnl_matrix_new(n, n, arena);
    for (size_t i = 0; i < n; i++) {
        nnl_row(result, i)[i] = values[i];
    }
    return result;
}

nnl_matrix nnl_matrix_transpose(nnl_matrix a, nnl_arena *arena) {
    const nnl_matrix result = nnl_matrix_new(a.columns, a.rows, arena);
    const gsl_matrix from = view(a);
    gsl_matrix to = view(result);
    gsl_matrix_transpose_memcpy(&to, &from);
    return result;
}

nnl_matrix nnl_matrix_scaled(double factor, nnl_matrix a, nnl_arena *arena) {
    const nnl_matrix result = nnl_matrix_new(a.rows, a.columns, arena);
    for (size_t i = 0; i < a.rows * a.columns; i++) {
        result.values[i] = factor * a.values[i];
    }
    return result;
}

nnl_matrix nnl_matrix_sum(nnl_matrix a, double factor, nnl_matrix b, nnl_arena *arena) {
    const nnl_matrix result = nnl_matrix_new(a.rows, a.columns, arena);
    for (size_t i = 0; i < a.rows * a.columns; i++) {
        result.values[i] = a.values[i] + factor * b.values[i];
    }
    return result;
}

nnl_matrix nnl_matrix_product(nnl_matrix a, nnl_matrix b, nnl_arena *arena) {
    const nnl_matrix result = nnl_matrix_new(a.rows, b.columns, arena);
    if (a.rows > 0 && a.columns > 0 && b.columns > 0) {
        const gsl_matrix left = view(a);
        const gsl_matrix right = view(b);
        gsl_matrix product = view(result);
        gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, &left, &right, 0, &product);
    }
    return result;
}

nnl_matrix nnl_matrix_triple(nnl_matrix a, nnl_matrix b, nnl_matrix c, nnl_arena *arena) {
    return nnl_matrix_product(nnl_matrix_product(a, b, arena), c, arena);
}

nnl_matrix nnl_matrix_block(nnl_matrix a, size_t row, size_t column, size_t rows, size_t columns,
                            nnl_arena *arena) {
    const nnl_matrix result = nnl_matrix_new(rows, columns, arena);
    for (size_t i = 0; i < rows; i++) {
        memcpy(nnl_row(result, i), nnl_row(a, row + i) + column, columns * sizeof *a.values);
    }
    return result;
}

void nnl_matrix_place(nnl_matrix into, size_t row, size_t column, nnl_matrix block) {
    for (size_t i = 0; i < block.rows; i++) {
        memcpy(nnl_row(into, row + i) + column, nnl_row(block, i),
               block.columns * sizeof *block.values);
    }
}

bool nnl_matrix_is_finite(nnl_matrix a) {
    return nnl_all_finite(a.rows * a.columns, a.values);
}

double nnl_matrix_size(nnl_matrix a) {
    double size = 0;
    for (size_t i = 0; i < a.rows * a.columns; i++) {
        size = nnl_max(size, fabs(a.values[i]));
    }
    return size;
}

nnl_matrix nnl_matrix_solve(nnl_matrix a, nnl_matrix b, nnl_arena *arena) {
    const nnl_matrix x = nnl_matrix_scaled(1, b, arena);
    if (a.rows == 0) {
        return x;
    }
    gsl_matrix factors = view(nnl_matrix_scaled(1, a, arena));
    gsl_permutation order = {a.rows, NNL_NEW(arena, size_t, a.rows)};
    int sign = 0;
    int status = gsl_linalg_LU_decomp(&factors, &order, &sign);
    for (size_t j = 0; j < b.columns && status == GSL_SUCCESS; j++) {
        gsl_vector column = {.size = b.rows, .stride = b.columns, .data = x.values + j};
        status = gsl_linalg_LU_svx(&factors, &order, &column);
    }
    return status == GSL_SUCCESS ? x : unknown(b.rows, b.columns, arena);
}

/* Scales one row or column towards a largest element of 1, and notes that in `total`. */
static void level(gsl_vector line, double *total) {
    const double largest = fabs(gsl_vector_get(&line, gsl_blas_idamax(&line)));
    const double factor = largest > 0 ? 1 / sqrt(largest) : 1;
    gsl_vector_scale(&line, factor);
    *total *= factor;
}

/* Ruiz's iteration. */
static void equilibrate(gsl_matrix *a, gsl_vector *row_scale, gsl_vector *column_scale) {
    enum { PASSES = 12 };
    gsl_vector_set_all(row_scale, 1);
    gsl_vector_set_all(column_scale, 1);
    for (int pass = 0; pass < PASSES; pass++) {
        for (size_t i = 0; i < a->size1; i++) {
            level(gsl_matrix_row(a, i).vector, &row_scale->data[i]);
        }
        for (size_t j = 0; j < a->size2; j++) {
            level(gsl_matrix_column(a, j).vector, &column_scale->data[j]);
        }
    }
}

/* What is only rounding beside the largest element becomes the 0 that it stands for. */
static void drop_rounding(gsl_vector *x) {
    const double least = 1e-14 * fabs(gsl_vector_get(x, gsl_blas_idamax(x)));
    for (size_t i = 0; i < x->size; i++) {
        x->data[i * x->stride] *= fabs(x->data[i * x->stride]) >= least;
    }
}

nnl_matrix nnl_matrix_fit(nnl_matrix a, nnl_matrix b, size_t n_exact, nnl_arena *arena) {
    const double yielding = 1e-5;    /* the exact rows then err by its square */
    const double negligible = 1e-14; /* a singular value, against the largest */
    if (!nnl_matrix_is_finite(a)) {
        return unknown(a.columns, b.columns, arena);
    }
    /* GSL's SVD wants no fewer rows than columns, so rows of zeros make up the number. */
    const size_t rows = a.rows > a.columns ? a.rows : a.columns;
    const nnl_matrix padded = nnl_matrix_new(rows, a.columns, arena);
    const nnl_matrix targets = nnl_matrix_new(rows, b.columns, arena);
    nnl_matrix_place(padded, 0, 0, a);
    nnl_matrix_place(targets, 0, 0, b);
    gsl_matrix u = view(padded);
    gsl_vector row_scale = new_vector(rows, arena);
    gsl_vector column_scale = new_vector(a.columns, arena);
    equilibrate(&u, &row_scale, &column_scale);
    for (size_t i = n_exact; i < a.rows && a.rows > a.columns; i++) {
        gsl_vector row = gsl_matrix_row(&u, i).vector;
        gsl_vector_scale(&row, yielding);
        row_scale.data[i] *= yielding;
    }

    gsl_matrix v = view(nnl_matrix_new(a.columns, a.columns, arena));
    gsl_vector singular = new_vector(a.columns, arena);
    gsl_vector work = new_vector(a.columns, arena);
    if (gsl_linalg_SV_decomp(&u, &v, &singular, &work) != GSL_SUCCESS) {
        return unknown(a.columns, b.columns, arena);
    }
    for (size_t j = 1; j < a.columns; j++) {
        singular.data[j] = singular.data[j] > negligible * singular.data[0] ? singular.data[j] : 0;
    }
    const nnl_matrix x = nnl_matrix_new(a.columns, b.columns, arena);
    for (size_t j = 0; j < b.columns; j++) {
        gsl_vector target = {.size = rows, .stride = b.columns, .data = targets.values + j};
        gsl_vector solution = {.size = a.columns, .stride = b.columns, .data = x.values + j};
        gsl_vector_mul(&target, &row_scale);
        gsl_linalg_SV_solve(&u, &v, &singular, &target, &solution);
        drop_rounding(&solution);
        gsl_vector_mul(&solution, &column_scale);
    }
    return x;
}

nnl_matrix nnl_matrix_regress(nnl_matrix a, nnl_matrix b, nnl_arena *arena) {
    const nnl_matrix across = nnl_matrix_transpose(a, arena);
    return nnl_matrix_fit(nnl_matrix_product(across, a, arena),
                          nnl_matrix_product(across, b, arena), 0, arena);
}

nnl_matrix nnl_matrix_exp(nnl_matrix a, nnl_arena *arena) {
    if (!nnl_matrix_is_finite(a)) {
        return unknown(a.rows, a.rows, arena);
    }
    /* exp(A) = D exp(D^-1 A D) D^-1, where D takes the states' units out. */
    gsl_matrix balanced = view(nnl_matrix_scaled(1, a, arena));
    gsl_vector d = new_vector(a.rows, arena);
    gsl_linalg_balance_matrix(&balanced, &d);
    const nnl_matrix result = nnl_matrix_new(a.rows, a.rows, arena);
    gsl_matrix exponential = view(result);
    gsl_linalg_exponential_ss(&balanced, &exponential, GSL_PREC_DOUBLE);
    for (size_t i = 0; i < a.rows; i++) {
        for (size_t j = 0; j < a.rows; j++) {
            nnl_row(result, i)[j] *= d.data[i] / d.data[j];
        }
    }
    return result;
}

static void release_workspace(void *workspace) {
    gsl_eigen_nonsymm_free(workspace);
}

nnl_matrix nnl_matrix_eigenvalues(nnl_matrix a, nnl_arena *arena) {
    if (a.rows == 0 || !nnl_matrix_is_finite(a)) {
        return unknown(a.rows, 2, arena);
    }
    const nnl_matrix result = nnl_matrix_new(a.rows, 2, arena);
    gsl_vector_complex values = {.size = a.rows, .stride = 1, .data = result.values};
    gsl_matrix copy = view(nnl_matrix_scaled(1, a, arena));
    gsl_eigen_nonsymm_workspace *work =
        nnl_own(arena, gsl_eigen_nonsymm_alloc(a.rows), release_workspace);
    gsl_eigen_nonsymm_params(0, 1, work);
    return gsl_eigen_nonsymm(&copy, &values, work) == GSL_SUCCESS ? result
                                                                  : unknown(a.rows, 2, arena);
}

static void release_symmetric_workspace(void *workspace) {
    gsl_eigen_symmv_free(workspace);
}

nnl_matrix nnl_matrix_eigenvectors(nnl_matrix a, double *values, nnl_arena *arena) {
    gsl_vector spectrum = gsl_vector_view_array(values, a.rows).vector;
    if (!nnl_matrix_is_finite(a)) { /* GSL would never return */
        gsl_vector_set_all(&spectrum, NAN);
        return unknown(a.rows, a.rows, arena);
    }
    const nnl_matrix columns = nnl_matrix_new(a.rows, a.rows, arena);
    gsl_matrix copy = view(nnl_matrix_scaled(1, a, arena));
    gsl_matrix vectors = view(columns);
    gsl_eigen_symmv(&copy, &spectrum, &vectors,
                    nnl_own(arena, gsl_eigen_symmv_alloc(a.rows), release_symmetric_workspace));
    gsl_eigen_symmv_sort(&spectrum, &vectors, GSL_EIGEN_SORT_VAL_DESC);
    return nnl_matrix_transpose(columns, arena);
}

double nnl_matrix_radius(nnl_matrix a, nnl_arena *arena) {
    const nnl_matrix values = nnl_matrix_eigenvalues(a, arena);
    double radius = 0;
    for (size_t i = 0; i < values.rows; i++) {
        radius = nnl_max(radius, hypot(nnl_row(values, i)[0], nnl_row(values, i)[1]));
    }
    return radius;
}
