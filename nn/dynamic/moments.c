#include "nn/dynamic/moments.h"

#include "nn/networks/network.h"
#include "nn/train/gram.h"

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
            nnl_gram_add(&sum, block, NULL, rows);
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
