#include "sim/report/cell.h"

#include "core/text.h"
#include <csv.h>
#include <string.h>

const char *nnl_text_cell(const char *text, nnl_arena *arena) {
    double number = 0;
    const char start = text[strspn(text, " ")];
    if (start && strchr("=+-@\t\r", start) && !nnl_is_number(text, &number)) {
        text = nnl_format(arena, "'%s", text);
    }
    if (!strpbrk(text, ",;\"\t\r\n")) {
        return text;
    }
    const size_t size = csv_write(nullptr, 0, text, strlen(text));
    char *quoted = NNL_NEW(arena, char, size + 1);
    csv_write(quoted, size, text, strlen(text));
    return quoted;
}

void nnl_csv_write(const char *const *headings, double *const *columns, size_t n_columns,
                   size_t rows, FILE *file, nnl_arena *arena) {
    for (size_t i = 0; i < n_columns; i++) {
        nnl_write(file, "%s%c", nnl_text_cell(headings[i], arena), i + 1 < n_columns ? ',' : '\n');
    }
    char *line = NNL_NEW(arena, char, (n_columns + 1) * NNL_NUMBER_SIZE);
    for (size_t row = 0; row < rows && !ferror_unlocked(file); row++) {
        char *end = line;
        for (size_t i = 0; i < n_columns; i++) {
            end += nnl_print_exact(end, columns[i][row]);
            *end++ = i + 1 < n_columns ? ',' : '\n';
        }
        (void)fwrite_unlocked(line, 1, (size_t)(end - line), file);
    }
}
