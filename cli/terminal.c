#include "cli/terminal.h"

#include "core/text.h"
#include <string.h>

void write_plain(FILE *file, const char *text) {
    for (; *text; text++) {
        nnl_write(file, "%c", (unsigned char)*text < ' ' ? ' ' : *text);
    }
}

void print_plain(const char *text) {
    write_plain(stdout, text);
}

void print_sheet(const nnl_sheet *sheet, nnl_arena *arena) {
    size_t *widths = NNL_NEW(arena, size_t, sheet->columns);
    for (size_t i = 0; i < sheet->n_cells; i++) {
        const size_t width = nnl_text_width(sheet->cells[i].text);
        size_t *widest = &widths[i % sheet->columns];
        *widest = width > *widest ? width : *widest;
    }
    print_plain(sheet->caption);
    int owed = 0; /* spaces, which the end of a line never pays */
    for (size_t i = 0; i < sheet->n_cells; i++) {
        const nnl_sheet_cell *cell = &sheet->cells[i];
        const int room = (int)(widths[i % sheet->columns] - nnl_text_width(cell->text));
        if (i % sheet->columns == 0) {
            nnl_write(stdout, "\n");
            owed = 2;
        }
        nnl_write(stdout, "%*s", owed + (cell->is_number ? room : 0), "");
        print_plain(cell->text);
        nnl_write(stdout, "%s", cell->is_best ? "*" : "");
        owed = (cell->is_number ? 0 : room) + 2 - cell->is_best;
    }
    nnl_write(stdout, "\n\n");
}
