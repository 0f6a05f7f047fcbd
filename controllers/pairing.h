/* Which input moves which output, for laws made of separate loops. */
#ifndef NNL_CONTROLLERS_PAIRING_H
#define NNL_CONTROLLERS_PAIRING_H

#include "controllers/controller.h"

/* Gives each output its input, or NNL_NONE. Without `pairs` they go in order, which is refused
 * where a relative gain is negative. */
nnl_status nnl_pairing_read(const nnl_node *pairs, const nnl_design *task, size_t **input_of,
                            nnl_error *err);

#endif
