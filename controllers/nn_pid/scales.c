#include "controllers/nn_pid/scales.h"

#include "controllers/nn_pid/trial.h"
#include "core/text.h"
#include <complex.h>

enum { STRIDES_IN_RESPONSE = 6, FITTED_STRIDES = 300 };

/* The PID's size at the frequency 1 / time. */
static double stiffness(const nnl_pid_loop *loop, double time) {
    return fabs(loop->gains.kp) + fabs(loop->gains.ki) * time +
           fabs(loop->gains.kd) / (time + loop->tf);
}

/* A reference that stays put gives no span, so the first other length that the rig has stands in.
 * Errors are then measured against their own recent size, almost without a floor. */
static void choose_output_scales(const nnl_design *task, const nnl_pid_loop *loop,
                                 nnl_nn_pid_loop *scales) {
    const nnl_rig *rig = task->rig;
    const size_t signal = task->layout->outputs[loop->output];
    const nnl_range reference = rig->references[loop->output].range;
    const nnl_actuator *actuator = &rig->actuators[loop->input];
    scales->y_centre = (reference.low + reference.high) / 2;
    scales->noise = 3 * rig->sensors[signal].noise + rig->sensors[signal].resolution;
    const double spans[] = {
        reference.high - reference.low,
        fabs(rig->initial[signal] - scales->y_centre),
        100 * scales->noise,
        0.1 * (actuator->max - actuator->min) / stiffness(loop, 10 * rig->sample_time),
        0.1 * (rig->limits[signal].high - rig->limits[signal].low),
        0.01 * fabs(scales->y_centre),
        1,
    };
    size_t chosen = 0;
    while (!isfinite(spans[chosen]) || spans[chosen] <= 1e-9 * fabs(scales->y_centre)) {
        chosen++;
    }
    scales->y_span = spans[chosen];
    scales->least_scale = fmax((chosen == 0 ? 0.05 : 1e-4) * scales->y_span, 10 * scales->noise);
}

static double peak_of(const double *x, size_t n) {
    double peak = 0;
    for (size_t k = 0; k < n; k++) {
        peak = nnl_max(peak, fabs(x[k]));
    }
    return peak;
}

/* The samples until `x` first passes `share` of its peak, or of `most` if that is less. */
static size_t time_to_reach(const double *x, size_t n, double share, double most) {
    const double peak = peak_of(x, n);
    size_t k = 0;
    while (k + 1 < n && fabs(x[k]) < share * fmin(peak, most)) {
        k++;
    }
    return k;
}

static void smooth_twice(double *x, size_t n, double smoothing) {
    for (size_t pass = 0; pass < 2; pass++) {
        double level = 0;
        for (size_t k = 0; k < n; k++) {
            x[k] = level += smoothing * (x[k] - level);
        }
    }
}

/* A plant of lower order leaves weights to spare, and least squares spends them on a pole and a
 * zero that cancel, often far out on the negative axis. The ridge rises until none is there. */
static nnl_matrix solve_ridged(nnl_matrix rows, nnl_matrix targets, nnl_arena *arena) {
    const nnl_matrix turned = nnl_matrix_transpose(rows, arena);
    const nnl_matrix normal = nnl_matrix_product(turned, rows, arena);
    const nnl_matrix moments = nnl_matrix_product(turned, targets, arena);
    for (size_t j = 0; j < normal.rows; j++) {
        nnl_row(normal, j)[j] *= 1 + 1e-6;
    }
    const nnl_matrix first = nnl_matrix_solve(normal, moments, arena);
    nnl_matrix weights = first;
    for (int power = -6; nnl_arx_alternates(weights.values, 0.5); power++) {
        if (power > 3) {
            return first;
        }
        for (size_t j = power < -2 ? 1 : 0; j < NNL_ARX_ORDER; j++) {
            nnl_row(normal, j)[j] *= 1 + pow(10, power);
        }
        weights = nnl_matrix_solve(normal, moments, arena);
    }
    return weights;
}

/* Least squares on a trial with a random load. */
static bool fit_model(nnl_trial trial, nnl_nn_pid_loop *scales) {
    nnl_arena *arena = trial.task->arena;
    nnl_arx *model = &scales->model;
    nnl_trial_record record;
    trial.hold = scales->stride;
    trial.length = FITTED_STRIDES * scales->stride;
    if (!nnl_trial_run(&trial, &record)) {
        return false;
    }
    smooth_twice(record.y, trial.length, scales->smoothing);
    smooth_twice(record.input, trial.length, scales->smoothing);
    const nnl_matrix rows = nnl_matrix_new(FITTED_STRIDES, NNL_ARX_GAIN, arena);
    const nnl_matrix targets = nnl_matrix_new(FITTED_STRIDES, 1, arena);
    nnl_arx_past past = {0};
    for (size_t k = 0; k < FITTED_STRIDES; k++) {
        double phi[NNL_ARX_WEIGHTS];
        const double y = record.y[k * scales->stride] * scales->u_span / scales->y_span;
        double u = 0;
        for (size_t j = 0; j < scales->stride; j++) {
            u += record.input[k * scales->stride + j] / (double)scales->stride;
        }
        nnl_arx_regressors(model, &past, phi);
        nnl_matrix_place(rows, k, 0, (nnl_matrix){1, NNL_ARX_GAIN, phi});
        targets.values[k] = y - past.y[0];
        nnl_arx_push(&past, y, u);
    }
    const nnl_matrix weights = solve_ridged(rows, targets, arena);
    nnl_matrix_place((nnl_matrix){NNL_ARX_WEIGHTS, 1, model->nominal}, 0, 0, weights);
    const double *taps = model->nominal + NNL_ARX_FIRST_TAP;
    for (size_t j = 0; j < NNL_ARX_TAPS; j++) {
        model->shape[j] = 10 * taps[j] / sqrt(nnl_dot(NNL_ARX_TAPS, taps, taps));
    }
    return nnl_all_finite(NNL_ARX_TAPS, model->shape);
}

static nnl_phasor phasor(double complex z) {
    return (nnl_phasor){creal(z), cimag(z)};
}

/* From a fifth of the loop's speed up to two strides a cycle. The PID runs at every sample, and
 * the model takes the mean of its commands over a stride. */
static void lay_grid(const nnl_pid_loop *loop, nnl_nn_pid_loop *scales) {
    const double stride = (double)scales->stride;
    const double period = loop->sample_time;
    const double lowest = 0.2 * stride / scales->response;
    for (size_t i = 0; i < NNL_MARGIN_FREQUENCIES; i++) {
        const double angle =
            lowest * pow(NNL_PI / lowest, (double)i / (NNL_MARGIN_FREQUENCIES - 1));
        const double complex lag = cexp(-I * angle / stride);
        const double complex path =
            scales->y_span / scales->u_span *
            cexp(I * angle * ((stride - 1) / (2 * stride) - (double)scales->model.delay));
        scales->grid[i] = (nnl_margin_frequency){
            phasor(cexp(-I * angle)),
            {phasor(path * loop->gains.kp),
             phasor(path * loop->gains.ki * period * lag / (1 - lag)),
             phasor(path * loop->gains.kd * (1 - lag) / (period + loop->tf * (1 - lag)))},
            angle > stride / scales->response,
        };
    }
}

/* One cut above the first at which the nominal loop answers a load with a peak well above `peak`.
 */
static double lowest_cut(nnl_trial trial, double peak) {
    nnl_trial_record record;
    for (size_t cuts = 0; cuts < 5; cuts++) {
        trial.factor *= NNL_NN_PID_CUT;
        if (!nnl_trial_run(&trial, &record) ||
            peak_of(record.command, trial.length) > fmax(peak, 1) + 0.4) {
            return log(trial.factor / NNL_NN_PID_CUT) - 0.01;
        }
    }
    return log(trial.factor) - 0.01;
}

static bool learn_from_trials(nnl_trial trial, nnl_nn_pid_loop *scales) {
    const nnl_pid_loop *loop = &trial.pid->loops[trial.loop];
    nnl_trial_record record;
    if (!nnl_trial_settle(&trial, &record)) {
        return false;
    }
    const size_t response = time_to_reach(record.command, trial.length, 0.63, 1);
    const size_t dead = time_to_reach(record.y, trial.length, 0.002, INFINITY);
    scales->response = fmax(2, (double)response);
    /* Under sluggish gains the plant is the quicker of the two, and the model must still see it. */
    const double rise = (double)time_to_reach(record.y, trial.length, 0.63, INFINITY);
    const double coarsest = scales->response / STRIDES_IN_RESPONSE;
    scales->stride = (size_t)fmax(1, nnl_clamp(rise / 4, coarsest / 4, coarsest));
    scales->smoothing = 1 / fmax(1, fmin(scales->response / 3, 3 * (double)scales->stride));
    scales->u_span = scales->y_span * stiffness(loop, scales->response * loop->sample_time);
    scales->model.delay =
        (size_t)nnl_clamp(floor((double)dead / (double)scales->stride) - 2, 0, NNL_ARX_MOST_DELAY);
    const double peak = peak_of(record.command, trial.length);
    scales->ringing = (nnl_ringing_limits){3.5 * scales->response, fmax(0.25, peak - 1 + 0.2)};
    scales->lowest_cut = lowest_cut(trial, peak);
    lay_grid(loop, scales);
    return fit_model(trial, scales);
}

nnl_status nnl_nn_pid_scales(const nnl_design *task, const nnl_pid *pid, size_t loop,
                             nnl_nn_pid_loop *scales, nnl_error *err) {
    /* Gains that do not settle the nominal loop can still be learned from, if these multiples do.
     */
    static const double factors[] = {1, 0.5, 0.2, 2};
    /* Off the middle first, where friction and odd powers make a plant unlike itself. */
    static const double places[] = {0.75, 0.5, 0};
    const nnl_pid_loop *own = &pid->loops[loop];
    const nnl_actuator *actuator = &task->rig->actuators[own->input];
    const char *output = nnl_layout_output(task->layout, own->output)->name;
    if (stiffness(own, 1) == 0) {
        return NNL_FAIL(err, task->node->at,
                        "nn_pid multiplies its starting gains, and those for %s are all 0; give "
                        "one, or leave %s out of pairs",
                        output, output);
    }
    choose_output_scales(task, own, scales);
    const double load = 0.02 * fmin(scales->y_span * stiffness(own, 10 * own->sample_time),
                                    (actuator->max - actuator->min) / 2);
    const size_t signal = task->layout->outputs[own->output];
    const double lost =
        1000 * (scales->y_span + fabs(task->rig->initial[signal] - scales->y_centre) +
                fabs(task->rig->plant->operating_point.signals[signal] - scales->y_centre));
    for (size_t i = 0; i < NNL_COUNT(factors) * NNL_COUNT(places); i++) {
        const nnl_trial trial = {.task = task,
                                 .pid = pid,
                                 .loop = loop,
                                 .factor = factors[i / NNL_COUNT(places)],
                                 .place = places[i % NNL_COUNT(places)],
                                 .load = load,
                                 .lost = lost};
        if (learn_from_trials(trial, scales)) {
            nnl_design_note(task, nnl_format(task->arena,
                                             "%s: the nominal loop counters a load in %.0f samples "
                                             "at %g times the starting gains; learns every %zu, "
                                             "from errors above %.3g",
                                             output, scales->response, trial.factor, scales->stride,
                                             scales->noise / sqrt((double)scales->stride)));
            return NNL_OK;
        }
    }
    return NNL_FAIL(
        err, task->node->at,
        "nn_pid improves gains that work, but neither these nor 0.2 to 2 times them "
        "hold %s of the nominal plant at any level of its reference that was tried; check their "
        "sign and the actuator's limits, and try them with type: pid",
        output);
}
