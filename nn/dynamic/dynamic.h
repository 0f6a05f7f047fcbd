/* A dynamic model, identified from records:  x(k+1) = f(x(k), u(k)),  y(k) = h(x(k), u(k)).
 *
 * A type sees only scaled values, in which each training column has a mean of 0 and a deviation of
 * 1. Records are a dataset whose targets are the outputs and whose stretches are the experiments.
 */
#ifndef NNL_NN_DYNAMIC_DYNAMIC_H
#define NNL_NN_DYNAMIC_DYNAMIC_H

#include "core/config/param.h"
#include "nn/data/scaling.h"
#include "nn/kernel/recursion.h"
#include <jansson.h>

typedef struct nnl_dynamic_type nnl_dynamic_type;
typedef struct nnl_identification nnl_identification; /* nn/dynamic/identification.h */
typedef struct nnl_identified nnl_identified;

/* It may be shared between threads; each needs its own `work`. */
typedef struct {
    /* The same for all models of one identification; the type does not set these. */
    size_t n_inputs, n_outputs;
    const char *const *input_names, *const *output_names;
    const char *const *input_units, *const *output_units; /* these, or any one, may be nullptr */
    nnl_scaling inputs, outputs;                          /* with the training range */
    double sample_time;                                   /* NaN if the data had none */
    size_t warmup; /* rows that set the state, unless the user asks for others */

    /* Set by the type's `identify` and `load`. */
    const nnl_dynamic_type *type;
    const void *self;
    size_t n_states;  /* all that carries over, past inputs and outputs included */
    size_t work_size; /* doubles, for any one of the type's functions */
    size_t n_weights;
    bool has_feedthrough; /* y(k) depends on u(k) */
    bool is_linear;
} nnl_dynamic;

struct nnl_dynamic_type {
    nnl_type_info info;
    bool needs_solver; /* its step calls GSL */

    /* Starts each model as a copy of task->blank. It may make them of another type. */
    nnl_status (*identify)(const void *settings, const nnl_identification *task,
                           nnl_identified *result, nnl_error *err);

    /* Takes the model's `self`. One from nn/kernel/ lets the model be exported. */
    nnl_recursion_step *step;
    /* The state at row `first + count`, from only the `count` rows before it. That may be fewer
     * than the model would like, or none. The inputs of row `first` may always be read. */
    void (*estimate)(const nnl_dynamic *model, const nnl_dataset *records, size_t first,
                     size_t count, double *x, double *work);
    /* Each row's outputs from the stretch's earlier outputs and its inputs so far, into
     * y[output][row]. Rows are numbered as in `records`. */
    void (*predict_ahead)(const nnl_dynamic *model, const nnl_dataset *records, nnl_stretch stretch,
                          double *const *y, double *work);

    /* "3 states, 12 units" */
    const char *(*describe)(const nnl_dynamic *model, nnl_arena *arena);
    /* A new object, from which `load` restores the same bits. */
    json_t *(*save)(const nnl_dynamic *model);
    /* Trusts nothing in `json`. `at` is the file. */
    nnl_status (*load)(nnl_dynamic *model, json_t *json, nnl_where at, nnl_arena *arena,
                       nnl_error *err);
};

extern const nnl_registry nnl_dynamic_registry;

/* Enough for the type's functions and for those below. */
double *nnl_dynamic_work(const nnl_dynamic *model, nnl_arena *arena);

/* The stretch's unscored rows set the state, and no later output is read. Writes y[output][row] for
 * the scored rows, unless `y` is nullptr, and returns their sum of squared errors, which may be
 * infinite but is no NaN. */
double nnl_dynamic_free_run(const nnl_dynamic *model, const nnl_dataset *records,
                            nnl_stretch stretch, double *const *y, double *work);

/* The mean of the squared free-run errors, over all stretches and outputs. */
double nnl_dynamic_loss(const nnl_dynamic *model, const nnl_dataset *records, double *work);

/* Whether it stays bounded from other starts, and on the records' inputs in another order. */
bool nnl_dynamic_behaves(const nnl_dynamic *model, const nnl_dataset *records, nnl_arena *arena);

#endif
