/* Times one evaluation of a 6-20-1 tanh network, here and in FANN. Prints both in nanoseconds.
 * Ours includes the scaling of inputs and output, in double precision; FANN's is its default float.
 */
#include "core/config/yaml.h"
#include "core/libraries.h"
#include "core/text.h"
#include "nn/model/fit.h"
#include <fann.h>
#include <string.h>
#include <time.h>

enum { INPUTS = 6, HIDDEN = 20, ROWS = 512, CALLS = 2000000 };

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static double time_fann(double rows[ROWS][INPUTS]) {
    static fann_type inputs[ROWS][INPUTS];
    for (size_t i = 0; i < (size_t)ROWS * INPUTS; i++) {
        inputs[i / INPUTS][i % INPUTS] = (fann_type)rows[i / INPUTS][i % INPUTS];
    }
    struct fann *net = fann_create_standard(3, INPUTS, HIDDEN, 1);
    fann_set_activation_function_hidden(net, FANN_SIGMOID_SYMMETRIC);
    fann_set_activation_function_output(net, FANN_LINEAR);
    const double start = seconds();
    for (size_t call = 0; call < CALLS; call++) {
        fann_run(net, inputs[call % ROWS]);
    }
    const double each = (seconds() - start) / CALLS;
    fann_destroy(net);
    return each;
}

static nnl_status compare(void *context, nnl_arena *arena, nnl_error *err) {
    static const char *const names[] = {"a", "b", "c", "d", "e", "f", "y"};
    static double rows[ROWS][INPUTS];
    (void)context;
    const nnl_samples samples = {.data = nnl_dataset_new(ROWS, INPUTS, 1, arena),
                                 .input_names = names,
                                 .target_names = names + INPUTS};
    nnl_rng rng = {1};
    for (size_t row = 0; row < ROWS; row++) {
        for (size_t i = 0; i < INPUTS; i++) {
            samples.data.inputs[i][row] = rows[row][i] = nnl_rng_uniform(&rng, -1, 1);
        }
        samples.data.targets[0][row] = sin(3 * rows[row][0]) * rows[row][1];
    }
    const char *network = nnl_format(arena, "{type: mlp, hidden: %d}", HIDDEN);
    nnl_fit_settings settings = nnl_fit_defaults(arena);
    settings.epochs = 10;
    nnl_fit fit;
    NNL_TRY(nnl_yaml_parse(network, strlen(network), NNL_NOWHERE, &settings.network, arena, err));
    NNL_TRY(nnl_fit_run(&settings, &samples, &fit, arena, err));

    double *work = nnl_model_work(&fit.model, arena);
    double y = 0;
    const double start = seconds();
    for (size_t call = 0; call < CALLS; call++) {
        nnl_model_evaluate(&fit.model, rows[call % ROWS], &y, work);
    }
    const double ours = (seconds() - start) / CALLS;
    nnl_write(stdout, "%.1f %.1f\n", 1e9 * ours, 1e9 * time_fann(rows));
    return NNL_OK;
}

int main(void) {
    nnl_take_over_libraries();
    nnl_arena arena = {0};
    nnl_error err;
    const nnl_status status = nnl_arena_run(&arena, compare, nullptr, &err);
    nnl_arena_free(&arena);
    if (status != NNL_OK) {
        nnl_write(stderr, "%s\n", err.message);
    }
    return status != NNL_OK;
}
