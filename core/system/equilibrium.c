/* Damped Gauss-Newton from several starts. The equations need not be as many as the unknowns, nor
 * independent, which rules out GSL's root finders. */
#include "core/system/equilibrium.h"

#include <string.h>

enum { MOST_STEPS = 60, MOST_HALVINGS = 30 };

/* z is the states and then the inputs. There is a residual for each signal: a state's drift, a
 * computed signal's distance from its fixed value, or 0. */
typedef struct {
    const nnl_nominal *plant;
    const double *fixed;
    size_t n, size, rows;
    double *z, *residuals, *sizes;
    nnl_matrix slopes;
} search;

static search new_search(const nnl_nominal *plant, const double *fixed, nnl_arena *arena) {
    const nnl_layout *layout = plant->layout;
    const size_t size = layout->n_states + layout->n_inputs;
    return (search){
        .plant = plant,
        .fixed = fixed,
        .n = layout->n_states,
        .size = size,
        .rows = layout->n_signals,
        .z = NNL_NEW(arena, double, size),
        .residuals = NNL_NEW(arena, double, layout->n_signals),
        .sizes = NNL_NEW(arena, double, layout->n_signals),
        .slopes = nnl_matrix_new(layout->n_signals, size, arena),
    };
}

static double fixed_unknown(const search *self, size_t j) {
    return self->fixed[j < self->n ? j : self->rows + j - self->n];
}

static bool is_equation(const search *self, size_t row) {
    return row < self->n || (self->fixed && !isnan(self->fixed[row]));
}

static void evaluate(const search *self, const double *z) {
    self->plant->evaluate(self->plant->self, z, z + self->n, self->residuals);
    for (size_t i = 0; i < self->rows; i++) {
        if (i >= self->n) {
            self->residuals[i] = is_equation(self, i) ? self->residuals[i] - self->fixed[i] : 0;
        } else if (self->plant->layout->discrete) {
            self->residuals[i] -= z[i];
        }
    }
}

/* Also finds the size of the terms in each equation, which is what its residual is judged by. */
static void linearise(const search *self) {
    evaluate(self, self->z);
    self->plant->jacobian(self->plant->self, self->z, self->z + self->n, self->slopes.values);
    for (size_t i = 0; i < self->rows; i++) {
        double *row = nnl_row(self->slopes, i);
        self->sizes[i] = DBL_MIN;
        for (size_t j = 0; j < self->size; j++) {
            row[j] = is_equation(self, i) && isfinite(row[j]) ? row[j] : 0;
            self->sizes[i] += fabs(row[j] * self->z[j]);
        }
        if (i < self->n && self->plant->layout->discrete) {
            row[i] -= 1;
        }
    }
}

static bool is_solved(const search *self, double tolerance) {
    for (size_t i = 0; i < self->rows; i++) {
        if (!(fabs(self->residuals[i]) <= tolerance * self->sizes[i])) {
            return false;
        }
    }
    return true;
}

static double misfit(const search *self) {
    double sum = 0;
    for (size_t i = 0; i < self->rows; i++) {
        sum += pow(self->residuals[i] / self->sizes[i], 2);
    }
    return sum;
}

static nnl_matrix newton_step(const search *self, nnl_arena *arena) {
    const nnl_matrix slopes = nnl_matrix_scaled(1, self->slopes, arena);
    for (size_t i = 0; i < self->rows; i++) {
        for (size_t j = 0; j < self->size; j++) {
            nnl_row(slopes, i)[j] *= isnan(fixed_unknown(self, j));
        }
    }
    const nnl_matrix step =
        nnl_matrix_fit(slopes, (nnl_matrix){self->rows, 1, self->residuals}, self->rows, arena);
    for (size_t j = 0; j < self->size; j++) {
        step.values[j] *= isnan(fixed_unknown(self, j));
    }
    return step;
}

/* Moves z along the step as far as lowers the misfit. False if nothing does. */
static bool descend(const search *self, const double *step, nnl_arena *arena) {
    for (size_t i = 0; i < self->rows; i++) {
        for (size_t j = 0; j < self->size; j++) {
            self->sizes[i] += fabs(nnl_row(self->slopes, i)[j] * step[j]);
        }
        self->sizes[i] += fabs(self->residuals[i]);
    }
    const double before = misfit(self);
    double *trial = NNL_NEW(arena, double, self->size);
    for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
        for (size_t j = 0; j < self->size; j++) {
            trial[j] = self->z[j] - ldexp(step[j], -halvings);
        }
        evaluate(self, trial);
        if (misfit(self) < before * (1 - 1e-9)) {
            memcpy(self->z, trial, self->size * sizeof *trial);
            return true;
        }
    }
    return false;
}

/* A value that should be 0, such as a speed, only shrinks by rounding's factor with each step. */
static void snap_to_zero(const search *self, double *largest) {
    for (size_t j = 0; j < self->size; j++) {
        largest[j] = nnl_max(largest[j], fabs(self->z[j]));
        self->z[j] = fabs(self->z[j]) < 1e-13 * largest[j] ? 0 : self->z[j];
    }
}

static bool solve(const search *self, nnl_arena *arena) {
    double *largest = NNL_NEW(arena, double, self->size);
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        snap_to_zero(self, largest);
        linearise(self);
        if (is_solved(self, 4 * DBL_EPSILON) ||
            !descend(self, newton_step(self, arena).values, arena)) {
            break;
        }
    }
    linearise(self);
    return is_solved(self, 1e-9);
}

/* Where the guess is 0, which is often singular, `stand_in` takes its place. */
static void start(const search *self, nnl_point guess, const nnl_range *ranges, double stand_in) {
    for (size_t j = 0; j < self->size; j++) {
        double value = j < self->n ? guess.signals[j] : guess.inputs[j - self->n];
        value = value == 0 ? stand_in : value;
        if (j >= self->n && ranges) {
            const nnl_range range = ranges[j - self->n];
            const bool is_outside = value < range.low || value > range.high;
            const double middle = (range.low + range.high) / 2;
            value =
                is_outside && isfinite(middle) ? middle : nnl_clamp(value, range.low, range.high);
        }
        self->z[j] = isnan(fixed_unknown(self, j)) ? value : fixed_unknown(self, j);
    }
}

static bool is_within(const search *self, const nnl_range *ranges) {
    for (size_t j = self->n; ranges && j < self->size; j++) {
        if (self->z[j] < ranges[j - self->n].low || self->z[j] > ranges[j - self->n].high) {
            return false;
        }
    }
    return true;
}

bool nnl_equilibrium_find(const nnl_nominal *plant, const double *fixed,
                          const nnl_range *input_ranges, nnl_point point, nnl_arena *arena) {
    static const double stand_ins[] = {0, 1, -1, 1e-2, 3e2, 1e-5, 1e5, -1e-2, -3e2};
    const search self = new_search(plant, fixed, arena);
    const nnl_point guess = nnl_point_copy(plant->layout, point, arena);
    bool found = false;
    for (size_t i = 0; i < NNL_COUNT(stand_ins); i++) {
        start(&self, guess, input_ranges, stand_ins[i]);
        if (!solve(&self, arena)) {
            continue;
        }
        const bool is_usable = is_within(&self, input_ranges);
        if (is_usable || !found) {
            memcpy(point.signals, self.z, self.n * sizeof *self.z);
            memcpy(point.inputs, self.z + self.n, (self.size - self.n) * sizeof *self.z);
            nnl_nominal_complete(plant, point, arena);
            found = true;
        }
        if (is_usable) {
            break;
        }
    }
    return found;
}

bool nnl_is_equilibrium(const nnl_nominal *plant, nnl_point point, nnl_arena *arena) {
    const search self = new_search(plant, nullptr, arena);
    memcpy(self.z, point.signals, self.n * sizeof *self.z);
    memcpy(self.z + self.n, point.inputs, (self.size - self.n) * sizeof *self.z);
    evaluate(&self, self.z);
    if (is_solved(&self, 0)) {
        return true;
    }
    linearise(&self);
    return is_solved(&self, 1e-9);
}
