/* Splits typed equations into statements of the form `left = right`. */
#ifndef NNL_CORE_EXPR_STATEMENTS_H
#define NNL_CORE_EXPR_STATEMENTS_H

#include "core/expr/parse.h"

typedef struct {
    nnl_mention left; /* dx/dt reads as x' */
    nnl_scanner right;
    nnl_mention *uses; /* every name on the right */
    size_t n_uses;
} nnl_statement;

typedef struct {
    nnl_statement *items;
    size_t count;
} nnl_statements;

/* Adds the statements of a text, or of a list of texts. */
nnl_status nnl_statements_read(const nnl_node *node, nnl_statements *list, nnl_arena *arena,
                               nnl_error *err);

/* Adds `name = value` for an entry of a map. */
nnl_status nnl_statements_add_entry(const nnl_entry *entry, nnl_statements *list, nnl_arena *arena,
                                    nnl_error *err);

#endif
