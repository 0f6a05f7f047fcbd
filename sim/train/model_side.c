#include "sim/train/model_side.h"

#include "core/text.h"
#include <stdlib.h>
#include <string.h>

/* The column that a name such as column3 stands for, or NNL_NONE. */
static size_t numbered_column(const char *name) {
    const size_t length = strlen(NNL_UNNAMED_COLUMN);
    const bool fits = strncmp(name, NNL_UNNAMED_COLUMN, length) == 0 &&
                      !name[length + strspn(name + length, "0123456789")];
    return fits ? strtoul(name + length, nullptr, 10) - 1 : NNL_NONE;
}

static nnl_status find_by_name(const nnl_model_side *side, const nnl_table *table, nnl_picks picks,
                               nnl_findings *findings, nnl_error *err) {
    const bool has_header = nnl_table_has_header(table);
    const bool in_order = !has_header && table->n_columns == picks.count;
    const char *names = nullptr;
    for (size_t i = 0; i < picks.count; i++) {
        const char *name = side->names[i];
        size_t *column = &picks.items[i].column;
        *column = in_order ? i : numbered_column(name);
        const bool is_found = *column < table->n_columns && !table->columns[*column].name;
        if (!is_found && !has_header) {
            return NNL_FAIL(err, NNL_IN_FILE(table->path),
                            "this has %zu columns and no header; say with --%s which are the "
                            "model's %zu %s, from %s on",
                            table->n_columns, side->kind, picks.count, side->kind, side->names[0]);
        }
        if (!is_found && nnl_table_find(table, name, NNL_IN_FILE(table->path), column,
                                        findings->arena, err) != NNL_OK) {
            nnl_error_append(err, "; the model needs it, and --%s can name its columns in order",
                             side->kind);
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
static nnl_status find_as_given(const nnl_model_side *side, const nnl_table *table,
                                const nnl_node *node, nnl_picks picks, nnl_arena *arena,
                                nnl_error *err) {
    nnl_picks given;
    NNL_TRY(nnl_picks_read(node, table, &given, arena, err));
    if (given.count != picks.count) {
        return NNL_FAIL(err, node->at, "the model has %zu %s, from %s on, and this names %zu",
                        picks.count, side->kind, side->names[0], given.count);
    }
    const nnl_names names = NNL_NAMES(given.items, given.count);
    bool by_name = true;
    for (size_t i = 0; i < picks.count; i++) {
        by_name &= nnl_find_name(names, side->names[i]) != NNL_NONE;
    }
    bool renames = false;
    for (size_t i = 0; i < picks.count; i++) {
        renames |= given.items[i].is_renamed;
    }
    if (renames && !by_name) {
        return NNL_FAIL(err, node->at,
                        "to rename, give every column the model's name for it, such as %s",
                        side->names[0]);
    }
    for (size_t i = 0; i < picks.count; i++) {
        picks.items[i] = given.items[renames ? nnl_find_name(names, side->names[i]) : i];
    }
    return NNL_OK;
}

nnl_status nnl_model_side_find(const nnl_model_side *side, const nnl_table *table,
                               const nnl_node *given, nnl_picks *picks, nnl_findings *findings,
                               nnl_error *err) {
    const size_t count = side->scaling->count;
    *picks = (nnl_picks){NNL_NEW(findings->arena, nnl_pick, count), count};
    for (size_t i = 0; i < count; i++) {
        picks->items[i].name = picks->items[i].key = side->names[i];
    }
    return given ? find_as_given(side, table, given, *picks, findings->arena, err)
                 : find_by_name(side, table, *picks, findings, err);
}

void nnl_model_side_check_range(const nnl_model_side *side, const nnl_table *table,
                                const double *values, size_t column, nnl_findings *findings) {
    const double low = side->scaling->lows[column];
    const double high = side->scaling->highs[column];
    size_t outside = 0;
    size_t first = 0;
    for (size_t row = 0; row < table->n_rows; row++) {
        if (nnl_scaling_is_outside(side->scaling, column, values[row])) {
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
                table->path, table->lines[first], side->names[column], values[first], low, high,
                outside, table->n_rows));
    }
}
