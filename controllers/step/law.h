/* The step part of a controller: what runs once a sample.
 *
 * `constants` come from the design and are shared by all runs. Whatever changes, learned weights
 * included, lives in `memory`: a flat block of nnl_real and nnl_whole, zeroed before `reset`. */
#ifndef NNL_CONTROLLERS_STEP_LAW_H
#define NNL_CONTROLLERS_STEP_LAW_H

#include "core/step/random.h"

enum { NNL_RUNS_AT_ONCE = 32 };

/* What a law may tell the report about one sample. */
enum {
    NNL_PAUSED = 1,        /* it would have learned but dared not, as under saturation */
    NNL_AT_BOUND = 2,      /* a bound held its weights back */
    NNL_EXTRAPOLATING = 4, /* a model or network was used outside the range it was trained on */
    NNL_GUARDED = 8        /* a safeguard replaced its command */
};

enum { NNL_N_FLAGS = 4 };

typedef struct {
    nnl_real t;
    const nnl_real *measured; /* the signals that the design asked to read, in that order */
    const nnl_real *setpoint; /* for each output */
    bool frozen;              /* the law must leave all that it has learned as it is */
    unsigned *flags;          /* NULL if nobody listens */
    /* If the design asked for them: a row of the references before any reference model, and then
     * one for each sample of preview. */
    const nnl_real *references;
    /* For `update`: how far each input may differ from its command by mere rounding, as in a
     * converter. NULL for not at all. */
    const nnl_real *slacks;
} nnl_sample;

static inline nnl_real *nnl_reals_at(void *memory, size_t bytes) {
    return (void *)((char *)memory + bytes);
}

static inline const nnl_real *nnl_reals_in(const void *memory, size_t bytes) {
    return (const void *)((const char *)memory + bytes);
}

/* The applied input, or the wanted one where they differ only by rounding. A law compares this with
 * what it wanted, to tell whether a limit cut its command. */
static inline nnl_real nnl_heeded(const nnl_sample *in, size_t input, nnl_real wanted,
                                  const nnl_real *applied) {
    return in->slacks && fabs(applied[input] - wanted) <= in->slacks[input] ? wanted
                                                                            : applied[input];
}

/* From `step` or `update`. */
static inline void nnl_raise(const nnl_sample *in, unsigned flags) {
    if (in->flags) {
        *in->flags |= flags;
    }
}

typedef struct {
    /* Starts from the first sample, with `u` the input before it. Without it, `resume` does. */
    void (*reset)(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u,
                  nnl_rng *rng);
    /* Optional. Before the step that follows a pause, in which another law was in charge: forgets
     * stale samples and carries on from input `u` without a bump, keeping what it has learned. */
    void (*resume)(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u);
    /* Required. Writes the command. */
    void (*step)(const void *constants, void *memory, const nnl_sample *in, nnl_real *u);
    /* Optional. Receives the input after the actuator's limits, for anti-windup and learning. */
    void (*update)(const void *constants, void *memory, const nnl_sample *in,
                   const nnl_real *applied);
    /* Optional. Learned numbers were just put into `memory` from outside, some time after `reset`:
     * brings up to date whatever follows from them. */
    void (*restore)(const void *constants, void *memory);
    /* Required if the design named signals of its own. Called between `step` and `update`. */
    void (*report)(const void *constants, const void *memory, nnl_real *signals);
    /* Optional, for a law that has no memory and passes on any NaN: `step` for NNL_RUNS_AT_ONCE
     * runs side by side, with each signal as a row of them. */
    void (*step_many)(const void *constants, const nnl_sample *in, nnl_real *u);
} nnl_law;

/* Each does nothing for a law that has no such function. */
static inline void nnl_law_resume(const nnl_law *law, const void *constants, void *memory,
                                  const nnl_sample *in, const nnl_real *u) {
    if (law->resume) {
        law->resume(constants, memory, in, u);
    }
}

static inline void nnl_law_reset(const nnl_law *law, const void *constants, void *memory,
                                 const nnl_sample *in, const nnl_real *u, nnl_rng *rng) {
    if (law->reset) {
        law->reset(constants, memory, in, u, rng);
    } else {
        nnl_law_resume(law, constants, memory, in, u);
    }
}

#endif
