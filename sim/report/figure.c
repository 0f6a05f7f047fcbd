#include "sim/report/figure.h"

#include "core/text.h"

nnl_figure *nnl_figures_add(nnl_figures *figures, const char *stem, const char *caption,
                            const char *x_label, nnl_arena *arena) {
    nnl_figure *figure = NNL_PUSH(arena, nnl_figure, figures->items, figures->count);
    *figure =
        (nnl_figure){.stem = stem, .caption = caption, .x_label = x_label, .x_range = NNL_NO_RANGE};
    return figure;
}

nnl_panel *nnl_figure_panel(nnl_figure *figure, const char *name, const char *unit,
                            nnl_arena *arena) {
    nnl_panel *panel = NNL_PUSH(arena, nnl_panel, figure->panels, figure->n_panels);
    *panel = (nnl_panel){.name = name, .unit = unit, .range = NNL_NO_RANGE, .bounds = NNL_NO_RANGE};
    return panel;
}

void nnl_panel_fit(nnl_panel *panel, nnl_range range) {
    panel->is_logarithmic = nnl_scale_for(range).is_logarithmic;
    panel->range = panel->is_logarithmic ? NNL_NO_RANGE : range;
}

nnl_status nnl_panel_curve(nnl_panel *panel, const char *stem, nnl_curve curve, nnl_folder *folder,
                           FILE **file, nnl_arena *arena, nnl_error *err) {
    curve.file = nnl_format(arena, "%s.dat", stem);
    curve.x_column = 1;
    curve.y_column = 2;
    *NNL_PUSH(arena, nnl_curve, panel->curves, panel->n_curves) = curve;
    return nnl_folder_create(folder, curve.file, file, err);
}

const char *nnl_axis_label(const char *name, const char *unit, nnl_arena *arena) {
    return unit && *unit ? nnl_format(arena, "%s (%s)", name, unit) : name;
}

/* After Okabe and Ito's, which colour-blind readers can tell apart. */
const char *nnl_figure_colour(size_t index) {
    static const char *const colours[] = {"#0072B2", "#D55E00", "#009E73", "#CC79A7",
                                          "#E69F00", "#56B4E9", "#7F7F00", "#662255"};
    return colours[index % NNL_COUNT(colours)];
}
