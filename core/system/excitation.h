/* An experiment that shows a plant's dynamics: on each input, steps of random height and length. */
#ifndef NNL_CORE_SYSTEM_EXCITATION_H
#define NNL_CORE_SYSTEM_EXCITATION_H

#include "core/step/random.h"
#include "core/system/nominal.h"

typedef struct {
    const nnl_nominal *plant;
    double sample_time, delay;
    const nnl_range *inputs; /* what each actuator can give; may be infinite */
    const nnl_range *limits; /* for each signal; likewise */
    bool is_added;           /* to a controller's command, rather than being the input */
} nnl_excitation_task;

typedef struct {
    double *centres;                    /* for each input */
    nnl_range *swings;                  /* about those */
    double shortest_hold, longest_hold; /* in samples */
    size_t rows;                        /* enough for the slowest mode */
    bool is_unstable;                   /* at the equilibrium that it was designed for */
} nnl_excitation;

/* The rule is in docs/experiments.md. */
nnl_excitation nnl_excitation_design(const nnl_excitation_task *task, nnl_arena *arena);

/* One input's values, with its swing times `strength`. */
void nnl_excitation_draw(const nnl_excitation *self, size_t input, double strength, nnl_rng rng,
                         size_t rows, double *values);

#endif
