#include "controllers/nn_str/survey.h"

#include "controllers/step/nn_str.h"
#include "core/system/equilibrium.h"

enum { MOST_STATES = 100, MOST_TRIED = 3 };

/* The plant about one point. */
typedef struct {
    nnl_point point;
    nnl_linear system;
    nnl_arx model;
} local_model;

static double start_of(const nnl_design *task, size_t output) {
    return task->rig->initial[task->layout->outputs[output]];
}

/* The point a share of the way through each reference's range. False if the plant cannot rest
 * there. */
static bool rest_within_references(const nnl_design *task, double share, nnl_point *point) {
    const nnl_rig *rig = task->rig;
    const nnl_layout *layout = task->layout;
    double *fixed = NNL_NEW(task->arena, double, layout->n_signals + layout->n_inputs);
    nnl_range *ranges = NNL_NEW(task->arena, nnl_range, layout->n_inputs);
    *point = nnl_point_copy(layout, rig->plant->operating_point, task->arena);
    for (size_t i = 0; i < layout->n_signals + layout->n_inputs; i++) {
        fixed[i] = NAN;
    }
    for (size_t i = 0; !rig->plant->at_rest && i < layout->n_signals; i++) {
        point->signals[i] = rig->initial[i];
    }
    for (size_t i = 0; i < layout->n_outputs; i++) {
        const nnl_range range = rig->references[i].range;
        fixed[layout->outputs[i]] = range.low + share * (range.high - range.low);
    }
    for (size_t i = 0; i < layout->n_inputs; i++) {
        ranges[i] = (nnl_range){rig->actuators[i].min, rig->actuators[i].max};
    }
    return nnl_equilibrium_find(rig->plant, fixed, ranges, *point, task->arena);
}

/* The last resort: the initial state, with each input a share of the way through its range. */
static nnl_point initial_point(const nnl_design *task, double share) {
    const nnl_rig *rig = task->rig;
    const nnl_point point = nnl_point_copy(task->layout, rig->plant->operating_point, task->arena);
    for (size_t i = 0; i < task->layout->n_states; i++) {
        point.signals[i] = rig->initial[i];
    }
    for (size_t i = 0; i < task->layout->n_inputs; i++) {
        const nnl_actuator *actuator = &rig->actuators[i];
        if (isfinite(actuator->max - actuator->min)) {
            point.inputs[i] = actuator->min + share * (actuator->max - actuator->min);
        }
    }
    nnl_nominal_complete(rig->plant, point, task->arena);
    return point;
}

/* False where a slope is not finite, or no input moves some output. */
static bool linearise(const nnl_design *task, const double *delays, local_model *local) {
    const nnl_linear system = nnl_nominal_linearise(task->rig->plant, local->point, task->arena);
    if (!nnl_matrix_is_finite(system.a) || !nnl_matrix_is_finite(system.b) ||
        !nnl_matrix_is_finite(system.c) || !nnl_matrix_is_finite(system.d)) {
        return false;
    }
    local->system = system;
    local->model = nnl_arx_from_linear(&system, task->rig->sample_time, delays, task->arena);
    const nnl_matrix b = local->model.b;
    bool is_usable = nnl_matrix_is_finite(local->model.a) && nnl_matrix_is_finite(b);
    for (size_t i = 0; i < b.rows; i++) {
        is_usable = is_usable && nnl_matrix_size((nnl_matrix){1, b.columns, nnl_row(b, i)}) > 0;
    }
    return is_usable;
}

static size_t linearise_widely(const nnl_design *task, const double *delays, local_model *found) {
    static const double shares[] = {0.5, 0.85, 0.15};
    const nnl_nominal *plant = task->rig->plant;
    size_t count = 0;
    for (size_t i = 0; i < NNL_COUNT(shares); i++) {
        count += rest_within_references(task, shares[i], &found[count].point) &&
                 linearise(task, delays, &found[count]);
    }
    if (count == 0 && plant->at_rest) {
        found[0].point = plant->operating_point;
        count += linearise(task, delays, found);
    }
    for (size_t i = 0; count == 0 && i < NNL_COUNT(shares); i++) {
        found[0].point = initial_point(task, shares[i]);
        count += linearise(task, delays, found);
    }
    return count;
}

/* The first, unless its gain is far below another's. */
static const local_model *most_typical(const local_model *found, size_t count) {
    const local_model *best = found;
    for (size_t i = 1; i < count; i++) {
        if (nnl_matrix_size(found[i].model.b) > 4 * nnl_matrix_size(best->model.b)) {
            best = &found[i];
        }
    }
    return best;
}

/* Room for every one of them: a term that vanishes at one point may not at the next. */
static nnl_arx_orders covering_orders(const local_model *found, size_t count,
                                      nnl_arx_orders given) {
    nnl_arx_orders orders = found->model.orders;
    size_t end = orders.nk + orders.nb;
    for (size_t i = 1; i < count; i++) {
        const nnl_arx_orders own = found[i].model.orders;
        orders.na = own.na > orders.na ? own.na : orders.na;
        orders.nk = own.nk < orders.nk ? own.nk : orders.nk;
        end = own.nk + own.nb > end ? own.nk + own.nb : end;
    }
    orders.nk = given.nk ? given.nk : orders.nk;
    orders.nb = end > orders.nk ? end - orders.nk : 1;
    if (orders.na > NNL_STR_MOST_NA) {
        orders.na = orders.nb = NNL_STR_MOST_NA / 2;
    }
    orders.na = given.na ? given.na : orders.na;
    orders.nb = given.nb ? given.nb : orders.nb;
    return orders;
}

/* Of a sampled system's poles, in samples. */
typedef struct {
    double slowest;  /* time constant, integrators apart */
    double unstable; /* the largest real pole, less 1; 0 if none is above 1 */
    bool integrates;
} pole_summary;

static pole_summary summarise_poles(nnl_matrix a, double longest, nnl_arena *arena) {
    const nnl_matrix poles = nnl_matrix_eigenvalues(a, arena);
    pole_summary summary = {0};
    for (size_t i = 0; i < poles.rows; i++) {
        const double *z = nnl_row(poles, i);
        const double time = 1 / hypot(log(hypot(z[0], z[1])), atan2(z[1], z[0]));
        if (time > longest) {
            summary.integrates = true;
        } else {
            summary.slowest = fmax(summary.slowest, time);
            summary.unstable = z[1] == 0 ? fmax(summary.unstable, z[0] - 1) : summary.unstable;
        }
    }
    return summary;
}

/* A real unstable zero below twice an unstable pole forces a sensitivity peak above 3, as
 * |z + p| / |z - p|, or an unstable controller. */
static bool has_zero_near_unstable_pole(const nnl_arx *model, double pole) {
    double first = 0;
    for (int i = 1; i <= 200; i++) {
        const double z = 1 + pole * i / 100;
        double num = 0;
        for (size_t l = 0; l < model->b.columns; l++) {
            num = num * z + model->b.values[l];
        }
        first = i == 1 ? num : first;
        if (num * first < 0) {
            return true;
        }
    }
    return false;
}

/* How far each input moves each output within `samples`, at the most. */
static nnl_matrix reach_within(const nnl_linear *sampled, double samples, nnl_arena *arena) {
    return nnl_linear_gain_at(sampled, 1 / samples, arena);
}

/* For an output that is only to be held: a guess at how far it will stray. */
static double scale_when_held(const nnl_design *task, size_t output, nnl_matrix reach) {
    const nnl_rig *rig = task->rig;
    const size_t signal = task->layout->outputs[output];
    double scale = 0;
    for (size_t j = 0; j < reach.columns; j++) {
        const double range = rig->actuators[j].max - rig->actuators[j].min;
        const double effect = 0.1 * range * fabs(nnl_row(reach, output)[j]);
        scale = isfinite(effect) ? fmax(scale, effect) : scale;
    }
    const double guesses[] = {
        0.1 * (rig->limits[signal].high - rig->limits[signal].low), scale,
        0.1 * fabs(start_of(task, output)), 100 * rig->sensors[signal].noise,
        nnl_matrix_size((nnl_matrix){1, reach.columns, nnl_row(reach, output)})};
    for (size_t i = 0; i < NNL_COUNT(guesses); i++) {
        if (guesses[i] > 0 && isfinite(guesses[i])) {
            return guesses[i];
        }
    }
    return 1;
}

/* An output's scale is at least what moving another across its own must do to it. */
static void widen_for_coupling(nnl_matrix reach, double *scale) {
    for (size_t i = 0; i < reach.rows; i++) {
        for (size_t other = 0; other < reach.rows; other++) {
            double least = INFINITY;
            for (size_t j = 0; j < reach.columns; j++) {
                least = fmin(least, fabs(nnl_row(reach, i)[j] / nnl_row(reach, other)[j]));
            }
            scale[i] = isfinite(least) ? fmax(scale[i], least * scale[other]) : scale[i];
        }
    }
}

static void measure_ranges(const nnl_design *task, nnl_matrix reach, nnl_str_survey *survey) {
    const size_t p = task->layout->n_outputs;
    survey->centre = NNL_NEW(task->arena, double, p);
    survey->scale = NNL_NEW(task->arena, double, p);
    for (size_t i = 0; i < p; i++) {
        const nnl_reference_info *reference = &task->rig->references[i];
        const double gain = reference->model ? reference->model->filter.gain : 1;
        const double ends[] = {gain * reference->range.low, gain * reference->range.high};
        const double low = fmin(start_of(task, i), fmin(ends[0], ends[1]));
        const double high = fmax(start_of(task, i), fmax(ends[0], ends[1]));
        const double noise = task->rig->sensors[task->layout->outputs[i]].noise;
        survey->centre[i] = (low + high) / 2;
        survey->scale[i] =
            high - low > 1e-6 * fabs(high) ? (high - low) / 2 : scale_when_held(task, i, reach);
        survey->scale[i] = fmax(survey->scale[i], 5 * noise);
    }
    widen_for_coupling(reach, survey->scale);
}

static double slowest_model(const nnl_design *task) {
    double slowest = 0;
    for (size_t i = 0; i < task->layout->n_outputs; i++) {
        const nnl_reference_model *model = task->rig->references[i].model;
        if (model && model->filter.order > 0) {
            const size_t n = model->filter.order;
            const nnl_matrix a = {n, n, NNL_COPY(task->arena, double, model->filter.a, n *n)};
            slowest = fmax(slowest, summarise_poles(a, INFINITY, task->arena).slowest);
        }
    }
    return slowest;
}

/* An integrator has no pace of its own: take the time in which half of the inputs' room carries
 * the outputs across their scales, or `otherwise` without limits. */
static double travel_time(const nnl_design *task, const nnl_linear *sampled, const double *scale,
                          double otherwise, double longest) {
    double samples = 1;
    while (samples < longest) {
        const nnl_matrix reach = reach_within(sampled, samples, task->arena);
        double least = INFINITY;
        for (size_t i = 0; i < reach.rows; i++) {
            double travel = 0;
            for (size_t j = 0; j < reach.columns; j++) {
                const nnl_actuator *actuator = &task->rig->actuators[j];
                travel += fabs(nnl_row(reach, i)[j]) * (actuator->max - actuator->min) / 4;
            }
            if (!isfinite(travel)) {
                return otherwise;
            }
            least = fmin(least, travel / scale[i]);
        }
        if (least >= 1) {
            break;
        }
        samples *= 1.3;
    }
    return samples;
}

static nnl_status check_sizes(const nnl_design *task, double **delays, nnl_error *err) {
    const nnl_layout *layout = task->layout;
    const nnl_rig *rig = task->rig;
    if (layout->n_outputs > layout->n_inputs) {
        return NNL_FAIL(
            err, task->node->at,
            "nn_str needs an input for each output, and the plant has %zu for %zu; list "
            "fewer plant.outputs, or use lqr",
            layout->n_inputs, layout->n_outputs);
    }
    if (layout->n_inputs > NNL_STR_MOST_SIGNALS || layout->n_states > MOST_STATES) {
        return NNL_FAIL(err, task->node->at,
                        "nn_str takes at most %d inputs and %d states; use pid or lqr",
                        NNL_STR_MOST_SIGNALS, MOST_STATES);
    }
    double sensing = 0;
    for (size_t i = 0; i < layout->n_outputs; i++) {
        sensing += rig->sensors[layout->outputs[i]].delay / (double)layout->n_outputs;
    }
    *delays = NNL_NEW(task->arena, double, layout->n_inputs);
    for (size_t i = 0; i < layout->n_inputs; i++) {
        (*delays)[i] = (rig->actuators[i].delay + sensing) / rig->sample_time;
        if ((*delays)[i] >= NNL_STR_MOST_NK) {
            return NNL_FAIL(err, task->node->at,
                            "nn_str predicts across fewer than %d samples of dead time, and there "
                            "are %.0f; lengthen sample_time",
                            NNL_STR_MOST_NK, (*delays)[i]);
        }
    }
    return NNL_OK;
}

nnl_status nnl_str_survey_plant(const nnl_design *task, nnl_arx_orders given,
                                nnl_str_survey *survey, nnl_error *err) {
    const nnl_rig *rig = task->rig;
    double *delays = nullptr;
    local_model found[MOST_TRIED];
    NNL_TRY(check_sizes(task, &delays, err));
    const size_t count = linearise_widely(task, delays, found);
    if (count == 0) {
        return NNL_FAIL(
            err, task->node->at,
            "nn_str finds no point, in the reference's range or at the start, where the "
            "inputs move every output; give plant.operating_point, as in {%s: 1}",
            nnl_layout_output(task->layout, 0)->name);
    }
    const local_model *local = most_typical(found, count);
    const nnl_linear sampled = nnl_linear_sampled(&local->system, rig->sample_time, task->arena);
    const double run = rig->duration / rig->sample_time;
    const pole_summary poles = summarise_poles(sampled.a, fmax(run, 100), task->arena);
    if (task->layout->n_inputs == 1 && poles.unstable > 0 &&
        has_zero_near_unstable_pole(&local->model, poles.unstable)) {
        return NNL_FAIL(err, task->node->at,
                        "nn_str reads only '%s', and from there the plant has an unstable zero too "
                        "near or below its unstable pole for any such loop to be robust; feed back "
                        "the states with lqr, or with nn_mrac over an lqr baseline",
                        nnl_layout_output(task->layout, 0)->name);
    }
    const nnl_arx_orders orders = covering_orders(found, count, given);
    if (orders.nb > NNL_STR_MOST_NB) {
        return NNL_FAIL(err, task->node->at,
                        "nn_str keeps at most %d past inputs, and this plant's delays call for "
                        "%zu; lengthen sample_time",
                        NNL_STR_MOST_NB, orders.nb);
    }
    const double longest = fmax(run / 10, 10);
    *survey = (nnl_str_survey){.point = local->point, .model_time = slowest_model(task)};
    survey->plant_time = nnl_clamp(poles.slowest, 1, longest);
    measure_ranges(task, reach_within(&sampled, 1.37 * survey->plant_time, task->arena), survey);
    if (poles.integrates) {
        const double otherwise = survey->model_time > 0 ? survey->model_time : run / 100;
        survey->plant_time = fmax(survey->plant_time,
                                  travel_time(task, &sampled, survey->scale, otherwise, longest));
    }
    survey->model = nnl_arx_with_orders(&local->model, orders, survey->plant_time, task->arena);
    return NNL_OK;
}
