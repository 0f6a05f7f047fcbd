#include "controllers/pid_tuning/survey.h"

#include "controllers/rehearsal.h"
#include "core/system/equilibrium.h"

static constexpr double LOAD_SHARE = 0.2; /* of U */
static constexpr double RANGE_SHARE =
    0.025; /* of the actuator's range, below which U does not fall */

static size_t signal_of(const nnl_tuning_brief *brief, size_t loop) {
    return brief->rig->plant->layout->outputs[brief->loops[loop].output];
}

/* Of the set point, which a reference model's gain scales. */
static nnl_range range_of(const nnl_tuning_brief *brief, size_t loop) {
    const nnl_reference_info *reference = &brief->rig->references[brief->loops[loop].output];
    const double gain = reference->model ? reference->model->filter.gain : 1;
    const double ends[] = {gain * reference->range.low, gain * reference->range.high};
    return (nnl_range){fmin(ends[0], ends[1]), fmax(ends[0], ends[1])};
}

static bool is_alike(const nnl_response *a, const nnl_response *b, size_t n_loops) {
    if (a->count != b->count || a->n_unstable != b->n_unstable) {
        return false;
    }
    for (size_t k = 0; k < a->count; k++) {
        for (size_t i = 0; i < n_loops * n_loops; i++) {
            if (cabs(a->at[k].plant[i] - b->at[k].plant[i]) > 0.01 * cabs(a->at[k].plant[i])) {
                return false;
            }
        }
    }
    return true;
}

bool nnl_tuning_add_model(const nnl_tuning_brief *brief, const nnl_linear *system,
                          nnl_tuning_models *models) {
    const nnl_response response = nnl_response_of(brief, system);
    bool is_new = response.count > 0;
    for (size_t i = 0; i < models->count; i++) {
        is_new = is_new && !is_alike(&response, &models->responses[i], brief->n_loops);
    }
    if (is_new) {
        models->responses[models->count++] = response;
    }
    return is_new;
}

static void add_point(const nnl_tuning_brief *brief, nnl_point point, nnl_tuning_models *models) {
    const nnl_linear system = nnl_nominal_linearise(brief->rig->plant, point, brief->arena);
    nnl_tuning_add_model(brief, &system, models);
}

/* Where the plant rests with each set point at `place`, from 0 to 1, in its range. */
static bool find_rest(const nnl_tuning_brief *brief, double place, nnl_point *point) {
    const nnl_rig *rig = brief->rig;
    const nnl_layout *layout = rig->plant->layout;
    double *fixed = NNL_NEW(brief->arena, double, layout->n_signals + layout->n_inputs);
    double *fixed_inputs = fixed + layout->n_signals;
    nnl_range *ranges = NNL_NEW(brief->arena, nnl_range, layout->n_inputs);
    for (size_t i = 0; i < layout->n_signals; i++) {
        fixed[i] = NAN;
    }
    for (size_t i = 0; i < layout->n_inputs; i++) {
        fixed_inputs[i] = rig->plant->operating_point.inputs[i];
        ranges[i] = (nnl_range){rig->actuators[i].min, rig->actuators[i].max};
    }
    for (size_t i = 0; i < brief->n_loops; i++) {
        const nnl_range range = range_of(brief, i);
        fixed[signal_of(brief, i)] = range.low + place * (range.high - range.low);
        fixed_inputs[brief->loops[i].input] = NAN;
    }
    *point = nnl_point_copy(layout, nnl_rehearsal_home(rig), brief->arena);
    bool found = nnl_equilibrium_find(rig->plant, fixed, ranges, *point, brief->arena);
    for (size_t i = 0; i < brief->n_loops; i++) {
        const size_t input = brief->loops[i].input;
        found &=
            point->inputs[input] >= ranges[input].low && point->inputs[input] <= ranges[input].high;
    }
    return found;
}

/* For a plant with no rest in the range, or no slope there, as with u^3 at 0. */
static void add_home(const nnl_tuning_brief *brief, nnl_tuning_models *models) {
    const nnl_rig *rig = brief->rig;
    const nnl_point home =
        nnl_point_copy(rig->plant->layout, nnl_rehearsal_home(rig), brief->arena);
    add_point(brief, home, models);
    for (size_t i = 0; i < brief->n_loops; i++) {
        const nnl_actuator *actuator = &rig->actuators[brief->loops[i].input];
        double *input = &home.inputs[brief->loops[i].input];
        *input = isfinite(actuator->max) ? (*input + actuator->max) / 2 : *input + 1;
    }
    if (models->count == 0) {
        add_point(brief, home, models);
    }
}

/* A set point that stays put is tried with small steps only, so that loads count as much. True if
 * the span is the scenario's own. */
static bool choose_levels(const nnl_tuning_brief *brief, size_t loop) {
    const nnl_sensor *sensor = &brief->rig->sensors[signal_of(brief, loop)];
    const double start = brief->rig->initial[signal_of(brief, loop)];
    const nnl_range range = range_of(brief, loop);
    const double tiny = 1e-9 * fabs(range.high);
    nnl_tuning_scales *scales = &brief->scales[loop];
    scales->noise = nnl_sensor_deviation(sensor);
    if (range.high - range.low > tiny) {
        const bool goes_up = range.high - start >= start - range.low;
        scales->y_span = range.high - range.low;
        scales->levels[goes_up] = range.low;
        scales->levels[!goes_up] = range.high;
        return true;
    }
    const double offset = nnl_difference(start, range.low, brief->loops[loop].is_angle);
    const bool is_off = fabs(offset) > fmax(tiny, 10 * scales->noise);
    const double small = scales->noise > 0 ? 300 * scales->noise : 1e-3 * fabs(range.low);
    scales->y_span = is_off ? fabs(offset) : small > 0 ? small : 1e-3;
    scales->levels[0] = range.low;
    scales->levels[1] = range.low + copysign(LOAD_SHARE * scales->y_span, offset);
    return is_off;
}

/* U is what moves the output by Y: at rest, or within the run if the plant is slower than that. */
static void choose_scales(const nnl_tuning_brief *brief, size_t loop,
                          const nnl_tuning_models *models, nnl_range resting) {
    const nnl_rig *rig = brief->rig;
    const nnl_actuator *actuator = &rig->actuators[brief->loops[loop].input];
    const double room = actuator->max - actuator->min;
    const bool is_given = choose_levels(brief, loop);
    nnl_tuning_scales *scales = &brief->scales[loop];
    double gain = 0;
    for (size_t i = 0; i < models->count; i++) {
        const double angle = fmin(4 * NNL_PI * rig->sample_time / rig->duration, 0.3);
        const nnl_frequency *at = nnl_response_near(&models->responses[i], angle);
        gain = fmax(gain, cabs(at->plant[loop * (brief->n_loops + 1)]));
    }
    scales->u_span = fmin(fmax(scales->y_span / gain, resting.high - resting.low), room);
    if (is_given && isfinite(room)) {
        scales->u_span = fmax(scales->u_span, RANGE_SHARE * room);
    }
    /* The load is one that leaves the actuator room to counter it. */
    const bool has_room_above = actuator->max - resting.high >= resting.low - actuator->min;
    scales->load = (has_room_above ? -1 : 1) * LOAD_SHARE * fmin(scales->u_span, room / 2);
}

nnl_tuning_models nnl_tuning_survey(const nnl_tuning_brief *brief) {
    static const double places[] = {0.5, 0, 1};
    nnl_tuning_models models = {0};
    nnl_range *resting = NNL_NEW(brief->arena, nnl_range, brief->n_loops);
    for (size_t i = 0; i < brief->n_loops; i++) {
        resting[i] = (nnl_range){NAN, NAN};
    }
    for (size_t k = 0; k < NNL_COUNT(places); k++) {
        nnl_point point;
        if (!find_rest(brief, places[k], &point)) {
            continue;
        }
        add_point(brief, point, &models);
        for (size_t i = 0; i < brief->n_loops; i++) {
            const double input = point.inputs[brief->loops[i].input];
            resting[i] = nnl_range_with(resting[i], input);
        }
    }
    if (models.count == 0) {
        add_home(brief, &models);
    }
    for (size_t i = 0; models.count > 0 && i < brief->n_loops; i++) {
        choose_scales(brief, i, &models, resting[i]);
    }
    return models;
}
