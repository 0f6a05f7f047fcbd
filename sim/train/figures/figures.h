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

/* nnl_figures_add() and nnl_panel_curve(), for the study. */
nnl_figure *nnl_easel_figure(const nnl_easel *easel, const char *stem, const char *caption,
                             const char *x_label);
nnl_status nnl_easel_curve(const nnl_easel *easel, nnl_panel *panel, const char *stem,
                           nnl_curve curve, FILE **file, nnl_error *err);

/* From easel->x to easel->y. */
void nnl_easel_evaluate(const nnl_easel *easel);

nnl_status nnl_draw_learning(const nnl_easel *easel, nnl_error *err);
nnl_status nnl_draw_fit(const nnl_easel *easel, nnl_error *err);
nnl_status nnl_draw_centres(const nnl_easel *easel, nnl_error *err);
nnl_status nnl_draw_error_surface(const nnl_easel *easel, nnl_error *err);

#endif
