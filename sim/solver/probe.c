#include "sim/solver/probe.h"

#include "core/lanes.h"
#include "core/step/random.h"

static size_t n_states(const nnl_probe *self) {
    return self->alone.plant->layout.n_states;
}

nnl_probe nnl_probe_new(nnl_dynamics dynamics, nnl_arena *arena) {
    const nnl_plant *plant = dynamics.lanes->plant;
    const nnl_layout *layout = &plant->layout;
    return (nnl_probe){
        .dynamics = dynamics,
        .alone = nnl_plant_lanes_new(plant, 1, arena),
        .slopes = nnl_matrix_new(layout->n_signals, layout->n_states + layout->n_inputs, arena),
        .x = NNL_NEW(arena, double, layout->n_states),
        .work = NNL_NEW(arena, double, 2 * layout->n_states),
    };
}

void nnl_probe_select(nnl_probe *self, size_t lane, const double *block_x) {
    const nnl_plant_lanes *block = self->dynamics.lanes;
    self->lane = lane;
    nnl_lane_get(block->width, lane, block->plant->layout.n_inputs, block->inputs,
                 self->alone.inputs);
    nnl_lane_get(block->width, lane, block->plant->n_params, block->params, self->alone.params);
    nnl_lane_get(block->width, lane, 1, block->t_switch, self->alone.t_switch);
    nnl_lane_get(block->width, lane, n_states(self), block_x, self->x);
    nnl_plant_prepare(&self->alone);
}

static void move_to(const nnl_probe *self, double t) {
    const nnl_dynamics *dynamics = &self->dynamics;
    if (dynamics->vary) {
        dynamics->vary(dynamics->context, self->lane, t, &self->alone, 0);
    }
    if (dynamics->varies_params) {
        nnl_plant_prepare(&self->alone);
    }
}

void nnl_probe_rates(const nnl_probe *self, double t, const double *x, double *dx) {
    move_to(self, t);
    self->alone.plant->ops->rates(&self->alone, &t, x, dx);
}

void nnl_probe_linearise(const nnl_probe *self, double t, const double *x) {
    double *slopes = self->slopes.values;
    move_to(self, t);
    self->alone.plant->ops->jacobian(&self->alone, t, x, slopes);
    for (size_t i = 0; i < self->slopes.rows * self->slopes.columns; i++) {
        slopes[i] = isfinite(slopes[i]) ? slopes[i] : 0;
    }
}

/* Power iteration, which unlike GSL's eigenvalues needs no memory. The mean growth over an even
 * number of passes also suits a pair of complex eigenvalues, in any units. */
double nnl_probe_fastest_rate(const nnl_probe *self) {
    enum { SETTLING = 8, COUNTED = 16 };
    const size_t n = n_states(self);
    double *v = self->work;
    double *next = v + n;
    nnl_rng rng = {0};
    for (size_t i = 0; i < n; i++) {
        v[i] = nnl_rng_uniform(&rng, 0.5, 1);
    }
    double log_growth = 0;
    for (int pass = 0; pass < SETTLING + COUNTED; pass++) {
        for (size_t i = 0; i < n; i++) {
            next[i] = nnl_dot(n, nnl_row(self->slopes, i), v);
        }
        const double size = nnl_matrix_size((nnl_matrix){1, n, next});
        if (size == 0) {
            return 0;
        }
        for (size_t i = 0; i < n; i++) {
            v[i] = next[i] / size;
        }
        log_growth += pass >= SETTLING ? log(size) : 0;
    }
    return exp(log_growth / COUNTED);
}

double nnl_probe_rounding(const nnl_probe *self, const double *x, size_t state) {
    const size_t n = n_states(self);
    double terms = 0;
    for (size_t j = 0; j < self->slopes.columns; j++) {
        terms += fabs(nnl_row(self->slopes, state)[j] * (j < n ? x[j] : self->alone.inputs[j - n]));
    }
    return 8 * DBL_EPSILON * terms;
}

const double *nnl_probe_reach(const nnl_probe *self, double t, const double *x, double span) {
    const size_t n = n_states(self);
    const double time = nnl_min(span, 1 / nnl_probe_fastest_rate(self));
    double *reach = self->work;
    double *later = reach + n;
    nnl_probe_rates(self, t, x, reach);
    nnl_probe_rates(self, t + time, x, later);
    for (size_t i = 0; i < n; i++) {
        reach[i] = time * fmax(fabs(reach[i]), fabs(later[i]));
    }
    /* A state at rest moves once those that drive it do. */
    for (bool spreads = true; spreads;) {
        spreads = false;
        for (size_t i = 0; i < n; i++) {
            for (size_t j = 0; j < n && reach[i] == 0; j++) {
                reach[i] = time * fabs(nnl_row(self->slopes, i)[j]) * reach[j];
                spreads |= reach[i] > 0;
            }
        }
    }
    return reach;
}
