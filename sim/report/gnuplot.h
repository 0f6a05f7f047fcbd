/* Running gnuplot, without a shell. */
#ifndef NNL_SIM_REPORT_GNUPLOT_H
#define NNL_SIM_REPORT_GNUPLOT_H

#include "sim/report/figure.h"

/* Draws the figures whose scripts are in `folder`. Returns nullptr, or what went wrong; no
 * half-drawn figure is then left. */
const char *nnl_gnuplot_draw(nnl_figures figures, const char *folder, nnl_arena *arena);

#endif
