/* The size and the file formats of figures. Lengths are in units of a 13th of the font's size. */
#ifndef NNL_SIM_REPORT_CANVAS_H
#define NNL_SIM_REPORT_CANVAS_H

#include "core/arena.h"
#include <stdio.h>

typedef enum { NNL_SVG, NNL_PNG, NNL_PDF, NNL_TIKZ } nnl_figure_format;
enum { NNL_FIGURE_FORMATS = NNL_TIKZ + 1, NNL_SCREEN_WIDTH = 900 };

/* Also their files' endings. */
extern const char *const nnl_figure_format_names[NNL_FIGURE_FORMATS];

typedef struct {
    unsigned formats;   /* a bit for each */
    double millimetres; /* across; 0 for a screen */
} nnl_canvas;

double nnl_canvas_width(nnl_canvas self);

/* gnuplot's `set terminal`. */
void nnl_canvas_write_terminal(nnl_canvas self, nnl_figure_format format, double height,
                               FILE *file);

/* gnuplot reports success on a full disk. This tells whether a figure has its end. */
bool nnl_figure_is_whole(const char *path, nnl_figure_format format);

#endif
