/* The figures of a training study. */
#ifndef NNL_SIM_TRAIN_FIGURES_FIGURES_H
#define NNL_SIM_TRAIN_FIGURES_FIGURES_H

#include "sim/train/train.h"

/* Adds those that suit the best run and its model. */
nnl_status nnl_train_illustrate(nnl_train_study *study, const nnl_model *model, nnl_error *err);

/* The rest is for the files of this folder. */

typedef struct {
    nnl_train_study *study;
    const nnl_model *model;
    nnl_samples shown; /* rows of the data, few enough to draw */
    double *x, *y, *work;
    nnl_arena *arena;
} nnl_easel;

/* The result is valid until the next figure is added. */
nnl_figure *nnl_easel_figure(const nnl_easel *easel, const char *stem, const char *caption,
                             const char *x_label);

/* Opens the file STEM.dat for a curve of its first two columns, which it adds to the panel. */
nnl_status nnl_easel_curve(const nnl_easel *easel, nnl_panel *panel, const char *stem,
                           nnl_curve curve, FILE **file, nnl_error *err);

/* From easel->x to easel->y. */
void nnl_easel_evaluate(const nnl_easel *easel);

/* Point `index` of `count`, from one end of the range to the other. */
static inline double nnl_along(nnl_range range, size_t index, size_t count) {
    return range.low + (range.high - range.low) * (double)index / (double)(count - 1);
}

nnl_status nnl_draw_learning(const nnl_easel *easel, nnl_error *err);
nnl_status nnl_draw_fit(const nnl_easel *easel, nnl_error *err);
nnl_status nnl_draw_centres(const nnl_easel *easel, nnl_error *err);
nnl_status nnl_draw_error_surface(const nnl_easel *easel, nnl_error *err);

#endif
