/* The first rules of an ANFIS, and hybrid learning: each epoch takes a gradient step of a set
 * length on the memberships, and then solves for the consequents. */
#include "nn/networks/anfis.h"

#include "nn/cluster/cluster.h"
#include "nn/networks/rbf/regression.h"
#include "nn/train/network_objective.h"
#include <cblas.h>

enum { USUAL_TERMS = 200, USUAL_SCATTERED_RULES = 12, WINDOW = 20, TRENDS = 4 };

static constexpr double LEAST_GAIN = 0.02; /* of the loss, in WINDOW epochs */

/* The finest of the usual grids that has two rows for each consequent weight, or else clusters. */
static void choose_size(const nnl_network *net, const nnl_training *task) {
    nnl_anfis_settings *given = net->settings;
    const double n = (double)net->n_inputs;
    const double rules = nnl_min(USUAL_TERMS, (double)task->data->rows / 2) / (n + 1);
    const double side = pow(3, n) <= rules ? 3 : 2;
    if (pow(side, n) <= nnl_max(rules, 4)) {
        given->memberships = (nnl_vector){1, NNL_COPY(task->arena, double, &side, 1)};
    } else {
        /* Each of these also has up to 3 n weights in memberships of its own. */
        const double affordable = (double)task->data->rows / (2 * (4 * n + 1));
        given->hidden = (size_t)nnl_clamp(nnl_min(rules, affordable), 2, USUAL_SCATTERED_RULES);
    }
}

static void set_membership(const nnl_network *net, size_t index, double centre, double half_width) {
    const nnl_fuzzy *fuzzy = net->shape;
    double *own = net->weights + nnl_fuzzy_membership(fuzzy, index);
    own[NNL_FUZZY_CENTRE] = centre;
    own[NNL_FUZZY_WIDTH] = half_width > 0 ? half_width : 1;
    if (fuzzy->shape == NNL_FUZZY_BELL) {
        own[NNL_FUZZY_STEEPNESS] = 2;
    } else {
        own[NNL_FUZZY_WIDTH] /= sqrt(2 * M_LN2);
    }
}

/* On a grid, neighbours cross at half height. Scattered rules are as wide as the cells of a grid
 * with as many rules. */
static void spread_memberships(const nnl_network *net, nnl_matrix bounds, nnl_matrix clusters) {
    const nnl_fuzzy *fuzzy = net->shape;
    for (size_t i = 0; i < net->n_inputs; i++) {
        const size_t count = fuzzy->firsts[i + 1] - fuzzy->firsts[i];
        const double low = nnl_row(bounds, 0)[i];
        const double range = nnl_row(bounds, 1)[i] - low;
        const double gap =
            range / (clusters.rows > 0 ? pow((double)count, 1 / (double)net->n_inputs)
                                       : fmax(1, (double)count - 1));
        for (size_t k = 0; k < count; k++) {
            set_membership(net, fuzzy->firsts[i] + k,
                           clusters.rows > 0 ? nnl_row(clusters, k)[i] : low + (double)k * gap,
                           gap / 2);
        }
    }
}

static nnl_regression new_regression(const nnl_network *net, nnl_arena *arena) {
    const size_t n_terms = nnl_fuzzy_terms(net->shape);
    return nnl_regression_new(n_terms, n_terms, net->n_outputs, arena);
}

static void solve_consequents(const nnl_network *net, const nnl_dataset *data,
                              nnl_regression *regression, double *work) {
    const nnl_anfis_settings *given = net->settings;
    nnl_regression_clear(regression);
    for (size_t first = 0; first < data->rows; first += NNL_BLOCK_ROWS) {
        const nnl_rows rows = nnl_rows_from(data, first, data->rows);
        nnl_anfis_terms(net, net->weights, rows, regression->block, work);
        nnl_regression_add(regression, rows);
    }
    nnl_regression_solve(regression, given->ridge, net->weights);
}

nnl_status nnl_anfis_start(nnl_network *net, const nnl_training *task, nnl_error *err) {
    nnl_anfis_settings *given = net->settings;
    nnl_matrix clusters = {0};
    if (given->hidden == 0 && given->memberships.count == 0) {
        choose_size(net, task);
    }
    if (given->hidden > 0) {
        clusters = nnl_cluster_kmeans(
            &(nnl_clustering){.data = task->data, .count = given->hidden, .rng = task->rng},
            task->arena);
        if (clusters.rows < given->hidden) {
            nnl_training_remark(task, "there is only one rule for each distinct row");
        }
        given->hidden = clusters.rows;
    }
    NNL_TRY(nnl_network_lay_out(net, task->arena, err));
    spread_memberships(net, nnl_cluster_bounds(task->data, task->arena), clusters);
    nnl_regression regression = new_regression(net, task->arena);
    solve_consequents(net, task->data, &regression, nnl_network_work(net, task->arena));
    return NNL_OK;
}

typedef struct {
    double step, loss;
    unsigned falls; /* a bit for each of the latest epochs, set if its loss fell */
    size_t n_trends;
} pace;

/* Jang's rule: longer after four falls running, and shorter after the loss has twice gone up and
 * down. Four rises also shorten it. */
static void adapt(pace *self, double loss) {
    self->falls = (self->falls << 1U | (loss < self->loss)) & 0xFU;
    self->loss = loss;
    const bool wavers = self->falls == 0x5U || self->falls == 0xAU || self->falls == 0;
    if (++self->n_trends >= TRENDS && (wavers || self->falls == 0xFU)) {
        self->step *= wavers ? 0.9 : 1.1;
        self->n_trends = 0;
    }
}

/* Of many rows, a sample serves all epochs but the last. */
nnl_status nnl_anfis_learn(nnl_network *net, const nnl_training *task, nnl_error *err) {
    (void)err;
    const nnl_anfis_settings *given = net->settings;
    const nnl_dataset sample =
        nnl_cluster_sample(task->data, nnl_fuzzy_terms(net->shape), task->arena);
    const bool is_sampled = sample.rows < task->data->rows;
    const nnl_objective objective = nnl_network_objective(net, &sample, task->threads, task->arena);
    const size_t first = nnl_fuzzy_membership(net->shape, 0);
    const int n_premises = (int)(net->n_weights - first);
    nnl_regression regression = new_regression(net, task->arena);
    double *work = nnl_network_work(net, task->arena);
    double *gradient = NNL_NEW(task->arena, double, net->n_weights);
    pace self = {given->step, objective.gradient(objective.self, net->weights, gradient), 0, 0};
    double least = self.loss;
    double earlier = least;
    for (size_t epoch = 1;; epoch++) {
        const double length = cblas_dnrm2(n_premises, gradient + first, 1);
        cblas_daxpy(n_premises, length > DBL_MIN ? -self.step / length : 0, gradient + first, 1,
                    net->weights + first, 1);
        solve_consequents(net, &sample, &regression, work);
        adapt(&self, objective.gradient(objective.self, net->weights, gradient));
        least = nnl_min(least, self.loss);
        const bool has_stalled = epoch % WINDOW == 0 && !(least < (1 - LEAST_GAIN) * earlier);
        earlier = epoch % WINDOW == 0 ? least : earlier;
        bool goes_on = false;
        if (!is_sampled) {
            goes_on = nnl_training_epoch(task, net->weights, self.loss);
        } else if (has_stalled || epoch == task->epochs || self.loss <= task->goal ||
                   nnl_training_is_interrupted(task)) {
            solve_consequents(net, task->data, &regression, work);
            goes_on = nnl_training_epoch(task, net->weights, NNL_UNKNOWN_LOSS);
        } else {
            goes_on = nnl_training_partial_epoch(task, net->weights, self.loss);
        }
        if (!goes_on || has_stalled) {
            return NNL_OK;
        }
    }
}
