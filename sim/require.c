#include "sim/require.h"

#include "core/expr/parse.h"
#include "core/text.h"
#include <string.h>

void nnl_facts_add(nnl_facts *facts, const char *owner, const char *path, double value,
                   nnl_arena *arena) {
    char *name = nnl_format(arena, "%s%s%s", owner ? owner : "", owner ? "." : "", path);
    for (char *sign = strpbrk(name, "-+ "); sign; sign = strpbrk(sign, "-+ ")) {
        *sign = '_';
    }
    *NNL_PUSH(arena, nnl_fact, facts->items, facts->count) = (nnl_fact){name, value};
}

typedef struct {
    nnl_facts facts;
    nnl_graph *graph;
    const char *values;
} judge;

static nnl_status resolve(void *context, const nnl_mention *mention, nnl_expr *meaning,
                          nnl_error *err) {
    judge *self = context;
    nnl_arena *arena = self->graph->arena;
    const nnl_names names = NNL_NAMES(self->facts.items, self->facts.count);
    const size_t index = nnl_find_name(names, mention->name);
    if (index == NNL_NONE || mention->primes > 0 || mention->indexed) {
        return NNL_FAIL_UNKNOWN(err, mention->at, "result", mention->name, names);
    }
    const double value = self->facts.items[index].value;
    const char *said = isnan(value) ? nnl_format(arena, "%s = null", mention->name)
                                    : nnl_format(arena, "%s = %.6g", mention->name, value);
    if (!self->values || (strlen(self->values) < 1000 && !strstr(self->values, said))) {
        self->values = nnl_join(arena, self->values, ", ", said);
    }
    *meaning = nnl_constant(self->graph, value);
    return NNL_OK;
}

/* Each expression of a text is a line. Every name is a constant, so the graph folds to the answer.
 */
static nnl_status judge_text(const nnl_node *text, nnl_facts facts, nnl_findings *findings,
                             nnl_error *err) {
    nnl_arena *arena = findings->arena;
    if (text->kind != NNL_SCALAR) {
        return NNL_FAIL(err, text->at, "require takes a list of conditions, as in pid.y.iae < 0.5");
    }
    for (nnl_scanner scanner = nnl_scanner_on(text, arena); *scanner.next;) {
        judge self = {facts, nnl_graph_new(arena), nullptr};
        const nnl_scanner start = scanner;
        nnl_expr result = NNL_ZERO;
        NNL_TRY(nnl_parse_next(&scanner, &(nnl_scope){self.graph, resolve, &self}, &result, err));
        if (*scanner.next && !scanner.starts_line) {
            return NNL_FAIL_EXPECTED(&scanner, "an operator", err);
        }
        size_t length = (size_t)(scanner.next - start.next);
        while (strchr(" \n", start.next[length - 1])) {
            length--;
        }
        const double truth = self.graph->terms[result].value;
        *NNL_PUSH(arena, nnl_check, findings->checks, findings->n_checks) = (nnl_check){
            .line = nnl_substring(arena, start.next, length),
            .values = self.values ? self.values : "",
            .holds = truth != 0 && !isnan(truth),
        };
    }
    return NNL_OK;
}

nnl_status nnl_require_judge(const nnl_node *lines, nnl_facts facts, bool any_finished,
                             nnl_findings *findings, nnl_error *err) {
    for (size_t i = 0; i < nnl_node_length(lines); i++) {
        NNL_TRY(judge_text(nnl_node_item(lines, i), facts, findings, err));
    }
    findings->passes = findings->n_checks > 0 || any_finished;
    for (size_t i = 0; i < findings->n_checks; i++) {
        findings->passes &= findings->checks[i].holds;
    }
    return NNL_OK;
}
