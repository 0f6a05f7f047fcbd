/* Where the plant rests and where it starts: `operating_point` and `initial`. */
#include "core/system/equilibrium.h"
#include "sim/scenario/sections.h"

static double *unset(size_t count, nnl_arena *arena) {
    double *values = NNL_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++) {
        values[i] = NAN;
    }
    return values;
}

static nnl_status read_initial(const nnl_scenario *self, double *given, nnl_arena *arena,
                               nnl_error *err) {
    const nnl_layout *layout = &self->plant.layout;
    const nnl_node *node = self->plant_keys.initial;
    for (size_t i = layout->n_states; nnl_node_is(node, NNL_MAP) && i < layout->n_signals; i++) {
        const char *name = layout->signals[i].name;
        const size_t index = nnl_find_name(NNL_NAMES(node->entries, node->count), name);
        if (index != NNL_NONE) {
            return NNL_FAIL(err, node->entries[index].at,
                            "%s is computed from the states, so it has no initial value; set "
                            "operating_point, or make it a state with %s' = or %s[k+1] =",
                            name, name, name);
        }
    }
    return nnl_read_each_real(node, "initial",
                              nnl_layout_signal_names(layout, layout->n_states, arena),
                              (nnl_range)NNL_ANY, given, arena, err);
}

static nnl_status check_inputs_reachable(const nnl_scenario *self, nnl_where at, nnl_error *err) {
    for (size_t i = 0; i < self->plant.layout.n_inputs; i++) {
        const double input = self->nominal.operating_point.inputs[i];
        const nnl_actuator *actuator = &self->actuators[i];
        const double slack = 1e-9 * fabs(input);
        if (input < actuator->min - slack || input > actuator->max + slack) {
            return NNL_FAIL(err, at,
                            "holding this point takes %s = %g, outside the actuator's limits; move "
                            "the point or widen them",
                            self->plant.layout.inputs[i].name, input);
        }
    }
    return NNL_OK;
}

/* A built-in plant's own point follows its parameters. Where they leave it no equilibrium, the
 * listed values stand. */
static void settle_at_own_point(nnl_scenario *self, nnl_arena *arena) {
    const nnl_layout *layout = &self->plant.layout;
    const nnl_point point = self->nominal.operating_point;
    const size_t n = layout->n_states;
    double *fixed = unset(layout->n_signals + layout->n_inputs, arena);
    for (size_t i = 0; i < n + layout->n_inputs; i++) {
        const nnl_rest_value rest = self->plant.rest[i];
        *(i < n ? &point.signals[i] : &point.inputs[i - n]) = rest.value;
        fixed[i < n ? i : layout->n_signals + i - n] = rest.is_held ? rest.value : NAN;
    }
    (void)nnl_equilibrium_find(&self->nominal, fixed, nullptr, point, arena);
}

static nnl_status solve_operating_point(nnl_scenario *self, const double *initial, nnl_arena *arena,
                                        nnl_error *err) {
    const nnl_layout *layout = &self->plant.layout;
    const nnl_node *node = self->plant_keys.operating_point;
    const nnl_names names = nnl_layout_all_names(layout, arena);
    if (node->kind != NNL_MAP) {
        return NNL_FAIL(err, node->at, "operating_point takes values by name, as in {%s: 1}",
                        nnl_layout_output(layout, 0)->name);
    }
    double *fixed = unset(names.count, arena);
    NNL_TRY(
        nnl_read_each_real(node, "operating_point", names, (nnl_range)NNL_ANY, fixed, arena, err));
    const nnl_point point = self->nominal.operating_point;
    for (size_t i = 0; i < layout->n_states; i++) {
        point.signals[i] = isnan(initial[i]) ? point.signals[i] : initial[i];
    }
    if (self->plant.origin) {
        nnl_identified_guess(&self->plant, fixed, point, arena);
    }
    nnl_range *ranges = NNL_NEW(arena, nnl_range, layout->n_inputs);
    for (size_t i = 0; i < layout->n_inputs; i++) {
        ranges[i] = (nnl_range){self->actuators[i].min, self->actuators[i].max};
    }
    if (!nnl_equilibrium_find(&self->nominal, fixed, ranges, point, arena)) {
        return NNL_FAIL(err, node->at,
                        "found no equilibrium with these values; fix fewer or other ones, or give "
                        "a guess for the other states in 'initial'");
    }
    return check_inputs_reachable(self, node->at, err);
}

void nnl_scenario_complete_start(const nnl_scenario *scenario, double *states, nnl_arena *arena) {
    if (scenario->plant.origin) {
        nnl_identified_start(scenario, states, arena);
        return;
    }
    const nnl_layout *layout = &scenario->plant.layout;
    const double *centre = scenario->nominal.operating_point.signals;
    for (size_t i = 0; i < layout->n_states; i++) {
        const nnl_variable_info *info = &layout->signals[i];
        if (info->role != NNL_VISIBLE && info->weight != 0) {
            states[i] = centre[i] + info->weight * (states[info->source] - centre[info->source]);
        }
    }
}

nnl_status nnl_read_start(nnl_scenario *self, nnl_arena *arena, nnl_error *err) {
    const nnl_layout *layout = &self->plant.layout;
    nnl_nominal *nominal = &self->nominal;
    double *given = unset(layout->n_states, arena);
    NNL_TRY(read_initial(self, given, arena, err));
    if (self->plant.rest) {
        settle_at_own_point(self, arena);
    }
    if (self->plant_keys.operating_point) {
        NNL_TRY(solve_operating_point(self, given, arena, err));
        nominal->at_rest = true;
    } else {
        if (self->plant.origin) {
            nnl_identified_centre(self, arena);
        }
        nnl_nominal_complete(nominal, nominal->operating_point, arena);
        nominal->at_rest = nnl_is_equilibrium(nominal, nominal->operating_point, arena);
    }
    const nnl_point start = nnl_point_copy(layout, nominal->operating_point, arena);
    for (size_t i = 0; i < layout->n_states; i++) {
        start.signals[i] = isnan(given[i]) ? start.signals[i] : given[i];
    }
    nnl_scenario_complete_start(self, start.signals, arena);
    nnl_nominal_complete(nominal, start, arena);
    self->initial = start.signals;
    return NNL_OK;
}
