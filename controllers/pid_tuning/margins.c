#include "controllers/pid_tuning/margins.h"

#include <string.h>

#include "core/attributes.h"

enum { MOST = NNL_MOST_TUNED_LOOPS };

typedef struct {
    double complex laws[MOST];               /* C */
    double complex sensitivity[MOST * MOST]; /* S = (I + G C)^-1 */
    double complex determinant;              /* of I + G C */
} closed_loop;

static inline double complex reciprocal(double complex z) {
    return conj(z) * (1 / (nnl_squared_size(z) + DBL_MIN));
}

/* Gauss-Jordan in place. Pivot i is loop i's return difference with the loops before it closed, so
 * no row needs swapping. */
NNL_INLINE double complex invert(size_t p, double complex *a) {
    double complex determinant = 1;
    for (size_t i = 0; i < p; i++) {
        const double complex scale = reciprocal(a[i * p + i]);
        determinant *= a[i * p + i];
        a[i * p + i] = 1;
        for (size_t j = 0; j < p; j++) {
            a[i * p + j] *= scale;
        }
        for (size_t row = 0; row < p; row++) {
            if (row == i) {
                continue;
            }
            const double complex share = a[row * p + i];
            a[row * p + i] = 0;
            for (size_t j = 0; j < p; j++) {
                a[row * p + j] -= share * a[i * p + j];
            }
        }
    }
    return determinant;
}

NNL_INLINE void close_loops(size_t p, const nnl_pid_loop *loops, const nnl_frequency *at,
                            double factor, closed_loop *closed) {
    for (size_t j = 0; j < p; j++) {
        const nnl_pid_gains *gains = &loops[j].gains;
        const double period = loops[j].sample_time;
        closed->laws[j] =
            factor * (gains->kp + gains->ki * period * (reciprocal(at->change) - 1) +
                      gains->kd * at->change * reciprocal(period + loops[j].tf * at->change));
        for (size_t i = 0; i < p; i++) {
            closed->sensitivity[i * p + j] = (i == j) + at->plant[i * p + j] * closed->laws[j];
        }
    }
    closed->determinant = invert(p, closed->sensitivity);
}

/* From 0 to the straight line between two points of a curve. */
static inline double squared_distance(double complex from, double complex to) {
    const double complex chord = to - from;
    const double along = -(creal(from) * creal(chord) + cimag(from) * cimag(chord));
    const double length = nnl_squared_size(chord);
    return nnl_squared_size(along > 0 && along < length ? from + along / length * chord : to);
}

/* +1 where that line crosses the negative real axis anticlockwise, and -1 where clockwise. */
static inline int crossing(double complex from, double complex to) {
    if ((cimag(from) < 0) == (cimag(to) < 0)) {
        return 0;
    }
    const bool is_anticlockwise = creal(from) * cimag(to) > cimag(from) * creal(to);
    return is_anticlockwise != (cimag(to) < 0) ? 0 : is_anticlockwise ? 1 : -1;
}

/* Nyquist: each half turn of det(I + G C) about 0 takes away one of the plant's unstable poles. */
NNL_INLINE nnl_margin margin_of(size_t p, const nnl_response *response, const nnl_pid_loop *loops,
                                double factor) {
    closed_loop closed;
    double complex returns[MOST];
    double complex first = 0;
    double complex last = 0;
    double nearest = INFINITY;
    int turns = 0;
    for (size_t k = 0; k < response->count; k++) {
        close_loops(p, loops, &response->at[k], factor, &closed);
        for (size_t i = 0; i < p; i++) {
            const double complex now =
                p == 1 ? closed.determinant : reciprocal(closed.sensitivity[i * p + i]);
            nearest = nnl_min(nearest, squared_distance(k > 0 ? returns[i] : now, now));
            returns[i] = now;
        }
        first = k > 0 ? first : closed.determinant;
        turns += k > 0 ? crossing(last, closed.determinant) : 0;
        last = closed.determinant;
    }
    const double half_turns = 2 * turns + rint((carg(last) - carg(first)) / NNL_PI);
    return (nnl_margin){(size_t)fmin(fabs((double)response->n_unstable - half_turns), 1e3),
                        sqrt(nearest)};
}

nnl_margin nnl_margin_of(const nnl_tuning_brief *brief, const nnl_response *response,
                         const nnl_pid_loop *loops, double factor) {
    return brief->n_loops == 1 ? margin_of(1, response, loops, factor)
                               : margin_of(brief->n_loops, response, loops, factor);
}

/* What loop j does to loop i, in squares: the peaks of three spectra, and a variance. */
typedef struct {
    double step_error, load_error, step_moves, noise_moves;
} effect;

NNL_INLINE void add_effects(size_t p, const nnl_pid_loop *loops, const nnl_frequency *at,
                            effect *effects) {
    closed_loop closed;
    close_loops(p, loops, at, 1, &closed);
    const double change = nnl_squared_size(at->change);
    for (size_t i = 0; i < p; i++) {
        for (size_t j = 0; j < p; j++) {
            /* The derivative does not act on the set point. */
            const nnl_pid_gains *gains = &loops[j].gains;
            const double complex lead =
                gains->kp + gains->ki * loops[j].sample_time * (reciprocal(at->change) - 1);
            double complex load = 0;
            for (size_t k = 0; k < p; k++) {
                load += closed.sensitivity[i * p + k] * at->plant[k * p + j];
            }
            const double shape = at->setpoint_gains[j] * at->setpoint_gains[j];
            const double error = nnl_squared_size((i == j) - load * lead) * shape;
            const double moves =
                nnl_squared_size(((i == j) - closed.laws[i] * load) * lead) * shape;
            effect *sum = &effects[i * p + j];
            sum->step_error = nnl_max(sum->step_error, error / change);
            sum->load_error = nnl_max(sum->load_error, nnl_squared_size(load) / change);
            sum->step_moves = nnl_max(sum->step_moves, moves);
            sum->noise_moves += nnl_squared_size(closed.laws[i] * closed.sensitivity[i * p + j]) *
                                change * at->width / NNL_PI;
        }
    }
}

double nnl_linear_cost(const nnl_tuning_brief *brief, const nnl_response *response,
                       const nnl_pid_loop *loops) {
    const size_t p = brief->n_loops;
    effect effects[MOST * MOST];
    memset(effects, 0, p * p * sizeof *effects);
    for (size_t k = 0; k < response->count; k++) {
        if (p == 1) {
            add_effects(1, loops, &response->at[k], effects);
        } else {
            add_effects(p, loops, &response->at[k], effects);
        }
    }
    double error = 0;
    double moves = 0;
    double jitter = 0; /* in each sample */
    for (size_t i = 0; i < p; i++) {
        const nnl_tuning_scales *own = &brief->scales[i];
        double variance = 0;
        for (size_t j = 0; j < p; j++) {
            const nnl_tuning_scales *other = &brief->scales[j];
            const effect *sum = &effects[i * p + j];
            const double step = fabs(other->levels[1] - other->levels[0]);
            error +=
                (step * sqrt(sum->step_error) + fabs(other->load) * sqrt(sum->load_error) / 3) /
                own->y_span;
            moves += 2 * step * sqrt(sum->step_moves) / own->u_span;
            variance += other->noise * other->noise * sum->noise_moves;
        }
        jitter += sqrt(2 / NNL_PI * variance) / own->u_span;
    }
    return error + NNL_TUNING_EFFORT * (moves + NNL_TUNING_HOLD * error / (double)p * jitter);
}
