/* Scores a controller on the nominal plant, so that a design can choose what its keys leave open.
 *
 * The course steps across the working range, adds a load, and steps again under a higher and a
 * lower gain. Its cost is the mean of  |e| / span + 0.1 |du| / reach,  as for the PID's own tuning;
 * under a reference model the moves and the changed gains count for less. */
#ifndef NNL_CONTROLLERS_AUDITION_H
#define NNL_CONTROLLERS_AUDITION_H

#include "controllers/model/outline.h"

typedef struct {
    const nnl_design *task;
    nnl_outline outline;
    double *reaches; /* each input's usual move */
    size_t hold;     /* samples in each leg */
    size_t laps; /* of plain steps beforehand, unscored, for a law that has to learn; 0 at first */
    bool is_frozen;   /* it can then answer no load or change of gain, and meets none */
    double pass_mark; /* a controller that costs more is hardly better than a constant input */
} nnl_audition;

nnl_status nnl_audition_prepare(const nnl_design *task, nnl_audition *self, nnl_error *err);

double nnl_audition_cost(const nnl_audition *self, const nnl_controller *controller);

/* One setting of the task's own controller. */
typedef struct {
    double *value;
    nnl_range range;
    double factor;                /* between the values to try */
    void (*apply)(void *context); /* optional: rebuilds the controller after a change */
    void *context;
} nnl_dial;

/* Turns it up or down for as long as the cost falls, and gives that cost. */
double nnl_audition_turn(const nnl_audition *self, nnl_dial dial);

#endif
