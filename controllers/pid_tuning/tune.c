/* The margins come from linear models, which also give first gains. Rehearsals then fit those to
 * the limits, the noise and whatever else is not linear. */
#include "controllers/pid_tuning/tune.h"

#include "controllers/pid_tuning/course.h"
#include "controllers/pid_tuning/margins.h"
#include "controllers/pid_tuning/search.h"
#include "controllers/pid_tuning/survey.h"
#include "core/text.h"
#include <string.h>

static constexpr double UNSTABLE =
    1e3; /* the cost of each unstable pole, beside the logarithm of the rest */
static constexpr double CHANGED_ROOM =
    0.1; /* the distance from -1 to keep at twice and at half the gain */
static constexpr double SAMPLE_BUDGET = 2e5; /* of the rehearsals, for each loop */

typedef struct {
    nnl_tuning_brief brief;
    nnl_tuning_options options;
    nnl_tuning_models models;
    nnl_course *course;
    nnl_gain_search search;
} tuner;

static nnl_margin worst_margin(const tuner *self, const nnl_pid_loop *loops, double factor) {
    nnl_margin worst = {0, INFINITY};
    for (size_t i = 0; i < self->models.count; i++) {
        const nnl_margin margin =
            nnl_margin_of(&self->brief, &self->models.responses[i], loops, factor);
        worst.n_unstable += margin.n_unstable;
        worst.distance = fmin(worst.distance, margin.distance);
    }
    return worst;
}

/* 0 while the margins hold. It rises steeply enough that none is given up for speed, and where they
 * cannot be had it leads to the widest that can. */
static double penalty(const tuner *self, const nnl_pid_loop *loops) {
    static const double changes[] = {2, 0.5};
    const nnl_margin margin = worst_margin(self, loops, 1);
    if (margin.n_unstable > 0) {
        return UNSTABLE * (double)margin.n_unstable + fmin(margin.distance, 1);
    }
    double sum = 8 * nnl_clamp(-log(margin.distance * self->options.peak_sensitivity), 0, 20);
    for (size_t i = 0; i < NNL_COUNT(changes); i++) {
        const nnl_margin changed = worst_margin(self, loops, changes[i]);
        sum += changed.n_unstable > 0 ? 1 + fmin(changed.distance, 1)
                                      : fmax(0, 1 - changed.distance / CHANGED_ROOM);
    }
    return sum;
}

static double mean_log_cost(const tuner *self, const nnl_pid_loop *loops) {
    double sum = 0;
    for (size_t i = 0; i < self->models.count; i++) {
        sum += fmin(log(nnl_linear_cost(&self->brief, &self->models.responses[i], loops)), 100);
    }
    return sum / (double)self->models.count;
}

static double linear_cost(void *context, const nnl_pid_loop *loops) {
    const double extra = penalty(context, loops);
    return extra + (extra < UNSTABLE ? mean_log_cost(context, loops) : 100);
}

static double rehearsed_cost(void *context, const nnl_pid_loop *loops) {
    const tuner *self = context;
    const double extra = penalty(self, loops);
    return extra + (extra < UNSTABLE ? log(nnl_course_run(self->course, loops).cost + 1e-9) : 100);
}

/* Loop by loop. A second simplex frees the first from the edge of a margin. */
static void refine(tuner *self, size_t trials) {
    const size_t rounds = self->brief.n_loops > 1 ? 3 : 2;
    for (size_t round = 0; round < rounds; round++) {
        for (size_t i = 0; i < self->brief.n_loops; i++) {
            nnl_gain_search_refine(&self->search, i, round == 0 ? 0.5 : 0.3, trials / rounds);
        }
    }
}

/* Under gains too weak to act in the longest time of interest, a chain of integrators would pass
 * for stable. */
static bool has_effect(const tuner *self) {
    const size_t p = self->brief.n_loops;
    const nnl_frequency *at =
        nnl_response_near(self->models.responses, self->models.responses->slowest / 5);
    bool has = true;
    for (size_t i = 0; i < p; i++) {
        const nnl_pid_loop *loop = &self->search.loops[i];
        has &= cabs(at->plant[i * (p + 1)] *
                    (loop->gains.kp + loop->gains.ki * loop->sample_time / at->change)) > 1;
    }
    return has;
}

/* False if no gains were found that hold every model. */
static bool tune_on_models(tuner *self) {
    nnl_gain_search *search = &self->search;
    const size_t p = self->brief.n_loops;
    search->cost = linear_cost;
    search->least = has_effect(self) ? linear_cost(self, search->loops) : INFINITY;
    for (size_t i = 0; i < self->models.count; i++) {
        const bool is_needed = i == 0 || i + 1 == self->models.count || search->least >= UNSTABLE;
        if (is_needed) {
            nnl_gain_search_scan(search, &self->models.responses[i], NNL_NONE);
        }
    }
    for (size_t i = 0; p > 1 && i < p; i++) {
        nnl_gain_search_scan(search, self->models.responses, i);
    }
    refine(self, 160);
    return search->least < UNSTABLE && has_effect(self);
}

static bool pace(tuner *self) {
    const double lag = exp(mean_log_cost(self, self->search.loops)) / (double)self->brief.n_loops;
    return nnl_course_pace(self->course, self->search.loops, lag);
}

/* Slower loops, for when the limits allow less than the margins do. */
static void try_slower(tuner *self) {
    nnl_gain_search *search = &self->search;
    const nnl_pid_loop *start =
        NNL_COPY(self->brief.arena, nnl_pid_loop, search->loops, self->brief.n_loops);
    double before = INFINITY;
    for (int halvings = 1; halvings < 8; halvings++) {
        if (search->least >= before && !nnl_course_run(self->course, search->loops).is_lost) {
            return;
        }
        before = search->least;
        nnl_gain_search_stretch(search, start, ldexp(1, -halvings), 1);
        nnl_gain_search_stretch(search, start, ldexp(1, -halvings), 2);
    }
}

static void add_moving_model(tuner *self) {
    const size_t size = self->brief.n_loops * sizeof(nnl_pid_loop);
    const void *before = nnl_copy(self->brief.arena, self->search.loops, 1, size);
    const nnl_linear moving = nnl_course_mean_slopes(self->course, self->search.loops);
    if (!nnl_tuning_add_model(&self->brief, &moving, &self->models)) {
        return;
    }
    const nnl_response *added = &self->models.responses[self->models.count - 1];
    const nnl_margin margin = nnl_margin_of(&self->brief, added, self->search.loops, 1);
    const bool is_like_rest =
        margin.n_unstable == 0 && margin.distance * self->options.peak_sensitivity > 0.7;
    if (is_like_rest || !tune_on_models(self)) {
        self->models.count--;
        memcpy(self->search.loops, before, size);
    }
}

static void tune_on_course(tuner *self) {
    if (!pace(self)) {
        return;
    }
    add_moving_model(self);
    pace(self);
    self->search.cost = rehearsed_cost;
    nnl_gain_search_restart(&self->search);
    try_slower(self);
    pace(self);
    nnl_gain_search_restart(&self->search);
    const double trials = SAMPLE_BUDGET / (double)nnl_course_length(self->course);
    refine(self, (size_t)nnl_clamp(trials, 40, 200));
}

static double to_four_digits(double value) {
    const double scale = value != 0 ? pow(10, 3 - floor(log10(fabs(value)))) : 1;
    return rint(value * scale) / scale + 0.0;
}

/* The note can be pasted into a scenario, and then gives the same run. */
static void round_and_note(const tuner *self, const nnl_design *task) {
    nnl_pid_loop *loops = self->search.loops;
    for (size_t i = 0; i < self->brief.n_loops; i++) {
        nnl_pid_gains *gains = &loops[i].gains;
        *gains = (nnl_pid_gains){to_four_digits(gains->kp), to_four_digits(gains->ki),
                                 to_four_digits(gains->kd)};
        if (!self->options.keeps_filters) {
            loops[i].tf = gains->kd != 0 ? to_four_digits(loops[i].tf) : 0;
        }
        nnl_design_note(task,
                        nnl_format(task->arena, "tuned for %s: kp: %g, ki: %g, kd: %g, tf: %g",
                                   nnl_layout_output(task->layout, loops[i].output)->name,
                                   gains->kp, gains->ki, gains->kd, loops[i].tf));
    }
    const bool holds_twice = worst_margin(self, loops, 2).n_unstable == 0;
    const bool holds_half = worst_margin(self, loops, 0.5).n_unstable == 0;
    nnl_design_note(
        task,
        nnl_format(task->arena, "peak sensitivity %.2f; %s at twice the plant's gain, %s at half",
                   1 / worst_margin(self, loops, 1).distance, holds_twice ? "stable" : "not stable",
                   holds_half ? "stable" : "not stable"));
}

typedef struct {
    const nnl_design *task;
    nnl_tuning_options options;
    const nnl_pid *pid;
    nnl_pid_loop *loops;
} request;

static nnl_status tune(void *context, nnl_arena *arena, nnl_error *err) {
    const request *asked = context;
    const nnl_design *task = asked->task;
    const size_t p = asked->pid->n_loops;
    const char *output = nnl_layout_output(task->layout, asked->loops->output)->name;
    tuner self = {
        .brief = {task->rig, p, asked->loops, NNL_NEW(arena, nnl_tuning_scales, p), arena},
        .options = asked->options,
        .search = {&self.brief, nullptr, &self, asked->options.keeps_filters, asked->loops, 0},
    };
    self.models = nnl_tuning_survey(&self.brief);
    if (self.models.count == 0) {
        return NNL_FAIL(err, task->node->at,
                        "the PID cannot tune itself: near the reference, an input has no finite "
                        "effect on the output that it is paired with; give kp, ki and kd, or "
                        "another plant.operating_point");
    }
    bool is_held = tune_on_models(&self);
    if (!is_held && self.models.count > 1) {
        self.models.count = 1;
        is_held = tune_on_models(&self);
        nnl_design_note(task, "no one PID holds the whole range of the reference, so the margins "
                              "are those at one level");
    }
    if (!is_held) {
        return NNL_FAIL(
            err, task->node->at,
            "no PID on %s%s was found that stabilises this plant; use lqr, or a cascade "
            "of parts, or give kp, ki and kd",
            output, p > 1 ? " and the other outputs" : " alone");
    }
    self.course = nnl_course_new(&self.brief, asked->pid);
    tune_on_course(&self);
    round_and_note(&self, task);
    return NNL_OK;
}

nnl_status nnl_pid_tune(const nnl_design *task, nnl_tuning_options options, const nnl_pid *pid,
                        nnl_pid_loop *loops, nnl_error *err) {
    if (pid->n_loops > NNL_MOST_TUNED_LOOPS || task->layout->n_states > NNL_MOST_DESIGN_STATES) {
        return NNL_FAIL(err, task->node->at,
                        "a PID tunes itself for at most %d loops and %d states; give kp, ki and kd",
                        NNL_MOST_TUNED_LOOPS, NNL_MOST_DESIGN_STATES);
    }
    request asked = {task, options, pid, loops};
    task->made->uses_plant_model = true;
    return pid->n_loops > 0 ? nnl_arena_run_briefly(task->arena, tune, &asked, err) : NNL_OK;
}
