/* Radial basis networks: their settings and layout, and what follows their design. */
#include "nn/networks/rbf/rbf.h"

#include "nn/cluster/cluster.h"
#include "nn/train/network_objective.h"
#include "nn/train/trainer.h"

enum { MOST_TAIL_TERMS = 1000, MOST_REFINED_WEIGHTS = 3000 };
enum { LINEAR = NNL_RADIAL_SPLINE, THIN_PLATE, CUBIC, POLYHARMONIC };

typedef nnl_rbf_settings settings;

static const char *const placings[] = {"kmeans",       "online_kmeans", "fuzzy_cmeans", "random",
                                       "fuzzy_minmax", "subtractive",   "mountain",     "all",
                                       "ols",          "grow",          nullptr};
static const char *const bases[] = {"gaussian",   "multiquadric", "inverse_multiquadric", "linear",
                                    "thin_plate", "cubic",        "polyharmonic",         nullptr};
static const char *const covariances[] = {"round", "full", nullptr};
static const char *const tails[] = {"auto", "none", "constant", "linear", "quadratic", nullptr};
static const char *const widths[] = {"auto", "spread", "dmax", "nearest", nullptr};
static const char *const solvers[] = {"least_squares", "rls", "gradient", nullptr};

static const nnl_param params[] = {
    NNL_WHOLE(settings, hidden, NNL_AUTO, 1, NNL_RBF_MOST_UNITS,
              "Units, or the most for ols and grow; default: from the data"),
    NNL_CHOICE(settings, centres, placings, "How the centres are chosen"),
    NNL_CHOICE(settings, basis, bases, "The units' function of distance"),
    NNL_WHOLE(settings, power, NNL_AUTO, 1, 5,
              "Of the polyharmonic spline; default 4, or 5 for an odd number of inputs"),
    NNL_CHOICE(settings, covariance, covariances, "One width for each unit, or an ellipsoid"),
    NNL_CHOICE(settings, tail, tails,
               "The polynomial that is added: a constant, or what a spline needs"),
    NNL_CHOICE(settings, widths, widths,
               "By cross-validation, the spread, dmax / sqrt(2 hidden), or the nearest centres"),
    NNL_REAL(settings, spread, NNL_AUTO, NNL_POSITIVE, "",
             "The distance at which a unit has half its height, in the data's units"),
    NNL_REAL(settings, radius, NNL_AUTO, NNL_BETWEEN(1e-6, 100), "",
             "Of a subtractive, mountain or fuzzy_minmax cluster, as a share of the inputs' range"),
    NNL_REAL(settings, fuzziness, NNL_AUTO, NNL_BETWEEN(1.01, 10), "",
             "Of fuzzy_cmeans; default 2, and less beyond two inputs"),
    NNL_CHOICE(settings, weights, solvers, "How the output weights are found"),
    NNL_REAL(settings, ridge, NNL_AUTO, NNL_BETWEEN(0, 1e6), "",
             "Adds this times the units' squared weights to the loss; default: cross-validated"),
    NNL_FLAG(settings, refine, false, "Then trains the centres, widths and weights together"),
    {0},
};

static nnl_status check(const nnl_network *net, nnl_error *err) {
    const settings *given = net->settings;
    const bool has_spread = !isnan(given->spread);
    if (given->basis >= LINEAR &&
        (has_spread || given->widths != NNL_RBF_AUTO_WIDTHS || given->covariance > 0)) {
        return NNL_FAIL(err, net->at,
                        "the %s basis has no width; leave out spread, widths and covariance",
                        bases[given->basis]);
    }
    if (given->widths != NNL_RBF_AUTO_WIDTHS && has_spread != (given->widths == NNL_RBF_SPREAD)) {
        return NNL_FAIL(err, net->at, "widths: %s %s", widths[given->widths],
                        has_spread ? "takes no spread; leave one of them out"
                                   : "needs the distance too, as in spread: 0.5");
    }
    if (given->power > 0 && given->basis != POLYHARMONIC) {
        return NNL_FAIL(err, net->at, "power belongs to basis: polyharmonic; set that too");
    }
    if (given->centres == NNL_RBF_MOUNTAIN && net->n_inputs > NNL_MOST_MOUNTAIN_INPUTS) {
        return NNL_FAIL(err, net->at,
                        "the grid of mountain clustering takes at most %d inputs, not %zu; use "
                        "subtractive",
                        NNL_MOST_MOUNTAIN_INPUTS, net->n_inputs);
    }
    return NNL_OK;
}

/* A spline of power k needs a polynomial of degree k / 2, rounded down. */
static nnl_status choose_tail(const nnl_network *net, nnl_radial *shape, nnl_error *err) {
    const settings *given = net->settings;
    const size_t n = net->n_inputs;
    const size_t terms[] = {0, 0, 1, 1 + n, (n + 1) * (n + 2) / 2};
    const size_t usual = 2 + shape->power / 2;
    const size_t tail = given->tail > 0 ? (size_t)given->tail : usual;
    shape->n_tail = terms[tail];
    if (shape->power > 0 && tail < usual) {
        return NNL_FAIL(err, net->at, "the %s basis needs at least tail: %s", bases[given->basis],
                        tails[usual]);
    }
    return shape->n_tail <= MOST_TAIL_TERMS
               ? NNL_OK
               : NNL_FAIL(err, net->at,
                          "a %s tail in %zu inputs has %zu terms, and the limit is %d; use "
                          "another basis or tail",
                          tails[tail], n, shape->n_tail, MOST_TAIL_TERMS);
}

static nnl_status create(nnl_network *net, nnl_arena *arena, nnl_error *err) {
    const settings *given = net->settings;
    const size_t n = net->n_inputs;
    nnl_radial shape = {
        .n_inputs = n,
        .n_units = given->hidden > 0 ? given->hidden : 1,
        .n_outputs = net->n_outputs,
        .basis = given->basis < LINEAR ? (nnl_radial_basis)given->basis : NNL_RADIAL_SPLINE,
    };
    if (given->basis == POLYHARMONIC) {
        shape.power = given->power > 0 ? given->power : 4 + n % 2;
    } else if (given->basis >= LINEAR) {
        shape.power = (size_t)given->basis - LINEAR + 1;
    } else {
        shape.n_sharpness = given->covariance > 0 ? n * (n + 1) / 2 : 1;
    }
    NNL_TRY(check(net, err));
    NNL_TRY(choose_tail(net, &shape, err));
    net->shape = NNL_COPY(arena, nnl_radial, &shape, 1);
    net->n_weights = nnl_radial_axes(&shape) + n;
    net->n_trained = given->weights == NNL_RBF_GRADIENT && !given->refine
                         ? nnl_radial_centre(&shape, 0)
                         : nnl_radial_axes(&shape);
    net->work_size = nnl_radial_terms(&shape) * NNL_BLOCK_ROWS;
    net->wants_every_row = given->centres == NNL_RBF_ALL;
    return NNL_OK;
}

static nnl_status refine(const nnl_network *net, const nnl_training *task, nnl_error *err) {
    const char *name = nullptr;
    nnl_typed typed;
    if (net->n_trained > MOST_REFINED_WEIGHTS) {
        return NNL_FAIL(err, net->at,
                        "refine takes at most %d weights, and this network has %zu; use fewer "
                        "units, or name the trainer lbfgs",
                        MOST_REFINED_WEIGHTS, net->n_trained);
    }
    NNL_TRY(nnl_typed_read(nnl_node_scalar("lm", net->at, task->arena), &nnl_trainer_registry,
                           (void *)&name, &typed, task->arena, err));
    const nnl_objective objective =
        nnl_network_objective(net, task->data, task->threads, task->arena);
    ((const nnl_trainer_type *)typed.type)
        ->train(typed.settings, &objective,
                NNL_COPY(task->arena, double, net->weights, net->n_trained), task);
    return NNL_OK;
}

static nnl_status learn(nnl_network *net, const nnl_training *task, nnl_error *err) {
    const settings *given = net->settings;
    const bool goes_on = given->weights != NNL_RBF_GRADIENT ||
                         nnl_rbf_descend(net, task, task->epochs / (given->refine ? 2 : 1));
    if (goes_on && given->refine) {
        return refine(net, task, err);
    }
    nnl_training_stop(task, NNL_STOP_DESIGNED);
    return NNL_OK;
}

static void evaluate_block(const nnl_network *net, const double *weights, nnl_rows rows, double *y,
                           double *work) {
    nnl_rbf_terms(net, weights, rows, work);
    nnl_regression_predict(nnl_radial_terms(net->shape), net->n_outputs, weights, work, rows.count,
                           y);
}

static nnl_centres centres(const nnl_network *net, nnl_arena *arena) {
    (void)arena;
    return (nnl_centres){.points = nnl_rbf_centres(net)};
}

const nnl_network_type nnl_network_rbf = {
    .info = {"rbf", "A radial basis network, designed from the data", params, sizeof(settings)},
    .create = create,
    .start = nnl_rbf_design,
    .learn = learn,
    .evaluate = nnl_radial_forward,
    .differentiate = nnl_rbf_differentiate,
    .evaluate_block = evaluate_block,
    .centres = centres,
};
