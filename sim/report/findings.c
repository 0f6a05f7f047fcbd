#include "sim/report/findings.h"

#include "core/text.h"
#include <math.h>

nnl_sheet *nnl_findings_sheet(nnl_findings *self, const char *caption,
                              const char *const *headings) {
    nnl_sheet *sheet = NNL_PUSH(self->arena, nnl_sheet, self->sheets, self->n_sheets);
    sheet->caption = caption;
    for (; headings[sheet->columns]; sheet->columns++) {
        nnl_sheet_text(sheet, headings[sheet->columns], self->arena);
    }
    return sheet;
}

void nnl_findings_remark(nnl_findings *self, const char *text) {
    *NNL_PUSH(self->arena, const char *, self->remarks, self->n_remarks) = text;
}

void nnl_sheet_text(nnl_sheet *sheet, const char *text, nnl_arena *arena) {
    NNL_PUSH(arena, nnl_sheet_cell, sheet->cells, sheet->n_cells)->text = text;
}

void nnl_sheet_number(nnl_sheet *sheet, double value, const char *otherwise, nnl_arena *arena) {
    const bool is_count = value == floor(value) && fabs(value) < 1e9;
    nnl_sheet_text(sheet,
                   isnan(value) ? otherwise : nnl_format(arena, is_count ? "%.0f" : "%.4g", value),
                   arena);
    sheet->cells[sheet->n_cells - 1].is_number = true;
    sheet->cells[(sheet->n_cells - 1) % sheet->columns].is_number = true;
}

void nnl_sheet_mark_lowest(nnl_sheet *sheet, size_t column) {
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = sheet->columns + column; i < sheet->n_cells; i += sheet->columns) {
            double value = 0;
            if (nnl_is_number(sheet->cells[i].text, &value)) {
                lowest = fmin(lowest, value);
                highest = fmax(highest, value);
                sheet->cells[i].is_best = value == lowest && value < highest;
            }
        }
    }
}
