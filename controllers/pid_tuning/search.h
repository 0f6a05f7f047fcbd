/* Searches for the gains that lower a cost. Each call leaves the best that it has met in `loops`.
 */
#ifndef NNL_CONTROLLERS_PID_TUNING_SEARCH_H
#define NNL_CONTROLLERS_PID_TUNING_SEARCH_H

#include "controllers/pid_tuning/response.h"

typedef struct {
    const nnl_tuning_brief *brief;
    double (*cost)(void *context, const nnl_pid_loop *loops); /* finite */
    void *context;
    bool keeps_filters;
    nnl_pid_loop *loops;
    double least; /* their cost */
} nnl_gain_search;

/* Takes the cost of the present gains, as is needed whenever the cost has changed. */
void nnl_gain_search_restart(nnl_gain_search *self);

/* Tries gains that put the crossover at one frequency after another, with several phase margins:
 * for one loop, or for all at once if that is NNL_NONE. */
void nnl_gain_search_scan(nnl_gain_search *self, const nnl_response *response, size_t loop);

/* Tries the present gains with every loop sped up by `speed`, and its gain by `speed` ^ `power`. */
void nnl_gain_search_stretch(nnl_gain_search *self, const nnl_pid_loop *from, double speed,
                             double power);

/* Nelder and Mead's simplex on one loop's gains and filter. Its first steps multiply them by about
 * exp(reach). */
void nnl_gain_search_refine(nnl_gain_search *self, size_t loop, double reach, size_t most_trials);

#endif
