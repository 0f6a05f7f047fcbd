/* The names and roles of a plant's signals. */
#ifndef NNL_CORE_SYSTEM_LAYOUT_H
#define NNL_CORE_SYSTEM_LAYOUT_H

#include "core/arena.h"
#include "core/names.h"

typedef enum {
    NNL_VISIBLE,
    NNL_INTERNAL,    /* a state with no meaning to the user, as in a transfer function */
    NNL_PAST_SIGNAL, /* signal `source`, one sample ago */
    NNL_PAST_INPUT,  /* input `source`, one sample ago */
} nnl_role;

typedef struct {
    const char *name;
    const char *unit; /* may be nullptr */
    bool is_angle;
    nnl_role role;
    /* A state that is not visible starts off its operating point by `weight` times as much as
     * signal `source` does. */
    size_t source;
    double weight;
} nnl_variable_info;

typedef struct {
    size_t n_states, n_signals, n_inputs, n_outputs;
    nnl_variable_info *signals; /* the states, then the values computed from them */
    nnl_variable_info *inputs;
    size_t *outputs; /* indices of signals */
    bool discrete;
} nnl_layout;

static inline const nnl_variable_info *nnl_layout_output(const nnl_layout *layout, size_t output) {
    return &layout->signals[layout->outputs[output]];
}

/* Which output this signal is, or NNL_NONE. */
size_t nnl_layout_output_of(const nnl_layout *layout, size_t signal);

/* A visible state or an output: what a sensor can measure and a trace shows. */
bool nnl_layout_is_exposed(const nnl_layout *layout, size_t signal);

/* The first `count` signals, with gaps for those that are not visible. */
nnl_names nnl_layout_signal_names(const nnl_layout *layout, size_t count, nnl_arena *arena);

/* All signals, with gaps for those that are not exposed. */
nnl_names nnl_layout_exposed_names(const nnl_layout *layout, nnl_arena *arena);

/* All signals, with gaps for those that are not visible, and then the inputs. */
nnl_names nnl_layout_all_names(const nnl_layout *layout, nnl_arena *arena);

nnl_names nnl_layout_output_names(const nnl_layout *layout, nnl_arena *arena);

static inline nnl_names nnl_layout_input_names(const nnl_layout *layout) {
    return NNL_NAMES(layout->inputs, layout->n_inputs);
}

#endif
