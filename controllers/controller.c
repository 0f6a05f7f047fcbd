#include "controllers/controller.h"

#include "core/text.h"

enum { MOST_DESIGN_STATES = 200 };

nnl_status nnl_design_law(const nnl_design *task, nnl_error *err) {
    nnl_controller *made = task->made;
    nnl_controller_keys keys;
    nnl_typed typed;
    NNL_TRY(nnl_typed_read(task->node, &nnl_controller_registry, &keys, &typed, task->arena, err));
    *made = (nnl_controller){
        .type = (const nnl_controller_type *)typed.type,
        .takes_reference = keys.setpoint != 0,
        .seed = keys.seed,
    };
    return made->type->design(typed.settings, task, err);
}

nnl_status nnl_controller_design(const nnl_node *node, const nnl_rig *rig, nnl_controller *made,
                                 nnl_arena *arena, nnl_error *err) {
    const nnl_design task = {rig, rig->plant->layout, node, made, arena, NULL};
    return nnl_design_law(&task, err);
}

double nnl_controller_training_length(const nnl_controller *self) {
    return self->n_curves > 0 ? self->curves->points[self->curves->n_points - 1].x : NAN;
}

nnl_status nnl_design_read(const nnl_design *task, size_t signal, size_t *slot, nnl_error *err) {
    nnl_controller *made = task->made;
    const nnl_variable_info *info = &task->layout->signals[signal];
    if (info->role != NNL_VISIBLE) {
        return NNL_FAIL(err, task->node->at,
                        "%s needs every state, but this plant shows only its output; type the "
                        "plant as state_space or equations",
                        made->type->info.name);
    }
    if (!task->rig->sensors[signal].measured) {
        return NNL_FAIL(err, task->node->at, "%s needs '%s', which is not measured; %s",
                        made->type->info.name, info->name,
                        nnl_layout_is_exposed(task->layout, signal) ? "add it to sensor.measured"
                                                                    : "add it to plant.outputs");
    }
    for (*slot = 0; *slot < made->n_reads; ++*slot) {
        if (made->reads[*slot] == signal) {
            return NNL_OK;
        }
    }
    *NNL_PUSH(task->arena, size_t, made->reads, made->n_reads) = signal;
    return NNL_OK;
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
    return nnl_rng_branch(of_designs, task->made->seed);
}

nnl_status nnl_design_linearise(const nnl_design *task, nnl_linear *system, nnl_error *err) {
    const nnl_nominal *plant = task->rig->plant;
    const char *name = task->made->type->info.name;
    const char *output = nnl_layout_output(task->layout, 0)->name;
    if (task->layout->n_states > MOST_DESIGN_STATES) {
        return NNL_FAIL(err, task->node->at, "%s is designed for at most %d states", name,
                        MOST_DESIGN_STATES);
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
