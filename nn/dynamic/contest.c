#include "nn/dynamic/contest.h"

#include "core/step/real.h"
#include "nn/train/descent.h"
#include <stdlib.h>
#include <string.h>

enum {
    STEPS_PER_JUDGEMENT = 3,
    PATIENCE = 12, /* judgements in a row without a better model */
    USUAL_WEIGHTS = 120,
    FEWEST_ERRORS_PER_WEIGHT = 10,
};

static constexpr double FIRST_DAMPING = 1e-2; /* of the loss */
static constexpr double LEAST_GAIN =
    1e-3; /* the share of the error by which a model counts as better */
static constexpr double ROUNDING = 1e-20; /* a squared error that is not worth lowering */

/* One trainee's descent. */
typedef struct {
    nnl_objective objective;
    nnl_descent *descent;
    double loss, decay_per_loss;
    bool has_ended;
} training;

typedef struct {
    const nnl_trainee *trainee;
    training *training;
    nnl_dynamic best;
    double *best_weights;
    double error; /* of `best`; infinite while there is none */
    size_t steps, idle_judgements;
    nnl_curve_point *curve;
    size_t n_points;
} entrant;

nnl_contest nnl_contest_new(const nnl_identification *task, const nnl_identified *linear,
                            bool is_unstable, size_t run_rows) {
    return (nnl_contest){task,
                         nnl_trial_new(task, 0, linear->n_folds > 0 ? 0 : SIZE_MAX, task->arena),
                         is_unstable ? NNL_SHORT_RUN : run_rows, is_unstable};
}

static double usual_errors(const nnl_identification *task) {
    return (double)nnl_by_effort(task, 4000, 16000, 64000);
}

/* A step's work grows with the square of the weights, so large trainees get fewer rows. */
static size_t affordable_rows(const nnl_identification *task, const nnl_trainee *trainee) {
    const double size = (double)trainee->size;
    const double errors = usual_errors(task) * fmin(1, pow(USUAL_WEIGHTS / size, 2));
    return (size_t)(fmax(errors, FEWEST_ERRORS_PER_WEIGHT * size) / (double)task->blank.n_outputs) +
           1;
}

/* Where the rows cannot be few enough, the steps are fewer too. */
static size_t affordable_steps(const nnl_identification *task, const training *self,
                               size_t wanted) {
    const nnl_objective *objective = &self->objective;
    const double work = (double)(objective->rows * objective->errors_per_row) *
                        pow((double)objective->size / USUAL_WEIGHTS, 2);
    return (size_t)ceil((double)wanted * usual_errors(task) / fmax(work, usual_errors(task)));
}

static training *begin(const nnl_contest *contest, const nnl_trainee *trainee,
                       const nnl_dataset *rows, size_t run_rows, nnl_arena *arena) {
    const nnl_cutting cutting = {run_rows, trainee->lead, affordable_rows(contest->task, trainee)};
    nnl_dataset *pieces = NNL_NEW(arena, nnl_dataset, 1);
    training *self = NNL_NEW(arena, training, 1);
    *pieces = nnl_records_cut(rows, cutting, arena);
    self->has_ended = !trainee->objective_on || pieces->n_stretches == 0;
    if (self->has_ended) {
        self->loss = NAN;
        return self;
    }
    self->objective = trainee->objective_on(trainee->self, pieces, contest->task->threads, arena);
    self->loss = self->objective.loss(self->objective.self, trainee->weights);
    self->decay_per_loss =
        trainee->penalty / (double)(self->objective.rows * self->objective.errors_per_row);
    self->has_ended = !(self->loss > ROUNDING && isfinite(self->loss));
    self->descent = nnl_descent_new((nnl_descent_settings){.damping = FIRST_DAMPING * self->loss},
                                    &self->objective, trainee->weights, arena);
    return self;
}

/* Returns how many it took. */
static size_t take_steps(const nnl_contest *contest, training *self, size_t wanted) {
    const size_t steps = affordable_steps(contest->task, self, wanted);
    size_t taken = 0;
    for (; taken < steps && !self->has_ended; taken++) {
        if (nnl_identification_is_interrupted(contest->task)) {
            self->has_ended = true;
            break;
        }
        nnl_descent_set_decay(self->descent, self->decay_per_loss * self->loss);
        const nnl_descent_result step = nnl_descent_step(self->descent);
        self->loss = step.loss;
        self->has_ended = step.has_converged || step.loss <= ROUNDING;
    }
    return taken;
}

void nnl_trainee_practise(const nnl_contest *contest, const nnl_trainee *trainee, size_t run_rows,
                          size_t steps) {
    nnl_arena *passing = nnl_arena_within(contest->task->arena);
    take_steps(contest, begin(contest, trainee, &contest->trial.training, run_rows, passing),
               steps);
    nnl_arena_free(passing);
}

static void judge(const nnl_contest *contest, entrant *self) {
    const nnl_identification *task = contest->task;
    const nnl_trainee *trainee = self->trainee;
    nnl_arena *passing = nnl_arena_within(task->arena);
    const nnl_dynamic model = trainee->model_at(trainee->self, trainee->weights, passing);
    const double error =
        nnl_trial_error(&model, &contest->trial.judged, contest->is_unstable, passing);
    self->idle_judgements++;
    if (error < (1 - LEAST_GAIN) * self->error &&
        (contest->is_unstable || nnl_dynamic_behaves(&model, &task->records, passing))) {
        self->best_weights = NNL_COPY(task->arena, double, trainee->weights, trainee->size);
        self->best = trainee->model_at(trainee->self, self->best_weights, task->arena);
        self->error = error;
        self->idle_judgements = 0;
    }
    nnl_arena_free(passing);
    const bool is_held_back = contest->trial.held_back.n_stretches > 0 && isfinite(error);
    const double loss = self->training->loss;
    const nnl_curve_point point = {self->steps, isfinite(loss) ? sqrt(loss) : NAN,
                                   is_held_back ? sqrt(error) : NAN};
    *NNL_PUSH(task->arena, nnl_curve_point, self->curve, self->n_points) = point;
    if (task->progress.on_epoch) {
        task->progress.on_epoch(task->progress.context, point);
    }
}

static void run_heat(const nnl_contest *contest, entrant *self, size_t wanted) {
    const size_t end = self->steps + affordable_steps(contest->task, self->training, wanted);
    while (self->steps < end && !self->training->has_ended && self->idle_judgements < PATIENCE) {
        self->steps += take_steps(contest, self->training, STEPS_PER_JUDGEMENT);
        judge(contest, self);
    }
}

static int by_error(const void *a, const void *b) {
    const entrant *first = a;
    const entrant *second = b;
    return first->error != second->error
               ? (first->error > second->error ? 1 : -1)
               : (first->trainee > second->trainee) - (first->trainee < second->trainee);
}

/* A few more steps on all the rows, which the held-back ones can no longer check. */
static nnl_dynamic refit(const nnl_contest *contest, const entrant *winner, nnl_arena *passing) {
    const nnl_identification *task = contest->task;
    const nnl_trainee *trainee = winner->trainee;
    memcpy(trainee->weights, winner->best_weights, trainee->size * sizeof *trainee->weights);
    take_steps(contest, begin(contest, trainee, &task->records, contest->run_rows, passing),
               nnl_by_effort(task, 4, 10, 20));
    const nnl_dynamic model = trainee->model_at(trainee->self, trainee->weights, task->arena);
    return nnl_refit_holds(&model, &winner->best, &task->records, contest->is_unstable, passing)
               ? model
               : winner->best;
}

double nnl_contest_run(const nnl_contest *contest, const nnl_trainee *trainees, size_t count,
                       nnl_identified *result) {
    const nnl_identification *task = contest->task;
    nnl_arena *passing = nnl_arena_within(task->arena);
    entrant *field = NNL_NEW(passing, entrant, count);
    for (size_t i = 0; i < count; i++) {
        field[i] = (entrant){
            .trainee = &trainees[i],
            .training =
                begin(contest, &trainees[i], &contest->trial.training, contest->run_rows, passing),
            .error = INFINITY,
        };
        judge(contest, &field[i]);
    }
    for (size_t left = count; left > 1; left = (left + 1) / 2) {
        for (size_t i = 0; i < left; i++) {
            run_heat(contest, &field[i], nnl_by_effort(task, 6, 15, 30));
        }
        qsort(field, left, sizeof *field, by_error);
    }
    run_heat(contest, field, nnl_by_effort(task, 18, 120, 600));
    const double error = field->error;
    if (isfinite(error)) {
        /* Where the steps see only some of the rows, more rows would add nothing. */
        const bool gains = field->best_weights && contest->trial.held_back.n_stretches > 0 &&
                           nnl_dataset_scored_rows(&contest->trial.training) <
                               affordable_rows(task, field->trainee);
        result->model = gains ? refit(contest, field, passing) : field->best;
        result->curve = field->curve;
        result->n_points = field->n_points;
        nnl_trial_note(&contest->trial, &field->best, result, task->arena);
    }
    nnl_arena_free(passing);
    return error;
}
