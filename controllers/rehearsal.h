/* The nominal plant run sample by sample through the rig's actuators and sensors, in open loop or
 * under any designed controller. It knows nothing of the scenario's events and disturbances.
 *
 *     nnl_rehearsal *stage = nnl_rehearsal_new(rig, arena);
 *     nnl_actor *actor = nnl_actor_new(stage, controller, arena);
 *     nnl_rehearsal_start(stage, nnl_rehearsal_home(rig), (nnl_rng){1});
 *     nnl_actor_start(actor, (nnl_rng){2});
 *     while (stage->k < length && nnl_actor_play(actor, references)) { ... }
 *
 * A rig has one nominal plant, so starting a rehearsal ends any other on that rig. */
#ifndef NNL_CONTROLLERS_REHEARSAL_H
#define NNL_CONTROLLERS_REHEARSAL_H

#include "controllers/controller.h"

typedef struct {
    const nnl_rig *rig;

    /* To read. */
    size_t k;                     /* the sample that is now due */
    double *signals, *measured;   /* for each signal: as it is at sample k, and as sensed */
    double *references, *targets; /* for each output; a target has passed the reference model */
    double *applied;              /* for each input: the last command, after the limits */

    /* To change at any time; a start restores them. With c the operating point's input, the plant
     * gets c + gain (u - c) + load, where u is `applied` after the dead zone and the delay. */
    double *gains, *loads; /* for each input */
    bool is_quiet;         /* leaves out the sensors' noise and rounding; a start keeps this */
    bool is_confined;      /* keeps what the plant gets within the limits; a start keeps this */

    struct nnl_backstage *backstage;
} nnl_rehearsal;

nnl_rehearsal *nnl_rehearsal_new(const nnl_rig *rig, nnl_arena *arena);

/* The operating point if the plant rests there, and otherwise where the scenario starts. */
nnl_point nnl_rehearsal_home(const nnl_rig *rig);

/* Starts at sample 0, as if the states and inputs had always been those of `from`, whose computed
 * signals are not read. The references start at the outputs. `noise` seeds the sensors. */
void nnl_rehearsal_start(nnl_rehearsal *self, nnl_point from, nnl_rng noise);

/* Sets `references` and `targets`, which then hold until the next call. */
void nnl_rehearsal_aim(nnl_rehearsal *self, const double *references);

/* Limits a command into `applied`. Once a sample, before nnl_rehearsal_advance(). */
void nnl_rehearsal_apply(nnl_rehearsal *self, const double *wanted);

/* Moves to the next sample. A delay that is no whole number of samples is interpolated. False if
 * the plant diverged, after which only a start makes sense. */
bool nnl_rehearsal_advance(nnl_rehearsal *self);

/* Whether every signal is within the scenario's limits. */
bool nnl_rehearsal_is_within_limits(const nnl_rehearsal *self);

/* A controller in a rehearsal. Several may watch the same one. */
typedef struct {
    nnl_rehearsal *stage;
    const nnl_controller *controller; /* its constants may change between samples */
    void *memory;
    nnl_sample sample; /* what it last saw */
    double *wanted;    /* for each input: its last command, before the limits */
    nnl_rng rng;
    bool started, is_held;
    bool frozen;    /* to change at any time */
    unsigned flags; /* what the law raised on this sample */
    double *seen, *references;
} nnl_actor;

/* Of the controller it uses law, constants, memory_size, reads, takes_reference and n_references.
 * A preview shows the present reference. */
nnl_actor *nnl_actor_new(nnl_rehearsal *stage, const nnl_controller *controller, nnl_arena *arena);

/* Clears its memory, so that the law is reset on its next sample. */
void nnl_actor_start(nnl_actor *self, nnl_rng rng);

/* Steps the law on this sample's measurements and set points, and returns `wanted`. */
const double *nnl_actor_command(nnl_actor *self);

/* Tells the law what was applied. Between nnl_rehearsal_apply() and nnl_rehearsal_advance(). */
void nnl_actor_update(nnl_actor *self);

/* One whole sample: aim, command, apply, update and advance. False if the plant diverged. */
bool nnl_actor_play(nnl_actor *self, const double *references);

#endif
