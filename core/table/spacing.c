#include "core/table/spacing.h"

#include "core/text.h"
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* As shares of the median step: */
static constexpr double MOST_JITTER = 0.4; /* a step that departs further is a break */
static constexpr double MOST_MEAN_JITTER = 0.15;
/* As a share of the steps; with more breaks than this, the rows have no step at all. */
static constexpr double MOST_BREAKS = 0.2;
/* Of a stretch's length, by which times may leave a straight line: a change of rate of 8%. */
static constexpr double MOST_DRIFT = 0.01;

enum { FEW_BREAKS = 3, STEPS_FOR_A_PATTERN = 8, MOST_SAMPLED_STEPS = 4001 };

typedef struct {
    const double *times;
    size_t n_rows;
    double median; /* of the steps forward */
    size_t steps, repeats;
    bool *breaks; /* for each row */
    nnl_arena *arena;
} series;

static double step_to(const series *self, size_t row) {
    return row < self->n_rows ? self->times[row] - self->times[row - 1] : NAN;
}

static bool is_odd(const series *self, double step) {
    return fabs(step - self->median) > MOST_JITTER * self->median;
}

/* Of a sample, since selection can take quadratic time. The golden ratio follows no pattern. */
static double median_step(const series *self) {
    double *steps = NNL_NEW(self->arena, double, self->n_rows);
    size_t count = 0;
    for (size_t i = 1; i < self->n_rows; i++) {
        steps[count] = step_to(self, i);
        count += steps[count] > 0;
    }
    double sample[MOST_SAMPLED_STEPS];
    const size_t kept = count < MOST_SAMPLED_STEPS ? count : MOST_SAMPLED_STEPS;
    for (size_t i = 0; i < kept; i++) {
        sample[i] =
            steps[kept == count ? i : (size_t)(fmod((double)i * 0.6180339887, 1) * (double)count)];
    }
    return kept > 0 ? gsl_stats_select(sample, 1, kept, (kept - 1) / 2) : NAN;
}

static size_t stretch_end(const series *self, size_t first) {
    size_t end = first + 1;
    while (!isnan(step_to(self, end)) && !self->breaks[end]) {
        end++;
    }
    return end;
}

/* The least-squares slope of time against row, where each stretch has an offset of its own. */
static double common_slope(const series *self) {
    double covariance = 0;
    double variance = 0;
    for (size_t first = 0, end = 0; first < self->n_rows; first = end) {
        end = stretch_end(self, first);
        for (size_t i = first; i < end && end > first + 1; i++) {
            const double from_middle = (double)i - (double)(first + end - 1) / 2;
            covariance += from_middle * (self->times[i] - self->times[first]);
            variance += from_middle * from_middle;
        }
    }
    return covariance / variance;
}

/* Times must keep to a line, within a band of `width` plus `drift` of their stretch's length. */
static nnl_spacing fit_line(const series *self, double width, double drift) {
    nnl_spacing found = {.step = common_slope(self), .uncertainty = INFINITY};
    double worst = 0;
    for (size_t first = 0, end = 0; first < self->n_rows; first = end) {
        end = stretch_end(self, first);
        double low = 0;
        double high = 0;
        size_t furthest = end - 1;
        for (size_t i = first + 1; i < end; i++) {
            const double off =
                self->times[i] - self->times[first] - (double)(i - first) * found.step;
            furthest = fabs(off) > fmax(high, -low) ? i : furthest;
            low = fmin(low, off);
            high = fmax(high, off);
            if (fabs(step_to(self, i) - found.step) > found.jitter) {
                found.jitter = fabs(step_to(self, i) - found.step);
                found.jitter_row = i;
            }
        }
        const double steps = (double)(end - first - 1);
        const double excess = high - low - width - 2 * drift * steps * found.step;
        found.uneven_row = excess > worst ? furthest : found.uneven_row;
        worst = fmax(worst, excess);
        found.uncertainty = fmin(found.uncertainty, (high - low) / steps);
    }
    return found;
}

/* Each row has a time of its own. One that is stamped late or early is no break. */
static nnl_spacing as_exact(const series *self) {
    size_t n_breaks = 0;
    size_t first_break = 0;
    double squares = 0;
    for (size_t i = 1; i < self->n_rows; i++) {
        const double step = step_to(self, i);
        const double next = step_to(self, i + 1);
        self->breaks[i] = is_odd(self, step);
        if (self->breaks[i] && step >= 0 && next >= 0 &&
            !is_odd(self, step + next - self->median)) {
            self->breaks[i] = self->breaks[i + 1] = false;
            squares += 2 * pow(MOST_JITTER * self->median, 2);
            i++;
        } else if (self->breaks[i]) {
            first_break = n_breaks++ == 0 ? i : first_break;
        } else if (!isnan(step)) {
            squares += pow(step - self->median, 2);
        }
    }
    nnl_spacing found = fit_line(self, 2 * self->median, MOST_DRIFT);
    const double steps = (double)self->steps;
    if (n_breaks > FEW_BREAKS && (double)n_breaks > MOST_BREAKS * steps) {
        found.uneven_row = first_break;
    } else if (sqrt(squares / steps) > MOST_MEAN_JITTER * self->median) {
        found.uneven_row = found.jitter_row;
    }
    return found;
}

/* The rows are even and the clock is coarse: it rounds, or stamps a burst of rows at once. */
static nnl_spacing as_coarse(const series *self) {
    const bool in_bursts = (double)self->repeats > MOST_BREAKS * (double)self->steps;
    const double longest = (self->repeats > 0 ? 1.75 : 2.25) * self->median;
    size_t n_breaks = 0;
    for (size_t i = 1; i < self->n_rows; i++) {
        self->breaks[i] = step_to(self, i) < 0 || step_to(self, i) > longest;
        n_breaks += self->breaks[i];
    }
    nnl_spacing found = in_bursts ? fit_line(self, 3 * self->median, MOST_DRIFT)
                                  : fit_line(self, 1.25 * self->median, 0);
    found.tick = self->median;
    /* Between many breaks, any times keep to a line. */
    if (n_breaks * STEPS_FOR_A_PATTERN * 2 > self->steps - self->repeats || !(found.step > 0)) {
        found.uneven_row = 1;
    }
    return found;
}

/* The shortest decimal within the uncertainty, so that 0.1 is not 0.09999999999999998. */
static double tidy(double step, double uncertainty) {
    for (int digits = 1; digits <= 15 && isfinite(step); digits++) {
        char text[NNL_NUMBER_SIZE];
        double rounded = 0;
        nnl_print(text, sizeof text, "%.*g", digits, step);
        if (nnl_is_number(text, &rounded) &&
            fabs(rounded - step) <= fmax(uncertainty, 1e-11 * step)) {
            return rounded;
        }
    }
    return step;
}

nnl_spacing nnl_spacing_of(const double *times, size_t n_rows, nnl_arena *arena) {
    series self = {.times = times, .n_rows = n_rows, .arena = nnl_arena_within(arena)};
    self.breaks = NNL_NEW(self.arena, bool, n_rows + 1);
    self.median = median_step(&self);
    for (size_t i = 1; i < n_rows; i++) {
        self.steps += isnan(step_to(&self, i)) ? 0 : 1;
        self.repeats += step_to(&self, i) == 0;
    }
    nnl_spacing found = isnan(self.median) ? (nnl_spacing){.step = NAN} : as_exact(&self);
    const bool is_suspect = found.uneven_row > 0 || self.repeats >= STEPS_FOR_A_PATTERN;
    if (is_suspect && !isnan(self.median) && self.steps >= 2 * (size_t)STEPS_FOR_A_PATTERN) {
        const nnl_spacing coarse = as_coarse(&self);
        found = coarse.uneven_row == 0 ? coarse : as_exact(&self);
    }
    found.step = tidy(found.step, found.uncertainty / 4);
    for (size_t i = 1; i < n_rows; i++) {
        if (self.breaks[i]) {
            *NNL_PUSH(arena, size_t, found.breaks, found.n_breaks) = i;
        }
    }
    nnl_arena_free(self.arena);
    return found;
}
