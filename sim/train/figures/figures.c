#include "sim/train/figures/figures.h"

enum { MOST_SHOWN_ROWS = 1000 };

nnl_figure *nnl_easel_figure(const nnl_easel *easel, const char *stem, const char *caption,
                             const char *x_label) {
    return nnl_figures_add(&easel->study->figures, stem, caption, x_label, easel->arena);
}

nnl_status nnl_easel_curve(const nnl_easel *easel, nnl_panel *panel, const char *stem,
                           nnl_curve curve, FILE **file, nnl_error *err) {
    return nnl_panel_curve(panel, stem, curve, easel->study->folder, file, easel->arena, err);
}

void nnl_easel_evaluate(const nnl_easel *easel) {
    nnl_model_evaluate(easel->model, easel->x, easel->y, easel->work);
}

/* The first rows where time matters; otherwise spread by the golden ratio, which no period hides
 * from. */
static nnl_dataset few_rows(const nnl_dataset *all, bool in_time, nnl_arena *arena) {
    const size_t count = all->rows < MOST_SHOWN_ROWS ? all->rows : MOST_SHOWN_ROWS;
    if (in_time || count == all->rows) {
        return nnl_dataset_rows(all, 0, count, arena);
    }
    const nnl_dataset few = nnl_dataset_new(count, all->n_inputs, all->n_targets, arena);
    for (size_t i = 0; i < count; i++) {
        const size_t row = (size_t)(fmod((double)i * 0.6180339887498949, 1) * (double)all->rows);
        for (size_t j = 0; j < all->n_inputs; j++) {
            few.inputs[j][i] = all->inputs[j][row];
        }
        for (size_t j = 0; j < all->n_targets; j++) {
            few.targets[j][i] = all->targets[j][row];
        }
    }
    return few;
}

nnl_status nnl_train_illustrate(nnl_train_study *study, const nnl_model *model, nnl_error *err) {
    const nnl_network *net = &model->network;
    nnl_arena *arena = study->arena;
    nnl_easel easel = {
        .study = study,
        .model = model,
        .shown = study->data.samples,
        .x = NNL_NEW(arena, double, net->n_inputs),
        .y = NNL_NEW(arena, double, net->n_outputs),
        .work = nnl_model_work(model, arena),
        .arena = arena,
    };
    easel.shown.data = few_rows(&easel.shown.data, net->type->is_recurrent, arena);
    NNL_TRY(nnl_draw_learning(&easel, err));
    NNL_TRY(nnl_draw_fit(&easel, err));
    NNL_TRY(nnl_draw_centres(&easel, err));
    return nnl_draw_error_surface(&easel, err);
}
