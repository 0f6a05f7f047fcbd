/* Users' own type tables, as nnloop's. */
#ifndef NNL_SIM_API_USER_TYPES_H
#define NNL_SIM_API_USER_TYPES_H

#include "controllers/controller.h"
#include "plants/plant.h"
#include <nnloop/types.h>

/* A table that fills an array of doubles. */
nnl_status nnl_user_params(const nnloop_parameter *given, nnl_where at, const nnl_param **table,
                           nnl_arena *arena, nnl_error *err);

nnl_status nnl_user_plant(const nnloop_plant_type *given, const nnl_plant_type **type,
                          nnl_arena *arena, nnl_error *err);
nnl_status nnl_user_controller(const nnloop_controller_type *given,
                               const nnl_controller_type **type, nnl_arena *arena, nnl_error *err);

#endif
