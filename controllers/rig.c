#include "controllers/rig.h"

enum { LONGEST_SETTLING = 20000 };

double nnl_longest_dead_time(const nnl_rig *rig) {
    const nnl_layout *layout = rig->plant->layout;
    double before = 0;
    double after = 0;
    for (size_t i = 0; i < layout->n_inputs; i++) {
        before = fmax(before, rig->actuators[i].delay);
    }
    for (size_t o = 0; o < layout->n_outputs; o++) {
        after = fmax(after, rig->sensors[layout->outputs[o]].delay);
    }
    return (before + after) / rig->sample_time;
}

double nnl_model_settling(const nnl_rig *rig) {
    size_t longest = 0;
    for (size_t o = 0; o < rig->plant->layout->n_outputs; o++) {
        const nnl_reference_model *model = rig->references[o].model;
        double state[NNL_FILTER_MOST_ORDER] = {0};
        for (size_t k = 0; model && k < LONGEST_SETTLING && k < 100 + 3 * longest; k++) {
            const double output = nnl_filter_output(&model->filter, state, 1);
            longest = fabs(output / model->filter.gain - 1) > 0.01 && k > longest ? k : longest;
            nnl_filter_advance(&model->filter, state, 1);
        }
    }
    return (double)longest;
}

nnl_range nnl_working_range(const nnl_rig *rig, size_t output) {
    const size_t signal = rig->plant->layout->outputs[output];
    const nnl_reference_info *reference = &rig->references[output];
    const nnl_sensor *sensor = &rig->sensors[signal];
    const double gain = reference->model ? reference->model->filter.gain : 1;
    const double ends[] = {gain * reference->range.low, gain * reference->range.high};
    const double low = fmin(fmin(ends[0], ends[1]), rig->initial[signal]);
    const double high = fmax(fmax(ends[0], ends[1]), rig->initial[signal]);
    const double middle = (low + high) / 2;
    const double allowed = rig->limits[signal].high - rig->limits[signal].low;
    const double usual = fmin(allowed / 4, fabs(middle) > 1e-9 ? fabs(middle) / 10 : 1);
    const double width = high - low > 1e-3 * usual ? high - low : usual;
    const double half = nnl_max(width, 20 * nnl_sensor_deviation(sensor)) / 2;
    return (nnl_range){middle - half, middle + half};
}

double *nnl_working_spans(const nnl_rig *rig, nnl_arena *arena) {
    double *spans = NNL_NEW(arena, double, rig->plant->layout->n_outputs);
    for (size_t o = 0; o < rig->plant->layout->n_outputs; o++) {
        const nnl_range range = nnl_working_range(rig, o);
        spans[o] = range.high - range.low;
    }
    return spans;
}
