/* A learner's shape and coordinates. */
#include "nn/dynamic/state_space/learner.h"

#include "core/math/gaussian.h"
#include <string.h>

enum { NONLINEAR_STARTS = 5 };

static double *filled(size_t count, double value, nnl_arena *arena) {
    double *values = NNL_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++) {
        values[i] = value;
    }
    return values;
}

static nnl_matrix readout_of(nnl_map map, double *weights) {
    return (nnl_matrix){map.n_out, nnl_map_values(map), weights};
}

static nnl_matrix units_of(nnl_map map, double *weights) {
    return (nnl_matrix){map.n_in + 1, map.n_units, weights + nnl_map_readout_size(map)};
}

static double *output_weights(const nnl_learner *self) {
    return self->weights + nnl_map_size(self->member.net.advance);
}

/* Gives it arrays of its own, for the maps that it has. */
static void furnish(nnl_learner *self, nnl_arena *arena) {
    nnl_member *member = &self->member;
    const size_t n = nnl_member_order(member);
    const size_t n_outputs = member->net.output.n_out;
    member->net.weights = self->weights =
        NNL_NEW(arena, double, nnl_state_space_size(&member->net));
    member->n_starts = nnl_member_units(member) > 0 ? NONLINEAR_STARTS : 1;
    member->starts = NNL_NEW(arena, double, member->n_starts *n);
    member->spread = filled(n, 1, arena);
    member->bounds = filled(n, NNL_NO_BOUND, arena);
    member->settling = NNL_NEW(arena, double, n + n_outputs);
    member->tracking = NNL_NEW(arena, double, n + n_outputs);
    self->rates = filled(n, 1, arena);
    self->errors = filled(n_outputs, 0.1, arena);
}

void nnl_learner_set_noise(const nnl_learner *self) {
    const size_t n = nnl_member_order(&self->member);
    const size_t n_outputs = self->member.net.output.n_out;
    double mean_error = 0;
    for (size_t o = 0; o < n_outputs; o++) {
        mean_error += self->errors[o] / (double)n_outputs;
        self->member.settling[n + o] = self->errors[o] * pow(10, self->settling.measurement);
        self->member.tracking[n + o] = self->errors[o] * pow(10, self->tracking.measurement);
    }
    for (size_t i = 0; i < n; i++) {
        const double unit = mean_error * self->rates[i] * self->rates[i];
        self->member.settling[i] = unit * pow(10, self->settling.process);
        self->member.tracking[i] = unit * pow(10, self->tracking.process);
    }
}

nnl_learner nnl_learner_new(const nnl_linear *system, const size_t *delays, bool feedthrough,
                            nnl_arena *arena) {
    const size_t n = system->a.rows;
    const size_t n_in = n + system->b.columns;
    nnl_learner self = {
        .member = {.net = {.advance = {n_in, 0, n},
                           .output = {feedthrough ? n_in : n, 0, system->c.rows}},
                   .delays = delays},
        .settling = {-3, 0},
        .tracking = {0, -1},
        .loss = 1,
        .damping = 1e-2,
    };
    furnish(&self, arena);
    const nnl_matrix advance = readout_of(self.member.net.advance, self.weights);
    const nnl_matrix output = readout_of(self.member.net.output, output_weights(&self));
    nnl_matrix_place(advance, 0, 0, system->a);
    nnl_matrix_place(advance, 0, n, system->b);
    nnl_matrix_place(output, 0, 0, system->c);
    if (feedthrough) {
        nnl_matrix_place(output, 0, n, system->d);
    }
    nnl_learner_set_noise(&self);
    return self;
}

/* All but the weights, between two of one order. */
static void copy_estimator(nnl_learner *to, const nnl_learner *from) {
    const size_t n = nnl_member_order(&from->member);
    for (size_t i = 0; i < to->member.n_starts; i++) {
        memcpy(to->member.starts + i * n, from->member.starts + i % from->member.n_starts * n,
               n * sizeof(double));
    }
    memcpy(to->member.spread, from->member.spread, n * sizeof(double));
    memcpy(to->rates, from->rates, n * sizeof(double));
    memcpy(to->errors, from->errors, from->member.net.output.n_out * sizeof(double));
    nnl_learner_set_noise(to);
}

void nnl_learner_assign(nnl_learner *to, const nnl_learner *from) {
    const nnl_learner arrays = *to;
    *to = *from;
    to->member = arrays.member;
    to->weights = arrays.weights;
    to->rates = arrays.rates;
    to->errors = arrays.errors;
    memcpy(to->weights, from->weights, nnl_state_space_size(&from->member.net) * sizeof(double));
    copy_estimator(to, from);
}

/* A new unit bends somewhere within the states' range. */
static void widen_map(nnl_map old, double *old_weights, nnl_map map, double *weights, size_t unread,
                      double steepness, nnl_rng *rng) {
    const nnl_matrix units = units_of(map, weights);
    nnl_matrix_place(readout_of(map, weights), 0, 0, readout_of(old, old_weights));
    nnl_matrix_place(units, 0, 0, units_of(old, old_weights));
    for (size_t j = old.n_units; j < map.n_units; j++) {
        for (size_t i = 0; i < map.n_in; i++) {
            nnl_row(units, i)[j] =
                i == unread ? 0 : nnl_rng_gaussian(rng, steepness / sqrt((double)map.n_in));
        }
        nnl_row(units, map.n_in)[j] = nnl_rng_uniform(rng, -1, 1);
    }
}

nnl_learner nnl_learner_widen(const nnl_learner *self, nnl_new_units more, nnl_rng *rng,
                              nnl_arena *arena) {
    const nnl_state_space *old = &self->member.net;
    nnl_learner wider = *self;
    nnl_state_space *net = &wider.member.net;
    net->advance.n_units += more.state_units;
    net->output.n_units += more.output_units;
    furnish(&wider, arena);
    copy_estimator(&wider, self);
    widen_map(old->advance, self->weights, net->advance, wider.weights,
              self->integrates ? net->advance.n_out - 1 : SIZE_MAX, more.steepness, rng);
    widen_map(old->output, output_weights(self), net->output, output_weights(&wider), SIZE_MAX,
              more.steepness, rng);
    wider.damping = more.state_units + more.output_units > 0 ? self->loss : self->damping;
    return wider;
}

nnl_learner nnl_learner_copy(const nnl_learner *self, nnl_arena *arena) {
    return nnl_learner_widen(self, (nnl_new_units){0}, &(nnl_rng){0}, arena);
}

nnl_matrix nnl_learner_dynamics(const nnl_learner *self, nnl_arena *arena) {
    const size_t n = nnl_member_order(&self->member);
    return nnl_matrix_block(readout_of(self->member.net.advance, self->weights), 0, 0, n, n, arena);
}

/* Has the map read new states, where (z, 1) = substitution (new z, 1). */
static void substitute(nnl_map map, double *weights, nnl_matrix inverse, const double *centre,
                       nnl_arena *arena) {
    const nnl_matrix substitution = nnl_matrix_identity(map.n_in + 1, arena);
    nnl_matrix_place(substitution, 0, 0, inverse);
    for (size_t i = 0; i < inverse.rows; i++) {
        nnl_row(substitution, i)[map.n_in] = centre[i];
    }
    const nnl_matrix readout = readout_of(map, weights);
    const nnl_matrix units = units_of(map, weights);
    const nnl_matrix linear = nnl_matrix_block(readout, 0, 0, map.n_out, map.n_in + 1, arena);
    nnl_matrix_place(readout, 0, 0, nnl_matrix_product(linear, substitution, arena));
    nnl_matrix_place(units, 0, 0,
                     nnl_matrix_product(nnl_matrix_transpose(substitution, arena), units, arena));
}

void nnl_learner_transform(nnl_learner *self, nnl_matrix transform, const double *centre,
                           nnl_arena *arena) {
    const nnl_state_space *net = &self->member.net;
    const size_t n = transform.rows;
    const nnl_matrix inverse = nnl_matrix_solve(transform, nnl_matrix_identity(n, arena), arena);
    const nnl_matrix advance = readout_of(net->advance, self->weights);
    substitute(net->advance, self->weights, inverse, centre, arena);
    substitute(net->output, output_weights(self), inverse, centre, arena);
    for (size_t i = 0; i < n; i++) {
        nnl_row(advance, i)[net->advance.n_in] -= centre[i];
    }
    nnl_matrix_place(advance, 0, 0, nnl_matrix_product(transform, advance, arena));
    memset(self->member.starts, 0, self->member.n_starts * n * sizeof(double));
    for (size_t i = 0; i < n; i++) {
        self->member.spread[i] = 1;
    }
}

/* Inverse iteration finds the mode nearest to 1. Its direction becomes the last axis. */
void nnl_learner_integrate(nnl_learner *self, nnl_arena *arena) {
    const size_t n = nnl_member_order(&self->member);
    const nnl_matrix identity = nnl_matrix_identity(n, arena);
    const nnl_matrix shifted =
        nnl_matrix_sum(nnl_learner_dynamics(self, arena), -(1 + 1e-9), identity, arena);
    nnl_matrix mode = {n, 1, filled(n, 1, arena)};
    for (int pass = 0; pass < 8; pass++) {
        mode = nnl_matrix_solve(shifted, mode, arena);
        mode = nnl_matrix_scaled(1 / nnl_matrix_size(mode), mode, arena);
    }
    const nnl_matrix axes = nnl_matrix_identity(n, arena);
    size_t pivot = 0;
    for (size_t i = 0; i < n; i++) {
        pivot = fabs(mode.values[i]) > fabs(mode.values[pivot]) ? i : pivot;
    }
    nnl_matrix_place(axes, 0, pivot, nnl_matrix_block(identity, 0, n - 1, n, 1, arena));
    nnl_matrix_place(axes, 0, n - 1, mode);
    nnl_learner_transform(self, nnl_matrix_solve(axes, identity, arena), filled(n, 0, arena),
                          arena);
    nnl_matrix_place(readout_of(self->member.net.advance, self->weights), 0, n - 1,
                     nnl_matrix_block(identity, 0, n - 1, n, 1, arena));
    self->integrates = true;
    self->has_converged = false;
}
