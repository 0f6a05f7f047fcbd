/* The `run` study: every controller once on the same plant, with the same noise. */
#ifndef NNL_SIM_RUN_RUN_H
#define NNL_SIM_RUN_RUN_H

#include "core/json.h"
#include "sim/report/recorder.h"
#include "sim/run/film.h"
#include "sim/study.h"

/* One controller's run, as a lane of a block: a sweep's run is repeated with all its neighbours,
 * because vector and scalar functions differ in the last bit. */
typedef struct {
    const nnl_run *block;
    size_t count, lane;
    nnl_recorder recorder;
    nnl_film film;
    nnl_outcome outcome;
    /* Of an identified plant, for each signal and then each input: the samples on which it lay
     * outside the training data's range. */
    size_t *strays;
} nnl_trial;

/* Finds the mistakes in `require` and `plots`. */
nnl_status nnl_run_check(const nnl_scenario *scenario, nnl_arena *arena, nnl_error *err);

/* The scenario's own runs, one for each controller. */
nnl_trial *nnl_trials_of(const nnl_scenario *scenario, nnl_arena *arena);

nnl_status nnl_run_study(nnl_study *study, nnl_trial *trials, nnl_error *err);

/* The parts of that. */
void nnl_run_tabulate(const nnl_study *study, const nnl_trial *trials);
nnl_status nnl_run_illustrate(nnl_study *study, const nnl_trial *trials, nnl_error *err);
nnl_traces nnl_run_traces(const nnl_scenario *scenario, const nnl_trial *trials, nnl_arena *arena);
nnl_status nnl_run_animate(nnl_study *study, const nnl_trial *trials, nnl_error *err);
void nnl_run_summarise_training(json_t *json, const nnl_controller *controller);
void nnl_run_summarise_learning(json_t *json, const nnl_trial *trial);
void nnl_run_remark_on_learning(const nnl_study *study, const char *name,
                                const nnl_outcome *outcome);
nnl_status nnl_run_keep_learning(nnl_study *study, const char *name, const nnl_trial *trial,
                                 nnl_error *err);
nnl_status nnl_run_draw_training(nnl_study *study, const nnl_controller *controller,
                                 size_t contender, nnl_error *err);

/* "phi leaves its limits at t = 31.2", for a run that is not ok. */
const char *nnl_outcome_message(const nnl_outcome *outcome, nnl_arena *arena);

#endif
