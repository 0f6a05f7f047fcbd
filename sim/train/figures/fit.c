/* The model beside its data. */
#include "sim/train/figures/figures.h"

#include "core/text.h"
#include "sim/signals/signal.h"

enum {
    MOST_OUTPUTS = 6,
    MOST_CLASSES = 7,
    CURVE_POINTS = 400,
    MESH_POINTS = 31,
    SHADE_POINTS = 60
};

static const nnl_curve data_dots = {"data", .stroke = NNL_DOTS, .colour = 1};
static const nnl_curve model_line = {"model", .stroke = NNL_LINE};

static nnl_range input_range(const nnl_easel *easel, size_t input) {
    return nnl_range_of(easel->shown.data.inputs[input], easel->shown.data.rows);
}

static const char *stem(const nnl_easel *easel, const char *name, size_t index) {
    return nnl_format(easel->arena, "%s-%zu", name, index + 1);
}

static nnl_status draw_curve(const nnl_easel *easel, nnl_panel *panel, size_t output,
                             nnl_error *err) {
    const nnl_dataset *data = &easel->shown.data;
    const nnl_range range = input_range(easel, 0);
    FILE *file = nullptr;
    NNL_TRY(nnl_easel_curve(easel, panel, stem(easel, "data", output), data_dots, &file, err));
    for (size_t row = 0; row < data->rows; row++) {
        nnl_write(file, "%.10g %.10g\n", data->inputs[0][row], data->targets[output][row]);
    }
    NNL_TRY(nnl_easel_curve(easel, panel, stem(easel, "model", output), model_line, &file, err));
    for (size_t i = 0; i < CURVE_POINTS; i++) {
        easel->x[0] = nnl_along(range, i, CURVE_POINTS);
        nnl_easel_evaluate(easel);
        nnl_write(file, "%.10g %.10g\n", easel->x[0], easel->y[output]);
    }
    return NNL_OK;
}

static nnl_status draw_in_time(const nnl_easel *easel, nnl_panel *panel, size_t output,
                               nnl_error *err) {
    const nnl_dataset *data = &easel->shown.data;
    FILE *actual = nullptr;
    FILE *predicted = nullptr;
    NNL_TRY(nnl_easel_curve(easel, panel, stem(easel, "data", output), data_dots, &actual, err));
    NNL_TRY(
        nnl_easel_curve(easel, panel, stem(easel, "model", output), model_line, &predicted, err));
    nnl_network_rest(&easel->model->network, easel->work);
    for (size_t row = 0; row < data->rows; row++) {
        nnl_dataset_input_row(data, row, easel->x);
        nnl_easel_evaluate(easel);
        nnl_write(actual, "%zu %.10g\n", row + 1, data->targets[output][row]);
        nnl_write(predicted, "%zu %.10g\n", row + 1, easel->y[output]);
    }
    return NNL_OK;
}

static nnl_status draw_panels(const nnl_easel *easel, size_t n_outputs, nnl_error *err) {
    const bool in_time = easel->model->network.type->is_recurrent;
    nnl_figure *figure =
        nnl_easel_figure(easel, "fit", "The fit", in_time ? "row" : easel->shown.input_names[0]);
    figure->x_range =
        in_time ? (nnl_range){1, (double)easel->shown.data.rows} : input_range(easel, 0);
    for (size_t i = 0; i < n_outputs; i++) {
        nnl_panel *panel =
            nnl_figure_panel(figure, easel->shown.target_names[i], nullptr, easel->arena);
        NNL_TRY((in_time ? draw_in_time : draw_curve)(easel, panel, i, err));
    }
    return NNL_OK;
}

static nnl_figure *over_two_inputs(const nnl_easel *easel, const char *name, const char *caption) {
    nnl_figure *figure = nnl_easel_figure(easel, name, caption, easel->shown.input_names[0]);
    figure->is_tall = true;
    figure->x_range = input_range(easel, 0);
    nnl_figure_panel(figure, easel->shown.input_names[1], nullptr, easel->arena)->range =
        input_range(easel, 1);
    return figure;
}

static void evaluate_on_mesh(const nnl_easel *easel, const nnl_figure *figure, size_t index,
                             size_t side) {
    easel->x[0] = nnl_along(figure->x_range, index / side, side);
    easel->x[1] = nnl_along(figure->panels->range, index % side, side);
    nnl_easel_evaluate(easel);
}

static nnl_status draw_surface(const nnl_easel *easel, size_t output, nnl_error *err) {
    const nnl_dataset *data = &easel->shown.data;
    const char *name = easel->shown.target_names[output];
    nnl_figure *figure = over_two_inputs(easel, stem(easel, "fit", output),
                                         nnl_format(easel->arena, "The fit of %s", name));
    figure->surface =
        (nnl_surface){.file = nnl_format(easel->arena, "model-%zu.dat", output + 1), .name = name};
    FILE *file = nullptr;
    NNL_TRY(nnl_folder_create(easel->study->folder, figure->surface.file, &file, err));
    for (size_t i = 0; i < (size_t)MESH_POINTS * MESH_POINTS; i++) {
        evaluate_on_mesh(easel, figure, i, MESH_POINTS);
        nnl_write(file, "%.10g %.10g %.10g\n%s", easel->x[0], easel->x[1], easel->y[output],
                  (i + 1) % MESH_POINTS == 0 ? "\n" : "");
    }
    NNL_TRY(
        nnl_easel_curve(easel, figure->panels, stem(easel, "data", output), data_dots, &file, err));
    for (size_t row = 0; row < data->rows; row++) {
        nnl_write(file, "%.10g %.10g %.10g\n", data->inputs[0][row], data->inputs[1][row],
                  data->targets[output][row]);
    }
    return NNL_OK;
}

static nnl_status draw_against_actual(const nnl_easel *easel, size_t output, nnl_error *err) {
    const nnl_dataset *data = &easel->shown.data;
    const char *name = easel->shown.target_names[output];
    nnl_figure *figure =
        nnl_easel_figure(easel, stem(easel, "fit", output),
                         nnl_format(easel->arena, "Predicted against actual %s", name), name);
    nnl_panel *panel = nnl_figure_panel(figure, "predicted", nullptr, easel->arena);
    figure->is_tall = true;
    FILE *file = nullptr;
    NNL_TRY(nnl_easel_curve(easel, panel, stem(easel, "data", output), data_dots, &file, err));
    for (size_t row = 0; row < data->rows; row++) {
        nnl_dataset_input_row(data, row, easel->x);
        nnl_easel_evaluate(easel);
        nnl_write(file, "%.10g %.10g\n", data->targets[output][row], easel->y[output]);
    }
    const nnl_range range = nnl_range_of(data->targets[output], data->rows);
    NNL_TRY(nnl_easel_curve(easel, panel, stem(easel, "equal", output),
                            (nnl_curve){"equal", .stroke = NNL_TARGET}, &file, err));
    nnl_write(file, "%.10g %.10g\n%.10g %.10g\n", range.low, range.low, range.high, range.high);
    return NNL_OK;
}

static nnl_status draw_classes(const nnl_easel *easel, nnl_error *err) {
    const nnl_samples *shown = &easel->shown;
    nnl_figure *figure =
        over_two_inputs(easel, "fit", "The data's classes, over those that the model predicts");
    FILE *regions[MOST_CLASSES] = {0};
    FILE *points[MOST_CLASSES] = {0};
    for (size_t i = 0; i < shown->n_classes; i++) {
        NNL_TRY(nnl_easel_curve(easel, figure->panels, stem(easel, "model", i),
                                (nnl_curve){.stroke = NNL_SHADE, .colour = i}, &regions[i], err));
    }
    for (size_t i = 0; i < shown->n_classes; i++) {
        NNL_TRY(nnl_easel_curve(easel, figure->panels, stem(easel, "data", i),
                                (nnl_curve){shown->class_names[i], .stroke = NNL_DOTS, .colour = i},
                                &points[i], err));
    }
    for (size_t i = 0; i < (size_t)SHADE_POINTS * SHADE_POINTS; i++) {
        evaluate_on_mesh(easel, figure, i, SHADE_POINTS);
        nnl_write(regions[nnl_model_class(easel->model, easel->y)], "%.10g %.10g\n", easel->x[0],
                  easel->x[1]);
    }
    for (size_t row = 0; row < shown->data.rows; row++) {
        nnl_write(points[(size_t)shown->data.targets[0][row]], "%.10g %.10g\n",
                  shown->data.inputs[0][row], shown->data.inputs[1][row]);
    }
    figure->x_range = NNL_NO_RANGE;
    return NNL_OK;
}

nnl_status nnl_draw_fit(const nnl_easel *easel, nnl_error *err) {
    const nnl_network *net = &easel->model->network;
    const size_t n_outputs = net->n_outputs < MOST_OUTPUTS ? net->n_outputs : MOST_OUTPUTS;
    if (net->type->is_unsupervised) {
        return NNL_OK;
    }
    if (net->classifies) {
        const bool fits =
            net->n_inputs == 2 && net->n_outputs <= MOST_CLASSES && !net->type->is_recurrent;
        return fits ? draw_classes(easel, err) : NNL_OK;
    }
    if (net->n_inputs == 1 || net->type->is_recurrent) {
        return draw_panels(easel, n_outputs, err);
    }
    for (size_t i = 0; i < n_outputs; i++) {
        NNL_TRY((net->n_inputs == 2 ? draw_surface : draw_against_actual)(easel, i, err));
    }
    return NNL_OK;
}
