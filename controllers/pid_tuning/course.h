/* The run on the nominal plant that scores a set of gains: from the scenario's start to the first
 * levels, to the second one loop at a time, back, under a load, and then at twice the gain. */
#ifndef NNL_CONTROLLERS_PID_TUNING_COURSE_H
#define NNL_CONTROLLERS_PID_TUNING_COURSE_H

#include "controllers/pid_tuning/brief.h"
#include "controllers/rehearsal.h"

typedef struct {
    const nnl_tuning_brief *brief;
    nnl_pid pid;
    nnl_pid_loop *loops; /* those of `pid`, which are under trial */
    nnl_actor *actor;
    double *references, *last_inputs;
    size_t approach, hold; /* samples in the first leg, and in each of the others */
    double approach_weight;
} nnl_course;

typedef struct {
    double cost;
    bool is_lost;                  /* it diverged, or left the scenario's limits */
    double approach_lag, lag;      /* sums of |e| over the size of the step, in samples */
    double unrest, doubled_unrest; /* the worst mean |e| / Y at the end of a leg */
} nnl_course_score;

nnl_course *nnl_course_new(const nnl_tuning_brief *brief, const nnl_pid *pid);

/* Fits the legs to how these loops behave, from a guess at their lag. False if the legs would be
 * too long to rehearse. */
bool nnl_course_pace(nnl_course *self, const nnl_pid_loop *loops, double lag);

size_t nnl_course_length(const nnl_course *self);

nnl_course_score nnl_course_run(nnl_course *self, const nnl_pid_loop *loops);

/* The plant's slopes averaged over the outputs' travel. Under dry friction, say, they are nothing
 * like those at rest. NaNs if the outputs do not move. */
nnl_linear nnl_course_mean_slopes(nnl_course *self, const nnl_pid_loop *loops);

#endif
