/* The folds, segments and budget of a search, from the records' own size and pace. */
#include "nn/dynamic/state_space/search.h"

enum {
    FEWEST_ROWS_TO_DIVIDE = 60,
    MOST_ROWS_FOR_FOLDS = 3000, /* more rows make one held-back part a fair judge */
    FOLDS = 5,
    MOST_HELD_BACK = 40000,
    SHORTEST_SEGMENT = 512,
    LONGEST_SEGMENT = 8192,
};

static size_t longest_stretch(const nnl_dataset *records) {
    size_t longest = 0;
    for (size_t i = 0; i < records->n_stretches; i++) {
        longest = records->stretches[i].count > longest ? records->stretches[i].count : longest;
    }
    return longest;
}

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
    for (size_t o = 0; o < records->n_targets && longest_stretch(records) > 8; o++) {
        const double noise = variogram(records, records->targets[o], 1);
        while (8 * lag < longest_stretch(records) &&
               variogram(records, records->targets[o], lag) - noise < 0.5 * (1 - noise)) {
            lag += (lag + 1) / 2;
        }
    }
    return (double)lag;
}

static void cut_course(const nnl_search *self, nnl_course *course) {
    nnl_arena *arena = self->task->arena;
    const double rows = (double)nnl_dataset_scored_rows(&self->task->records);
    const size_t longest = longest_stretch(&course->training);
    const size_t wanted = (size_t)nnl_clamp(rows / 40, 10, 50);
    const size_t warmup = wanted < longest / 2 ? wanted : longest / 2;
    const size_t brief = self->length / 8 > 24 ? self->length / 8 : 24;
    course->cut = nnl_segments_cut(&course->training, warmup, self->length, arena);
    course->brief = brief < self->length ? nnl_segments_cut(&course->training, warmup, brief, arena)
                                         : course->cut;
}

static void divide(nnl_search *self) {
    const nnl_identification *task = self->task;
    const size_t rows = nnl_dataset_scored_rows(&task->records);
    const double share = !isnan(task->validation)
                             ? task->validation
                             : nnl_min(1.0 / FOLDS, MOST_HELD_BACK / (double)rows);
    const size_t most = rows > MOST_ROWS_FOR_FOLDS || task->effort == NNL_EFFORT_QUICK ? 1 : FOLDS;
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

nnl_search nnl_search_new(const nnl_identification *task, const nnl_search_settings *given) {
    static const double efforts[] = {
        [NNL_EFFORT_QUICK] = 0.08, [NNL_EFFORT_NORMAL] = 1, [NNL_EFFORT_LONG] = 10};
    const double rows = (double)nnl_dataset_scored_rows(&task->records);
    nnl_search self = {.task = task, .given = given, .time_scale = time_scale_of(&task->records)};
    /* Segments overlap to fill a bundle, so a short record wants them well short of its length. */
    const double length = nnl_min(nnl_clamp(8 * self.time_scale, SHORTEST_SEGMENT, LONGEST_SEGMENT),
                                  nnl_max(rows / 16, nnl_clamp(rows / 4, 100, SHORTEST_SEGMENT)));
    self.most_whitening = 1 - 1 / nnl_max(self.time_scale, 10);
    self.length = given->horizon > 0 ? given->horizon : (size_t)length;
    self.budget = 1 * efforts[task->effort] * 12 *
                  sqrt(nnl_max(1, length / SHORTEST_SEGMENT) *
                       (1 + rows * (double)task->records.n_targets / 12000));
    self.whole.training = task->records;
    cut_course(&self, &self.whole);
    divide(&self);
    if (self.n_folds == 0) {
        self.folds[self.n_folds++] = self.whole;
    }
    return self;
}
