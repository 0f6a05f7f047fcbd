#include "controllers/nn_str/build.h"

#include <gsl/gsl_sf_gamma.h>

/* Of an output's scale: no model is trusted more closely, even with a perfect sensor. */
#define LEAST_NOISE 5e-4

/* The linear part's a, with the outputs scaled. y(k-1-l) = sum_j (-1)^j C(l, j) D_j, and the next
 * D_na is the next y less the sum of its own differences. */
static nnl_matrix difference_terms(const nnl_str_survey *survey, nnl_arena *arena) {
    const size_t p = survey->model.a.rows;
    const size_t na = survey->model.orders.na;
    const nnl_matrix terms = nnl_matrix_new(p, p * na, arena);
    for (size_t i = 0; i < p; i++) {
        for (size_t other = 0; other < p; other++) {
            for (size_t j = 0; j < na; j++) {
                double sum = 0;
                for (size_t l = j; l < na; l++) {
                    sum += gsl_sf_choose((unsigned)l, (unsigned)j) *
                           nnl_row(survey->model.a, i)[l * p + other];
                }
                nnl_row(terms, i)[other * na + j] =
                    (j % 2 ? -sum : sum) * survey->scale[other] / survey->scale[i] - (i == other);
            }
        }
    }
    return terms;
}

/* The size of D_na that moves an output across its scale in so many samples. */
static double force(nnl_matrix a, size_t output, double samples) {
    const size_t na = a.columns / a.rows;
    const double rate = 1 / fmax(samples, 1);
    double largest = pow(rate, (double)na);
    for (size_t j = 0; j < na; j++) {
        largest = fmax(largest, fabs(nnl_row(a, output)[output * na + j]) * pow(rate, (double)j));
    }
    return largest;
}

/* What a unit of one input adds to an output's scaled D_na, at 1/samples radians a sample. */
static double push(const nnl_str_survey *survey, size_t output, size_t input, double samples) {
    const nnl_arx *model = &survey->model;
    const size_t m = model->b.columns / model->orders.nb;
    double real = 0;
    double imaginary = 0;
    for (size_t l = 0; l < model->orders.nb; l++) {
        const double b = nnl_row(model->b, output)[l * m + input];
        real += b * cos((double)l / fmax(samples, 1));
        imaginary += b * sin((double)l / fmax(samples, 1));
    }
    return hypot(real, imaginary) / survey->scale[output];
}

/* The most scales by which a unit of one input moves any output in so many samples. */
static double effect(const nnl_str_survey *survey, nnl_matrix a, size_t input, double samples) {
    double largest = 0;
    for (size_t i = 0; i < a.rows; i++) {
        largest = fmax(largest, push(survey, i, input, samples) / force(a, i, samples));
    }
    return largest;
}

static nnl_str_input *scale_inputs(const nnl_design *task, const nnl_str_survey *survey,
                                   nnl_matrix a, nnl_arena *arena) {
    nnl_str_input *inputs = NNL_NEW(arena, nnl_str_input, task->layout->n_inputs);
    for (size_t j = 0; j < task->layout->n_inputs; j++) {
        const nnl_actuator *actuator = &task->rig->actuators[j];
        const double needed = 1 / effect(survey, a, j, survey->plant_time);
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

static void fill(double *values, size_t from, size_t to, double value) {
    for (size_t i = from; i < to; i++) {
        values[i] = value;
    }
}

/* One output's first weights, their deviations, and the mix of inputs that drives it. */
typedef struct {
    double *weights, *spread, *mix;
} prior;

static void write_prior(const nnl_design *task, const nnl_str_survey *survey, const nnl_str *law,
                        const nnl_str_tuning *tuning, nnl_matrix a, size_t output, prior out) {
    const nnl_rbf_narx *net = &law->identifier.net;
    const double time = survey->plant_time;
    const double size = force(a, output, time);
    const double bend = tuning->of[NNL_STR_LEVEL_BEND];
    double drive = 0;
    for (size_t j = 0; j < net->n_inputs; j++) {
        drive += push(survey, output, j, time) * law->inputs[j].scale;
    }
    out.spread[0] = size;
    for (size_t i = 0; i < net->n_states; i++) {
        const size_t other = i / net->na;
        const double at_point = survey->point.signals[task->layout->outputs[other]];
        out.weights[net->a + i] = nnl_row(a, output)[i];
        out.spread[net->a + i] =
            (other == output ? 0.3 : 0.1) * size * pow(time, (double)(i % net->na));
        if (i % net->na == 0) {
            out.weights[0] -=
                nnl_row(a, output)[i] * (at_point - survey->centre[other]) / survey->scale[other];
        }
    }
    for (size_t j = 0; j < net->n_inputs; j++) {
        for (size_t i = j; i < net->n_taps; i += net->n_inputs) {
            out.weights[net->b + i] =
                nnl_row(survey->model.b, output)[i] * law->inputs[j].scale / survey->scale[output];
            out.spread[net->b + i] = 0.2 * drive / (double)net->n_taps;
            out.mix[i] = out.weights[net->b + i] / drive;
        }
    }
    fill(out.spread, net->gain, net->drive, 0.5 * bend * drive);
    fill(out.spread, net->drive, net->level, tuning->of[NNL_STR_DRIVE_BEND] * drive);
    fill(out.spread, net->level, net->damping, bend * size);
    fill(out.spread, net->damping, net->n_weights, bend * size * time);
}

static void build_identifier(const nnl_design *task, const nnl_str_survey *survey,
                             const nnl_str_tuning *tuning, nnl_matrix a, nnl_str *law,
                             nnl_arena *arena) {
    const nnl_arx_orders orders = survey->model.orders;
    const size_t p = task->layout->n_outputs;
    const size_t m = task->layout->n_inputs;
    const double observer = fmax(tuning->of[NNL_STR_RESPONSE], 1) * tuning->of[NNL_STR_OBSERVER];
    nnl_rbf_narx net = nnl_rbf_narx_shape(p, m, orders.na, orders.nb);
    double *weights = NNL_NEW(arena, double, p *net.n_weights);
    double *spread = NNL_NEW(arena, double, p *net.n_weights);
    double *mix = NNL_NEW(arena, double, p *net.n_taps);
    double *noise = NNL_NEW(arena, double, p);
    double *drift = NNL_NEW(arena, double, p);
    double *no_input = NNL_NEW(arena, double, m);
    net.mix = mix;
    law->identifier = (nnl_identifier){
        .net = net,
        .nk = orders.nk,
        .weights = weights,
        .spread = spread,
        .noise = noise,
        .drift = drift,
        .no_input = no_input,
        .agility = tuning->of[NNL_STR_AGILITY],
        .pace = 1 / nnl_clamp(survey->plant_time, 3, 20),
    };
    for (size_t i = 0; i < p; i++) {
        const nnl_sensor *sensor = &task->rig->sensors[task->layout->outputs[i]];
        const prior out = {weights + i * net.n_weights, spread + i * net.n_weights,
                           mix + i * net.n_taps};
        write_prior(task, survey, law, tuning, a, i, out);
        noise[i] = hypot(hypot(sensor->noise, sensor->resolution / sqrt(12)) / survey->scale[i],
                         LEAST_NOISE);
        drift[i] = noise[i] * force(a, i, observer) / observer;
    }
    /* An input that works far from 0, as a temperature does, is not scaled about 0 by a fault. */
    for (size_t j = 0; j < m; j++) {
        no_input[j] = nnl_clamp(-law->inputs[j].centre / law->inputs[j].scale, -5, 5);
    }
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
    const nnl_matrix a = difference_terms(survey, arena);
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
        .inputs = scale_inputs(task, survey, a, arena),
        .first_horizon = (size_t)(10 * fmax(response, survey->plant_time)) + 50,
        .reach = tuning->of[NNL_STR_REACH],
    };
    build_identifier(task, survey, tuning, a, &law, arena);

    /* At the loop's own frequency, a move costs as much as the error that it removes. */
    double *penalty = NNL_NEW(arena, double, m);
    for (size_t j = 0; j < m; j++) {
        const double removed = response * effect(survey, a, j, response) * law.inputs[j].scale;
        penalty[j] = removed > 0 ? removed * removed : 1;
    }
    const double damping = response * tuning->of[NNL_STR_DAMPING];
    law.plan = (nnl_receding){n, m, error_cost(&law, n, damping, arena).values, penalty};
    return law;
}
