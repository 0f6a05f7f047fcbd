#include "sim/train/samples.h"

#include "core/text.h"
#include <stdlib.h>
#include <string.h>

/* Numbers in their order, and then words in theirs. */
static int compare_classes(const void *a, const void *b) {
    const char *const names[] = {*(const char *const *)a, *(const char *const *)b};
    double values[2];
    const bool are_numbers[] = {nnl_is_number(names[0], &values[0]),
                                nnl_is_number(names[1], &values[1])};
    if (are_numbers[0] && are_numbers[1]) {
        return (values[0] > values[1]) - (values[0] < values[1]);
    }
    return are_numbers[0] != are_numbers[1] ? are_numbers[1] - are_numbers[0]
                                            : strcmp(names[0], names[1]);
}

/* nullptr for an empty cell. */
static const char *class_at(const nnl_column *column, size_t row, char number[NNL_NUMBER_SIZE]) {
    if (column->label_of && column->label_of[row] > 0) {
        return column->labels[column->label_of[row] - 1];
    }
    nnl_print_exact(number, column->values[row] + 0.0); /* -0 is 0 */
    return isnan(column->values[row]) ? nullptr : number;
}

static nnl_status find_classes(const nnl_table *table, size_t index, nnl_samples *samples,
                               nnl_arena *arena, nnl_error *err) {
    const char **names = nullptr;
    size_t count = 0;
    for (size_t row = 0; row < table->n_rows && count <= NNL_MOST_LABELS; row++) {
        char number[NNL_NUMBER_SIZE];
        const char *name = class_at(&table->columns[index], row, number);
        if (name && nnl_find_name(NNL_NAMES(names, count), name) == NNL_NONE) {
            *NNL_PUSH(arena, const char *, names, count) = nnl_format(arena, "%s", name);
        }
    }
    if (count < 2 || count > NNL_MOST_LABELS) {
        return NNL_FAIL(err, NNL_IN_FILE(table->path),
                        "%s must hold from 2 to %d different classes; is it the right output?",
                        samples->target_names[0], NNL_MOST_LABELS);
    }
    qsort((void *)names, count, sizeof *names, compare_classes);
    samples->class_names = names;
    samples->n_classes = count;
    return NNL_OK;
}

static nnl_status number_classes(const nnl_table *table, size_t index, const nnl_samples *samples,
                                 nnl_error *err) {
    const nnl_column *column = &table->columns[index];
    const nnl_names known = NNL_NAMES(samples->class_names, samples->n_classes);
    for (size_t row = 0; row < table->n_rows; row++) {
        char number[NNL_NUMBER_SIZE];
        const char *name = class_at(column, row, number);
        if (!name) {
            return NNL_FAIL(err, nnl_table_where(table, row, index),
                            "column %zu has no class here; fill it in or remove the row",
                            index + 1);
        }
        const size_t class = nnl_find_name(known, name);
        if (class == NNL_NONE) {
            nnl_error_unknown(err, nnl_table_where(table, row, index), "class", name, known);
            nnl_error_append(err, " (test data must keep to the training data's classes)");
            return NNL_BAD_INPUT;
        }
        column->values[row] = (double)class;
    }
    return NNL_OK;
}

static nnl_status read_classes(const nnl_table *table, nnl_picks outputs,
                               const nnl_samples *trained, nnl_samples *samples, nnl_arena *arena,
                               nnl_error *err) {
    if (outputs.count != 1) {
        return NNL_FAIL(err, NNL_IN_FILE(table->path),
                        "classes are one output column, not %zu; name it with --outputs",
                        outputs.count);
    }
    const size_t index = outputs.items[0].column;
    if (table->columns[index].first_text && !table->columns[index].labels) {
        return NNL_FAIL(
            err, NNL_IN_FILE(table->path),
            "%s holds over %d different words, too many for classes; is it the right output?",
            outputs.items[0].name, NNL_MOST_LABELS);
    }
    if (trained) {
        samples->class_names = trained->class_names;
        samples->n_classes = trained->n_classes;
    } else {
        NNL_TRY(find_classes(table, index, samples, arena, err));
    }
    return number_classes(table, index, samples, err);
}

static nnl_status require_numbers(const nnl_table *table, nnl_picks picks, nnl_error *err) {
    for (size_t i = 0; i < picks.count; i++) {
        if (table->columns[picks.items[i].column].n_numbers < table->n_rows) {
            NNL_TRY(nnl_table_require_numbers(table, picks.items[i].column, err));
        }
    }
    return NNL_OK;
}

static double *const *columns_of(const nnl_table *table, nnl_picks picks, nnl_arena *arena) {
    double **columns = NNL_NEW(arena, double *, picks.count);
    for (size_t i = 0; i < picks.count; i++) {
        columns[i] = table->columns[picks.items[i].column].values;
    }
    return columns;
}

static const char *const *names_of(nnl_picks picks, nnl_arena *arena) {
    const char **names = NNL_NEW(arena, const char *, picks.count);
    for (size_t i = 0; i < picks.count; i++) {
        names[i] = picks.items[i].name;
    }
    return names;
}

static bool holds_words(const nnl_table *table, nnl_picks outputs) {
    const nnl_column *column =
        outputs.count == 1 ? &table->columns[outputs.items[0].column] : nullptr;
    return column && column->first_text && column->n_numbers == 0;
}

nnl_status nnl_samples_from(const nnl_table *table, const nnl_selection *selection,
                            nnl_samples_use use, nnl_samples *samples, nnl_arena *arena,
                            nnl_error *err) {
    if (use.warmup >= table->n_rows) {
        return NNL_FAIL(err, NNL_IN_FILE(table->path),
                        "a warmup of %zu leaves none of the %zu rows; shorten it", use.warmup,
                        table->n_rows);
    }
    const nnl_stretch all = {.count = table->n_rows, .unscored = use.warmup};
    *samples = (nnl_samples){
        .data =
            {
                .rows = table->n_rows,
                .n_inputs = selection->inputs.count,
                .n_targets = selection->outputs.count,
                .inputs = columns_of(table, selection->inputs, arena),
                .targets = columns_of(table, selection->outputs, arena),
                .stretches = NNL_COPY(arena, nnl_stretch, &all, 1),
                .n_stretches = 1,
            },
        .input_names = names_of(selection->inputs, arena),
        .target_names = names_of(selection->outputs, arena),
    };
    NNL_TRY(require_numbers(table, selection->inputs, err));
    const bool classifies = use.trained ? use.trained->n_classes > 0
                                        : use.classes || holds_words(table, selection->outputs);
    return classifies ? read_classes(table, selection->outputs, use.trained, samples, arena, err)
                      : require_numbers(table, selection->outputs, err);
}

void nnl_samples_doubt_classes(const nnl_samples *samples, const nnl_table *table,
                               nnl_findings *findings) {
    enum { MOST_DOUBTS = 5, USUAL_ROWS_IN_CLASS = 4 };
    const size_t n = samples->n_classes;
    const char *const *names = samples->class_names;
    nnl_arena *arena = findings->arena;
    size_t *counts = NNL_NEW(arena, size_t, n);
    int *lines = NNL_NEW(arena, int, n);
    for (size_t row = n > 0 ? table->n_rows : 0; row-- > 0;) {
        const size_t class = (size_t)samples->data.targets[0][row];
        counts[class]++;
        lines[class] = table->lines[row];
    }
    for (size_t i = 0, doubts = 0; i < n && doubts < MOST_DOUBTS; i++) {
        const char *doubt = counts[i] == 1 && table->n_rows >= USUAL_ROWS_IN_CLASS * n
                                ? "has no other row"
                                : nullptr;
        for (size_t j = 0; j < n; j++) {
            if (lines[j] < lines[i] && nnl_same_word(names[i], names[j])) {
                doubt = nnl_format(arena, "is kept apart from '%s'", names[j]);
            }
        }
        if (doubt) {
            doubts++;
            nnl_findings_remark(findings,
                                nnl_format(arena, "The class '%s' of line %d %s; is it misspelt?",
                                           names[i], lines[i], doubt));
        }
    }
}

static const char *listed(const char *const *names, size_t count, const char *kind,
                          nnl_arena *arena) {
    enum { MOST_NAMED = 8 };
    const char *list = nullptr;
    for (size_t i = 0; i < count && count <= MOST_NAMED; i++) {
        list = nnl_join(arena, list, ", ", names[i]);
    }
    return list ? list : nnl_format(arena, "%zu %s", count, kind);
}

const char *nnl_samples_summary(const nnl_samples *samples, nnl_arena *arena) {
    const nnl_dataset *data = &samples->data;
    const char *inputs = listed(samples->input_names, data->n_inputs, "inputs", arena);
    if (data->n_targets == 0) {
        return nnl_format(arena, "%zu rows of %s", data->rows, inputs);
    }
    return nnl_format(
        arena, "%zu rows, %s%s from %s", data->rows,
        listed(samples->target_names, data->n_targets, "outputs", arena),
        samples->n_classes > 0 ? nnl_format(arena, " (%zu classes)", samples->n_classes) : "",
        inputs);
}
