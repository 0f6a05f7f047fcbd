/* How one controller designs another, and holds it. A `node` gives the other's settings, its type
 * alone, or the name of another controller of the scenario. */
#ifndef NNL_CONTROLLERS_PART_H
#define NNL_CONTROLLERS_PART_H

#include "controllers/controller.h"
#include "controllers/step/part.h"

/* The settings that `node` stands for. Refuses a controller that would hold itself. */
nnl_status nnl_part_settings(const nnl_design *task, const nnl_node *node,
                             const nnl_node **settings, nnl_error *err);

/* A controller that can close the loop alone, such as a teacher. It leaves `task` as it is. */
nnl_status nnl_part_design(const nnl_design *task, const nnl_node *node, nnl_controller *made,
                           nnl_error *err);

/* The same for nnl_part_hold(), on `rig`, whose plant has the same signals as the task's. It gets
 * no observer: one serves the holder and all its parts. */
nnl_status nnl_part_design_inner(const nnl_design *task, const nnl_node *node, const nnl_rig *rig,
                                 nnl_controller *made, nnl_error *err);

/* Makes `inner` a part of the task's controller, which gains its measurements and notes, and its
 * signals as NAME_SIGNAL. Set the holder's own memory_size first: the part's memory goes after. */
nnl_part nnl_part_hold(const nnl_design *task, const char *name, const nnl_controller *inner);

/* Designs on the task's own rig, and holds. Without a node, it is of the type `fallback`. */
nnl_status nnl_part_add(const nnl_design *task, const char *name, const nnl_node *node,
                        const char *fallback, nnl_part *part, nnl_error *err);

/* {type: TYPE}, which no controller of the scenario can stand for. */
const nnl_node *nnl_part_of_type(const nnl_design *task, const char *type);

/* Adds room to the end of the controller's memory, and gives its place in bytes. */
size_t nnl_design_reserve(const nnl_design *task, size_t bytes);

#endif
