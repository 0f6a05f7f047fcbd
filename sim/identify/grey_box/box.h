/* A plant whose inputs and outputs are tied to a log's columns. */
#ifndef NNL_SIM_IDENTIFY_GREY_BOX_BOX_H
#define NNL_SIM_IDENTIFY_GREY_BOX_BOX_H

#include "nn/dynamic/dynamic.h"
#include "sim/solver/solver.h"

enum { NNL_BOX_MOST_DELAY = 500 }; /* samples */

typedef struct {
    const nnl_node *plant, *fit;
    double delay;
    int solver;
} nnl_box_settings;

/* A run is set by a point: the plant's parameters, its dead time, and then its states. */
typedef struct {
    nnl_box_settings settings;
    nnl_plant plant;
    double sample_time, tolerance;
    double allowance; /* evaluations of the rates for each row; a run that needs more has failed */
    size_t delay_slot, first_state, point_size;
    double *point;     /* as the user gave it */
    size_t *columns;   /* of the log's inputs, for each of the plant's */
    size_t *signals;   /* of the plant, for each of the log's outputs */
    bool has_computed; /* some of those are no states */
    nnl_scaling inputs, outputs;
} nnl_box;

/* `log` gives the names, the scaling and the sample time. */
nnl_status nnl_box_read(nnl_box_settings settings, const nnl_dynamic *log, nnl_box *box,
                        nnl_arena *arena, nnl_error *err);

/* The dead time in samples: exactly whole where rounding alone says otherwise. */
double nnl_box_lag(const nnl_box *box, double delay);

/* How many earlier rows of the inputs a row depends on. */
size_t nnl_box_past_inputs(const nnl_box *box, double delay);

/* A parameter that is fitted. */
typedef struct {
    const char *name, *unit;
    size_t slot; /* in a point */
    nnl_range range;
    double start;
} nnl_unknown;

typedef struct {
    nnl_unknown *items;
    size_t count;
} nnl_unknowns;

nnl_status nnl_unknowns_read(const nnl_box *box, nnl_unknowns *unknowns, nnl_arena *arena,
                             nnl_error *err);

/* The descent knows no bounds, so it moves a weight that maps onto the range. A weight's unit is
 * about a factor of e, in any units. */
double nnl_unknown_value(const nnl_unknown *self, double weight, double *slope);
double nnl_unknown_weight(const nnl_unknown *self, double value);

bool nnl_unknown_is_bounded(const nnl_unknown *self);

/* What a change in it is small against. */
double nnl_unknown_size(const nnl_unknown *self, double value);

/* The box's settings, with the point's values in place of the first guesses. */
nnl_status nnl_box_settings_at(const nnl_box *box, nnl_unknowns unknowns, const double *point,
                               nnl_box_settings *settings, nnl_arena *arena, nnl_error *err);

#endif
