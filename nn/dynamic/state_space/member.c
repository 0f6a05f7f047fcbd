#include "nn/dynamic/state_space/member.h"

#include <string.h>

size_t nnl_member_longest_delay(const nnl_member *self) {
    size_t longest = 0;
    for (size_t i = 0; i < nnl_member_inputs(self); i++) {
        longest = self->delays[i] > longest ? self->delays[i] : longest;
    }
    return longest;
}

typedef struct {
    double *trial, *estimate, *u, *y, *expected, *rest;
} room;

static room divide(const nnl_member *self, double *work) {
    room parts;
    parts.trial = work;
    parts.estimate = parts.trial + nnl_member_order(self);
    parts.u = parts.estimate + nnl_kalman_estimate_size(&self->net);
    parts.y = parts.u + nnl_member_inputs(self);
    parts.expected = parts.y + self->net.output.n_out;
    parts.rest = parts.expected + self->net.output.n_out;
    return parts;
}

size_t nnl_member_work_size(const nnl_member *self) {
    return self->net.advance.n_in + nnl_kalman_estimate_size(&self->net) +
           2 * self->net.output.n_out + nnl_kalman_work_size(&self->net);
}

static void read_row(const nnl_member *self, nnl_window window, size_t row, const room *into) {
    for (size_t i = 0; i < window.records->n_inputs; i++) {
        into->u[i] = nnl_delayed(window.records->inputs[i], window.known, row, self->delays[i]);
    }
    for (size_t o = 0; o < window.records->n_targets; o++) {
        into->y[o] = window.records->targets[o][row];
    }
}

double nnl_member_filter(const nnl_member *self, const double *noise, nnl_window window,
                         const double *start, nnl_filtered result, double *work) {
    const size_t n = nnl_member_order(self);
    const size_t n_outputs = self->net.output.n_out;
    const nnl_kalman filter = {&self->net, noise};
    const room parts = divide(self, work);
    double surprise = 0;
    nnl_kalman_reset(&self->net, start, self->spread, parts.estimate);
    for (size_t k = 0; k < window.count; k++) {
        read_row(self, window, window.first + k, &parts);
        surprise += nnl_kalman_correct(filter, parts.estimate, parts.u, parts.y, parts.expected,
                                       result.gains ? result.gains + k * n * n_outputs : nullptr,
                                       parts.rest);
        nnl_kalman_advance(filter, parts.estimate, parts.u, parts.rest);
        for (size_t o = 0; result.expected && o < n_outputs; o++) {
            result.expected[o][window.first + k] += result.share * parts.expected[o];
        }
        if (!nnl_all_finite(n, parts.estimate)) {
            nnl_kalman_reset(&self->net, self->starts, self->spread, parts.estimate);
            surprise = INFINITY;
        }
    }
    memcpy(result.x, parts.estimate, n * sizeof *result.x);
    return surprise;
}

const double *nnl_member_estimate(const nnl_member *self, nnl_window window, double *x,
                                  double *work) {
    const size_t n = nnl_member_order(self);
    const room parts = divide(self, work);
    const double *best = self->starts;
    double least = INFINITY;
    memcpy(x, best, n * sizeof *x);
    for (size_t i = 0; i < self->n_starts; i++) {
        const double *start = self->starts + i * n;
        const double surprise = nnl_member_filter(self, self->settling, window, start,
                                                  (nnl_filtered){.x = parts.trial}, work);
        if (surprise < least) {
            least = surprise;
            best = start;
            memcpy(x, parts.trial, n * sizeof *x);
        }
    }
    return best;
}

double nnl_member_run(const nnl_member *self, nnl_window window, double *x, double *work) {
    const room parts = divide(self, work);
    double squares = 0;
    for (size_t k = 0; k < window.count; k++) {
        read_row(self, window, window.first + k, &parts);
        nnl_state_space_output(&self->net, x, parts.u, parts.expected, nullptr, parts.rest);
        nnl_state_space_advance(&self->net, x, parts.u, x, nullptr, parts.rest);
        for (size_t o = 0; o < self->net.output.n_out; o++) {
            squares += (parts.y[o] - parts.expected[o]) * (parts.y[o] - parts.expected[o]);
        }
    }
    return isnan(squares) ? INFINITY : squares;
}
