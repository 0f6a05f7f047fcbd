#include "plants/builtin.h"

#include "core/text.h"

nnl_status nnl_builtin_build(const void *settings, const nnl_plant_request *request,
                             nnl_plant *plant, nnl_arena *arena, nnl_error *err) {
    (void)settings;
    const nnl_builtin *builtin = request->type->builtin;
    const size_t n_params = nnl_params_count(builtin->params);
    double *values = NNL_NEW(arena, double, n_params);
    *plant = (nnl_plant){
        .ops = &builtin->ops,
        .layout =
            {
                .n_states = builtin->n_states,
                .n_signals = builtin->n_states,
                .n_inputs = builtin->n_inputs,
                .n_outputs = builtin->n_outputs,
                .signals = NNL_COPY(arena, nnl_variable_info, builtin->states, builtin->n_states),
                .inputs = NNL_COPY(arena, nnl_variable_info, builtin->inputs, builtin->n_inputs),
                .outputs = NNL_COPY(arena, size_t, builtin->outputs, builtin->n_outputs),
            },
        .params = builtin->params,
        .values = values,
        .n_params = n_params,
        .rest = request->type->rest,
        .drive = request->type->drive,
        .pose = request->type->pose,
        .work_extra = 3 * builtin->n_states,
    };
    return nnl_params_read(request->keys.params,
                           nnl_format(arena, "%s params", request->type->info.name),
                           builtin->params, values, arena, err);
}

/* These plants have known units, in which a step of 1 is not small. */
static double unit_of(const nnl_plant *plant, size_t column) {
    (void)plant, (void)column;
    return 1;
}

void nnl_builtin_jacobian(const nnl_plant_lanes *lane, double t, const double *x, double *matrix) {
    nnl_plant_differences(lane, t, x, unit_of, lane->work, matrix);
}
