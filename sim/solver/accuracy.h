/* How large an error each state may take in one step, in its own units and from its own history,
 * and when a run's steps show that it will never arrive. All error-controlled methods share this.
 *
 * A state's scale is its size, or where it sits on a large offset, how far it has moved. */
#ifndef NNL_SIM_SOLVER_ACCURACY_H
#define NNL_SIM_SOLVER_ACCURACY_H

#include "core/lanes.h"
#include "sim/solver/solver.h"

/* A step this small a share of its stretch is taken whatever its error: it lies on a jump. */
#define NNL_SHORTEST_STEP 1e-14

typedef struct {
    size_t n, width;
    double tolerance;
    /* For each state and lane: */
    double *start;
    double *scale;    /* recent; it fades from stretch to stretch */
    double *least;    /* but not below this share of the largest */
    double *rounding; /* of its rate, once that has been needed */
    /* For each lane: */
    size_t *rough_steps;
    double *rough_since;
    nnl_fault *faults;
} nnl_accuracy;

nnl_accuracy nnl_accuracy_new(size_t n, size_t width, double tolerance, nnl_arena *arena);
void nnl_accuracy_reset(const nnl_accuracy *self, const double *x);

/* At the start of each stretch. */
void nnl_accuracy_fade(const nnl_accuracy *self, const double *x);

/* `index` is state * width + lane. */
NNL_INLINE double nnl_accuracy_size(const nnl_accuracy *self, size_t index, double x) {
    return nnl_max(nnl_min(fabs(x), 100 * fabs(x - self->start[index])), 1e-4 * fabs(x));
}

NNL_INLINE double nnl_accuracy_allowed(const nnl_accuracy *self, size_t index, double change,
                                       double h) {
    return self->tolerance * nnl_max(self->scale[index], fabs(change)) + h * self->rounding[index] +
           1e-290;
}

/* Above 1, the step is too long. Not finite where the step was not. */
NNL_INLINE double nnl_accuracy_ratio(const nnl_accuracy *self, size_t index, double change,
                                     double error, double h) {
    const double ratio = (fabs(error) + 0 * change) / nnl_accuracy_allowed(self, index, change, h);
    return ratio >= 0 ? nnl_min(ratio, 1e300) : INFINITY;
}

/* One lane's attempt at a step. The arrays have `stride` between states. */
typedef struct {
    size_t lane, stride;
    const double *before, *after, *error;
    double t, h;
    size_t number; /* within its stretch */
    bool is_shortest;
} nnl_attempt;

enum { NNL_ROUTINE_STEPS = 500 }; /* a stretch with no more steps than this raises no suspicion */

/* Needed only for the shortest steps and those past the routine. On false, the lane has a fault. */
bool nnl_accuracy_allows_going_on(const nnl_accuracy *self, const nnl_attempt *attempt);

/* At the end of a lane's stretch. */
static inline void nnl_accuracy_arrive(const nnl_accuracy *self, size_t lane, size_t steps) {
    self->rough_steps[lane] = steps > NNL_ROUTINE_STEPS ? self->rough_steps[lane] : 0;
}

#endif
