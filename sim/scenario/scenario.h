/* A scenario, read and checked: the world that its controllers will meet. It never changes, and
 * any number of threads may run it. */
#ifndef NNL_SIM_SCENARIO_SCENARIO_H
#define NNL_SIM_SCENARIO_SCENARIO_H

#include "controllers/controller.h"
#include "plants/plant.h"
#include "sim/signals/signal.h"
#include "sim/solver/solver.h"

typedef struct {
    const char *title;
    double sample_time, duration, tolerance, score_from;
    size_t seed;
    int solver;
    const nnl_node *extends, *plant, *reference, *reference_model, *actuator, *sensor, *disturbance,
        *events, *limits, *score, *controllers, *require, *plots, *sweep, *tune;
} nnl_scenario_keys;

extern const nnl_param nnl_scenario_params[];

typedef struct {
    double at, value;
    enum { NNL_SETS_STATE, NNL_SETS_PARAMETER, NNL_SETS_GAIN } kind;
    size_t index; /* of that state or parameter, or of the input */
    size_t order; /* in the file, which settles a tie */
} nnl_event;

typedef struct {
    const char *name;
    nnl_controller design;
    const nnl_error *refusal; /* in a sweep or a search, why there is no design; or nullptr */
} nnl_contender;

typedef struct {
    const nnl_node *root;
    nnl_scenario_keys keys;
    nnl_clock clock;
    nnl_solver_settings solver;

    nnl_plant plant;
    nnl_plant_keys plant_keys;
    nnl_nominal nominal; /* for designs alone: it has one simulation's state */
    double *initial;     /* each signal at t = 0 */

    nnl_actuator *actuators;            /* for each input */
    nnl_sensor *sensors;                /* for each signal */
    nnl_signal *sensor_errors;          /* for each signal; with no parts, the noise is white */
    nnl_signal *references;             /* for each output */
    nnl_reference_info *reference_info; /* for each output */
    nnl_signal *disturbances;           /* for each input and then each parameter */
    nnl_event *events;                  /* in the order of time */
    size_t n_events;
    nnl_range *limits; /* for each signal and then each input */

    size_t first_scored; /* row */
    size_t *scored;      /* signals: the outputs, then those of `score` */
    size_t n_scored;

    nnl_contender *contenders; /* after nnl_scenario_design() */
    size_t n_contenders;
    nnl_shelf shelf; /* the models that their designs share */
} nnl_scenario;

/* The scenario points into itself, so it must stay where it is. */
nnl_status nnl_scenario_read(const nnl_node *root, nnl_scenario *scenario, nnl_arena *arena,
                             nnl_error *err);

nnl_rig nnl_scenario_rig(const nnl_scenario *scenario);

nnl_status nnl_scenario_design(nnl_scenario *scenario, nnl_arena *arena, nnl_error *err);

/* The index of the controller with this name. Without a name there must be only one. */
nnl_status nnl_scenario_find(const nnl_scenario *scenario, const char *name, nnl_where at,
                             size_t *index, nnl_arena *arena, nnl_error *err);

/* In place of nnl_scenario_design(): finds one controller likewise, and designs only that. */
nnl_status nnl_scenario_design_one(nnl_scenario *scenario, const char *name, nnl_where at,
                                   size_t *index, nnl_arena *arena, nnl_error *err);

/* Of the controller with this name, or nullptr. */
const nnl_node *nnl_scenario_settings_of(const nnl_scenario *scenario, const char *name);

/* For a variant of `base` with the same controllers: designs one of them, or with NNL_NONE all, and
 * notes a refusal in place of failing. What `base` designed or identified serves again where
 * nothing that it rests on differs. */
nnl_status nnl_scenario_redesign(nnl_scenario *scenario, const nnl_scenario *base, size_t contender,
                                 nnl_arena *arena, nnl_error *err);

/* Sets the states that are not visible from those that are. */
void nnl_scenario_complete_start(const nnl_scenario *scenario, double *states, nnl_arena *arena);

#endif
