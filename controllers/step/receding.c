#include "controllers/step/receding.h"

#include <string.h>

enum { SWEEPS = 20 };

void nnl_receding_reset(const nnl_receding *self, nnl_real *memory) {
    memcpy(memory, self->cost, self->n_states * self->n_states * sizeof *memory);
}

/* Gaussian elimination on the lower triangle. */
static void eliminate_moves(size_t n, size_t width, nnl_real *joint) {
    for (size_t move = width; move-- > n;) {
        const nnl_real *pivot = joint + move * width;
        for (size_t i = 0; i < move; i++) {
            const nnl_real factor = pivot[i] / pivot[move];
            for (size_t j = 0; j <= i; j++) {
                joint[i * width + j] -= factor * pivot[j];
            }
        }
    }
}

/* With G = [A B]: `weighed` is G'P, and `joint` is G'PG plus the penalty. Eliminating the moves
 * from it, the last first, leaves the new P - Q.  */
nnl_real nnl_receding_extend(const nnl_receding *self, nnl_real *memory, const nnl_real *model) {
    const size_t n = self->n_states;
    const size_t width = n + self->n_moves;
    nnl_real *weighed = memory + n * n;
    nnl_real *joint = weighed + width * n;
    memset(weighed, 0, width * (n + width) * sizeof *memory);
    for (size_t row = 0; row < n; row++) {
        for (size_t column = 0; column < width; column++) {
            const nnl_real g = model[row * width + column];
            for (size_t i = 0; g != 0 && i < n; i++) {
                weighed[column * n + i] += g * memory[row * n + i];
            }
        }
    }
    for (size_t row = 0; row < n; row++) {
        for (size_t column = 0; column < width; column++) {
            const nnl_real g = model[row * width + column];
            for (size_t i = 0; g != 0 && i <= column; i++) {
                joint[column * width + i] += g * weighed[i * n + row];
            }
        }
    }
    /* Only the lower triangle is worked on. The upper keeps the curvature in the moves for the
     * solver, with its diagonal in the first row. */
    for (size_t i = n; i < width; i++) {
        joint[i * width + i] += self->penalty[i - n];
        for (size_t j = n; j < i; j++) {
            joint[j * width + i] = joint[i * width + j];
        }
        joint[i] = joint[i * width + i];
    }
    eliminate_moves(n, width, joint);
    nnl_real trace = 0;
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j <= i; j++) {
            memory[i * n + j] = memory[j * n + i] = self->cost[i * n + j] + joint[i * width + j];
        }
        trace += memory[i * n + i];
    }
    return trace;
}

/* Projected Gauss-Seidel, so that the free inputs make up for one at its limit. */
void nnl_receding_moves(const nnl_receding *self, const nnl_real *memory, const nnl_real *unmoved,
                        const nnl_real *low, const nnl_real *high, nnl_real *moves) {
    const size_t n = self->n_states;
    const size_t m = self->n_moves;
    const size_t width = n + m;
    const nnl_real *weighed = memory + n * n;
    const nnl_real *diagonal = weighed + width * n + n;
    const nnl_real *upper = diagonal + n * width;
    nnl_real slope[NNL_RECEDING_MOST_MOVES];
    for (size_t i = 0; i < m; i++) {
        slope[i] = nnl_dot(n, weighed + (n + i) * n, unmoved);
        moves[i] = 0;
    }
    for (size_t sweep = 0; sweep < (m > 1 ? SWEEPS : 1); sweep++) {
        for (size_t i = 0; i < m; i++) {
            nnl_real pull = slope[i];
            for (size_t j = 0; j < m; j++) {
                pull += j == i ? 0 : moves[j] * upper[j < i ? j * width + i : i * width + j];
            }
            moves[i] = nnl_clamp(-pull / diagonal[i], low[i], high[i]);
        }
    }
}
