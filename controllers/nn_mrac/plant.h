/* The nominal plant as nn_mrac's designs see it: linearised, and in units of the task's own moves.
 * Times are horizons, counted in samples. */
#ifndef NNL_CONTROLLERS_NN_MRAC_PLANT_H
#define NNL_CONTROLLERS_NN_MRAC_PLANT_H

#include "controllers/controller.h"

typedef struct {
    const nnl_design *task;
    nnl_point centre;
    double *middle;                         /* of each output's range */
    double *y_unit, *x_unit, *u_unit;       /* the first is the width of that range */
    nnl_linear physical, scaled, undelayed; /* the last is scaled and sampled */
    nnl_linear sampled;                     /* with more states for the dead time */
    nnl_matrix equilibria;                  /* of `sampled` */
    double delay, longest;                  /* the dead time; the longest horizon to try */
    double model_horizon;                   /* the quickest reference model's, or 0 */
    size_t degree;                          /* the highest relative degree */
    bool *in_chain; /* for each state: it is in an output's derivatives below that degree */
} nnl_mrac_plant;

/* `input_gain` replaces the nominal one unless it is NaN. */
nnl_status nnl_mrac_plant_read(const nnl_design *task, bool at_operating_point, double input_gain,
                               nnl_mrac_plant *plant, nnl_error *err);

/* The step in each input that moves an output by one unit within a horizon, and how far each state
 * then moves. */
typedef struct {
    double *inputs, *states;
} nnl_mrac_reach;

nnl_mrac_reach nnl_mrac_plant_reach(const nnl_mrac_plant *plant, double horizon);

/* Puts the dead time before the plant's own inputs, which come first among those of `system`. */
nnl_linear nnl_mrac_plant_delayed(const nnl_mrac_plant *plant, nnl_linear system);

/* C A^(degree - 1) B, from the first input to the first output. */
double nnl_mrac_plant_input_gain(const nnl_mrac_plant *plant);

/* How far a scaled input can move both ways from the centre, or infinity. */
double nnl_mrac_plant_headroom(const nnl_mrac_plant *plant, size_t input);

/* The deviation of a signal's noise and rounding, in its own units. */
double nnl_mrac_plant_noise(const nnl_mrac_plant *plant, size_t signal);

#endif
