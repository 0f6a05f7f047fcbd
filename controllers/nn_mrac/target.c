#include "controllers/nn_mrac/target.h"

#include "controllers/nn_mrac/algebra.h"

/* More than this shows that the loop is too quick for a zero on the right. */
static constexpr double MOST_UNDERSHOOT = 0.04;

static nnl_matrix gain_for(const nnl_mrac_plant *plant, nnl_matrix a, nnl_matrix b,
                           nnl_matrix error, double horizon) {
    nnl_arena *arena = plant->task->arena;
    /* A trace of weight on every state keeps those that no output shows in hand. */
    const nnl_matrix q = PLUS(TIMES(TRANSPOSED(error), error), SCALED(1e-8, IDENTITY(a.rows)));
    const nnl_matrix r = DIAGONAL(b.columns, nnl_mrac_plant_reach(plant, horizon).inputs, -2);
    return nnl_lqr_gain(a, b, q, r, arena);
}

nnl_matrix nnl_mrac_regulator(const nnl_mrac_plant *plant, double horizon) {
    return gain_for(plant, plant->sampled.a, plant->sampled.b, plant->sampled.c, horizon);
}

/* All but the gain. `error` gives the outputs less the models'. */
static nnl_mrac_target assemble(const nnl_mrac_plant *plant, bool with_models, nnl_matrix *error) {
    const nnl_design *task = plant->task;
    nnl_arena *arena = task->arena;
    const size_t n = plant->sampled.a.rows;
    const size_t m = task->layout->n_inputs;
    const size_t p = task->layout->n_outputs;
    nnl_mrac_target self = {
        .a = plant->sampled.a,
        .drive = ZEROS(n, p),
        .x_rest = ROWS(plant->equilibria, 0, n),
        .u_rest = ROWS(plant->equilibria, n, m),
        .model_start = ZEROS(0, p),
        .origin = NNL_NEW(arena, double, p),
    };
    *error = plant->sampled.c;
    for (size_t i = 0; i < p; i++) {
        const nnl_reference_model *model = task->rig->references[i].model;
        self.origin[i] = plant->centre.signals[task->layout->outputs[i]];
        if (!with_models || !model) {
            continue;
        }
        /* Each state is scaled by its peak in a step, which removes the unit of time. */
        const nnl_filter *filter = &model->filter;
        const size_t order = filter->order;
        double state[NNL_FILTER_MOST_ORDER] = {0};
        double size[NNL_FILTER_MOST_ORDER] = {0};
        for (size_t k = 0; k < (size_t)plant->model_horizon + order; k++) {
            nnl_filter_advance(filter, state, 1 / filter->gain);
            for (size_t j = 0; j < order; j++) {
                size[j] = fmax(size[j], fabs(state[j]));
            }
        }
        const nnl_matrix a = ZEROS(order, order);
        const nnl_matrix c = ZEROS(p, order);
        const nnl_matrix drive = ZEROS(order, p);
        const nnl_matrix rest = ZEROS(order, p);
        for (size_t j = 0; j < order; j++) {
            for (size_t k = 0; k < order; k++) {
                nnl_row(a, j)[k] = filter->a[j * order + k] * size[k] / size[j];
            }
            nnl_row(c, i)[j] = -filter->c[j] * size[j];
            nnl_row(drive, j)[i] = filter->b[j] / filter->gain / size[j];
            nnl_row(rest, j)[i] = filter->rest[j] / size[j];
        }
        self.a = BLOCKS(self.a, a);
        self.drive = ABOVE(self.drive, drive);
        self.x_rest = ABOVE(self.x_rest, rest);
        self.model_start = ABOVE(self.model_start, rest);
        self.origin[i] /= filter->gain;
        *error = BESIDE(*error, c);
    }
    self.b = ABOVE(plant->sampled.b, ZEROS(self.a.rows - n, m));
    return self;
}

/* As a share of the way to the nearer limit. */
static double share_of_limit(const nnl_mrac_plant *plant, size_t state, double excursion) {
    const nnl_range limit = plant->task->rig->limits[state];
    return 2 * excursion * plant->x_unit[state] / (limit.high - limit.low);
}

static void try_step(const nnl_mrac_plant *plant, size_t output, nnl_mrac_target *self) {
    const nnl_rig *rig = plant->task->rig;
    nnl_arena *arena = plant->task->arena;
    const size_t order = self->a.rows;
    const nnl_matrix loop = MINUS(self->a, TIMES(self->b, self->gain));
    const double *rest = COLUMNS(self->x_rest, output, 1).values;
    double *offset = SCALED(-1, COLUMNS(self->x_rest, output, 1)).values;
    double *next = NNL_NEW(arena, double, order);
    double *last = NNL_NEW(arena, double, self->b.columns);
    const double span = 5 * (self->horizon + plant->model_horizon + plant->delay) + 200;
    for (size_t k = 0; k < (size_t)fmin(span, plant->longest); k++) {
        for (size_t i = 0; i < self->b.columns; i++) {
            const double u =
                nnl_row(self->u_rest, i)[output] - nnl_dot(order, nnl_row(self->gain, i), offset);
            /* A rate limit may lag the input by a part of the horizon. */
            const double slew = rig->actuators[i].rate * rig->sample_time / plant->u_unit[i];
            const double transient = fabs(u - nnl_row(self->u_rest, i)[output]);
            self->input_peaks[i] = fmax(self->input_peaks[i], fabs(u));
            self->overload = fmax(self->overload, transient / nnl_mrac_plant_headroom(plant, i) /
                                                      (plant->degree == 1 ? 3 : 1.2));
            self->overload = fmax(self->overload, fabs(u - last[i]) / (slew * self->horizon));
            last[i] = u;
        }
        for (size_t i = 0; i < order; i++) {
            next[i] = nnl_dot(order, nnl_row(loop, i), offset);
        }
        for (size_t i = 0; i < order; i++) {
            offset[i] = next[i];
            self->state_peaks[i] = fmax(self->state_peaks[i], fabs(rest[i] + offset[i]));
        }
        const double y =
            1 + nnl_dot(plant->sampled.c.columns, nnl_row(plant->sampled.c, output), offset);
        if ((double)k >= plant->delay) {
            self->undershoot = fmax(self->undershoot, -y);
        }
    }
    for (size_t i = 0; i < plant->task->layout->n_states; i++) {
        const double excursion = self->state_peaks[i] - fabs(rest[i]);
        self->overload = fmax(self->overload, 1.5 * share_of_limit(plant, i, excursion));
    }
}

static void try_steps(const nnl_mrac_plant *plant, nnl_mrac_target *self) {
    self->input_peaks = NNL_NEW(plant->task->arena, double, self->b.columns);
    self->state_peaks = NNL_NEW(plant->task->arena, double, self->a.rows);
    self->undershoot = self->overload = 0;
    for (size_t i = 0; i < plant->task->layout->n_outputs; i++) {
        try_step(plant, i, self);
    }
}

nnl_mrac_target nnl_mrac_target_design(const nnl_mrac_plant *plant, double horizon) {
    nnl_matrix error;
    nnl_mrac_target self = assemble(plant, true, &error);
    /* A reference model that asks too much of the actuator is still followed as far as it can. */
    const double slowest = plant->model_horizon > 0 ? plant->model_horizon / 3 : plant->longest / 8;
    for (int rung = 0;; rung++) {
        const nnl_mrac_target last = self;
        self.horizon = horizon * pow(1.25, rung);
        self.gain = gain_for(plant, self.a, self.b, error, self.horizon);
        if (last.input_peaks && !nnl_matrix_is_finite(self.gain)) {
            return last;
        }
        try_steps(plant, &self);
        const bool has_stalled = last.input_peaks && self.horizon > 8 &&
                                 self.input_peaks[0] > 0.995 * last.input_peaks[0];
        const bool is_overloaded = self.overload > 1 && self.horizon < slowest;
        if ((!is_overloaded && self.undershoot <= MOST_UNDERSHOOT) || has_stalled ||
            self.horizon > plant->longest / 8) {
            return self;
        }
    }
}

nnl_mrac_target nnl_mrac_target_under(const nnl_mrac_plant *plant, nnl_matrix gain) {
    nnl_matrix error;
    nnl_mrac_target self = assemble(plant, false, &error);
    self.gain = gain;
    self.horizon = plant->longest;
    try_steps(plant, &self);
    return self;
}
