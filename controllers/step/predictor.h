/* An identified model at work in a law: it estimates its state, and forecasts under a plan.
 *
 *     x(k+1) = f(x(k), u(k - delay)) + drift,      y(k) = h(x(k)) + bias
 *
 * An extended Kalman filter estimates x, whose last states are a constant load on each input. What
 * those cannot explain shows as a lasting correction, and `drift` and `bias` are its running means.
 * So at rest the forecast equals the measurement, and a law that brings it to the set point leaves
 * no offset.
 *
 * In a law: `reset` calls nnl_predictor_reset(), `step` calls nnl_predictor_correct() and then
 * forecasts, and `update` calls nnl_predictor_advance(). Forecasts are in scaled units. */
#ifndef NNL_CONTROLLERS_STEP_PREDICTOR_H
#define NNL_CONTROLLERS_STEP_PREDICTOR_H

#include "controllers/step/channel.h"
#include "controllers/step/law.h"
#include "nn/kernel/state_space.h"

typedef struct {
    nnl_state_space net; /* without feedthrough */
    size_t n_inputs, n_loads, longest_delay;
    size_t n_outputs; /* the plant's, which come first among the net's results */
    const nnl_channel *inputs, *measured;
    const nnl_real *noise;          /* as nnl_kalman takes it */
    const nnl_real *start, *spread; /* each state's mean and variance, before any sample */
    nnl_real smoothing;             /* each sample's share in `drift` and `bias` */
    /* After the reset the state runs on the inputs alone, as in internal model control, and the
     * measurements move only `bias`. */
    bool is_parallel;
} nnl_predictor;

static inline size_t nnl_predictor_order(const nnl_predictor *self) {
    return self->net.advance.n_out;
}

/* The reals of its memory, which starts with the state. */
size_t nnl_predictor_size(const nnl_predictor *self);

/* Estimates the state from one sample, with `u` the input before it. Also serves to resume. */
void nnl_predictor_reset(const nnl_predictor *self, nnl_real *memory, const nnl_sample *in,
                         const nnl_real *u);

/* Takes in the sample. Raises NNL_EXTRAPOLATING where it, or the last input, is out of range. */
void nnl_predictor_correct(const nnl_predictor *self, nnl_real *memory, const nnl_sample *in);

/* Moves on to the next sample. `applied` is in the plant's units. */
void nnl_predictor_advance(const nnl_predictor *self, nnl_real *memory, const nnl_real *applied);

/* The scaled inputs of the sample before this one. */
const nnl_real *nnl_predictor_last_input(const nnl_predictor *self, const nnl_real *memory);

/* The state after the longest dead time, under the inputs that are on their way. */
void nnl_predictor_look_ahead(const nnl_predictor *self, nnl_real *memory, nnl_real *x);

/* A set point of an output, scaled. That of an angle is the turn nearest to the measurement. */
nnl_real nnl_predictor_target(const nnl_predictor *self, const nnl_sample *in, size_t output,
                              nnl_real setpoint);

/* The form of a plan, which is a row of scaled inputs for each knot. Between knots the inputs
 * follow a straight line, and after the last they hold: one knot is a constant input. */
typedef struct {
    size_t n_knots;
    const size_t *knots; /* rising samples from now; the first is 0 */
    size_t horizon;      /* in samples, dead time included */
    size_t n_signals;    /* how many of the measured signals to forecast */
} nnl_plan_form;

/* A forecast is made of rows: a value's slopes in the plan's entries, the value, and padding. */
static inline size_t nnl_forecast_width(const nnl_predictor *self, const nnl_plan_form *form) {
    return nnl_padded(form->n_knots * self->n_inputs + 1);
}

/* In reals, with room to work. */
size_t nnl_forecast_size(const nnl_predictor *self, const nnl_plan_form *form);

/* Writes row  j * n_signals + i  for signal i at sample k + 1 + j. After those comes a row for each
 * state, of its last move. */
void nnl_predictor_forecast(const nnl_predictor *self, const nnl_real *memory,
                            const nnl_plan_form *form, const nnl_real *plan, nnl_real *rows);

#endif
