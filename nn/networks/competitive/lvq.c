/* Competitive learning by reward and punishment: Kohonen's learning vector quantisation, LVQ1.
 *     w += +-rate (x - w), towards a row of the winner's own class and away from any other
 * Each prototype's class follows the prototypes in the weights. */
#include "nn/networks/competitive/prototypes.h"

#include <cblas.h>

enum { UNITS_PER_CLASS = 4 };

typedef struct {
    size_t hidden;
    double rate;
} settings;

static const nnl_param params[] = {
    NNL_WHOLE(settings, hidden, NNL_AUTO, 1, NNL_MOST_PROTOTYPES,
              "Prototypes, shared evenly between the classes; default 4 for each"),
    NNL_REAL(settings, rate, 0.1, NNL_BETWEEN(0, 1), "", "At the start; it falls to a hundredth"),
    {0},
};

static nnl_status create(nnl_network *net, nnl_arena *arena, nnl_error *err) {
    settings *given = net->settings;
    if (!net->classifies) {
        return NNL_FAIL(err, net->at, "lvq learns classes; train it on one column of classes");
    }
    if (given->hidden == 0) {
        given->hidden = (size_t)fmin(UNITS_PER_CLASS * (double)net->n_outputs, NNL_MOST_PROTOTYPES);
    }
    if (given->hidden < net->n_outputs) {
        return NNL_FAIL(err, net->at,
                        "%zu classes need a prototype each, and hidden is %zu; make it larger",
                        net->n_outputs, given->hidden);
    }
    nnl_prototypes_lay_out(
        net, (nnl_prototypes){.count = given->hidden, .n_classes = net->n_outputs}, arena);
    net->n_weights += given->hidden;
    net->target_range = NNL_UNSCALED;
    return NNL_OK;
}

static bool has_rows(const nnl_dataset *data, size_t label) {
    return cblas_dasum((int)data->rows, data->targets[label], 1) > 0;
}

static nnl_status start(nnl_network *net, const nnl_training *task, nnl_error *err) {
    size_t classes_left = 0;
    (void)err;
    for (size_t label = 0; label < net->n_outputs; label++) {
        classes_left += has_rows(task->data, label);
    }
    for (size_t label = 0, unit = 0; classes_left > 0; label++) {
        if (has_rows(task->data, label)) {
            const size_t count = (nnl_prototypes_count(net) - unit) / classes_left--;
            nnl_prototypes_seed(
                task, task->data->targets[label],
                (nnl_matrix){count, net->n_inputs, net->weights + unit * net->n_inputs});
            for (const size_t end = unit + count; unit < end; unit++) {
                net->weights[net->n_trained + unit] = (double)label;
            }
        }
    }
    return NNL_OK;
}

/* NOLINTEND(readability-non-const-parameter) */

static void learn_row(nnl_network *net, const nnl_lesson *lesson, void *context) {
    const nnl_dataset *data = context;
    const size_t unit = nnl_prototypes_winner(net, net->weights, lesson->x).unit;
    const bool is_right =
        data->targets[(size_t)net->weights[net->n_trained + unit]][lesson->row] > 0;
    const double rate = ((const settings *)net->settings)->rate * lesson->fading;
    nnl_prototypes_pull(net, unit, is_right ? rate : -rate, lesson->x);
}

static nnl_status learn(nnl_network *net, const nnl_training *task, nnl_error *err) {
    nnl_dataset data = *task->data;
    (void)err;
    nnl_prototypes_learn(net, task, learn_row, &data);
    return NNL_OK;
}

const nnl_network_type nnl_network_lvq = {
    .info = {"lvq", "Prototypes of classes, which learn by reward and punishment", params,
             sizeof(settings)},
    .create = create,
    .start = start,
    .learn = learn,
    .evaluate = nnl_prototypes_forward,
    .centres = nnl_prototypes_centres,
};
