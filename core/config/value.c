#include "core/config/value.h"

#include "core/expr/parse.h"
#include "core/text.h"
#include <string.h>

const char *nnl_range_text(nnl_range range, nnl_arena *arena) {
    if (range.high < DBL_MAX) {
        return range.low == DBL_MIN
                   ? nnl_format(arena, "above 0 and at most %.12g", range.high)
                   : nnl_format(arena, "from %.12g to %.12g", range.low, range.high);
    }
    if (range.low == DBL_MIN) {
        return "above 0";
    }
    return range.low > -DBL_MAX ? nnl_format(arena, "at least %.12g", range.low) : "a number";
}

static bool is_infinity(const char *text, double *value) {
    *value = *text == '-' ? -INFINITY : INFINITY;
    text += *text == '-' || *text == '+';
    text += *text == '.';
    return nnl_same_word(text, "inf");
}

nnl_status nnl_read_real(const nnl_node *node, const char *what, nnl_range range, double *value,
                         nnl_arena *arena, nnl_error *err) {
    if (node->kind != NNL_SCALAR) {
        return NNL_FAIL(err, node->at, "%s takes one number here", what);
    }
    if (!nnl_is_number(node->text, value) && !is_infinity(node->text, value)) {
        NNL_TRY(nnl_parse_constant(node, what, value, arena, err));
    }
    if (*value >= range.low && *value <= range.high) {
        return NNL_OK;
    }
    return NNL_FAIL(err, node->at, "%s must be %s, not %.40s", what,
                    isfinite(*value) ? nnl_range_text(range, arena) : "a finite number",
                    node->text);
}

nnl_status nnl_read_whole(const nnl_node *node, const char *what, nnl_range range, size_t *value,
                          nnl_arena *arena, nnl_error *err) {
    double real = 0;
    NNL_TRY(nnl_read_real(node, what, range, &real, arena, err));
    if (real != floor(real)) {
        return NNL_FAIL(err, node->at, "%s must be a whole number, not %.40s", what, node->text);
    }
    *value = (size_t)real;
    return NNL_OK;
}

nnl_status nnl_read_flag(const nnl_node *node, const char *what, bool *value, nnl_error *err) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    const size_t index = node->kind == NNL_SCALAR
                             ? nnl_find_word(NNL_NAMES(words, NNL_COUNT(words)), node->text)
                             : NNL_NONE;
    if (index == NNL_NONE) {
        return NNL_FAIL(err, node->at, "%s takes true or false", what);
    }
    *value = index % 2 == 1;
    return NNL_OK;
}

nnl_status nnl_read_text(const nnl_node *node, const char *what, const char **text,
                         nnl_error *err) {
    if (node->kind != NNL_SCALAR) {
        return NNL_FAIL(err, node->at,
                        "%s takes plain text here; quote it if it starts with [ or {", what);
    }
    *text = node->text;
    return NNL_OK;
}

/* As an expression, MATLAB's [1 -0.5] would quietly be the one number 0.5. */
static bool is_spaced_row(const char *text) {
    size_t numbers = 0;
    for (const char *end = text; *text; text = end + strspn(end, " ;"), numbers++) {
        nnl_scan_number(text, &end);
        if (end == text || (*end && *end != ' ' && *end != ';')) {
            return false;
        }
    }
    return numbers > 1;
}

nnl_status nnl_check_list_item(const nnl_node *item, const char *what, nnl_error *err) {
    if (item->kind != NNL_SCALAR) {
        return NNL_FAIL(err, item->at, "%s takes a number here", what);
    }
    if (is_spaced_row(item->text)) {
        return NNL_FAIL(err, item->at,
                        "put commas between the numbers of %s, as in [1, -2], and write a matrix "
                        "as [[1, 2], [3, 4]]",
                        what);
    }
    return NNL_OK;
}

nnl_status nnl_read_vector(const nnl_node *node, const char *what, nnl_range range,
                           nnl_vector *vector, nnl_arena *arena, nnl_error *err) {
    vector->count = nnl_node_length(node);
    vector->values = NNL_NEW(arena, double, vector->count);
    if (vector->count == 0) {
        return NNL_FAIL(err, node->at, "%s needs at least one number", what);
    }
    for (size_t i = 0; i < vector->count; i++) {
        const nnl_node *item = nnl_node_item(node, i);
        NNL_TRY(nnl_check_list_item(item, what, err));
        NNL_TRY(nnl_read_real(item, what, range, &vector->values[i], arena, err));
    }
    return NNL_OK;
}

nnl_status nnl_read_matrix(const nnl_node *node, const char *what, nnl_matrix *matrix,
                           nnl_arena *arena, nnl_error *err) {
    const bool has_rows = nnl_node_length(node) > 0 && nnl_node_item(node, 0)->kind == NNL_LIST;
    const size_t rows = has_rows ? node->count : 1;
    for (size_t i = 0; i < rows; i++) {
        const nnl_node *item = has_rows ? nnl_node_item(node, i) : node;
        nnl_vector row;
        NNL_TRY(nnl_read_vector(item, what, (nnl_range)NNL_ANY, &row, arena, err));
        if (i == 0) {
            *matrix = nnl_matrix_new(rows, row.count, arena);
        } else if (row.count != matrix->columns) {
            return NNL_FAIL(err, item->at, "row %zu of %s has %zu numbers, but row 1 has %zu",
                            i + 1, what, row.count, matrix->columns);
        }
        memcpy(nnl_row(*matrix, i), row.values, row.count * sizeof *row.values);
    }
    return NNL_OK;
}

nnl_status nnl_read_interval(const nnl_node *node, const char *what, nnl_range *interval,
                             nnl_arena *arena, nnl_error *err) {
    nnl_vector ends;
    NNL_TRY(nnl_read_vector(node, what, (nnl_range)NNL_ANY_OR_INFINITE, &ends, arena, err));
    if (ends.count != 2 || ends.values[0] >= ends.values[1]) {
        return NNL_FAIL(err, node->at, "%s takes [low, high], with low below high", what);
    }
    *interval = (nnl_range){ends.values[0], ends.values[1]};
    return NNL_OK;
}

nnl_status nnl_read_selection(const nnl_node *node, const char *what, nnl_names names,
                              size_t **indices, size_t *count, nnl_arena *arena, nnl_error *err) {
    *count = nnl_node_length(node);
    *indices = NNL_NEW(arena, size_t, *count);
    bool *seen = NNL_NEW(arena, bool, names.count);
    for (size_t i = 0; i < *count; i++) {
        const nnl_node *item = nnl_node_item(node, i);
        if (item->kind != NNL_SCALAR) {
            return NNL_FAIL(err, item->at, "%s takes a list of names, as in [a, b]", what);
        }
        const size_t index = nnl_find_name(names, item->text);
        if (index == NNL_NONE) {
            return NNL_FAIL_UNKNOWN(err, item->at, nnl_format(arena, "name in %s", what),
                                    item->text, names);
        }
        if (seen[index]) {
            return NNL_FAIL(err, item->at, "%s lists '%s' twice; keep one", what, item->text);
        }
        seen[index] = true;
        (*indices)[i] = index;
    }
    return NNL_OK;
}

static nnl_status each_by_name(const nnl_node *map, const char *what, nnl_names names,
                               const nnl_node **each, nnl_arena *arena, nnl_error *err) {
    for (size_t i = 0; i < map->count; i++) {
        const nnl_entry *entry = &map->entries[i];
        const size_t index = nnl_find_name(names, entry->key);
        if (index == NNL_NONE) {
            return NNL_FAIL_UNKNOWN(err, entry->at, nnl_format(arena, "name in %s", what),
                                    entry->key, names);
        }
        each[index] = entry->value->kind == NNL_EMPTY ? nullptr : entry->value;
    }
    return NNL_OK;
}

static bool is_one_value(const nnl_node *map, nnl_names names) {
    return (nnl_node_get(map, "type") && nnl_find_name(names, "type") == NNL_NONE) ||
           (nnl_node_get(map, "den") && nnl_find_name(names, "den") == NNL_NONE);
}

nnl_status nnl_read_each(const nnl_node *node, const char *what, nnl_names names,
                         const nnl_node ***each, nnl_arena *arena, nnl_error *err) {
    *each = NNL_NEW(arena, const nnl_node *, names.count);
    if (!node) {
        return NNL_OK;
    }
    if (node->kind == NNL_MAP && !is_one_value(node, names)) {
        return each_by_name(node, what, names, *each, arena, err);
    }
    const bool in_order = node->kind == NNL_LIST;
    size_t used = 0;
    for (size_t i = 0; i < names.count; i++) {
        if (nnl_name_at(names, i)) {
            (*each)[i] = in_order && used < node->count ? node->entries[used].value : node;
            used++;
        }
    }
    if (in_order && used != node->count) {
        return NNL_FAIL(err, node->at,
                        "%s lists %zu values for %zu signals; give one value, or a map by name",
                        what, node->count, used);
    }
    return NNL_OK;
}

nnl_status nnl_read_each_real(const nnl_node *node, const char *what, nnl_names names,
                              nnl_range range, double *values, nnl_arena *arena, nnl_error *err) {
    const nnl_node **each = nullptr;
    NNL_TRY(nnl_read_each(node, what, names, &each, arena, err));
    for (size_t i = 0; i < names.count; i++) {
        if (each[i]) {
            const char *label = node->kind == NNL_MAP
                                    ? nnl_format(arena, "%s.%s", what, nnl_name_at(names, i))
                                    : what;
            NNL_TRY(nnl_read_real(each[i], label, range, &values[i], arena, err));
        }
    }
    return NNL_OK;
}
