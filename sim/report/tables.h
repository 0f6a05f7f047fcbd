/* A study's tables, for other documents. */
#ifndef NNL_SIM_REPORT_TABLES_H
#define NNL_SIM_REPORT_TABLES_H

#include "sim/report/findings.h"
#include "sim/report/folder.h"

/* Without its caption. */
void nnl_sheet_write_markdown(const nnl_sheet *sheet, FILE *file);

/* tables.md, tables.tex and tables.all.csv, which no controller's trace can be called. */
nnl_status nnl_tables_write(const nnl_findings *findings, nnl_folder *folder, nnl_error *err);

#endif
