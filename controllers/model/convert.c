/* Any identified model as one state-space network. */
#include "controllers/model/sources.h"
#include "core/text.h"
#include "nn/dynamic/narx/model.h"
#include "nn/dynamic/state_space/ensemble.h"
#include "nn/networks/multilayer.h"

enum { PLAYED_ROWS = 3000, LONGEST_HOLD = 150, MOST_ORDER = 64 };

static constexpr double MOST_REACH = 100.0; /* deviations, for a run that counts as bounded */
static constexpr double LAG_NOISE =
    1e-10; /* a difference equation takes its measurements as they are */
static constexpr double EQUATION_NOISE = 1e-4;

/* The model's answer to steps of random height and length over its inputs' range; all scaled. */
static nnl_dataset play(const nnl_dynamic *model, nnl_arena *arena) {
    const nnl_dataset data = nnl_dataset_new(PLAYED_ROWS, model->n_inputs, model->n_outputs, arena);
    const nnl_scaling *inputs = &model->inputs;
    nnl_rng rng = {0};
    for (size_t i = 0; i < model->n_inputs; i++) {
        for (size_t row = 0, until = 0; row < data.rows; row++) {
            if (row < until) {
                data.inputs[i][row] = data.inputs[i][row - 1];
                continue;
            }
            const double level = nnl_rng_uniform(&rng, inputs->lows[i], inputs->highs[i]);
            data.inputs[i][row] = (level - inputs->centres[i]) / inputs->spreads[i];
            until += (size_t)pow(LONGEST_HOLD, nnl_rng_uniform(&rng, 0, 1));
        }
    }
    nnl_dynamic_free_run(model, &data, data.stretches[0], data.targets,
                         nnl_dynamic_work(model, arena));
    return data;
}

/* The member that strays least from the whole ensemble; the best, if all run away. */
static const nnl_member *most_typical(const nnl_dynamic *model, nnl_arena *arena) {
    const nnl_ensemble *ensemble = model->self;
    const nnl_dataset data = play(model, arena);
    const nnl_member *best = ensemble->members;
    double least = MOST_REACH;
    for (size_t i = 0; i < ensemble->count; i++) {
        const nnl_dynamic alone = nnl_ensemble_model(*model, &ensemble->members[i], 1, arena);
        const double loss = nnl_dynamic_loss(&alone, &data, nnl_dynamic_work(&alone, arena));
        best = loss < least ? &ensemble->members[i] : best;
        least = nnl_min(least, loss);
    }
    return best;
}

static nnl_member blank_member(nnl_state_space net, const size_t *delays, double **weights,
                               nnl_arena *arena) {
    const size_t n = net.advance.n_out;
    net.weights = *weights = NNL_NEW(arena, double, nnl_state_space_size(&net));
    const nnl_member self = {.net = net,
                             .delays = delays,
                             .starts = NNL_NEW(arena, double, n),
                             .n_starts = 1,
                             .spread = NNL_NEW(arena, double, n),
                             .tracking = NNL_NEW(arena, double, n + net.output.n_out)};
    for (size_t i = 0; i < n; i++) {
        self.spread[i] = 1;
    }
    return self;
}

/* A controller measures before it acts, so an output that reads u(k) has to make do with the input
 * that was last sent. That becomes a state. Where there is dead time it is exact. */
static nnl_member without_feedthrough(const nnl_member *old, nnl_arena *arena) {
    const size_t n = nnl_member_order(old);
    const size_t m = nnl_member_inputs(old);
    const nnl_state_space *from = &old->net;
    const nnl_map advance = {n + 2 * m, from->advance.n_units, n + m};
    size_t *delays = NNL_COPY(arena, size_t, old->delays, m);
    double *weights = nullptr;
    const nnl_member self =
        blank_member((nnl_state_space){advance, from->output, nullptr}, delays, &weights, arena);
    size_t *places = NNL_NEW(arena, size_t, n + m);
    for (size_t j = 0; j < n + m; j++) {
        places[j] = j < n || delays[j - n] > 0 ? j : j + m;
    }
    nnl_map_embed(from->advance, from->weights, advance, weights, places);
    for (size_t j = 0; j < nnl_map_size(from->output); j++) {
        weights[nnl_map_size(advance) + j] = from->weights[nnl_map_size(from->advance) + j];
    }
    for (size_t i = 0; i < m; i++) {
        weights[(n + i) * nnl_map_values(advance) + n + m + i] = 1;
        delays[i] -= delays[i] > 0;
    }
    for (size_t i = 0; i < n; i++) {
        self.starts[i] = old->starts[i];
        self.spread[i] = old->spread[i];
        self.tracking[i] = old->tracking[i];
    }
    for (size_t o = 0; o < from->output.n_out; o++) {
        self.tracking[n + m + o] = old->tracking[n + o];
    }
    return self;
}

/* A linear equation, or one with a single layer of tanh units, is such a network already. */
static bool is_plain_equation(const nnl_dynamic *model) {
    if (model->type != &nnl_dynamic_arx && model->type != &nnl_dynamic_narx &&
        model->type != &nnl_dynamic_narma_l2) {
        return false;
    }
    const nnl_narx_model *self = model->self;
    const nnl_lags *lags = &self->narx.lags;
    if (model->has_feedthrough || lags->na == 0 || lags->n_terms > MOST_ORDER) {
        return false;
    }
    const nnl_mlp *mlp = self->network.shape;
    return model->is_linear ||
           (!self->narx.is_affine && self->network.type->evaluate == nnl_mlp_evaluate &&
            mlp->n_layers == 2 && !mlp->cascades && nnl_mlp_layer(mlp, 0).activation == NNL_TANH &&
            nnl_mlp_layer(mlp, 1).activation == NNL_LINEAR);
}

/* Gives each term of phi(k+1) its place in (x, u, 1), and has the states shift along. */
static size_t *place_terms(const nnl_lags *lags, nnl_map advance, double *weights,
                           nnl_arena *arena) {
    size_t *places = NNL_NEW(arena, size_t, lags->n_terms);
    size_t term = 0;
    for (; term < lags->na * lags->n_outputs; term++) {
        places[term] = term;
        if (term >= lags->n_outputs) {
            weights[term * nnl_map_values(advance) + term - lags->n_outputs] = 1;
        }
    }
    for (size_t i = 0, state = term; i < lags->n_inputs; i++) {
        places[term++] = advance.n_out + i;
        for (size_t lag = 1; lag < lags->nb[i]; lag++, term++, state++) {
            places[term] = state;
            weights[state * nnl_map_values(advance) + places[term - 1]] = 1;
        }
    }
    places[term] = advance.n_in;
    return places;
}

static void place_network(const nnl_narx_model *from, const size_t *places, nnl_map advance,
                          double *weights) {
    const nnl_narx *narx = &from->narx;
    const size_t n_terms = narx->lags.n_terms;
    const size_t p = narx->lags.n_outputs;
    const size_t units = advance.n_units;
    const double *first = from->network.weights;
    const double *second = first + (narx->n_seen + 1) * units;
    double *v = weights + nnl_map_readout_size(advance);
    for (size_t i = 0; i < narx->n_seen * n_terms; i++) {
        nnl_add_scaled(units, narx->view[i], first + i / n_terms * units,
                       v + places[i % n_terms] * units);
    }
    nnl_add_scaled(units, 1, first + narx->n_seen * units, v + advance.n_in * units);
    for (size_t o = 0; o < p; o++) {
        double *bias = weights + o * nnl_map_values(advance) + advance.n_in;
        *bias += narx->scales[o] * second[units * p + o];
        for (size_t j = 0; j < units; j++) {
            bias[1 + j] = narx->scales[o] * second[j * p + o];
        }
    }
}

/* The states are y(k) back to y(k-na+1), and the inputs that are still to be read again. */
static nnl_member from_equation(const nnl_narx_model *from, nnl_arena *arena) {
    const nnl_lags *lags = &from->narx.lags;
    const size_t p = lags->n_outputs;
    const size_t n = lags->n_terms - 1 - lags->n_inputs;
    const nnl_mlp *mlp = from->narx.n_seen > 0 ? from->network.shape : nullptr;
    const nnl_state_space net = {
        {n + lags->n_inputs, mlp ? mlp->sizes[1] : 0, n}, {n, 0, p}, nullptr};
    size_t *delays = NNL_NEW(arena, size_t, lags->n_inputs);
    for (size_t i = 0; i < lags->n_inputs; i++) {
        delays[i] = lags->nk[i] - 1;
    }
    double *weights = nullptr;
    const nnl_member self = blank_member(net, delays, &weights, arena);
    const size_t *places = place_terms(lags, net.advance, weights, arena);
    for (size_t o = 0; o < p; o++) {
        for (size_t term = 0; term < lags->n_terms; term++) {
            weights[o * nnl_map_values(net.advance) + places[term]] =
                from->narx.linear[o * lags->n_terms + term];
        }
        weights[nnl_map_size(net.advance) + o * nnl_map_values(net.output) + o] = 1;
        self.tracking[o] = EQUATION_NOISE;
        self.tracking[n + o] = LAG_NOISE;
    }
    if (mlp) {
        place_network(from, places, net.advance, weights);
    }
    return self;
}

/* Identifies a state-space model from what the other one does. */
static nnl_status imitate(const nnl_design *task, const nnl_dynamic *source, nnl_plant_model *model,
                          nnl_error *err) {
    const nnl_samples samples = {.data = play(source, task->arena),
                                 .input_names = source->input_names,
                                 .target_names = source->output_names};
    const nnl_dataset *data = &samples.data;
    for (size_t i = 0; i < data->n_inputs + data->n_targets; i++) {
        const bool is_input = i < data->n_inputs;
        const size_t index = is_input ? i : i - data->n_inputs;
        const nnl_scaling *scaling = is_input ? &source->inputs : &source->outputs;
        double *column = is_input ? data->inputs[index] : data->targets[index];
        for (size_t row = 0; row < data->rows; row++) {
            if (!(fabs(column[row]) < MOST_REACH)) {
                return NNL_FAIL(err, nnl_node_where(task->node, "model"),
                                "%s can use a model of the type %s only if it is stable, and this "
                                "one runs away; identify it with the default type",
                                task->made->type->info.name, source->type->info.name);
            }
            column[row] = scaling->centres[index] + scaling->spreads[index] * column[row];
        }
    }
    NNL_TRY(nnl_plant_model_search(task, &samples, model, err));
    model->origin =
        nnl_format(task->arena, "fitted to the answers of the %s model", source->type->info.name);
    return NNL_OK;
}

nnl_status nnl_plant_model_convert(const nnl_design *task, const nnl_dynamic *source,
                                   nnl_plant_model *model, nnl_error *err) {
    nnl_arena *arena = task->arena;
    *model =
        (nnl_plant_model){.inputs = source->inputs,
                          .measured = source->outputs,
                          .signals = task->layout->outputs,
                          .origin = nnl_format(arena, "the %s model", source->type->info.name)};
    if (is_plain_equation(source)) {
        model->member = from_equation(source->self, arena);
        return NNL_OK;
    }
    if (source->type->step != nnl_ensemble_step) {
        return imitate(task, source, model, err);
    }
    const nnl_ensemble *ensemble = source->self;
    model->member = *most_typical(source, arena);
    if (model->member.net.output.n_in > nnl_member_order(&model->member)) {
        model->member = without_feedthrough(&model->member, arena);
    }
    if (ensemble->count > 1) {
        model->origin = nnl_format(arena, "the most typical of the %zu members", ensemble->count);
    }
    return NNL_OK;
}
