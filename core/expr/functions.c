#include "core/expr/functions.h"

#include "core/names.h"

/* Functions that are written in terms of others, so that derivatives and edges come for free. */

static nnl_expr ceiling(nnl_graph *g, const nnl_expr *args) {
    return nnl_unary(g, NNL_OP_NEGATE,
                     nnl_unary(g, NNL_OP_FLOOR, nnl_unary(g, NNL_OP_NEGATE, args[0])));
}

/* sign(x) floor(|x| + lift) */
static nnl_expr whole_part(nnl_graph *g, nnl_expr x, double lift) {
    const nnl_expr size =
        nnl_binary(g, NNL_OP_ADD, nnl_unary(g, NNL_OP_ABS, x), nnl_constant(g, lift));
    return nnl_binary(g, NNL_OP_MULTIPLY, nnl_unary(g, NNL_OP_SIGN, x),
                      nnl_unary(g, NNL_OP_FLOOR, size));
}

static nnl_expr truncated(nnl_graph *g, const nnl_expr *args) {
    return whole_part(g, args[0], 0);
}

static nnl_expr rounded(nnl_graph *g, const nnl_expr *args) {
    return whole_part(g, args[0], 0.5);
}

/* a / b, nudged outwards by a few last bits so that 0.3 / 0.1 reaches 3. */
static nnl_expr quotient(nnl_graph *g, const nnl_expr *args) {
    const nnl_expr ratio = nnl_binary(g, NNL_OP_DIVIDE, args[0], args[1]);
    const nnl_expr nudge =
        nnl_binary(g, NNL_OP_MULTIPLY, nnl_unary(g, NNL_OP_ABS, ratio), nnl_constant(g, 0x1p-51));
    return nnl_binary(g, NNL_OP_ADD, ratio, nudge);
}

static nnl_expr left_over(nnl_graph *g, const nnl_expr *args, nnl_expr times) {
    return nnl_binary(g, NNL_OP_SUBTRACT, args[0], nnl_binary(g, NNL_OP_MULTIPLY, args[1], times));
}

/* With the sign of the divisor, as in MATLAB. */
static nnl_expr modulo(nnl_graph *g, const nnl_expr *args) {
    const nnl_expr rest = left_over(g, args, nnl_unary(g, NNL_OP_FLOOR, quotient(g, args)));
    return nnl_binary(g, NNL_OP_MULTIPLY, nnl_unary(g, NNL_OP_SIGN, args[1]),
                      nnl_unary(g, NNL_OP_ABS, rest));
}

/* With the sign of the dividend, as in C. */
static nnl_expr c_remainder(nnl_graph *g, const nnl_expr *args) {
    const nnl_expr sizes[] = {nnl_unary(g, NNL_OP_ABS, args[0]), nnl_unary(g, NNL_OP_ABS, args[1])};
    return nnl_binary(g, NNL_OP_MULTIPLY, nnl_unary(g, NNL_OP_SIGN, args[0]), modulo(g, sizes));
}

static nnl_expr clamped(nnl_graph *g, const nnl_expr *args) {
    return nnl_binary(g, NNL_OP_MIN, nnl_binary(g, NNL_OP_MAX, args[0], args[1]), args[2]);
}

static nnl_expr power_of_two(nnl_graph *g, const nnl_expr *args) {
    return nnl_binary(g, NNL_OP_POW, nnl_constant(g, 2), args[0]);
}

static nnl_expr with_sign_of(nnl_graph *g, const nnl_expr *args) {
    const nnl_expr size = nnl_unary(g, NNL_OP_ABS, args[0]);
    return nnl_apply(g, NNL_OP_IF, nnl_binary(g, NNL_OP_LESS, args[1], NNL_ZERO),
                     nnl_unary(g, NNL_OP_NEGATE, size), size);
}

static const struct function {
    const char *name;
    size_t arity;
    nnl_op op;
    nnl_expr (*compose)(nnl_graph *graph, const nnl_expr *args);
} functions[] = {{"fabs", 1, .op = NNL_OP_ABS},        {"fmin", 2, .op = NNL_OP_MIN},
                 {"fmax", 2, .op = NNL_OP_MAX},        {"ln", 1, .op = NNL_OP_LOG},
                 {"ceil", 1, .compose = ceiling},      {"trunc", 1, .compose = truncated},
                 {"round", 1, .compose = rounded},     {"mod", 2, .compose = modulo},
                 {"fmod", 2, .compose = c_remainder},  {"clamp", 3, .compose = clamped},
                 {"exp2", 1, .compose = power_of_two}, {"copysign", 2, .compose = with_sign_of},
#define NNL_FUNCTION(tag, name, arity, value) {name, arity, .op = NNL_OP_##tag},
                 NNL_OPERATIONS(NNL_FUNCTION)
#undef NNL_FUNCTION
};

nnl_status nnl_call(nnl_graph *graph, const char *name, nnl_exprs args, nnl_where at,
                    nnl_expr *result, nnl_error *err) {
    const nnl_names names = NNL_NAMES(functions, NNL_COUNT(functions));
    const size_t index = nnl_find_word(names, name);
    if (index == NNL_NONE) {
        nnl_error_unknown(err, at, "function", name, names);
        nnl_error_append(err, " (a product is written a*(b), and a past value y[k-1])");
        return NNL_BAD_INPUT;
    }
    const struct function *called = &functions[index];
    const bool takes_more = called->op == NNL_OP_MIN || called->op == NNL_OP_MAX;
    if (args.count < called->arity || (args.count > called->arity && !takes_more)) {
        return NNL_FAIL(err, at, "%s takes %zu argument%s, not %zu", name, called->arity,
                        called->arity == 1 ? "" : "s", args.count);
    }
    if (called->compose) {
        *result = called->compose(graph, args.items);
        return NNL_OK;
    }
    *result =
        nnl_apply(graph, called->op, args.items[0], called->arity > 1 ? args.items[1] : NNL_ZERO,
                  called->arity > 2 ? args.items[2] : NNL_ZERO);
    for (size_t i = called->arity; i < args.count; i++) {
        *result = nnl_binary(graph, called->op, *result, args.items[i]);
    }
    return NNL_OK;
}
