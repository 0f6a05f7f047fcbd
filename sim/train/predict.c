#include "sim/train/predict.h"

#include "core/parallel.h"
#include "core/text.h"
#include "sim/report/cell.h"
#include "sim/train/model_side.h"
#include "sim/train/samples.h"
#include <string.h>

enum { PIECE_BYTES = 1 << 18, PIECES = 32 };

nnl_status nnl_predict_inputs(const nnl_model *model, const nnl_table *table,
                              const nnl_node *inputs, nnl_dataset *data, nnl_findings *findings,
                              nnl_error *err) {
    nnl_arena *arena = findings->arena;
    const nnl_model_side side = {"inputs", model->input_names, &model->inputs};
    nnl_selection selection = {0};
    NNL_TRY(nnl_model_side_find(&side, table, inputs, &selection.inputs, findings, err));
    nnl_samples samples;
    NNL_TRY(nnl_samples_from(table, &selection, (nnl_samples_use){0}, &samples, arena, err));
    *data = samples.data;
    for (size_t i = 0; i < data->n_inputs; i++) {
        nnl_model_side_check_range(&side, table, data->inputs[i], i, findings);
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
        NNL_TRY(nnl_jobs_run((nnl_jobs){fill_piece, &self, n_pieces, threads}, nullptr, err));
        for (size_t i = 0; i < n_pieces; i++) {
            (void)fwrite(self.pieces[i].text, 1, self.pieces[i].length, file);
        }
    }
    return NNL_OK;
}
