/* NAME.learned.json, and the keys `load` and `frozen`. */
#ifndef NNL_CONTROLLERS_LEARNED_FILE_H
#define NNL_CONTROLLERS_LEARNED_FILE_H

#include "controllers/controller.h"

/* From the law's memory at the end of a run. nullptr if it learned nothing, or a number is not
 * finite. */
const char *nnl_learned_text(const nnl_controller *controller, const void *memory,
                             nnl_arena *arena);

/* The same controller, but starting from what it has learned in `memory`, unless that is nullptr,
 * and perhaps learning no more. */
nnl_controller nnl_learned_carry(const nnl_controller *controller, const void *memory,
                                 bool is_frozen, nnl_arena *arena);

/* Before the type's design, and after it. */
nnl_status nnl_learned_open(const nnl_design *task, nnl_error *err);
nnl_status nnl_learned_apply(const nnl_design *task, nnl_error *err);

#endif
