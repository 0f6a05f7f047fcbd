/* The settings and design of PID loops, for `pid` and for the laws that start from one. */
#ifndef NNL_CONTROLLERS_PID_H
#define NNL_CONTROLLERS_PID_H

#include "controllers/controller.h"
#include "controllers/step/pid.h"

#define NNL_USUAL_PEAK_SENSITIVITY 2.0

/* Without kp, ki and kd, the design tunes them. */
typedef struct {
    const nnl_node *kp, *ki, *kd, *tf, *pairs;
    double peak_sensitivity; /* 0 for the usual one */
    bool has_no_filter;      /* for a law that has none, so that the tuner chooses none */
} nnl_pid_settings;

/* Rows of a parameter table whose settings start with an nnl_pid_settings. */
#define NNL_PID_PARAMS                                                                             \
    NNL_NODE(nnl_pid_settings, kp, 0, "Proportional gain: one for all outputs, or a map by name"), \
        NNL_NODE(nnl_pid_settings, ki, 0, "Integral gain, per unit of time"),                      \
        NNL_NODE(nnl_pid_settings, kd, 0, "Derivative gain, on the measurement"),                  \
        NNL_NODE(nnl_pid_settings, tf, 0, "Time constant of the derivative's filter"),             \
        NNL_NODE(nnl_pid_settings, pairs, 0,                                                       \
                 "Which input moves each output, as in {y1: u2}; default: in order"),              \
        NNL_REAL(nnl_pid_settings, peak_sensitivity, NNL_USUAL_PEAK_SENSITIVITY,                   \
                 NNL_BETWEEN(1.1, 10), nullptr,                                                    \
                 "Its bound when no gain is given and the PID tunes itself; 1.4 is cautious")

nnl_status nnl_pid_design(const nnl_pid_settings *settings, const nnl_design *task, nnl_pid *pid,
                          nnl_error *err);

#endif
