/* Examples from the log of an operator, or of any controller outside the scenario. */
#include "controllers/clone/examples.h"
#include "core/file.h"
#include "core/table/timing.h"
#include "core/text.h"

static constexpr double SAMPLE_TIME_SLACK = 0.01;

static nnl_status add_column(const nnl_design *task, const char *name, nnl_operator_log *self,
                             size_t *count, nnl_error *err) {
    size_t column = 0;
    NNL_TRY(nnl_table_find(&self->table, name, nnl_node_where(task->node, "log"), &column,
                           task->arena, err));
    NNL_TRY(nnl_table_refuse_text(&self->table, column, err));
    *NNL_PUSH(task->arena, const double *, self->columns, *count) =
        self->table.columns[column].values;
    return NNL_OK;
}

static nnl_status read_timing(const nnl_design *task, nnl_operator_log *self, nnl_error *err) {
    nnl_timing timing;
    NNL_TRY(nnl_timing_read(&self->table, (nnl_time_choice){}, &timing, task->arena, err));
    if (!timing.only_counts &&
        fabs(timing.sample_time / task->rig->sample_time - 1) > SAMPLE_TIME_SLACK) {
        return NNL_FAIL(err, nnl_node_where(task->node, "log"),
                        "this log has a row every %g, and sample_time is %g; set sample_time to %g",
                        timing.sample_time, task->rig->sample_time, timing.sample_time);
    }
    self->breaks = timing.spacing.breaks;
    self->n_breaks = timing.spacing.n_breaks;
    return NNL_OK;
}

nnl_status nnl_operator_log_read(const nnl_design *task, const char *path, nnl_operator_log *self,
                                 nnl_error *err) {
    const nnl_layout *layout = task->layout;
    nnl_arena *arena = task->arena;
    size_t count = 0;
    *self = (nnl_operator_log){};
    NNL_TRY(nnl_table_read(nnl_path_from(nnl_node_where(task->node, "log"), path, arena),
                           &self->table, arena, err));
    NNL_TRY(read_timing(task, self, err));
    const nnl_names logged = NNL_NAMES(self->table.columns, self->table.n_columns);
    for (size_t i = 0; i < layout->n_signals; i++) {
        const char *name = layout->signals[i].name;
        const char *sensed = nnl_format(arena, "%s_measured", name);
        name = nnl_find_word(logged, sensed) != NNL_NONE ? sensed : name;
        if (nnl_layout_output_of(layout, i) != NNL_NONE ||
            (task->rig->sensors[i].measured && nnl_find_word(logged, name) != NNL_NONE)) {
            nnl_design_read(task, i);
            NNL_TRY(add_column(task, name, self, &count, err));
        }
    }
    for (size_t o = 0; o < layout->n_outputs; o++) {
        const char *name = nnl_format(arena, "%s_ref", nnl_layout_output(layout, o)->name);
        const nnl_range range = task->rig->references[o].range;
        if (range.low < range.high || nnl_find_word(logged, name) != NNL_NONE) {
            NNL_TRY(add_column(task, name, self, &count, err));
            continue;
        }
        double *constant = NNL_NEW(arena, double, self->table.n_rows);
        for (size_t row = 0; row < self->table.n_rows; row++) {
            constant[row] = range.low;
        }
        *NNL_PUSH(arena, const double *, self->columns, count) = constant;
    }
    for (size_t i = 0; i < layout->n_inputs; i++) {
        NNL_TRY(add_column(task, layout->inputs[i].name, self, &count, err));
    }
    return NNL_OK;
}

/* A gap in time or a missing value starts the clone's memory afresh. */
void nnl_examples_from_log(nnl_examples *self, const nnl_operator_log *log, nnl_arena *arena) {
    const nnl_clone_view *view = &self->view;
    const size_t width = nnl_clone_row_size(view) + view->n_inputs;
    double *row = NNL_NEW(arena, double, width);
    double *record = NNL_NEW(arena, double, nnl_clone_size(view));
    double *features = NNL_NEW(arena, double, nnl_clone_size(view));
    const double *inputs = row + nnl_clone_row_size(view);
    const nnl_sample sample = {.measured = row, .setpoint = row + view->n_measured};
    for (size_t k = 0, known = 0, next_break = 0; k < log->table.n_rows; k++) {
        for (size_t i = 0; i < width; i++) {
            row[i] = log->columns[i][k];
        }
        if (next_break < log->n_breaks && log->breaks[next_break] == k) {
            next_break++;
            known = 0;
        }
        known = nnl_all_finite(width, row) ? known + 1 : 0;
        nnl_clone_look(view, record, &sample, features);
        if (known > view->lags) {
            nnl_examples_add(self, features, inputs, arena);
        }
        nnl_clone_remember(view, record, inputs);
    }
}
