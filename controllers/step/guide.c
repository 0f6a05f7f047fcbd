#include "controllers/step/guide.h"

void nnl_guide_start(const nnl_guide *self, nnl_real *state, const nnl_sample *in) {
    for (size_t o = 0; o < self->n_outputs; o++, state += NNL_FILTER_MOST_ORDER) {
        if (self->outputs[o].model) {
            nnl_filter_rest(self->outputs[o].model, in->setpoint[o], state);
        }
    }
}

static nnl_real reference_at(const nnl_guide *self, const nnl_sample *in, size_t output,
                             size_t sample) {
    const nnl_real now = in->setpoint[output];
    if (self->n_references == 0) {
        return now;
    }
    const size_t row = sample < self->n_references ? sample : self->n_references - 1;
    const nnl_real reference = in->references[row * self->n_outputs + output];
    return self->outputs[output].is_angle ? now + nnl_wrap(reference - now) : reference;
}

nnl_real nnl_guide_look(const nnl_guide *self, const nnl_real *state, const nnl_sample *in,
                        size_t output, size_t count, nnl_real *changes) {
    const nnl_filter *model = self->outputs[output].model;
    nnl_real own[NNL_FILTER_MOST_ORDER];
    nnl_real reference = reference_at(self, in, output, 0);
    nnl_real change = 0;
    nnl_put(own, state + output * NNL_FILTER_MOST_ORDER, model ? model->order : 0);
    const nnl_real now = model ? nnl_filter_output(model, own, reference) : reference;
    for (size_t j = 0; j < count; j++) {
        if (model) {
            nnl_filter_advance(model, own, reference);
        }
        reference = reference_at(self, in, output, j + 1);
        change = (model ? nnl_filter_output(model, own, reference) : reference) - now;
        if (changes) {
            changes[j] = change;
        }
    }
    return change;
}

void nnl_guide_advance(const nnl_guide *self, nnl_real *state, const nnl_sample *in) {
    for (size_t o = 0; o < self->n_outputs; o++, state += NNL_FILTER_MOST_ORDER) {
        if (self->outputs[o].model) {
            nnl_filter_advance(self->outputs[o].model, state, reference_at(self, in, o, 0));
        }
    }
}
