/* Ordered rules over a network controller, with a safe one to fall back on (after Astrom, Anton and
 * Arzen 1986). A rule comes on with its `when`, and goes off with its `until` once it has held for
 * its time. The first rule that is on decides; with none, the network runs and learns.
 *
 * The input is  offset + gain (the network's command),  so that a rule can cut any law's gain. */
#ifndef NNL_CONTROLLERS_STEP_EXPERT_H
#define NNL_CONTROLLERS_STEP_EXPERT_H

#include "controllers/step/part.h"
#include "controllers/step/ringing.h"
#include "core/step/machine.h"

typedef enum {
    NNL_EXPERT_LEARN,
    NNL_EXPERT_FREEZE,
    NNL_EXPERT_CUT,
    NNL_EXPERT_FALL_BACK
} nnl_expert_action;

/* The program's variables are these, the measurements, each output's set point and then its error,
 * and the last inputs. */
enum {
    NNL_FACT_TIME,
    NNL_FACT_SATURATED,
    NNL_FACT_RINGING,
    NNL_FACT_DANGER,
    NNL_FACT_EXTRAPOLATING,
    NNL_FACT_AT_BOUND,
    NNL_FACT_GAIN,
    NNL_N_FACTS
};

typedef struct {
    nnl_expert_action action;
    size_t hold; /* samples */
} nnl_expert_rule;

typedef struct {
    size_t slot;
    bool is_angle;
    nnl_real least_swing; /* that counts as ringing */
} nnl_expert_output;

/* Danger is 0 within `calm`, and 1 at a limit. */
typedef struct {
    size_t slot;
    nnl_real calm[2], limits[2];
} nnl_expert_limit;

typedef struct {
    size_t offset, count; /* in bytes from the network's own memory, and in reals */
} nnl_expert_weights;

typedef struct {
    nnl_part network, safe;
    nnl_program program; /* each rule's `when` and `until` */
    const nnl_expert_rule *rules;
    const nnl_expert_output *outputs;
    const nnl_expert_limit *limits;
    const nnl_expert_weights *weights;
    size_t n_rules, n_outputs, n_limits, n_sets, n_weights, n_measured, n_inputs;
    size_t response;                       /* samples */
    size_t rules_at, ringing_at, reals_at; /* in the memory, in bytes */
} nnl_expert;

typedef struct {
    nnl_real rule, gain; /* the rule that decided, from 1; or 0 */
    nnl_whole action;
    nnl_whole flags; /* the network's, on the last sample */
    nnl_whole is_saturated;
    nnl_whole lockout;    /* samples for which a failed network stays out */
    nnl_whole since_save; /* samples of undisturbed learning */
} nnl_expert_state;

typedef struct {
    nnl_whole is_on;
    nnl_whole age;
} nnl_expert_latch;

size_t nnl_expert_reals(const nnl_expert *self);

/* Its signals are the rule and the gain, and then the network's and the safe controller's. */
extern const nnl_law nnl_expert_law;

#endif
