/* From a graph to a program for the register machine. */
#include "core/expr/graph.h"

typedef struct {
    const nnl_graph *graph;
    const bool *needed;
    bool *is_fast;
    uint32_t *register_of;
    nnl_instruction *code;
    nnl_program program;
} compiler;

static uint32_t place(compiler *self, nnl_expr expr) {
    self->register_of[expr] = (uint32_t)self->program.n_registers++;
    return self->register_of[expr];
}

static void place_constants(compiler *self) {
    double *constants = nullptr;
    for (nnl_expr i = 0; i < self->graph->count; i++) {
        if (self->needed[i] && nnl_is_constant(self->graph, i)) {
            place(self, i);
            *NNL_PUSH(self->graph->arena, double, constants, self->program.n_constants) =
                self->graph->terms[i].value;
        }
    }
    self->program.constants = constants;
}

static void emit(compiler *self, bool fast) {
    for (nnl_expr i = 0; i < self->graph->count; i++) {
        const nnl_term *term = &self->graph->terms[i];
        if (!self->needed[i] || nnl_is_leaf(term)) {
            continue;
        }
        const nnl_expr *args = term->args;
        self->is_fast[i] =
            self->is_fast[args[0]] || self->is_fast[args[1]] || self->is_fast[args[2]];
        if (self->is_fast[i] == fast) {
            self->code[self->program.n_code++] = (nnl_instruction){
                .op = term->op,
                .out = place(self, i),
                .a = self->register_of[args[0]],
                .b = self->register_of[args[1]],
                .c = self->register_of[args[2]],
            };
        }
    }
}

nnl_program nnl_compile(const nnl_graph *graph, nnl_exprs fast, nnl_exprs slow, nnl_exprs results) {
    nnl_arena *arena = graph->arena;
    compiler self = {
        .graph = graph,
        .needed = nnl_graph_needed(graph, results),
        .is_fast = NNL_NEW(arena, bool, graph->count),
        .register_of = NNL_NEW(arena, uint32_t, graph->count),
        .code = NNL_NEW(arena, nnl_instruction, graph->count),
        .program = {.n_fast = fast.count, .n_slow = slow.count, .n_results = results.count},
    };
    for (size_t i = 0; i < fast.count; i++) {
        place(&self, fast.items[i]);
        self.is_fast[fast.items[i]] = true;
    }
    for (size_t i = 0; i < slow.count; i++) {
        place(&self, slow.items[i]);
    }
    place_constants(&self);
    emit(&self, false);
    self.program.n_setup = self.program.n_code;
    emit(&self, true);

    uint32_t *registers = NNL_NEW(arena, uint32_t, results.count);
    for (size_t i = 0; i < results.count; i++) {
        registers[i] = self.register_of[results.items[i]];
    }
    self.program.code = self.code;
    self.program.results = registers;
    return self.program;
}
