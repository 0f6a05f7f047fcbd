#include "sim/loop/steps.h"

enum { AT_START, LATER };

static const double *outputs_of(const nnl_steps *self) {
    return self->block->values + self->block->layout->outputs[self->output] * self->block->width;
}

nnl_steps *nnl_steps_new(const nnl_block *block, size_t output) {
    nnl_steps *self = NNL_NEW(block->arena, nnl_steps, 1);
    self->block = block;
    self->output = output;
    for (size_t age = 0; age < 3; age++) {
        nnl_lanes_copy(block->width, 1, outputs_of(self), self->past[age]);
    }
    return self;
}

/* The reference changed on the last row, and has now stayed. */
static void begin(nnl_steps *self, size_t lane) {
    const nnl_block *block = self->block;
    const bool is_angle = nnl_layout_output(block->layout, self->output)->is_angle;
    const size_t row = block->row - 1;
    const double level = self->past[0][lane];
    const double size = nnl_difference(level, self->last_output[lane], is_angle);
    const size_t which = row == 0 ? AT_START : LATER;
    self->largest[lane] =
        nnl_max(self->largest[lane], fabs(nnl_difference(level, self->past[1][lane], is_angle)));
    nnl_step_response *response = &self->responses[lane][which];
    if (row >= block->scenario->first_scored && response->size == 0 &&
        fabs(size) > 1e-9 * fabs(level)) {
        *response = nnl_step_response_start(nnl_clock_time(&block->clock, row),
                                            self->last_output[lane], size);
        self->following[lane] = (double)which + 1;
    }
}

static void attend(nnl_steps *self, size_t lane, double reference, double output) {
    if (self->following[lane] == 0) {
        begin(self, lane);
    }
    if (self->following[lane] != 0) {
        nnl_step_response_add(&self->responses[lane][self->following[lane] > 1], self->block->t,
                              output);
        self->following[lane] *= reference == self->past[0][lane];
    }
}

NNL_INLINE void add(size_t width, nnl_steps *self) {
    const double *references = self->block->references + self->output * width;
    const double *outputs = outputs_of(self);
    const double history_counts = self->block->row > 2 ? 1 : 0;
    NNL_EACH_LANE (lane, width) {
        const double motion = fabs(references[lane] - self->past[0][lane]) +
                              history_counts * fabs(self->past[1][lane] - self->past[2][lane]);
        const double change = fabs(self->past[0][lane] - self->past[1][lane]);
        self->flags[lane] = self->following[lane] + (motion == 0 ? change : 0);
    }
    const bool any = nnl_lanes_any(width, self->flags);
    for (size_t lane = 0; any && lane < width; lane++) {
        if (self->flags[lane] != 0) {
            attend(self, lane, references[lane], outputs[lane]);
        }
    }
    NNL_EACH_LANE (lane, width) {
        self->past[2][lane] = self->past[1][lane];
        self->past[1][lane] = self->past[0][lane];
        self->past[0][lane] = references[lane];
        self->last_output[lane] = outputs[lane];
    }
}

NNL_CLONED void nnl_steps_add(nnl_steps *self) {
    NNL_AT_WIDTH(self->block->width, add, self);
}

nnl_step_metrics nnl_steps_metrics(const nnl_steps *self, size_t lane) {
    const nnl_step_response *responses = self->responses[lane];
    const bool start_counts = fabs(responses[AT_START].size) >= 0.02 * self->largest[lane];
    return nnl_step_response_metrics(&responses[start_counts ? AT_START : LATER]);
}
