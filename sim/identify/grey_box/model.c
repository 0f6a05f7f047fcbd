#include "sim/identify/grey_box/model.h"

#include "sim/identify/grey_box/shooting.h"
#include <stdlib.h>

static constexpr double BELIEF_WIDTH = 3.0; /* deviations of a state in training */

/* A solver is more than the doubles that a model's `work` can hold, so a call borrows one. */
typedef struct runner {
    struct runner *next;
    nnl_arena arena;
    nnl_shooter *shooter;
    nnl_segment segment;
    double *weights, *spreads;
    double **history; /* for each input: the past ones, and the present */
} runner;

struct nnl_box_pool {
    runner *idle;
};

typedef struct call call;
struct call {
    void (*job)(const call *self);
    const nnl_box_model *model;
    const nnl_dataset *records;
    nnl_stretch stretch;
    const double *x, *u;
    double *y, *next;
    double *const *predictions;
    runner *runner;
};

static void release_pool(void *object) {
    struct nnl_box_pool *pool = object;
    while (pool->idle) {
        runner *last = pool->idle;
        pool->idle = last->next;
        nnl_arena_free(&last->arena);
        free(last);
    }
}

static void equip(runner *self, const nnl_box_model *model, nnl_arena *arena) {
    const nnl_box *box = &model->box;
    self->segment = nnl_segment_new(box, arena);
    self->weights = NNL_NEW(arena, double, box->outputs.count);
    self->spreads = NNL_NEW(arena, double, box->plant.layout.n_states);
    self->history = NNL_NEW(arena, double *, box->inputs.count);
    for (size_t o = 0; o < box->outputs.count; o++) {
        self->weights[o] = 1 / model->habits.noises[o];
    }
    for (size_t i = 0; i < box->plant.layout.n_states; i++) {
        self->spreads[i] = BELIEF_WIDTH * model->habits.spreads[i];
    }
    for (size_t i = 0; i < box->inputs.count; i++) {
        self->history[i] = NNL_NEW(arena, double, model->n_past + 1);
    }
    self->shooter = nnl_shooter_new(box, (nnl_unknowns){0}, arena);
    self->shooter->weights = self->weights;
    self->shooter->centres = model->habits.centres;
    self->shooter->spreads = self->spreads;
}

static nnl_status serve(void *context, nnl_arena *arena, nnl_error *err) {
    const call *self = context;
    (void)err;
    if (!self->runner->shooter) {
        equip(self->runner, self->model, arena);
    }
    self->job(self);
    return NNL_OK;
}

/* Without memory, the results stay as the caller left them: NaN. */
static void make_call(call self) {
    struct nnl_box_pool *pool = self.model->pool;
#pragma omp critical(nnl_box_pool)
    {
        self.runner = pool->idle;
        pool->idle = self.runner ? self.runner->next : nullptr;
    }
    self.runner = self.runner ? self.runner : calloc(1, sizeof *self.runner);
    if (self.runner) {
        nnl_error unused;
        (void)nnl_arena_run(&self.runner->arena, serve, &self, &unused);
#pragma omp critical(nnl_box_pool)
        {
            self.runner->next = pool->idle;
            pool->idle = self.runner;
        }
    }
}

static void standardise(const nnl_box_model *model, const nnl_replay *replay, double *x) {
    for (size_t i = 0; replay->alive[0] != 0 && i < model->box.plant.layout.n_states; i++) {
        x[i] = (replay->signals[i] - model->habits.centres[i]) / model->habits.spreads[i];
    }
}

static void step(const call *self) {
    const nnl_box_model *model = self->model;
    const nnl_box *box = &model->box;
    const size_t n = box->plant.layout.n_states;
    const runner *own = self->runner;
    nnl_replay *replay = own->shooter->single;
    for (size_t i = 0; i < n; i++) {
        own->segment.point[box->first_state + i] =
            model->habits.centres[i] + model->habits.spreads[i] * self->x[i];
    }
    for (size_t i = 0; i < box->inputs.count; i++) {
        const size_t past = n + i * model->n_past;
        nnl_lanes_copy(1, model->n_past, self->x + past, own->history[i]);
        own->history[i][model->n_past] = self->u[i];
        nnl_lanes_copy(1, model->n_past, own->history[i] + 1, self->next + past);
    }
    nnl_replay_start(replay, own->segment.point, 1, own->history, 0);
    nnl_replay_row(replay, model->n_past);
    nnl_lanes_copy(1, box->outputs.count, replay->outputs, self->y);
    standardise(model, replay, self->next);
}

/* Leaves the shooter's single run at the row after the first `count` of the call's stretch. */
static void catch_up(const call *self, size_t count) {
    const nnl_box_model *model = self->model;
    nnl_segment *segment = &self->runner->segment;
    nnl_shooter *shooter = self->runner->shooter;
    const size_t usable = count - (model->n_past < count / 2 ? model->n_past : count / 2);
    segment->count = usable < model->habits.horizon ? usable : model->habits.horizon;
    segment->first = self->stretch.first + count - segment->count;
    segment->first_input = self->stretch.first;
    shooter->records = self->records;
    nnl_shooter_seat(shooter, segment, model->habits.centres);
    nnl_shooter_run(shooter, segment, segment->point, nullptr);
}

static void estimate(const call *self) {
    const nnl_box_model *model = self->model;
    const nnl_stretch rows = self->stretch;
    double *past = self->next + model->box.plant.layout.n_states;
    catch_up(self, rows.count);
    standardise(model, self->runner->shooter->single, self->next);
    for (size_t i = 0; i < model->box.inputs.count; i++) {
        for (size_t back = model->n_past; back > 0; back--) {
            *past++ =
                self->records->inputs[i][rows.first + (rows.count > back ? rows.count - back : 0)];
        }
    }
}

/* A free run, corrected by its last error. The state is estimated anew each time that the rows have
 * doubled, and for an unstable plant, before the run can stray. */
static void predict_ahead(const call *self) {
    const nnl_box_habits *habits = &self->model->habits;
    const nnl_shooter *shooter = self->runner->shooter;
    const size_t longest = habits->is_unstable ? habits->horizon / 4 : SIZE_MAX;
    for (size_t k = 0, renewal = 0; k < self->stretch.count; k++) {
        const size_t row = self->stretch.first + k;
        if (k == renewal) {
            catch_up(self, k);
            renewal += 1 + (k < longest ? k : longest);
        }
        nnl_replay_row(shooter->single, row);
        for (size_t o = 0; o < self->model->box.outputs.count; o++) {
            const double output = shooter->single->outputs[o];
            self->predictions[o][row] = output - habits->memories[o] * shooter->last_errors[o];
            shooter->last_errors[o] = output - self->records->targets[o][row];
        }
    }
}

/* NOLINTBEGIN(readability-non-const-parameter): the type's table fixes the signatures */
void nnl_box_step(const void *object, const double *x, const double *u, double *y, double *next,
                  double *work) {
    const nnl_box_model *model = object;
    const nnl_box *box = &model->box;
    (void)work;
    nnl_lanes_fill(box->outputs.count, NAN, y);
    nnl_lanes_fill(box->plant.layout.n_states + box->inputs.count * model->n_past, NAN, next);
    make_call((call){step, model, .x = x, .u = u, .y = y, .next = next});
}

void nnl_box_estimate(const nnl_dynamic *model, const nnl_dataset *records, size_t first,
                      size_t count, double *x, double *work) {
    (void)work;
    nnl_lanes_fill(model->n_states, NAN, x);
    make_call((call){estimate, model->self, records, {first, count, 0}, .next = x});
}

void nnl_box_predict_ahead(const nnl_dynamic *model, const nnl_dataset *records,
                           nnl_stretch stretch, double *const *y, double *work) {
    (void)work;
    for (size_t o = 0; o < model->n_outputs; o++) {
        nnl_lanes_fill(stretch.count, NAN, y[o] + stretch.first);
    }
    make_call((call){predict_ahead, model->self, records, stretch, .predictions = y});
}
/* NOLINTEND(readability-non-const-parameter) */

nnl_status nnl_box_model_make(nnl_box_settings settings, nnl_box_habits habits, nnl_dynamic *model,
                              nnl_arena *arena, nnl_error *err) {
    nnl_box_model *self = NNL_NEW(arena, nnl_box_model, 1);
    const nnl_box *box = &self->box;
    NNL_TRY(nnl_box_read(settings, model, &self->box, arena, err));
    self->habits = habits;
    self->n_past = nnl_box_past_inputs(box, box->point[box->delay_slot]);
    self->pool = nnl_own(arena, NNL_NEW(arena, struct nnl_box_pool, 1), release_pool);
    model->type = &nnl_dynamic_grey_box;
    model->self = self;
    model->n_states = box->plant.layout.n_states + model->n_inputs * self->n_past;
    model->n_weights = habits.n_fitted;
    return NNL_OK;
}
