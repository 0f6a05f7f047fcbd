#include "sim/report/columns.h"

#include "core/text.h"
#include "sim/loop/sensors.h"

static void add(nnl_columns *self, nnl_column_kind kind, size_t index,
                const nnl_variable_info *info, const char *suffix, nnl_arena *arena) {
    const char *name = nnl_format(arena, "%s%s", info->name, suffix);
    while (nnl_find_name(NNL_NAMES(self->items, self->count), name) != NNL_NONE) {
        name = nnl_format(arena, "%s_%s", kind == NNL_COLUMN_OWN ? "controller" : "loop", name);
    }
    *NNL_PUSH(arena, nnl_trace_column, self->items, self->count) =
        (nnl_trace_column){name, info->unit, kind, index};
}

static bool is_traced(const nnl_scenario *scenario, size_t signal) {
    bool is_scored = false;
    for (size_t i = 0; i < scenario->n_scored; i++) {
        is_scored |= scenario->scored[i] == signal;
    }
    const nnl_range limit = scenario->limits[signal];
    return is_scored || isfinite(limit.low) || isfinite(limit.high) ||
           nnl_layout_is_exposed(&scenario->plant.layout, signal);
}

nnl_columns nnl_columns_of(const nnl_run *run, nnl_arena *arena) {
    const nnl_scenario *scenario = run->scenario;
    const nnl_layout *layout = &scenario->plant.layout;
    nnl_columns self = {.layout = layout};
    for (size_t i = 0; i < layout->n_signals; i++) {
        if (is_traced(scenario, i)) {
            add(&self, NNL_COLUMN_SIGNAL, i, &layout->signals[i], "", arena);
        }
    }
    for (size_t i = 0; i < layout->n_inputs; i++) {
        add(&self, NNL_COLUMN_INPUT, i, &layout->inputs[i], "", arena);
    }
    for (size_t i = 0; i < layout->n_outputs; i++) {
        add(&self, NNL_COLUMN_REFERENCE, i, nnl_layout_output(layout, i), "_ref", arena);
        if (scenario->reference_info[i].model) {
            add(&self, NNL_COLUMN_MODEL, i, nnl_layout_output(layout, i), "_model", arena);
        }
    }
    for (size_t i = 0; i < layout->n_signals; i++) {
        if (nnl_sensor_is_imperfect(scenario, i)) {
            add(&self, NNL_COLUMN_MEASURED, i, &layout->signals[i], "_measured", arena);
        }
    }
    for (size_t i = 0; i < run->controller->n_signals; i++) {
        add(&self, NNL_COLUMN_OWN, i, &run->controller->signals[i], "", arena);
    }
    self.n_traced = self.count;
    for (size_t i = 0; i < layout->n_outputs; i++) {
        add(&self, NNL_COLUMN_ERROR, i, nnl_layout_output(layout, i), "_error", arena);
    }
    return self;
}

size_t nnl_columns_find(const nnl_columns *columns, nnl_column_kind kind, size_t index) {
    for (size_t i = 0; i < columns->count; i++) {
        if (columns->items[i].kind == kind && columns->items[i].index == index) {
            return i;
        }
    }
    return NNL_NONE;
}

void nnl_columns_fill(const nnl_columns *columns, const nnl_row_values *row, double *values) {
    const nnl_layout *layout = columns->layout;
    const double *const sources[] = {
        [NNL_COLUMN_SIGNAL] = row->values,
        [NNL_COLUMN_INPUT] = row->values + layout->n_signals,
        [NNL_COLUMN_REFERENCE] = row->references,
        [NNL_COLUMN_MODEL] = row->targets,
        [NNL_COLUMN_MEASURED] = row->measured,
        [NNL_COLUMN_OWN] = row->own,
    };
    for (size_t i = 0; i < columns->n_traced; i++) {
        values[i] = sources[columns->items[i].kind][columns->items[i].index];
    }
    for (size_t i = 0; i < layout->n_outputs; i++) {
        values[columns->n_traced + i] =
            nnl_difference(row->targets[i], row->values[layout->outputs[i]],
                           nnl_layout_output(layout, i)->is_angle);
    }
}
