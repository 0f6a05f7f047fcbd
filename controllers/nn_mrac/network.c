/* The `network` key of nn_mrac, and the remedies against drifting weights. */
#include "controllers/nn_mrac/algebra.h"
#include "controllers/nn_mrac/form.h"
#include "core/text.h"
#include "nn/kernel/padding.h"

enum { MOST_UNITS = 100000, MOST_AXES = 4, N_TYPES = 2 };
static constexpr double USUAL_E_MODIFICATION = 0.002;

typedef struct {
    const char *type;
    nnl_vector grid, width;
    nnl_matrix range;
    size_t hidden;
} settings;

static const nnl_param common[] = {NNL_TEXT(settings, type, NNL_REQUIRED, "rbf or mlp"), {0}};

#define RANGE_PARAM NNL_MATRIX(settings, range, 0, "[low, high] for each input")

static const nnl_param rbf_params[] = {
    NNL_VECTOR(settings, grid, 0, NNL_BETWEEN(1, 1000), "Centres along each input"),
    RANGE_PARAM,
    NNL_VECTOR(settings, width, 0, NNL_POSITIVE, "The Gaussians' deviation along each input"),
    {0},
};
static const nnl_param mlp_params[] = {
    NNL_WHOLE(settings, hidden, 10, 1, 1000, "Hidden tanh units"),
    RANGE_PARAM,
    {0},
};
static const nnl_type_info rbf = {"rbf", "Gaussians on a grid", rbf_params, sizeof(settings)};
static const nnl_type_info mlp = {"mlp", "One hidden layer", mlp_params, sizeof(settings)};
static const nnl_type_info *const types[N_TYPES] = {&rbf, &mlp};
static const nnl_registry registry = {"network", types, N_TYPES, common};

static const char *names_of(const nnl_mrac_feature *features, size_t count, nnl_arena *arena) {
    const char *list = nullptr;
    for (size_t i = 0; i < count; i++) {
        list = nnl_join(arena, list, ", ", features[i].name);
    }
    return list;
}

/* Checks that each list has one entry for all the axes, or one for each, and takes the ranges. */
static nnl_status read_axes(const settings *given, const nnl_node *node, size_t n_axes,
                            nnl_mrac_feature *features, nnl_arena *arena, nnl_error *err) {
    static const char *const keys[] = {"grid", "width", "range"};
    const size_t counts[] = {given->grid.count, given->width.count, given->range.rows};
    for (size_t i = 0; i < NNL_COUNT(keys); i++) {
        if (counts[i] > 1 && counts[i] != n_axes) {
            return NNL_FAIL(err, nnl_node_where(node, keys[i]),
                            "%s needs one entry for each of the network's inputs (%s), not %zu",
                            keys[i], names_of(features, n_axes, arena), counts[i]);
        }
    }
    for (size_t i = 0; given->range.rows > 0 && i < n_axes; i++) {
        const double *ends = nnl_row(given->range, i % given->range.rows);
        if (given->range.columns != 2 || !(ends[0] < ends[1])) {
            return NNL_FAIL(err, nnl_node_where(node, "range"),
                            "range needs [low, high] for each input, as in [[-2, 2], [-5, 5]]");
        }
        features[i].middle = (ends[0] + ends[1]) / 2;
        features[i].half_width = (ends[1] - ends[0]) / 2;
    }
    return NNL_OK;
}

static nnl_status design_grid(const settings *given, const nnl_node *node, size_t n_axes,
                              const nnl_mrac_feature *features, nnl_mrac_network *network,
                              nnl_arena *arena, nnl_error *err) {
    static const double usual_counts[MOST_AXES + 1] = {0, 7, 5, 4, 3};
    nnl_rbf_axis *axes = NNL_NEW(arena, nnl_rbf_axis, n_axes);
    double units = 1;
    for (size_t i = 0; i < n_axes; i++) {
        const double count = given->grid.count
                                 ? given->grid.values[i % given->grid.count]
                                 : usual_counts[n_axes < MOST_AXES ? n_axes : MOST_AXES];
        units *= count;
        if (count != floor(count) || units > MOST_UNITS) {
            return NNL_FAIL(err, nnl_node_where(node, "grid"),
                            "grid needs whole numbers, and at most %d units in all", MOST_UNITS);
        }
        const double spacing = 2 / fmax(count - 1, 1);
        axes[i] = (nnl_rbf_axis){
            .count = (size_t)count,
            .first = count > 1 ? -1 : 0,
            .spacing = spacing,
            .width = given->width.count
                         ? given->width.values[i % given->width.count] / features[i].half_width
                         : 0.8 * spacing,
        };
    }
    network->rbf = nnl_rbf_table_of((nnl_rbf_grid){n_axes, axes});
    network->n_unit_weights = network->rbf.rows * network->rbf.columns;
    network->work_size = nnl_rbf_factors_size(&network->rbf);
    return NNL_OK;
}

static void design_hidden_layer(size_t hidden, nnl_mrac_network *network, nnl_arena *arena) {
    const size_t sizes[] = {network->n_inputs, hidden, 1};
    network->mlp =
        (nnl_mlp){.n_layers = 2, .sizes = NNL_COPY(arena, size_t, sizes, NNL_COUNT(sizes))};
    network->n_unit_weights = nnl_mlp_weights(&network->mlp, 2);
    network->work_size = nnl_padded(network->n_unit_weights + 2 * nnl_mlp_values(&network->mlp));
}

static nnl_status choose_remedies(const nnl_mrac_settings *given, const nnl_design *task,
                                  const nnl_mrac_form *form, nnl_mrac_network *network,
                                  nnl_error *err) {
    const double sigma = isnan(given->sigma) ? 0 : given->sigma;
    const double usual = form->is_plain ? 0 : USUAL_E_MODIFICATION;
    network->keep =
        1 - task->rig->sample_time * sigma * (network->is_normalised ? 1 : form->plain_rate);
    network->e_modification =
        (isnan(given->e_modification) ? usual : given->e_modification) / form->network_unit;
    network->dead_zone = given->dead_zone;
    network->bound = given->projection;
    if (network->keep < 0) {
        return NNL_FAIL(err, nnl_node_where(task->node, "sigma"),
                        "sigma would take more than the whole of each weight in one sample; keep "
                        "it well below %.3g",
                        sigma / (1 - network->keep));
    }
    return NNL_OK;
}

static void declare_scales(const nnl_design *task, const nnl_mrac_form *form,
                           const nnl_mrac_feature *features, const nnl_mrac_network *network) {
    const nnl_rbf_grid *grid = &network->rbf.grid;
    const nnl_matrix ranges = nnl_matrix_new(network->n_inputs, 2, task->arena);
    const nnl_matrix units = nnl_matrix_new(grid->n_inputs, 2, task->arena);
    for (size_t i = 0; i < ranges.rows; i++) {
        nnl_row(ranges, i)[0] = features[i].middle - features[i].half_width;
        nnl_row(ranges, i)[1] = features[i].middle + features[i].half_width;
    }
    for (size_t i = 0; i < units.rows; i++) {
        /* NOLINTNEXTLINE(*NullDereference): a grid with inputs has axes */
        nnl_row(units, i)[0] = (double)grid->axes[i].count;
        nnl_row(units, i)[1] = grid->axes[i].width;
    }
    nnl_design_scales(task, "input_ranges", ranges.values, 2 * ranges.rows);
    nnl_design_scales(task, "grid_and_widths", units.values, 2 * units.rows);
    nnl_design_scales(task, "output_scales", form->channel_units, network->n_channels);
}

nnl_status nnl_mrac_network_design(const nnl_mrac_settings *given, const nnl_design *task,
                                   const nnl_mrac_form *form, nnl_mrac_network *network,
                                   nnl_matrix *inputs, nnl_error *err) {
    nnl_arena *arena = task->arena;
    settings shape = {0};
    nnl_typed typed = {&rbf, &shape};
    if (given->network) {
        NNL_TRY(nnl_typed_read(given->network, &registry, &shape, &typed, arena, err));
    }
    shape = *(const settings *)typed.settings;
    *network = (nnl_mrac_network){
        .n_channels = form->steps.rows,
        .n_inputs = form->is_plain ? form->n_state_features : form->n_features,
        .has_hidden_layer = typed.type == &mlp,
        .has_linear_part = !form->is_plain,
        .is_normalised = !form->is_plain && form->plain_rate == 0,
    };
    const bool is_capped = !network->has_hidden_layer && form->n_state_features > MOST_AXES &&
                           shape.grid.count != form->n_state_features;
    const size_t n_axes = is_capped ? MOST_AXES : form->n_state_features;
    nnl_mrac_feature *features =
        NNL_COPY(arena, nnl_mrac_feature, form->features, form->n_features);
    network->n_ranged = n_axes;
    NNL_TRY(read_axes(&shape, given->network, n_axes, features, arena, err));
    if (network->has_hidden_layer) {
        design_hidden_layer(shape.hidden, network, arena);
    } else {
        NNL_TRY(design_grid(&shape, given->network, n_axes, features, network, arena, err));
    }
    network->n_weights = nnl_padded(network->n_unit_weights +
                                    (network->has_linear_part ? network->n_inputs + 1 : 0));

    *inputs = ZEROS(0, form->at.size);
    const char *ranges = nullptr;
    for (size_t i = 0; i < network->n_inputs; i++) {
        const nnl_mrac_feature *feature = &features[i];
        *inputs = ABOVE(*inputs, SCALED(1 / feature->half_width, feature->value));
        nnl_row(*inputs, i)[0] -= feature->middle / feature->half_width;
        if (i < n_axes) {
            ranges = nnl_join(arena, ranges, ", ",
                              nnl_format(arena, "%s in [%.4g, %.4g]", feature->name,
                                         feature->middle - feature->half_width,
                                         feature->middle + feature->half_width));
        }
    }
    const size_t units =
        network->has_hidden_layer ? shape.hidden : nnl_rbf_units(&network->rbf.grid);
    nnl_design_note(task,
                    nnl_format(arena, "%s of %zu units over %s", typed.type->name, units, ranges));
    declare_scales(task, form, features, network);
    return choose_remedies(given, task, form, network, err);
}
