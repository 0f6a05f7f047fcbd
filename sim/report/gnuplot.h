/* Drawing figures with gnuplot. */
#ifndef NNL_SIM_REPORT_GNUPLOT_H
#define NNL_SIM_REPORT_GNUPLOT_H

#include "sim/report/canvas.h"
#include "sim/report/figure.h"

/* Into the folder, from data files in its staging folder. If figures are missing, `warning` says
 * why. */
nnl_status nnl_gnuplot_draw(nnl_figures figures, nnl_canvas canvas, nnl_folder *folder,
                            const char **warning, nnl_arena *arena, nnl_error *err);

#endif
