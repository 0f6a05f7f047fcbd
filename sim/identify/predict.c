#include "sim/identify/predict.h"

#include "core/text.h"
#include "nn/dynamic/identify.h"
#include "sim/train/model_side.h"

typedef struct {
    const nnl_dynamic *model;
    nnl_records records;
    nnl_dataset rows; /* scaled */
    size_t warmup;
    double *const *y;
    double *work;
    nnl_findings *findings;
    size_t n_cold, n_restarts; /* only the first of each is remarked on */
} runner;

static bool overlap(const nnl_selection *selection) {
    bool found = false;
    for (size_t i = 0; i < selection->inputs.count; i++) {
        for (size_t o = 0; o < selection->outputs.count; o++) {
            found |= selection->inputs.items[i].column == selection->outputs.items[o].column;
        }
    }
    return found;
}

/* The outputs are needed only where the user asks for them, or for a warm-up. */
static nnl_status find_outputs(runner *self, const nnl_table *table, nnl_predict_settings settings,
                               nnl_selection *selection, nnl_error *err) {
    const nnl_dynamic *model = self->model;
    const nnl_model_side side = {"outputs", model->output_names, &model->outputs};
    nnl_findings unused = {.arena = self->findings->arena};
    nnl_status status = nnl_model_side_find(&side, table, settings.choice.outputs,
                                            &selection->outputs, &unused, err);
    if (status == NNL_OK && overlap(selection)) {
        status = NNL_FAIL(err, NNL_IN_FILE(table->path),
                          "a warm-up needs the outputs, in other columns than the inputs");
    }
    if (status != NNL_OK && (settings.choice.outputs || settings.warmup > 0)) {
        return status;
    }
    self->warmup = status != NNL_OK         ? 0
                   : isnan(settings.warmup) ? model->warmup
                                            : (size_t)settings.warmup;
    for (size_t o = 0; self->warmup == 0 && o < model->n_outputs; o++) {
        selection->outputs.items[o].column = NNL_NONE;
    }
    if (status != NNL_OK && isnan(settings.warmup)) {
        nnl_findings_remark(
            self->findings,
            nnl_format(unused.arena,
                       "%s lacks the outputs (%s%s), so the run starts without a warm-up; "
                       "--outputs names their columns",
                       table->path, model->output_names[0], model->n_outputs > 1 ? "..." : ""));
    }
    return NNL_OK;
}

static bool has_outputs(const nnl_dataset *rows, size_t row) {
    for (size_t o = 0; o < rows->n_targets; o++) {
        if (isnan(rows->targets[o][row])) {
            return false;
        }
    }
    return true;
}

static void remark_at(const runner *self, size_t row, const char *text) {
    const nnl_where at = nnl_records_where(&self->records, row);
    nnl_findings_remark(self->findings,
                        nnl_format(self->findings->arena, "%s:%d: %s", at.file, at.line, text));
}

static void run_record(runner *self, size_t first, size_t end) {
    const nnl_dynamic *model = self->model;
    size_t known = 0;
    while (known < self->warmup && first + known < end && has_outputs(&self->rows, first + known)) {
        known++;
    }
    if (known < self->warmup && first + known < end && self->n_cold++ == 0) {
        remark_at(self, first + known,
                  nnl_format(self->findings->arena,
                             "an output is missing, so the warm-up has %zu rows and not %zu", known,
                             self->warmup));
    }
    if (known > 0) {
        model->type->predict_ahead(model, &self->rows, (nnl_stretch){first, known, 0}, self->y,
                                   self->work);
    }
    if (first + known < end) {
        (void)nnl_dynamic_free_run(model, &self->rows, (nnl_stretch){first, end - first, known},
                                   self->y, self->work);
    }
}

/* The run goes on through missing outputs. Where they return for longer than a warm-up, a new
 * record starts, as it does for `identify`. */
static void run_stretch(runner *self, nnl_stretch stretch) {
    const size_t end = stretch.first + stretch.count;
    size_t first = stretch.first;
    for (size_t row = first, known = 0; self->warmup > 0 && row < end; row++) {
        known = has_outputs(&self->rows, row) ? known + 1 : 0;
        if (known == self->warmup + 1 && row - self->warmup > first) {
            run_record(self, first, row - self->warmup);
            first = row - self->warmup;
            if (self->n_restarts++ == 0) {
                remark_at(self, first,
                          "the outputs return after a gap, so a new warm-up starts, here and after "
                          "each such gap");
            }
        }
    }
    run_record(self, first, end);
}

static void run_all(runner *self, nnl_arena *arena) {
    const nnl_dynamic *model = self->model;
    self->rows = nnl_dynamic_records(model, &self->records.samples.data, 0, arena);
    self->y = nnl_dataset_new(self->rows.rows, 0, model->n_outputs, arena).targets;
    self->work = nnl_dynamic_work(model, arena);
    for (size_t o = 0; o < model->n_outputs; o++) {
        for (size_t row = 0; row < self->rows.rows; row++) {
            self->y[o][row] = NAN;
        }
    }
    for (size_t i = 0; i < self->rows.n_stretches; i++) {
        run_stretch(self, self->rows.stretches[i]);
    }
    for (size_t o = 0; o < model->n_outputs; o++) {
        for (size_t row = 0; row < self->rows.rows; row++) {
            self->y[o][row] =
                model->outputs.centres[o] + model->outputs.spreads[o] * self->y[o][row];
        }
    }
}

static void remark_on_divergence(const runner *self) {
    for (size_t i = 0; i < self->rows.n_stretches; i++) {
        const nnl_stretch stretch = self->rows.stretches[i];
        for (size_t row = stretch.first; row < stretch.first + stretch.count; row++) {
            for (size_t o = 0; o < self->model->n_outputs; o++) {
                if (!isfinite(self->y[o][row])) {
                    remark_at(self, row, "warning: the model has diverged by this row");
                    return;
                }
            }
        }
    }
}

nnl_status nnl_predict_free_run(const nnl_dynamic *model, const nnl_source *source,
                                nnl_predict_settings settings, double *const **y,
                                nnl_findings *findings, nnl_error *err) {
    const nnl_table *table = &source->table;
    const nnl_model_side inputs = {"inputs", model->input_names, &model->inputs};
    const double given = settings.choice.sample_time;
    if (fabs(given - model->sample_time) > NNL_SAMPLE_TIME_SLACK * model->sample_time) {
        return NNL_FAIL(
            err, NNL_IN_FILE("--sample-time"),
            "the model has a sample time of %g, not %g; resample the data, or identify again",
            model->sample_time, given);
    }
    runner self = {.model = model, .findings = findings};
    nnl_selection selection = {.n_columns = table->n_columns};
    NNL_TRY(nnl_model_side_find(&inputs, table, settings.choice.inputs, &selection.inputs, findings,
                                err));
    NNL_TRY(find_outputs(&self, table, settings, &selection, err));
    NNL_TRY(nnl_records_to_run(source, &selection, settings.choice.time,
                               isnan(model->sample_time) ? given : model->sample_time,
                               &self.records, findings, err));
    for (size_t i = 0; i < model->n_inputs; i++) {
        nnl_model_side_check_range(&inputs, table, self.records.samples.data.inputs[i], i,
                                   findings);
    }
    run_all(&self, findings->arena);
    remark_on_divergence(&self);
    *y = self.y;
    return NNL_OK;
}
