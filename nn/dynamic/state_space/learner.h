/* A member in training. */
#ifndef NNL_NN_DYNAMIC_STATE_SPACE_LEARNER_H
#define NNL_NN_DYNAMIC_STATE_SPACE_LEARNER_H

#include "core/step/random.h"
#include "core/system/linear.h"
#include "nn/dynamic/state_space/member.h"
#include "nn/dynamic/state_space/segments.h"
#include <signal.h>

/* A mean square below which errors are rounding. The filter needs some noise. */
#define NNL_EXACT_LOSS 1e-14

/* A filter's noise variances against the free-run errors', as powers of 10. */
typedef struct {
    double process, measurement;
} nnl_noise_levels;

typedef struct {
    nnl_member member;
    double *weights; /* the member's */
    bool integrates; /* its last state only adds up, and moves no other */
    double penalty;  /* on the units' weights, in mean squared errors */
    bool is_sparse;  /* the penalty is on their magnitudes, rather than their squares */
    /* It takes up to this much of each error off the next one, as their correlation asks. That is
     * the efficient way where they are a disturbance, and no fault of the model. */
    double whitening;

    /* From its last survey: */
    double *rates;      /* each state's RMS move in a sample */
    double *errors;     /* each output's mean square */
    double correlation; /* of errors one step apart */
    nnl_noise_levels settling, tracking;

    double loss; /* infinite once it has failed */
    double damping, work;
    size_t rows, steps;
    bool has_converged;
} nnl_learner;

/* `delays` must last. Without `feedthrough`, the system's D is dropped. */
nnl_learner nnl_learner_new(const nnl_linear *system, const size_t *delays, bool feedthrough,
                            nnl_arena *arena);

typedef struct {
    size_t state_units, output_units;
    double steepness; /* a unit's usual slope, in a deviation of its inputs */
} nnl_new_units;

/* A copy with so many more units, which are random but add nothing to the results yet. */
nnl_learner nnl_learner_widen(const nnl_learner *self, nnl_new_units more, nnl_rng *rng,
                              nnl_arena *arena);
nnl_learner nnl_learner_copy(const nnl_learner *self, nnl_arena *arena);

/* Between two of one shape. */
void nnl_learner_assign(nnl_learner *to, const nnl_learner *from);

/* The linear part's A. */
nnl_matrix nnl_learner_dynamics(const nnl_learner *self, nnl_arena *arena);

/* Changes the states to  transform (x - centre),  which leaves the outputs as they are. */
void nnl_learner_transform(nnl_learner *self, nnl_matrix transform, const double *centre,
                           nnl_arena *arena);

/* Makes the slowest mode of a linear learner an exact integrator. */
void nnl_learner_integrate(nnl_learner *self, nnl_arena *arena);

/* Sets the member's noise variances from the levels. */
void nnl_learner_set_noise(const nnl_learner *self);

typedef struct {
    const nnl_segments *cut;
    size_t steps;
    double until_work; /* it also ends once the learner's work has reached this */
    size_t threads;
    const volatile sig_atomic_t *interrupted; /* may be nullptr */
} nnl_lesson;

/* Makes its states uncorrelated, with a mean of 0 and a deviation of 1, and the slowest last. */
void nnl_learner_normalise(nnl_learner *self, const nnl_segments *cut, nnl_arena *arena);

/* Levenberg-Marquardt on the free-run error. Nothing that it keeps is in `arena`. */
void nnl_learner_train(nnl_learner *self, nnl_lesson lesson, nnl_arena *arena);

/* Choose the noise levels for the records, with `warmup` rows to estimate a state from. */
void nnl_learner_tune_settling(nnl_learner *self, const nnl_dataset *records, size_t warmup,
                               size_t horizon, nnl_arena *arena);
void nnl_learner_tune_tracking(nnl_learner *self, const nnl_dataset *records, nnl_arena *arena);

#endif
