/* A controller on its own, outside the simulator: a law with the reference models before it, the
 * guard around it, and the actuator's limits after it. */
#ifndef NNL_CONTROLLERS_STEP_STATION_H
#define NNL_CONTROLLERS_STEP_STATION_H

#include "controllers/step/guard.h"
#include "core/step/filter.h"

/* What a step returns besides the law's own flags. */
enum {
    NNL_HOLDING = 1 << NNL_N_FLAGS, /* a value was not finite, so the last input stays */
    NNL_LIMITED = 2 * NNL_HOLDING   /* a limit changed the command */
};

typedef struct {
    nnl_real low, high, most_move;
    nnl_real start; /* before the first sample, unless the caller knows better */
} nnl_station_input;

typedef struct {
    const nnl_filter *model; /* or NULL */
    bool is_angle, is_measured;
    size_t slot;    /* among the measurements */
    nnl_real start; /* if it is not measured, and the caller does not know it */
} nnl_station_output;

/* Where each array starts among the reals of the state. */
typedef struct {
    size_t inputs, slacks, peaks, handover, measured, references, targets, models, law;
} nnl_station_places;

typedef struct {
    nnl_guarded guarded;
    const nnl_station_input *inputs;
    const nnl_station_output *outputs;
    size_t n_rows; /* of references: the present one, and then any preview */
    bool takes_reference;
    nnl_real numerator, denominator; /* of the sample time */
    nnl_rng rng;
    nnl_station_places at;
} nnl_station;

typedef struct {
    uint64_t next_sample;
    nnl_rng rng;
    bool has_started, is_resuming, awaits_input;
    unsigned char late_flags; /* from `update`, for the next step to return */
    uint32_t unused;          /* so that every target has the same size */
    nnl_real reals[];         /* the station's own, and then the law's memory */
} nnl_station_state;

/* On a state of all zeros. Either array may be NULL, for what is measured next and for the
 * station's own inputs. */
void nnl_station_init(const nnl_station *self, nnl_station_state *state, const nnl_real *outputs,
                      const nnl_real *inputs);

/* Keeps what the law has learned, and makes the next command equal to the inputs. Without those it
 * is the last one. */
void nnl_station_reset(const nnl_station *self, nnl_station_state *state, const nnl_real *outputs,
                       const nnl_real *inputs);

unsigned nnl_station_step(const nnl_station *self, nnl_station_state *state,
                          const nnl_real *measured, const nnl_real *references, nnl_real *command);

/* Ends the sample. Without this call, the next step takes the command as applied. */
void nnl_station_applied(const nnl_station *self, nnl_station_state *state, const nnl_real *inputs);

/* The law's own signals, between those two calls. Otherwise it leaves them as they are. */
void nnl_station_report(const nnl_station *self, const nnl_station_state *state, nnl_real *signals);

#endif
