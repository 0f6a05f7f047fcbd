/* Runs one fit after another. Each has its own arena, so only one copy of the rows exists at a
 * time. */
#include "sim/train/parts.h"

#include "core/text.h"

typedef struct {
    nnl_train_study *study;
    nnl_fit_settings settings;
    nnl_train_run *run;
    nnl_arena *best; /* holds the best run's details, until a better one comes */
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
            .rmses = n > 0 && score->rmses ? NNL_COPY(arena, double, score->rmses, n) : NULL,
            .confusion =
                n > 0 && score->confusion ? NNL_COPY(arena, size_t, score->confusion, n * n) : NULL,
        };
    }
    return copies;
}

static void keep_as_best(const job *self, const nnl_fit *fit, const nnl_score *scores,
                         nnl_arena *passing) {
    nnl_train_study *study = self->study;
    const nnl_network *net = &fit->model.network;
    const nnl_history *from = &fit->history;
    nnl_arena *arena = self->best;
    nnl_arena_free(arena);
    study->best = *self->run;
    study->best.scores = copy_scores(scores, NNL_PART_TEST + study->n_tests, net->n_outputs, arena);
    nnl_history *history = &study->best.history;
    history->n_points = from->n_points;
    history->curve = NNL_COPY(arena, nnl_curve_point, from->curve, from->n_points);
    if (net->n_trained <= NNL_MOST_PATH_WEIGHTS) {
        history->path = NNL_COPY(arena, double, from->path, from->n_points * net->n_trained);
    }
    for (size_t i = 0; i < from->n_remarks; i++) {
        *NNL_PUSH(arena, const char *, history->remarks, history->n_remarks) =
            nnl_format(arena, "%s", from->remarks[i]);
    }
    study->model_text = nnl_format(arena, "%s", nnl_model_text(&fit->model, passing));
}

/* A static network's rows are shuffled, so those of the warmup go first. */
static nnl_samples samples_for(const job *self, nnl_arena *arena) {
    const nnl_train_study *study = self->study;
    const size_t warmup = study->plan.keys.warmup;
    nnl_samples samples = study->data.samples;
    if (!study->plan.fits[self->run->fit].type->is_recurrent) {
        samples.data = nnl_dataset_rows(&samples.data, warmup, samples.data.rows - warmup, arena);
    }
    return samples;
}

static nnl_status cross_validate(const job *self, const nnl_samples *samples, nnl_score *score,
                                 nnl_arena *arena, nnl_error *err) {
    nnl_cross_validation result;
    NNL_TRY(nnl_cross_validate(&self->settings, samples, self->study->plan.keys.folds, &result,
                               arena, err));
    if (!is_interrupted(self)) {
        *score = (nnl_score){.rows = nnl_dataset_scored_rows(&samples->data),
                             .mse = result.rmse * result.rmse,
                             .rmse = result.rmse,
                             .accuracy = result.accuracy};
    }
    return NNL_OK;
}

static nnl_status fit_once(void *context, nnl_arena *arena, nnl_error *err) {
    const job *self = context;
    nnl_train_study *study = self->study;
    nnl_train_run *run = self->run;
    const nnl_samples samples = samples_for(self, arena);
    nnl_score *scores = NNL_NEW(arena, nnl_score, NNL_PART_TEST + study->n_tests);
    nnl_fit fit;
    NNL_TRY(nnl_fit_run(&self->settings, &samples, &fit, arena, err));
    scores[NNL_PART_TRAIN] = *fit.train;
    scores[NNL_PART_VALIDATION] = fit.validation ? *fit.validation : no_score;
    scores[NNL_PART_FOLDS] = no_score;
    if (study->plan.keys.folds > 0 && !is_interrupted(self)) {
        NNL_TRY(cross_validate(self, &samples, &scores[NNL_PART_FOLDS], arena, err));
    }
    for (size_t i = 0; i < study->n_tests; i++) {
        scores[NNL_PART_TEST + i] = *nnl_model_score(&fit.model, &study->tests[i].samples, arena);
    }

    const nnl_history *history = &fit.history;
    run->n_weights = fit.model.network.n_weights;
    run->trainer = fit.trainer;
    run->scores = copy_scores(scores, NNL_PART_TEST + study->n_tests, 0, study->arena);
    run->history = (nnl_history){
        .stop = history->stop, .epochs = history->epochs, .best_epoch = history->best_epoch};
    if (run == study->runs[run->fit].items) {
        run->history.n_points = history->n_points;
        run->history.curve =
            NNL_COPY(study->arena, nnl_curve_point, history->curve, history->n_points);
    }
    if (beats(run, &study->best)) {
        keep_as_best(self, &fit, scores, arena);
    }
    return NNL_OK;
}

/* Whichever arena runs out, control returns here, so that the passing one is freed. */
static nnl_status fit_guarded(void *context, nnl_arena *arena, nnl_error *err) {
    const job *self = context;
    self->best->out_of_memory = self->study->arena->out_of_memory = arena->out_of_memory;
    return fit_once(context, arena, err);
}

static void release_arena(void *arena) {
    nnl_arena_free(arena);
}

nnl_status nnl_train_fit_all(nnl_train_study *study, size_t threads, nnl_train_observer observer,
                             nnl_error *err) {
    const nnl_train_plan *plan = &study->plan;
    nnl_arena *arena = study->arena;
    job self = {.study = study,
                .best = nnl_own(arena, NNL_NEW(arena, nnl_arena, 1), release_arena)};
    size_t n_runs = 0;
    for (size_t i = 0; i < plan->n_fits; i++) {
        n_runs += plan->fits[i].seeds;
    }
    for (size_t i = 0, begun = 0; i < plan->n_fits; i++) {
        nnl_train_runs *runs = &study->runs[i];
        runs->items = NNL_NEW(arena, nnl_train_run, plan->fits[i].seeds);
        while (runs->count < plan->fits[i].seeds && !study->was_interrupted) {
            self.settings = plan->fits[i].settings;
            self.settings.seed += runs->count;
            self.settings.threads = threads;
            self.settings.progress = observer.progress;
            self.run = &runs->items[runs->count++];
            *self.run = (nnl_train_run){.fit = i, .seed = self.settings.seed};
            if (observer.on_run) {
                observer.on_run(observer.progress.context, plan->fits[i].name, ++begun, n_runs);
            }
            jmp_buf *const outer = arena->out_of_memory;
            nnl_arena passing = {0};
            const nnl_status status = nnl_arena_run(&passing, fit_guarded, &self, err);
            nnl_arena_free(&passing);
            arena->out_of_memory = outer;
            NNL_TRY(status);
            study->was_interrupted = is_interrupted(&self);
        }
    }
    return NNL_OK;
}
