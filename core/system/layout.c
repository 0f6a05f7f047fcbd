#include "core/system/layout.h"

size_t nnl_layout_output_of(const nnl_layout *layout, size_t signal) {
    for (size_t i = 0; i < layout->n_outputs; i++) {
        if (layout->outputs[i] == signal) {
            return i;
        }
    }
    return NNL_NONE;
}

bool nnl_layout_is_exposed(const nnl_layout *layout, size_t signal) {
    return layout->signals[signal].role == NNL_VISIBLE &&
           (signal < layout->n_states || nnl_layout_output_of(layout, signal) != NNL_NONE);
}

nnl_names nnl_layout_all_names(const nnl_layout *layout, nnl_arena *arena) {
    const char **names = NNL_NEW(arena, const char *, layout->n_signals + layout->n_inputs);
    for (size_t i = 0; i < layout->n_signals; i++) {
        names[i] = layout->signals[i].role == NNL_VISIBLE ? layout->signals[i].name : nullptr;
    }
    for (size_t i = 0; i < layout->n_inputs; i++) {
        names[layout->n_signals + i] = layout->inputs[i].name;
    }
    return NNL_NAMES(names, layout->n_signals + layout->n_inputs);
}

nnl_names nnl_layout_signal_names(const nnl_layout *layout, size_t count, nnl_arena *arena) {
    nnl_names names = nnl_layout_all_names(layout, arena);
    names.count = count;
    return names;
}

nnl_names nnl_layout_exposed_names(const nnl_layout *layout, nnl_arena *arena) {
    const char **names = NNL_NEW(arena, const char *, layout->n_signals);
    for (size_t i = 0; i < layout->n_signals; i++) {
        names[i] = nnl_layout_is_exposed(layout, i) ? layout->signals[i].name : nullptr;
    }
    return NNL_NAMES(names, layout->n_signals);
}

nnl_names nnl_layout_output_names(const nnl_layout *layout, nnl_arena *arena) {
    const char **names = NNL_NEW(arena, const char *, layout->n_outputs);
    for (size_t i = 0; i < layout->n_outputs; i++) {
        names[i] = nnl_layout_output(layout, i)->name;
    }
    return NNL_NAMES(names, layout->n_outputs);
}
