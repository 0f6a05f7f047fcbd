/* The user's own law, over the measurements, <output>_ref and its own states. It defines each of
 * the plant's inputs; <input>_applied and <input>[k-1] are what the actuator then delivered. */
#include "controllers/step/equations.h"
#include "controllers/composite.h"
#include "core/expr/equations.h"
#include "core/text.h"

enum { MOST_STATES = 1000, MOST_FLOWS = 200, MOST_SUBSTEPS = 1000 };

typedef struct {
    const nnl_node *equations, *params, *initial, *parts;
} settings;

static const nnl_param params[] = {
    NNL_NODE(settings, equations, NNL_REQUIRED,
             "One on each line; they define every input, and may add states"),
    NNL_NODE(settings, params, 0, "Named numbers"),
    NNL_NODE(settings, initial, 0, "The law's states at t = 0, by name; default 0"),
    NNL_NODE(settings, parts, 0,
             "Controllers that run first, by name; each may add measure, reference, active, min "
             "and max"),
    {0},
};

/* The given symbols are the exposed signals, the parts' outputs, the set points and the applied
 * inputs. */
typedef struct {
    const nnl_design *task;
    nnl_parts parts;
    nnl_equations system;
    size_t *signal_of;
    size_t n_exposed, first_applied;
    size_t *states; /* symbols: the flows, then the jumps */
    size_t n_states;
    nnl_exprs start, command, advance, fast, slow;
    nnl_typed_law *law;
} builder;

static nnl_status read_system(builder *self, const settings *given, nnl_error *err) {
    nnl_arena *arena = self->task->arena;
    const nnl_layout *layout = self->task->layout;
    const char **names = nullptr;
    size_t count = 0;
    for (size_t i = 0; i < layout->n_signals; i++) {
        if (nnl_layout_is_exposed(layout, i)) {
            *NNL_PUSH(arena, size_t, self->signal_of, self->n_exposed) = i;
            *NNL_PUSH(arena, const char *, names, count) = layout->signals[i].name;
        }
    }
    NNL_TRY(nnl_parts_read(given->parts, self->task, &self->parts, err));
    for (size_t i = 0; i < self->parts.n_names; i++) {
        *NNL_PUSH(arena, const char *, names, count) = self->parts.names[i];
    }
    for (size_t i = 0; i < layout->n_outputs; i++) {
        *NNL_PUSH(arena, const char *, names, count) =
            nnl_format(arena, "%s_ref", nnl_layout_output(layout, i)->name);
    }
    self->first_applied = count;
    for (size_t i = 0; i < layout->n_inputs; i++) {
        *NNL_PUSH(arena, const char *, names, count) =
            nnl_format(arena, "%s_applied", layout->inputs[i].name);
    }
    const nnl_equations_source source = {
        .equations = given->equations,
        .params = given->params,
        .given = NNL_NAMES(names, count),
        .given_kind = "a signal of the loop",
        .sample_time = self->task->rig->sample_time,
        .extras = self->parts.expressions,
        .n_extras = self->parts.n_expressions,
    };
    return nnl_equations_read(&source, &self->system, arena, err);
}

static nnl_status define_inputs(builder *self, nnl_where at, nnl_error *err) {
    nnl_equations *system = &self->system;
    const nnl_layout *layout = self->task->layout;
    for (size_t i = 0; i < layout->n_inputs; i++) {
        const char *name = layout->inputs[i].name;
        const size_t index = nnl_find_name(NNL_NAMES(system->symbols, system->count), name);
        if (index == NNL_NONE) {
            return NNL_FAIL(err, at, "the law does not define the input; add a line %s = ...",
                            name);
        }
        nnl_exprs_add(&self->command, nnl_symbol_now(&system->symbols[index]), self->task->arena);
        for (size_t j = 0; j < system->count; j++) {
            nnl_symbol *past = &system->symbols[j];
            if (past->kind == NNL_SYMBOL_PAST && past->source == index) {
                past->source = self->first_applied + i;
                past->definition = system->symbols[past->source].variable;
            }
        }
    }
    return NNL_OK;
}

static nnl_status refuse_applied(const builder *self, nnl_where at, nnl_error *err) {
    const nnl_equations *system = &self->system;
    const nnl_layout *layout = self->task->layout;
    const bool *needed = nnl_graph_needed(system->graph, self->command);
    for (size_t i = 0; i < layout->n_inputs; i++) {
        const nnl_symbol *applied = &system->symbols[self->first_applied + i];
        if (needed[applied->variable]) {
            return NNL_FAIL(err, at,
                            "%s is known only after the command; use it in a state's equation, or "
                            "use %s[k-1]",
                            applied->name, layout->inputs[i].name);
        }
    }
    return NNL_OK;
}

static void order_states(builder *self) {
    for (int flows = 1; flows >= 0; flows--) {
        for (size_t i = 0; i < self->system.count; i++) {
            const nnl_symbol *symbol = &self->system.symbols[i];
            if (nnl_symbol_is_state(symbol) && (symbol->kind == NNL_SYMBOL_FLOW) == flows) {
                *NNL_PUSH(self->task->arena, size_t, self->states, self->n_states) = i;
                nnl_exprs_add(&self->advance, symbol->definition, self->task->arena);
                ++*(flows ? &self->law->n_flows : &self->law->n_jumps);
            }
        }
    }
}

/* The past of a measurement, set point or input starts as its first value; any other as `initial`
 * gives for its name, or 0. */
static nnl_status read_start(builder *self, const nnl_node *initial, nnl_error *err) {
    const nnl_equations *system = &self->system;
    nnl_arena *arena = self->task->arena;
    const char **names = NNL_NEW(arena, const char *, system->count);
    size_t *origins = NNL_NEW(arena, size_t, self->n_states);
    for (size_t i = 0; i < self->n_states; i++) {
        size_t origin = self->states[i];
        while (system->symbols[origin].kind == NNL_SYMBOL_PAST) {
            origin = system->symbols[origin].source;
        }
        origins[i] = origin;
        names[origin] = system->symbols[origin].kind == NNL_SYMBOL_GIVEN
                            ? nullptr
                            : system->symbols[origin].name;
    }
    double *values = NNL_NEW(arena, double, system->count);
    NNL_TRY(nnl_read_each_real(initial, "initial", NNL_NAMES(names, system->count),
                               (nnl_range)NNL_ANY, values, arena, err));
    for (size_t i = 0; i < self->n_states; i++) {
        nnl_exprs_add(&self->start,
                      names[origins[i]] ? nnl_constant(system->graph, values[origins[i]])
                                        : system->symbols[origins[i]].variable,
                      arena);
    }
    return NNL_OK;
}

static void add_own_signals(builder *self) {
    const nnl_names inputs = nnl_layout_input_names(self->task->layout);
    for (size_t i = 0; i < self->system.count; i++) {
        const nnl_symbol *symbol = &self->system.symbols[i];
        const bool is_shown = symbol->kind == NNL_SYMBOL_VALUE || symbol->kind == NNL_SYMBOL_FLOW ||
                              symbol->kind == NNL_SYMBOL_JUMP;
        if (!is_shown || nnl_find_name(inputs, symbol->name) != NNL_NONE) {
            continue;
        }
        nnl_expr value = nnl_symbol_now(symbol);
        const bool *needed = nnl_graph_needed(self->system.graph, (nnl_exprs){&value, 1});
        bool is_known_in_time = true;
        for (size_t j = 0; j < inputs.count; j++) {
            is_known_in_time &= !needed[self->system.symbols[self->first_applied + j].variable];
        }
        if (is_known_in_time) {
            nnl_exprs_add(&self->command, value, self->task->arena);
            nnl_design_signal(self->task, symbol->name, nullptr);
            self->law->n_signals++;
        }
    }
}

static void list_variables(builder *self) {
    const nnl_equations *system = &self->system;
    nnl_arena *arena = self->task->arena;
    const bool *for_command = nnl_graph_needed(system->graph, self->command);
    const bool *for_advance = nnl_graph_needed(system->graph, self->advance);
    double *values = NNL_NEW(arena, double, system->count);
    nnl_exprs_add(&self->fast, system->t, arena);
    for (size_t i = 0; i < system->count; i++) {
        const nnl_symbol *symbol = &system->symbols[i];
        if (symbol->kind == NNL_SYMBOL_PARAMETER) {
            values[self->slow.count] = symbol->number;
            nnl_exprs_add(&self->slow, symbol->variable, arena);
        } else if (i < self->n_exposed) {
            if (for_command[symbol->variable] || for_advance[symbol->variable]) {
                nnl_design_read(self->task, self->signal_of[i]);
                nnl_exprs_add(&self->fast, symbol->variable, arena);
            }
        } else if (symbol->kind == NNL_SYMBOL_GIVEN) {
            nnl_exprs_add(&self->fast, symbol->variable, arena);
        }
    }
    for (size_t i = 0; i < self->n_states; i++) {
        nnl_exprs_add(&self->fast, system->symbols[self->states[i]].variable, arena);
    }
    self->law->params = values;
}

/* The fastest rate of the law's own differential equations, at the operating point. */
static double fastest_rate(const builder *self) {
    nnl_graph *graph = self->system.graph;
    nnl_arena *arena = self->task->arena;
    const nnl_controller *made = self->task->made;
    const size_t n = self->law->n_flows;
    const nnl_exprs flows = {self->fast.items + self->fast.count - self->n_states, n};
    nnl_exprs slopes = {0};
    for (size_t j = 0; j < n; j++) {
        nnl_expr one = NNL_ONE;
        nnl_exprs_extend(&slopes,
                         nnl_derive(graph, (nnl_exprs){self->advance.items, n},
                                    (nnl_exprs){flows.items + j, 1}, (nnl_exprs){&one, 1}),
                         arena);
    }
    const nnl_program program = nnl_compile(graph, self->fast, self->slow, slopes);
    double *registers = NNL_NEW(arena, double, program.n_registers);
    for (size_t i = 0; i < made->n_reads; i++) {
        registers[1 + i] = self->task->rig->plant->operating_point.signals[made->reads[i]];
    }
    for (size_t i = 0; i < self->n_states; i++) {
        registers[self->fast.count - self->n_states + i] =
            i < n ? graph->terms[self->start.items[i]].value : 0;
    }
    for (size_t i = 0; i < self->slow.count; i++) {
        registers[program.n_fast + i] = self->law->params[i];
    }
    const nnl_matrix jacobian = nnl_matrix_new(n, n, arena);
    nnl_program_setup(&program, registers);
    nnl_program_run(&program, registers, jacobian.values);
    return nnl_matrix_radius(jacobian, arena);
}

static nnl_status choose_substeps(const builder *self, nnl_where at, nnl_error *err) {
    const double accurate_step = 0.2; /* time constants; Runge-Kutta then errs by 3e-6 a step */
    const double stable_step = 2;
    if (self->law->n_flows == 0) {
        return NNL_OK;
    }
    const double time_constants = fastest_rate(self) * self->law->sample_time;
    if (time_constants > stable_step * MOST_SUBSTEPS) {
        return NNL_FAIL(err, at,
                        "a state of the law is %.3g times as fast as the sample time; replace its "
                        "equation by the value at which it settles",
                        time_constants);
    }
    self->law->substeps =
        (size_t)fmin(fmax(ceil(time_constants / accurate_step), 1), MOST_SUBSTEPS);
    return NNL_OK;
}

/* One that is an expression follows the others. */
static void offer_params(const nnl_design *task, const nnl_node *given) {
    for (size_t i = 0; nnl_node_is(given, NNL_MAP) && i < given->count; i++) {
        const nnl_entry *entry = &given->entries[i];
        double value = 0;
        if (entry->value->kind == NNL_SCALAR && nnl_is_number(entry->value->text, &value)) {
            nnl_design_offer_number(task, nnl_format(task->arena, "params.%s", entry->key), value);
        }
    }
}

static nnl_status design(const void *config, const nnl_design *task, nnl_error *err) {
    const settings *given = config;
    nnl_typed_law *law = NNL_NEW(task->arena, nnl_typed_law, 1);
    builder self = {.task = task, .law = law};
    NNL_TRY(read_system(&self, given, err));
    NNL_TRY(define_inputs(&self, given->equations->at, err));
    offer_params(task, given->params);
    order_states(&self);
    if (self.n_states > MOST_STATES || law->n_flows > MOST_FLOWS) {
        return NNL_FAIL(err, given->equations->at,
                        "a law may have at most %d states, %d of them with differential equations",
                        MOST_STATES, MOST_FLOWS);
    }
    NNL_TRY(read_start(&self, given->initial, err));
    add_own_signals(&self);
    NNL_TRY(nnl_parts_cue(&self.parts, &self.system, self.n_exposed, &self.command, err));
    NNL_TRY(refuse_applied(&self, given->equations->at, err));
    list_variables(&self);
    law->n_measured = task->made->n_reads + self.parts.n_names;
    law->n_outputs = task->layout->n_outputs;
    law->n_inputs = task->layout->n_inputs;
    law->sample_time = task->rig->sample_time;
    law->start = nnl_compile(self.system.graph, self.fast, self.slow, self.start);
    law->command = nnl_compile(self.system.graph, self.fast, self.slow, self.command);
    law->advance = nnl_compile(self.system.graph, self.fast, self.slow, self.advance);
    task->made->law = &nnl_equations_law;
    task->made->constants = law;
    task->made->memory_size = nnl_typed_law_reals(law) * sizeof(nnl_real);
    NNL_TRY(choose_substeps(&self, given->equations->at, err));
    return self.parts.count > 0 ? nnl_parts_design(&self.parts, law, err) : NNL_OK;
}

const nnl_controller_type nnl_controller_equations = {
    .info = {"equations",
             "Your own law, typed as equations, with states and other controllers as parts", params,
             sizeof(settings)},
    .design = design,
};
