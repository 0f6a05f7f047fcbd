/* Figures: panels of curves, one above the other, each figure drawn by a gnuplot script of its own.
 */
#ifndef NNL_SIM_REPORT_FIGURE_H
#define NNL_SIM_REPORT_FIGURE_H

#include "core/config/value.h"
#include "sim/report/folder.h"

typedef enum {
    NNL_LINE,
    NNL_STAIRS,
    NNL_DOTS,
    NNL_RINGS,
    NNL_PATH,
    NNL_SHADE,
    NNL_GUIDE,
    NNL_TARGET
} nnl_stroke;

typedef struct {
    const char *title; /* may be NULL */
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
    nnl_curve *curves;
    size_t n_curves;
} nnl_panel;

/* Heights over the plane of a figure's one panel. */
typedef struct {
    const char *file; /* x, y and height, with an empty line after each x; or NULL */
    const char *name;
    bool as_contours; /* or else in perspective, where a curve's height follows its y column */
} nnl_surface;

typedef struct {
    const char *stem; /* of its files */
    const char *caption, *x_label;
    nnl_range x_range;
    bool is_x_logarithmic, is_tall;
    nnl_surface surface;
    const double *marks; /* places on the x axis, such as the times of events */
    size_t n_marks;
    nnl_panel *panels;
    size_t n_panels;
} nnl_figure;

typedef struct {
    nnl_figure *items;
    size_t count;
} nnl_figures;

enum { NNL_MOST_FIGURE_MEGABYTES = 256 };

#define NNL_NO_RANGE ((nnl_range){INFINITY, -INFINITY})

/* The result is valid until the figure's next panel is added. */
nnl_panel *nnl_figure_panel(nnl_figure *figure, const char *name, const char *unit,
                            nnl_arena *arena);

/* Writes STEM.gp, which draws STEM.svg. */
nnl_status nnl_figure_write_script(const nnl_figure *figure, nnl_folder *folder, nnl_arena *arena,
                                   nnl_error *err);

#endif
