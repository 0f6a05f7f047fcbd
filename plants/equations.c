/* A plant that the user types, as differential or as difference equations. */
#include "core/expr/equations.h"
#include "plants/symbolic.h"

typedef struct {
    const nnl_node *equations, *inputs;
} settings;

static const nnl_param params[] = {
    NNL_NODE(settings, equations, NNL_REQUIRED,
             "One on each line: x' = ..., x[k+1] = ... or name = ..."),
    NNL_NODE(settings, inputs, 0, "Names of the inputs; default [u]"),
    {0},
};

static nnl_status check_one_kind(const nnl_equations *system, nnl_where at, bool *discrete,
                                 nnl_error *err) {
    const nnl_symbol *flowing = nullptr;
    const nnl_symbol *sampled = nullptr;
    for (size_t i = system->count; i-- > 0;) {
        const nnl_symbol *symbol = &system->symbols[i];
        if (nnl_symbol_is_state(symbol)) {
            *(symbol->kind == NNL_SYMBOL_FLOW ? &flowing : &sampled) = symbol;
        }
    }
    if (flowing && sampled) {
        return NNL_FAIL(err, sampled->at,
                        "%s counts in samples, but %s has a differential equation; use one kind "
                        "throughout, and actuator.delay for dead time",
                        sampled->name, flowing->name);
    }
    if (!flowing && !sampled) {
        return NNL_FAIL(err, at, "the plant has no state; add a line x' = ... or x[k+1] = ...");
    }
    *discrete = sampled != nullptr;
    return NNL_OK;
}

/* The states as typed, then the past values, then the named values. */
static void add_signals(nnl_symbolic *plant, const nnl_equations *system, nnl_arena *arena) {
    size_t *signal_of = NNL_NEW(arena, size_t, system->count);
    nnl_layout *layout = &plant->plant->layout;
    for (size_t i = 0; i < system->count; i++) {
        const nnl_symbol *symbol = &system->symbols[i];
        if (nnl_symbol_is_state(symbol)) {
            signal_of[i] = layout->n_signals;
            nnl_symbolic_add_state(plant, (nnl_variable_info){.name = symbol->name},
                                   symbol->variable, symbol->definition);
        }
    }
    for (size_t i = 0; i < system->count; i++) {
        const nnl_symbol *symbol = &system->symbols[i];
        if (symbol->kind == NNL_SYMBOL_VALUE) {
            signal_of[i] = layout->n_signals;
            nnl_symbolic_add_value(plant, symbol->name, symbol->definition);
        } else if (symbol->kind == NNL_SYMBOL_PAST) {
            const bool of_input = system->symbols[symbol->source].kind == NNL_SYMBOL_GIVEN;
            nnl_variable_info *info = &layout->signals[signal_of[i]];
            info->role = of_input ? NNL_PAST_INPUT : NNL_PAST_SIGNAL;
            info->source = of_input ? symbol->source : signal_of[symbol->source];
            info->weight = !of_input && info->source < layout->n_states;
        }
    }
}

/* With one typed state, or a signal named y, the output goes without saying. */
static void add_obvious_output(nnl_symbolic *plant, nnl_arena *arena) {
    const nnl_layout *layout = &plant->plant->layout;
    const size_t y = nnl_find_name(nnl_layout_signal_names(layout, layout->n_signals, arena), "y");
    const bool has_one_state = layout->signals[0].role == NNL_VISIBLE &&
                               (layout->n_states == 1 || layout->signals[1].role != NNL_VISIBLE);
    if (y != NNL_NONE || has_one_state) {
        nnl_symbolic_add_output(plant, y != NNL_NONE ? y : 0);
    }
}

static nnl_status build(const void *config, const nnl_plant_request *request, nnl_plant *plant,
                        nnl_arena *arena, nnl_error *err) {
    static const char *const default_inputs[] = {"u"};
    const settings *given = config;
    nnl_equations_source source = {
        .equations = given->equations,
        .params = request->keys.params,
        .given = NNL_NAMES(default_inputs, 1),
        .given_kind = "an input",
        .sample_time = request->sample_time,
    };
    if (given->inputs) {
        NNL_TRY(nnl_symbolic_read_names(given->inputs, "inputs", &source.given, arena, err));
    }
    nnl_equations system;
    NNL_TRY(nnl_equations_read(&source, &system, arena, err));
    NNL_TRY(check_one_kind(&system, given->equations->at, &plant->layout.discrete, err));

    nnl_symbolic symbolic = {.plant = plant, .graph = system.graph, .t = system.t};
    for (size_t i = 0; i < system.count; i++) {
        const nnl_symbol *symbol = &system.symbols[i];
        if (symbol->kind == NNL_SYMBOL_GIVEN) {
            nnl_symbolic_add_input(&symbolic, symbol->name, symbol->variable);
        } else if (symbol->kind == NNL_SYMBOL_PARAMETER) {
            nnl_symbolic_add_param(&symbolic, symbol->name, symbol->variable, symbol->number);
        }
    }
    add_signals(&symbolic, &system, arena);
    add_obvious_output(&symbolic, arena);
    nnl_symbolic_compile(&symbolic);
    return NNL_OK;
}

const nnl_plant_type nnl_plant_equations = {
    .info = {"equations", "Your own differential or difference equations", params,
             sizeof(settings)},
    .build = build,
};
