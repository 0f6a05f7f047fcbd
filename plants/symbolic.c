#include "plants/symbolic.h"

#include "core/expr/edges.h"
#include "core/expr/lane_machine.h"
#include "core/expr/scan.h"
#include "core/lanes.h"

/* Each program takes t, the states and the inputs, and then the parameters and t_switch. In the
 * tangent program, a direction for each state and input follows the inputs.
 * `work` holds the registers of `rates` and `observe` in lanes, then room for the scalar ones. */
typedef struct {
    nnl_program rates, observe, tangent;
    nnl_edges edges;
} programs;

static double *observe_registers(const nnl_plant_lanes *lanes) {
    const programs *self = lanes->plant->self;
    return lanes->work + self->rates.n_registers * lanes->width;
}

static double *scalar_work(const nnl_plant_lanes *lanes) {
    return lanes->work + lanes->plant->work_rows * lanes->width;
}

NNL_INLINE void load(size_t width, const nnl_plant_lanes *lanes, const double *t, const double *x,
                     double *registers) {
    const nnl_layout *layout = &lanes->plant->layout;
    nnl_lanes_copy(width, 1, t, registers);
    nnl_lanes_copy(width, layout->n_states, x, registers + width);
    nnl_lanes_copy(width, layout->n_inputs, lanes->inputs,
                   registers + (1 + layout->n_states) * width);
}

static void set_up(const nnl_program *program, const nnl_plant_lanes *lanes, double *registers) {
    const size_t width = lanes->width;
    double *slow = registers + program->n_fast * width;
    nnl_lanes_copy(width, lanes->plant->n_params, lanes->params, slow);
    nnl_lanes_copy(width, 1, lanes->t_switch, slow + lanes->plant->n_params * width);
    nnl_lanes_setup(program, width, registers);
}

static void prepare(const nnl_plant_lanes *lanes) {
    const programs *self = lanes->plant->self;
    set_up(&self->rates, lanes, lanes->work);
    if (self->observe.n_results > 0) {
        set_up(&self->observe, lanes, observe_registers(lanes));
    }
}

NNL_CLONED static void rates(const nnl_plant_lanes *lanes, const double *t, const double *x,
                             double *dx) {
    const programs *self = lanes->plant->self;
    NNL_AT_WIDTH(lanes->width, load, lanes, t, x, lanes->work);
    nnl_lanes_run(&self->rates, lanes->width, lanes->work, dx);
}

NNL_CLONED static void observe(const nnl_plant_lanes *lanes, const double *t, const double *x,
                               double *values) {
    const programs *self = lanes->plant->self;
    NNL_AT_WIDTH(lanes->width, load, lanes, t, x, observe_registers(lanes));
    nnl_lanes_run(&self->observe, lanes->width, observe_registers(lanes), values);
}

static void jacobian(const nnl_plant_lanes *lane, double t, const double *x, double *matrix) {
    const nnl_layout *layout = &lane->plant->layout;
    const programs *self = lane->plant->self;
    const size_t columns = layout->n_states + layout->n_inputs;
    double *registers = scalar_work(lane);
    double *direction = registers + 1 + columns;
    double *column = registers + self->tangent.n_registers;
    load(1, lane, &t, x, registers);
    set_up(&self->tangent, lane, registers);
    nnl_lanes_fill(columns, 0, direction);
    for (size_t j = 0; j < columns; j++) {
        direction[j] = 1;
        nnl_program_run(&self->tangent, registers, column);
        direction[j] = 0;
        nnl_lane_set(columns, j, layout->n_signals, column, matrix);
    }
}

static double next_edge(const nnl_plant_lanes *lanes, size_t lane, double t) {
    const programs *self = lanes->plant->self;
    return nnl_edges_next(&self->edges, t, lanes->params + lane, lanes->width, scalar_work(lanes));
}

static const nnl_plant_ops ops = {rates, observe, jacobian, prepare, next_edge};

static nnl_exprs joined(nnl_exprs first, nnl_exprs second, nnl_arena *arena) {
    nnl_exprs both = {0};
    nnl_exprs_extend(&both, first, arena);
    nnl_exprs_extend(&both, second, arena);
    return both;
}

void nnl_symbolic_compile(nnl_symbolic *self) {
    nnl_graph *graph = self->graph;
    nnl_arena *arena = graph->arena;
    nnl_plant *plant = self->plant;
    programs *made = NNL_NEW(arena, programs, 1);
    nnl_expr t_switch = nnl_variable(graph);
    if (!plant->layout.discrete) {
        made->edges = nnl_edges_find(graph, self->rates, self->t, t_switch, self->params);
    }
    const nnl_exprs moving = joined(self->states, self->inputs, arena);
    const nnl_exprs fast = joined((nnl_exprs){&self->t, 1}, moving, arena);
    const nnl_exprs slow = joined(self->params, (nnl_exprs){&t_switch, 1}, arena);
    made->rates = nnl_compile(graph, fast, slow, self->rates);
    made->observe = nnl_compile(graph, fast, slow, self->values);

    nnl_exprs directions = {0};
    for (size_t i = 0; i < moving.count; i++) {
        nnl_exprs_add(&directions, nnl_variable(graph), arena);
    }
    const nnl_exprs changes =
        nnl_derive(graph, joined(self->rates, self->values, arena), moving, directions);
    made->tangent = nnl_compile(graph, joined(fast, directions, arena), slow, changes);

    plant->ops = &ops;
    plant->self = made;
    plant->has_edges = made->edges.count > 0;
    plant->work_rows = made->rates.n_registers + made->observe.n_registers;
    plant->work_extra =
        made->tangent.n_registers + changes.count + nnl_edges_work_size(&made->edges);
}

void nnl_symbolic_add_param(nnl_symbolic *self, const char *name, nnl_expr variable, double value) {
    nnl_arena *arena = self->graph->arena;
    nnl_plant *plant = self->plant;
    size_t count = plant->n_params;
    *NNL_PUSH(arena, double, self->nominal, count) = value;
    *NNL_PUSH(arena, nnl_param, self->table, plant->n_params) =
        (nnl_param){.key = name, .range = NNL_ANY};
    plant->params = self->table;
    plant->values = self->nominal;
    nnl_exprs_add(&self->params, variable, arena);
}

void nnl_symbolic_add_input(nnl_symbolic *self, const char *name, nnl_expr variable) {
    nnl_arena *arena = self->graph->arena;
    nnl_layout *layout = &self->plant->layout;
    NNL_PUSH(arena, nnl_variable_info, layout->inputs, layout->n_inputs)->name = name;
    nnl_exprs_add(&self->inputs, variable, arena);
}

void nnl_symbolic_add_state(nnl_symbolic *self, nnl_variable_info info, nnl_expr variable,
                            nnl_expr rate) {
    nnl_arena *arena = self->graph->arena;
    nnl_layout *layout = &self->plant->layout;
    *NNL_PUSH(arena, nnl_variable_info, layout->signals, layout->n_signals) = info;
    layout->n_states++;
    nnl_exprs_add(&self->states, variable, arena);
    nnl_exprs_add(&self->rates, rate, arena);
}

void nnl_symbolic_add_value(nnl_symbolic *self, const char *name, nnl_expr value) {
    nnl_arena *arena = self->graph->arena;
    nnl_layout *layout = &self->plant->layout;
    NNL_PUSH(arena, nnl_variable_info, layout->signals, layout->n_signals)->name = name;
    nnl_exprs_add(&self->values, value, arena);
}

void nnl_symbolic_add_output(nnl_symbolic *self, size_t signal) {
    nnl_layout *layout = &self->plant->layout;
    *NNL_PUSH(self->graph->arena, size_t, layout->outputs, layout->n_outputs) = signal;
}

nnl_status nnl_symbolic_read_names(const nnl_node *node, const char *what, nnl_names *names,
                                   nnl_arena *arena, nnl_error *err) {
    const size_t count = nnl_node_length(node);
    if (count == 0 || count > NNL_MOST_STATES) {
        return NNL_FAIL(err, node->at, "%s takes from 1 to %d names", what, NNL_MOST_STATES);
    }
    const char **texts = NNL_NEW(arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        const nnl_node *item = nnl_node_item(node, i);
        if (item->kind != NNL_SCALAR || !nnl_is_name(item->text)) {
            return NNL_FAIL(err, item->at,
                            "%s takes a list of names made of letters, digits and _, as in [a, b]",
                            what);
        }
        if (nnl_find_name(NNL_NAMES(texts, i), item->text) != NNL_NONE) {
            return NNL_FAIL(err, item->at, "%s lists '%s' twice; keep one", what, item->text);
        }
        texts[i] = item->text;
    }
    *names = NNL_NAMES(texts, count);
    return NNL_OK;
}
