#include "nn/dynamic/online/pass.h"

#include "nn/dynamic/narx/regression.h"

enum { CURVE_POINTS = 200, FEWEST_ROWS_PER_POINT = 10 };

static constexpr double TRACKING_AGILITY = 10.0;
static constexpr double TRACKING_TIME =
    10.0; /* in which a load is noticed, over the plant's time */
static constexpr double STEADY_TIME = 1e6;

/* The network's units span the range of each signal. */
static void span_ranges(const nnl_scaling *scaling, double *centres, double *scales) {
    for (size_t i = 0; i < scaling->count; i++) {
        const double half = (scaling->highs[i] - scaling->lows[i]) / 2;
        centres[i] = (scaling->lows[i] + half - scaling->centres[i]) / scaling->spreads[i];
        scales[i] = half > 0 ? half / scaling->spreads[i] : 1;
    }
}

static nnl_arx as_arx(const nnl_lags *lags, const double *linear, nnl_arena *arena) {
    const size_t m = lags->n_inputs;
    const nnl_matrix all = {lags->n_outputs, lags->n_terms, (double *)linear};
    const nnl_arx model = {
        .orders = {lags->na, lags->nb[0], lags->nk[0]},
        .a = nnl_matrix_block(all, 0, 0, all.rows, lags->na * all.rows, arena),
        .b = nnl_matrix_new(all.rows, lags->nb[0] * m, arena),
    };
    for (size_t o = 0; o < all.rows; o++) {
        for (size_t i = 0; i < model.b.columns; i++) {
            nnl_row(model.b, o)[i] = nnl_row(all, o)[nnl_lags_newest(lags, i % m) + i / m];
        }
    }
    return model;
}

/* The samples that the slowest output takes to move by its own deviation, at its RMS rate. */
static double plant_time(const nnl_lag_moments *moments) {
    const nnl_lags *lags = &moments->widest;
    const nnl_matrix products = moments->moments.products;
    double slowest = 1;
    for (size_t o = 0; o < lags->n_outputs; o++) {
        const double *now = nnl_row(products, lags->n_terms + o);
        const double change = now[lags->n_terms + o] - 2 * now[o] + nnl_row(products, o)[o];
        slowest = fmax(slowest, 1 / sqrt(change));
    }
    return fmin(slowest, (double)moments->moments.rows);
}

/* At the middle of every range the prior's model rests, but the fit's offset need not. */
static void add_offsets(const nnl_online_model *self, const double *linear, double *weights) {
    const nnl_lags *lags = &self->lags;
    const size_t m = lags->n_inputs;
    for (size_t o = 0; o < lags->n_outputs; o++) {
        const double *row = linear + o * lags->n_terms;
        double move = row[lags->n_terms - 1] - self->centres[m + o];
        for (size_t i = 0; i + 1 < lags->n_terms; i++) {
            const size_t states = self->net.n_states;
            move +=
                row[i] *
                self->centres[i < states ? m + i % lags->n_outputs : (i - states) / self->net.nb];
        }
        weights[o * self->net.n_weights] += move / self->scales[m + o];
    }
}

nnl_online_setup nnl_online_set_up(const nnl_identification *task, const nnl_online_choice *choice,
                                   const nnl_dataset *first_rows) {
    nnl_arena *arena = task->arena;
    const nnl_dynamic *blank = &task->blank;
    const nnl_lags *lags = &choice->lags;
    const size_t m = blank->n_inputs;
    const size_t p = blank->n_outputs;
    const nnl_lag_moments moments = nnl_lag_moments_of(blank, lags, first_rows, true, arena);
    const double *linear = nnl_lag_moments_fit(&moments, lags, arena);
    double *centres = NNL_NEW(arena, double, m + p);
    double *scales = NNL_NEW(arena, double, m + p);
    double *noise = NNL_NEW(arena, double, p);
    span_ranges(&blank->inputs, centres, scales);
    span_ranges(&blank->outputs, centres + m, scales + m);
    for (size_t o = 0; o < p; o++) {
        const double *with_output = nnl_row(moments.moments.products, lags->n_terms + o);
        const double left = with_output[lags->n_terms + o] -
                            nnl_dot(lags->n_terms, linear + o * lags->n_terms, with_output);
        noise[o] = choice->noise_share * sqrt(fmax(left, 0)) / scales[m + o];
    }
    const double time = plant_time(&moments);
    const nnl_prior prior = {
        .model = as_arx(lags, linear, arena),
        .output_scales = scales + m,
        .input_scales = scales,
        .point = NNL_NEW(arena, double, p),
        .noise = noise,
        .no_input = NNL_NEW(arena, double, m),
        .plant_time = time,
        .observer_time = choice->tracks ? TRACKING_TIME * time : STEADY_TIME,
        .level_bend = choice->bend,
        .drive_bend = choice->bend,
        .agility = choice->tracks ? TRACKING_AGILITY : 0,
    };
    nnl_online_setup setup = {.identifier = nnl_prior_identifier(&prior, arena)};
    double *weights =
        NNL_COPY(arena, double, setup.identifier.weights, p *setup.identifier.net.n_weights);
    setup.start = (nnl_online_model){*lags, setup.identifier.net, weights, centres, scales};
    add_offsets(&setup.start, linear, weights);
    setup.identifier.weights = weights;
    return setup;
}

static void read_row(const nnl_online_model *self, const nnl_dataset *rows, size_t row,
                     double *signals) {
    for (size_t i = 0; i < rows->n_inputs + rows->n_targets; i++) {
        const double *column =
            i < rows->n_inputs ? rows->inputs[i] : rows->targets[i - rows->n_inputs];
        signals[i] = (column[row] - self->centres[i]) / self->scales[i];
    }
}

void nnl_online_pass(const nnl_identification *task, const nnl_online_setup *setup,
                     const nnl_dataset *rows, nnl_identified *result) {
    const nnl_identifier *identifier = &setup->identifier;
    nnl_online_model model = setup->start;
    const size_t m = rows->n_inputs;
    const size_t p = rows->n_targets;
    const size_t per_point = nnl_dataset_scored_rows(rows) / CURVE_POINTS + FEWEST_ROWS_PER_POINT;
    double *memory = NNL_NEW(task->arena, double, nnl_identifier_size(identifier));
    double *u = NNL_NEW(task->arena, double, m + p);
    double *errors = NNL_NEW(task->arena, double, p);
    double squares = 0;
    size_t samples = 0;
    *result = (nnl_identified){0};
    for (size_t s = 0; s < rows->n_stretches; s++) {
        const nnl_stretch record = rows->stretches[s];
        read_row(&model, rows, record.first, u);
        (s == 0 ? nnl_identifier_reset : nnl_identifier_resume)(identifier, memory, u + m, u);
        for (size_t i = 0; i < record.count && !nnl_identification_is_interrupted(task); i++) {
            read_row(&model, rows, record.first + i, u);
            nnl_identifier_observe(identifier, memory, u + m, errors);
            nnl_identifier_advance(identifier, memory, u);
            for (size_t o = 0; o < p; o++) {
                squares += pow(errors[o] * model.scales[m + o], 2);
            }
            if (++samples % per_point == 0) {
                *NNL_PUSH(task->arena, nnl_curve_point, result->curve, result->n_points) =
                    (nnl_curve_point){samples, sqrt(squares / (double)(per_point * p)), NAN};
                squares = 0;
            }
        }
    }
    model.weights = memory + model.net.n_states;
    result->model = nnl_online_dynamic(&task->blank, &model, task->arena);
}
