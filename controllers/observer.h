/* A steady Kalman filter on the linearised plant, for a law that reads more than is measured. */
#ifndef NNL_CONTROLLERS_OBSERVER_H
#define NNL_CONTROLLERS_OBSERVER_H

#include "controllers/controller.h"

/* Puts one around the task's finished controller, if it needs one. */
nnl_status nnl_observer_add(const nnl_design *task, nnl_error *err);

#endif
