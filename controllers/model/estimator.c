/* The constants of a model's predictor. */
#include "controllers/model/sources.h"
#include "core/math/riccati.h"
#include <string.h>

enum { BISECTIONS = 10 };

static constexpr double TRUSTED_MARGIN = 0.05; /* of the training range, beyond its ends */
static constexpr double MODEL_DOUBT = 0.01;    /* of a state's deviation, in one response time */
static constexpr double LOAD_LEAK =
    1e-6; /* so that loads which no output can tell apart stay bounded */

void nnl_map_embed(nnl_map from, const double *from_weights, nnl_map to, double *weights,
                   const size_t *places) {
    const size_t units = from.n_units;
    for (size_t j = 0; j <= from.n_in; j++) {
        const size_t place = j < from.n_in ? places[j] : to.n_in;
        for (size_t i = 0; i < from.n_out; i++) {
            weights[i * nnl_map_values(to) + place] = from_weights[i * nnl_map_values(from) + j];
        }
        memcpy(weights + nnl_map_readout_size(to) + place * units,
               from_weights + nnl_map_readout_size(from) + j * units, units * sizeof *weights);
    }
    for (size_t i = 0; i < from.n_out; i++) {
        memcpy(weights + i * nnl_map_values(to) + to.n_in + 1,
               from_weights + i * nnl_map_values(from) + from.n_in + 1, units * sizeof *weights);
    }
}

/* A load acts through the slopes B, and so cannot carry the units out of their range. */
static nnl_state_space with_loads(const nnl_plant_model *model, size_t loads, nnl_arena *arena) {
    const nnl_state_space *old = &model->member.net;
    const size_t n = old->advance.n_out;
    nnl_state_space net = *old;
    net.advance.n_in += loads;
    net.advance.n_out += loads;
    net.output.n_in += loads;
    double *weights = NNL_NEW(arena, double, nnl_state_space_size(&net));
    size_t *places = NNL_NEW(arena, size_t, old->advance.n_in);
    for (size_t j = 0; j < old->advance.n_in; j++) {
        places[j] = j < n ? j : j + loads;
    }
    nnl_map_embed(old->advance, old->weights, net.advance, weights, places);
    nnl_map_embed(old->output, old->weights + nnl_map_size(old->advance), net.output,
                  weights + nnl_map_size(net.advance), places);
    for (size_t j = 0; j < loads; j++) {
        for (size_t i = 0; i < n; i++) {
            weights[i * nnl_map_values(net.advance) + n + j] = nnl_row(model->linear.b, i)[j];
        }
        weights[(n + j) * nnl_map_values(net.advance) + n + j] = 1 - LOAD_LEAK;
    }
    net.weights = weights;
    return net;
}

/* The steady filter's errors sum to (I - A + L C)^-1 after a unit step of each state. */
static nnl_matrix summed_errors(const nnl_linear *system, const double *noise, nnl_arena *arena) {
    const size_t n = system->a.rows;
    const size_t size = n + system->b.columns;
    const nnl_matrix identity = nnl_matrix_identity(size, arena);
    const nnl_matrix a = nnl_matrix_scaled(1 - LOAD_LEAK, identity, arena);
    const nnl_matrix c = nnl_matrix_new(size, system->c.rows, arena);
    nnl_matrix_place(a, 0, 0, nnl_matrix_transpose(system->a, arena));
    nnl_matrix_place(a, n, 0, nnl_matrix_transpose(system->b, arena));
    nnl_matrix_place(c, 0, 0, nnl_matrix_transpose(system->c, arena));
    const nnl_matrix gain =
        nnl_lqr_gain(a, c, nnl_matrix_diagonal(noise, size, arena),
                     nnl_matrix_diagonal(noise + size, c.columns, arena), arena);
    const nnl_matrix loop = nnl_matrix_sum(a, -1, nnl_matrix_product(c, gain, arena), arena);
    return nnl_matrix_solve(nnl_matrix_sum(identity, -1, loop, arena), identity, arena);
}

/* Bisects on each load's variance, in powers of 10. Loads that outnumber the measured signals
 * cannot be told apart, and go by the lag that an output shows. */
static void choose_load_noise(const nnl_linear *system, double lag, double *noise,
                              nnl_arena *arena) {
    const size_t n = system->a.rows;
    const size_t m = system->b.columns;
    double *powers = NNL_NEW(arena, double, m);
    for (int pass = 0; pass < BISECTIONS; pass++) {
        nnl_arena *brief = nnl_arena_within(arena);
        for (size_t i = 0; i < m; i++) {
            noise[n + i] = pow(10, powers[i] - 7);
        }
        const nnl_matrix sums = summed_errors(system, noise, brief);
        const nnl_matrix effects =
            nnl_matrix_product(system->c, nnl_matrix_product(system->a, system->b, brief), brief);
        for (size_t i = 0; i < m; i++) {
            double own = nnl_row(sums, n + i)[n + i];
            if (m > system->c.rows) {
                const nnl_matrix seen = nnl_matrix_block(effects, 0, 0, 1, m, brief);
                const nnl_matrix loads = nnl_matrix_block(sums, n, n, m, m, brief);
                own = nnl_row(
                          nnl_matrix_triple(seen, loads, nnl_matrix_transpose(seen, brief), brief),
                          0)[0] /
                      nnl_dot(m, seen.values, seen.values);
            }
            powers[i] += ldexp(own < lag ? -4 : 4, -pass);
        }
        nnl_arena_free(brief);
    }
}

void nnl_predictor_set_lag(nnl_predictor *predictor, const nnl_plant_model *model, double lag,
                           nnl_arena *arena) {
    const nnl_member *member = &model->member;
    const size_t n = nnl_member_order(member);
    const size_t loads = isfinite(lag) ? predictor->n_inputs : 0;
    double *noise = NNL_NEW(arena, double, n + loads + model->measured.count);
    double *start = NNL_NEW(arena, double, n + loads);
    double *spread = NNL_NEW(arena, double, n + loads);
    memcpy(start, member->starts, n * sizeof *start);
    memcpy(spread, member->spread, n * sizeof *spread);
    memcpy(noise + n + loads, member->tracking + n, model->measured.count * sizeof *noise);
    for (size_t i = 0; i < n; i++) {
        noise[i] = member->tracking[i] +
                   (loads > 0 ? spread[i] * pow(MODEL_DOUBT / model->pace.time, 2) : 0);
    }
    if (loads > 0) {
        choose_load_noise(&model->linear, lag, noise, arena);
    }
    for (size_t i = n; i < n + loads; i++) {
        spread[i] = noise[i] * lag;
    }
    predictor->net = with_loads(model, loads, arena);
    predictor->n_loads = loads;
    predictor->noise = noise;
    predictor->start = start;
    predictor->spread = spread;
    predictor->smoothing = 1 / (4 * nnl_max(lag, model->pace.time));
}

static nnl_channel *channels_of(const nnl_scaling *scaling, nnl_arena *arena) {
    nnl_channel *channels = NNL_NEW(arena, nnl_channel, scaling->count);
    for (size_t i = 0; i < scaling->count; i++) {
        const double margin = TRUSTED_MARGIN * (scaling->highs[i] - scaling->lows[i]);
        channels[i] = (nnl_channel){.centre = scaling->centres[i], .spread = scaling->spreads[i]};
        channels[i].low = nnl_channel_scale(&channels[i], scaling->lows[i] - margin);
        channels[i].high = nnl_channel_scale(&channels[i], scaling->highs[i] + margin);
    }
    return channels;
}

void nnl_design_predictor(const nnl_design *task, const nnl_plant_model *model,
                          nnl_predictor *predictor) {
    nnl_channel *inputs = channels_of(&model->inputs, task->arena);
    nnl_channel *measured = channels_of(&model->measured, task->arena);
    for (size_t i = 0; i < model->inputs.count; i++) {
        inputs[i].delay = model->member.delays[i];
    }
    for (size_t i = 0; i < model->measured.count; i++) {
        measured[i].is_angle = task->layout->signals[model->signals[i]].is_angle;
        measured[i].slot = nnl_design_read(task, model->signals[i]);
    }
    *predictor = (nnl_predictor){.n_inputs = model->inputs.count,
                                 .longest_delay = nnl_member_longest_delay(&model->member),
                                 .n_outputs = task->layout->n_outputs,
                                 .inputs = inputs,
                                 .measured = measured};
    nnl_predictor_set_lag(predictor, model, model->pace.time, task->arena);
}
