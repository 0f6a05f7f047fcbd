/* PID, and the laws that are built on it. */
#include "controllers/step/feedback_error.h"
#include "controllers/step/nn_pid.h"
#include "controllers/step/nn_pid_textbook.h"
#include "sim/export/listings/listings.h"

NNL_LISTING(nnl_pid_gains) {
    VALUES(kp, ki, kd);
}

NNL_LISTING(nnl_pid_loop) {
    VALUES(output, slot, input, is_angle, tf, sample_time);
    STRUCT(gains, nnl_pid_gains);
}

NNL_LISTING(nnl_pid) {
    VALUES(n_loops, n_inputs);
    STRUCTS(loops, nnl_pid_loop, self->n_loops);
    ARRAY(bias, self->n_inputs);
}

NNL_LISTING(nnl_textbook_pid) {
    STRUCT(pid, nnl_pid);
    VALUES(rule, rate);
}

NNL_LISTING(nnl_ringing_limits) {
    VALUES(longest, overshoot);
}

NNL_LISTING(nnl_arx) {
    VALUES(delay, has_gaussians);
    ROW(nominal);
    ROW(shape);
}

NNL_LISTING(nnl_phasor) {
    VALUES(re, im);
}

NNL_LISTING(nnl_margin_frequency) {
    STRUCT(lag, nnl_phasor);
    STRUCT_ROW(terms, nnl_phasor);
    VALUES(is_fast);
}

NNL_LISTING(nnl_nn_pid_loop) {
    VALUES(stride, response, y_centre, y_span, u_span, noise, least_scale, lowest_cut);
    VALUES(smoothing);
    STRUCT(ringing, nnl_ringing_limits);
    STRUCT(model, nnl_arx);
    STRUCT_ROW(grid, nnl_margin_frequency);
}

NNL_LISTING(nnl_nn_pid) {
    STRUCT(pid, nnl_pid);
    STRUCTS(loops, nnl_nn_pid_loop, self->pid.n_loops);
    VALUES(rate, has_tuner);
}

NNL_LISTING(nnl_feedback_error) {
    STRUCT(pid, nnl_pid);
    STRUCT(guide, nnl_guide);
    STRUCTS(outputs, nnl_channel, self->pid.n_loops);
    VALUES(rate, pause);
}
