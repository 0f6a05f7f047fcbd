#include "core/expr/equations.h"

#include "core/config/value.h"
#include "core/expr/statements.h"
#include "core/text.h"
#include <string.h>

enum { MOST_SYMBOLS = 10000 };

typedef enum { WAITING, IN_PROGRESS, DONE } progress;

/* What the reader knows of each symbol besides. */
typedef struct {
    const nnl_statement *statement; /* that defines it */
    progress progress;
    size_t needed_by; /* while in progress */
    size_t past;      /* the symbol one sample older, or 0 */
} note;

typedef struct {
    const nnl_equations_source *source;
    nnl_equations *system;
    note *notes;
    size_t n_notes;
    bool counts_samples; /* only then is k the sample number, and not a forgotten parameter */
    nnl_arena *arena;
} reader;

static nnl_names names_of(const reader *self) {
    return NNL_NAMES(self->system->symbols, self->system->count);
}

static size_t add_symbol(reader *self, const char *name, nnl_symbol_kind kind, nnl_where at) {
    nnl_equations *system = self->system;
    (void)NNL_PUSH(self->arena, note, self->notes, self->n_notes);
    *NNL_PUSH(self->arena, nnl_symbol, system->symbols, system->count) =
        (nnl_symbol){.name = name, .kind = kind, .at = at, .variable = nnl_variable(system->graph)};
    return system->count - 1;
}

static nnl_status declare(reader *self, const char *name, nnl_symbol_kind kind, nnl_where at,
                          size_t *index, nnl_error *err) {
    static const char *const reserved[] = {"t", "pi", "and", "or", "not"};
    if (!nnl_is_name(name)) {
        return NNL_FAIL(err, at, "'%.40s' cannot be a name; use letters, digits and _", name);
    }
    if (nnl_find_name(NNL_NAMES(reserved, NNL_COUNT(reserved)), name) != NNL_NONE) {
        return NNL_FAIL(err, at, "'%s' already has a meaning in equations; choose another name",
                        name);
    }
    const size_t earlier = nnl_find_name(names_of(self), name);
    if (earlier == NNL_NONE) {
        *index = add_symbol(self, name, kind, at);
        return NNL_OK;
    }
    /* NOLINTNEXTLINE(*NullDereference): it was found among the symbols */
    if (self->system->symbols[earlier].kind == NNL_SYMBOL_GIVEN) {
        return NNL_FAIL(err, at, "'%s' is %s, so it cannot be defined here; choose another name",
                        name, self->source->given_kind);
    }
    return NNL_FAIL(err, at, "'%s' is defined twice, also on line %d; keep one", name,
                    self->system->symbols[earlier].at.line);
}

/* A number is a parameter. Anything else joins the statements. */
static nnl_status declare_params(reader *self, nnl_statements *statements, nnl_error *err) {
    const nnl_node *params = self->source->params;
    if (params && params->kind != NNL_MAP) {
        return NNL_FAIL(err, params->at, "params takes names and values, as in {mass: 2}");
    }
    for (size_t i = 0; params && i < params->count; i++) {
        const nnl_entry *entry = &params->entries[i];
        nnl_statements alone = {0};
        NNL_TRY(nnl_statements_add_entry(entry, &alone, self->arena, err));
        if (alone.items[0].n_uses > 0) {
            NNL_TRY(nnl_statements_add_entry(entry, statements, self->arena, err));
            continue;
        }
        size_t index = 0;
        NNL_TRY(declare(self, entry->key, NNL_SYMBOL_PARAMETER, entry->at, &index, err));
        NNL_TRY(nnl_read_real(entry->value, entry->key, (nnl_range)NNL_ANY,
                              &self->system->symbols[index].number, self->arena, err));
    }
    return NNL_OK;
}

static nnl_status declare_statement(reader *self, const nnl_statement *statement, nnl_error *err) {
    const nnl_mention *left = &statement->left;
    const nnl_symbol_kind kind = left->primes > 0   ? NNL_SYMBOL_FLOW
                                 : left->shift == 1 ? NNL_SYMBOL_JUMP
                                                    : NNL_SYMBOL_VALUE;
    size_t index = 0;
    NNL_TRY(declare(self, left->name, kind, left->at, &index, err));
    if (left->primes == 2) {
        const size_t position = index;
        NNL_TRY(declare(self, nnl_format(self->arena, "%s_dot", left->name), kind, left->at, &index,
                        err));
        self->system->symbols[position].definition = self->system->symbols[index].variable;
    }
    self->notes[index].statement = statement;
    return NNL_OK;
}

/* Whether the mention stands for its symbol's definition, rather than for a variable. */
static bool means_definition(const nnl_mention *mention, const nnl_symbol *symbol) {
    return mention->primes > 0 || mention->shift > 0 ||
           (symbol->kind == NNL_SYMBOL_VALUE && mention->shift == 0);
}

static nnl_status check_mention(const nnl_mention *mention, const nnl_symbol *symbol,
                                nnl_error *err) {
    if (mention->primes > 1 || (mention->primes == 1 && symbol->kind != NNL_SYMBOL_FLOW)) {
        return NNL_FAIL(err, mention->at,
                        "no equation gives this derivative of %s; give it a name and an equation",
                        mention->name);
    }
    if (mention->shift > 1 || (mention->shift == 1 && symbol->kind != NNL_SYMBOL_JUMP)) {
        return NNL_FAIL(err, mention->at, "%s[k+%d] lies in the future; use %s[k] or earlier",
                        mention->name, mention->shift, mention->name);
    }
    return NNL_OK;
}

static nnl_status resolve_built_in(const reader *self, const nnl_mention *mention,
                                   nnl_expr *meaning, nnl_error *err) {
    nnl_graph *graph = self->system->graph;
    const nnl_expr period = nnl_constant(graph, self->source->sample_time);
    const bool is_plain = mention->primes == 0 && !mention->indexed;
    if (is_plain && strcmp(mention->name, "t") == 0) {
        *meaning = self->system->t;
    } else if (is_plain && strcmp(mention->name, "Ts") == 0) {
        *meaning = period;
    } else if (is_plain && strcmp(mention->name, "k") == 0 && self->counts_samples) {
        const nnl_expr samples = nnl_binary(graph, NNL_OP_DIVIDE, self->system->t, period);
        *meaning = nnl_unary(graph, NNL_OP_FLOOR,
                             nnl_binary(graph, NNL_OP_ADD, samples, nnl_constant(graph, 0.5)));
    } else {
        return NNL_FAIL_UNKNOWN(err, mention->at, "name", mention->name, names_of(self));
    }
    return NNL_OK;
}

static nnl_status resolve(void *context, const nnl_mention *mention, nnl_expr *meaning,
                          nnl_error *err) {
    reader *self = context;
    size_t index = nnl_find_name(names_of(self), mention->name);
    if (index == NNL_NONE) {
        return resolve_built_in(self, mention, meaning, err);
    }
    NNL_TRY(check_mention(mention, &self->system->symbols[index], err));
    const bool has_past = self->system->symbols[index].kind != NNL_SYMBOL_PARAMETER;
    for (int age = 1; has_past && age <= -mention->shift; age++) {
        if (self->system->count > MOST_SYMBOLS) {
            return NNL_FAIL(err, mention->at, "there may be at most %d names and past values",
                            MOST_SYMBOLS);
        }
        if (self->notes[index].past == 0) {
            const char *name = nnl_format(self->arena, "%s[k-%d]", mention->name, age);
            const size_t past = add_symbol(self, name, NNL_SYMBOL_PAST, mention->at);
            self->system->symbols[past].source = index;
            self->notes[index].past = past;
        }
        index = self->notes[index].past;
    }
    const nnl_symbol *symbol = &self->system->symbols[index];
    *meaning = means_definition(mention, symbol) ? symbol->definition : symbol->variable;
    return NNL_OK;
}

static nnl_status fail_circle(const reader *self, size_t first, size_t last, nnl_error *err) {
    const nnl_symbol *symbols = self->system->symbols;
    nnl_error_set(err, symbols[first].at, "these define each other in a circle: %s",
                  symbols[first].name);
    for (size_t i = last; i != first; i = self->notes[i].needed_by) {
        nnl_error_append(err, ", %s", symbols[i].name);
    }
    nnl_error_append(err, "; solve for one of them, or use a past value such as %s[k-1]",
                     symbols[first].name);
    return NNL_BAD_INPUT;
}

/* Parses a symbol's definition after those that it uses. */
static nnl_status define(reader *self, size_t index, size_t needed_by, nnl_error *err) {
    const nnl_statement *statement = self->notes[index].statement;
    if (!statement || self->notes[index].progress == DONE) {
        return NNL_OK;
    }
    if (self->notes[index].progress == IN_PROGRESS) {
        return fail_circle(self, index, needed_by, err);
    }
    self->notes[index].progress = IN_PROGRESS;
    self->notes[index].needed_by = needed_by;
    for (size_t i = 0; i < statement->n_uses; i++) {
        const size_t used = nnl_find_name(names_of(self), statement->uses[i].name);
        if (used != NNL_NONE &&
            means_definition(&statement->uses[i], &self->system->symbols[used])) {
            NNL_TRY(define(self, used, index, err));
        }
    }
    nnl_scanner right = statement->right;
    nnl_expr definition = NNL_ZERO;
    NNL_TRY(
        nnl_parse_next(&right, &(nnl_scope){self->system->graph, resolve, self}, &definition, err));
    self->system->symbols[index].definition = definition;
    self->notes[index].progress = DONE;
    return NNL_OK;
}

nnl_status nnl_equations_read(const nnl_equations_source *source, nnl_equations *system,
                              nnl_arena *arena, nnl_error *err) {
    *system = (nnl_equations){.graph = nnl_graph_new(arena)};
    system->t = nnl_variable(system->graph);
    reader self = {.source = source, .system = system, .arena = arena};
    for (size_t i = 0; i < source->given.count; i++) {
        add_symbol(&self, nnl_name_at(source->given, i), NNL_SYMBOL_GIVEN, NNL_NOWHERE);
    }
    nnl_statements statements = {0};
    NNL_TRY(nnl_statements_read(source->equations, &statements, arena, err));
    NNL_TRY(declare_params(&self, &statements, err));
    for (size_t i = 0; i < statements.count; i++) {
        NNL_TRY(declare_statement(&self, &statements.items[i], err));
        self.counts_samples |= statements.items[i].left.indexed;
    }
    for (size_t i = 0; i < self.n_notes; i++) {
        NNL_TRY(define(&self, i, NNL_NONE, err));
    }
    system->extras = NNL_NEW(arena, nnl_expr, source->n_extras);
    for (size_t i = 0; i < source->n_extras; i++) {
        NNL_TRY(nnl_parse_whole(source->extras[i], &(nnl_scope){system->graph, resolve, &self},
                                &system->extras[i], err));
    }
    for (size_t i = 0; i < system->count; i++) {
        nnl_symbol *symbol = &system->symbols[i];
        if (symbol->kind == NNL_SYMBOL_PAST) {
            symbol->definition = nnl_symbol_now(&system->symbols[symbol->source]);
        }
    }
    return NNL_OK;
}
