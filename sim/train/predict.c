#include "sim/train/predict.h"

#include "core/parallel.h"
#include "core/text.h"
#include "sim/report/cell.h"
#include "sim/train/samples.h"
#include <stdlib.h>
#include <string.h>

enum { PIECE_BYTES = 1 << 18, PIECES = 32 };

/* The column that a name such as column3 stands for, or NNL_NONE. */
static size_t numbered_column(const char *name) {
    const size_t length = strlen(NNL_UNNAMED_COLUMN);
    const bool fits = strncmp(name, NNL_UNNAMED_COLUMN, length) == 0 &&
                      !name[length + strspn(name + length, "0123456789")];
    return fits ? strtoul(name + length, NULL, 10) - 1 : NNL_NONE;
}

static nnl_status find_by_name(const nnl_model *model, const nnl_table *table, nnl_picks picks,
                               nnl_findings *findings, nnl_error *err) {
    const bool has_header = nnl_table_has_header(table);
    const bool in_order = !has_header && table->n_columns == picks.count;
    const char *names = NULL;
    for (size_t i = 0; i < picks.count; i++) {
        const char *name = model->input_names[i];
        size_t *column = &picks.items[i].column;
        *column = in_order ? i : numbered_column(name);
        const bool is_found = *column < table->n_columns && !table->columns[*column].name;
        if (!is_found && !has_header) {
            return NNL_FAIL(err, NNL_IN_FILE(table->path),
                            "this has %zu columns and no header; say with --inputs which are the "
                            "model's %zu inputs, from %s on",
                            table->n_columns, picks.count, model->input_names[0]);
        }
        if (!is_found && nnl_table_find(table, name, NNL_IN_FILE(table->path), column,
                                        findings->arena, err) != NNL_OK) {
            nnl_error_append(err,
                             "; the model needs it, and --inputs can name its columns in order");
            return NNL_BAD_INPUT;
        }
        names = in_order && i < 12 ? nnl_join(findings->arena, names, ", ", name) : names;
    }
    if (in_order && picks.count > 1) {
        nnl_findings_remark(
            findings,
            nnl_format(findings->arena,
                       "%s has no header, so its columns are taken in the model's order: %s%s",
                       table->path, names, picks.count > 12 ? "..." : ""));
    }
    return NNL_OK;
}

/* In the model's order, or as NAME=COLUMN by the model's names. */
static nnl_status find_as_given(const nnl_model *model, const nnl_table *table,
                                const nnl_node *inputs, nnl_picks picks, nnl_arena *arena,
                                nnl_error *err) {
    nnl_picks given;
    NNL_TRY(nnl_picks_read(inputs, table, &given, arena, err));
    if (given.count != picks.count) {
        return NNL_FAIL(err, inputs->at, "the model has %zu inputs, from %s on, and this names %zu",
                        picks.count, model->input_names[0], given.count);
    }
    const nnl_names names = NNL_NAMES(given.items, given.count);
    bool by_name = true;
    for (size_t i = 0; i < picks.count; i++) {
        by_name &= nnl_find_name(names, model->input_names[i]) != NNL_NONE;
    }
    bool renames = false;
    for (size_t i = 0; i < picks.count; i++) {
        renames |= given.items[i].is_renamed;
    }
    if (renames && !by_name) {
        return NNL_FAIL(err, inputs->at,
                        "to rename, give every input the model's name for it, such as %s",
                        model->input_names[0]);
    }
    for (size_t i = 0; i < picks.count; i++) {
        picks.items[i] = given.items[renames ? nnl_find_name(names, model->input_names[i]) : i];
    }
    return NNL_OK;
}

static void check_range(const nnl_model *model, const nnl_table *table, const double *values,
                        size_t input, nnl_findings *findings) {
    const double low = model->inputs.lows[input];
    const double high = model->inputs.highs[input];
    size_t outside = 0;
    size_t first = 0;
    for (size_t row = 0; row < table->n_rows; row++) {
        if (nnl_scaling_is_outside(&model->inputs, input, values[row])) {
            first = outside++ == 0 ? row : first;
        }
    }
    if (outside > 0) {
        nnl_findings_remark(
            findings,
            nnl_format(
                findings->arena,
                "%s:%d: warning: %s = %g is outside the training range, %g to %g, so the model "
                "extrapolates (%zu of %zu rows)",
                table->path, table->lines[first], model->input_names[input], values[first], low,
                high, outside, table->n_rows));
    }
}

nnl_status nnl_predict_inputs(const nnl_model *model, const nnl_table *table,
                              const nnl_node *inputs, nnl_dataset *data, nnl_findings *findings,
                              nnl_error *err) {
    nnl_arena *arena = findings->arena;
    const size_t count = model->network.n_inputs;
    const nnl_selection selection = {.inputs = {NNL_NEW(arena, nnl_pick, count), count}};
    NNL_TRY(inputs ? find_as_given(model, table, inputs, selection.inputs, arena, err)
                   : find_by_name(model, table, selection.inputs, findings, err));
    nnl_samples samples;
    NNL_TRY(nnl_samples_from(table, &selection, (nnl_samples_use){0}, &samples, arena, err));
    *data = samples.data;
    for (size_t i = 0; i < count; i++) {
        check_range(model, table, data->inputs[i], i, findings);
    }
    return NNL_OK;
}

typedef struct {
    char *text;
    size_t length;
    double *x, *y, *work;
} piece;

typedef struct {
    const nnl_model *model;
    const nnl_dataset *data;
    const char **cells; /* of the outputs' names */
    size_t first, rows_in_piece;
    piece pieces[PIECES];
} writer;

static nnl_status fill_piece(void *context, size_t index, nnl_arena *arena, nnl_error *err) {
    (void)arena, (void)err;
    writer *self = context;
    const nnl_model *model = self->model;
    piece *own = &self->pieces[index];
    const size_t first = self->first + index * self->rows_in_piece;
    char *end = own->text;
    for (size_t row = first; row < first + self->rows_in_piece && row < self->data->rows; row++) {
        nnl_dataset_input_row(self->data, row, own->x);
        nnl_model_evaluate(model, own->x, own->y, own->work);
        if (model->class_column) {
            end = stpcpy(end, self->cells[nnl_model_class(model, own->y)]);
            *end++ = ',';
        }
        for (size_t i = 0; i < model->network.n_outputs; i++) {
            end += nnl_print_exact(end, own->y[i]);
            *end++ = i + 1 < model->network.n_outputs ? ',' : '\n';
        }
    }
    own->length = (size_t)(end - own->text);
    return NNL_OK;
}

nnl_status nnl_predict_write(const nnl_model *model, const nnl_dataset *data, size_t threads,
                             FILE *file, nnl_arena *arena, nnl_error *err) {
    const nnl_network *net = &model->network;
    writer self = {
        .model = model, .data = data, .cells = NNL_NEW(arena, const char *, net->n_outputs)};
    size_t longest = 0;
    if (model->class_column) {
        nnl_write(file, "%s,", nnl_text_cell(model->class_column, arena));
    }
    for (size_t i = 0; i < net->n_outputs; i++) {
        self.cells[i] = nnl_text_cell(model->output_names[i], arena);
        longest = strlen(self.cells[i]) > longest ? strlen(self.cells[i]) : longest;
        nnl_write(file, "%s%c", self.cells[i], i + 1 < net->n_outputs ? ',' : '\n');
    }
    const size_t row_bytes = longest + 1 + net->n_outputs * NNL_NUMBER_SIZE;
    self.rows_in_piece = PIECE_BYTES / row_bytes + 1;
    /* A recurrent network's one piece carries its state from row to row. */
    const size_t needed = (data->rows + self.rows_in_piece - 1) / self.rows_in_piece;
    const size_t n_pieces = net->type->is_recurrent ? 1 : needed < PIECES ? needed : PIECES;
    for (size_t i = 0; i < n_pieces; i++) {
        self.pieces[i] = (piece){
            .text = NNL_NEW(arena, char, self.rows_in_piece *row_bytes),
            .x = NNL_NEW(arena, double, net->n_inputs + 16), /* on cache lines of their own */
            .y = NNL_NEW(arena, double, net->n_outputs + 16),
            .work = nnl_model_work(model, arena),
        };
    }
    for (; self.first < data->rows && !ferror(file); self.first += n_pieces * self.rows_in_piece) {
        NNL_TRY(nnl_jobs_run((nnl_jobs){fill_piece, &self, n_pieces, threads}, NULL, err));
        for (size_t i = 0; i < n_pieces; i++) {
            (void)fwrite(self.pieces[i].text, 1, self.pieces[i].length, file);
        }
    }
    return NNL_OK;
}
