/* From the loosest binding to the tightest: or, and, not, comparisons, + -, * /, signs, ^. */
#include "core/expr/parse.h"

#include "core/expr/functions.h"
#include <string.h>

enum { MOST_DEPTH = 200, MOST_TERMS = 500000 };

typedef struct {
    nnl_scanner *scanner;
    const nnl_scope *scope;
    nnl_graph *graph;
    int depth;
    nnl_error *err;
} parser;

typedef nnl_status (*rule)(parser *self, nnl_expr *result);

typedef struct {
    const char *word;
    nnl_op op;
    bool swaps;
} infix;

static nnl_status parse_or(parser *self, nnl_expr *result);
static nnl_status parse_signed(parser *self, nnl_expr *result);

static bool accept(parser *self, const char *word) {
    return nnl_scan_accept(self->scanner, word);
}

static const infix *accept_infix(parser *self, const infix *options) {
    while (options->word && !accept(self, options->word)) {
        options++;
    }
    return options->word ? options : nullptr;
}

static nnl_status nested(parser *self, rule inner, nnl_expr *result) {
    if (++self->depth > MOST_DEPTH) {
        return NNL_FAIL(self->err, self->scanner->at,
                        "an expression may nest at most %d deep; name some of its parts",
                        MOST_DEPTH);
    }
    NNL_TRY(inner(self, result));
    self->depth--;
    return NNL_OK;
}

static nnl_status close_bracket(parser *self) {
    return accept(self, ")") ? NNL_OK : NNL_FAIL_EXPECTED(self->scanner, "')'", self->err);
}

static nnl_status parse_call(parser *self, const nnl_mention *function, nnl_expr *result) {
    nnl_exprs args = {0};
    do {
        NNL_TRY(nested(self, parse_or, result));
        nnl_exprs_add(&args, *result, self->graph->arena);
    } while (accept(self, ","));
    NNL_TRY(close_bracket(self));
    return nnl_call(self->graph, function->name, args, function->at, result, self->err);
}

static nnl_status parse_atom(parser *self, nnl_expr *result) {
    if (self->graph->count > MOST_TERMS) {
        return NNL_FAIL(self->err, self->scanner->at, "equations may hold at most %d operations",
                        MOST_TERMS);
    }
    double value = 0;
    if (nnl_scan_literal(self->scanner, &value)) {
        *result = nnl_constant(self->graph, value);
        return NNL_OK;
    }
    if (accept(self, "pi") || accept(self, "π")) {
        *result = nnl_constant(self->graph, NNL_PI);
        return NNL_OK;
    }
    if (accept(self, "(")) {
        NNL_TRY(nested(self, parse_or, result));
        return close_bracket(self);
    }
    if (!nnl_scan_at_name(self->scanner)) {
        return NNL_FAIL_EXPECTED(self->scanner, "a number, a name or '('", self->err);
    }
    nnl_mention mention;
    NNL_TRY(nnl_scan_mention(self->scanner, &mention, self->err));
    if (mention.primes == 0 && !mention.indexed && accept(self, "(")) {
        return parse_call(self, &mention, result);
    }
    return self->scope->resolve(self->scope->context, &mention, result, self->err);
}

static nnl_status parse_power(parser *self, nnl_expr *result) {
    NNL_TRY(parse_atom(self, result));
    if (accept(self, "^") || accept(self, "**")) {
        nnl_expr exponent = NNL_ZERO;
        NNL_TRY(nested(self, parse_signed, &exponent));
        *result = nnl_binary(self->graph, NNL_OP_POW, *result, exponent);
    }
    return NNL_OK;
}

static const infix signs[] = {
    {.word = "+", .op = NNL_OP_ADD},
    {.word = "-", .op = NNL_OP_SUBTRACT},
    {.word = "−", .op = NNL_OP_SUBTRACT},
    {0},
};

static nnl_status parse_signed(parser *self, nnl_expr *result) {
    const infix *sign = accept_infix(self, signs);
    if (!sign) {
        return parse_power(self, result);
    }
    NNL_TRY(nested(self, parse_signed, result));
    *result = nnl_binary(self->graph, sign->op, NNL_ZERO, *result);
    return NNL_OK;
}

static nnl_status parse_chain(parser *self, const infix *options, rule operand, nnl_expr *result) {
    NNL_TRY(operand(self, result));
    for (const infix *next = nullptr; (next = accept_infix(self, options));) {
        nnl_expr right = NNL_ZERO;
        NNL_TRY(operand(self, &right));
        *result = nnl_binary(self->graph, next->op, *result, right);
    }
    return NNL_OK;
}

static nnl_status parse_product(parser *self, nnl_expr *result) {
    static const infix options[] = {
        {.word = "*", .op = NNL_OP_MULTIPLY},
        {.word = "/", .op = NNL_OP_DIVIDE},
        {0},
    };
    return parse_chain(self, options, parse_signed, result);
}

static nnl_status parse_sum(parser *self, nnl_expr *result) {
    return parse_chain(self, signs, parse_product, result);
}

/* a < b < c means a < b and b < c. */
static nnl_status parse_comparison(parser *self, nnl_expr *result) {
    static const infix options[] = {
        {"<=", NNL_OP_LESS_EQUAL, false}, {">=", NNL_OP_LESS_EQUAL, true},
        {"<", NNL_OP_LESS, false},        {">", NNL_OP_LESS, true},
        {"==", NNL_OP_EQUAL, false},      {"!=", NNL_OP_UNEQUAL, false},
        {"~=", NNL_OP_UNEQUAL, false},    {0},
    };
    NNL_TRY(parse_sum(self, result));
    nnl_expr left = *result;
    nnl_expr all_hold = NNL_ONE;
    for (const infix *next = nullptr; (next = accept_infix(self, options));) {
        nnl_expr right = NNL_ZERO;
        NNL_TRY(parse_sum(self, &right));
        const nnl_expr holds = next->swaps ? nnl_binary(self->graph, next->op, right, left)
                                           : nnl_binary(self->graph, next->op, left, right);
        *result = all_hold = nnl_binary(self->graph, NNL_OP_MULTIPLY, all_hold, holds);
        left = right;
    }
    return NNL_OK;
}

static nnl_status parse_not(parser *self, nnl_expr *result) {
    if (!accept(self, "not") && !accept(self, "!")) {
        return parse_comparison(self, result);
    }
    NNL_TRY(nested(self, parse_not, result));
    *result = nnl_binary(self->graph, NNL_OP_EQUAL, *result, NNL_ZERO);
    return NNL_OK;
}

/* Over truth values of 0 and 1, `and` is their minimum and `or` their maximum. */
static nnl_status parse_logic(parser *self, const infix *options, rule operand, nnl_expr *result) {
    NNL_TRY(operand(self, result));
    for (const infix *next = nullptr; (next = accept_infix(self, options));) {
        nnl_expr right = NNL_ZERO;
        NNL_TRY(operand(self, &right));
        *result = nnl_binary(self->graph, next->op,
                             nnl_binary(self->graph, NNL_OP_UNEQUAL, *result, NNL_ZERO),
                             nnl_binary(self->graph, NNL_OP_UNEQUAL, right, NNL_ZERO));
    }
    return NNL_OK;
}

static nnl_status parse_and(parser *self, nnl_expr *result) {
    static const infix options[] = {
        {.word = "and", .op = NNL_OP_MIN}, {.word = "&&", .op = NNL_OP_MIN}, {0}};
    return parse_logic(self, options, parse_not, result);
}

static nnl_status parse_or(parser *self, nnl_expr *result) {
    static const infix options[] = {
        {.word = "or", .op = NNL_OP_MAX}, {.word = "||", .op = NNL_OP_MAX}, {0}};
    return parse_logic(self, options, parse_and, result);
}

nnl_status nnl_parse_next(nnl_scanner *scanner, const nnl_scope *scope, nnl_expr *result,
                          nnl_error *err) {
    parser self = {.scanner = scanner, .scope = scope, .graph = scope->graph, .err = err};
    return parse_or(&self, result);
}

nnl_status nnl_parse_whole(const nnl_node *scalar, const nnl_scope *scope, nnl_expr *result,
                           nnl_error *err) {
    nnl_scanner scanner = nnl_scanner_on(scalar, scope->graph->arena);
    NNL_TRY(nnl_parse_next(&scanner, scope, result, err));
    return *scanner.next ? NNL_FAIL_EXPECTED(&scanner, "an operator", err) : NNL_OK;
}

typedef struct {
    nnl_names names;
    const nnl_expr *variables;
} name_list;

static nnl_status resolve_listed(void *context, const nnl_mention *mention, nnl_expr *meaning,
                                 nnl_error *err) {
    const name_list *list = context;
    const size_t index = nnl_find_name(list->names, mention->name);
    if (index == NNL_NONE) {
        return NNL_FAIL_UNKNOWN(err, mention->at, "name", mention->name, list->names);
    }
    if (mention->primes > 0 || mention->indexed) {
        return NNL_FAIL(err, mention->at, "write plain '%s' here, with no ' or [k]", mention->name);
    }
    *meaning = list->variables[index];
    return NNL_OK;
}

nnl_status nnl_parse_over(const nnl_node *scalar, nnl_graph *graph, nnl_names names,
                          const nnl_expr *variables, nnl_expr *result, nnl_error *err) {
    name_list list = {names, variables};
    return nnl_parse_whole(scalar, &(nnl_scope){graph, resolve_listed, &list}, result, err);
}

static nnl_status refuse_name(void *what, const nnl_mention *mention, nnl_expr *meaning,
                              nnl_error *err) {
    *meaning = NNL_ZERO;
    return NNL_FAIL(err, mention->at, "%s takes a number, such as 0.5 or 2*pi/3, not '%.40s'",
                    *(const char **)what, mention->name);
}

nnl_status nnl_parse_constant(const nnl_node *scalar, const char *what, double *value,
                              nnl_arena *arena, nnl_error *err) {
    const nnl_scope scope = {nnl_graph_new(arena), refuse_name, (void *)&what};
    nnl_expr result = NNL_ZERO;
    NNL_TRY(nnl_parse_whole(scalar, &scope, &result, err));
    *value = scope.graph->terms[result].value;
    return NNL_OK;
}
