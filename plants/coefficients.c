#include "plants/coefficients.h"

#include "core/expr/parse.h"
#include "core/text.h"

nnl_status nnl_coefficients_start(nnl_symbolic *self, const nnl_plant_request *request,
                                  nnl_plant *plant, nnl_arena *arena, nnl_error *err) {
    *self = (nnl_symbolic){.plant = plant, .graph = nnl_graph_new(arena)};
    self->t = nnl_variable(self->graph);
    const nnl_node *params = request->keys.params;
    if (params && params->kind != NNL_MAP) {
        return NNL_FAIL(err, params->at, "params takes names and values, as in {gain: 2}");
    }
    for (size_t i = 0; params && i < params->count; i++) {
        const nnl_entry *entry = &params->entries[i];
        double value = 0;
        NNL_TRY(nnl_read_real(entry->value, entry->key, (nnl_range)NNL_ANY, &value, arena, err));
        nnl_symbolic_add_param(self, entry->key, nnl_variable(self->graph), value);
    }
    return NNL_OK;
}

const double *nnl_coefficients_nominal(const nnl_symbolic *self, nnl_exprs row) {
    nnl_arena *arena = self->graph->arena;
    const nnl_program program = nnl_compile(self->graph, (nnl_exprs){0}, self->params, row);
    double *registers = NNL_NEW(arena, double, program.n_registers);
    double *values = NNL_NEW(arena, double, row.count);
    for (size_t i = 0; i < self->params.count; i++) {
        registers[i] = self->nominal[i];
    }
    nnl_program_setup(&program, registers);
    nnl_program_run(&program, registers, values);
    return values;
}

nnl_status nnl_coefficients_read(const nnl_symbolic *self, const nnl_node *node, const char *what,
                                 nnl_exprs *row, nnl_error *err) {
    nnl_arena *arena = self->graph->arena;
    if (nnl_node_length(node) == 0) {
        return NNL_FAIL(err, node->at, "%s needs at least one number", what);
    }
    for (size_t i = 0; i < nnl_node_length(node); i++) {
        const nnl_node *item = nnl_node_item(node, i);
        NNL_TRY(nnl_check_list_item(item, what, err));
        nnl_expr coefficient = NNL_ZERO;
        NNL_TRY(nnl_parse_over(item, self->graph, NNL_NAMES(self->table, self->params.count),
                               self->params.items, &coefficient, err));
        if (!isfinite(self->graph->terms[coefficient].value)) {
            return NNL_FAIL(err, item->at, "%s must be a finite number, not %.40s", what,
                            item->text);
        }
        nnl_exprs_add(row, coefficient, arena);
    }
    return NNL_OK;
}

nnl_status nnl_coefficients_check_feedthrough(const nnl_plant *plant, nnl_expr feedthrough,
                                              nnl_where at, nnl_error *err) {
    if (plant->layout.discrete && plant->delay == 0 && feedthrough != NNL_ZERO) {
        return NNL_FAIL(err, at,
                        "y[k] would depend on u[k], which the controller computes from y[k]; give "
                        "the plant a delay of at least one sample time");
    }
    return NNL_OK;
}
