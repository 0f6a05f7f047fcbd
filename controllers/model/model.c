#include "controllers/model/model.h"

#include "controllers/model/sources.h"
#include "core/file.h"
#include "core/text.h"
#include "nn/dynamic/state_space/ensemble.h"
#include <string.h>

#define STABLE_RADIUS (1 - 1e-6)

/* What has been made for one rig and one file or seed. */
struct nnl_shelved {
    nnl_rig rig;
    const char *path;
    size_t seed;
    bool is_of_scenario; /* and not of a part, which may have a rig of its own */
    const nnl_model_experiment *experiment;
    const nnl_plant_model *model;
    struct nnl_shelved *next;
};

static bool is_same_rig(const nnl_rig *a, const nnl_rig *b) {
    return a->plant == b->plant && a->sample_time == b->sample_time && a->initial == b->initial &&
           a->actuators == b->actuators && a->sensors == b->sensors && a->limits == b->limits &&
           a->references == b->references;
}

/* Only what lies in the shelf's own arena lasts long enough to be shared. */
static struct nnl_shelved *place_for(const nnl_design *task, const char *path) {
    nnl_shelf *shelf = task->rig->shelf;
    for (struct nnl_shelved *old = shelf ? shelf->first : nullptr; old; old = old->next) {
        if (is_same_rig(&old->rig, task->rig) && old->seed == task->made->keys.seed &&
            strcmp(old->path, path) == 0) {
            return old;
        }
    }
    struct nnl_shelved *added = NNL_NEW(task->arena, struct nnl_shelved, 1);
    *added = (struct nnl_shelved){.rig = *task->rig,
                                  .path = path,
                                  .seed = task->made->keys.seed,
                                  .is_of_scenario = !task->holder};
    for (const struct nnl_shelved *old = shelf && shelf->earlier ? shelf->earlier->first : nullptr;
         old; old = old->next) {
        if (old->is_of_scenario && added->is_of_scenario && old->seed == added->seed &&
            strcmp(old->path, path) == 0) {
            added->experiment = old->experiment;
            added->model = old->model;
        }
    }
    if (shelf && shelf->arena == task->arena) {
        added->next = shelf->first;
        shelf->first = added;
    }
    return added;
}

static nnl_status experiment_for(const nnl_design *task, const nnl_model_experiment **experiment,
                                 nnl_error *err) {
    struct nnl_shelved *place = place_for(task, "");
    const nnl_rng rng = nnl_rng_branch(nnl_design_rng(task), 0x45585054);
    *experiment = place->experiment;
    task->made->uses_plant_model = true;
    if (!*experiment) {
        nnl_model_experiment *made = NNL_NEW(task->arena, nnl_model_experiment, 1);
        NNL_TRY(nnl_model_experiment_run(task, rng, made, err));
        *experiment = made;
        place->experiment =
            task->rig->shelf && task->rig->shelf->arena == task->arena ? made : nullptr;
    }
    return NNL_OK;
}

nnl_status nnl_design_records(const nnl_design *task, nnl_samples *records, nnl_error *err) {
    const nnl_model_experiment *experiment = nullptr;
    NNL_TRY(experiment_for(task, &experiment, err));
    *records = nnl_model_experiment_samples(experiment, task->arena);
    return NNL_OK;
}

static nnl_linear slopes_of(const nnl_member *member, nnl_arena *arena) {
    const nnl_state_space *net = &member->net;
    const size_t n = nnl_member_order(member);
    const size_t m = nnl_member_inputs(member);
    const nnl_matrix both = nnl_matrix_new(n, n + m, arena);
    const nnl_matrix c = nnl_matrix_new(net->output.n_out, n, arena);
    const double *u = NNL_NEW(arena, double, m);
    double *results = NNL_NEW(arena, double, n + net->output.n_out);
    double *work = NNL_NEW(arena, double, nnl_state_space_work_size(net));
    nnl_state_space_advance(net, member->starts, u, results, both.values, work);
    nnl_state_space_output(net, member->starts, u, results, c.values, work);
    return (nnl_linear){nnl_matrix_block(both, 0, 0, n, n, arena),
                        nnl_matrix_block(both, 0, n, n, m, arena), c,
                        nnl_matrix_new(c.rows, m, arena), true};
}

/* A filter that trusted a signal more than its sensor deserves would pass the noise on. */
static void heed_sensors(const nnl_rig *rig, nnl_plant_model *model, nnl_arena *arena) {
    const size_t n = nnl_member_order(&model->member);
    double *noise = NNL_COPY(arena, double, model->member.tracking, n + model->measured.count);
    for (size_t i = 0; i < model->measured.count; i++) {
        const nnl_sensor *sensor = &rig->sensors[model->signals[i]];
        noise[n + i] = nnl_max(noise[n + i],
                               pow(nnl_sensor_deviation(sensor) / model->measured.spreads[i], 2));
    }
    model->member.tracking = noise;
}

static nnl_status complete(const nnl_design *task, nnl_plant_model *model, nnl_error *err) {
    nnl_arena *arena = task->arena;
    const size_t p = task->layout->n_outputs;
    double *spans = nnl_working_spans(task->rig, arena);
    for (size_t o = 0; o < p; o++) {
        spans[o] /= model->measured.spreads[o];
    }
    heed_sensors(task->rig, model, arena);
    model->linear = slopes_of(&model->member, arena);
    model->is_stable = nnl_matrix_radius(model->linear.a, arena) < STABLE_RADIUS;
    model->pace = nnl_pace_find(task->rig, &model->linear, spans, model->inputs.spreads, arena);
    if (isnan(model->pace.time)) {
        return NNL_FAIL(err, nnl_node_where(task->node, "model"),
                        "in the middle of this model's range, its inputs cannot steer and steady "
                        "its outputs; identify it on records in which the inputs move them");
    }
    return NNL_OK;
}

/* Its outputs are all the signals that it predicts. nullptr if no model file could hold it. */
static const nnl_dynamic *as_dynamic(const nnl_design *task, const nnl_plant_model *model) {
    const size_t m = model->inputs.count;
    const size_t count = m + model->measured.count;
    if (!model->member.bounds || nnl_member_longest_delay(&model->member) > NNL_MOST_DELAY) {
        return nullptr;
    }
    const char **names = NNL_NEW(task->arena, const char *, count);
    const char **units = NNL_NEW(task->arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        const nnl_variable_info *info =
            i < m ? &task->layout->inputs[i] : &task->layout->signals[model->signals[i - m]];
        names[i] = info->name;
        units[i] = info->unit;
    }
    const nnl_dynamic blank = {
        .n_inputs = m,
        .n_outputs = model->measured.count,
        .input_names = names,
        .output_names = names + m,
        .input_units = units,
        .output_units = units + m,
        .inputs = model->inputs,
        .outputs = model->measured,
        .sample_time = task->rig->sample_time,
        .warmup = (size_t)nnl_clamp(2 * model->pace.time, 8, 100),
    };
    const nnl_dynamic whole = nnl_ensemble_model(blank, &model->member, 1, task->arena);
    return NNL_COPY(task->arena, nnl_dynamic, &whole, 1);
}

static nnl_status make(const nnl_design *task, const char *path, nnl_plant_model *model,
                       nnl_error *err) {
    if (*path) {
        NNL_TRY(nnl_plant_model_load(task, path, model, err));
        return complete(task, model, err);
    }
    const nnl_model_experiment *experiment = nullptr;
    NNL_TRY(experiment_for(task, &experiment, err));
    NNL_TRY(nnl_plant_model_fit(task, experiment, nnl_design_rng(task), model, err));
    NNL_TRY(complete(task, model, err));
    model->is_stable &= experiment->outline.radius < STABLE_RADIUS;
    model->stored = as_dynamic(task, model);
    return NNL_OK;
}

nnl_status nnl_design_model(const nnl_design *task, const char *file, const nnl_plant_model **model,
                            nnl_error *err) {
    nnl_arena *arena = task->arena;
    const char *path = file ? nnl_path_from(nnl_node_where(task->node, "model"), file, arena) : "";
    struct nnl_shelved *place = place_for(task, path);
    *model = place->model;
    if (!*model) {
        nnl_plant_model *made = NNL_NEW(arena, nnl_plant_model, 1);
        NNL_TRY(make(task, path, made, err));
        *model = made;
        place->model = task->rig->shelf && task->rig->shelf->arena == arena ? made : nullptr;
    }
    task->made->identified = (*model)->stored;
    task->made->is_random |= !file;
    task->made->uses_plant_model |= !file;
    const nnl_member *member = &(*model)->member;
    nnl_design_note(task, nnl_format(arena, "model: order %zu with %zu units, %s",
                                     nnl_member_order(member), nnl_member_units(member),
                                     (*model)->origin));
    return NNL_OK;
}
