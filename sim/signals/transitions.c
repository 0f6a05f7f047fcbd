/* Signals that happen once: step, pulse and ramp. */
#include "sim/signals/knots.h"

typedef struct {
    double at, from, to;
} step;

static const nnl_param step_params[] = {
    NNL_REAL(step, at, 0, NNL_NONNEGATIVE, "time", "When it steps"),
    NNL_REAL(step, from, NNL_AUTO, NNL_ANY, "", "The value before" NNL_CENTRE_HELP),
    NNL_REAL(step, to, NNL_AUTO, NNL_ANY, "", "The value after; default: from + 1"),
    {0},
};

static nnl_status build_step(void *settings, const nnl_signal_task *task, nnl_error *err) {
    const step *self = settings;
    (void)err;
    const double from = nnl_signal_or_centre(task, self->from);
    const double times[] = {self->at, self->at};
    const double values[] = {from, isnan(self->to) ? from + 1 : self->to};
    nnl_signal_add_knots(task, (nnl_knots){times, values, 2, false});
    return NNL_OK;
}

const nnl_signal_type nnl_signal_step = {
    {"step", "One jump", step_params, sizeof(step)},
    build_step,
};

typedef struct {
    double at, width, height, offset;
} pulse;

static const nnl_param pulse_params[] = {
    NNL_REAL(pulse, at, 0, NNL_NONNEGATIVE, "time", "When it starts"),
    NNL_REAL(pulse, width, NNL_REQUIRED, NNL_POSITIVE, "time", "How long it lasts"),
    NNL_REAL(pulse, height, 1, NNL_ANY, "", "Above the offset"),
    NNL_REAL(pulse, offset, NNL_AUTO, NNL_ANY, "", "The value before and after" NNL_CENTRE_HELP),
    {0},
};

static nnl_status build_pulse(void *settings, const nnl_signal_task *task, nnl_error *err) {
    const pulse *self = settings;
    const double least = 100 * task->use.clock->slack;
    if (self->width < least) {
        return NNL_FAIL(err, nnl_node_where(task->node, "width"),
                        "the clock cannot resolve a pulse this short; make it at least %.2g wide",
                        least);
    }
    const double offset = nnl_signal_or_centre(task, self->offset);
    const double times[] = {self->at, self->at, self->at + self->width};
    const double values[] = {offset, offset + self->height, offset};
    nnl_signal_add_knots(task, (nnl_knots){times, values, 3, false});
    return NNL_OK;
}

const nnl_signal_type nnl_signal_pulse = {
    {"pulse", "One rectangular pulse", pulse_params, sizeof(pulse)},
    build_pulse,
};

typedef struct {
    double at, from, to, slope, duration;
} ramp;

static const nnl_param ramp_params[] = {
    NNL_REAL(ramp, at, 0, NNL_NONNEGATIVE, "time", "When it starts"),
    NNL_REAL(ramp, from, NNL_AUTO, NNL_ANY, "", "The value before" NNL_CENTRE_HELP),
    NNL_REAL(ramp, to, NNL_AUTO, NNL_ANY, "", "The value after"),
    NNL_REAL(ramp, slope, NNL_AUTO, NNL_ANY, "1/time", "Its rate; 1 unless 'to' is given"),
    NNL_REAL(ramp, duration, NNL_AUTO, NNL_POSITIVE, "time",
             "How long it takes; default: as to and slope imply, or until the run ends"),
    {0},
};

static nnl_status build_ramp(void *settings, const nnl_signal_task *task, nnl_error *err) {
    const ramp *self = settings;
    const double from = nnl_signal_or_centre(task, self->from);
    const double implied = (self->to - from) / self->slope;
    const bool has_both = !isnan(self->to) && !isnan(self->slope);
    if (has_both && (!isnan(self->duration) || !(implied >= 0) || isinf(implied))) {
        return NNL_FAIL(err, task->node->at,
                        "a ramp takes at most two of to, slope and duration, and its slope must "
                        "lead from 'from' towards 'to'");
    }
    const double left = nnl_max(nnl_clock_end(task->use.clock) - self->at, task->use.clock->period);
    const double duration = has_both ? implied : isnan(self->duration) ? left : self->duration;
    const double slope = isnan(self->slope) ? 1 : self->slope;
    const double times[] = {self->at, self->at + duration};
    const double values[] = {from, isnan(self->to) ? from + slope * duration : self->to};
    nnl_signal_add_knots(task, (nnl_knots){times, values, 2, true});
    return NNL_OK;
}

const nnl_signal_type nnl_signal_ramp = {
    {"ramp", "A straight rise or fall", ramp_params, sizeof(ramp)},
    build_ramp,
};
