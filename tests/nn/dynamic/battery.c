/* What every registered type of dynamic model must do. */
#include "nn/dynamic/file.h"
#include "tests/nn/dynamic/records.h"
#include <string.h>

static const char *name_of(size_t type) {
    return nnl_dynamic_registry.types[type]->name;
}

#define EACH_TYPE(type) for (size_t type = 0; (type) < nnl_dynamic_registry.count; (type)++)

static void coupled(double *const *u, double *const *y, size_t k) {
    y[0][k] = 0.6 * y[0][k - 1] + 0.2 * y[1][k - 1] + 0.5 * tanh(2 * u[0][k - 1]);
    y[1][k] = 0.5 * y[1][k - 1] - 0.3 * y[0][k - 1] * y[0][k - 1] + 0.4 * u[1][k - 2] + 5;
}

static void resonant(double *const *u, double *const *y, size_t k) {
    y[0][k] = 1.5 * y[0][k - 1] - 0.7 * y[0][k - 2] + 0.2 * u[0][k - 3];
}

static void bent(double *const *u, double *const *y, size_t k) {
    y[0][k] = 0.7 * y[0][k - 1] + 0.3 * tanh(2 * u[0][k - 1]);
}

static void unstable_loop(double *const *u, double *const *y, size_t k) {
    y[0][k] = 1.2 * y[0][k - 1] + 0.5 * u[0][k - 1];
    u[0][k] -= y[0][k];
}

static nnl_dataset records_for(const nnl_dynamic *model, const nnl_samples *samples) {
    return nnl_dynamic_records(model, &samples->data, model->warmup, test_arena());
}

/* The free run's outputs, and then the one-step predictions. */
static nnl_dataset runs_of(const nnl_dynamic *model, const nnl_dataset *records) {
    const nnl_dataset runs =
        nnl_dataset_new(records->rows, model->n_outputs, model->n_outputs, test_arena());
    double *work = nnl_dynamic_work(model, test_arena());
    nnl_dynamic_free_run(model, records, records->stretches[0], runs.inputs, work);
    model->type->predict_ahead(model, records, records->stretches[0], runs.targets, work);
    return runs;
}

static bool same_bits(double *const *a, double *const *b, size_t columns, size_t rows) {
    for (size_t i = 0; i < columns; i++) {
        if (memcmp(a[i], b[i], rows * sizeof(double)) != 0) {
            return false;
        }
    }
    return true;
}

static void check_storage(const nnl_dynamic *model, const nnl_dataset *records) {
    const char *name = model->type->info.name;
    const char *text = nnl_dynamic_text(model, test_arena());
    nnl_dynamic loaded;
    nnl_error err = {0};
    const nnl_status status =
        nnl_dynamic_load(test_file(name, text), &nnl_dynamic_registry, &loaded, test_arena(), &err);
    cr_assert_eq(status, NNL_OK, "%s: %s", name, err.message);
    cr_assert_str_eq(nnl_dynamic_text(&loaded, test_arena()), text, "%s", name);
    cr_assert(loaded.n_states == model->n_states && loaded.n_weights == model->n_weights &&
                  loaded.has_feedthrough == model->has_feedthrough &&
                  loaded.is_linear == model->is_linear,
              "%s", name);
    const nnl_dataset before = runs_of(model, records);
    const nnl_dataset after = runs_of(&loaded, records);
    cr_assert(same_bits(before.inputs, after.inputs, model->n_outputs, records->rows) &&
                  same_bits(before.targets, after.targets, model->n_outputs, records->rows),
              "%s", name);
}

static bool is_refused(const nnl_dynamic *model, json_t *json) {
    nnl_dynamic loaded = *model;
    nnl_error err;
    return model->type->load(&loaded, json, NNL_NOWHERE, test_arena(), &err) == NNL_BAD_INPUT;
}

/* Each member in turn becomes a word; a list is also cut short, and a number made absurd. */
static void check_damage(const nnl_dynamic *model) {
    const char *name = model->type->info.name;
    json_t *whole = nnl_json_own(test_arena(), model->type->save(model));
    cr_assert(is_refused(model, nullptr), "%s", name);
    for (void *member = json_object_iter(whole); member;
         member = json_object_iter_next(whole, member)) {
        const char *key = json_object_iter_key(member);
        json_t *damaged = nnl_json_own(test_arena(), json_deep_copy(whole));
        json_t *value = json_object_get(damaged, key);
        if (json_array_size(value) > 0) {
            json_array_clear(value);
            cr_expect(is_refused(model, damaged), "%s takes an empty %s", name, key);
        } else if (json_is_integer(value)) {
            json_object_set_new(damaged, key, json_real(1e18));
            cr_expect(is_refused(model, damaged), "%s takes a huge %s", name, key);
        }
        json_object_set_new(damaged, key, json_string("word"));
        cr_expect(is_refused(model, damaged), "%s takes a word for %s", name, key);
    }
}

/* Outputs from the first scored row on are spoiled: the free run must not change, nor may that
 * row's prediction. Without feedthrough, the same goes for that row's inputs. */
static void check_causality(const nnl_dynamic *model, const nnl_samples *samples) {
    const char *name = model->type->info.name;
    const nnl_dataset records = records_for(model, samples);
    const nnl_dataset clean = runs_of(model, &records);
    const size_t first = model->warmup;
    for (size_t o = 0; o < model->n_outputs; o++) {
        for (size_t row = first; row < records.rows; row++) {
            records.targets[o][row] = NAN;
        }
    }
    const nnl_dataset spoiled = runs_of(model, &records);
    cr_assert(same_bits(clean.inputs, spoiled.inputs, model->n_outputs, records.rows), "%s", name);
    cr_assert(same_bits(clean.targets, spoiled.targets, model->n_outputs, first + 1), "%s", name);
    for (size_t j = 0; j < model->n_inputs; j++) {
        records.inputs[j][first] += 1;
    }
    const nnl_dataset moved = runs_of(model, &records);
    cr_assert_eq(same_bits(clean.inputs, moved.inputs, model->n_outputs, first + 1),
                 !model->has_feedthrough, "%s", name);
}

static void check_short_warmups(const nnl_dynamic *model, const nnl_dataset *records) {
    double *work = nnl_dynamic_work(model, test_arena());
    double *x = NNL_NEW(test_arena(), double, model->n_states);
    for (size_t count = 0; count < 4; count++) {
        const nnl_dataset few = nnl_dataset_rows(records, 0, count + 1, test_arena());
        model->type->estimate(model, &few, 0, count, x, work);
        cr_assert(nnl_all_finite(model->n_states, x), "%s", model->type->info.name);
    }
}

Test(dynamic_battery, models_of_several_signals_keep_their_promises, LONG_TEST) {
    const nnl_samples samples = test_record(300, 2, 2, coupled, 0.01, 1);
    EACH_TYPE(type) {
        const nnl_dynamic *model = &test_identify(name_of(type), &samples)->model;
        const nnl_dataset records = records_for(model, &samples);
        cr_expect_str_eq(model->type->info.name, name_of(type));
        cr_expect(nnl_dynamic_behaves(model, &records, test_arena()), "%s", name_of(type));
        check_storage(model, &records);
        check_damage(model);
        check_causality(model, &samples);
        check_short_warmups(model, &records);
    }
}

/* The noise is 2% of the output's deviation, and the model is scored on a clean record. */
Test(dynamic_battery, a_linear_plant_is_recovered, LONG_TEST) {
    const nnl_samples samples = test_record(400, 1, 1, resonant, 0.02, 1);
    const nnl_samples unseen = test_record(300, 1, 1, resonant, 0, 2);
    EACH_TYPE(type) {
        const double error =
            test_free_run_error(&test_identify(name_of(type), &samples)->model, &unseen);
        cr_expect_lt(error, 0.03, "%s errs by %g", name_of(type), error);
    }
}

/* Enough rows, in two records, for the work to be shared. */
Test(dynamic_battery, threads_change_no_bit, LONG_TEST) {
    nnl_samples samples = test_record(1600, 1, 1, bent, 0.02, 1);
    samples.data.stretches = (nnl_stretch[]){{0, 800, 0}, {800, 800, 0}};
    samples.data.n_stretches = 2;
    EACH_TYPE(type) {
        nnl_identify_settings settings = test_identify_settings(name_of(type));
        const char *alone =
            nnl_dynamic_text(&test_identify_with(&settings, &samples)->model, test_arena());
        settings.threads = 2;
        const char *shared =
            nnl_dynamic_text(&test_identify_with(&settings, &samples)->model, test_arena());
        cr_expect(strcmp(alone, shared) == 0, "%s", name_of(type));
    }
}

Test(dynamic_battery, an_interruption_leaves_a_sound_model) {
    const nnl_samples samples = test_record(300, 1, 1, bent, 0.02, 1);
    const sig_atomic_t interrupted = 1;
    EACH_TYPE(type) {
        nnl_identify_settings settings = test_identify_settings(name_of(type));
        settings.progress.interrupted = &interrupted;
        const double error =
            test_free_run_error(&test_identify_with(&settings, &samples)->model, &samples);
        cr_expect_lt(error, 0.5, "%s errs by %g", name_of(type), error);
    }
}

Test(dynamic_battery, an_unstable_plant_in_closed_loop_gets_a_model, LONG_TEST) {
    const nnl_samples samples = test_record(300, 1, 1, unstable_loop, 0.005, 1);
    EACH_TYPE(type) {
        const nnl_identified *result = test_identify(name_of(type), &samples);
        const nnl_dataset records = records_for(&result->model, &samples);
        const nnl_dataset runs = runs_of(&result->model, &records);
        double worst = 0;
        for (size_t row = result->model.warmup; row < records.rows; row++) {
            worst = fmax(worst, fabs(runs.targets[0][row] - records.targets[0][row]));
        }
        cr_expect_lt(worst, 0.1, "%s errs by %g", name_of(type), worst);
        cr_expect(result->is_unstable, "%s", name_of(type));
    }
}

/* A model or a refusal will do, but nothing that is not finite. */
Test(dynamic_battery, scraps_of_data_do_no_harm, LONG_TEST) {
    const size_t lengths[] = {2, 5, 12, 30};
    EACH_TYPE(type) {
        for (size_t i = 0; i < 2 * NNL_COUNT(lengths); i++) {
            nnl_samples samples = test_record(lengths[i / 2], 1, 1, bent, 0.1, 1);
            samples.data.n_inputs = i % 2;
            const nnl_identify_settings settings = test_identify_settings(name_of(type));
            nnl_identified result;
            nnl_error err;
            if (nnl_identify(&settings, &samples, &result, test_arena(), &err) == NNL_OK) {
                const nnl_dataset records = records_for(&result.model, &samples);
                check_storage(&result.model, &records);
            }
        }
    }
}
