/* Experiments on the nominal plant under the fixed PID: how one loop answers a small load. */
#ifndef NNL_CONTROLLERS_NN_PID_TRIAL_H
#define NNL_CONTROLLERS_NN_PID_TRIAL_H

#include "controllers/pid.h"

typedef struct {
    const nnl_design *task;
    const nnl_pid *pid;
    size_t loop;
    double factor; /* on the gains of every loop */
    double place;  /* of the set points in their ranges, from 0 to 1 */
    double load;   /* its size, added to the loop's input */
    double lost;   /* an error this large ends the trial */
    size_t length; /* samples to settle, and as many again under the load */
    size_t hold;   /* the load takes a random size this often; 0 for a step */
} nnl_trial;

/* What the load changed, for each unit of it, over `length` samples. */
typedef struct {
    double *y;       /* as measured, dead time included */
    double *command; /* the PID's, with the sign that counters the load */
    double *input;   /* the command and the load together */
} nnl_trial_record;

/* False if the loop is lost, or ends against a limit. */
bool nnl_trial_run(const nnl_trial *trial, nnl_trial_record *record);

/* Lengthens the trial until the answer to a step has settled. False if it never does. */
bool nnl_trial_settle(nnl_trial *trial, nnl_trial_record *record);

#endif
