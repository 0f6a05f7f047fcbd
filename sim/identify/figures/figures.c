#include "sim/identify/figures/figures.h"

#include "core/text.h"

enum { MOST_PARTS = 8 };

nnl_status nnl_identify_curve(nnl_identify_study *study, const nnl_figure *figure, nnl_curve curve,
                              FILE **file, nnl_error *err) {
    nnl_panel *panel = &figure->panels[figure->n_panels - 1];
    const char *stem =
        nnl_format(study->arena, "%s-%zu-%zu", figure->stem, figure->n_panels, panel->n_curves + 1);
    NNL_TRY(nnl_folder_flush(study->folder, err));
    return nnl_panel_curve(panel, stem, curve, study->folder, file, study->arena, err);
}

static nnl_status draw_correlation(nnl_identify_study *study, nnl_figure *figure, const char *name,
                                   const nnl_correlation *correlation, bool is_own,
                                   nnl_error *err) {
    nnl_panel *panel = nnl_figure_panel(figure, name, nullptr, study->arena);
    panel->range = panel->bounds = (nnl_range){-correlation->band, correlation->band};
    FILE *file = nullptr;
    NNL_TRY(nnl_identify_curve(study, figure, (nnl_curve){.stroke = NNL_PATH}, &file, err));
    for (int lag = is_own ? 1 : -NNL_MOST_LAG; lag <= NNL_MOST_LAG; lag++) {
        nnl_write(file, "%d %.6g\n", lag, correlation->values[NNL_MOST_LAG + lag]);
        panel->range = nnl_range_with(panel->range, correlation->values[NNL_MOST_LAG + lag]);
    }
    return NNL_OK;
}

static nnl_status draw_correlations(nnl_identify_study *study, size_t o, nnl_error *err) {
    const nnl_dynamic *model = &study->result.model;
    const nnl_residual_tests *tests = &study->parts[0].scores->residuals[o];
    nnl_arena *arena = study->arena;
    nnl_figure *figure = nnl_figures_add(
        &study->figures, nnl_format(arena, "correlations%zu", o + 1),
        nnl_format(arena, "Correlations of the one-step errors of %s, with 99%% bands: %s",
                   model->output_names[o], study->parts[0].label),
        "lag (rows by which the error comes later)", arena);
    figure->x_range = (nnl_range){-NNL_MOST_LAG - 0.5, NNL_MOST_LAG + 0.5};
    NNL_TRY(draw_correlation(study, figure, "with itself", &tests->own, true, err));
    for (size_t i = 0; i < nnl_at_most(model->n_inputs, NNL_MOST_DRAWN_INPUTS); i++) {
        NNL_TRY(draw_correlation(study, figure, nnl_format(arena, "with %s", model->input_names[i]),
                                 &tests->inputs[i], false, err));
    }
    return NNL_OK;
}

static nnl_status draw_learning(nnl_identify_study *study, nnl_error *err) {
    const nnl_identified *result = &study->result;
    const nnl_dynamic *model = &result->model;
    const bool is_single = model->n_outputs == 1;
    nnl_figure *figure = nnl_figures_add(&study->figures, "learning", "Learning curve, in free run",
                                         "epoch", study->arena);
    nnl_figure_panel(figure, "RMSE", is_single ? nnl_unit_of(model->output_units, 0) : "deviations",
                     study->arena)
        ->is_logarithmic = true;
    for (size_t held_back = 0; held_back < 2; held_back++) {
        FILE *file = nullptr;
        for (size_t i = 0; i < result->n_points; i++) {
            const nnl_curve_point point = result->curve[i];
            const double error = held_back ? point.validation : point.train;
            if (error > 0 && isfinite(error)) {
                const nnl_curve curve = {held_back ? "held back" : "training", .colour = held_back};
                NNL_TRY(file ? NNL_OK : nnl_identify_curve(study, figure, curve, &file, err));
                nnl_write(file, "%zu %.6g\n", point.epoch,
                          error * (is_single ? model->outputs.spreads[0] : 1));
            }
        }
    }
    study->figures.count -= figure->panels[0].n_curves == 0;
    return NNL_OK;
}

nnl_status nnl_identify_illustrate(nnl_identify_study *study, nnl_error *err) {
    const nnl_dynamic *model = &study->result.model;
    for (size_t i = 0; i < nnl_at_most(study->n_tests + 1, MOST_PARTS); i++) {
        NNL_TRY(nnl_draw_part(study, &study->parts[i], err));
    }
    for (size_t o = 0; o < nnl_at_most(model->n_outputs, NNL_MOST_DRAWN_OUTPUTS); o++) {
        NNL_TRY(draw_correlations(study, o, err));
    }
    for (size_t i = 0; i < nnl_at_most(model->n_inputs, NNL_MOST_DRAWN_INPUTS); i++) {
        NNL_TRY(nnl_draw_static_curve(study, i, err));
    }
    return study->result.n_points > 1 ? draw_learning(study, err) : NNL_OK;
}
