/* Reading the words of an expression, while keeping track of the place in the user's file. */
#ifndef NNL_CORE_EXPR_SCAN_H
#define NNL_CORE_EXPR_SCAN_H

#include "core/config/node.h"

/* It always rests on the start of a word, past spaces, line ends and # comments. */
typedef struct {
    const char *next;
    nnl_where at;
    nnl_where last_end; /* just after the word before */
    int margin;         /* the column at which each line of the text starts */
    bool starts_line;
    nnl_arena *arena;
} nnl_scanner;

/* A name as it is used: x, x', x[k-1] or pid.y.iae. */
typedef struct {
    const char *name;
    nnl_where at;
    int primes;
    bool indexed;
    int shift; /* -1 in x[k-1] */
} nnl_mention;

nnl_scanner nnl_scanner_on(const nnl_node *scalar, nnl_arena *arena);

/* Moves past `word` if it comes next. A word of letters must be whole. */
bool nnl_scan_accept(nnl_scanner *scanner, const char *word);

bool nnl_scan_at_name(const nnl_scanner *scanner);
nnl_status nnl_scan_mention(nnl_scanner *scanner, nnl_mention *mention, nnl_error *err);

/* False, without moving, if no number comes next. */
bool nnl_scan_literal(nnl_scanner *scanner, double *value);

/* Says what was expected, what is there, and what the likely slip was. */
void nnl_scan_complain(const nnl_scanner *scanner, const char *expected, nnl_error *err);

#define NNL_FAIL_EXPECTED(scanner, expected, err) \
    (nnl_scan_complain(scanner, expected, err), NNL_BAD_INPUT)

/* Whether an expression could use `text` as the name of a signal. */
bool nnl_is_name(const char *text);

#endif
