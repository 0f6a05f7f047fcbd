#include "core/table/rows.h"

#include "core/names.h"
#include "core/text.h"
#include <csv.h>
#include <string.h>

enum { CELL_SIZE = 128 }; /* longer text is cut */

typedef struct {
    struct csv_parser parser;
    nnl_cell *cells;
    char **texts; /* room for each cell's */
    size_t n_cells, n_texts;
    nnl_arena *arena;
    size_t count, filled;
    int line;
    bool skips_empty, goes_on;
    nnl_row_visitor visit;
    void *context;
} splitter;

static bool is_number_with_comma(char *text, double *value) {
    char *comma = strchr(text, ',');
    if (!comma || strchr(text, '.')) {
        return false;
    }
    *comma = '.';
    const bool is_number = nnl_is_number(text, value);
    *comma = ',';
    return is_number;
}

static nnl_cell classify(char *text) {
    static const char *const gaps[] = {"", "nan", "-nan", "na", "n/a", "#n/a", "null"};
    if (strncmp(text, "−", strlen("−")) == 0) { /* a typeset minus */
        text += strlen("−") - 1;
        *text = '-';
    }
    nnl_cell cell = {.kind = NNL_CELL_NUMBER, .text = text};
    if (nnl_is_number(text, &cell.value)) {
        cell.decimal_mark = strchr(text, '.') ? '.' : '\0';
    } else if (is_number_with_comma(text, &cell.value)) {
        cell.decimal_mark = ',';
    } else {
        const bool is_gap = nnl_find_word(NNL_NAMES(gaps, NNL_COUNT(gaps)), text) != NNL_NONE;
        cell.kind = is_gap ? NNL_CELL_EMPTY : NNL_CELL_TEXT;
    }
    return cell;
}

static void on_cell(void *data, size_t length, void *context) {
    splitter *self = context;
    const char *source = length > 0 ? data : "";
    for (; length > 0 && *source == ' '; length--) {
        source++;
    }
    /* The Arduino serial monitor puts "12:00:00.000 -> " before each line. */
    const size_t stamp = strlen("12:00:00.000");
    const size_t prefix = stamp + strlen(" -> ");
    if (self->count == 0 && length >= prefix && source[2] == ':' &&
        memcmp(source + stamp, " -> ", prefix - stamp) == 0) {
        on_cell((void *)source, stamp, self);
        source += prefix;
        length -= prefix;
    }
    while (length > 0 && source[length - 1] == ' ') {
        length--;
    }
    if ((length == 0 && self->skips_empty) || self->count > NNL_MOST_COLUMNS) {
        return;
    }
    if (self->count == self->n_cells) {
        (void)NNL_PUSH(self->arena, nnl_cell, self->cells, self->n_cells);
        *NNL_PUSH(self->arena, char *, self->texts, self->n_texts) =
            NNL_NEW(self->arena, char, CELL_SIZE);
    }
    char *text = self->texts[self->count];
    length = length < CELL_SIZE ? length : CELL_SIZE - 1;
    memcpy(text, source, length);
    text[length] = '\0';
    self->cells[self->count++] = classify(text);
    self->filled = length > 0 ? self->count : self->filled;
}

static void on_row_end(int terminator, void *context) {
    splitter *self = context;
    (void)terminator;
    if (self->filled > 0 && self->goes_on) {
        self->goes_on =
            self->visit(self->context, &(nnl_cells){self->cells, self->filled, self->line});
    }
    self->count = self->filled = 0;
}

static void release_parser(void *parser) {
    csv_free(parser);
}

void nnl_rows_visit(const char *text, size_t size, char separator, nnl_row_visitor visit,
                    void *context, nnl_arena *arena) {
    splitter *self = NNL_NEW(arena, splitter, 1);
    self->skips_empty = separator == ' ';
    self->goes_on = true;
    self->arena = arena;
    self->visit = visit;
    self->context = context;
    csv_init(&self->parser, 0);
    nnl_own(arena, &self->parser, release_parser);
    csv_set_delim(&self->parser, (unsigned char)separator);
    for (const char *end = text + size; text < end && self->goes_on;) {
        size_t length = strcspn(text, "\r\n");
        length += text[length] == '\r' && text[length + 1] == '\n';
        length += text + length < end;
        self->line++;
        if (csv_parse(&self->parser, text, length, on_cell, on_row_end, self) != length) {
            nnl_own(arena, nullptr, release_parser); /* a lenient parser fails only for memory */
        }
        text += length;
    }
    csv_fini(&self->parser, on_cell, on_row_end, self);
}
