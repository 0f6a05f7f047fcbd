/* Plants and controllers of your own, as tables. Their functions may run in several threads at
 * once, and so must keep nothing of their own. A plugin needs only this header. */
#ifndef NNLOOP_TYPES_H
#define NNLOOP_TYPES_H

#include <stdbool.h>
#include <stddef.h>

/* Each list of these ends with {0}. */
typedef struct {
    const char *name;
    double fallback;  /* unless the scenario gives a value */
    double low, high; /* both allowed; two zeros allow any number */
    const char *unit, *help;
} nnloop_parameter;

typedef struct {
    const char *name, *unit;
    bool is_angle, is_output; /* the second for a state that follows the reference */
} nnloop_signal;

typedef struct {
    const char *name, *summary;
    const nnloop_parameter *parameters; /* or NULL */
    const nnloop_signal *states, *inputs;
    bool is_discrete;
    /* Each state's rate, or its next value if discrete. An integrator also calls it at trial
     * points. */
    void (*rates)(const double *parameters, double t, const double *x, const double *u, double *dx);
} nnloop_plant_type;

typedef struct {
    const double *parameters;
    double t, sample_time;
    size_t n_measured, n_outputs, n_inputs;
    const double *measured, *setpoint; /* the second for each output; all are finite */
} nnloop_sample;

typedef struct {
    const char *name, *summary;
    const nnloop_parameter *parameters; /* or NULL */
    const char *const
        *reads; /* the signals that it measures, ending with NULL; default: the outputs */
    size_t n_outputs, n_inputs; /* of the plants that it suits; 0 for any number */
    size_t memory_size;         /* in bytes; all that changes lives there, from zeros at first */
    /* Optional. Before the first step, with the input until then. */
    void (*reset)(void *memory, const nnloop_sample *in, const double *input);
    void (*step)(void *memory, const nnloop_sample *in, double *command);
    /* Optional. After each step, with the input that the actuator's limits left. */
    void (*update)(void *memory, const nnloop_sample *in, const double *applied);
} nnloop_controller_type;

#define NNLOOP_TYPES_VERSION 1

typedef struct {
    int version;                               /* NNLOOP_TYPES_VERSION */
    const nnloop_plant_type *plants;           /* NULL, or a list that ends with {0} */
    const nnloop_controller_type *controllers; /* likewise */
} nnloop_types;

/* What a plugin defines, for `nnloop --plugin FILE.so`. */
#ifdef __cplusplus
extern "C" const nnloop_types nnloop_plugin;
#else
extern const nnloop_types nnloop_plugin;
#endif

#endif
