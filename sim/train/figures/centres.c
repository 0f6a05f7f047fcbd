/* A network's centres or prototypes among the data, and the mesh of a map. */
#include "sim/train/figures/figures.h"

#include "core/text.h"

/* With one input, the height is the model's first output. */
static void write_point(const nnl_easel *easel, const double *x, FILE *file) {
    const bool is_flat = easel->model->network.n_inputs == 1;
    if (is_flat) {
        nnl_model_evaluate(easel->model, x, easel->y, easel->work);
    }
    nnl_write(file, "%.10g %.10g\n", x[0], is_flat ? easel->y[0] : x[1]);
}

/* A line from each unit to its neighbours to the right and below. */
static void write_mesh(const nnl_easel *easel, nnl_centres centres, FILE *file) {
    const size_t count = centres.points.rows;
    for (size_t i = 0; i < count; i++) {
        const size_t neighbours[] = {(i + 1) % centres.grid_columns > 0 ? i + 1 : count,
                                     i + centres.grid_columns};
        for (size_t j = 0; j < 2; j++) {
            if (neighbours[j] < count) {
                write_point(easel, nnl_row(centres.points, i), file);
                write_point(easel, nnl_row(centres.points, neighbours[j]), file);
                nnl_write(file, "\n");
            }
        }
    }
}

nnl_status nnl_draw_centres(const nnl_easel *easel, nnl_error *err) {
    const nnl_model *model = easel->model;
    const nnl_network *net = &model->network;
    nnl_arena *arena = easel->arena;
    nnl_centres centres = net->type->centres ? net->type->centres(net, arena) : (nnl_centres){0};
    nnl_matrix *points = &centres.points;
    if (points->rows == 0) {
        return NNL_OK;
    }
    points->values = NNL_COPY(arena, double, points->values, points->rows * points->columns);
    for (size_t i = 0; i < points->rows; i++) {
        nnl_scaling_undo(&model->inputs, nnl_row(*points, i), arena);
    }
    const bool is_map = centres.grid_columns > 0;
    const char *caption = nnl_format(arena, "The %s%s", is_map ? "map" : "centres",
                                     net->n_inputs > 2 ? ", in the first two inputs" : "");
    nnl_figure *figure = nnl_easel_figure(easel, "centres", caption, model->input_names[0]);
    figure->is_tall = net->n_inputs > 1;
    nnl_panel *panel = nnl_figure_panel(
        figure, net->n_inputs > 1 ? model->input_names[1] : model->output_names[0], nullptr, arena);
    FILE *file = nullptr;
    const nnl_curve rows = {net->n_inputs > 1 ? "data" : "the model at each row",
                            .stroke = NNL_DOTS, .colour = 4};
    NNL_TRY(nnl_easel_curve(easel, panel, "inputs", rows, &file, err));
    for (size_t row = 0; row < easel->shown.data.rows; row++) {
        nnl_dataset_input_row(&easel->shown.data, row, easel->x);
        write_point(easel, easel->x, file);
    }
    if (is_map) {
        NNL_TRY(nnl_easel_curve(easel, panel, "mesh", (nnl_curve){"neighbours", .stroke = NNL_LINE},
                                &file, err));
        write_mesh(easel, centres, file);
    }
    NNL_TRY(nnl_easel_curve(easel, panel, "centres",
                            (nnl_curve){is_map ? "units" : "centres", .stroke = NNL_RINGS}, &file,
                            err));
    for (size_t i = 0; i < points->rows; i++) {
        write_point(easel, nnl_row(*points, i), file);
    }
    return NNL_OK;
}
