#include "nn/kernel/ensemble.h"

/* The work starts with the delayed inputs and each member's outputs. */
static size_t exchange_size(const nnl_ensemble *self) {
    return nnl_member_inputs(self->members) + self->count * self->members->net.output.n_out;
}

/* Where the members' estimates start in the work. */
static size_t first_estimate(const nnl_ensemble *self) {
    size_t most = 0;
    for (size_t i = 0; i < self->count; i++) {
        const size_t size = nnl_kalman_work_size(&self->members[i].net);
        most = size > most ? size : most;
    }
    return exchange_size(self) + most;
}

size_t nnl_ensemble_work(const nnl_ensemble *self) {
    size_t size = first_estimate(self);
    for (size_t i = 0; i < self->count; i++) {
        size += nnl_kalman_estimate_size(&self->members[i].net);
    }
    return size;
}

static void delay_inputs(const nnl_member *member, const nnl_real *past, const nnl_real *u,
                         nnl_real *delayed) {
    const size_t m = nnl_member_inputs(member);
    for (size_t i = 0; i < m; i++) {
        delayed[i] = member->delays[i] > 0 ? past[(member->delays[i] - 1) * m + i] : u[i];
    }
}

static void keep_in_bounds(const nnl_member *member, const nnl_real *from, nnl_real *to) {
    for (size_t i = 0; i < nnl_member_order(member); i++) {
        to[i] = nnl_clamp(from[i], -member->bounds[i], member->bounds[i]);
    }
}

/* Sorts the values. */
static nnl_real middle_mean(nnl_real *values, size_t stride, size_t count) {
    const size_t dropped = (count + 1) / 4;
    nnl_real sum = 0;
    for (size_t i = 1; i < count; i++) {
        const nnl_real value = values[i * stride];
        size_t place = i;
        for (; place > 0 && values[(place - 1) * stride] > value; place--) {
            values[place * stride] = values[(place - 1) * stride];
        }
        values[place * stride] = value;
    }
    for (size_t i = dropped; i < count - dropped; i++) {
        sum += values[i * stride];
    }
    return sum / (nnl_real)(count - 2 * dropped);
}

static void conclude(const nnl_ensemble *self, nnl_real *outputs, const nnl_real *u, nnl_real *y,
                     nnl_real *past) {
    const size_t p = self->members->net.output.n_out;
    for (size_t o = 0; o < p; o++) {
        y[o] = self->count > 1 ? middle_mean(outputs + o, p, self->count) : outputs[o];
    }
    nnl_shift_in(past, self->longest_delay, u, nnl_member_inputs(self->members));
}

void nnl_ensemble_step(const void *model, const nnl_real *x, const nnl_real *u, nnl_real *y,
                       nnl_real *next, nnl_real *work) {
    const nnl_ensemble *self = model;
    const size_t m = nnl_member_inputs(self->members);
    const nnl_real *past = x + self->n_core;
    nnl_real *rest = work + exchange_size(self);
    for (size_t i = 0; i < self->count; i++) {
        const nnl_member *member = &self->members[i];
        delay_inputs(member, past, u, work);
        nnl_state_space_output(&member->net, x, work, work + m + i * member->net.output.n_out, NULL,
                               rest);
        nnl_state_space_advance(&member->net, x, work, next, NULL, rest);
        keep_in_bounds(member, next, next);
        x += nnl_member_order(member);
        next += nnl_member_order(member);
    }
    nnl_put(next, past, self->longest_delay * m);
    conclude(self, work + m, u, y, next);
}

static void start(const void *model, nnl_real *x, nnl_real *work) {
    const nnl_ensemble *self = model;
    nnl_real *estimate = work + first_estimate(self);
    for (const nnl_member *member = self->members; member < self->members + self->count; member++) {
        nnl_kalman_reset(&member->net, member->starts, member->spread, estimate);
        x = nnl_put(x, member->starts, nnl_member_order(member));
        estimate += nnl_kalman_estimate_size(&member->net);
    }
}

static void observe(const void *model, nnl_real *x, const nnl_real *u, const nnl_real *measured,
                    nnl_real *y, nnl_real *work) {
    const nnl_ensemble *self = model;
    const size_t m = nnl_member_inputs(self->members);
    nnl_real *past = x + self->n_core;
    nnl_real *rest = work + exchange_size(self);
    nnl_real *estimate = work + first_estimate(self);
    for (size_t i = 0; i < self->count; i++) {
        const nnl_member *member = &self->members[i];
        const nnl_kalman filter = {&member->net, member->tracking};
        delay_inputs(member, past, u, work);
        nnl_put(estimate, x, nnl_member_order(member));
        (void)nnl_kalman_correct(filter, estimate, work, measured,
                                 work + m + i * member->net.output.n_out, NULL, rest);
        nnl_kalman_advance(filter, estimate, work, rest);
        if (!nnl_all_finite(nnl_member_order(member), estimate)) {
            nnl_kalman_reset(&member->net, member->starts, member->spread, estimate);
        }
        keep_in_bounds(member, estimate, x);
        x += nnl_member_order(member);
        estimate += nnl_kalman_estimate_size(&member->net);
    }
    conclude(self, work + m, u, y, past);
}

const nnl_recursion nnl_ensemble_recursion = {nnl_ensemble_step, start, observe};
