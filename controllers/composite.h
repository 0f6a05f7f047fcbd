/* The `parts` of a typed law. */
#ifndef NNL_CONTROLLERS_COMPOSITE_H
#define NNL_CONTROLLERS_COMPOSITE_H

#include "controllers/controller.h"
#include "controllers/step/composite.h"
#include "core/expr/equations.h"

typedef struct {
    const nnl_design *task;
    struct nnl_part_entry *entries;
    nnl_composite_part *parts;
    size_t count, width;
    const char **names; /* of the parts' outputs, `width` for each */
    size_t n_names;
    const nnl_node **expressions; /* to parse beside the equations */
    size_t n_expressions;
} nnl_parts;

/* `node` may be nullptr. */
nnl_status nnl_parts_read(const nnl_node *node, const nnl_design *task, nnl_parts *self,
                          nnl_error *err);

/* Adds each part's cue to `results`, which start with the plant's inputs. The system's symbols from
 * `first` on are the parts' outputs, and then the set points. */
nnl_status nnl_parts_cue(const nnl_parts *self, const nnl_equations *system, size_t first,
                         nnl_exprs *results, nnl_error *err);

/* Designs the parts, and makes the task's controller of them and the finished typed law. */
nnl_status nnl_parts_design(const nnl_parts *self, const nnl_typed_law *typed, nnl_error *err);

#endif
