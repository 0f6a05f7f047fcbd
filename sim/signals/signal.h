/* Signals in time, for references, disturbances and noise.
 *
 * A signal is a sum of parts. Each part is a chain of smooth pieces, which a player walks forwards,
 * so the time of its next edge is always known. */
#ifndef NNL_SIM_SIGNALS_SIGNAL_H
#define NNL_SIM_SIGNALS_SIGNAL_H

#include "core/config/param.h"
#include "core/step/random.h"
#include "sim/clock.h"

/* A player's place in one part. */
typedef struct {
    size_t piece; /* counted from 0 */
    double level; /* the piece's value, unless the type computes it */
    double until; /* where it ends */
    nnl_rng rng;
    double *work;
} nnl_cursor;

typedef struct nnl_signal_part {
    /* Required. Enters piece number cursor->piece, at a time t that is not before its start. */
    void (*enter)(const void *settings, nnl_cursor *cursor, double t);
    /* For a part that varies within a piece. `t_switch` says on which side of an edge t lies. */
    double (*value)(const void *settings, const nnl_cursor *cursor, double t, double t_switch);
    const void *settings;
    nnl_range range;
    bool is_random;
    size_t work_size;
} nnl_signal_part;

/* With no parts it is 0. */
typedef struct {
    nnl_signal_part *parts;
    size_t n_parts;
    nnl_range range;
    bool is_random, is_curved;
} nnl_signal;

typedef struct {
    const nnl_clock *clock;
    const char *name; /* of the plant's signal that it is for */
    double centre;    /* where `from` and `offset` default to */
    bool is_sampled;  /* it is read only at the sample instants */
} nnl_signal_use;

typedef struct {
    const nnl_node *node;
    nnl_signal_use use;
    nnl_signal *signal;
    nnl_arena *arena;
} nnl_signal_task;

typedef struct {
    nnl_type_info info;
    /* Completes the settings, and adds one part or more. */
    nnl_status (*build)(void *settings, const nnl_signal_task *task, nnl_error *err);
} nnl_signal_type;

extern const nnl_registry nnl_signal_registry;

/* Adds a number, an expression in t, or a map with a type to `signal`, which starts as {0}. */
nnl_status nnl_signal_read(const nnl_node *node, nnl_signal_use use, nnl_signal *signal,
                           nnl_arena *arena, nnl_error *err);

void nnl_signal_add(nnl_signal *signal, nnl_signal_part part, nnl_arena *arena);
void nnl_signal_add_constant(nnl_signal *signal, double value, nnl_arena *arena);

/* Refuses pieces so short that a run would crawl through them. */
nnl_status nnl_signal_check_length(const nnl_signal_task *task, const char *key, double length,
                                   nnl_error *err);

#define NNL_CENTRE_HELP "; default: the operating point for a reference, otherwise 0"

/* An offset that was left to its default. */
static inline double nnl_signal_or_centre(const nnl_signal_task *task, double given) {
    return isnan(given) ? task->use.centre : given;
}

/* Completes whichever of the two was left out. */
nnl_status nnl_signal_period(const nnl_signal_task *task, double *period, double frequency,
                             nnl_error *err);

#endif
