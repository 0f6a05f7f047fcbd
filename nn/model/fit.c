#include "nn/model/fit.h"

#include "core/text.h"
#include "nn/data/split.h"
#include "nn/train/network_objective.h"
#include "nn/train/trainer.h"

enum {
    FEWEST_ROWS_TO_VALIDATE = 50,
    OWN_RULE_PATIENCE = 50,
    MOST_WEIGHTS_FOR_LM_BY_DEFAULT = 1500
};
enum { MOST_INPUTS_TO_DECORRELATE = 64 };
enum { ORDER_STREAM, WEIGHT_STREAM };

static const char *const scalings[] = {"auto", "range", "standard", "none", nullptr};

const nnl_param nnl_fit_params[] = {
    NNL_NODE(nnl_fit_settings, network, 0,
             "A network's type, or {type: ..., hidden: ...}; default mlp"),
    NNL_NODE(nnl_fit_settings, trainer, 0,
             "A trainer, likewise; default: the network's own rule, or lm"),
    NNL_WHOLE(nnl_fit_settings, epochs, 1000, 0, 1e9, "At most"),
    NNL_REAL(nnl_fit_settings, goal, 0, NNL_NONNEGATIVE, "",
             "Stops at this training RMSE, in the data's units"),
    NNL_REAL(nnl_fit_settings, validation, NNL_AUTO, NNL_BETWEEN(0, 0.9), "",
             "The share of rows held back to stop early; default 0.15, or none under 50 rows"),
    NNL_WHOLE(nnl_fit_settings, patience, NNL_AUTO, 1, 1e9,
              "Epochs without a better validation error before it stops; default: the trainer's"),
    NNL_CHOICE(
        nnl_fit_settings, scaling, scalings,
        "Of the inputs: as the network likes, onto [-1, 1], to deviation 1, or of nothing at all"),
    NNL_FLAG(nnl_fit_settings, decorrelate, false,
             "Turns the inputs into their principal components"),
    NNL_WHOLE(nnl_fit_settings, seed, 1, 0, 1e15, "Of the split and the first weights"),
    {0},
};

nnl_fit_settings nnl_fit_defaults(nnl_arena *arena) {
    nnl_fit_settings settings = {0};
    nnl_error unused;
    (void)nnl_params_read(nullptr, "training", nnl_fit_params, &settings, arena, &unused);
    return settings;
}

typedef struct {
    const nnl_fit_settings *settings;
    const nnl_samples *samples;
    size_t fold, folds;
    nnl_fit *fit;
    const nnl_trainer_type *trainer; /* nullptr for the network's own rule */
    const void *trainer_settings;
    nnl_split split;
} fitting;

static nnl_status check_trainer(const fitting *self, nnl_where at, nnl_error *err) {
    const nnl_network *net = &self->fit->model.network;
    const nnl_trainer_type *trainer = self->trainer;
    if (trainer && trainer->needs_slopes && !nnl_network_has_slopes(net)) {
        return NNL_FAIL(err, at,
                        "%s needs slopes, which this %s does not have; leave the trainer out, "
                        "or use genetic or swarm",
                        trainer->info.name, net->type->info.name);
    }
    if (trainer && trainer->most_weights > 0 && net->n_trained > trainer->most_weights) {
        return NNL_FAIL(err, at,
                        "%s takes at most %zu weights, and this network has %zu; use lbfgs or adam",
                        trainer->info.name, trainer->most_weights, net->n_trained);
    }
    return NNL_OK;
}

static nnl_status choose(fitting *self, nnl_arena *arena, nnl_error *err) {
    const nnl_samples *samples = self->samples;
    const nnl_node *network = self->settings->network;
    const nnl_node *trainer = self->settings->trainer;
    nnl_network *net = &self->fit->model.network;
    *self->fit = (nnl_fit){.trainer = "own"};
    net->n_inputs = samples->data.n_inputs;
    net->classifies = samples->n_classes > 0;
    net->n_outputs = net->classifies ? samples->n_classes : samples->data.n_targets;
    NNL_TRY(nnl_network_read(network ? network : nnl_node_scalar("mlp", NNL_NOWHERE, arena), net,
                             arena, err));
    if (net->type->is_unsupervised && samples->data.n_targets > 0) {
        return NNL_FAIL(err, net->at, "%s learns without targets; leave the outputs out",
                        net->type->info.name);
    }
    if (!trainer && net->type->learn) {
        return NNL_OK;
    }
    const char *fitting_one = !nnl_network_has_slopes(net)                      ? "swarm"
                              : net->n_trained > MOST_WEIGHTS_FOR_LM_BY_DEFAULT ? "lbfgs"
                                                                                : "lm";
    trainer = trainer ? trainer : nnl_node_scalar(fitting_one, net->at, arena);
    nnl_typed typed;
    NNL_TRY(nnl_typed_read(trainer, &nnl_trainer_registry, (void *)&self->fit->trainer, &typed,
                           arena, err));
    self->trainer = (const nnl_trainer_type *)typed.type;
    self->trainer_settings = typed.settings;
    self->fit->trainer = typed.type->name;
    return check_trainer(self, trainer->at, err);
}

static bool regularises_itself(const fitting *self) {
    return self->trainer && self->trainer->regularises_itself &&
           self->trainer->regularises_itself(self->trainer_settings);
}

static nnl_status split_rows(fitting *self, nnl_dataset *all, nnl_arena *arena, nnl_error *err) {
    const nnl_network *net = &self->fit->model.network;
    const size_t rows = self->samples->data.rows;
    nnl_split_sizes sizes = {.held_first = rows};
    if (self->folds > 0) {
        sizes.held_first = self->fold * rows / self->folds;
        sizes.held_count = (self->fold + 1) * rows / self->folds - sizes.held_first;
    }
    const size_t left = rows - sizes.held_count;
    const bool gains = left >= FEWEST_ROWS_TO_VALIDATE && !net->type->is_unsupervised &&
                       !net->wants_every_row && !regularises_itself(self);
    const double share =
        isnan(self->settings->validation) ? 0.15 * gains : self->settings->validation;
    sizes.validation_count = (size_t)fmax(round(share * (double)left), share > 0);
    if (left > sizes.validation_count) {
        const nnl_rng rng = nnl_rng_branch((nnl_rng){self->settings->seed}, ORDER_STREAM);
        const bool in_time = net->type->is_recurrent;
        *all = nnl_samples_arrange(
            self->samples, in_time ? nullptr : nnl_split_order(rows, sizes, rng, arena), arena);
        self->split = (in_time ? nnl_split_in_time : nnl_split_shuffled)(all, sizes, arena);
    }
    return self->split.train.n_stretches > 0
               ? NNL_OK
               : NNL_FAIL(err, NNL_NOWHERE,
                          "none of the %zu rows is left to train on; hold fewer back", rows);
}

static nnl_scaling fit_target_scaling(const fitting *self, nnl_range range, nnl_arena *arena) {
    const nnl_dataset *train = &self->split.train;
    nnl_scaling scaling = nnl_scaling_fit(train->targets, train->n_targets, train, range, arena);
    /* Classes share one scale, even one that the training rows happen to lack. */
    for (size_t i = 0; self->samples->n_classes > 0 && i < scaling.count; i++) {
        scaling.spreads[i] = range.low < range.high ? 1 / (range.high - range.low) : 1;
        scaling.centres[i] = range.low < range.high ? -range.low * scaling.spreads[i] : 0;
    }
    return scaling;
}

/* Nearly collinear inputs, such as neighbouring lags, make a narrow valley that slopes follow
 * slowly. With rows enough to trust their correlations, the principal components widen it. */
static bool gains_from_decorrelation(const fitting *self, nnl_arena *arena) {
    const nnl_dataset *train = &self->split.train;
    const size_t n = train->n_inputs;
    if (self->settings->scaling != NNL_SCALING_AUTO || !self->fit->model.network.mixes_inputs ||
        !self->trainer || !self->trainer->needs_slopes || n > MOST_INPUTS_TO_DECORRELATE ||
        train->rows < 100 * n) {
        return false;
    }
    const nnl_dataset some = nnl_dataset_rows(train, 0, 100 * n, arena);
    nnl_scaling trial = nnl_scaling_fit(some.inputs, n, &some, NNL_UNSCALED, arena);
    return nnl_scaling_decorrelate(&trial, some.inputs, &some, arena) > 30;
}

static void scale_rows(const fitting *self, const nnl_dataset *all, nnl_arena *arena) {
    const nnl_samples *samples = self->samples;
    const nnl_dataset *train = &self->split.train;
    nnl_model *model = &self->fit->model;
    const nnl_network *net = &model->network;
    const nnl_range ranges[] = {net->input_range, {-1, 1}, NNL_STANDARDISED, NNL_UNSCALED};
    const bool scales_nothing = self->settings->scaling == NNL_SCALING_NONE;
    model->inputs = nnl_scaling_fit(train->inputs, train->n_inputs, train,
                                    ranges[self->settings->scaling], arena);
    if (self->settings->decorrelate || gains_from_decorrelation(self, arena)) {
        nnl_scaling_decorrelate(&model->inputs, train->inputs, train, arena);
    }
    model->outputs =
        fit_target_scaling(self, scales_nothing ? NNL_UNSCALED : net->target_range, arena);
    model->input_names = samples->input_names;
    model->output_names = net->classifies ? samples->class_names : samples->target_names;
    model->class_column = net->classifies ? samples->target_names[0] : nullptr;
    nnl_model_scale(model, all, arena);
}

static void report_constants(const nnl_training *task, const nnl_scaling *scaling,
                             const char *const *names) {
    for (size_t i = 0; i < scaling->count; i++) {
        if (scaling->lows[i] == scaling->highs[i]) {
            nnl_training_remark(task, nnl_format(task->arena,
                                                 "%s is %g on every training row, so nothing "
                                                 "can be learned of its changes",
                                                 names[i], scaling->lows[i]));
        }
    }
}

static nnl_status train(const fitting *self, nnl_arena *arena, nnl_error *err) {
    const nnl_fit_settings *settings = self->settings;
    nnl_model *model = &self->fit->model;
    nnl_network *net = &model->network;
    nnl_rng rng = nnl_rng_branch((nnl_rng){settings->seed}, WEIGHT_STREAM);
    nnl_training task = {
        .data = &self->split.train,
        .validation = self->split.validation.n_stretches > 0 ? &self->split.validation : nullptr,
        .input_scaling = &model->inputs,
        .epochs = settings->epochs,
        .threads = settings->threads,
        .rng = &rng,
        .arena = arena,
    };
    const size_t usual_patience = self->trainer ? self->trainer->patience : OWN_RULE_PATIENCE;
    nnl_watch_attach(
        &task, (nnl_watch_settings){
                   .net = net,
                   .target_scaling = &model->outputs,
                   .goal = settings->goal,
                   .patience = settings->patience > 0 ? settings->patience : usual_patience,
                   .keeps_last = !task.validation && (regularises_itself(self) ||
                                                      (!self->trainer && net->keeps_last_weights)),
                   .progress = settings->progress,
                   .history = &self->fit->history,
               });
    if (model->inputs.mixing && !settings->decorrelate) {
        nnl_training_remark(&task, "the inputs are nearly collinear, so they were decorrelated; "
                                   "scaling: range leaves them as they are");
    }
    report_constants(&task, &model->inputs, model->input_names);
    report_constants(&task, &model->outputs, model->output_names);
    NNL_TRY(net->type->start(net, &task, err));
    NNL_TRY(check_trainer(self, net->at, err)); /* a design may have changed the size */
    if (nnl_watch_begin(&task)) {
        if (self->trainer) {
            const nnl_objective objective =
                nnl_network_objective(net, task.data, task.threads, arena);
            self->trainer->train(self->trainer_settings, &objective,
                                 NNL_COPY(arena, double, net->weights, net->n_trained), &task);
        } else {
            NNL_TRY(net->type->learn(net, &task, err));
        }
    }
    nnl_watch_end(&task);
    if (!nnl_all_finite(net->n_weights, net->weights)) {
        return NNL_FAIL(
            err, net->at,
            "the design gave weights that are not finite; scale the data, or use fewer units");
    }
    if (net->type->inspect) {
        net->type->inspect(net, &task);
    }
    model->output_names = net->type->is_unsupervised ? net->output_names : model->output_names;
    return NNL_OK;
}

static const nnl_score *score_of(const nnl_model *model, const nnl_dataset *data,
                                 nnl_arena *arena) {
    if (data->n_stretches == 0) {
        return nullptr;
    }
    nnl_score *score = nnl_score_new(&model->network, arena);
    nnl_score_fill(&model->network, data, &model->outputs, score);
    return score;
}

static nnl_status run(fitting *self, nnl_arena *arena, nnl_error *err) {
    nnl_fit *fit = self->fit;
    nnl_dataset all;
    NNL_TRY(choose(self, arena, err));
    NNL_TRY(split_rows(self, &all, arena, err));
    scale_rows(self, &all, arena);
    NNL_TRY(train(self, arena, err));
    fit->rows = self->split.train;
    fit->train = score_of(&fit->model, &self->split.train, arena);
    fit->validation = score_of(&fit->model, &self->split.validation, arena);
    fit->held_out = score_of(&fit->model, &self->split.held_out, arena);
    return NNL_OK;
}

nnl_status nnl_fit_run(const nnl_fit_settings *settings, const nnl_samples *samples, nnl_fit *fit,
                       nnl_arena *arena, nnl_error *err) {
    return run(&(fitting){.settings = settings, .samples = samples, .fit = fit}, arena, err);
}

nnl_status nnl_fit_check(const nnl_fit_settings *settings, const nnl_samples *samples,
                         nnl_arena *arena, nnl_error *err) {
    nnl_fit unused;
    return choose(&(fitting){.settings = settings, .samples = samples, .fit = &unused}, arena, err);
}

nnl_status nnl_cross_validate(const nnl_fit_settings *settings, const nnl_samples *samples,
                              size_t folds, nnl_cross_validation *result, nnl_arena *arena,
                              nnl_error *err) {
    if (folds < 2 || folds > samples->data.rows) {
        return NNL_FAIL(err, NNL_NOWHERE,
                        "cross-validation takes from 2 folds to one for each of the %zu rows",
                        samples->data.rows);
    }
    *result = (nnl_cross_validation){.fold_rmses = NNL_NEW(arena, double, folds)};
    double rows = 0;
    for (size_t fold = 0; fold < folds; fold++) {
        nnl_fit fit;
        nnl_arena *passing = nnl_arena_within(arena);
        fitting self = {
            .settings = settings, .samples = samples, .fold = fold, .folds = folds, .fit = &fit};
        NNL_TRY(run(&self, passing, err));
        const nnl_score score = fit.held_out ? *fit.held_out : (nnl_score){0};
        nnl_arena_free(passing);
        result->fold_rmses[fold] = score.rmse;
        result->rmse += score.mse * (double)score.rows;
        result->accuracy += score.accuracy * (double)score.rows;
        rows += (double)score.rows;
    }
    result->rmse = sqrt(result->rmse / rows);
    result->accuracy /= rows;
    return NNL_OK;
}
