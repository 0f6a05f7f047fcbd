/* Riccati and Lyapunov equations. Each gives NaNs where there is no stable solution. */
#ifndef NNL_CORE_MATH_RICCATI_H
#define NNL_CORE_MATH_RICCATI_H

#include "core/math/matrix.h"

/* K in u = -K x that minimises the sum of x'Qx + u'Ru for x+ = A x + B u. */
nnl_matrix nnl_lqr_gain(nnl_matrix a, nnl_matrix b, nnl_matrix q, nnl_matrix r, nnl_arena *arena);

/* P in A'PA - P = -Q. */
nnl_matrix nnl_lyapunov_discrete(nnl_matrix a, nnl_matrix q, nnl_arena *arena);

/* P in A'P + PA = -Q. */
nnl_matrix nnl_lyapunov_continuous(nnl_matrix a, nnl_matrix q, nnl_arena *arena);

#endif
