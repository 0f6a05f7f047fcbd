/* Every operation of the expression language, once: its tag, the name that calls it (or NULL), its
 * number of arguments, and its value in terms of a, b and c.
 *
 * A comparison with NaN is false, and min and max pass a NaN on. */
#ifndef NNL_CORE_STEP_OPERATIONS_H
#define NNL_CORE_STEP_OPERATIONS_H

#include "core/step/real.h"

/* clang-format off */
#define NNL_OPERATIONS(X)                                  \
    X(ADD,        NULL,       2, a + b)                    \
    X(SUBTRACT,   NULL,       2, a - b)                    \
    X(MULTIPLY,   NULL,       2, a * b)                    \
    X(DIVIDE,     NULL,       2, a / b)                    \
    X(NEGATE,     NULL,       1, -a)                       \
    X(CHAIN,      NULL,       2, a == 0 ? 0 : a * b)       \
    X(LESS,       NULL,       2, a < b ? 1.0 : 0.0)        \
    X(LESS_EQUAL, NULL,       2, a <= b ? 1.0 : 0.0)       \
    X(EQUAL,      NULL,       2, a == b ? 1.0 : 0.0)       \
    X(UNEQUAL,    NULL,       2, a < b || a > b ? 1.0 : 0.0) \
    X(IF,         "if",       3, a != 0 ? b : c)           \
    X(MIN,        "min",      2, a < b || isnan(a) ? a : b) \
    X(MAX,        "max",      2, a > b || isnan(a) ? a : b) \
    X(ABS,        "abs",      1, fabs(a))                  \
    X(SIGN,       "sign",     1, nnl_sign(a))              \
    X(FLOOR,      "floor",    1, floor(a))                 \
    X(WRAP,       "wrap",     1, nnl_wrap(a))              \
    X(POW,        "pow",      2, pow(a, b))                \
    X(SQRT,       "sqrt",     1, sqrt(a))                  \
    X(CBRT,       "cbrt",     1, cbrt(a))                  \
    X(HYPOT,      "hypot",    2, hypot(a, b))              \
    X(EXP,        "exp",      1, exp(a))                   \
    X(EXPM1,      "expm1",    1, expm1(a))                 \
    X(LOG,        "log",      1, log(a))                   \
    X(LOG1P,      "log1p",    1, log1p(a))                 \
    X(LOG2,       "log2",     1, log2(a))                  \
    X(LOG10,      "log10",    1, log10(a))                 \
    X(SIN,        "sin",      1, sin(a))                   \
    X(COS,        "cos",      1, cos(a))                   \
    X(TAN,        "tan",      1, tan(a))                   \
    X(ASIN,       "asin",     1, asin(a))                  \
    X(ACOS,       "acos",     1, acos(a))                  \
    X(ATAN,       "atan",     1, atan(a))                  \
    X(ATAN2,      "atan2",    2, atan2(a, b))              \
    X(SINH,       "sinh",     1, sinh(a))                  \
    X(COSH,       "cosh",     1, cosh(a))                  \
    X(TANH,       "tanh",     1, tanh(a))                  \
    X(ASINH,      "asinh",    1, asinh(a))                 \
    X(ACOSH,      "acosh",    1, acosh(a))                 \
    X(ATANH,      "atanh",    1, atanh(a))                 \
    X(ERF,        "erf",      1, erf(a))                   \
    X(ERFC,       "erfc",     1, erfc(a))
/* clang-format on */

typedef enum {
#define NNL_TAG(tag, name, arity, value) NNL_OP_##tag,
    NNL_OPERATIONS(NNL_TAG)
#undef NNL_TAG
    /* The leaves of a graph, which no instruction computes. */
    NNL_OP_CONSTANT,
    NNL_OP_VARIABLE
} nnl_op;

#endif
