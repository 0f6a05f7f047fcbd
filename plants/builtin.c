#include "plants/builtin.h"

#include "core/text.h"
#include <string.h>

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
        .work_extra = 3 * builtin->n_states,
    };
    return nnl_params_read(request->keys.params,
                           nnl_format(arena, "%s params", request->type->info.name),
                           builtin->params, values, arena, err);
}

/* Central differences. These plants have known units, in which a step of 1 is not small. */
void nnl_builtin_jacobian(const nnl_plant_lanes *lane, double t, const double *x, double *matrix) {
    const nnl_plant *plant = lane->plant;
    const size_t n = plant->layout.n_states;
    const size_t columns = n + plant->layout.n_inputs;
    double *moved = memcpy(lane->work, x, n * sizeof *x);
    double *above = moved + n;
    double *below = above + n;
    for (size_t j = 0; j < columns; j++) {
        double *value = j < n ? &moved[j] : &lane->inputs[j - n];
        const double centre = *value;
        const double step = 0x1p-19 * nnl_max(1, fabs(centre));
        *value = centre + step;
        plant->ops->rates(lane, &t, moved, above);
        *value = centre - step;
        plant->ops->rates(lane, &t, moved, below);
        *value = centre;
        for (size_t i = 0; i < n; i++) {
            matrix[i * columns + j] = (above[i] - below[i]) / (2 * step);
        }
    }
}
