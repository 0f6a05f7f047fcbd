#include "sim/solver/accuracy.h"

enum { MOST_STEPS = 2000000, MOST_ROUGH_STEPS = 20000 };

nnl_accuracy nnl_accuracy_new(size_t n, size_t width, double tolerance, nnl_arena *arena) {
    return (nnl_accuracy){
        .n = n,
        .width = width,
        .tolerance = tolerance,
        .start = NNL_NEW(arena, double, n *width),
        .scale = NNL_NEW(arena, double, n *width),
        .least = NNL_NEW(arena, double, n *width),
        .rounding = NNL_NEW(arena, double, n *width),
        .rough_steps = NNL_NEW(arena, size_t, width),
        .rough_since = NNL_NEW(arena, double, width),
        .faults = NNL_NEW(arena, nnl_fault, width),
    };
}

void nnl_accuracy_reset(const nnl_accuracy *self, const double *x) {
    for (size_t i = 0; i < self->n * self->width; i++) {
        self->start[i] = x[i];
        self->scale[i] = self->least[i] = self->rounding[i] = 0;
    }
    for (size_t lane = 0; lane < self->width; lane++) {
        self->rough_steps[lane] = 0;
        self->faults[lane].kind = NNL_FAULT_NONE;
    }
}

NNL_INLINE void fade(size_t width, const nnl_accuracy *shared, const double *x) {
    const nnl_accuracy self = *shared;
    for (size_t row = 0; row < self.n * width; row += width) {
        NNL_EACH_LANE (lane, width) {
            const size_t i = row + lane;
            const double recent = nnl_max(0.9 * self.scale[i], nnl_accuracy_size(&self, i, x[i]));
            self.least[i] = nnl_max(self.least[i], 1e-6 * recent);
            self.scale[i] = nnl_max(recent, self.least[i]);
        }
    }
}

NNL_CLONED void nnl_accuracy_fade(const nnl_accuracy *self, const double *x) {
    NNL_AT_WIDTH(self->width, fade, self, x);
}

/* On a smooth path a step's error is a millionth of its change. Across a jump in the rates it is
 * nearer a hundredth, however short the step: that step is rough. */
bool nnl_accuracy_allows_going_on(const nnl_accuracy *self, const nnl_attempt *attempt) {
    nnl_fault fault = {.t = attempt->t};
    double worst = -1;
    bool is_rough = false;
    bool escapes = false;
    for (size_t i = 0; i < self->n; i++) {
        const size_t index = i * self->width + attempt->lane;
        const double before = attempt->before[i * attempt->stride];
        const double change = attempt->after[i * attempt->stride] - before;
        const double error = attempt->error[i * attempt->stride];
        const double ratio = nnl_accuracy_ratio(self, index, change, error, attempt->h);
        escapes |= isinf(change) || fabs(before) > 1e12 * (1 + fabs(self->start[index]));
        if (ratio > worst) {
            worst = ratio;
            fault.state = i;
            is_rough = fabs(change) < 1000 * fabs(error) || error == 0;
        }
    }
    if (self->rough_steps[attempt->lane] == 0) {
        self->rough_since[attempt->lane] = attempt->t;
    }
    self->rough_steps[attempt->lane] += is_rough && attempt->number > NNL_ROUTINE_STEPS;
    if (attempt->is_shortest && isinf(worst)) {
        fault.kind = escapes ? NNL_FAULT_ESCAPES : NNL_FAULT_UNDEFINED;
    } else if (self->rough_steps[attempt->lane] > MOST_ROUGH_STEPS) {
        fault.kind = NNL_FAULT_CHATTERS;
        fault.t = self->rough_since[attempt->lane];
    } else if (attempt->number > MOST_STEPS) {
        fault.kind = NNL_FAULT_TOO_FAST;
    }
    self->faults[attempt->lane] = fault;
    return fault.kind == NNL_FAULT_NONE;
}
