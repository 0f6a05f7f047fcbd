#include "sim/report/page.h"

#include "core/config/emit.h"
#include "core/file.h"
#include "core/text.h"
#include "core/version.h"
#include <string.h>

static const char style[] =
    "body{font:15px/1.5 system-ui,sans-serif;color:#222;background:#fff;max-width:920px;"
    "margin:2em auto;padding:0 1em}\n"
    "h1{margin-bottom:0}h2{font-size:1.1em;margin:1.8em 0 .4em}.quiet{color:#666;margin-top:0}\n"
    "table{border-collapse:collapse;display:block;overflow-x:auto;font-variant-numeric:tabular-"
    "nums}\n"
    "th,td{padding:.25em .7em;border-bottom:1px solid #ddd;text-align:left;vertical-align:top}\n"
    ".number{text-align:right;white-space:nowrap}.best{font-weight:700}\n"
    ".holds{color:#006b4d}.fails{color:#b00020;font-weight:700}img{width:100%}\n"
    "pre{background:#f5f5f5;padding:1em;overflow-x:auto}\n";

static void write_text(FILE *file, const char *text) {
    for (; *text; text++) {
        nnl_write(file, strchr("<>&\"'", *text) ? "&#%d;" : "%c", *text);
    }
}

static void write_element(FILE *file, const char *tag, const char *class, const char *text) {
    nnl_write(file, "<%s", tag);
    if (class) {
        nnl_write(file, " class=\"%s\"", class);
    }
    nnl_write(file, ">");
    write_text(file, text);
    nnl_write(file, "</%s>", tag);
}

static void write_sheet(FILE *file, const nnl_sheet *sheet) {
    write_element(file, "h2", nullptr, sheet->caption);
    nnl_write(file, "\n<table>");
    for (size_t i = 0; i < sheet->n_cells; i++) {
        const nnl_sheet_cell *cell = &sheet->cells[i];
        nnl_write(file, "%s", i % sheet->columns == 0 ? "\n<tr>" : "");
        write_element(file, i < sheet->columns ? "th" : "td",
                      cell->is_best     ? "number best"
                      : cell->is_number ? "number"
                                        : nullptr,
                      cell->text);
    }
    nnl_write(file, "\n</table>\n");
}

static void write_sheets(FILE *file, const nnl_findings *findings, bool only_in_report) {
    for (size_t i = 0; i < findings->n_sheets; i++) {
        if (findings->sheets[i].only_in_report == only_in_report) {
            write_sheet(file, &findings->sheets[i]);
        }
    }
}

static void write_checks(FILE *file, const nnl_findings *findings) {
    nnl_write(file, "<h2>Requirements</h2>\n<table>\n");
    for (size_t i = 0; i < findings->n_checks; i++) {
        const nnl_check *check = &findings->checks[i];
        const char *verdict = check->holds ? "holds" : "fails";
        nnl_write(file, "<tr>");
        write_element(file, "td", verdict, verdict);
        write_element(file, "td", nullptr, check->line);
        write_element(file, "td", "quiet", check->values);
        nnl_write(file, "\n");
    }
    nnl_write(file, "</table>\n");
}

/* As an image, an SVG can run no script, and its names cannot clash with another's. */
static void write_figure(FILE *file, const nnl_figure *figure, const char *folder,
                         nnl_arena *arena) {
    nnl_bytes svg;
    nnl_error unused;
    if (nnl_file_read(nnl_format(arena, "%s/%s.svg", folder, figure->stem),
                      NNL_MOST_FIGURE_MEGABYTES, &svg, arena, &unused) != NNL_OK) {
        return;
    }
    write_element(file, "h2", nullptr, figure->caption);
    nnl_write(file, "\n<img alt=\"");
    write_text(file, figure->caption);
    nnl_write(file, "\" src=\"data:image/svg+xml;charset=utf-8,");
    for (const char *rest = svg.data; *rest;) {
        const size_t plain = strcspn(rest, "\"#%&<>\t\r\n");
        (void)fwrite(rest, 1, plain, file);
        rest += plain;
        if (*rest) {
            nnl_write(file, "%%%02X", (unsigned char)*rest++);
        }
    }
    nnl_write(file, "\">\n");
}

void nnl_page_write(FILE *file, const nnl_findings *findings, nnl_figures figures,
                    const char *folder) {
    nnl_write(file, "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width\">\n");
    write_element(file, "title", nullptr, findings->title);
    nnl_write(file, "\n<style>\n%s</style>\n", style);
    write_element(file, "h1", nullptr, findings->title);
    write_element(file, "p", "quiet", findings->subtitle);
    write_sheets(file, findings, false);
    for (size_t i = 0; i < findings->n_remarks; i++) {
        write_element(file, "p", nullptr, findings->remarks[i]);
    }
    if (findings->n_checks > 0) {
        write_checks(file, findings);
    }
    if (findings->warning) {
        write_element(file, "p", "fails", findings->warning);
    }
    for (size_t i = 0; i < figures.count; i++) {
        write_figure(file, &figures.items[i], folder, findings->arena);
    }
    write_sheets(file, findings, true);
    nnl_write(file, "<h2>%s, as nnloop " NNL_VERSION " ran it</h2>\n", findings->source_kind);
    write_element(file, "pre", nullptr, nnl_yaml_text(findings->source, false, findings->arena));
    nnl_write(file, "\n</html>\n");
}
