#include "core/math/riccati.h"

#include <math.h>

enum { MOST_DOUBLINGS = 60 };

/* P in P = A'P (I + G P)^-1 A + H, by doubling the horizon (Anderson 1978). With W = I + G H:
 *     H += A'H W^-1 A,   G += A W^-1 G A',   A = A W^-1 A.
 * A is the closed loop's transition over that horizon, so it dies away if the loop is stable. */
static nnl_matrix double_horizon(nnl_matrix a, nnl_matrix g, nnl_matrix h, nnl_arena *arena) {
    const nnl_matrix identity = nnl_matrix_identity(a.rows, arena);
    for (int pass = 0; pass < MOST_DOUBLINGS && nnl_matrix_is_finite(a); pass++) {
        if (nnl_matrix_size(a) < 1e-30) {
            return h;
        }
        const nnl_matrix w = nnl_matrix_sum(identity, 1, nnl_matrix_product(g, h, arena), arena);
        const nnl_matrix wa = nnl_matrix_solve(w, a, arena);
        const nnl_matrix at = nnl_matrix_transpose(a, arena);
        g = nnl_matrix_sum(g, 1, nnl_matrix_triple(a, nnl_matrix_solve(w, g, arena), at, arena),
                           arena);
        h = nnl_matrix_sum(h, 1, nnl_matrix_triple(at, h, wa, arena), arena);
        a = nnl_matrix_product(a, wa, arena);
    }
    return nnl_matrix_scaled(NAN, h, arena);
}

nnl_matrix nnl_lqr_gain(nnl_matrix a, nnl_matrix b, nnl_matrix q, nnl_matrix r, nnl_arena *arena) {
    const nnl_matrix bt = nnl_matrix_transpose(b, arena);
    const nnl_matrix g = nnl_matrix_product(b, nnl_matrix_solve(r, bt, arena), arena);
    const nnl_matrix p = double_horizon(a, g, q, arena);
    return nnl_matrix_solve(nnl_matrix_sum(r, 1, nnl_matrix_triple(bt, p, b, arena), arena),
                            nnl_matrix_triple(bt, p, a, arena), arena);
}

nnl_matrix nnl_lyapunov_discrete(nnl_matrix a, nnl_matrix q, nnl_arena *arena) {
    return double_horizon(a, nnl_matrix_new(a.rows, a.rows, arena), q, arena);
}

/* Cayley's transform: with M = (s I - A)^-1, P also solves the discrete equation for
 * (s I + A) M and 2 s M'QM. */
nnl_matrix nnl_lyapunov_continuous(nnl_matrix a, nnl_matrix q, nnl_arena *arena) {
    const double s = nnl_matrix_radius(a, arena);
    const nnl_matrix identity = nnl_matrix_identity(a.rows, arena);
    const nnl_matrix shift = nnl_matrix_scaled(s, identity, arena);
    const nnl_matrix m = nnl_matrix_solve(nnl_matrix_sum(shift, -1, a, arena), identity, arena);
    return nnl_lyapunov_discrete(
        nnl_matrix_product(nnl_matrix_sum(shift, 1, a, arena), m, arena),
        nnl_matrix_scaled(2 * s, nnl_matrix_triple(nnl_matrix_transpose(m, arena), q, m, arena),
                          arena),
        arena);
}
