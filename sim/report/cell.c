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
    const size_t size = csv_write(NULL, 0, text, strlen(text));
    char *quoted = NNL_NEW(arena, char, size + 1);
    csv_write(quoted, size, text, strlen(text));
    return quoted;
}
