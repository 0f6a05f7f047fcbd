#include "sim/nominal.h"

#include "sim/solver/solver.h"
#include <string.h>

typedef struct {
    const nnl_clock *clock;
    nnl_plant_lanes lane;
    nnl_solver *solver; /* made when first needed */
    double *x;
    size_t row;
    nnl_arena *arena;
} simulation;

static const nnl_plant *hold(const simulation *self, const double *inputs, double t_switch) {
    const nnl_plant *plant = self->lane.plant;
    memcpy(self->lane.inputs, inputs, plant->layout.n_inputs * sizeof *inputs);
    if (plant->has_edges) {
        *self->lane.t_switch = t_switch;
        nnl_plant_prepare(&self->lane);
    }
    return plant;
}

static void observe(const simulation *self, double t, const double *x, double *signals) {
    const nnl_plant *plant = self->lane.plant;
    if (plant->layout.n_signals > plant->layout.n_states) {
        plant->ops->observe(&self->lane, &t, x, signals + plant->layout.n_states);
    }
}

static void reset(void *object, const double *states) {
    simulation *self = object;
    if (!self->solver) {
        const nnl_solver_settings settings = {.tolerance = 1e-8};
        self->solver = nnl_solver_new(settings, (nnl_dynamics){.lanes = &self->lane}, self->arena);
    }
    memcpy(self->x, states, self->lane.plant->layout.n_states * sizeof *states);
    self->row = 0;
    nnl_solver_reset(self->solver, self->x);
}

static bool step(void *object, const double *inputs, double *signals) {
    simulation *self = object;
    const double from = nnl_clock_time(self->clock, self->row++);
    const nnl_layout *layout = &hold(self, inputs, from + self->clock->period / 2)->layout;
    const bool arrives = !nnl_solver_advance(self->solver, &from, &self->clock->period, self->x);
    memcpy(signals, self->x, layout->n_states * sizeof *signals);
    observe(self, nnl_clock_time(self->clock, self->row), self->x, signals);
    return arrives && nnl_all_finite(layout->n_states, signals);
}

static void evaluate(void *object, const double *states, const double *inputs, double *results) {
    const simulation *self = object;
    const double t = 0;
    hold(self, inputs, self->clock->slack)->ops->rates(&self->lane, &t, states, results);
    observe(self, t, states, results);
}

static void jacobian(void *object, const double *states, const double *inputs, double *matrix) {
    const simulation *self = object;
    hold(self, inputs, self->clock->slack)->ops->jacobian(&self->lane, 0, states, matrix);
}

nnl_nominal nnl_nominal_new(const nnl_plant *plant, const nnl_clock *clock, nnl_arena *arena) {
    const nnl_layout *layout = &plant->layout;
    const simulation self = {
        .clock = clock,
        .lane = nnl_plant_lanes_new(plant, 1, arena),
        .x = NNL_NEW(arena, double, layout->n_states),
        .arena = arena,
    };
    if (plant->drive) {
        self.lane.params[nnl_find_name(NNL_NAMES(plant->params, plant->n_params), plant->drive)] =
            0;
    }
    return (nnl_nominal){
        .layout = layout,
        .operating_point = {NNL_NEW(arena, double, layout->n_signals),
                            NNL_NEW(arena, double, layout->n_inputs)},
        .self = NNL_COPY(arena, simulation, &self, 1),
        .reset = reset,
        .step = step,
        .evaluate = evaluate,
        .jacobian = jacobian,
    };
}
