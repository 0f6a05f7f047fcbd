/* The constants of one hardened loop, from the rig and from trials of the nominal loop. */
#ifndef NNL_CONTROLLERS_NN_PID_SCALES_H
#define NNL_CONTROLLERS_NN_PID_SCALES_H

#include "controllers/pid.h"
#include "controllers/step/nn_pid.h"

nnl_status nnl_nn_pid_scales(const nnl_design *task, const nnl_pid *pid, size_t loop,
                             nnl_nn_pid_loop *scales, nnl_error *err);

#endif
