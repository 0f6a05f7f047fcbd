/* Conjugate gradients:  direction = beta direction - gradient. */
#include "nn/train/line_search.h"
#include "nn/train/trainer.h"
#include <cblas.h>

enum { POLAK_RIBIERE, FLETCHER_REEVES };

typedef struct {
    int formula;
} settings;

static const char *const formulas[] = {"polak_ribiere", "fletcher_reeves", nullptr};

static const nnl_param params[] = {
    NNL_CHOICE(settings, formula, formulas, "For the share of the last direction that is kept"),
    {0},
};

/* Polak and Ribiere's beta falls to 0 by itself when progress stalls. Fletcher and Reeves's does
 * not, and is dropped once in as many steps as there are weights. */
static void steer(void *config, const nnl_line_step *last, double *direction) {
    const settings *given = config;
    const int n = (int)last->size;
    const double *gradient = last->gradient;
    const bool restarts = given->formula == FLETCHER_REEVES && (last->index + 1) % last->size == 0;
    double earlier_squares = 0;
    for (int j = 0; j < n; j++) {
        earlier_squares += (gradient[j] - last->turn[j]) * (gradient[j] - last->turn[j]);
    }
    const double *other = given->formula == POLAK_RIBIERE ? last->turn : gradient;
    const double beta =
        restarts ? 0 : fmax(0, cblas_ddot(n, gradient, 1, other, 1) / earlier_squares);
    for (int j = 0; j < n; j++) {
        direction[j] = beta * direction[j] - gradient[j];
    }
}

static void train(const void *config, const nnl_objective *objective, double *weights,
                  const nnl_training *task) {
    settings given = *(const settings *)config;
    const nnl_line_method method = {.self = &given, .steer = steer, .flatness = 0.1};
    nnl_descend_by_lines(&method, objective, weights, task);
}

const nnl_trainer_type nnl_trainer_cg = {
    .info = {"cg", "Conjugate gradients", params, sizeof(settings)},
    .needs_slopes = true,
    .patience = 100,
    .train = train,
};
