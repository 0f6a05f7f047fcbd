#include "controllers/nn_str/build.h"

static nnl_str_input *scale_inputs(const nnl_design *task, const nnl_str_survey *survey,
                                   nnl_arena *arena) {
    nnl_str_input *inputs = NNL_NEW(arena, nnl_str_input, task->layout->n_inputs);
    for (size_t j = 0; j < task->layout->n_inputs; j++) {
        const nnl_actuator *actuator = &task->rig->actuators[j];
        const double needed =
            1 / nnl_arx_effect(&survey->model, survey->scale, j, survey->plant_time, arena);
        const double scale = fmin(needed, (actuator->max - actuator->min) / 2);
        inputs[j] = (nnl_str_input){
            .centre = survey->point.inputs[j],
            .scale = isfinite(scale) && scale > 0 ? scale : 1,
            .min = actuator->min,
            .max = actuator->max,
            .most_move = actuator->rate * task->rig->sample_time,
        };
    }
    return inputs;
}

static nnl_identifier build_identifier(const nnl_design *task, const nnl_str_survey *survey,
                                       const nnl_str_tuning *tuning, const nnl_str_input *inputs,
                                       nnl_arena *arena) {
    const size_t p = task->layout->n_outputs;
    const size_t m = task->layout->n_inputs;
    double *point = NNL_NEW(arena, double, p);
    double *noise = NNL_NEW(arena, double, p);
    double *input_scales = NNL_NEW(arena, double, m);
    double *no_input = NNL_NEW(arena, double, m);
    for (size_t i = 0; i < p; i++) {
        const size_t signal = task->layout->outputs[i];
        const nnl_sensor *sensor = &task->rig->sensors[signal];
        point[i] = (survey->point.signals[signal] - survey->centre[i]) / survey->scale[i];
        noise[i] = hypot(sensor->noise, sensor->resolution / sqrt(12)) / survey->scale[i];
    }
    for (size_t j = 0; j < m; j++) {
        input_scales[j] = inputs[j].scale;
        no_input[j] = -inputs[j].centre / inputs[j].scale;
    }
    const nnl_prior prior = {
        .model = survey->model,
        .output_scales = survey->scale,
        .input_scales = input_scales,
        .point = point,
        .noise = noise,
        .no_input = no_input,
        .plant_time = survey->plant_time,
        .observer_time = fmax(tuning->of[NNL_STR_RESPONSE], 1) * tuning->of[NNL_STR_OBSERVER],
        .level_bend = tuning->of[NNL_STR_LEVEL_BEND],
        .drive_bend = tuning->of[NNL_STR_DRIVE_BEND],
        .agility = tuning->of[NNL_STR_AGILITY],
    };
    return nnl_prior_identifier(&prior, arena);
}

/* Each output costs e^2 + (damping de)^2, where de is D_1 less the reference model's change. */
static nnl_matrix error_cost(const nnl_str *law, size_t n, double damping, nnl_arena *arena) {
    const nnl_rbf_narx *net = &law->identifier.net;
    const nnl_matrix rows = nnl_matrix_new(2 * net->n_outputs, n, arena);
    for (size_t i = 0; i < net->n_outputs; i++) {
        const nnl_str_output *output = &law->outputs[i];
        double *rate = nnl_row(rows, 2 * i + 1);
        nnl_row(rows, 2 * i)[i * (net->na + 1)] = 1;
        rate[i * (net->na + 1) + 1] = damping;
        for (size_t j = 0; j < output->model.order; j++) {
            rate[output->model_state + j] = -damping * output->model.c[j];
        }
    }
    return nnl_matrix_product(nnl_matrix_transpose(rows, arena), rows, arena);
}

nnl_str nnl_str_build(const nnl_design *task, const nnl_str_survey *survey,
                      const nnl_str_tuning *tuning, nnl_arena *arena) {
    const nnl_arx_orders orders = survey->model.orders;
    const size_t p = task->layout->n_outputs;
    const size_t m = task->layout->n_inputs;
    const double response = tuning->of[NNL_STR_RESPONSE];
    nnl_str_output *outputs = NNL_NEW(arena, nnl_str_output, p);
    size_t n = p * (orders.na + 1) + m * (orders.nb - 1);
    for (size_t i = 0; i < p; i++) {
        const nnl_reference_model *model = task->rig->references[i].model;
        outputs[i] = (nnl_str_output){
            .is_angle = nnl_layout_output(task->layout, i)->is_angle,
            .centre = survey->centre[i],
            .scale = survey->scale[i],
            .model = model ? model->filter : (nnl_filter){.d = 1, .gain = 1},
            .model_state = n,
        };
        n += outputs[i].model.order;
    }
    nnl_str law = {
        .outputs = outputs,
        .inputs = scale_inputs(task, survey, arena),
        .first_horizon = (size_t)(10 * fmax(response, survey->plant_time)) + 50,
        .reach = tuning->of[NNL_STR_REACH],
    };
    law.identifier = build_identifier(task, survey, tuning, law.inputs, arena);

    /* At the loop's own frequency, a move costs as much as the error that it removes. */
    double *penalty = NNL_NEW(arena, double, m);
    for (size_t j = 0; j < m; j++) {
        const double removed = response *
                               nnl_arx_effect(&survey->model, survey->scale, j, response, arena) *
                               law.inputs[j].scale;
        penalty[j] = removed > 0 ? removed * removed : 1;
    }
    const double damping = response * tuning->of[NNL_STR_DAMPING];
    law.plan = (nnl_receding){n, m, error_cost(&law, n, damping, arena).values, penalty};
    return law;
}
