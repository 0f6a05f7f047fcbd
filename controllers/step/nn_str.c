#include "controllers/step/nn_str.h"

#include <string.h>

typedef struct {
    nnl_real y[NNL_STR_MOST_SIGNALS]; /* scaled, with angles unwrapped */
    nnl_real errors[NNL_STR_MOST_SIGNALS];
    nnl_real last_u[NNL_STR_MOST_SIGNALS]; /* in the plant's units */
    nnl_real rest[];
} memory_block;

/* Where the parts of `rest` start. The identifier comes first. */
typedef struct {
    size_t plan, model, state, filters, slopes, end;
} offsets;

static offsets offsets_of(const nnl_str *self) {
    const nnl_rbf_narx *net = &self->identifier.net;
    const size_t n = self->plan.n_states;
    offsets at;
    at.plan = nnl_identifier_size(&self->identifier);
    at.model = at.plan + nnl_receding_size(&self->plan);
    at.state = at.model + n * (n + net->n_inputs);
    at.filters = at.state + n;
    at.slopes = at.filters + n;
    at.end = at.slopes + net->n_outputs * (net->n_states + net->n_taps);
    return at;
}

size_t nnl_str_memory_size(const nnl_str *self) {
    return sizeof(memory_block) + offsets_of(self).end * sizeof(nnl_real);
}

size_t nnl_str_identifier_offset(void) {
    return offsetof(memory_block, rest);
}

/* The rows of [A B] that never change: past moves age, and the reference models run on. */
static void write_fixed_rows(const nnl_str *self, nnl_real *model) {
    const nnl_rbf_narx *net = &self->identifier.net;
    const size_t m = net->n_inputs;
    const size_t n = self->plan.n_states;
    const size_t first_move = net->n_states + net->n_outputs;
    for (size_t i = 0; i + m < net->n_taps; i++) {
        model[(first_move + i) * (n + m) + (i < m ? n + i : first_move + i - m)] = 1;
    }
    for (size_t i = 0; i < net->n_outputs; i++) {
        const nnl_filter *filter = &self->outputs[i].model;
        nnl_real *block = model + self->outputs[i].model_state * (n + m + 1);
        for (size_t j = 0; j < filter->order; j++) {
            memcpy(block + j * (n + m), filter->a + j * filter->order,
                   filter->order * sizeof *block);
        }
    }
}

/* D_na changes by its slopes times the changes in D and u, and the change in D_j is D_(j+1). */
static void write_output_rows(const nnl_str *self, size_t output, const nnl_real *slopes,
                              nnl_real *model) {
    const nnl_rbf_narx *net = &self->identifier.net;
    const nnl_str_output *own = &self->outputs[output];
    const size_t na = net->na;
    const size_t m = net->n_inputs;
    const size_t n = self->plan.n_states;
    const size_t first = output * (na + 1);
    nnl_real *row = model + (first + na) * (n + m);
    for (size_t i = 0; i < net->n_outputs; i++) {
        memcpy(row + i * (na + 1) + 1, slopes + i * na, na * sizeof *row);
    }
    memcpy(row + n, slopes + net->n_states, m * sizeof *row);
    memcpy(row + net->n_states + net->n_outputs, slopes + net->n_states + m,
           (net->n_taps - m) * sizeof *row);
    row[first + na] += 1;
    for (size_t j = na; j-- > 0;) {
        row -= n + m;
        memcpy(row, row + n + m, (n + m) * sizeof *row);
        row[first + j] += 1;
    }
    for (size_t j = 0; j < own->model.order; j++) {
        for (size_t k = 0; k < own->model.order; k++) {
            row[own->model_state + k] -= own->model.c[j] * own->model.a[j * own->model.order + k];
        }
    }
}

/* Leaves the forecast at the start of the plan's state, and its slopes in the plan's model. */
static void look_ahead(const nnl_str *self, nnl_real *rest, const offsets *at) {
    const nnl_rbf_narx *net = &self->identifier.net;
    nnl_identifier_forecast(&self->identifier, rest, rest + at->state, rest + at->slopes);
    for (size_t i = 0; i < net->n_outputs; i++) {
        write_output_rows(self, i, rest + at->slopes + i * (net->n_states + net->n_taps),
                          rest + at->model);
    }
}

static void start_plan(const nnl_str *self, nnl_real *rest, const offsets *at) {
    nnl_real last = 0;
    look_ahead(self, rest, at);
    nnl_receding_reset(&self->plan, rest + at->plan);
    for (size_t i = 0; i < self->first_horizon; i++) {
        const nnl_real cost = nnl_receding_extend(&self->plan, rest + at->plan, rest + at->model);
        if (!(fabs(cost - last) > 1e-9 * cost)) {
            break;
        }
        last = cost;
    }
}

static void take_inputs(const nnl_str *self, memory_block *block, const nnl_real *u,
                        nnl_real *scaled) {
    for (size_t i = 0; i < self->plan.n_moves; i++) {
        block->last_u[i] = u[i];
        scaled[i] = (u[i] - self->inputs[i].centre) / self->inputs[i].scale;
    }
}

static void rest_at_outputs(const nnl_str *self, memory_block *block, const nnl_sample *in) {
    const offsets at = offsets_of(self);
    for (size_t i = 0; i < self->identifier.net.n_outputs; i++) {
        const nnl_str_output *output = &self->outputs[i];
        const nnl_real y = in->measured[i];
        block->y[i] = nnl_difference(y, output->centre, output->is_angle) / output->scale;
        nnl_filter_rest(&output->model, y, block->rest + at.filters + output->model_state);
    }
}

static void reset(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u,
                  nnl_rng *rng) {
    const nnl_str *self = constants;
    memory_block *block = memory;
    const offsets at = offsets_of(self);
    nnl_real scaled[NNL_STR_MOST_SIGNALS];
    (void)rng;
    rest_at_outputs(self, block, in);
    take_inputs(self, block, u, scaled);
    nnl_identifier_reset(&self->identifier, block->rest, block->y, scaled);
    write_fixed_rows(self, block->rest + at.model);
    start_plan(self, block->rest, &at);
}

static void restore(const void *constants, void *memory) {
    const nnl_str *self = constants;
    memory_block *block = memory;
    const offsets at = offsets_of(self);
    nnl_real scaled[NNL_STR_MOST_SIGNALS];
    take_inputs(self, block, block->last_u, scaled);
    nnl_identifier_resume(&self->identifier, block->rest, block->y, scaled);
    start_plan(self, block->rest, &at);
}

static void resume(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u) {
    const nnl_str *self = constants;
    memory_block *block = memory;
    rest_at_outputs(self, block, in);
    memcpy(block->last_u, u, self->plan.n_moves * sizeof *u);
    restore(self, block);
    nnl_identifier_settle(&self->identifier, block->rest);
}

/* Runs the reference model on by a sample. Returns its output nk samples from now if the reference
 * stays, and writes its state's last change on the way there. */
static nnl_real aim(const nnl_str *self, const nnl_str_output *output, nnl_real reference,
                    nnl_real *state, nnl_real *change) {
    const nnl_filter *model = &output->model;
    nnl_real ahead[NNL_FILTER_MOST_ORDER];
    if (output->is_angle) {
        const nnl_real present = nnl_filter_output(model, state, reference);
        reference = present + nnl_wrap(reference - present);
    }
    memcpy(ahead, state, model->order * sizeof *state);
    for (size_t k = 0; model->order > 0 && k < self->identifier.nk; k++) {
        memcpy(change, ahead, model->order * sizeof *state);
        nnl_filter_advance(model, ahead, reference);
        if (k == 0) {
            memcpy(state, ahead, model->order * sizeof *state);
        }
    }
    for (size_t i = 0; i < model->order; i++) {
        change[i] = (ahead[i] - change[i]) / output->scale;
    }
    return nnl_filter_output(model, ahead, reference);
}

/* One output's slopes in the inputs, as a multiple of the nominal ones. */
static nnl_real gain_ratio(const nnl_str *self, const nnl_real *slopes, size_t output) {
    const nnl_rbf_narx *net = &self->identifier.net;
    const nnl_real *nominal = self->identifier.weights + output * net->n_weights + net->b;
    const nnl_real *own = slopes + output * (net->n_states + net->n_taps) + net->n_states;
    return nnl_dot(net->n_taps, own, nominal) / nnl_dot(net->n_taps, nominal, nominal);
}

/* The penalty and the reach follow the learned gain, so that the loop keeps its pace. False if the
 * plan broke down, and the inputs are held. */
static bool move(const nnl_str *self, memory_block *block, const offsets *at, nnl_real *u) {
    const size_t p = self->identifier.net.n_outputs;
    const size_t m = self->plan.n_moves;
    nnl_real *rest = block->rest;
    const nnl_real *past = nnl_identifier_inputs(&self->identifier, rest);
    nnl_real low[NNL_STR_MOST_SIGNALS];
    nnl_real high[NNL_STR_MOST_SIGNALS];
    nnl_real penalty[NNL_STR_MOST_SIGNALS];
    nnl_real gain = 0;
    for (size_t i = 0; i < p; i++) {
        gain += gain_ratio(self, rest + at->slopes, i) / (nnl_real)p;
    }
    gain = nnl_clamp(fabs(gain), 0.3, 3);
    for (size_t i = 0; i < m; i++) {
        const nnl_str_input *input = &self->inputs[i];
        const nnl_real most =
            nnl_min(input->most_move / input->scale, self->reach / gain + fabs(past[i]));
        penalty[i] = self->plan.penalty[i] * gain * gain;
        low[i] = nnl_max(-most, (input->min - block->last_u[i]) / input->scale);
        high[i] = nnl_min(most, (input->max - block->last_u[i]) / input->scale);
    }
    const nnl_receding plan = {self->plan.n_states, m, self->plan.cost, penalty};
    const nnl_real cost = nnl_receding_extend(&plan, rest + at->plan, rest + at->model);
    nnl_receding_moves(&plan, rest + at->plan, rest + at->state, low, high, u);
    const bool is_sound = cost > 0 && isfinite(cost) && nnl_all_finite(m, u);
    if (!is_sound) {
        nnl_receding_reset(&plan, rest + at->plan);
    }
    for (size_t i = 0; i < m; i++) {
        /* At a limit it asks for a hair more, so that the sample counts as saturated. */
        const nnl_real change = u[i] + 1e-9 * ((u[i] >= high[i]) - (u[i] <= low[i]));
        u[i] = block->last_u[i] + (is_sound ? change * self->inputs[i].scale : 0);
    }
    return is_sound;
}

static void step(const void *constants, void *memory, const nnl_sample *in, nnl_real *u) {
    const nnl_str *self = constants;
    const nnl_rbf_narx *net = &self->identifier.net;
    const size_t m = net->n_inputs;
    const offsets at = offsets_of(self);
    memory_block *block = memory;
    nnl_real *rest = block->rest;
    nnl_real *state = rest + at.state;

    for (size_t i = 0; i < net->n_outputs; i++) {
        const nnl_str_output *output = &self->outputs[i];
        const nnl_real y = in->measured[i] - output->centre;
        const nnl_real last = output->is_angle ? block->y[i] * output->scale : 0;
        block->y[i] = (last + nnl_difference(y, last, output->is_angle)) / output->scale;
    }
    nnl_identifier_freeze(&self->identifier, rest, in->frozen);
    if (!nnl_identifier_observe(&self->identifier, rest, block->y, block->errors)) {
        nnl_raise(in, NNL_GUARDED);
    }
    look_ahead(self, rest, &at);
    for (size_t i = 0; i < net->n_outputs; i++) {
        const nnl_str_output *output = &self->outputs[i];
        const nnl_real target =
            aim(self, output, in->setpoint[i], rest + at.filters + output->model_state,
                state + output->model_state);
        nnl_real *error = &state[i * (net->na + 1)];
        *error = nnl_difference(*error * output->scale, target - output->centre, output->is_angle) /
                 output->scale;
    }
    const nnl_real *past = nnl_identifier_inputs(&self->identifier, rest);
    for (size_t i = m; i + m < net->n_taps; i++) {
        state[net->n_states + net->n_outputs + i] = past[i - m] - past[i];
    }
    if (!move(self, block, &at, u)) {
        nnl_raise(in, NNL_GUARDED);
    }
}

static void update(const void *constants, void *memory, const nnl_sample *in,
                   const nnl_real *applied) {
    const nnl_str *self = constants;
    memory_block *block = memory;
    nnl_real scaled[NNL_STR_MOST_SIGNALS];
    (void)in;
    take_inputs(self, block, applied, scaled);
    nnl_identifier_advance(&self->identifier, block->rest, scaled);
}

static void report(const void *constants, const void *memory, nnl_real *signals) {
    const nnl_str *self = constants;
    const memory_block *block = memory;
    for (size_t i = 0; i < self->identifier.net.n_outputs; i++) {
        *signals++ = block->errors[i] * self->outputs[i].scale;
        *signals++ = gain_ratio(self, block->rest + offsets_of(self).slopes, i);
    }
}

const nnl_law nnl_str_law = {.reset = reset,
                             .resume = resume,
                             .step = step,
                             .update = update,
                             .restore = restore,
                             .report = report};
