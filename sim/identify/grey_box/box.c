#include "sim/identify/grey_box/box.h"

#include "core/lanes.h"
#include "core/text.h"

enum { MOST_STATES = 50 };

static constexpr double TOLERANCE = 1e-8;
static constexpr double ALLOWANCE = 1e4;

static const char *listed(nnl_names names, nnl_arena *arena) {
    const char *list = nullptr;
    for (size_t i = 0; i < names.count; i++) {
        list = nnl_join(arena, list, ", ", nnl_name_at(names, i));
    }
    return list ? list : "none";
}

/* Gives each of `wanted` its namesake among `offered`, or else the next of `in_order` that is left.
 * False if those run out. */
static bool pair_up(nnl_names wanted, nnl_names offered, const size_t *in_order, size_t n_in_order,
                    size_t *partners, nnl_arena *arena) {
    bool *is_taken = NNL_NEW(arena, bool, offered.count);
    for (size_t i = 0; i < wanted.count; i++) {
        partners[i] = nnl_find_name(offered, nnl_name_at(wanted, i));
        if (partners[i] != NNL_NONE) {
            is_taken[partners[i]] = true;
        }
    }
    for (size_t i = 0, next = 0; i < wanted.count; i++) {
        while (partners[i] == NNL_NONE && next < n_in_order) {
            const size_t candidate = in_order[next++];
            partners[i] = is_taken[candidate] ? NNL_NONE : candidate;
        }
        if (partners[i] == NNL_NONE) {
            return false;
        }
    }
    return true;
}

static nnl_status tie_to_log(nnl_box *box, const nnl_dynamic *log, nnl_arena *arena,
                             nnl_error *err) {
    const nnl_layout *layout = &box->plant.layout;
    const nnl_names inputs = NNL_NAMES(log->input_names, log->n_inputs);
    const nnl_names outputs = NNL_NAMES(log->output_names, log->n_outputs);
    size_t *numbers = NNL_NEW(arena, size_t, inputs.count);
    for (size_t i = 0; i < inputs.count; i++) {
        numbers[i] = i;
    }
    box->columns = NNL_NEW(arena, size_t, layout->n_inputs);
    box->signals = NNL_NEW(arena, size_t, outputs.count);
    if (inputs.count != layout->n_inputs || !pair_up(nnl_layout_input_names(layout), inputs,
                                                     numbers, inputs.count, box->columns, arena)) {
        return NNL_FAIL(err, box->settings.plant->at,
                        "the plant's inputs (%s) are not as many as the data's (%s); choose the "
                        "columns with inputs",
                        listed(nnl_layout_input_names(layout), arena), listed(inputs, arena));
    }
    if (!pair_up(outputs, nnl_layout_signal_names(layout, layout->n_signals, arena),
                 layout->outputs, layout->n_outputs, box->signals, arena)) {
        return NNL_FAIL(err, box->settings.plant->at,
                        "the plant's outputs (%s) are fewer than the data's (%s); add to "
                        "plant.outputs, or choose the columns with outputs",
                        listed(nnl_layout_output_names(layout, arena), arena),
                        listed(outputs, arena));
    }
    for (size_t o = 0; o < outputs.count; o++) {
        box->has_computed |= box->signals[o] >= layout->n_states;
    }
    return NNL_OK;
}

/* Tried at a point where no factor is 0. */
static bool varies_in_time(const nnl_plant *plant, double sample_time, nnl_arena *arena) {
    static const double samples[] = {0, 1.37, 1.37e3, 1.37e7};
    const nnl_layout *layout = &plant->layout;
    const nnl_plant_lanes lane = nnl_plant_lanes_new(plant, 1, arena);
    const nnl_matrix results = nnl_matrix_new(NNL_COUNT(samples), layout->n_signals, arena);
    double *x = NNL_NEW(arena, double, layout->n_states);
    nnl_lanes_fill(layout->n_states, 0.37, x);
    nnl_lanes_fill(layout->n_inputs, 0.61, lane.inputs);
    for (size_t i = 0; i < plant->n_params; i++) {
        lane.params[i] = lane.params[i] != 0 ? lane.params[i] : 0.83;
    }
    nnl_plant_prepare(&lane);
    bool varies = plant->has_edges;
    for (size_t i = 0; i < results.rows; i++) {
        const double t = samples[i] * sample_time;
        plant->ops->rates(&lane, &t, x, nnl_row(results, i));
        if (layout->n_signals > layout->n_states) {
            plant->ops->observe(&lane, &t, x, nnl_row(results, i) + layout->n_states);
        }
        for (size_t j = 0; j < results.columns; j++) {
            varies |= fabs(nnl_row(results, i)[j] - results.values[j]) > 0;
        }
    }
    return varies;
}

double nnl_box_lag(const nnl_box *box, double delay) {
    const double lag = delay / box->sample_time;
    return fabs(lag - round(lag)) < 1e-9 ? round(lag) : lag;
}

size_t nnl_box_past_inputs(const nnl_box *box, double delay) {
    return (size_t)fmax(ceil(nnl_box_lag(box, delay)), box->has_computed);
}

static nnl_status check_plant(const nnl_box *box, bool has_time, nnl_arena *arena, nnl_error *err) {
    const nnl_where at = box->settings.plant->at;
    const nnl_plant *plant = &box->plant;
    const double lag = nnl_box_lag(box, box->point[box->delay_slot]);
    if (!has_time && !plant->layout.discrete) {
        return NNL_FAIL(err, at,
                        "differential equations need the data's sample time; give sample_time");
    }
    if (plant->layout.n_states > MOST_STATES) {
        return NNL_FAIL(err, at, "a grey box may have at most %d states", MOST_STATES);
    }
    if (lag > NNL_BOX_MOST_DELAY || (plant->layout.discrete && lag != floor(lag))) {
        return NNL_FAIL(err, at,
                        "the delay is %g samples; it may be at most %d, and must be whole for a "
                        "discrete plant",
                        lag, NNL_BOX_MOST_DELAY);
    }
    if (varies_in_time(plant, box->sample_time, arena)) {
        return NNL_FAIL(err, at,
                        "a grey box may not depend on the time; log what varies, and make it an "
                        "input");
    }
    return NNL_OK;
}

nnl_status nnl_box_read(nnl_box_settings settings, const nnl_dynamic *log, nnl_box *box,
                        nnl_arena *arena, nnl_error *err) {
    const bool has_time = !isnan(log->sample_time);
    *box = (nnl_box){.settings = settings,
                     .sample_time = has_time ? log->sample_time : 1,
                     .tolerance = TOLERANCE,
                     .allowance = ALLOWANCE,
                     .inputs = log->inputs,
                     .outputs = log->outputs};
    nnl_plant_keys keys;
    NNL_TRY(
        nnl_plant_read(settings.plant, box->sample_time, nullptr, &box->plant, &keys, arena, err));
    const nnl_plant *plant = &box->plant;
    box->delay_slot = plant->n_params;
    box->first_state = plant->n_params + 1;
    box->point_size = box->first_state + plant->layout.n_states;
    box->point = NNL_NEW(arena, double, box->point_size);
    nnl_lanes_copy(1, plant->n_params, plant->values, box->point);
    box->point[box->delay_slot] = isnan(settings.delay) ? plant->delay : settings.delay;
    NNL_TRY(
        nnl_read_each_real(keys.initial, "initial",
                           nnl_layout_signal_names(&plant->layout, plant->layout.n_states, arena),
                           (nnl_range)NNL_ANY, box->point + box->first_state, arena, err));
    NNL_TRY(check_plant(box, has_time, arena, err));
    return tie_to_log(box, log, arena, err);
}
