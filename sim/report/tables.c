#include "sim/report/tables.h"

#include "core/text.h"
#include "sim/report/cell.h"

/* An _ between two letters or digits means nothing in Markdown. */
static void write_markdown_text(const char *text, FILE *file) {
    for (const char *c = text; *c; c++) {
        const bool is_inner = c > text && (nnl_is_letter(c[-1]) || nnl_is_digit(c[-1])) &&
                              (nnl_is_letter(c[1]) || nnl_is_digit(c[1]));
        const bool is_special = strchr("\\`*<[|$&~#", *c) || (*c == '_' && !is_inner);
        nnl_write(file, is_special ? "\\%c" : "%c", (unsigned char)*c < ' ' ? ' ' : *c);
    }
}

void nnl_sheet_write_markdown(const nnl_sheet *sheet, FILE *file) {
    for (size_t i = 0; i < sheet->n_cells; i++) {
        const char *stress = sheet->cells[i].is_best ? "**" : "";
        nnl_write(file, "| %s", stress);
        write_markdown_text(sheet->cells[i].text, file);
        nnl_write(file, (i + 1) % sheet->columns == 0 ? "%s |\n" : "%s ", stress);
        for (size_t j = 0; i + 1 == sheet->columns && j < sheet->columns; j++) {
            nnl_write(file, "|---%s%s", sheet->cells[j].is_number ? ":" : "",
                      j + 1 == sheet->columns ? "|\n" : "");
        }
    }
    nnl_write(file, "\n");
}

static void write_markdown(const nnl_findings *findings, const nnl_sheet *sheet, FILE *file) {
    if (sheet == findings->sheets) {
        nnl_write(file, "# ");
        write_markdown_text(findings->title, file);
        nnl_write(file, "\n\n");
    }
    nnl_write(file, "## ");
    write_markdown_text(sheet->caption, file);
    nnl_write(file, "\n\n");
    nnl_sheet_write_markdown(sheet, file);
}

static void write_latex(const nnl_findings *findings, const nnl_sheet *sheet, FILE *file) {
    nnl_arena *arena = findings->arena;
    nnl_write(file, "%s\\begin{table}[htbp]\n\\centering\n\\caption{%s: %s}\n\\begin{tabular}{",
              sheet == findings->sheets ? "% These need \\usepackage{booktabs}.\n" : "",
              nnl_latex_text(findings->title, arena), nnl_latex_text(sheet->caption, arena));
    for (size_t i = 0; i < sheet->n_cells && i / sheet->columns == 0; i++) {
        nnl_write(file, sheet->cells[i].is_number ? "r" : "l");
    }
    nnl_write(file, "}\n\\toprule\n");
    for (size_t i = 0; i < sheet->n_cells; i++) {
        nnl_write(file, sheet->cells[i].is_best ? "\\textbf{%s}" : "%s",
                  nnl_latex_text(sheet->cells[i].text, arena));
        nnl_write(file, (i + 1) % sheet->columns != 0 ? " & "
                        : i + 1 == sheet->columns     ? " \\\\\n\\midrule\n"
                                                      : " \\\\\n");
    }
    nnl_write(file, "\\bottomrule\n\\end{tabular}\n\\end{table}\n\n");
}

static void write_csv(const nnl_findings *findings, const nnl_sheet *sheet, FILE *file) {
    nnl_write(file, "%s%s\n", sheet == findings->sheets ? "" : "\n",
              nnl_text_cell(sheet->caption, findings->arena));
    for (size_t i = 0; i < sheet->n_cells; i++) {
        const char *text = strcmp(sheet->cells[i].text, "-") == 0 ? "" : sheet->cells[i].text;
        nnl_write(file, "%s%c", nnl_text_cell(text, findings->arena),
                  (i + 1) % sheet->columns != 0 ? ',' : '\n');
    }
}

nnl_status nnl_tables_write(const nnl_findings *findings, nnl_folder *folder, nnl_error *err) {
    static const struct {
        const char *name;
        void (*write)(const nnl_findings *findings, const nnl_sheet *sheet, FILE *file);
    } kinds[] = {
        {"tables.md", write_markdown}, {"tables.tex", write_latex}, {"tables.all.csv", write_csv}};
    for (size_t k = 0; k < NNL_COUNT(kinds); k++) {
        FILE *file = nullptr;
        NNL_TRY(nnl_folder_create(folder, kinds[k].name, &file, err));
        for (size_t i = 0; i < findings->n_sheets; i++) {
            if (!findings->sheets[i].only_in_report) {
                kinds[k].write(findings, &findings->sheets[i], file);
            }
        }
    }
    return NNL_OK;
}
