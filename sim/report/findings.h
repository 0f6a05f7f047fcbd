/* What a study found, ready to show: the terminal and the page present the same things. */
#ifndef NNL_SIM_REPORT_FINDINGS_H
#define NNL_SIM_REPORT_FINDINGS_H

#include "core/config/node.h"

typedef struct {
    const char *text;
    bool is_number, is_best;
} nnl_sheet_cell;

/* A table whose first row holds the headings. */
typedef struct {
    const char *caption;
    size_t columns;
    nnl_sheet_cell *cells;
    size_t n_cells;
    bool only_in_report;
} nnl_sheet;

typedef struct {
    const char *line;
    const char *values; /* of the names in it */
    bool holds;
} nnl_check;

typedef struct {
    const char *title, *subtitle;
    const char *command; /* these two are set with the results */
    size_t seed;
    const char *source_kind; /* "Scenario" */
    const nnl_node *source;  /* the settings, for the end of the page */
    nnl_sheet *sheets;
    size_t n_sheets;
    const char **remarks;
    size_t n_remarks;
    nnl_check *checks;
    size_t n_checks;
    bool passes; /* every check holds; or there is none, and some run finished */

    const char *json;        /* the text of results.json */
    const char *report_path; /* or nullptr */
    const char *warning;     /* why there are no figures, or nullptr */
    nnl_arena *arena;
} nnl_findings;

/* The result is valid until the next sheet is added. `headings` ends with nullptr. */
nnl_sheet *nnl_findings_sheet(nnl_findings *self, const char *caption, const char *const *headings);

void nnl_findings_remark(nnl_findings *self, const char *text);

void nnl_sheet_text(nnl_sheet *sheet, const char *text, nnl_arena *arena);

/* To four digits. A NaN shows as `otherwise`. */
void nnl_sheet_number(nnl_sheet *sheet, double value, const char *otherwise, nnl_arena *arena);

/* Marks the lowest number of a column, where there are others to beat. */
void nnl_sheet_mark_lowest(nnl_sheet *sheet, size_t column);

#endif
