/* The `plots` block: how figures are drawn, and which more to draw from a run's traces. */
#ifndef NNL_SIM_REPORT_PLOTS_H
#define NNL_SIM_REPORT_PLOTS_H

#include "core/config/param.h"
#include "sim/report/canvas.h"
#include "sim/report/figure.h"

extern const nnl_param nnl_plots_params[], nnl_plot_params[];

/* One of the user's figures. Signals and runs are indices into the nnl_traces. */
typedef struct {
    const char *name, *title;
    size_t x; /* NNL_NONE for time */
    size_t *signals, *runs;
    size_t n_signals, n_runs;
    nnl_range time;
    nnl_range *ranges; /* for each signal of the traces; empty where the data decides */
} nnl_plot;

typedef struct {
    nnl_canvas canvas;
    nnl_plot *figures;
    size_t n_figures;
} nnl_plots;

/* From the settings of a whole scenario or study. It leaves `figures` unread if there are no runs.
 */
nnl_status nnl_plots_read(const nnl_node *root, const nnl_traces *traces, nnl_plots *plots,
                          nnl_arena *arena, nnl_error *err);

/* Adds those figures, from each run's NAME.csv in the folder `source`. One replaces any of the same
 * name. */
nnl_status nnl_plots_draw(const nnl_plots *plots, const char *source, nnl_figures *figures,
                          nnl_folder *folder, nnl_arena *arena, nnl_error *err);

#endif
