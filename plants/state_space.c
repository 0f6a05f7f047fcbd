/* x' (or x+) = A x + B u,   y = C x + D u */
#include "core/text.h"
#include "plants/coefficients.h"

typedef struct {
    const nnl_node *a, *b, *c, *d, *states, *inputs;
    double delay;
    bool discrete;
} settings;

static const nnl_param params[] = {
    NNL_NODE(settings, a, NNL_REQUIRED, "A, as a list of rows; any matrix may use params"),
    NNL_NODE(settings, b, NNL_REQUIRED, "B; a flat list is one input's column"),
    NNL_NODE(settings, c, 0, "C, whose rows `outputs` then names; default: the states"),
    NNL_NODE(settings, d, 0, "D; default 0"),
    NNL_NODE(settings, states, 0, "Names of the states; default x, or x1, x2 and so on"),
    NNL_NODE(settings, inputs, 0, "Names of the inputs; default u, or u1, u2 and so on"),
    NNL_REAL(settings, delay, 0, NNL_NONNEGATIVE, "time", "Dead time of every input"),
    NNL_FLAG(settings, discrete, false, "A and B give the next sample's state, not the rate"),
    {0},
};

typedef struct {
    size_t rows, columns;
    nnl_exprs elements;
} matrix;

/* 0 for `rows` or `columns` means any number. A flat list takes the shape that is wanted. */
static nnl_status read_matrix(const nnl_symbolic *self, const nnl_node *node, const char *what,
                              matrix wanted, matrix *read, nnl_error *err) {
    const bool has_rows = nnl_node_length(node) > 0 && nnl_node_item(node, 0)->kind == NNL_LIST;
    *read = (matrix){.rows = has_rows ? node->count : 1};
    for (size_t i = 0; i < read->rows; i++) {
        const nnl_node *row = has_rows ? nnl_node_item(node, i) : node;
        NNL_TRY(nnl_coefficients_read(self, row, what, &read->elements, err));
        read->columns = i == 0 ? read->elements.count : read->columns;
        if (read->elements.count != (i + 1) * read->columns) {
            return NNL_FAIL(err, row->at, "row %zu of %s needs %zu numbers, like row 1", i + 1,
                            what, read->columns);
        }
    }
    if (!has_rows && (wanted.rows > 1 || wanted.columns == 1)) {
        *read = (matrix){read->columns, 1, read->elements};
    }
    if (wanted.rows > 0 && read->rows != wanted.rows) {
        return NNL_FAIL(err, node->at, "%s needs %zu rows, not %zu", what, wanted.rows, read->rows);
    }
    if (wanted.columns > 0 && read->columns != wanted.columns) {
        return NNL_FAIL(err, node->at, "%s needs %zu columns, not %zu", what, wanted.columns,
                        read->columns);
    }
    return NNL_OK;
}

static nnl_status read_names(const nnl_node *node, const char *what, const char *stem, size_t count,
                             nnl_names *names, nnl_arena *arena, nnl_error *err) {
    if (node) {
        NNL_TRY(nnl_symbolic_read_names(node, what, names, arena, err));
        return names->count == count
                   ? NNL_OK
                   : NNL_FAIL(err, node->at, "%s needs %zu names to match the matrices, not %zu",
                              what, count, names->count);
    }
    const char **numbered = NNL_NEW(arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        numbered[i] = count == 1 ? stem : nnl_format(arena, "%s%zu", stem, i + 1);
    }
    *names = NNL_NAMES(numbered, count);
    return NNL_OK;
}

/* sum + (row i of m) . v */
static nnl_expr add_row(nnl_graph *g, nnl_expr sum, const matrix *m, size_t i, const nnl_expr *v) {
    for (size_t j = 0; j < m->columns; j++) {
        const nnl_expr element = m->elements.items[i * m->columns + j];
        sum = nnl_binary(g, NNL_OP_ADD, sum, nnl_binary(g, NNL_OP_MULTIPLY, element, v[j]));
    }
    return sum;
}

static nnl_status add_dynamics(nnl_symbolic *self, const settings *given, nnl_error *err) {
    nnl_graph *g = self->graph;
    matrix a;
    matrix b;
    nnl_names states;
    nnl_names inputs;
    const size_t n = nnl_node_length(given->a);
    NNL_TRY(read_matrix(self, given->a, "a", (matrix){.rows = n, .columns = n}, &a, err));
    NNL_TRY(read_matrix(self, given->b, "b", (matrix){.rows = n}, &b, err));
    NNL_TRY(read_names(given->states, "states", "x", n, &states, g->arena, err));
    NNL_TRY(read_names(given->inputs, "inputs", "u", b.columns, &inputs, g->arena, err));
    for (size_t j = 0; j < b.columns; j++) {
        nnl_symbolic_add_input(self, nnl_name_at(inputs, j), nnl_variable(g));
    }
    for (size_t i = 0; i < n; i++) {
        nnl_symbolic_add_state(self, (nnl_variable_info){.name = nnl_name_at(states, i)},
                               nnl_variable(g), NNL_ZERO);
    }
    for (size_t i = 0; i < n; i++) {
        self->rates.items[i] =
            add_row(g, add_row(g, NNL_ZERO, &a, i, self->states.items), &b, i, self->inputs.items);
    }
    return NNL_OK;
}

static nnl_status read_feedthrough(const nnl_symbolic *self, const nnl_node *node, size_t rows,
                                   matrix *d, nnl_error *err) {
    double number = 0;
    if (!node || (node->kind == NNL_SCALAR && nnl_is_number(node->text, &number) && number == 0)) {
        *d = (matrix){0};
        return NNL_OK;
    }
    NNL_TRY(read_matrix(self, node, "d", (matrix){.rows = rows, .columns = self->inputs.count}, d,
                        err));
    for (size_t i = 0; i < d->elements.count; i++) {
        NNL_TRY(
            nnl_coefficients_check_feedthrough(self->plant, d->elements.items[i], node->at, err));
    }
    return NNL_OK;
}

static nnl_status add_outputs(nnl_symbolic *self, const settings *given, const nnl_node *names_node,
                              nnl_error *err) {
    nnl_graph *g = self->graph;
    const nnl_layout *layout = &self->plant->layout;
    matrix c;
    matrix d;
    nnl_names names;
    NNL_TRY(read_matrix(self, given->c, "c", (matrix){.columns = layout->n_states}, &c, err));
    NNL_TRY(read_feedthrough(self, given->d, c.rows, &d, err));
    NNL_TRY(read_names(names_node, "outputs", "y", c.rows, &names, g->arena, err));
    for (size_t i = 0; i < c.rows; i++) {
        const nnl_expr y =
            add_row(g, add_row(g, NNL_ZERO, &c, i, self->states.items), &d, i, self->inputs.items);
        size_t signal =
            nnl_find_name(NNL_NAMES(layout->signals, layout->n_states), nnl_name_at(names, i));
        if (signal == NNL_NONE || self->states.items[signal] != y) {
            signal = layout->n_signals;
            nnl_symbolic_add_value(self, nnl_name_at(names, i), y);
        }
        nnl_symbolic_add_output(self, signal);
    }
    return NNL_OK;
}

static nnl_status check_names_differ(const nnl_layout *layout, nnl_where at, nnl_arena *arena,
                                     nnl_error *err) {
    const nnl_names names = nnl_layout_all_names(layout, arena);
    for (size_t i = 0; i < names.count; i++) {
        if (nnl_find_name(names, nnl_name_at(names, i)) != i) {
            return NNL_FAIL(err, at, "two different signals are named '%s'; rename one",
                            nnl_name_at(names, i));
        }
    }
    return NNL_OK;
}

static nnl_status build(const void *config, const nnl_plant_request *request, nnl_plant *plant,
                        nnl_arena *arena, nnl_error *err) {
    const settings *given = config;
    plant->delay = given->delay;
    plant->layout.discrete = given->discrete;
    nnl_symbolic self;
    NNL_TRY(nnl_coefficients_start(&self, request, plant, arena, err));
    NNL_TRY(add_dynamics(&self, given, err));
    if (given->c) {
        NNL_TRY(add_outputs(&self, given, request->keys.outputs, err));
    } else if (given->d) {
        return NNL_FAIL(err, given->d->at, "d needs c; add c, or remove d");
    }
    for (size_t i = 0; !given->c && i < plant->layout.n_states; i++) {
        nnl_symbolic_add_output(&self, i);
    }
    nnl_symbolic_compile(&self);
    return check_names_differ(&plant->layout, request->node->at, arena, err);
}

const nnl_plant_type nnl_plant_state_space = {
    .info = {"state_space", "The matrices A, B, C and D, with dead time", params, sizeof(settings)},
    .build = build,
};
