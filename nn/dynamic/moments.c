#include "nn/dynamic/moments.h"

#include "core/step/real.h"
#include "nn/networks/network.h"
#include "nn/train/gram.h"

static constexpr double LEAST_RIDGE = 1e-11; /* against variances of 1; exact data is collinear */
static constexpr double PRIOR_PRECISION = 20.0;

nnl_moments nnl_moments_of(const nnl_term *terms, size_t count, const nnl_dataset *records,
                           nnl_arena *arena) {
    nnl_moments result = {.products = nnl_matrix_new(count, count, arena)};
    const nnl_gram sum = {.size = count, .matrix = result.products.values};
    double *block = NNL_NEW(arena, double, count *NNL_BLOCK_ROWS);
    size_t reach = 0;
    for (size_t i = 0; i < count; i++) {
        reach = terms[i].lag > reach ? terms[i].lag : reach;
    }
    for (size_t s = 0; s < records->n_stretches; s++) {
        const size_t end = records->stretches[s].first + records->stretches[s].count;
        for (size_t first = records->stretches[s].first + reach; first < end;
             first += NNL_BLOCK_ROWS) {
            const size_t rows = nnl_rows_from(records, first, end).count;
            for (size_t i = 0; i < count; i++) {
                for (size_t row = 0; row < rows; row++) {
                    block[i * NNL_BLOCK_ROWS + row] =
                        terms[i].column ? terms[i].column[first + row - terms[i].lag] : 1;
                }
            }
            nnl_gram_add(&sum, block, nullptr, rows);
            result.rows += rows;
        }
    }
    for (size_t i = 0; result.rows > 0 && i < count; i++) {
        for (size_t j = 0; j <= i; j++) {
            nnl_row(result.products, j)[i] = nnl_row(result.products, i)[j] /= (double)result.rows;
        }
    }
    return result;
}

nnl_matrix nnl_moments_regress(nnl_moments moments, size_t n_targets, double ridge,
                               nnl_arena *arena) {
    const size_t n = moments.products.rows - n_targets;
    const nnl_matrix normal = nnl_matrix_sum(nnl_matrix_block(moments.products, 0, 0, n, n, arena),
                                             ridge, nnl_matrix_identity(n, arena), arena);
    const nnl_matrix cross = nnl_matrix_block(moments.products, 0, n, n, n_targets, arena);
    return nnl_matrix_transpose(nnl_matrix_solve(normal, cross, arena), arena);
}

double nnl_moments_ridge(nnl_moments moments, size_t n_targets, nnl_arena *arena) {
    const size_t n = moments.products.rows - n_targets;
    const nnl_matrix fit = nnl_moments_regress(moments, n_targets, LEAST_RIDGE, arena);
    double variance = 0;
    for (size_t o = 0; o < n_targets; o++) {
        const double *products = nnl_row(moments.products, n + o);
        variance += (products[n + o] - nnl_dot(n, nnl_row(fit, o), products)) / (double)n_targets;
    }
    return nnl_max(PRIOR_PRECISION * variance / (double)(moments.rows - n), LEAST_RIDGE);
}
