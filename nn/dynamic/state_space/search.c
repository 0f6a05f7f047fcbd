#include "nn/dynamic/state_space/search.h"

#include "core/parallel.h"
#include "nn/dynamic/state_space/ensemble.h"
#include "nn/dynamic/trial.h"

enum { MOST_SETTLING_HORIZON = 1000, MOST_JUDGED_RUNS = 200, LONGEST_JUDGED_RUN = 40000 };

static constexpr double BOUND_DEVIATIONS = 15.0;

nnl_mark nnl_model_search_mark(const nnl_model_search *self, const nnl_dynamic *model,
                               const nnl_dataset *rows, nnl_arena *arena) {
    const nnl_cutting cutting = {self->horizon, 0, MOST_JUDGED_RUNS * self->horizon};
    const nnl_dataset pieces = self->horizon > 0 ? nnl_records_cut(rows, cutting, arena) : *rows;
    const nnl_dataset y = nnl_dataset_new(rows->rows, 0, rows->n_targets, arena);
    double *work = nnl_dynamic_work(model, arena);
    double squares = 0;
    double changes = 0;
    for (const nnl_stretch *piece = pieces.stretches; piece < pieces.stretches + pieces.n_stretches;
         piece++) {
        squares += nnl_dynamic_free_run(model, rows, *piece, y.targets, work);
        for (size_t o = 0; o < rows->n_targets; o++) {
            for (size_t k = piece->first + piece->unscored + 1; k < piece->first + piece->count;
                 k++) {
                const double change = y.targets[o][k] - rows->targets[o][k] -
                                      (y.targets[o][k - 1] - rows->targets[o][k - 1]);
                changes += change * change;
            }
        }
    }
    /* As for a first-order process, n (1 - r) / (1 + r) of n errors are independent. */
    const double count = (double)(nnl_dataset_scored_rows(&pieces) * rows->n_targets);
    const double gap = squares > 0 && isfinite(squares) ? nnl_min(changes / (2 * squares), 1) : 1;
    return (nnl_mark){squares / count, nnl_max(count * gap / (2 - gap), 1)};
}

static double radius_of(const nnl_learner *learner, nnl_arena *arena) {
    const nnl_matrix a = nnl_learner_dynamics(learner, arena);
    const size_t n = a.rows - learner->integrates;
    return nnl_matrix_radius(nnl_matrix_block(a, 0, 0, n, n, arena), arena);
}

/* With a horizon, the plant itself may be unstable. */
static bool is_sound(const nnl_model_search *self, const nnl_entrant *entrant,
                     const nnl_dynamic *model, nnl_arena *arena) {
    return self->horizon > 0 ||
           (model->is_linear ? radius_of(&entrant->learner, arena) <= 1
                             : nnl_dynamic_behaves(model, &entrant->course->training, arena));
}

static void judge(const nnl_model_search *self, nnl_entrant *entrant, nnl_arena *arena) {
    const nnl_course *course = entrant->course;
    const nnl_learner *learner = &entrant->learner;
    if (!isfinite(learner->loss)) {
        return;
    }
    const nnl_dynamic model = nnl_ensemble_model(self->task->blank, &learner->member, 1, arena);
    const bool holds_back = nnl_course_holds_back(course);
    const nnl_mark mark = nnl_model_search_mark(
        self, &model, holds_back ? &course->held_back : &course->training, arena);
    /* A drift that segments hardly show adds up over a whole record. */
    const nnl_cutting long_runs = {LONGEST_JUDGED_RUN, 0, LONGEST_JUDGED_RUN};
    const nnl_dataset runs = nnl_records_cut(&course->training, long_runs, arena);
    const bool may_drift =
        holds_back && self->horizon == 0 && (learner->integrates || nnl_model_search_is_slow(self));
    const double own_loss =
        may_drift ? nnl_model_search_mark(self, &model, &runs, arena).loss : learner->loss;
    const double score = (own_loss + mark.loss) / 2;
    if (entrant->n_points < NNL_MOST_LESSONS) {
        entrant->curve[entrant->n_points++] = (nnl_curve_point){learner->steps, sqrt(learner->loss),
                                                                holds_back ? sqrt(mark.loss) : NAN};
    }
    if (score < entrant->score && is_sound(self, entrant, &model, arena)) {
        entrant->score = score;
        entrant->held = mark;
        if (learner->integrates ||
            entrant->is_suspect) { /* a few slow motions, however finely fitted */
            const double motions =
                (double)nnl_dataset_scored_rows(holds_back ? &course->held_back : &runs) /
                self->time_scale;
            entrant->held.independent = nnl_clamp(motions, 1, mark.independent);
        }
        nnl_learner_assign(&entrant->best, learner);
    }
}

typedef struct {
    const nnl_model_search *search;
    nnl_entrants entrants;
} class_list;

static void tune_settling(const nnl_model_search *search, nnl_learner *learner,
                          const nnl_course *course, nnl_arena *arena) {
    const size_t horizon = search->length / 2 + 1;
    nnl_learner_tune_settling(learner, &course->training, search->task->blank.warmup,
                              horizon < MOST_SETTLING_HORIZON ? horizon : MOST_SETTLING_HORIZON,
                              arena);
}

static nnl_status teach(void *context, size_t index, nnl_arena *arena, nnl_error *err) {
    const class_list *list = context;
    const nnl_identification *task = list->search->task;
    nnl_entrant *entrant = list->entrants.items[index];
    nnl_learner *learner = &entrant->learner;
    const nnl_course *course = entrant->course;
    const bool is_linear = nnl_member_units(&learner->member) == 0;
    (void)err;
    if (nnl_identification_is_interrupted(task)) {
        return NNL_OK;
    }
    nnl_lesson lesson = {.cut = &course->brief,
                         .steps = entrant->steps / 2,
                         .until_work = learner->work + entrant->work / 2,
                         .threads = list->entrants.count > 1 ? 1 : task->threads,
                         .interrupted = task->progress.interrupted};
    if (is_linear) {
        nnl_learner_normalise(learner, entrant->begins_briefly ? lesson.cut : &course->cut, arena);
    }
    if (entrant->begins_briefly) {
        nnl_learner_train(learner, lesson, arena);
        learner->rows = 0;
    }
    lesson.cut = &course->cut;
    lesson.steps = entrant->steps - (entrant->begins_briefly ? lesson.steps : 0);
    lesson.until_work += entrant->work / 2;
    entrant->begins_briefly = false;
    if (is_linear && entrant->n_points > 0 && isfinite(learner->loss)) {
        tune_settling(list->search, learner, course, arena);
    }
    nnl_learner_train(learner, lesson, arena);
    if (is_linear) {
        nnl_learner_normalise(learner, lesson.cut, arena);
    }
    judge(list->search, entrant, arena);
    return NNL_OK;
}

nnl_status nnl_model_search_teach(const nnl_model_search *self, nnl_entrants entrants,
                                  nnl_error *err) {
    class_list list = {self, entrants};
    return nnl_jobs_run((nnl_jobs){teach, &list, entrants.count, self->task->threads}, nullptr,
                        err);
}

void nnl_model_search_show(const nnl_model_search *self, const nnl_entrant *leader) {
    const nnl_progress *progress = &self->task->progress;
    if (progress->on_epoch && leader->n_points > 0) {
        progress->on_epoch(progress->context, leader->curve[leader->n_points - 1]);
    }
}

/* The units are bounded, so only an unstable linear part can carry a state away for ever. */
static nnl_status finish(void *context, size_t index, nnl_arena *arena, nnl_error *err) {
    const class_list *list = context;
    const nnl_model_search *search = list->search;
    nnl_entrant *entrant = list->entrants.items[index];
    nnl_learner *learner = &entrant->best;
    const size_t n = nnl_member_order(&learner->member);
    const bool can_escape = search->horizon == 0 && radius_of(learner, arena) > 1;
    (void)err;
    tune_settling(search, learner, entrant->course, arena);
    nnl_learner_tune_tracking(learner, &entrant->course->training, arena);
    for (size_t i = 0; i < n; i++) {
        learner->member.bounds[i] = can_escape && !(learner->integrates && i == n - 1)
                                        ? fabs(learner->member.starts[i]) +
                                              BOUND_DEVIATIONS * sqrt(learner->member.spread[i])
                                        : NNL_NO_BOUND;
    }
    return NNL_OK;
}

nnl_status nnl_model_search_assemble(const nnl_model_search *self, nnl_entrants entrants,
                                     nnl_dynamic *model, nnl_error *err) {
    nnl_arena *arena = self->task->arena;
    class_list list = {self, entrants};
    NNL_TRY(
        nnl_jobs_run((nnl_jobs){finish, &list, entrants.count, self->task->threads}, nullptr, err));
    nnl_member *members = NNL_NEW(arena, nnl_member, entrants.count);
    for (size_t i = 0; i < entrants.count; i++) {
        members[i] = entrants.items[i]->best.member;
    }
    *model = nnl_ensemble_model(self->task->blank, members, entrants.count, arena);
    return NNL_OK;
}

void nnl_model_search_end(const nnl_model_search *self, nnl_identified *result) {
    nnl_arena *arena = self->task->arena;
    if (self->horizon > 0 && !nnl_dynamic_behaves(&result->model, &self->task->records, arena)) {
        result->is_unstable = true;
    }
}
