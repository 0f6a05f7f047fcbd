/* Competitive learning: the winner alone moves towards the row, which noise may first displace.
 *     w += rate (x + noise - w) */
#include "core/math/gaussian.h"
#include "nn/networks/competitive/prototypes.h"

typedef struct {
    size_t hidden;
    double rate, noise;
} settings;

static const nnl_param params[] = {
    NNL_WHOLE(settings, hidden, 4, 1, NNL_MOST_PROTOTYPES, "Prototypes"),
    NNL_REAL(settings, rate, 0.1, NNL_BETWEEN(0, 1), "", "At the start; it falls to a hundredth"),
    NNL_REAL(settings, noise, 0, NNL_BETWEEN(0, 1e6), "",
             "The deviation added to each scaled input at the start; it falls to 0"),
    {0},
};

static nnl_status create(nnl_network *net, nnl_arena *arena, nnl_error *err) {
    static const char *const names[] = {"unit", "distance"};
    const settings *given = net->settings;
    (void)err;
    nnl_prototypes_lay_out(net, (nnl_prototypes){.count = given->hidden}, arena);
    net->output_names = names;
    net->n_outputs = NNL_COUNT(names);
    return NNL_OK;
}

static nnl_status start(nnl_network *net, const nnl_training *task, nnl_error *err) {
    (void)err;
    nnl_prototypes_seed(task, nullptr, nnl_prototypes_centres(net, task->arena).points);
    return NNL_OK;
}

typedef struct {
    nnl_rng *rng;
    double *wins; /* of each unit in the last epoch */
} contest;

/* In the last epoch a rate of 1 / wins leaves each prototype at the mean of the rows that it won.
 */
static void learn_row(nnl_network *net, const nnl_lesson *lesson, void *context) {
    const settings *given = net->settings;
    const contest *self = context;
    for (size_t i = 0; given->noise > 0 && !lesson->is_last_epoch && i < net->n_inputs; i++) {
        lesson->x[i] += nnl_rng_gaussian(self->rng, given->noise * pow(1 - lesson->progress, 2));
    }
    const size_t unit = nnl_prototypes_winner(net, net->weights, lesson->x).unit;
    const double rate =
        lesson->is_last_epoch ? 1 / ++self->wins[unit] : given->rate * lesson->fading;
    nnl_prototypes_pull(net, unit, rate, lesson->x);
}

static nnl_status learn(nnl_network *net, const nnl_training *task, nnl_error *err) {
    contest self = {task->rng, NNL_NEW(task->arena, double, nnl_prototypes_count(net))};
    (void)err;
    nnl_prototypes_learn(net, task, learn_row, &self);
    return NNL_OK;
}

const nnl_network_type nnl_network_competitive = {
    .info = {"competitive", "Prototypes that compete for the rows, and so find clusters", params,
             sizeof(settings)},
    .is_unsupervised = true,
    .create = create,
    .start = start,
    .learn = learn,
    .evaluate = nnl_prototypes_forward,
    .centres = nnl_prototypes_centres,
};
