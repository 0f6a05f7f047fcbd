#include "plants/plant.h"

#include "core/lanes.h"

static nnl_status read_outputs(const nnl_node *plant_node, const nnl_node *node, nnl_layout *layout,
                               nnl_arena *arena, nnl_error *err) {
    if (node) {
        NNL_TRY(nnl_read_selection(node, "outputs",
                                   nnl_layout_signal_names(layout, layout->n_signals, arena),
                                   &layout->outputs, &layout->n_outputs, arena, err));
    }
    if (layout->n_outputs == 0) {
        return NNL_FAIL(err, plant_node->at,
                        "the plant needs 'outputs': the states or named values that follow the "
                        "reference, as in outputs: [x]");
    }
    return NNL_OK;
}

static nnl_status read_labels(const nnl_plant_keys *keys, nnl_layout *layout, nnl_arena *arena,
                              nnl_error *err) {
    size_t *angles = nullptr;
    size_t n_angles = 0;
    NNL_TRY(nnl_read_selection(keys->angles, "angles",
                               nnl_layout_signal_names(layout, layout->n_signals, arena), &angles,
                               &n_angles, arena, err));
    for (size_t i = 0; i < n_angles; i++) {
        layout->signals[angles[i]].is_angle = true;
    }
    const nnl_names names = nnl_layout_all_names(layout, arena);
    const nnl_node **units = nullptr;
    NNL_TRY(nnl_read_each(keys->units, "units", names, &units, arena, err));
    for (size_t i = 0; i < names.count; i++) {
        nnl_variable_info *info =
            i < layout->n_signals ? &layout->signals[i] : &layout->inputs[i - layout->n_signals];
        if (units[i]) {
            NNL_TRY(nnl_read_text(units[i], "units", &info->unit, err));
        }
    }
    return NNL_OK;
}

nnl_status nnl_plant_read(const nnl_node *node, double sample_time, const nnl_registry *models,
                          nnl_plant *plant, nnl_plant_keys *keys, nnl_arena *arena,
                          nnl_error *err) {
    nnl_typed typed;
    NNL_TRY(nnl_typed_read(node, &nnl_plant_registry, keys, &typed, arena, err));
    keys->time_unit =
        keys->time_unit ? keys->time_unit : ((const nnl_plant_type *)typed.type)->time_unit;
    const nnl_plant_request request = {(const nnl_plant_type *)typed.type, node, *keys, sample_time,
                                       models};
    *plant = (nnl_plant){0};
    NNL_TRY(request.type->build(typed.settings, &request, plant, arena, err));
    if (plant->layout.n_states > NNL_MOST_STATES || plant->layout.n_inputs > NNL_MOST_INPUTS) {
        return NNL_FAIL(err, node->at,
                        "a plant may have at most %d states, past values included, and %d inputs",
                        NNL_MOST_STATES, NNL_MOST_INPUTS);
    }
    NNL_TRY(read_outputs(node, keys->outputs, &plant->layout, arena, err));
    return read_labels(keys, &plant->layout, arena, err);
}

nnl_plant_lanes nnl_plant_lanes_new(const nnl_plant *plant, size_t width, nnl_arena *arena) {
    const nnl_plant_lanes lanes = {
        .plant = plant,
        .width = width,
        .inputs = NNL_NEW(arena, double, plant->layout.n_inputs *width),
        .params = NNL_NEW(arena, double, plant->n_params *width),
        .t_switch = NNL_NEW(arena, double, width),
        .work = NNL_NEW(arena, double, plant->work_rows *width + plant->work_extra),
    };
    for (size_t lane = 0; lane < width; lane++) {
        nnl_lane_set(width, lane, plant->n_params, plant->values, lanes.params);
    }
    nnl_plant_prepare(&lanes);
    return lanes;
}

void nnl_plant_differences(const nnl_plant_lanes *lane, double t, const double *x,
                           double (*unit_of)(const nnl_plant *plant, size_t column), double *room,
                           double *matrix) {
    const nnl_plant *plant = lane->plant;
    const size_t n = plant->layout.n_states;
    const size_t columns = n + plant->layout.n_inputs;
    double *moved = memcpy(room, x, n * sizeof *x);
    double *above = moved + n;
    double *below = above + n;
    for (size_t j = 0; j < columns; j++) {
        double *value = j < n ? &moved[j] : &lane->inputs[j - n];
        const double centre = *value;
        const double step = 0x1p-19 * nnl_max(unit_of(plant, j), fabs(centre));
        *value = centre + step;
        plant->ops->rates(lane, &t, moved, above);
        *value = centre - step;
        plant->ops->rates(lane, &t, moved, below);
        *value = centre;
        for (size_t i = 0; i < n; i++) {
            matrix[i * columns + j] = (above[i] - below[i]) / (2 * step);
        }
    }
}
