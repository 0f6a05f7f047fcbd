/* A model file, and whether it suits the scenario. */
#include "controllers/model/sources.h"
#include "core/text.h"
#include "nn/dynamic/file.h"

static constexpr double SAMPLE_TIME_SLACK = 0.01;

/* Signals go by their order, as a log's columns may have any names. But a name that the plant has
 * in another place is a mistake. */
static nnl_status check_names(const char *const *own, size_t count, nnl_names wanted,
                              const char *kind, nnl_where at, nnl_arena *arena, nnl_error *err) {
    const char *has = nullptr;
    const char *needs = nullptr;
    bool agrees = count == wanted.count;
    for (size_t i = 0; i < count; i++) {
        const size_t place = nnl_find_name(wanted, own[i]);
        agrees &= place == i || place == NNL_NONE;
        has = nnl_join(arena, has, ",", own[i]);
    }
    for (size_t i = 0; i < wanted.count; i++) {
        needs = nnl_join(arena, needs, ",", nnl_name_at(wanted, i));
    }
    return agrees ? NNL_OK
                  : NNL_FAIL(err, at,
                             "this model's %s are [%.200s], and the plant's are [%.200s]; identify "
                             "it with --%s %.200s",
                             kind, has ? has : "", needs, kind, needs);
}

/* After the plant's outputs, a model may predict other signals of the plant, which go by name. */
static nnl_status match_outputs(const nnl_design *task, const nnl_dynamic *source, size_t **signals,
                                nnl_error *err) {
    const nnl_layout *layout = task->layout;
    const nnl_names exposed = nnl_layout_exposed_names(layout, task->arena);
    size_t n_unknown = 0;
    *signals = NNL_NEW(task->arena, size_t, source->n_outputs);
    for (size_t i = 0; i < source->n_outputs; i++) {
        const bool is_output = i < layout->n_outputs;
        (*signals)[i] =
            is_output ? layout->outputs[i] : nnl_find_name(exposed, source->output_names[i]);
        n_unknown += !is_output && ((*signals)[i] == NNL_NONE ||
                                    nnl_layout_output_of(layout, (*signals)[i]) != NNL_NONE);
    }
    const bool has_more = source->n_outputs > layout->n_outputs && n_unknown == 0;
    return check_names(source->output_names, has_more ? layout->n_outputs : source->n_outputs,
                       nnl_layout_output_names(layout, task->arena), "outputs",
                       nnl_node_where(task->node, "model"), task->arena, err);
}

nnl_status nnl_plant_model_load(const nnl_design *task, const char *path, nnl_plant_model *model,
                                nnl_error *err) {
    nnl_arena *arena = task->arena;
    const nnl_where at = nnl_node_where(task->node, "model");
    nnl_dynamic source;
    NNL_TRY(nnl_dynamic_load(path, &nnl_dynamic_registry, &source, arena, err));
    if (fabs(task->rig->sample_time / source.sample_time - 1) > SAMPLE_TIME_SLACK) {
        return NNL_FAIL(err, at,
                        "this model steps every %g, and sample_time is %g; set sample_time to %g",
                        source.sample_time, task->rig->sample_time, source.sample_time);
    }
    NNL_TRY(check_names(source.input_names, source.n_inputs, nnl_layout_input_names(task->layout),
                        "inputs", at, arena, err));
    size_t *signals = nullptr;
    NNL_TRY(match_outputs(task, &source, &signals, err));
    NNL_TRY(nnl_plant_model_convert(task, &source, model, err));
    model->signals = signals;
    model->origin = nnl_format(arena, "%s in the file", model->origin);
    return NNL_OK;
}
