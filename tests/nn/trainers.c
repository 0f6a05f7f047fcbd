/* What every trainer must do. */
#include "nn/train/trainer.h"
#include "tests/nn/fit_support.h"
#include <gsl/gsl_fit.h>
#include <string.h>

#define LINE "network: {type: mlp, hidden: 0}, scaling: none, validation: 0"

#define EACH_TRAINER(trainer)                                                 \
    for (size_t index = 0; index < nnl_trainer_registry.count; index++)       \
        for (const nnl_trainer_type *trainer =                                \
                 (const nnl_trainer_type *)nnl_trainer_registry.types[index]; \
             trainer; trainer = nullptr)

static void bent_line(const double *x, double *y) {
    y[0] = 3 * x[0] - 2 + 0.3 * sin(40 * x[0]);
}

static void sine(const double *x, double *y) {
    y[0] = sin(NNL_PI * x[0]);
}

Test(trainers, each_reaches_the_least_squares_line) {
    const size_t sizes[] = {20, 300}; /* Adam takes the second in batches */
    for (size_t i = 0; i < NNL_COUNT(sizes); i++) {
        const nnl_samples samples = test_samples_of(sizes[i], 1, 1, bent_line, 1);
        double line[6];
        gsl_fit_linear(samples.data.inputs[0], 1, samples.data.targets[0], 1, sizes[i], &line[0],
                       &line[1], &line[2], &line[3], &line[4], &line[5]);
        EACH_TRAINER(trainer) {
            const char *name = trainer->info.name;
            const nnl_fit *fit =
                test_fit(TEST_FORMAT("{" LINE ", trainer: %s, epochs: 5000}", name), &samples);
            /* A rate that rises again after each fall keeps the weights trembling. */
            const bool trembles = strcmp(name, "sgd") == 0 || strstr(name, "adaptive");
            /* A loss resolves weights to the root of its rounding, and noisy steps less well. */
            const double within = trembles || strcmp(name, "adam") == 0 ? 1e-4 : 1e-6;
            cr_expect_float_eq(fit->model.network.weights[0], line[1], within, "%s", name);
            cr_expect_float_eq(fit->model.network.weights[1], line[0], within, "%s", name);
            cr_expect(trembles || fit->history.stop == NNL_STOP_CONVERGED, "%s", name);
        }
    }
}

Test(trainers, each_learns_xor_and_a_sine) {
    const nnl_samples wave = test_samples_of(40, 1, 1, sine, 2);
    const nnl_samples xor = test_samples(4, 2, 1);
    for (size_t row = 0; row < 4; row++) {
        xor.data.inputs[0][row] = row % 2 == 1;
        xor.data.inputs[1][row] = row >= 2;
        xor.data.targets[0][row] = row == 1 || row == 2;
    }
    EACH_TRAINER(trainer) {
        const char *yaml = TEST_FORMAT("{trainer: %s, goal: 0.03}", trainer->info.name);
        cr_expect_leq(test_fit(yaml, &xor)->train->rmse, 0.03, "XOR, %s", yaml);
        cr_expect_leq(test_fit(yaml, &wave)->train->rmse, 0.03, "sine, %s", yaml);
    }
}

Test(trainers, default_rates_hold_on_a_wide_network) {
    const nnl_samples wave = test_samples_of(30, 1, 1, sine, 3);
    const char *const yaml = "{network: {type: mlp, hidden: 400}, trainer: %s, epochs: 150}";
    const char *const names[] = {"gd",      "sgd",   "momentum", "adaptive", "adaptive_momentum",
                                 "falling", "rprop", "adam"};
    for (size_t i = 0; i < NNL_COUNT(names); i++) {
        cr_expect_lt(test_fit(TEST_FORMAT(yaml, names[i]), &wave)->train->rmse, 0.15, "%s",
                     names[i]);
    }
    cr_assert_eq(test_fit(TEST_FORMAT(yaml, "{type: gd, rate: 0.05}"), &wave)->history.stop,
                 NNL_STOP_DIVERGED);
}

Test(trainers, a_rate_too_large_is_reported_unless_it_adapts) {
    const nnl_samples samples = test_samples_of(20, 1, 1, bent_line, 1);
    const char *const yaml = "{" LINE ", trainer: {type: %s, rate: %g}}";
    const char *const names[] = {"gd", "sgd", "momentum", "falling", "adam"};
    for (size_t i = 0; i < 2 * NNL_COUNT(names); i++) {
        const nnl_fit *fit =
            test_fit(TEST_FORMAT(yaml, names[i / 2], i % 2 ? 1e300 : 1e8), &samples);
        cr_expect_eq(fit->history.stop, NNL_STOP_DIVERGED, "%s", names[i / 2]);
        cr_expect(isfinite(fit->train->rmse));
    }
    cr_assert_lt(test_fit(TEST_FORMAT(yaml, "adaptive", 1e8), &samples)->train->rmse, 0.3);
}

Test(trainers, each_epoch_has_the_loss_of_its_own_weights) {
    const nnl_samples samples = test_samples_of(300, 1, 1, bent_line, 4);
    EACH_TRAINER(trainer) {
        const nnl_history history =
            test_fit(TEST_FORMAT("{" LINE ", trainer: %s, epochs: 40}", trainer->info.name),
                     &samples)
                ->history;
        for (size_t i = 0; i < history.n_points; i++) {
            double squares = 0;
            for (size_t row = 0; row < 300; row++) {
                squares += pow(history.path[2 * i] * samples.data.inputs[0][row] +
                                   history.path[2 * i + 1] - samples.data.targets[0][row],
                               2);
            }
            cr_assert_float_eq(history.curve[i].train, sqrt(squares / 300), 1e-12, "%s",
                               trainer->info.name);
        }
    }
}

Test(trainers, searches_train_threshold_units) {
    const nnl_samples samples = test_samples_of(30, 1, 1, sine, 5);
    const char *const yaml =
        "{network: {type: mlp, activation: threshold}, epochs: 300, trainer: %s}";
    cr_expect_lt(test_fit(TEST_FORMAT(yaml, "genetic"), &samples)->train->rmse, 0.25);
    cr_expect_lt(test_fit(TEST_FORMAT(yaml, "swarm"), &samples)->train->rmse, 0.25);
}

Test(trainers, threads_change_no_bit) {
    const nnl_samples samples = test_samples_of(2500, 2, 1, sine, 6);
    EACH_TRAINER(trainer) {
        nnl_fit_settings settings =
            test_fit_settings(TEST_FORMAT("{trainer: %s, epochs: 2}", trainer->info.name));
        nnl_fit fits[2];
        for (size_t i = 0; i < 2; i++) {
            nnl_error err;
            settings.threads = i + 1;
            cr_assert_eq(nnl_fit_run(&settings, &samples, &fits[i], test_arena(), &err), NNL_OK);
        }
        cr_expect_arr_eq(fits[0].model.network.weights, fits[1].model.network.weights,
                         fits[0].model.network.n_weights * sizeof(double), "%s",
                         trainer->info.name);
    }
}

/* A narrow bowl at (0.9, 0.9) that has no finite loss a little way beyond its bottom. */
typedef struct {
    double beyond;
    size_t falls;
} cliff;

static double cliff_gradient(void *object, const double *w, double *gradient) {
    cliff *self = object;
    if (w[0] > 0.901 || w[1] > 0.901) {
        self->falls++;
        return gradient[0] = gradient[1] = self->beyond;
    }
    gradient[0] = 2 * (w[0] - 0.9);
    gradient[1] = 20 * (w[1] - 0.9);
    return 1 + pow(w[0] - 0.9, 2) + 10 * pow(w[1] - 0.9, 2);
}

static double cliff_loss(void *self, const double *w) {
    return cliff_gradient(self, w, (double[2]){0});
}

static void descend_cliff(const nnl_trainer_type *trainer, cliff *ground) {
    nnl_samples samples = test_samples(1, 1, 1);
    samples.data.targets[0][0] = 100; /* so that any point of the bowl beats epoch 0 */
    const nnl_fit *fit = test_fit("{" LINE ", epochs: 0}", &samples);
    nnl_history history;
    nnl_training task = {.data = &fit->rows,
                         .epochs = 1500,
                         .threads = 1,
                         .rng = &(nnl_rng){1},
                         .arena = test_arena()};
    nnl_watch_attach(&task, (nnl_watch_settings){.net = &fit->model.network,
                                                 .target_scaling = &fit->model.outputs,
                                                 .history = &history});
    void *settings = nnl_alloc(test_arena(), 1, trainer->info.params_size);
    nnl_error err;
    (void)nnl_params_read(nullptr, "trainer", trainer->info.params, settings, test_arena(), &err);
    const nnl_objective objective = {.size = 2,
                                     .self = ground,
                                     .loss = cliff_loss,
                                     .gradient = cliff_gradient,
                                     .rows = 1,
                                     .errors_per_row = 1};
    nnl_watch_begin(&task);
    trainer->train(settings, &objective, (double[]){-1, 0.5}, &task);
    nnl_watch_end(&task);
    cr_expect_neq(history.stop, NNL_STOP_DIVERGED, "%s", trainer->info.name);
    cr_expect_lt(cliff_loss(&(cliff){0}, fit->model.network.weights), 1.001, "%s",
                 trainer->info.name);
}

Test(trainers, each_survives_losses_that_are_not_finite) {
    size_t falls = 0;
    EACH_TRAINER(trainer) {
        cliff grounds[] = {{.beyond = NAN}, {.beyond = INFINITY}};
        for (size_t i = 0; i < NNL_COUNT(grounds) && strcmp(trainer->info.name, "lm") != 0; i++) {
            descend_cliff(trainer, &grounds[i]);
            falls += grounds[i].falls > 0;
        }
    }
    cr_assert_geq(falls, 12, "too few trainers met the cliff");
}
