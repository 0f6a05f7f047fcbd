/* Choosing a learner's noise levels, by a coordinate search on windows of the records. */
#include "nn/dynamic/state_space/learner.h"

#include <string.h>

enum { WINDOWS = 12, TRACKED_ROWS = 300 };

typedef struct trial {
    nnl_learner *learner;
    nnl_noise_levels *levels;
    double (*cost)(const struct trial *self, nnl_window window);
    nnl_window windows[WINDOWS];
    size_t n_windows, warmup;
    double *x, *work;
} trial;

/* Evenly over all the rows, each of `rows` or as many as its record has. */
static trial new_trial(nnl_learner *learner, const nnl_dataset *records, size_t rows, size_t most,
                       nnl_arena *arena) {
    trial self = {.learner = learner,
                  .x = NNL_NEW(arena, double, nnl_member_order(&learner->member)),
                  .work = NNL_NEW(arena, double, nnl_member_work_size(&learner->member))};
    size_t total = 0;
    for (size_t i = 0; i < records->n_stretches; i++) {
        total += records->stretches[i].count;
    }
    for (size_t i = 0, passed = 0; i < records->n_stretches;
         passed += records->stretches[i++].count) {
        const nnl_stretch record = records->stretches[i];
        const size_t count = rows < record.count ? rows : record.count;
        for (size_t place = 0;
             self.n_windows < most &&
             (place = (2 * self.n_windows + 1) * total / (2 * most)) < passed + record.count;) {
            const size_t start = (place - passed) * (record.count - count) / record.count;
            self.windows[self.n_windows++] =
                (nnl_window){records, record.first, record.first + start, count};
        }
    }
    return self;
}

static double total_cost(const trial *self) {
    double cost = 0;
    nnl_learner_set_noise(self->learner);
    for (size_t i = 0; i < self->n_windows; i++) {
        cost += self->cost(self, self->windows[i]);
    }
    return cost;
}

/* Moves while that gains at least `margin`. */
static void search(const trial *self, double stride, double margin) {
    static const nnl_noise_levels moves[] = {{1, 0}, {-1, 0}, {0, -1}, {0, 1}, {-1, -1}};
    double least = total_cost(self);
    for (size_t i = 0, failures = 0; failures < NNL_COUNT(moves);) {
        const nnl_noise_levels before = *self->levels;
        self->levels->process = nnl_clamp(before.process + stride * moves[i].process, -9, 3);
        self->levels->measurement =
            nnl_clamp(before.measurement + stride * moves[i].measurement, -9, 1.5);
        const double cost = total_cost(self);
        if (cost < least - margin) {
            least = cost;
            failures = 0;
        } else {
            *self->levels = before;
            failures++;
            i = (i + 1) % NNL_COUNT(moves);
        }
    }
    nnl_learner_set_noise(self->learner);
}

static double free_run_cost(const trial *self, nnl_window window) {
    const nnl_member *member = &self->learner->member;
    nnl_window before = window;
    before.count = self->warmup < window.count / 2 ? self->warmup : window.count / 2;
    window.first += before.count;
    window.count -= before.count;
    nnl_member_estimate(member, before, self->x, self->work);
    return nnl_member_run(member, window, self->x, self->work);
}

void nnl_learner_tune_settling(nnl_learner *self, const nnl_dataset *records, size_t warmup,
                               size_t horizon, nnl_arena *arena) {
    trial own = new_trial(self, records, warmup + horizon, WINDOWS, arena);
    own.levels = &self->settling;
    own.cost = free_run_cost;
    own.warmup = warmup;
    const double first = total_cost(&own);
    search(&own, 1.5, isfinite(first) ? 0.02 * first : 0);
}

/* Without the first rows, in which the filter only finds its way. */
static double surprise(const trial *self, nnl_window window) {
    const nnl_member *member = &self->learner->member;
    const nnl_filtered result = {.x = self->x};
    nnl_window first = window;
    first.count /= 6;
    const double all =
        nnl_member_filter(member, member->tracking, window, member->starts, result, self->work);
    return isfinite(all) ? all - nnl_member_filter(member, member->tracking, first, member->starts,
                                                   result, self->work)
                         : all;
}

void nnl_learner_tune_tracking(nnl_learner *self, const nnl_dataset *records, nnl_arena *arena) {
    trial own = new_trial(self, records, TRACKED_ROWS, 3, arena);
    own.levels = &self->tracking;
    own.cost = surprise;
    search(&own, 1.5, 1);
    search(&own, 0.5, 1);
}
