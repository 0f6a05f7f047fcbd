/* A policy that was learned by trial: from z = (x - x_ref) / scale to an action a for each input,
 * where (x_ref, u_ref) is the linearised plant's equilibrium at the set point. */
#ifndef NNL_CONTROLLERS_STEP_POLICY_H
#define NNL_CONTROLLERS_STEP_POLICY_H

#include "controllers/step/state_feedback.h"
#include "nn/kernel/mlp.h"
#include "nn/kernel/tiles.h"

enum {
    NNL_POLICY_MOST_STATES = 16,
    NNL_POLICY_MOST_INPUTS = 4,
    NNL_POLICY_MOST_HIDDEN = 32,
    NNL_POLICY_MOST_CHOICES = 81,
    NNL_POLICY_MOST_VALUES =
        NNL_POLICY_MOST_STATES + NNL_POLICY_MOST_HIDDEN + 2 * NNL_POLICY_MOST_INPUTS,
};

typedef enum {
    NNL_POLICY_SMOOTH, /* a is the output, and u = u_ref + a (high - low) / 2 */
    /* With these two, a = -1, 0 and 1 give u = low, u_ref and high. */
    NNL_POLICY_SWITCH, /* a is the output's sign */
    NNL_POLICY_CHOOSE, /* an output for each combination of levels; the largest wins */
} nnl_policy_kind;

typedef struct {
    nnl_state_feedback frame; /* with a gain of zero */
    const nnl_real *scales;   /* for each state */
    const nnl_real *low, *high;
    size_t hold; /* samples from one decision to the next */

    nnl_policy_kind kind;
    size_t n_levels;
    nnl_tiles tiles; /* if it has any layers */
    nnl_mlp net;     /* otherwise */
    const nnl_real *weights;
    size_t n_weights;
} nnl_policy;

typedef struct {
    nnl_real x[NNL_POLICY_MOST_STATES], z[NNL_POLICY_MOST_STATES];
    nnl_real u_ref[NNL_POLICY_MOST_INPUTS], action[NNL_POLICY_MOST_INPUTS];
    nnl_whole wait; /* samples until the next decision */
} nnl_policy_memory;

/* Sets x, z and u_ref. */
void nnl_policy_observe(const nnl_policy *self, nnl_policy_memory *memory, const nnl_sample *in);

void nnl_policy_decide(const nnl_policy *self, const nnl_real *weights, const nnl_real *z,
                       nnl_real *action);

void nnl_policy_command(const nnl_policy *self, const nnl_policy_memory *memory, nnl_real *u);

/* The first of the largest values, and the action that a choice stands for. Choice 0 is the middle
 * level of every input, so that a policy which knows nothing does least. */
size_t nnl_policy_best(const nnl_policy *self, const nnl_real *values);
void nnl_policy_choice(const nnl_policy *self, size_t choice, nnl_real *action);

extern const nnl_law nnl_policy_law;

#endif
