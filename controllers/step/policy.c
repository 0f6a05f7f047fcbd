#include "controllers/step/policy.h"

void nnl_policy_observe(const nnl_policy *self, nnl_policy_memory *memory, const nnl_sample *in) {
    nnl_state_read(&self->frame.reader, memory->x, in);
    nnl_state_feedback_command(&self->frame, memory->x, in->setpoint, memory->z, memory->u_ref);
    for (size_t i = 0; i < self->frame.reader.n_states; i++) {
        memory->z[i] /= self->scales[i];
    }
}

size_t nnl_policy_best(const nnl_policy *self, const nnl_real *values) {
    size_t best = 0;
    for (size_t i = 1; i < self->tiles.width; i++) {
        best = values[i] > values[best] ? i : best;
    }
    return best;
}

void nnl_policy_choice(const nnl_policy *self, size_t choice, nnl_real *action) {
    const size_t levels = self->n_levels;
    for (size_t i = 0; i < self->frame.n_inputs; i++, choice /= levels) {
        action[i] = 2 * (nnl_real)((choice + levels / 2) % levels) / (nnl_real)(levels - 1) - 1;
    }
}

void nnl_policy_decide(const nnl_policy *self, const nnl_real *weights, const nnl_real *z,
                       nnl_real *action) {
    nnl_real values[NNL_POLICY_MOST_CHOICES + NNL_POLICY_MOST_VALUES];
    const nnl_real *outputs = values;
    if (self->tiles.n_tilings > 0) {
        uint32_t boxes[NNL_MOST_TILINGS];
        nnl_tiles_find(&self->tiles, z, boxes);
        nnl_tiles_read(&self->tiles, weights, boxes, values);
    } else {
        for (size_t i = 0; i < self->frame.reader.n_states; i++) {
            values[i] = z[i];
        }
        outputs = nnl_mlp_forward(&self->net, weights, values);
    }
    if (self->kind == NNL_POLICY_CHOOSE) {
        nnl_policy_choice(self, nnl_policy_best(self, outputs), action);
        return;
    }
    for (size_t i = 0; i < self->frame.n_inputs; i++) {
        action[i] = self->kind == NNL_POLICY_SWITCH ? nnl_sign(outputs[i]) : outputs[i];
    }
}

void nnl_policy_command(const nnl_policy *self, const nnl_policy_memory *memory, nnl_real *u) {
    for (size_t i = 0; i < self->frame.n_inputs; i++) {
        const nnl_real low = self->low[i];
        const nnl_real high = self->high[i];
        const nnl_real centre = nnl_clamp(memory->u_ref[i], low, high);
        const nnl_real action = memory->action[i];
        const nnl_real reach = self->kind == NNL_POLICY_SMOOTH ? (high - low) / 2
                               : action > 0                    ? high - centre
                                                               : centre - low;
        u[i] = nnl_clamp(centre + action * reach, low, high);
    }
}

static void resume(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u) {
    const nnl_policy *self = constants;
    nnl_policy_memory *state = memory;
    nnl_state_start(&self->frame.reader, state->x, in, u);
    state->wait = 0;
}

static void step(const void *constants, void *memory, const nnl_sample *in, nnl_real *u) {
    const nnl_policy *self = constants;
    nnl_policy_memory *state = memory;
    nnl_policy_observe(self, state, in);
    if (state->wait == 0) {
        nnl_policy_decide(self, self->weights, state->z, state->action);
        state->wait = self->hold;
    }
    state->wait--;
    nnl_policy_command(self, state, u);
}

static void update(const void *constants, void *memory, const nnl_sample *in,
                   const nnl_real *applied) {
    const nnl_policy *self = constants;
    nnl_policy_memory *state = memory;
    nnl_state_remember(&self->frame.reader, state->x, in, applied);
}

const nnl_law nnl_policy_law = {.resume = resume, .step = step, .update = update};
