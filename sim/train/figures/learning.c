/* How training went: the error at each epoch, and a single neuron's path over its error surface. */
#include "sim/train/figures/figures.h"

#include "core/text.h"

enum { MOST_CURVES = 28, SURFACE_POINTS = 61, UNEVEN_LENGTHS = 10 };

/* Of the first error: an exact fit has no logarithm. */
static constexpr double LEAST_SHOWN = 1e-16;

static bool has_curve(const nnl_history *history) {
    return history->n_points > 1 && history->curve[0].train > 0 &&
           isfinite(history->curve[0].train);
}

static nnl_status add_curve(const nnl_easel *easel, nnl_figure *figure, const nnl_history *history,
                            const char *title, bool of_validation, nnl_error *err) {
    nnl_panel *panel = figure->panels;
    const double first = history->curve[0].train;
    FILE *file = nullptr;
    NNL_TRY(nnl_easel_curve(easel, panel,
                            nnl_format(easel->arena, "%s-%zu", figure->stem, panel->n_curves + 1),
                            (nnl_curve){.title = title, .colour = panel->n_curves}, &file, err));
    for (size_t i = 0; i < history->n_points; i++) {
        const double error = of_validation ? history->curve[i].validation : history->curve[i].train;
        if (isfinite(error)) {
            nnl_write(file, "%zu %.6g\n", history->curve[i].epoch,
                      fmax(error, LEAST_SHOWN * first));
        }
    }
    return NNL_OK;
}

static nnl_figure *new_figure(const nnl_easel *easel, const char *stem, const char *caption) {
    nnl_figure *figure = nnl_easel_figure(easel, stem, caption, "epoch");
    nnl_figure_panel(figure, "RMSE", nullptr, easel->arena)->is_logarithmic = true;
    return figure;
}

static nnl_status compare_fits(const nnl_easel *easel, nnl_error *err) {
    const nnl_train_study *study = easel->study;
    size_t fits[MOST_CURVES];
    size_t count = 0;
    for (size_t i = 0; i < study->plan.n_fits && count < MOST_CURVES; i++) {
        if (study->runs[i].count > 0 && has_curve(&study->runs[i].items[0].history)) {
            fits[count++] = i;
        }
    }
    if (count < 2) {
        return NNL_OK;
    }
    nnl_figure *figure =
        new_figure(easel, "fits", "Training error of each fit, from its first seed");
    nnl_range lengths = NNL_NO_RANGE;
    for (size_t i = 0; i < count; i++) {
        const nnl_history *history = &study->runs[fits[i]].items[0].history;
        NNL_TRY(add_curve(easel, figure, history, study->plan.fits[fits[i]].name, false, err));
        lengths.low = fmin(lengths.low, (double)history->epochs);
        lengths.high = fmax(lengths.high, (double)history->epochs);
    }
    figure->is_tall = true;
    figure->is_x_logarithmic = lengths.high > UNEVEN_LENGTHS * lengths.low;
    figure->x_range = (nnl_range){figure->is_x_logarithmic, lengths.high};
    return NNL_OK;
}

nnl_status nnl_draw_learning(const nnl_easel *easel, nnl_error *err) {
    const nnl_train_run *best = &easel->study->best;
    const nnl_history *history = &best->history;
    NNL_TRY(compare_fits(easel, err));
    if (!has_curve(history)) {
        return NNL_OK;
    }
    const bool went_on = history->best_epoch < history->epochs;
    nnl_figure *figure =
        new_figure(easel, "learning",
                   went_on ? "Learning curve; the model has the weights at the upright line"
                           : "Learning curve");
    figure->x_range = (nnl_range){0, (double)history->epochs};
    figure->marks = NNL_COPY(easel->arena, double, &(double){(double)history->best_epoch}, 1);
    figure->n_marks = went_on;
    NNL_TRY(add_curve(easel, figure, history, "training", false, err));
    return best->scores[NNL_PART_VALIDATION].rows > 0
               ? add_curve(easel, figure, history, "validation", true, err)
               : NNL_OK;
}

/* The path's extent in one weight, with room around it. */
static nnl_range room_for(const nnl_history *history, size_t n_weights, size_t weight) {
    nnl_range range = NNL_NO_RANGE;
    for (size_t i = 0; i < history->n_points; i++) {
        const double value = history->path[i * n_weights + weight];
        if (isfinite(value)) {
            range = nnl_range_with(range, value);
        }
    }
    const double room = fmax(0.4 * (range.high - range.low), 0.5);
    return (nnl_range){range.low - room, range.high + room};
}

static void write_errors(const nnl_easel *easel, nnl_range first, nnl_range second, FILE *file) {
    nnl_network net = easel->model->network;
    net.weights = NNL_COPY(easel->arena, double, net.weights, net.n_weights);
    const nnl_dataset data = nnl_samples_arrange(&easel->shown, nullptr, easel->arena);
    nnl_model_scale(easel->model, &data, easel->arena);
    nnl_score *score = nnl_score_new(&net, easel->arena);
    for (size_t i = 0; i < SURFACE_POINTS; i++) {
        for (size_t j = 0; j < SURFACE_POINTS; j++) {
            net.weights[0] = nnl_along(first, i, SURFACE_POINTS);
            net.weights[1] = nnl_along(second, j, SURFACE_POINTS);
            nnl_score_fill(&net, &data, &easel->model->outputs, score);
            nnl_write(file, "%.8g %.8g %.8g\n", net.weights[0], net.weights[1], score->rmse);
        }
        nnl_write(file, "\n");
    }
}

nnl_status nnl_draw_error_surface(const nnl_easel *easel, nnl_error *err) {
    const nnl_network *net = &easel->model->network;
    const nnl_history *history = &easel->study->best.history;
    const size_t n = net->n_trained;
    if (!history->path || !has_curve(history) || n != net->n_inputs + 1 || net->n_outputs != 1 ||
        net->type->centres) {
        return NNL_OK;
    }
    const char *const *names = easel->model->input_names;
    nnl_figure *figure = nnl_easel_figure(
        easel, "error-surface",
        n == 2 ? "The neuron's error surface, and the path that training took"
               : "The neuron's error surface at its final bias, and the path that training took",
        nnl_format(easel->arena, "weight of scaled %s", names[0]));
    nnl_panel *panel = nnl_figure_panel(
        figure, n == 2 ? "bias" : nnl_format(easel->arena, "weight of scaled %s", names[1]),
        nullptr, easel->arena);
    figure->is_tall = true;
    figure->surface = (nnl_surface){"error-surface.dat", "RMSE", .view = NNL_CONTOURS};
    figure->x_range = room_for(history, n, 0);
    panel->range = room_for(history, n, 1);
    FILE *file = nullptr;
    NNL_TRY(nnl_folder_create(easel->study->folder, figure->surface.file, &file, err));
    write_errors(easel, figure->x_range, panel->range, file);
    NNL_TRY(nnl_easel_curve(easel, panel, "path",
                            (nnl_curve){"path", .stroke = NNL_PATH, .colour = 1}, &file, err));
    for (size_t i = 0; i < history->n_points; i++) {
        nnl_write(file, "%.8g %.8g\n", history->path[i * n], history->path[i * n + 1]);
    }
    NNL_TRY(nnl_easel_curve(easel, panel, "path-end",
                            (nnl_curve){"the model", .stroke = NNL_RINGS, .colour = 2}, &file,
                            err));
    nnl_write(file, "%.8g %.8g\n", net->weights[0], net->weights[1]);
    return NNL_OK;
}
