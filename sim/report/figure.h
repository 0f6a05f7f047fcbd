/* Figures: panels of curves, one above the other, each figure drawn by a gnuplot script of its own.
 */
#ifndef NNL_SIM_REPORT_FIGURE_H
#define NNL_SIM_REPORT_FIGURE_H

#include "core/config/value.h"
#include "sim/report/folder.h"

typedef enum {
    NNL_LINE,
    NNL_FINE,
    NNL_STAIRS,
    NNL_DOTS,
    NNL_RINGS,
    NNL_PATH,
    NNL_SHADE,
    NNL_BAND, /* from the y column to the next */
    NNL_GUIDE,
    NNL_MEASURED,
    NNL_TARGET
} nnl_stroke;

typedef struct {
    const char *title; /* may be nullptr */
    const char *file;
    size_t x_column, y_column; /* from 1 */
    nnl_stroke stroke;
    size_t colour; /* the controller's number */
} nnl_curve;

typedef struct {
    const char *name, *unit;
    nnl_range range;  /* of the data that must show; empty leaves it to gnuplot */
    nnl_range bounds; /* drawn as lines where they are finite */
    bool is_logarithmic;
    bool is_exact; /* the range gets no margin */
    nnl_curve *curves;
    size_t n_curves;
} nnl_panel;

typedef struct {
    nnl_range range;
    bool is_logarithmic;
} nnl_scale;

static inline nnl_scale nnl_scale_for(nnl_range range) {
    return (nnl_scale){range, range.low > 0 && range.high > 30 * range.low};
}

/* Heights over the plane of a figure's one panel. */
typedef struct {
    /* x, y and height, with an empty line after each x; or nullptr. Cells have x, y, the two edges
     * in x and the two in y, and then heights. */
    const char *file;
    const char *name;
    enum {
        NNL_PERSPECTIVE,
        NNL_CONTOURS,
        NNL_CELLS
    } view;          /* in the first, a curve's height follows its y column */
    size_t column;   /* of the cells' heights */
    nnl_scale scale; /* of their colours */
} nnl_surface;

typedef struct {
    const char *stem; /* of its files */
    const char *caption, *x_label;
    bool shows_caption; /* within the picture too */
    bool is_drawn;      /* its SVG is written already, and it has no panels */
    nnl_range x_range;
    bool is_x_logarithmic, is_tall;
    nnl_surface surface;
    const double *marks; /* places on the x axis, such as the times of events */
    size_t n_marks;
    nnl_panel *panels;
    size_t n_panels;
} nnl_figure;

/* What it takes to draw more figures from a run's traces. */
typedef struct {
    struct nnl_trace_info {
        const char *name, *title; /* its controller's, and that for a legend */
        bool is_ok, has_rows;
    } *runs;
    struct nnl_trace_signal {
        const char *name, *unit;
        nnl_range bounds;
        bool is_held; /* between samples */
    } *signals;
    const char *time_unit; /* or nullptr */
    const double *marks;
    size_t n_runs, n_signals, n_marks;
} nnl_traces;

typedef struct {
    nnl_figure *items;
    size_t count;
    nnl_traces traces; /* of no runs, unless the study is a run */
} nnl_figures;

#define NNL_ANIMATION "animation" /* its stem */

enum { NNL_MOST_FIGURE_MEGABYTES = 256 };

/* Point `index` of `count`, from one end of the range to the other. */
static inline double nnl_along(nnl_range range, size_t index, size_t count) {
    return range.low + (range.high - range.low) * (double)index / (double)(count - 1);
}

/* The result is valid until the next figure is added. */
nnl_figure *nnl_figures_add(nnl_figures *figures, const char *stem, const char *caption,
                            const char *x_label, nnl_arena *arena);

/* The result is valid until the figure's next panel is added. */
nnl_panel *nnl_figure_panel(nnl_figure *figure, const char *name, const char *unit,
                            nnl_arena *arena);

/* As #RRGGBB. */
const char *nnl_figure_colour(size_t index);

/* "x (m)". The unit may be nullptr. */
const char *nnl_axis_label(const char *name, const char *unit, nnl_arena *arena);

/* Makes the panel show this range, on a logarithmic scale if it is wide. */
void nnl_panel_fit(nnl_panel *panel, nnl_range range);

/* Opens the file STEM.dat for a curve of its first two columns, which it adds to the panel. */
nnl_status nnl_panel_curve(nnl_panel *panel, const char *stem, nnl_curve curve, nnl_folder *folder,
                           FILE **file, nnl_arena *arena, nnl_error *err);

#endif
