/* Model-reference adaptive control. Every form of it is a linear system around a network, so the
 * design writes all the linear parts as matrices over one vector,
 *
 *     v = (1, the law's states, measurements, set points, network outputs, applied inputs). */
#ifndef NNL_CONTROLLERS_STEP_MRAC_H
#define NNL_CONTROLLERS_STEP_MRAC_H

#include "controllers/step/law.h"
#include "controllers/step/mrac_network.h"

/* Where each part of v starts. */
typedef struct {
    size_t measured, setpoints, network, applied, size;
} nnl_mrac_places;

enum { NNL_MRAC_STATES = 1 };

/* A matrix over the start of v, in bands of NNL_VECTOR_LENGTH rows, each column by column. */
typedef struct {
    size_t rows, columns;
    const nnl_real *values;
} nnl_mrac_map;

/* An angle in v is taken the short way round from `anchor` . v, or at first from `start` . v. */
typedef struct {
    size_t place, size; /* the second of both rows */
    const nnl_real *start, *anchor;
} nnl_mrac_angle;

typedef struct {
    nnl_mrac_places at;
    size_t n_inputs, n_outputs, n_angles;
    const nnl_mrac_angle *angles;
    nnl_mrac_map start, next; /* the states */
    /* The commands without the network, each channel's step, the network's inputs, and each
     * output's error from the model. */
    nnl_mrac_map terms;
    const nnl_real *cancel; /* a row for each command: its change with each network output */
    nnl_mrac_network network;
    size_t handover_samples;
    size_t handover_offset, terms_offset, network_offset; /* in the memory, which starts with v */
} nnl_mrac;

/* Reports each input's adaptive part, each output's error from the model, and |W|. */
extern const nnl_law nnl_mrac_law;

#endif
