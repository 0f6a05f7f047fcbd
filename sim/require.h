/* `require` lines: conditions on a study's results. */
#ifndef NNL_SIM_REQUIRE_H
#define NNL_SIM_REQUIRE_H

#include "core/config/node.h"
#include "sim/report/findings.h"

typedef struct {
    const char *name;
    double value; /* NaN for null */
} nnl_fact;

typedef struct {
    nnl_fact *items;
    size_t count;
} nnl_facts;

/* Adds "OWNER.path", or with no owner the path alone. A - + or space in it is written _. */
void nnl_facts_add(nnl_facts *facts, const char *owner, const char *path, double value,
                   nnl_arena *arena);

/* Adds a check for each line, and sets findings->passes. With facts whose values are not known
 * yet, this finds the mistakes in the lines. */
nnl_status nnl_require_judge(const nnl_node *lines, nnl_facts facts, bool any_finished,
                             nnl_findings *findings, nnl_error *err);

#endif
