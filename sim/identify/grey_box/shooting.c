#include "sim/identify/grey_box/shooting.h"

#include "nn/networks/network.h"
#include "nn/train/gram.h"

enum { IN_BLOCK = (NNL_LANES - 1) / 2, SHORTEST_PREFIX = 8, SEATING_STEPS = 10 };

static constexpr double STEP = 1e-5;       /* of a value's size */
static constexpr double STILL_SIZE = 1e-3; /* of a state that has not left 0 */
static constexpr double SMALL_GAIN =
    0.01; /* of the sum; a move that gains less leaves the slopes as they were */

static size_t n_states(const nnl_shooter *self) {
    return self->box->plant.layout.n_states;
}

static size_t n_blocks(const nnl_shooter *self) {
    return (self->size + IN_BLOCK - 1) / IN_BLOCK;
}

nnl_shooter *nnl_shooter_new(const nnl_box *box, nnl_unknowns unknowns, nnl_arena *arena) {
    const size_t n = box->plant.layout.n_states;
    const size_t size = unknowns.count + n;
    nnl_shooter *self = NNL_NEW(arena, nnl_shooter, 1);
    *self = (nnl_shooter){
        .box = box,
        .unknowns = unknowns,
        .squares = NNL_NEW(arena, double, box->outputs.count),
        .last_errors = NNL_NEW(arena, double, box->outputs.count),
        .single = nnl_replay_new(box, 1, arena),
        .hessian = nnl_matrix_new(size, size, arena),
        .gradient = NNL_NEW(arena, double, size),
        .transition = nnl_matrix_new(n, n, arena),
        .size = size,
        .points = NNL_NEW(arena, double, NNL_LANES * box->point_size),
        .steps = NNL_NEW(arena, double, 2 * size),
        .slopes = NNL_NEW(arena, double, size *NNL_BLOCK_ROWS),
        .errors = NNL_NEW(arena, double, NNL_BLOCK_ROWS),
        .factor = NNL_NEW(arena, double, n *n),
        .move = NNL_NEW(arena, double, n),
        .trial = NNL_NEW(arena, double, box->point_size),
        .spare = NNL_NEW(arena, double, box->point_size),
    };
    self->blocks = NNL_NEW(arena, nnl_replay *, n_blocks(self));
    for (size_t i = 0; i < n_blocks(self); i++) {
        self->blocks[i] = nnl_replay_new(box, NNL_LANES, arena);
    }
    return self;
}

nnl_segment nnl_segment_new(const nnl_box *box, nnl_arena *arena) {
    return (nnl_segment){.point = NNL_COPY(arena, double, box->point, box->point_size),
                         .sizes = NNL_NEW(arena, double, box->plant.layout.n_states)};
}

static double disbelief(const nnl_shooter *self, const double *point) {
    double sum = 0;
    for (size_t i = 0; self->centres && i < n_states(self); i++) {
        sum += pow((point[self->box->first_state + i] - self->centres[i]) / self->spreads[i], 2);
    }
    return sum;
}

double nnl_shooter_run(nnl_shooter *self, const nnl_segment *segment, const double *point,
                       double *kept) {
    const size_t p = self->box->outputs.count;
    nnl_replay *replay = self->single;
    nnl_replay_start(replay, point, 1, self->records->inputs, segment->first_input);
    nnl_lanes_fill(p, 0, self->squares);
    nnl_lanes_fill(p, 0, self->last_errors);
    for (size_t k = 0; k < segment->count && replay->alive[0] != 0; k++) {
        double *row = kept ? kept + k * (p + n_states(self)) : nullptr;
        if (row) {
            memcpy(row + p, replay->signals, n_states(self) * sizeof *row);
        }
        nnl_replay_row(replay, segment->first + k);
        for (size_t o = 0; o < p; o++) {
            const double error = replay->outputs[o] - self->records->targets[o][segment->first + k];
            self->last_errors[o] = error;
            self->squares[o] += error * error;
            if (row) {
                row[o] = self->weights[o] * error;
            }
        }
    }
    double sum = disbelief(self, point);
    for (size_t o = 0; o < p; o++) {
        self->squares[o] = replay->alive[0] != 0 ? self->squares[o] : INFINITY;
        sum += self->weights[o] * self->weights[o] * self->squares[o];
    }
    return sum;
}

/* In each block, lane 0 has the point itself, and each column a lane above and a lane below it. */
static void start_blocks(nnl_shooter *self, const nnl_segment *segment) {
    const size_t point_size = self->box->point_size;
    for (size_t first = 0; first < self->size; first += IN_BLOCK) {
        const size_t count = self->size - first < IN_BLOCK ? self->size - first : IN_BLOCK;
        for (size_t lane = 0; lane <= 2 * count; lane++) {
            memcpy(self->points + lane * point_size, segment->point, point_size * sizeof(double));
        }
        for (size_t j = first; j < first + count; j++) {
            const nnl_unknown *unknown =
                j < self->unknowns.count ? &self->unknowns.items[j] : nullptr;
            const size_t state = j - self->unknowns.count;
            const size_t slot = unknown ? unknown->slot : self->box->first_state + state;
            const double value = segment->point[slot];
            const double size = unknown ? nnl_unknown_size(unknown, value)
                                        : fmax(segment->sizes[state], fabs(value));
            const double step = STEP * (size > 0 ? size : STILL_SIZE);
            const nnl_range range = unknown ? unknown->range : (nnl_range)NNL_ANY;
            double *above = self->points + (1 + 2 * (j - first)) * point_size + slot;
            above[0] = fmin(value + step, range.high);
            above[point_size] = fmax(value - step, range.low);
            self->steps[2 * j] = above[0] - value;
            self->steps[2 * j + 1] = value - above[point_size];
        }
        nnl_replay_start(self->blocks[first / IN_BLOCK], self->points, 1 + 2 * count,
                         self->records->inputs, segment->first_input);
    }
}

/* Of a row of lanes against column j. It is one-sided where a run on the other side failed. */
static double slope_of(const nnl_shooter *self, const double *lanes, size_t j) {
    const double above = lanes[1 + 2 * (j % IN_BLOCK)];
    const double below = lanes[2 + 2 * (j % IN_BLOCK)];
    const double span =
        (isnan(above) ? 0 : self->steps[2 * j]) + (isnan(below) ? 0 : self->steps[2 * j + 1]);
    const double rise = (isnan(above) ? lanes[0] : above) - (isnan(below) ? lanes[0] : below);
    return span > 0 ? rise / span : 0;
}

static void finish_linearising(nnl_shooter *self, const nnl_segment *segment) {
    const size_t first = self->unknowns.count;
    for (size_t i = 0; i < self->size; i++) {
        for (size_t j = 0; j < i; j++) {
            nnl_row(self->hessian, j)[i] = nnl_row(self->hessian, i)[j];
        }
    }
    for (size_t j = 0; j < n_states(self); j++) {
        const double *states = self->blocks[(first + j) / IN_BLOCK]->signals;
        for (size_t i = 0; i < n_states(self); i++) {
            nnl_row(self->transition, i)[j] = slope_of(self, states + i * NNL_LANES, first + j);
        }
        if (self->centres) {
            const double firmness = 1 / (self->spreads[j] * self->spreads[j]);
            nnl_row(self->hessian, first + j)[first + j] += firmness;
            self->gradient[first + j] +=
                firmness * (segment->point[self->box->first_state + j] - self->centres[j]);
        }
    }
}

double nnl_shooter_linearise(nnl_shooter *self, const nnl_segment *segment, double *kept) {
    const nnl_gram sum = {self->size, self->hessian.values, self->gradient, nullptr};
    const nnl_replay *base = self->blocks[0];
    double squares = disbelief(self, segment->point);
    size_t filled = 0;
    start_blocks(self, segment);
    nnl_gram_clear(&sum);
    nnl_lanes_fill(n_states(self), 0, segment->sizes);
    for (size_t row = segment->first; row < segment->first + segment->count; row++) {
        for (size_t i = 0; i < n_states(self); i++) {
            segment->sizes[i] = nnl_max(segment->sizes[i], fabs(base->signals[i * NNL_LANES]));
        }
        for (size_t i = 0; i < n_blocks(self); i++) {
            nnl_replay_row(self->blocks[i], row);
        }
        if (base->alive[0] == 0) {
            return INFINITY;
        }
        for (size_t o = 0; o < self->box->outputs.count; o++) {
            const double weight = self->weights[o];
            for (size_t j = 0; j < self->size; j++) {
                const double *lanes = self->blocks[j / IN_BLOCK]->outputs + o * NNL_LANES;
                const double slope = weight * slope_of(self, lanes, j);
                self->slopes[j * NNL_BLOCK_ROWS + filled] = slope;
                if (kept) {
                    *kept++ = slope;
                }
            }
            const double error =
                weight * (base->outputs[o * NNL_LANES] - self->records->targets[o][row]);
            squares += error * error;
            self->errors[filled++] = error;
            if (filled == NNL_BLOCK_ROWS) {
                nnl_gram_add(&sum, self->slopes, self->errors, filled);
                filled = 0;
            }
        }
    }
    nnl_gram_add(&sum, self->slopes, self->errors, filled);
    finish_linearising(self, segment);
    return squares;
}

/* Factors the states' part of J'J, with its diagonal raised by the share `ridge`. */
static bool factorise(nnl_shooter *self, double ridge) {
    const size_t n = n_states(self);
    const size_t first = self->unknowns.count;
    for (size_t i = 0; i < n; i++) {
        double *row = memcpy(self->factor + i * n, nnl_row(self->hessian, first + i) + first,
                             n * sizeof *self->factor);
        row[i] = row[i] > 0 ? row[i] * (1 + ridge) : 1;
    }
    return nnl_cholesky(n, self->factor, 0, self->factor);
}

void nnl_shooter_follow(nnl_shooter *self, double ridge, double *follow) {
    const size_t n = n_states(self);
    const bool is_solvable = factorise(self, ridge);
    for (size_t j = 0; j < self->unknowns.count; j++) {
        for (size_t i = 0; i < n; i++) {
            follow[j * n + i] =
                is_solvable ? -nnl_row(self->hessian, j)[self->unknowns.count + i] : 0;
        }
        if (is_solvable) {
            nnl_cholesky_solve(n, self->factor, follow + j * n);
        }
    }
}

/* One Gauss-Newton step in the states, with the least ridge at which it gains. */
static double step_states(nnl_shooter *self, const nnl_segment *segment, double sum,
                          double *ridge) {
    static const double ridges[] = {NNL_LEAST_RIDGE, 1e-6, 1e-3, 0.1, 10, 1e3};
    const nnl_box *box = self->box;
    const double *gradient = self->gradient + self->unknowns.count;
    for (size_t r = 0; r < NNL_COUNT(ridges); r++) {
        *ridge = ridges[r];
        if (!factorise(self, *ridge)) {
            continue;
        }
        memcpy(self->move, gradient, n_states(self) * sizeof *gradient);
        nnl_cholesky_solve(n_states(self), self->factor, self->move);
        if (nnl_dot(n_states(self), self->move, gradient) <= 1e-8 * sum) {
            break;
        }
        memcpy(self->trial, segment->point, box->point_size * sizeof *self->trial);
        for (size_t i = 0; i < n_states(self); i++) {
            self->trial[box->first_state + i] -= self->move[i];
        }
        const double lower = nnl_shooter_run(self, segment, self->trial, nullptr);
        if (lower < sum) {
            memcpy(segment->point, self->trial, box->point_size * sizeof *self->trial);
            return lower;
        }
    }
    return sum;
}

double nnl_shooter_refine(nnl_shooter *self, const nnl_segment *segment, size_t most_steps,
                          double *follow) {
    double sum = INFINITY;
    double ridge = NNL_LEAST_RIDGE;
    for (size_t steps = 0; steps < most_steps; steps++) {
        const double before = nnl_shooter_linearise(self, segment, nullptr);
        if (isinf(before)) {
            return INFINITY;
        }
        sum = step_states(self, segment, before, &ridge);
        if (sum >= before * (1 - SMALL_GAIN)) {
            break;
        }
    }
    if (follow) {
        nnl_shooter_follow(self, ridge, follow);
    }
    return sum;
}

static void guess_states(const nnl_shooter *self, const nnl_segment *segment, const double *guess,
                         double *states) {
    const nnl_box *box = self->box;
    memcpy(states, guess, n_states(self) * sizeof *guess);
    for (size_t o = 0; segment->count > 0 && o < box->outputs.count; o++) {
        if (box->signals[o] < n_states(self)) {
            states[box->signals[o]] =
                box->outputs.centres[o] +
                box->outputs.spreads[o] * self->records->targets[o][segment->first];
        }
    }
}

/* The first rows are fitted first, as there a wrong state has not yet led far astray. */
double nnl_shooter_seat(nnl_shooter *self, const nnl_segment *segment, const double *guess) {
    const nnl_box *box = self->box;
    nnl_segment prefix = *segment;
    prefix.count /= 6;
    if (prefix.count < SHORTEST_PREFIX || isinf(nnl_shooter_seat(self, &prefix, guess))) {
        nnl_lanes_fill(n_states(self), 0, segment->sizes);
        guess_states(self, segment, guess, segment->point + box->first_state);
    } else {
        memcpy(self->spare, segment->point, box->point_size * sizeof *self->spare);
        guess_states(self, segment, guess, self->spare + box->first_state);
        if (nnl_shooter_run(self, segment, self->spare, nullptr) <
            nnl_shooter_run(self, segment, segment->point, nullptr)) {
            memcpy(segment->point, self->spare, box->point_size * sizeof *self->spare);
        }
    }
    return segment->count > 0 ? nnl_shooter_refine(self, segment, SEATING_STEPS, nullptr) : 0;
}
