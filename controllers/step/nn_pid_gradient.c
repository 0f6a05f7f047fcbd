#include "controllers/step/nn_pid_gradient.h"

#define MOST_STEP 0.05
#define LEARNING_RATE 0.15
#define ACTIVITY_WEIGHT 0.2
#define LINEAR_ZONE 0.05 /* of the scale: the cost is quadratic below it */

static void shrink(nnl_sensitivity *sensitivity, nnl_real factor) {
    for (size_t j = 0; j < NNL_ARX_ORDER; j++) {
        sensitivity->past.y[j] *= factor;
    }
    for (size_t j = 0; j < NNL_ARX_MOST_DELAY + NNL_ARX_TAPS; j++) {
        sensitivity->past.u[j] *= factor;
    }
    sensitivity->pid.integral *= factor;
    sensitivity->pid.derivative *= factor;
    sensitivity->pid.last_y *= factor;
}

/* Each sensitivity is the modelled loop, driven at its input by that term of the real PID. */
void nnl_nn_pid_advance_sensitivities(const nnl_nn_pid_channel *self) {
    const nnl_nn_pid_loop *scales = self->scales;
    nnl_nn_pid_state *state = self->state;
    const nnl_real stride = (nnl_real)scales->stride;
    const nnl_real in_spans = scales->y_span / scales->u_span;
    const nnl_pid_gains gains = {state->gains.kp * in_spans, state->gains.ki * in_spans,
                                 state->gains.kd * in_spans};
    const nnl_pid_loop coarse = {.tf = self->pid->tf,
                                 .sample_time = stride * self->pid->sample_time};
    const nnl_real zero = 0;
    nnl_real largest = 0;
    for (size_t i = 0; i < NNL_PID_TERMS; i++) {
        nnl_sensitivity *sensitivity = &state->sensitivities[i];
        const nnl_real y =
            nnl_arx_respond(&scales->model, &state->model.slopes, &sensitivity->past);
        const nnl_real drive = state->stride.terms[i] / scales->u_span;
        nnl_real u = nnl_pid_command(&coarse, &gains, &sensitivity->pid,
                                     &(nnl_sample){.measured = &y, .setpoint = &zero});
        if (!state->stride.is_saturated) {
            nnl_pid_integrate(&coarse, &gains, &sensitivity->pid, u);
            sensitivity->pid.integral += i == 1 ? drive : 0;
            u += i == 1 ? 0 : drive / stride;
        }
        nnl_arx_push(&sensitivity->past, y, state->stride.is_saturated ? 0 : u);
        largest = nnl_max(largest, fabs(y));
    }
    const nnl_real most = 3 * state->error_scale / scales->y_span;
    for (size_t i = 0; i < NNL_PID_TERMS; i++) {
        if (!isfinite(state->sensitivities[i].pid.wanted)) {
            state->sensitivities[i] = (nnl_sensitivity){0};
        } else if (largest > most) {
            shrink(&state->sensitivities[i], most / largest);
        }
    }
}

/* The normalised gradient of |e| + 0.1 |du|, with both in units of the recent largest error. */
void nnl_nn_pid_find_steps(const nnl_nn_pid_channel *self, nnl_real error, nnl_real u_move,
                           nnl_real *steps) {
    const nnl_nn_pid_loop *scales = self->scales;
    const nnl_nn_pid_state *state = self->state;
    const nnl_real zoom = scales->y_span / state->error_scale;
    const nnl_real pull = nnl_nn_pid_clip(error / (LINEAR_ZONE * state->error_scale), 1);
    const nnl_real drag =
        ACTIVITY_WEIGHT * nnl_nn_pid_clip(u_move * zoom / (LINEAR_ZONE * scales->u_span), 1);
    nnl_real norm = 1;
    for (size_t i = 0; i < NNL_PID_TERMS; i++) {
        const nnl_arx_past *past = &state->sensitivities[i].past;
        steps[i] = zoom * (pull * past->y[0] - drag * (past->u[0] - past->u[1]));
        norm += zoom * past->y[0] * zoom * past->y[0];
    }
    const nnl_real rate = self->law->rate * LEARNING_RATE /
                          (norm * nnl_max(2, scales->response / (nnl_real)scales->stride));
    for (size_t i = 0; i < NNL_PID_TERMS; i++) {
        steps[i] = nnl_nn_pid_clip(rate * steps[i], MOST_STEP);
    }
}
