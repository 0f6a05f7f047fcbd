#include "sim/api/user_types.h"

typedef struct {
    nnl_controller_type type;
    const nnloop_controller_type *given;
} user_controller;

typedef struct {
    const nnloop_controller_type *given;
    nnloop_sample sample; /* what is the same on every one */
} user_law;

static nnloop_sample sample_of(const user_law *self, const nnl_sample *in) {
    nnloop_sample sample = self->sample;
    sample.t = in->t;
    sample.measured = in->measured;
    sample.setpoint = in->setpoint;
    return sample;
}

static void reset(const void *constants, void *memory, const nnl_sample *in, const double *u,
                  nnl_rng *) {
    const user_law *self = constants;
    const nnloop_sample sample = sample_of(self, in);
    if (self->given->reset) {
        self->given->reset(memory, &sample, u);
    }
}

static void step(const void *constants, void *memory, const nnl_sample *in, double *u) {
    const user_law *self = constants;
    const nnloop_sample sample = sample_of(self, in);
    self->given->step(memory, &sample, u);
}

static void update(const void *constants, void *memory, const nnl_sample *in,
                   const double *applied) {
    const user_law *self = constants;
    const nnloop_sample sample = sample_of(self, in);
    if (self->given->update) {
        self->given->update(memory, &sample, applied);
    }
}

static const nnl_law law = {.reset = reset, .step = step, .update = update};

static nnl_status read_signals(const nnloop_controller_type *given, const nnl_design *task,
                               nnl_error *err) {
    const nnl_names exposed = nnl_layout_exposed_names(task->layout, task->arena);
    for (size_t o = 0; !given->reads && o < task->layout->n_outputs; o++) {
        nnl_design_read(task, task->layout->outputs[o]);
    }
    for (size_t i = 0; given->reads && given->reads[i]; i++) {
        const size_t signal = nnl_find_name(exposed, given->reads[i]);
        if (signal == NNL_NONE || nnl_design_read(task, signal) != i) {
            return NNL_FAIL(err, task->node->at,
                            "%s reads '%s', which this plant lacks or which it names twice",
                            given->name, given->reads[i]);
        }
    }
    return NNL_OK;
}

static nnl_status design(const void *settings, const nnl_design *task, nnl_error *err) {
    const nnloop_controller_type *given = ((const user_controller *)task->made->type)->given;
    const nnl_layout *layout = task->layout;
    if ((given->n_outputs > 0 && given->n_outputs != layout->n_outputs) ||
        (given->n_inputs > 0 && given->n_inputs != layout->n_inputs)) {
        return NNL_FAIL(err, task->node->at,
                        "%s does not suit a plant with %zu inputs and %zu outputs", given->name,
                        layout->n_inputs, layout->n_outputs);
    }
    NNL_TRY(read_signals(given, task, err));
    const user_law constants = {given,
                                {.parameters = settings,
                                 .sample_time = task->rig->sample_time,
                                 .n_measured = task->made->n_reads,
                                 .n_outputs = layout->n_outputs,
                                 .n_inputs = layout->n_inputs}};
    for (size_t i = 0; given->parameters && given->parameters[i].name; i++) {
        nnl_design_offer_number(task, given->parameters[i].name, constants.sample.parameters[i]);
    }
    task->made->law = &law;
    task->made->constants = NNL_COPY(task->arena, user_law, &constants, 1);
    task->made->memory_size = given->memory_size;
    return NNL_OK;
}

nnl_status nnl_user_controller(const nnloop_controller_type *given,
                               const nnl_controller_type **type, nnl_arena *arena, nnl_error *err) {
    const nnl_where at = NNL_IN_FILE(given->name);
    const nnl_param *params = nullptr;
    NNL_TRY(nnl_user_params(given->parameters, at, &params, arena, err));
    for (const nnl_param *param = params; param->key; param++) {
        if (nnl_params_find(nnl_controller_registry.common, param->key)) {
            return NNL_FAIL(err, at,
                            "every controller has the key '%s'; give this parameter another name",
                            param->key);
        }
    }
    if (!given->step) {
        return NNL_FAIL(err, at, "a controller type needs `step`");
    }
    const user_controller self = {{{given->name, given->summary ? given->summary : "", params,
                                    nnl_params_count(params) * sizeof(double)},
                                   design},
                                  given};
    *type = &NNL_COPY(arena, user_controller, &self, 1)->type;
    return NNL_OK;
}
