/* Where an identified plant rests and starts. Users know only its outputs and inputs, so the other
 * states have to follow from those. */
#include "core/system/equilibrium.h"
#include "sim/nominal.h"
#include "sim/scenario/sections.h"
#include <string.h>

typedef enum { HOLD_OUTPUTS, HOLD_INPUTS, HOLD_NOTHING, N_HOLDS } holding;

/* Moves `point` to an equilibrium that shares its outputs or its inputs, if there is one. */
static bool find_rest(const nnl_plant *plant, const nnl_nominal *nominal, holding held,
                      nnl_point point, nnl_arena *arena) {
    const size_t n = plant->layout.n_states;
    double *fixed = NNL_NEW(arena, double, n + plant->layout.n_inputs);
    for (size_t i = 0; i < n; i++) {
        fixed[i] = held == HOLD_OUTPUTS && i < plant->origin->n_logged ? point.signals[i] : NAN;
    }
    for (size_t i = 0; i < plant->layout.n_inputs; i++) {
        fixed[n + i] = held == HOLD_INPUTS ? point.inputs[i] : NAN;
    }
    return nnl_equilibrium_find(nominal, fixed, plant->origin->ranges + n, point, arena);
}

/* From the middle of the data, in spans of it. */
static double distance(const nnl_plant *plant, nnl_point point) {
    const size_t n = plant->layout.n_states;
    double sum = 0;
    for (size_t i = 0; i < n + plant->layout.n_inputs; i++) {
        const nnl_range range = plant->origin->ranges[i];
        const double value = i < n ? point.signals[i] : point.inputs[i - n];
        const double span = range.high - range.low;
        sum += span > 0 ? pow((value - plant->origin->centres[i]) / span, 2) : 0;
    }
    return sum;
}

static void copy_point(const nnl_layout *layout, nnl_point from, nnl_point to) {
    memcpy(to.signals, from.signals, layout->n_signals * sizeof *to.signals);
    memcpy(to.inputs, from.inputs, layout->n_inputs * sizeof *to.inputs);
}

void nnl_identified_guess(const nnl_plant *plant, const double *fixed, nnl_point point,
                          nnl_arena *arena) {
    const size_t n = plant->layout.n_states;
    for (size_t i = 0; i < n + plant->layout.n_inputs; i++) {
        *(i < n ? &point.signals[i] : &point.inputs[i - n]) =
            fixed && !isnan(fixed[i]) ? fixed[i] : plant->origin->centres[i];
    }
    plant->origin->infer_states(plant, point.inputs, point.signals, arena);
}

/* An integrator rests at any output but only one input, and a model without steady gain the other
 * way round, so each is tried. */
void nnl_identified_centre(nnl_scenario *self, nnl_arena *arena) {
    const nnl_plant *plant = &self->plant;
    const nnl_point centre = self->nominal.operating_point;
    nnl_identified_guess(plant, nullptr, centre, arena);
    const nnl_point guess = nnl_point_copy(&plant->layout, centre, arena);
    double nearest = INFINITY;
    for (holding held = 0; held < N_HOLDS && nearest > 0.1; held++) {
        const nnl_point point = nnl_point_copy(&plant->layout, guess, arena);
        if (find_rest(plant, &self->nominal, held, point, arena) &&
            distance(plant, point) < nearest) {
            nearest = distance(plant, point);
            copy_point(&plant->layout, point, centre);
        }
    }
}

void nnl_identified_start(const nnl_scenario *scenario, double *states, nnl_arena *arena) {
    const nnl_plant *plant = &scenario->plant;
    const nnl_point centre = scenario->nominal.operating_point;
    const double *before = scenario->initial ? scenario->initial : centre.signals;
    bool outputs_moved = false;
    for (size_t i = 0; i < plant->origin->n_logged; i++) {
        outputs_moved |= states[i] != before[i];
    }
    if (!outputs_moved) {
        return;
    }
    /* The scenario's own is not for threads to share. */
    const nnl_nominal nominal = nnl_nominal_new(plant, &scenario->clock, arena);
    const nnl_point point = {states,
                             NNL_COPY(arena, double, centre.inputs, plant->layout.n_inputs)};
    plant->origin->infer_states(plant, point.inputs, states, arena);
    (void)find_rest(plant, &nominal, HOLD_OUTPUTS, point, arena);
}
