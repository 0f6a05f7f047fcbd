/* The checks that every network must pass. */
#include "nn/kernel/activation.h"
#include "nn/train/network_objective.h"
#include "tests/nn/fit_support.h"

/* Each output at each row, evaluated one row at a time. */
static double *all_outputs(const nnl_network *net, const double *weights, const nnl_dataset *data) {
    double *work = nnl_network_work(net, test_arena());
    double *x = NNL_NEW(test_arena(), double, net->n_inputs);
    double *y = NNL_NEW(test_arena(), double, data->rows * net->n_outputs);
    for (size_t row = 0; row < data->rows; row++) {
        nnl_dataset_input_row(data, row, x);
        net->type->evaluate(net->shape, weights, x, work, y + row * net->n_outputs);
    }
    return y;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): an nnl_row_step */
static void add_up(void *sum, const double *gradient, double *weights) {
    const nnl_vector *total = sum;
    (void)weights;
    for (size_t j = 0; j < total->count; j++) {
        total->values[j] += gradient[j];
    }
}

/* A row for each weight. The step leaves about 1e-10 of rounding, and less of truncation. */
static nnl_matrix differences(const nnl_network *net, double *weights, const nnl_dataset *data) {
    const double h = 1e-6;
    const nnl_matrix slopes =
        nnl_matrix_new(net->n_trained, data->rows * net->n_outputs, test_arena());
    for (size_t j = 0; j < net->n_trained; j++) {
        const double centre = weights[j];
        weights[j] = centre + h;
        const double *above = all_outputs(net, weights, data);
        weights[j] = centre - h;
        const double *below = all_outputs(net, weights, data);
        weights[j] = centre;
        for (size_t i = 0; i < slopes.columns; i++) {
            nnl_row(slopes, j)[i] = (above[i] - below[i]) / (2 * h);
        }
    }
    return slopes;
}

static void check_slopes(const nnl_network *net, const nnl_dataset *data, const char *name) {
    const size_t n = net->n_trained;
    const nnl_objective objective = nnl_network_objective(net, data, 1, test_arena());
    double *weights = NNL_COPY(test_arena(), double, net->weights, net->n_weights);
    const nnl_matrix slopes = differences(net, weights, data);
    const double count = (double)slopes.columns;
    double *errors = all_outputs(net, weights, data);
    for (size_t i = 0; i < slopes.columns; i++) {
        errors[i] -= data->targets[i % net->n_outputs][i / net->n_outputs];
    }
    double *gradient = NNL_NEW(test_arena(), double, n);
    nnl_vector by_rows = {n, NNL_NEW(test_arena(), double, n)};
    nnl_normal_equations normal = {NNL_NEW(test_arena(), double, n *n),
                                   NNL_NEW(test_arena(), double, n), 0};
    const double loss = nnl_dot(slopes.columns, errors, errors) / count;
    objective.normal_equations(objective.self, weights, false, &normal);
    const double losses[] = {objective.loss(objective.self, weights),
                             objective.gradient(objective.self, weights, gradient),
                             objective.each_row(objective.self, weights, 1, add_up, &by_rows),
                             normal.loss};
    for (size_t i = 0; i < NNL_COUNT(losses); i++) {
        cr_assert_float_eq(losses[i], loss, 1e-9 * loss + 1e-18, "%s: loss %zu", name, i);
    }
    for (size_t j = 0; j < n; j++) {
        const double *own = nnl_row(slopes, j);
        const double size = 1 + sqrt(nnl_dot(slopes.columns, own, own) / count);
        const double wanted = nnl_dot(slopes.columns, own, errors) / count;
        const double found[] = {gradient[j] / 2, normal.gradient[j],
                                by_rows.values[j] / (2 * (double)data->rows)};
        for (size_t i = 0; i < NNL_COUNT(found); i++) {
            cr_assert_float_eq(found[i], wanted, 1e-6 * size,
                               "%s: gradient %zu in weight %zu is %g, not %g", name, i, j, found[i],
                               wanted);
        }
        for (size_t k = 0; k <= j; k++) {
            const double product = nnl_dot(slopes.columns, own, nnl_row(slopes, k)) / count;
            if (!(fabs(normal.hessian[j * n + k] - product) <=
                  1e-6 * size * (1 + sqrt(normal.hessian[k * n + k])))) {
                cr_assert_fail("%s: J'J at %zu, %zu", name, j, k);
            }
        }
    }
}

static void check_reload(const nnl_model *model, const nnl_dataset *data, const char *name) {
    const char *text = nnl_model_text(model, test_arena());
    nnl_model loaded;
    nnl_error err;
    cr_assert_eq(nnl_model_load(test_file("model.json", text), &loaded, test_arena(), &err), NNL_OK,
                 "%s: %s", name, err.message);
    cr_assert_str_eq(nnl_model_text(&loaded, test_arena()), text, "%s", name);
    cr_assert_arr_eq(all_outputs(&loaded.network, loaded.network.weights, data),
                     all_outputs(&model->network, model->network.weights, data),
                     data->rows * model->network.n_outputs * sizeof(double), "%s", name);
}

static void two_waves(const double *x, double *y) {
    y[0] = sin(3 * x[0]) * x[1];
    y[1] = x[0] + x[1] * x[1];
}

static void halves(const double *x, double *y) {
    y[0] = x[0] + 0.3 * x[1] > 0;
}

void test_network_battery(const char *network_yaml) {
    enum { ROWS = 141 }; /* more than a block, and no whole number of vectors */
    const nnl_fit_settings settings =
        test_fit_settings(TEST_FORMAT("{network: %s, epochs: 2, validation: 0}", network_yaml));
    const nnl_samples kinds[] = {test_samples_of(ROWS, 2, 2, two_waves, 1),
                                 test_samples_of(ROWS, 2, 0, nullptr, 1),
                                 test_as_classes(test_samples_of(ROWS, 2, 1, halves, 1), 2)};
    nnl_fit fit;
    nnl_error err;
    size_t kind = 0;
    while (nnl_fit_run(&settings, &kinds[kind], &fit, test_arena(), &err) != NNL_OK) {
        cr_assert_lt(++kind, NNL_COUNT(kinds), "%s: %s", network_yaml, err.message);
    }
    const nnl_network *net = &fit.model.network;
    check_reload(&fit.model, &fit.rows, network_yaml);
    if (net->type->differentiate && !net->is_flat) {
        check_slopes(net, &fit.rows, network_yaml);
    }
}

Test(battery, every_type_passes) {
    for (size_t i = 0; i < nnl_network_registry.count; i++) {
        test_network_battery(nnl_network_registry.types[i]->name);
    }
}

Test(battery, every_activation_passes) {
    for (size_t i = 0; nnl_activation_names[i]; i++) {
        const char *name = nnl_activation_names[i];
        if (i != NNL_THRESHOLD) {
            test_network_battery(
                TEST_FORMAT("{type: mlp, hidden: [9, 3], activation: %s, output: %s}", name, name));
            test_network_battery(
                TEST_FORMAT("{type: cascade, hidden: [3, 2, 2], activation: %s}", name));
        }
    }
    test_network_battery("{type: mlp, hidden: 0}");
}
