#include "controllers/controller.h"

#include "controllers/learned/file.h"
#include "controllers/observer.h"
#include "core/text.h"
#include <string.h>

nnl_status nnl_design_law(const nnl_design *task, nnl_error *err) {
    nnl_controller *made = task->made;
    nnl_controller_keys keys;
    nnl_typed typed;
    NNL_TRY(nnl_typed_read(task->node, &nnl_controller_registry, &keys, &typed, task->arena, err));
    *made = (nnl_controller){
        .type = (const nnl_controller_type *)typed.type,
        .takes_reference = keys.setpoint != 0,
        .keys = keys,
    };
    NNL_TRY(nnl_learned_open(task, err));
    NNL_TRY(made->type->design(typed.settings, task, err));
    return nnl_learned_apply(task, err);
}

nnl_status nnl_controller_design(const nnl_node *node, const nnl_rig *rig, nnl_controller *made,
                                 nnl_arena *arena, nnl_error *err) {
    const nnl_design task = {rig, rig->plant->layout, node, made, arena, nullptr};
    NNL_TRY(nnl_design_law(&task, err));
    return nnl_observer_add(&task, err);
}

double nnl_controller_training_length(const nnl_controller *self) {
    return self->n_curves > 0 ? self->curves->points[self->curves->n_points - 1].x : NAN;
}

size_t nnl_design_read(const nnl_design *task, size_t signal) {
    nnl_controller *made = task->made;
    for (size_t slot = 0; slot < made->n_reads; slot++) {
        if (made->reads[slot] == signal) {
            return slot;
        }
    }
    *NNL_PUSH(task->arena, size_t, made->reads, made->n_reads) = signal;
    return made->n_reads - 1;
}

nnl_status nnl_design_needs_one_loop(const nnl_design *task, const char *instead, nnl_error *err) {
    return task->layout->n_inputs == 1 && task->layout->n_outputs == 1
               ? NNL_OK
               : NNL_FAIL(err, task->node->at,
                          "this form of %s is for one input and one output; use %s",
                          task->made->type->info.name, instead);
}

nnl_channel nnl_design_output_channel(const nnl_design *task, size_t output) {
    const nnl_range range = nnl_working_range(task->rig, output);
    const nnl_channel self = {
        .centre = (range.low + range.high) / 2,
        .spread = 0.6 * (range.high - range.low),
        .low = -1.5,
        .high = 1.5,
        .slot = nnl_design_read(task, task->layout->outputs[output]),
        .is_angle = nnl_layout_output(task->layout, output)->is_angle,
    };
    nnl_design_scales(task, nnl_design_name_for(task, "output_range", output),
                      (const double[]){range.low, range.high}, 2);
    return self;
}

nnl_guide nnl_design_guide(const nnl_design *task, size_t preview) {
    nnl_controller *made = task->made;
    nnl_guide_output *outputs = NNL_NEW(task->arena, nnl_guide_output, task->layout->n_outputs);
    size_t rows = preview > 0 ? 1 + preview : 0;
    for (size_t o = 0; o < task->layout->n_outputs; o++) {
        const nnl_reference_model *model = task->rig->references[o].model;
        outputs[o].is_angle = nnl_layout_output(task->layout, o)->is_angle;
        if (model && !made->takes_reference) {
            outputs[o].model = &model->filter;
            rows = 1 + preview;
        }
    }
    made->n_references = rows > made->n_references ? rows : made->n_references;
    made->has_feedforward = true;
    return (nnl_guide){task->layout->n_outputs, rows, outputs};
}

void nnl_design_signal(const nnl_design *task, const char *name, const char *unit) {
    *NNL_PUSH(task->arena, nnl_variable_info, task->made->signals, task->made->n_signals) =
        (nnl_variable_info){.name = name, .unit = unit};
}

const char *nnl_design_name_for(const nnl_design *task, const char *stem, size_t output) {
    return task->layout->n_outputs == 1 ? stem
                                        : nnl_format(task->arena, "%s_%s", stem,
                                                     nnl_layout_output(task->layout, output)->name);
}

void nnl_design_note(const nnl_design *task, const char *text) {
    *NNL_PUSH(task->arena, const char *, task->made->notes, task->made->n_notes) = text;
}

void nnl_design_curve(const nnl_design *task, nnl_learning_curve curve) {
    if (curve.n_points > 0) {
        *NNL_PUSH(task->arena, nnl_learning_curve, task->made->curves, task->made->n_curves) =
            curve;
    }
}

nnl_rng nnl_design_rng(const nnl_design *task) {
    task->made->is_random = true;
    /* Runs branch off by their numbers, and none has this one. */
    const nnl_rng of_designs = nnl_rng_branch((nnl_rng){task->rig->seed}, UINT64_MAX);
    return nnl_rng_branch(of_designs, task->made->keys.seed);
}

nnl_status nnl_design_linearise(const nnl_design *task, nnl_linear *system, nnl_error *err) {
    const nnl_nominal *plant = task->rig->plant;
    const char *name = task->made->type->info.name;
    const char *output = nnl_layout_output(task->layout, 0)->name;
    if (task->layout->n_states > NNL_MOST_DESIGN_STATES) {
        return NNL_FAIL(err, task->node->at, "%s is designed for at most %d states", name,
                        NNL_MOST_DESIGN_STATES);
    }
    if (!plant->at_rest) {
        return NNL_FAIL(err, task->node->at,
                        "%s is designed at an equilibrium, and the plant does not rest at zero; "
                        "give plant.operating_point, as in {%s: 1}",
                        name, output);
    }
    *system = nnl_nominal_linearise(plant, plant->operating_point, task->arena);
    if (!nnl_matrix_is_finite(system->a) || !nnl_matrix_is_finite(system->b) ||
        !nnl_matrix_is_finite(system->c) || !nnl_matrix_is_finite(system->d) ||
        nnl_matrix_size(system->b) == 0) {
        return NNL_FAIL(err, task->node->at,
                        "%s needs the plant's slopes, and at the operating point they are infinite "
                        "or the input has no effect; give another plant.operating_point, as in "
                        "{%s: 1}",
                        name, output);
    }
    task->made->uses_plant_model = true;
    return NNL_OK;
}

void nnl_design_offer(const nnl_design *task, const char *path, nnl_matrix values) {
    const size_t count = values.rows * values.columns;
    const char *key = nnl_substring(task->arena, path, strcspn(path, "."));
    const nnl_param *param = nnl_params_find(task->made->type->info.params, key);
    if (nnl_all_finite(count, values.values)) {
        values.values = NNL_COPY(task->arena, double, values.values, count);
        *NNL_PUSH(task->arena, nnl_offer, task->made->offers, task->made->n_offers) =
            (nnl_offer){path, values, param};
    }
}

void nnl_design_offer_number(const nnl_design *task, const char *path, double value) {
    nnl_design_offer(task, path, (nnl_matrix){1, 1, &value});
}
