/* The model type `grey_box`: a plant's named parameters, fitted to records. */
#include "core/text.h"
#include "nn/model/stored.h"
#include "sim/identify/grey_box/confidence.h"
#include "sim/identify/grey_box/model.h"
#include "sim/identify/grey_box/search.h"
#include <gsl/gsl_statistics_double.h>

enum { MOST_LOOK_BACK = 4096, ROWS_FOR_EACH_UNKNOWN = 3 };

static constexpr double USUAL_VALIDATION = 0.2;

static const nnl_param params[] = {
    NNL_NODE(nnl_box_settings, plant, NNL_REQUIRED,
             "As in a scenario; its params are the first guesses, and `initial` guesses the states "
             "that are not measured"),
    NNL_NODE(
        nnl_box_settings, fit, NNL_REQUIRED,
        "The parameters to fit, `delay` among them, as in [m, k] or with bounds [m, k: [0, 9]]"),
    NNL_REAL(nnl_box_settings, delay, NNL_AUTO, NNL_NONNEGATIVE, "time",
             "Dead time of every input; default: the plant's own"),
    NNL_CHOICE(nnl_box_settings, solver, nnl_solver_names, "As in a scenario"),
    {0},
};

static nnl_box_habits habits_of(const nnl_stage *stage, nnl_arena *arena) {
    const size_t p = stage->fit.box->outputs.count;
    const size_t n = stage->fit.box->plant.layout.n_states;
    const nnl_box_habits habits = {
        .centres = NNL_NEW(arena, double, n),
        .spreads = NNL_NEW(arena, double, n),
        .memories = NNL_NEW(arena, double, p),
        .noises = NNL_NEW(arena, double, p),
        .horizon = (size_t)fmin((double)stage->standing->horizon, MOST_LOOK_BACK),
        .n_fitted = stage->fit.unknowns.count,
        .is_unstable = nnl_stage_is_cut_short(stage),
    };
    nnl_arena *brief = nnl_arena_within(arena);
    const nnl_matrix runs = nnl_stage_runs(stage, brief);
    for (size_t i = 0; i < n; i++) {
        const double *states = runs.values + p + i;
        const double centre = habits.centres[i] = gsl_stats_mean(states, runs.columns, runs.rows);
        const double spread = gsl_stats_sd_m(states, runs.columns, runs.rows, centre);
        habits.spreads[i] = fmax(spread, centre != 0 ? 1e-3 * fabs(centre) : spread > 0 ? 0 : 1);
    }
    for (size_t o = 0; o < p; o++) {
        const double *errors = runs.values + o;
        const double variance = stage->standing->variances[o];
        double changes = 0;
        for (size_t row = 1; row < runs.rows; row++) {
            changes += pow(errors[row * runs.columns] - errors[(row - 1) * runs.columns], 2);
        }
        changes /= (double)runs.rows * pow(stage->output_weights[o], 2);
        const double memory = habits.memories[o] = nnl_clamp(1 - changes / (2 * variance), 0, 1);
        habits.noises[o] = sqrt(variance * fmax(1 - memory * memory, 1e-12));
    }
    nnl_arena_free(brief);
    return habits;
}

static nnl_status make_model(const nnl_stage *stage, nnl_dynamic *model, nnl_error *err) {
    const nnl_box_fit *fit = &stage->fit;
    nnl_arena *arena = fit->task->arena;
    nnl_box_settings fitted;
    NNL_TRY(nnl_box_settings_at(fit->box, fit->unknowns, stage->segments[0].point, &fitted, arena,
                                err));
    *model = fit->task->blank;
    return nnl_box_model_make(fitted, habits_of(stage, arena), model, arena, err);
}

static bool has_enough_rows(nnl_box_fit fit, const nnl_dataset *records) {
    const size_t unknown =
        fit.unknowns.count + records->n_stretches * fit.box->plant.layout.n_states;
    return records->n_stretches > 0 &&
           nnl_dataset_scored_rows(records) * records->n_targets >= ROWS_FOR_EACH_UNKNOWN * unknown;
}

static nnl_status refuse_plant(const nnl_box *box, nnl_error *err) {
    return NNL_FAIL(err, box->settings.plant->at,
                    "the plant fails or diverges on the data's inputs, from every start; check its "
                    "params, give `initial` for states that are not measured, guard roots with "
                    "max, and smooth jumps, as with tanh(v/0.001) for sign(v)");
}

static nnl_status identify(const void *settings, const nnl_identification *task,
                           nnl_identified *result, nnl_error *err) {
    nnl_arena *arena = task->arena;
    nnl_box *box = NNL_NEW(arena, nnl_box, 1);
    nnl_box_fit fit = {.box = box, .task = task};
    NNL_TRY(nnl_box_read(*(const nnl_box_settings *)settings, &task->blank, box, arena, err));
    NNL_TRY(nnl_unknowns_read(box, &fit.unknowns, arena, err));
    if (!has_enough_rows(fit, &task->records)) {
        return NNL_FAIL(err, task->at,
                        "%zu rows after the warm-up are too few for %zu parameters and the initial "
                        "states; log more, or fit fewer",
                        nnl_dataset_scored_rows(&task->records), fit.unknowns.count);
    }
    const double share = isnan(task->validation) ? USUAL_VALIDATION : task->validation;
    nnl_fold *fold = NNL_NEW(arena, nnl_fold, 1);
    nnl_dataset training;
    nnl_records_divide(&task->records, 1 - share, 1, &training, &fold->held_back, arena);
    const bool holds_back = fold->held_back.n_stretches > 0 && has_enough_rows(fit, &training);

    nnl_box_standing standing;
    NNL_TRY(nnl_box_race(fit, holds_back ? &training : &task->records, &standing, err));
    const nnl_stage *stage =
        holds_back && standing.horizon > 0 ? nnl_box_finish(fit, &training, standing) : nullptr;
    if (stage) {
        NNL_TRY(make_model(stage, &fold->model, err));
        result->folds = fold;
        result->n_folds = 1;
        standing = *stage->standing;
    }
    stage = standing.horizon > 0 ? nnl_box_finish(fit, &task->records, standing) : nullptr;
    if (!stage) {
        return refuse_plant(box, err);
    }
    nnl_box_assess(stage, result, arena);
    result->is_unstable = nnl_stage_is_cut_short(stage);
    if (result->is_unstable) {
        nnl_identified_remark(result,
                              nnl_format(arena, "The unstable plant was fitted on runs of %zu rows",
                                         stage->standing->horizon),
                              arena);
    }
    return make_model(stage, &result->model, err);
}

static const char *describe(const nnl_dynamic *model, nnl_arena *arena) {
    const size_t n = ((const nnl_box_model *)model->self)->box.plant.layout.n_states;
    return nnl_format(arena, "%zu state%s, %zu fitted parameter%s", n, n == 1 ? "" : "s",
                      model->n_weights, model->n_weights == 1 ? "" : "s");
}

/* Numbers stay text, as they may be expressions. */
static json_t *node_json(const nnl_node *node) {
    if (node->kind == NNL_SCALAR || node->kind == NNL_EMPTY) {
        return node->kind == NNL_SCALAR ? json_string(node->text) : json_null();
    }
    json_t *json = node->kind == NNL_MAP ? json_object() : json_array();
    for (size_t i = 0; i < node->count; i++) {
        const nnl_entry *entry = &node->entries[i];
        (void)(entry->key ? json_object_set_new(json, entry->key, node_json(entry->value))
                          : json_array_append_new(json, node_json(entry->value)));
    }
    return json;
}

static json_t *save(const nnl_dynamic *model) {
    const nnl_box_model *self = model->self;
    const nnl_box_settings *settings = &self->box.settings;
    const nnl_box_habits *habits = &self->habits;
    const size_t n = self->box.plant.layout.n_states;
    return json_pack("{s:{s:o, s:o, s:f, s:s}, s:I, s:b, s:o, s:o, s:o, s:o}", "settings", "plant",
                     node_json(settings->plant), "fit", node_json(settings->fit), "delay",
                     settings->delay, "solver", nnl_solver_names[settings->solver], "horizon",
                     (json_int_t)habits->horizon, "unstable", habits->is_unstable, "state_centres",
                     nnl_stored_numbers(habits->centres, n), "state_spreads",
                     nnl_stored_numbers(habits->spreads, n), "error_memories",
                     nnl_stored_numbers(habits->memories, model->n_outputs), "error_noises",
                     nnl_stored_numbers(habits->noises, model->n_outputs));
}

static nnl_status load(nnl_dynamic *model, json_t *json, nnl_where at, nnl_arena *arena,
                       nnl_error *err) {
    const nnl_loader loader = {at, arena, err};
    const nnl_node *node = nullptr;
    nnl_box_settings settings;
    nnl_box box;
    nnl_unknowns unknowns;
    NNL_TRY(nnl_load_settings(&loader, json, "settings", &node));
    NNL_TRY(nnl_params_read(node, "grey_box", params, &settings, arena, err));
    NNL_TRY(nnl_box_read(settings, model, &box, arena, err));
    NNL_TRY(nnl_unknowns_read(&box, &unknowns, arena, err));
    const size_t n = box.plant.layout.n_states;
    nnl_box_habits habits = {.n_fitted = unknowns.count,
                             .is_unstable = json_is_true(json_object_get(json, "unstable"))};
    NNL_TRY(nnl_load_count(&loader, json, "horizon", 1, MOST_LOOK_BACK, &habits.horizon));
    NNL_TRY(nnl_load_numbers(&loader, json, "state_centres", n, &habits.centres));
    NNL_TRY(nnl_load_numbers(&loader, json, "state_spreads", n, &habits.spreads));
    NNL_TRY(nnl_load_numbers(&loader, json, "error_memories", model->n_outputs, &habits.memories));
    NNL_TRY(nnl_load_numbers(&loader, json, "error_noises", model->n_outputs, &habits.noises));
    if (!(gsl_stats_min(habits.spreads, 1, n) > 0 &&
          gsl_stats_min(habits.noises, 1, model->n_outputs) > 0)) {
        return NNL_FAIL_DAMAGED(&loader, "a deviation is not above 0");
    }
    return nnl_box_model_make(settings, habits, model, arena, err);
}

const nnl_dynamic_type nnl_dynamic_grey_box = {
    .info = {"grey_box", "A plant's own equations, with its named parameters fitted", params,
             sizeof(nnl_box_settings)},
    .identify = identify,
    .needs_solver = true,
    .step = nnl_box_step,
    .estimate = nnl_box_estimate,
    .predict_ahead = nnl_box_predict_ahead,
    .describe = describe,
    .save = save,
    .load = load,
};
