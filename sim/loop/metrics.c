#include "sim/loop/metrics.h"

#include "core/text.h"

size_t nnl_metrics_count(const nnl_scenario *scenario) {
    return nnl_input_metric(scenario, scenario->plant.layout.n_inputs, 0);
}

nnl_metric_info nnl_metric_describe(const nnl_scenario *scenario, size_t index) {
    static const char *const of_outputs[NNL_OUTPUT_METRICS] = {
        "iae",       "ise",           "itae",      "rmse",       "max_error",
        "rise_time", "settling_time", "overshoot", "undershoot", "peak_time"};
    static const char *const of_inputs[NNL_INPUT_METRICS] = {"rms", "activity", "saturated"};
    const nnl_layout *layout = &scenario->plant.layout;
    const size_t first_of_inputs = nnl_input_metric(scenario, 0, 0);
    if (index < first_of_inputs) {
        return (nnl_metric_info){layout->signals[scenario->scored[index / NNL_OUTPUT_METRICS]].name,
                                 of_outputs[index % NNL_OUTPUT_METRICS], false};
    }
    index -= first_of_inputs;
    return (nnl_metric_info){layout->inputs[index / NNL_INPUT_METRICS].name,
                             of_inputs[index % NNL_INPUT_METRICS], true};
}

const char *nnl_metric_name(const nnl_scenario *scenario, size_t index, nnl_arena *arena) {
    const nnl_metric_info metric = nnl_metric_describe(scenario, index);
    return nnl_format(arena, "%s.%s", metric.signal, metric.name);
}

nnl_scorer nnl_scorer_new(const nnl_block *block) {
    const nnl_scenario *scenario = block->scenario;
    const nnl_scorer self = {
        .block = block,
        .sums = nnl_block_rows(block, nnl_metrics_count(scenario)),
        .centres = nnl_block_rows(block, scenario->n_scored),
        .last_inputs = nnl_block_rows(block, block->layout->n_inputs),
        .steps = NNL_NEW(block->arena, nnl_steps *, block->layout->n_outputs),
    };
    for (size_t i = 0; i < scenario->n_scored; i++) {
        nnl_lanes_fill(block->width, scenario->nominal.operating_point.signals[scenario->scored[i]],
                       self.centres + i * block->width);
    }
    for (size_t i = 0; i < block->layout->n_outputs; i++) {
        self.steps[i] = nnl_steps_new(block, i);
    }
    return self;
}

/* `weight` is 0 on the last row, which ends the run rather than starting a sample. */
NNL_INLINE void add_errors(size_t width, const nnl_scorer *self, size_t scored, double weight) {
    const nnl_block *block = self->block;
    const size_t signal = block->scenario->scored[scored];
    const double *values = block->values + signal * width;
    const double *targets =
        (scored < block->layout->n_outputs ? block->targets : self->centres) + scored * width;
    const double age = (double)(block->row - block->scenario->first_scored) * block->clock.period;
    double *sums = self->sums + nnl_output_metric(scored, 0) * width;
    double errors[NNL_LANES];
    NNL_EACH_LANE (lane, width) {
        errors[lane] = targets[lane] - values[lane];
    }
    for (size_t lane = 0; block->layout->signals[signal].is_angle && lane < width; lane++) {
        errors[lane] = nnl_wrap(errors[lane]);
    }
    NNL_EACH_LANE (lane, width) {
        const double size = fabs(errors[lane]);
        sums[NNL_IAE * width + lane] += weight * size;
        sums[NNL_ISE * width + lane] += weight * size * size;
        sums[NNL_ITAE * width + lane] += weight * age * size;
        sums[NNL_MAX_ERROR * width + lane] =
            nnl_max(sums[NNL_MAX_ERROR * width + lane], weight * size);
    }
}

NNL_INLINE void add_input(size_t width, const nnl_scorer *self, size_t input, double weight) {
    const nnl_block *block = self->block;
    const double *applied = block->applied + input * width;
    const double *saturated = block->saturated + input * width;
    const double has_last = block->row > block->scenario->first_scored;
    double *last = self->last_inputs + input * width;
    double *sums = self->sums + nnl_input_metric(block->scenario, input, 0) * width;
    NNL_EACH_LANE (lane, width) {
        sums[NNL_RMS * width + lane] += weight * applied[lane] * applied[lane];
        sums[NNL_ACTIVITY * width + lane] += has_last * fabs(applied[lane] - last[lane]);
        sums[NNL_SATURATED * width + lane] += weight * saturated[lane];
        last[lane] = applied[lane];
    }
}

NNL_INLINE void add_row(size_t width, const nnl_scorer *self) {
    const nnl_block *block = self->block;
    const double weight = block->row < block->clock.last;
    for (size_t i = 0; i < block->scenario->n_scored; i++) {
        add_errors(width, self, i, weight);
    }
    for (size_t i = 0; i < block->layout->n_inputs; i++) {
        add_input(width, self, i, weight);
    }
}

NNL_CLONED void nnl_scorer_add(const nnl_scorer *self) {
    const nnl_block *block = self->block;
    for (size_t i = 0; i < block->layout->n_outputs; i++) {
        nnl_steps_add(self->steps[i]);
    }
    if (block->row >= block->scenario->first_scored) {
        NNL_AT_WIDTH(block->width, add_row, self);
    }
}

void nnl_scorer_finish(const nnl_scorer *self, size_t lane, double *metrics) {
    const nnl_block *block = self->block;
    const nnl_scenario *scenario = block->scenario;
    const double rows = (double)(block->clock.last - scenario->first_scored);
    nnl_lane_get(block->width, lane, nnl_metrics_count(scenario), self->sums, metrics);
    for (size_t i = 0; i < scenario->n_scored; i++) {
        double *own = metrics + nnl_output_metric(i, 0);
        const nnl_step_metrics step = i < block->layout->n_outputs
                                          ? nnl_steps_metrics(self->steps[i], lane)
                                          : nnl_step_response_metrics(&(nnl_step_response){0});
        own[NNL_RMSE] = sqrt(own[NNL_ISE] / rows);
        own[NNL_IAE] *= block->clock.period;
        own[NNL_ISE] *= block->clock.period;
        own[NNL_ITAE] *= block->clock.period;
        own[NNL_RISE_TIME] = step.rise_time;
        own[NNL_SETTLING_TIME] = step.settling_time;
        own[NNL_OVERSHOOT] = step.overshoot;
        own[NNL_UNDERSHOOT] = step.undershoot;
        own[NNL_PEAK_TIME] = step.peak_time;
    }
    for (size_t i = 0; i < block->layout->n_inputs; i++) {
        double *own = metrics + nnl_input_metric(scenario, i, 0);
        own[NNL_RMS] = sqrt(own[NNL_RMS] / rows);
        own[NNL_ACTIVITY] /= rows;
        own[NNL_SATURATED] /= rows;
    }
}
