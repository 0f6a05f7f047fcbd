#include "nn/dynamic/online/prior.h"

#include <gsl/gsl_sf_gamma.h>

/* Of an output's scale: no model is trusted more closely, even with a perfect sensor. */
static constexpr double LEAST_NOISE = 5e-4;

/* The linear part's a, with the outputs scaled. y(k-1-l) = sum_j (-1)^j C(l, j) D_j, and the next
 * D_na is the next y less the sum of its own differences. */
static nnl_matrix difference_terms(const nnl_arx *model, const double *scales, nnl_arena *arena) {
    const size_t p = model->a.rows;
    const size_t na = model->orders.na;
    const nnl_matrix terms = nnl_matrix_new(p, p * na, arena);
    for (size_t i = 0; i < p; i++) {
        for (size_t other = 0; other < p; other++) {
            for (size_t j = 0; j < na; j++) {
                double sum = 0;
                for (size_t l = j; l < na; l++) {
                    sum += gsl_sf_choose((unsigned)l, (unsigned)j) *
                           nnl_row(model->a, i)[l * p + other];
                }
                nnl_row(terms, i)[other * na + j] =
                    (j % 2 ? -sum : sum) * scales[other] / scales[i] - (i == other);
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
static double push(const nnl_arx *model, const double *scales, size_t output, size_t input,
                   double samples) {
    const size_t m = model->b.columns / model->orders.nb;
    double real = 0;
    double imaginary = 0;
    for (size_t l = 0; l < model->orders.nb; l++) {
        const double b = nnl_row(model->b, output)[l * m + input];
        real += b * cos((double)l / fmax(samples, 1));
        imaginary += b * sin((double)l / fmax(samples, 1));
    }
    return hypot(real, imaginary) / scales[output];
}

double nnl_arx_effect(const nnl_arx *model, const double *output_scales, size_t input,
                      double samples, nnl_arena *arena) {
    const nnl_matrix a = difference_terms(model, output_scales, arena);
    double largest = 0;
    for (size_t i = 0; i < a.rows; i++) {
        largest =
            fmax(largest, push(model, output_scales, i, input, samples) / force(a, i, samples));
    }
    return largest;
}

static void fill(double *values, size_t from, size_t to, double value) {
    for (size_t i = from; i < to; i++) {
        values[i] = value;
    }
}

/* One output's first weights, their deviations, and the mix of inputs that drives it. */
typedef struct {
    double *weights, *spread, *mix;
} beliefs;

static void write_beliefs(const nnl_prior *prior, const nnl_rbf_narx *net, nnl_matrix a,
                          size_t output, beliefs out) {
    const double time = prior->plant_time;
    const double size = force(a, output, time);
    const double bend = prior->level_bend;
    double drive = 0;
    for (size_t j = 0; j < net->n_inputs; j++) {
        drive +=
            push(&prior->model, prior->output_scales, output, j, time) * prior->input_scales[j];
    }
    out.spread[0] = size;
    for (size_t i = 0; i < net->n_states; i++) {
        const size_t other = i / net->na;
        out.weights[net->a + i] = nnl_row(a, output)[i];
        out.spread[net->a + i] =
            (other == output ? 0.3 : 0.1) * size * pow(time, (double)(i % net->na));
        if (i % net->na == 0) {
            out.weights[0] -= nnl_row(a, output)[i] * prior->point[other];
        }
    }
    for (size_t j = 0; j < net->n_inputs; j++) {
        for (size_t i = j; i < net->n_taps; i += net->n_inputs) {
            out.weights[net->b + i] = nnl_row(prior->model.b, output)[i] * prior->input_scales[j] /
                                      prior->output_scales[output];
            out.spread[net->b + i] = 0.2 * drive / (double)net->n_taps;
            out.mix[i] = out.weights[net->b + i] / drive;
        }
    }
    fill(out.spread, net->gain, net->drive, 0.5 * bend * drive);
    fill(out.spread, net->drive, net->level, prior->drive_bend * drive);
    fill(out.spread, net->level, net->damping, bend * size);
    fill(out.spread, net->damping, net->n_weights, bend * size * time);
}

nnl_identifier nnl_prior_identifier(const nnl_prior *prior, nnl_arena *arena) {
    const nnl_arx_orders orders = prior->model.orders;
    const size_t p = prior->model.a.rows;
    const size_t m = prior->model.b.columns / orders.nb;
    const nnl_matrix a = difference_terms(&prior->model, prior->output_scales, arena);
    nnl_rbf_narx net = nnl_rbf_narx_shape(p, m, orders.na, orders.nb);
    double *weights = NNL_NEW(arena, double, p *net.n_weights);
    double *spread = NNL_NEW(arena, double, p *net.n_weights);
    double *mix = NNL_NEW(arena, double, p *net.n_taps);
    double *noise = NNL_NEW(arena, double, p);
    double *drift = NNL_NEW(arena, double, p);
    double *no_input = NNL_NEW(arena, double, m);
    net.mix = mix;
    for (size_t i = 0; i < p; i++) {
        const beliefs out = {weights + i * net.n_weights, spread + i * net.n_weights,
                             mix + i * net.n_taps};
        write_beliefs(prior, &net, a, i, out);
        noise[i] = hypot(prior->noise[i], LEAST_NOISE);
        drift[i] = noise[i] * force(a, i, prior->observer_time) / prior->observer_time;
    }
    /* An input that works far from 0, as a temperature does, is not scaled about 0 by a fault. */
    for (size_t j = 0; j < m; j++) {
        no_input[j] = nnl_clamp(prior->no_input[j], -5, 5);
    }
    return (nnl_identifier){
        .net = net,
        .nk = orders.nk,
        .weights = weights,
        .spread = spread,
        .noise = noise,
        .drift = drift,
        .no_input = no_input,
        .agility = prior->agility,
        .pace = 1 / nnl_clamp(prior->plant_time, 3, 20),
    };
}
