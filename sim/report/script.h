/* A figure as a gnuplot script. */
#ifndef NNL_SIM_REPORT_SCRIPT_H
#define NNL_SIM_REPORT_SCRIPT_H

#include "sim/report/canvas.h"
#include "sim/report/figure.h"

/* It draws STEM.svg or the like, from the data files beside it. */
void nnl_script_write(const nnl_figure *figure, nnl_canvas canvas, nnl_figure_format format,
                      FILE *file, nnl_arena *arena);

#endif
