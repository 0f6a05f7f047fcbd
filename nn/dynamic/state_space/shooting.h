/* A member's free-run error over segments, as an objective.
 *
 * The unknowns are not the weights themselves:  weight = base + scale unknown.  That gives slow and
 * fast states slopes of one size, and a scale of 0 holds a weight still. */
#ifndef NNL_NN_DYNAMIC_STATE_SPACE_SHOOTING_H
#define NNL_NN_DYNAMIC_STATE_SPACE_SHOOTING_H

#include "core/math/matrix.h"
#include "nn/dynamic/state_space/member.h"
#include "nn/dynamic/state_space/segments.h"
#include "nn/train/objective.h"

typedef struct nnl_shooting nnl_shooting;

/* All arguments must last. */
nnl_shooting *nnl_shooting_new(const nnl_member *member, const double *base, const double *scales,
                               const nnl_segments *cut, size_t threads, nnl_arena *arena);

const nnl_objective *nnl_shooting_objective(const nnl_shooting *self);

/* The segments' first states and warm-up gains come from the member as it is when they are first
 * needed, and then stay. This has them found anew; the member must not change meanwhile. From
 * now on, what counts is e(k) - whitening e(k-1). */
void nnl_shooting_restart(nnl_shooting *self, double whitening);

/* The arithmetic so far, roughly in seconds of one fast core. It depends on no clock. */
double nnl_shooting_work(const nnl_shooting *self);

/* The same for one early step of a descent. */
double nnl_shooting_step_work(const nnl_member *member, const nnl_segments *cut);

/* What the member's own weights do on the first few bundles. */
typedef struct {
    nnl_matrix states, moves; /* a row x, and a row x+ - x, for a sample of the scored steps */
    double *errors;           /* each output's mean square */
    double correlation;       /* of errors one step apart; from 0 to nearly 1 */
} nnl_survey;

nnl_survey nnl_shooting_survey(nnl_shooting *self, nnl_arena *arena);

#endif
