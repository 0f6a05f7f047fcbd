/* Linear units that learn by least mean squares (Widrow and Hoff 1960). With z = (x, 1):
 *     lms:   w += rate (t - y) z
 *     nlms:  w += rate (t - y) z / |z|^2 */
#include "nn/networks/single_layer/single_layer.h"

typedef struct {
    int rule;
    double rate;
} settings;

enum { LMS, NLMS };
static const char *const rules[] = {"lms", "nlms", nullptr};

static const nnl_param params[] = {
    NNL_CHOICE(settings, rule, rules, "Least mean squares, or its normalised form"),
    NNL_REAL(settings, rate, NNL_AUTO, NNL_POSITIVE, "",
             "A steady rate; default: one that is safe for the data, and falls"),
    {0},
};

static nnl_status create(nnl_network *net, nnl_arena *arena, nnl_error *err) {
    (void)err;
    nnl_single_layer_lay_out(net, arena);
    return NNL_OK;
}

static void learn_row(nnl_network *net, const nnl_dataset *data, size_t row, double rate,
                      double *work) {
    const double *y = nnl_mlp_forward(net->shape, net->weights, work);
    if (((const settings *)net->settings)->rule == NLMS) {
        rate /= 1 + nnl_dot(net->n_inputs, work, work);
    }
    for (size_t j = 0; j < net->n_outputs; j++) {
        nnl_single_layer_move(net, j, rate * (data->targets[j][row] - y[j]), work, net->weights);
    }
}

/* A step multiplies its row's error by 1 - rate |z|^2, so up to 1 / |z|^2 it never overshoots. */
static nnl_status learn(nnl_network *net, const nnl_training *task, nnl_error *err) {
    const settings *given = net->settings;
    const double safe_rate =
        given->rule == NLMS ? 1 : 1 / (1 + nnl_largest_squared_input(task->data, nullptr));
    (void)err;
    nnl_single_layer_settle(net, task, learn_row, given->rate, safe_rate);
    return NNL_OK;
}

const nnl_network_type nnl_network_adaline = {
    .info = {"adaline", "Linear units that learn by least mean squares", params, sizeof(settings)},
    .create = create,
    .start = nnl_single_layer_start,
    .learn = learn,
    NNL_MULTILAYER_FUNCTIONS,
};
