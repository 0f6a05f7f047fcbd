/* y = (b0 s^n + ... + bn) / (s^n + a1 s^(n-1) + ... + an) u, or the same in z, in observer form:
 *
 *     y = x1 + b0 u,    xi' = x(i+1) - ai y + bi u
 *
 * Without b0, the first state is y itself. */
#include "core/text.h"
#include "plants/coefficients.h"

enum { MOST_ORDER = 100 };

typedef struct {
    const nnl_node *num, *den;
    double delay;
    bool discrete;
} settings;

static const nnl_param params[] = {
    NNL_NODE(settings, num, NNL_REQUIRED, "Numerator, in descending powers; may use params"),
    NNL_NODE(settings, den, NNL_REQUIRED, "Denominator, likewise"),
    NNL_REAL(settings, delay, 0, NNL_NONNEGATIVE, "time", "Dead time"),
    NNL_FLAG(settings, discrete, false, "Powers of z at the sample time, not of s"),
    {0},
};

static nnl_status read_polynomial(const nnl_symbolic *self, const nnl_node *node, const char *what,
                                  nnl_exprs *polynomial, nnl_error *err) {
    *polynomial = (nnl_exprs){0};
    NNL_TRY(nnl_coefficients_read(self, node, what, polynomial, err));
    while (polynomial->count > 1 && polynomial->items[0] == NNL_ZERO) {
        polynomial->items++;
        polynomial->count--;
    }
    return NNL_OK;
}

/* Divides by `lead`, and pads with leading zeros to `count` coefficients. */
static nnl_exprs normalised(nnl_graph *graph, nnl_exprs polynomial, nnl_expr lead, size_t count) {
    const nnl_exprs result = {NNL_NEW(graph->arena, nnl_expr, count), count};
    for (size_t i = 0; i < polynomial.count; i++) {
        result.items[count - polynomial.count + i] =
            nnl_binary(graph, NNL_OP_DIVIDE, polynomial.items[i], lead);
    }
    return result;
}

/* State i, counted from 0, when y has been still at 1 under no input. */
static double weight_at_rest(const double *a, size_t order, size_t i, bool discrete) {
    double weight = discrete ? 0 : a[i];
    for (size_t j = i + 1; discrete && j <= order; j++) {
        weight -= a[j];
    }
    return weight;
}

static void realise(nnl_symbolic *self, nnl_exprs a, nnl_exprs b) {
    nnl_graph *g = self->graph;
    const size_t order = a.count - 1;
    const bool y_is_state = b.items[0] == NNL_ZERO;
    const double *nominal = nnl_coefficients_nominal(self, a);
    nnl_expr *x = NNL_NEW(g->arena, nnl_expr, order + 1);
    for (size_t i = 0; i < order; i++) {
        x[i] = nnl_variable(g);
    }
    const nnl_expr u = nnl_variable(g);
    const nnl_expr y =
        nnl_binary(g, NNL_OP_ADD, x[0], nnl_binary(g, NNL_OP_MULTIPLY, b.items[0], u));
    for (size_t i = 0; i < order; i++) {
        const nnl_expr drive = nnl_binary(g, NNL_OP_MULTIPLY, b.items[i + 1], u);
        const nnl_expr pull = nnl_binary(g, NNL_OP_MULTIPLY, a.items[i + 1], y);
        const nnl_variable_info output = {.name = "y"};
        const nnl_variable_info internal = {
            .name = nnl_format(g->arena, "internal state %zu", i + 1),
            .role = NNL_INTERNAL,
            .weight =
                y_is_state ? weight_at_rest(nominal, order, i, self->plant->layout.discrete) : 0,
        };
        nnl_symbolic_add_state(
            self, i == 0 && y_is_state ? output : internal, x[i],
            nnl_binary(g, NNL_OP_ADD, x[i + 1], nnl_binary(g, NNL_OP_SUBTRACT, drive, pull)));
    }
    if (!y_is_state) {
        nnl_symbolic_add_value(self, "y", y);
    }
    nnl_symbolic_add_input(self, "u", u);
    nnl_symbolic_add_output(self, y_is_state ? 0 : order);
}

static nnl_status build(const void *config, const nnl_plant_request *request, nnl_plant *plant,
                        nnl_arena *arena, nnl_error *err) {
    const settings *given = config;
    plant->delay = given->delay;
    plant->layout.discrete = given->discrete;
    nnl_symbolic self;
    nnl_exprs num;
    nnl_exprs den;
    NNL_TRY(nnl_coefficients_start(&self, request, plant, arena, err));
    NNL_TRY(read_polynomial(&self, given->num, "num", &num, err));
    NNL_TRY(read_polynomial(&self, given->den, "den", &den, err));
    if (den.count < 2 || den.count > MOST_ORDER + 1 ||
        nnl_coefficients_nominal(&self, den)[0] == 0) {
        return NNL_FAIL(err, given->den->at,
                        "den needs an order from 1 to %d, as in [1, 2] for s + 2", MOST_ORDER);
    }
    if (num.count > den.count) {
        return NNL_FAIL(err, given->num->at,
                        "num has a higher order than den, so the plant would see the future; add "
                        "a fast pole to den");
    }
    nnl_exprs b = normalised(self.graph, num, den.items[0], den.count);
    NNL_TRY(nnl_coefficients_check_feedthrough(plant, b.items[0], given->num->at, err));
    realise(&self, normalised(self.graph, den, den.items[0], den.count), b);
    nnl_symbolic_compile(&self);
    return NNL_OK;
}

const nnl_plant_type nnl_plant_transfer_function = {
    .info = {"transfer_function", "A ratio of polynomials from input u to output y, with dead time",
             params, sizeof(settings)},
    .build = build,
};
