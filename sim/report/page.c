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

typedef struct {
    FILE *file;
    nnl_arena *arena;
} page;

static void write_element(const page *self, const char *tag, const char *class, const char *text) {
    nnl_write(self->file, "<%s%s>%s</%s>", tag,
              class ? nnl_format(self->arena, " class=\"%s\"", class) : "",
              nnl_markup_text(text, self->arena), tag);
}

static void write_sheet(const page *self, const nnl_sheet *sheet) {
    FILE *file = self->file;
    write_element(self, "h2", nullptr, sheet->caption);
    nnl_write(file, "\n<table>");
    for (size_t i = 0; i < sheet->n_cells; i++) {
        const nnl_sheet_cell *cell = &sheet->cells[i];
        nnl_write(file, "%s", i % sheet->columns == 0 ? "\n<tr>" : "");
        write_element(self, i < sheet->columns ? "th" : "td",
                      cell->is_best     ? "number best"
                      : cell->is_number ? "number"
                                        : nullptr,
                      cell->text);
    }
    nnl_write(file, "\n</table>\n");
}

static void write_sheets(const page *self, const nnl_findings *findings, bool only_in_report) {
    for (size_t i = 0; i < findings->n_sheets; i++) {
        if (findings->sheets[i].only_in_report == only_in_report) {
            write_sheet(self, &findings->sheets[i]);
        }
    }
}

static void write_checks(const page *self, const nnl_findings *findings) {
    FILE *file = self->file;
    nnl_write(file, "<h2>Requirements</h2>\n<table>\n");
    for (size_t i = 0; i < findings->n_checks; i++) {
        const nnl_check *check = &findings->checks[i];
        const char *verdict = check->holds ? "holds" : "fails";
        nnl_write(file, "<tr>");
        write_element(self, "td", verdict, verdict);
        write_element(self, "td", nullptr, check->line);
        write_element(self, "td", "quiet", check->values);
        nnl_write(file, "\n");
    }
    nnl_write(file, "</table>\n");
}

/* As an image, an SVG can run no script, and its names cannot clash with another's. */
static void write_figure(const page *self, const nnl_figure *figure, const char *folder) {
    FILE *file = self->file;
    nnl_arena *arena = self->arena;
    nnl_bytes svg;
    nnl_error unused;
    if (nnl_file_read(nnl_format(arena, "%s/%s.svg", folder, figure->stem),
                      NNL_MOST_FIGURE_MEGABYTES, &svg, arena, &unused) != NNL_OK) {
        return;
    }
    write_element(self, "h2", nullptr, figure->caption);
    nnl_write(file, "\n<img alt=\"%s\" src=\"data:image/svg+xml;charset=utf-8,",
              nnl_markup_text(figure->caption, arena));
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

void nnl_page_write(FILE *file, const nnl_findings *findings, nnl_figures figures, double width,
                    const char *folder) {
    const page *self = &(page){file, findings->arena};
    nnl_write(file, "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width\">\n");
    write_element(self, "title", nullptr, findings->title);
    nnl_write(file, "\n<style>\n%simg{max-width:%.0fpx}\n</style>\n", style, 1.25 * width);
    write_element(self, "h1", nullptr, findings->title);
    write_element(self, "p", "quiet", findings->subtitle);
    write_sheets(self, findings, false);
    for (size_t i = 0; i < findings->n_remarks; i++) {
        write_element(self, "p", nullptr, findings->remarks[i]);
    }
    if (findings->n_checks > 0) {
        write_checks(self, findings);
    }
    if (findings->warning) {
        write_element(self, "p", "fails", findings->warning);
    }
    for (size_t i = 0; i < figures.count; i++) {
        write_figure(self, &figures.items[i], folder);
    }
    write_sheets(self, findings, true);
    nnl_write(file, "<h2>%s, as nnloop " NNL_VERSION " ran it</h2>\n", findings->source_kind);
    write_element(self, "pre", nullptr, nnl_yaml_text(findings->source, false, findings->arena));
    nnl_write(file, "\n</html>\n");
}
