/* Runs one fit after another. Each has its own arena, so that one copy of the rows exists at a
 * time. */
#include "sim/train/parts.h"

#include "core/text.h"

typedef struct {
    nnl_train_study *study;
    nnl_fit_settings settings;
    nnl_samples samples;
    nnl_train_run run; /* with all its details */
    const char *model_text;
    nnl_arena *details, *best_details; /* they change places when this run is the best so far */
} job;

static const nnl_score no_score = {.mse = NAN, .rmse = NAN, .accuracy = NAN};

static bool is_interrupted(const job *self) {
    return self->settings.progress.interrupted && *self->settings.progress.interrupted;
}

size_t nnl_train_deciding_part(const nnl_train_run *run) {
    size_t part = NNL_PART_FOLDS;
    while (part > NNL_PART_TRAIN && run->scores[part].rows == 0) {
        part--;
    }
    return part;
}

/* An error on unseen rows outranks any on training rows, and no test plays a part. */
static bool beats(const nnl_train_run *run, const nnl_train_run *best) {
    if (!best->scores) {
        return true;
    }
    const bool diverged = run->history.stop == NNL_STOP_DIVERGED;
    if (diverged != (best->history.stop == NNL_STOP_DIVERGED)) {
        return !diverged;
    }
    const size_t part = nnl_train_deciding_part(run);
    if (part != nnl_train_deciding_part(best)) {
        return part > nnl_train_deciding_part(best);
    }
    return run->scores[part].rmse < best->scores[part].rmse || isnan(best->scores[part].rmse);
}

static nnl_score *copy_scores(const nnl_score *scores, size_t count, size_t n_detailed_outputs,
                              nnl_arena *arena) {
    const size_t n = n_detailed_outputs;
    nnl_score *copies = NNL_NEW(arena, nnl_score, count);
    for (size_t i = 0; i < count; i++) {
        const nnl_score *score = &scores[i];
        copies[i] = (nnl_score){
            .rows = score->rows,
            .mse = score->mse,
            .rmse = score->rmse,
            .accuracy = score->accuracy,
            .rmses = n > 0 && score->rmses ? NNL_COPY(arena, double, score->rmses, n) : nullptr,
            .confusion = n > 0 && score->confusion ? NNL_COPY(arena, size_t, score->confusion, n *n)
                                                   : nullptr,
        };
    }
    return copies;
}

static nnl_history copy_history(const nnl_history *from, size_t n_weights, nnl_arena *arena) {
    nnl_history history = {
        .stop = from->stop,
        .epochs = from->epochs,
        .best_epoch = from->best_epoch,
        .curve = NNL_COPY(arena, nnl_curve_point, from->curve, from->n_points),
        .n_points = from->n_points,
    };
    if (from->path && n_weights <= NNL_MOST_PATH_WEIGHTS) {
        history.path = NNL_COPY(arena, double, from->path, from->n_points *n_weights);
    }
    for (size_t i = 0; i < from->n_remarks; i++) {
        *NNL_PUSH(arena, const char *, history.remarks, history.n_remarks) =
            nnl_format(arena, "%s", from->remarks[i]);
    }
    return history;
}

static nnl_status fit_once(void *context, nnl_arena *arena, nnl_error *err) {
    job *self = context;
    const nnl_train_study *study = self->study;
    nnl_fit fit;
    NNL_TRY(nnl_fit_run(&self->settings, &self->samples, &fit, arena, err));
    nnl_score *scores = NNL_NEW(arena, nnl_score, NNL_PART_TEST + study->n_tests);
    scores[NNL_PART_TRAIN] = *fit.train;
    scores[NNL_PART_VALIDATION] = fit.validation ? *fit.validation : no_score;
    scores[NNL_PART_FOLDS] = no_score;
    for (size_t i = 0; i < study->n_tests; i++) {
        scores[NNL_PART_TEST + i] = *nnl_model_score(&fit.model, &study->tests[i].samples, arena);
    }
    const nnl_network *net = &fit.model.network;
    self->details->out_of_memory = arena->out_of_memory;
    self->run.n_weights = net->n_weights;
    self->run.trainer = fit.trainer;
    self->run.scores =
        copy_scores(scores, NNL_PART_TEST + study->n_tests, net->n_outputs, self->details);
    self->run.history = copy_history(&fit.history, net->n_trained, self->details);
    self->model_text = nnl_format(self->details, "%s", nnl_model_text(&fit.model, arena));
    return NNL_OK;
}

/* Folds that were cut short say nothing. */
static nnl_status cross_validate(void *context, nnl_arena *arena, nnl_error *err) {
    const job *self = context;
    nnl_cross_validation result;
    NNL_TRY(nnl_cross_validate(&self->settings, &self->samples, self->study->plan.keys.folds,
                               &result, arena, err));
    if (!is_interrupted(self)) {
        self->run.scores[NNL_PART_FOLDS] = (nnl_score){
            .rows = nnl_dataset_scored_rows(&self->samples.data),
            .mse = result.rmse * result.rmse,
            .rmse = result.rmse,
            .accuracy = result.accuracy,
        };
    }
    return NNL_OK;
}

static nnl_status in_passing(nnl_job step, job *self, nnl_error *err) {
    nnl_arena passing = {0};
    const nnl_status status = nnl_arena_run(&passing, step, self, err);
    nnl_arena_free(&passing);
    return status;
}

static void record(job *self) {
    nnl_train_study *study = self->study;
    nnl_train_runs *runs = &study->runs[self->run.fit];
    nnl_history outline = self->run.history;
    outline.path = nullptr;
    outline.n_remarks = 0;
    outline.n_points = runs->count == 0 ? outline.n_points : 0;
    nnl_train_run *kept = NNL_PUSH(study->arena, nnl_train_run, runs->items, runs->count);
    *kept = self->run;
    kept->history = copy_history(&outline, 0, study->arena);
    kept->scores = copy_scores(self->run.scores, NNL_PART_TEST + study->n_tests, 0, study->arena);
    if (beats(&self->run, &study->best)) {
        nnl_arena *const beaten = self->best_details;
        self->best_details = self->details;
        self->details = beaten;
        study->best = self->run;
        study->model_text = self->model_text;
    }
    nnl_arena_free(self->details);
}

/* A static network's rows are shuffled, so those of the warmup are dropped first. */
static nnl_samples samples_for(const nnl_train_study *study, const nnl_planned_fit *fit) {
    const size_t warmup = study->plan.keys.warmup;
    nnl_samples samples = study->data.samples;
    if (!fit->type->is_recurrent) {
        samples.data =
            nnl_dataset_rows(&samples.data, warmup, samples.data.rows - warmup, study->arena);
    }
    return samples;
}

nnl_status nnl_train_fit_all(nnl_train_study *study, size_t threads, nnl_train_observer observer,
                             nnl_error *err) {
    const nnl_train_plan *plan = &study->plan;
    nnl_arena *arena = study->arena;
    job self = {
        .study = study,
        .details = nnl_arena_within(arena),
        .best_details = nnl_arena_within(arena),
    };
    size_t n_runs = 0;
    for (size_t i = 0; i < plan->n_fits; i++) {
        n_runs += plan->fits[i].seeds;
    }
    for (size_t i = 0, begun = 0; i < plan->n_fits; i++) {
        const nnl_planned_fit *fit = &plan->fits[i];
        self.samples = samples_for(study, fit);
        self.settings = fit->settings;
        self.settings.threads = threads;
        self.settings.progress = observer.progress;
        for (size_t repeat = 0; repeat < fit->seeds && !study->was_interrupted; repeat++) {
            self.settings.seed = fit->settings.seed + repeat;
            self.run = (nnl_train_run){.fit = i, .seed = self.settings.seed};
            if (observer.on_run) {
                observer.on_run(observer.progress.context, fit->name, ++begun, n_runs);
            }
            NNL_TRY(in_passing(fit_once, &self, err));
            if (plan->keys.folds > 0 && !is_interrupted(&self)) {
                NNL_TRY(in_passing(cross_validate, &self, err));
            }
            record(&self);
            study->was_interrupted = is_interrupted(&self);
        }
    }
    return NNL_OK;
}
