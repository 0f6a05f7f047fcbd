#include "sim/identify/grey_box/stage.h"

#include "nn/train/descent.h"
#include "nn/train/least_squares.h"
#include <gsl/gsl_statistics_double.h>

enum { STATE_STEPS = 3, GROWTH_SAMPLES = 31, PATIENCE = 2, WEIGHING_ROUNDS = 4 };

static constexpr double LONG_STEP = 0.3;        /* of a weight */
static constexpr double LEAST_VARIANCE = 1e-14; /* what the solver leaves of exact data */

static size_t n_states(const nnl_stage *self) {
    return self->fit.box->plant.layout.n_states;
}

static double *follow_of(const nnl_stage *self, size_t segment) {
    return self->follows + segment * self->fit.unknowns.count * n_states(self);
}

static double *transition_of(const nnl_stage *self, size_t segment) {
    return self->transitions + segment * n_states(self) * n_states(self);
}

/* The segment's point with these weights, and the states that follow from them to first order. */
static void move_point(const nnl_stage *self, size_t segment, const double *weights,
                       double *point) {
    const nnl_box *box = self->fit.box;
    const double *follow = follow_of(self, segment);
    memmove(point, self->segments[segment].point, box->point_size * sizeof *point);
    for (size_t j = 0; j < self->fit.unknowns.count; j++) {
        const nnl_unknown *unknown = &self->fit.unknowns.items[j];
        double slope = 0;
        const double value = nnl_unknown_value(unknown, weights[j], &slope);
        for (size_t i = 0; i < n_states(self); i++) {
            point[box->first_state + i] += *follow++ * (value - point[unknown->slot]);
        }
        point[unknown->slot] = value;
    }
}

static void *new_work(const void *stage, bool for_slopes, nnl_arena *arena) {
    const nnl_stage *self = stage;
    (void)for_slopes;
    /* A solver allocates when it turns stiff, so each thread needs an arena of its own. */
    nnl_shooter *shooter =
        nnl_shooter_new(self->fit.box, self->fit.unknowns, nnl_arena_within(arena));
    shooter->records = self->records;
    shooter->weights = self->output_weights;
    return shooter;
}

/* A stretch's `first` is the number of its segment. */
static double errors(const void *stage, const double *weights, nnl_stretch stretch, void *work) {
    const nnl_stage *self = stage;
    nnl_shooter *shooter = work;
    move_point(self, stretch.first, weights, shooter->spare);
    return nnl_shooter_run(shooter, &self->segments[stretch.first], shooter->spare, nullptr);
}

/* v . (unknown j's unit vector, and the states' following of it) */
static double along(const nnl_stage *self, const double *follow, size_t j, const double *v) {
    return v[j] +
           nnl_dot(n_states(self), follow + j * n_states(self), v + self->fit.unknowns.count);
}

static double add_jacobian(const void *stage, const double *weights, const double *trial,
                           nnl_stretch stretch, void *work, const nnl_gram *sum) {
    const nnl_stage *self = stage;
    const nnl_segment *segment = &self->segments[stretch.first];
    const nnl_unknown *unknowns = self->fit.unknowns.items;
    nnl_shooter *shooter = work;
    double *follow = follow_of(self, stretch.first);
    (void)trial;
    move_point(self, stretch.first, weights, segment->point);
    const double squares = nnl_shooter_refine(shooter, segment, STATE_STEPS, follow);
    memcpy(transition_of(self, stretch.first), shooter->transition.values,
           n_states(self) * n_states(self) * sizeof(double));
    double *column = shooter->steps;
    for (size_t j = 0; isfinite(squares) && j < sum->size; j++) {
        double slope = 0;
        nnl_unknown_value(&unknowns[j], weights[j], &slope);
        for (size_t i = 0; i < shooter->size; i++) {
            column[i] = slope * along(self, follow, j, nnl_row(shooter->hessian, i));
        }
        sum->vector[j] += slope * along(self, follow, j, shooter->gradient);
        for (size_t k = 0; k <= j; k++) {
            nnl_unknown_value(&unknowns[k], weights[k], &slope);
            sum->matrix[j * sum->size + k] += slope * along(self, follow, k, column);
        }
    }
    return squares;
}

/* Their product is 1, so that the loss keeps the size of the errors. */
static void weigh_outputs(nnl_stage *self) {
    const double typical = exp(nnl_box_score(self->fit.box, self->standing));
    for (size_t o = 0; o < self->fit.box->outputs.count; o++) {
        self->output_weights[o] = sqrt(typical / self->standing->variances[o]);
    }
}

static double median_growth(const nnl_stage *self) {
    const size_t count = self->n_segments < GROWTH_SAMPLES ? self->n_segments : GROWTH_SAMPLES;
    double growths[GROWTH_SAMPLES];
    for (size_t i = 0; i < count; i++) {
        const size_t segment = i * self->n_segments / count;
        const nnl_matrix transition = {n_states(self), n_states(self),
                                       transition_of(self, segment)};
        growths[i] = log(fmax(nnl_matrix_radius(transition, self->arena), 1)) /
                     (double)self->segments[segment].count;
    }
    return gsl_stats_median(growths, 1, count);
}

/* Brings the segments and the standing up to the weights. */
static bool take_stock(nnl_stage *self) {
    const size_t p = self->fit.box->outputs.count;
    double *sums = NNL_NEW(self->arena, double, p);
    for (size_t i = 0; i < self->n_segments; i++) {
        const nnl_segment *segment = &self->segments[i];
        move_point(self, i, self->standing->weights, segment->point);
        nnl_shooter_run(self->shooter, segment, segment->point, nullptr);
        for (size_t o = 0; o < p; o++) {
            sums[o] += self->shooter->squares[o];
        }
    }
    if (!nnl_all_finite(p, sums)) {
        return false;
    }
    for (size_t o = 0; o < p; o++) {
        self->standing->variances[o] = fmax(sums[o] / (double)self->rows, LEAST_VARIANCE);
    }
    self->standing->growth = median_growth(self);
    weigh_outputs(self);
    return true;
}

/* A record's first rows answer to inputs from before it, which are not known. */
static size_t blind_rows(const nnl_stage *self) {
    const nnl_box *box = self->fit.box;
    for (size_t j = 0; j < self->fit.unknowns.count; j++) {
        const nnl_unknown *unknown = &self->fit.unknowns.items[j];
        double slope = 0;
        if (unknown->slot == box->delay_slot) {
            const double delay = nnl_unknown_value(unknown, self->standing->weights[j], &slope);
            return nnl_box_past_inputs(box, delay) + 1;
        }
    }
    return nnl_box_past_inputs(box, box->point[box->delay_slot]);
}

static void cut(nnl_stage *self, size_t most_rows) {
    const nnl_dataset *records = self->records;
    const size_t horizon = self->standing->horizon;
    size_t all_rows = 0;
    for (size_t r = 0; r < records->n_stretches; r++) {
        all_rows += records->stretches[r].count;
    }
    const double share = fmin(1, (double)most_rows / (double)all_rows);
    const size_t blind = blind_rows(self);
    size_t passed = 0;
    for (size_t r = 0; r < records->n_stretches; r++) {
        const nnl_stretch record = records->stretches[r];
        const size_t skipped = blind < record.count / 2 ? blind : record.count / 2;
        const size_t rows = record.count - skipped;
        const size_t pieces = (rows + horizon - 1) / horizon;
        for (size_t i = 0; i < pieces; i++) {
            const size_t first = i * rows / pieces;
            const size_t count = (i + 1) * rows / pieces - first;
            passed += count;
            if ((double)self->rows < share * (double)passed) {
                nnl_segment *segment =
                    NNL_PUSH(self->arena, nnl_segment, self->segments, self->n_segments);
                *segment = nnl_segment_new(self->fit.box, self->arena);
                segment->first = record.first + skipped + first;
                segment->count = count;
                segment->first_input = record.first;
                self->rows += count;
            }
        }
    }
}

nnl_stage *nnl_stage_new(nnl_box_fit fit, const nnl_dataset *records, nnl_box_standing *standing,
                         size_t most_rows, nnl_arena *arena) {
    nnl_stage *self = NNL_NEW(arena, nnl_stage, 1);
    *self = (nnl_stage){.fit = fit, .records = records, .standing = standing, .arena = arena};
    const size_t n = n_states(self);
    cut(self, most_rows);
    self->follows = NNL_NEW(arena, double, self->n_segments *fit.unknowns.count *n);
    self->transitions = NNL_NEW(arena, double, self->n_segments * n * n);
    self->output_weights = NNL_NEW(arena, double, fit.box->outputs.count);
    self->shooter = new_work(self, true, arena);
    weigh_outputs(self);
    for (size_t i = 0; i < self->n_segments; i++) {
        const nnl_segment *segment = &self->segments[i];
        move_point(self, i, standing->weights, segment->point);
        if (isinf(
                nnl_shooter_seat(self->shooter, segment, fit.box->point + fit.box->first_state))) {
            return nullptr;
        }
        memcpy(transition_of(self, i), self->shooter->transition.values, n * n * sizeof(double));
    }
    return take_stock(self) ? self : nullptr;
}

/* The gradient's length, with which the first step changes no weight by more than 1. */
static double first_damping(const nnl_stage *self, const nnl_objective *objective) {
    const size_t n = objective->size;
    nnl_normal_equations normal = {NNL_NEW(self->arena, double, n *n),
                                   NNL_NEW(self->arena, double, n), 0};
    objective->normal_equations(objective->self, self->standing->weights, false, &normal);
    return fmax(sqrt(nnl_dot(n, normal.gradient, normal.gradient)), DBL_MIN);
}

/* On a plateau the steps gain little, but they are long, and may lead off it. */
static void descend_once(nnl_stage *self, const nnl_objective *objective, size_t most_steps,
                         double enough) {
    double *weights = self->standing->weights;
    double *before = NNL_NEW(self->arena, double, objective->size);
    double loss = exp(nnl_box_score(self->fit.box, self->standing));
    const nnl_descent_settings settings = {.damping = first_damping(self, objective)};
    nnl_descent *descent = nnl_descent_new(settings, objective, weights, self->arena);
    for (size_t steps = 0, idle = 0; steps < most_steps && idle < PATIENCE; steps++) {
        if (nnl_identification_is_interrupted(self->fit.task)) {
            break;
        }
        memcpy(before, weights, objective->size * sizeof *before);
        const nnl_descent_result result = nnl_descent_step(descent);
        if (result.has_converged || !(result.loss > LEAST_VARIANCE) || isinf(result.loss)) {
            break;
        }
        bool is_idle = result.loss > loss * (1 - enough);
        for (size_t j = 0; j < objective->size; j++) {
            is_idle &= fabs(weights[j] - before[j]) < LONG_STEP;
        }
        idle = is_idle ? idle + 1 : 0;
        loss = result.loss;
    }
}

void nnl_stage_descend(nnl_stage *self, size_t most_steps, double enough, size_t threads) {
    const size_t p = self->fit.box->outputs.count;
    nnl_stretch *stretches = NNL_NEW(self->arena, nnl_stretch, self->n_segments);
    for (size_t i = 0; i < self->n_segments; i++) {
        stretches[i] = (nnl_stretch){.first = i, .count = self->segments[i].count};
    }
    const nnl_least_squares problem = {
        .size = self->fit.unknowns.count,
        .errors_per_row = p,
        .stretches = stretches,
        .n_stretches = self->n_segments,
        .self = self,
        .new_work = new_work,
        .errors = errors,
        .add_jacobian = add_jacobian,
    };
    const nnl_objective objective = nnl_least_squares_objective(&problem, threads, self->arena);
    double *before = NNL_NEW(self->arena, double, p);
    double change = INFINITY;
    for (size_t round = 0; round < WEIGHING_ROUNDS && change > 0.1; round++) {
        memcpy(before, self->output_weights, p * sizeof *before);
        descend_once(self, &objective, most_steps, enough);
        take_stock(self);
        change = 0;
        for (size_t o = 0; o < p; o++) {
            change = fmax(change, fabs(log(self->output_weights[o] / before[o])));
        }
    }
}

double nnl_box_score(const nnl_box *box, const nnl_box_standing *standing) {
    double sum = 0;
    for (size_t o = 0; o < box->outputs.count; o++) {
        sum += log(standing->variances[o]);
    }
    return sum / (double)box->outputs.count;
}
