#include "core/expr/statements.h"

enum { MOST_STATEMENTS = 5000, MOST_USES = 100000 };

typedef struct {
    nnl_statement *statement;
    nnl_graph *graph;
} use_recorder;

static nnl_status record_use(void *context, const nnl_mention *mention, nnl_expr *meaning,
                             nnl_error *err) {
    const use_recorder *self = context;
    nnl_statement *statement = self->statement;
    if (statement->n_uses == MOST_USES) {
        return NNL_FAIL(err, mention->at, "an equation may use at most %d names", MOST_USES);
    }
    *NNL_PUSH(self->graph->arena, nnl_mention, statement->uses, statement->n_uses) = *mention;
    *meaning = NNL_ONE;
    return NNL_OK;
}

/* Parses the right side only to find its end and its names: their meanings are not known yet. */
static nnl_status add(nnl_mention left, nnl_scanner *scanner, nnl_statements *list,
                      nnl_error *err) {
    if (list->count == MOST_STATEMENTS) {
        return NNL_FAIL(err, left.at, "there may be at most %d equations", MOST_STATEMENTS);
    }
    use_recorder recorder = {
        .statement = NNL_PUSH(scanner->arena, nnl_statement, list->items, list->count),
        .graph = nnl_graph_new(scanner->arena),
    };
    *recorder.statement = (nnl_statement){.left = left, .right = *scanner};
    nnl_expr unused = NNL_ZERO;
    NNL_TRY(
        nnl_parse_next(scanner, &(nnl_scope){recorder.graph, record_use, &recorder}, &unused, err));
    if (!nnl_scan_accept(scanner, ";") && *scanner->next && !scanner->starts_line) {
        return NNL_FAIL_EXPECTED(scanner, "an operator", err);
    }
    return NNL_OK;
}

static nnl_status read_left(nnl_scanner *scanner, nnl_mention *left, nnl_error *err) {
    NNL_TRY(nnl_scan_mention(scanner, left, err));
    if (left->name[0] == 'd' && left->name[1] && nnl_scan_accept(scanner, "/") &&
        nnl_scan_accept(scanner, "dt")) {
        left->name++;
        left->primes++;
    }
    const bool fits = left->primes <= 2 && (left->shift == 0 || left->shift == 1);
    if (!fits || !nnl_scan_accept(scanner, "=")) {
        return NNL_FAIL(err, left->at,
                        "an equation starts with x' =, x'' =, x[k+1] = or name =, with nothing "
                        "else on the left");
    }
    return NNL_OK;
}

nnl_status nnl_statements_read(const nnl_node *node, nnl_statements *list, nnl_arena *arena,
                               nnl_error *err) {
    for (size_t i = 0; i < nnl_node_length(node); i++) {
        const nnl_node *text = nnl_node_item(node, i);
        if (text->kind != NNL_SCALAR) {
            return NNL_FAIL(err, text->at,
                            "write 'equations: |', and below it one equation on each line");
        }
        for (nnl_scanner scanner = nnl_scanner_on(text, arena); *scanner.next;) {
            nnl_mention left;
            NNL_TRY(read_left(&scanner, &left, err));
            NNL_TRY(add(left, &scanner, list, err));
        }
    }
    return NNL_OK;
}

nnl_status nnl_statements_add_entry(const nnl_entry *entry, nnl_statements *list, nnl_arena *arena,
                                    nnl_error *err) {
    if (entry->value->kind != NNL_SCALAR) {
        return NNL_FAIL(err, entry->at, "%s takes one number", entry->key);
    }
    nnl_scanner scanner = nnl_scanner_on(entry->value, arena);
    NNL_TRY(add((nnl_mention){.name = entry->key, .at = entry->at}, &scanner, list, err));
    return *scanner.next ? NNL_FAIL_EXPECTED(&scanner, "an operator", err) : NNL_OK;
}
