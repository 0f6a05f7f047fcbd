/* report.html: one page that needs no other file. */
#ifndef NNL_SIM_REPORT_PAGE_H
#define NNL_SIM_REPORT_PAGE_H

#include "sim/report/figure.h"
#include "sim/report/findings.h"

/* Embeds those of the figures that have been drawn in `folder`. */
void nnl_page_write(FILE *file, const nnl_findings *findings, nnl_figures figures, double width,
                    const char *folder);

#endif
