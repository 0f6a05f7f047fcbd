/* nnloop: neural-network control. See the manual's page on the library.
 *
 * A function that can fail returns NULL or false, and says why in `error`, which may be NULL.
 * Nothing prints, exits or follows the locale. Any number of threads may share a scenario or
 * results; every other object serves one thread at a time. */
#ifndef NNLOOP_NNLOOP_H
#define NNLOOP_NNLOOP_H

#include <nnloop/types.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef struct {
    char message[1024]; /* file:line:column: cause */
} nnloop_error;

const char *nnloop_version(void);

/* Frees any object that this library returned, or NULL. Free a scenario after what was made from
 * it. */
void nnloop_free(void *object);

/* Makes these types known to all scenarios that the process loads later. They must outlive those.
 */
bool nnloop_add_types(const nnloop_types *types, nnloop_error *error);

/* Scenarios */

typedef struct nnloop_scenario nnloop_scenario;
typedef struct nnloop_results nnloop_results;

/* Both read a scenario and design its controllers. `changes` is NULL, or a list of "path=value"
 * that ends with NULL. */
nnloop_scenario *nnloop_scenario_load(const char *path, const char *const *changes,
                                      nnloop_error *error);
nnloop_scenario *nnloop_scenario_parse(const char *yaml, const char *const *changes,
                                       nnloop_error *error);

/* As `nnloop run`. With a NULL folder it writes nothing. */
nnloop_results *nnloop_run(const nnloop_scenario *scenario, const char *folder,
                           nnloop_error *error);

/* The text of results.json. */
const char *nnloop_results_json(const nnloop_results *results);

/* At a path such as "controllers.pid.outputs.q.rmse"; NaN for what is null, missing or no number.
 */
double nnloop_results_number(const nnloop_results *results, const char *path);

/* Every `require` line holds; or there is none, and some run finished. */
bool nnloop_results_pass(const nnloop_results *results);

/* A closed loop, one sample at a time */

typedef struct nnloop_loop nnloop_loop;

/* `controller` may be NULL if the scenario has only one. */
nnloop_loop *nnloop_loop_new(const nnloop_scenario *scenario, const char *controller,
                             nnloop_error *error);

/* Takes the next sample. False once there is none. */
bool nnloop_loop_step(nnloop_loop *loop);

/* Of the last sample, by its column's name in a trace: "t", "q", "q_ref"; NaN if there is none. */
double nnloop_loop_value(const nnloop_loop *loop, const char *column);

/* NULL while it runs and once it has run to its end; otherwise why it stopped. */
const char *nnloop_loop_failure(const nnloop_loop *loop);

/* A controller alone, for a plant of your own. It behaves as its exported C does. */

typedef struct nnloop_controller nnloop_controller;

/* Each list ends with NULL. */
typedef struct {
    double sample_time;
    const char *const *measured, *const *outputs, *const *inputs;
    size_t reference_rows; /* of the outputs: the present references, and then any preview */
} nnloop_controller_info;

nnloop_controller *nnloop_controller_new(const nnloop_scenario *scenario, const char *name,
                                         nnloop_error *error);

const nnloop_controller_info *nnloop_controller_about(const nnloop_controller *controller);

/* Takes over a running plant without a bump. Either array may be NULL, for what is measured next
 * and for the last command. */
void nnloop_controller_reset(nnloop_controller *controller, const double *outputs,
                             const double *inputs);

/* The command is finite and within the actuator's limits. False if a value was not finite, so that
 * the last command stays. */
bool nnloop_controller_step(nnloop_controller *controller, const double *measured,
                            const double *references, double *command);

/* Optional, after a step: the input that the plant really got. */
void nnloop_controller_applied(nnloop_controller *controller, const double *inputs);

/* Networks and identified models */

typedef struct nnloop_model nnloop_model;

typedef struct {
    size_t rows, n_inputs, n_outputs;
    const double *inputs, *outputs;                       /* row by row */
    const char *const *input_names, *const *output_names; /* or NULL, for u1, u2... and y1, y2... */
    double sample_time;                                   /* or 0 */
} nnloop_data;

/* `settings` is NULL, or YAML with the keys of 'nnloop describe training' for the first, and of
 * 'nnloop describe identification' for the second, as in "{network: rbf, seed: 2}". */
nnloop_model *nnloop_train(const nnloop_data *data, const char *settings, nnloop_error *error);
nnloop_model *nnloop_identify(const nnloop_data *data, const char *settings, nnloop_error *error);

nnloop_model *nnloop_model_load(const char *path, nnloop_error *error);

/* The text of its model.json. */
const char *nnloop_model_json(const nnloop_model *model);

/* Its sizes, names and sample time, with no rows. */
const nnloop_data *nnloop_model_about(const nnloop_model *model);

/* One row, in the data's units: gives its outputs, and moves any state on by a sample. */
void nnloop_model_step(nnloop_model *model, const double *inputs, double *outputs);

/* Sets the state to what follows the rows of `past`, or with NULL, to its first. */
bool nnloop_model_restart(nnloop_model *model, const nnloop_data *past, nnloop_error *error);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
