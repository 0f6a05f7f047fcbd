#include "nn/dynamic/state_space/ensemble.h"

#include "core/text.h"
#include <stdint.h>
#include <string.h>

nnl_dynamic nnl_ensemble_model(nnl_dynamic blank, const nnl_member *members, size_t count,
                               nnl_arena *arena) {
    nnl_ensemble *self = NNL_NEW(arena, nnl_ensemble, 1);
    *self = (nnl_ensemble){.members = members, .count = count};
    nnl_dynamic model = blank;
    model.self = self;
    model.is_linear = true;
    model.has_feedthrough = false;
    model.n_weights = model.work_size = 0;
    for (const nnl_member *member = members; member < members + count; member++) {
        self->n_core += nnl_member_order(member);
        self->longest_delay = nnl_larger(self->longest_delay, nnl_member_longest_delay(member));
        model.n_weights += nnl_state_space_size(&member->net);
        model.work_size = nnl_larger(model.work_size, nnl_member_work_size(member));
        model.is_linear &= nnl_member_units(member) == 0;
        for (size_t i = 0; i < model.n_inputs; i++) {
            model.has_feedthrough |=
                member->net.output.n_in > nnl_member_order(member) && member->delays[i] == 0;
        }
    }
    model.work_size += NNL_MOST_ORDER + model.n_inputs + count * model.n_outputs;
    model.n_states = self->n_core + self->longest_delay * model.n_inputs;
    model.type = model.is_linear ? &nnl_dynamic_state_space : &nnl_dynamic_neural;
    return model;
}

/* The first outputs answer to inputs from before the window, so up to half of it is passed over. */
static nnl_window usable_window(const nnl_member *member, const nnl_dataset *records, size_t first,
                                size_t count) {
    const size_t delay = nnl_member_longest_delay(member);
    const size_t skipped = delay < count / 2 ? delay : count / 2;
    return (nnl_window){records, first, first + skipped, count - skipped};
}

void nnl_ensemble_estimate(const nnl_dynamic *model, const nnl_dataset *records, size_t first,
                           size_t count, double *x, double *work) {
    const nnl_ensemble *self = model->self;
    for (const nnl_member *member = self->members; member < self->members + self->count; member++) {
        nnl_member_estimate(member, usable_window(member, records, first, count), x, work);
        x += nnl_member_order(member);
    }
    for (size_t age = 1; age <= self->longest_delay; age++) {
        for (size_t i = 0; i < model->n_inputs; i++) {
            *x++ = nnl_delayed(records->inputs[i], first, first + count, age);
        }
    }
}

void nnl_ensemble_predict_ahead(const nnl_dynamic *model, const nnl_dataset *records,
                                nnl_stretch stretch, double *const *y, double *work) {
    const nnl_ensemble *self = model->self;
    const nnl_window window = {records, stretch.first, stretch.first, stretch.count};
    const nnl_filtered result = {.x = work, .expected = y, .share = 1 / (double)self->count};
    for (size_t o = 0; o < model->n_outputs; o++) {
        memset(y[o] + stretch.first, 0, stretch.count * sizeof *y[o]);
    }
    for (const nnl_member *member = self->members; member < self->members + self->count; member++) {
        nnl_member_filter(member, member->tracking, window, member->starts, result,
                          work + NNL_MOST_ORDER);
    }
}

/* "3 states", or "3 to 6 states". */
static const char *span_text(const nnl_ensemble *self, size_t (*count_of)(const nnl_member *),
                             const char *noun, nnl_arena *arena) {
    size_t least = SIZE_MAX;
    size_t most = 0;
    for (size_t i = 0; i < self->count; i++) {
        const size_t count = count_of(&self->members[i]);
        least = count < least ? count : least;
        most = nnl_larger(most, count);
    }
    return least < most ? nnl_format(arena, "%zu to %zu %ss", least, most, noun)
                        : nnl_format(arena, "%zu %s%s", most, noun, most == 1 ? "" : "s");
}

const char *nnl_ensemble_describe(const nnl_dynamic *model, nnl_arena *arena) {
    const nnl_ensemble *self = model->self;
    const char *text = span_text(self, nnl_member_order, "state", arena);
    if (!model->is_linear) {
        text = nnl_join(arena, text, ", ", span_text(self, nnl_member_units, "unit", arena));
    }
    if (self->longest_delay > 0) {
        text = nnl_format(arena, "%s, a dead time of %s", text,
                          span_text(self, nnl_member_longest_delay, "sample", arena));
    }
    return self->count > 1 ? nnl_format(arena, "an ensemble of %zu with %s", self->count, text)
                           : text;
}
