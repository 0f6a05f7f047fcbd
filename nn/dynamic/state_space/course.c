#include "nn/dynamic/state_space/course.h"

#include "core/step/real.h"
#include "nn/dynamic/state_space/timing.h"
#include "nn/dynamic/trial.h"

enum {
    FEWEST_ROWS_TO_DIVIDE = 60,
    MOST_ROWS_FOR_FOLDS = 3000,   /* more rows make one held-back part a fair judge */
    MOST_MOTIONS_FOR_FOLDS = 200, /* unless they span so few time constants */
    FOLDS = 5,
    MOST_HELD_BACK = 40000,
    ERRORS_OF_A_SAMPLE = 12000,
    SHORTEST_SEGMENT = 512,
    LONGEST_SEGMENT = 8192,
};

/* Half the mean squared change over a lag, which tends to the variance. */
static double variogram(const nnl_dataset *records, const double *column, size_t lag) {
    double sum = 0;
    double count = 0;
    for (size_t i = 0; i < records->n_stretches; i++) {
        const nnl_stretch record = records->stretches[i];
        for (size_t row = record.first + lag; row < record.first + record.count; row++) {
            sum += (column[row] - column[row - lag]) * (column[row] - column[row - lag]);
            count++;
        }
    }
    return sum / (2 * count);
}

/* White noise shows in full at lag 1, so this looks at what comes after that. */
static double time_scale_of(const nnl_dataset *records) {
    size_t lag = 1;
    for (size_t o = 0; o < records->n_targets && nnl_dataset_longest(records) > 8; o++) {
        const double noise = variogram(records, records->targets[o], 1);
        while (8 * lag < nnl_dataset_longest(records) &&
               variogram(records, records->targets[o], lag) - noise < 0.5 * (1 - noise)) {
            lag += (lag + 1) / 2;
        }
    }
    return (double)lag;
}

static void cut_course(const nnl_model_search *self, nnl_course *course) {
    nnl_arena *arena = self->task->arena;
    const double rows = (double)nnl_dataset_scored_rows(&self->task->records);
    const size_t longest = nnl_dataset_longest(&course->training);
    const size_t wanted = (size_t)nnl_clamp(rows / 40, 10, 50);
    const size_t warmup = wanted < longest / 2 ? wanted : longest / 2;
    const size_t brief = self->length / 8 > 24 ? self->length / 8 : 24;
    course->cut = nnl_segments_cut(&course->training, warmup, self->length, arena);
    course->brief = brief < self->length ? nnl_segments_cut(&course->training, warmup, brief, arena)
                                         : course->cut;
}

static void divide(nnl_model_search *self) {
    const nnl_identification *task = self->task;
    const size_t rows = nnl_dataset_scored_rows(&task->records);
    const double share = !isnan(task->validation)
                             ? task->validation
                             : nnl_min(1.0 / FOLDS, MOST_HELD_BACK / (double)rows);
    const bool is_short =
        rows <= MOST_ROWS_FOR_FOLDS || (rows * task->records.n_targets <= ERRORS_OF_A_SAMPLE &&
                                        (double)rows < MOST_MOTIONS_FOR_FOLDS * self->time_scale);
    const size_t most = is_short && task->effort != NNL_EFFORT_QUICK ? FOLDS : 1;
    self->folds = NNL_NEW(task->arena, nnl_course, most);
    for (size_t i = 0; i < most && rows >= FEWEST_ROWS_TO_DIVIDE && (double)(i + 1) * share <= 1;
         i++) {
        nnl_course *fold = &self->folds[self->n_folds];
        nnl_records_divide(&task->records, 1 - (double)(i + 1) * share, 1 - (double)i * share,
                           &fold->training, &fold->held_back, task->arena);
        if (nnl_course_holds_back(fold) && fold->training.n_stretches > 0) {
            cut_course(self, fold);
            self->n_folds++;
        }
    }
}

nnl_status nnl_model_search_begin(const nnl_identification *task,
                                  const nnl_model_search_settings *given, nnl_model_search *search,
                                  nnl_error *err) {
    const double rows = (double)nnl_dataset_scored_rows(&task->records);
    *search = (nnl_model_search){.task = task,
                                 .given = given,
                                 .whole = NNL_NEW(task->arena, nnl_course, 1),
                                 .time_scale = time_scale_of(&task->records)};
    NNL_TRY(nnl_model_search_find_timing(search, err));
    /* Segments overlap to fill a bundle, so a short record wants them well short of its length. */
    const double length =
        nnl_min(nnl_clamp(8 * search->time_scale, SHORTEST_SEGMENT, LONGEST_SEGMENT),
                nnl_max(rows / 16, nnl_clamp(rows / 4, 100, SHORTEST_SEGMENT)));
    search->length = search->horizon > 0 ? search->horizon : (size_t)length;
    /* Most steps use a sample of the rows, so the work grows only with their root. */
    search->budget = (double)nnl_by_effort(task, 1, 12, 120) *
                     sqrt(nnl_max(1, length / SHORTEST_SEGMENT) *
                          (1 + rows * (double)task->records.n_targets / ERRORS_OF_A_SAMPLE));
    search->whole->training = task->records;
    cut_course(search, search->whole);
    divide(search);
    if (search->n_folds == 0) {
        search->folds = search->whole;
        search->n_folds = 1;
    }
    return NNL_OK;
}
