/* The learning curves that designs left: their summary in results.json, and their figures. */
#include "core/text.h"
#include "sim/report/json.h"
#include "sim/run/run.h"
#include <string.h>

static nnl_range range_of(const nnl_learning_curve *curve) {
    nnl_range range = NNL_NO_RANGE;
    for (size_t i = 0; i < curve->n_points; i++) {
        const double y = curve->points[i].y;
        if (isfinite(y)) {
            range = nnl_range_with(range, y);
        }
    }
    return range;
}

void nnl_run_summarise_training(json_t *json, const nnl_controller *controller) {
    for (size_t i = 0; i < controller->n_curves; i++) {
        const nnl_learning_curve *curve = &controller->curves[i];
        const nnl_learning_point last = curve->points[curve->n_points - 1];
        const nnl_range range = range_of(curve);
        json_t *summary = nnl_json_child(nnl_json_child(json, "training"), curve->name);
        nnl_json_set_real(summary, curve->axis, last.x);
        nnl_json_set_real(summary, "first", curve->points[0].y);
        nnl_json_set_real(summary, "last", last.y);
        nnl_json_set_real(summary, "min", range.low);
        nnl_json_set_real(summary, "max", range.high);
    }
}

static nnl_status add_panel(nnl_study *study, nnl_figure *figure, const nnl_learning_curve *curve,
                            size_t colour, nnl_error *err) {
    nnl_arena *arena = study->arena;
    nnl_panel *panel = nnl_figure_panel(figure, curve->name, curve->unit, arena);
    const nnl_range range = range_of(curve);
    panel->is_logarithmic = curve->is_logarithmic && range.low > 0 && range.low < range.high;
    panel->range = panel->is_logarithmic ? NNL_NO_RANGE : range;
    const bool is_dotted = curve->is_scattered || curve->n_points == 1;
    FILE *file = nullptr;
    NNL_TRY(
        nnl_panel_curve(panel, nnl_format(arena, "%s.%zu", figure->stem, figure->n_panels),
                        (nnl_curve){.stroke = is_dotted ? NNL_DOTS : NNL_LINE, .colour = colour},
                        study->folder, &file, arena, err));
    for (size_t i = 0; i < curve->n_points; i++) {
        const nnl_learning_point point = curve->points[i];
        nnl_write(file, isfinite(point.y) ? "%.9g %.9g\n" : "\n", point.x, point.y);
    }
    figure->x_range.high = fmax(figure->x_range.high, curve->points[curve->n_points - 1].x);
    return NNL_OK;
}

nnl_status nnl_run_draw_training(nnl_study *study, const nnl_controller *controller,
                                 size_t contender, nnl_error *err) {
    nnl_arena *arena = study->arena;
    const char *name = study->scenario->contenders[contender].name;
    nnl_figure *figure = nullptr;
    for (size_t i = 0; i < controller->n_curves; i++) {
        const nnl_learning_curve *curve = &controller->curves[i];
        if (!figure || strcmp(figure->x_label, curve->axis) != 0) {
            const char *stem = figure ? nnl_format(arena, "training%zu_%s", i, name)
                                      : nnl_format(arena, "training_%s", name);
            figure = nnl_figures_add(&study->figures, stem,
                                     nnl_format(arena, "How %s was trained before the run", name),
                                     curve->axis, arena);
            figure->x_range = (nnl_range){0, 1};
        }
        NNL_TRY(add_panel(study, figure, curve, contender, err));
    }
    return NNL_OK;
}
