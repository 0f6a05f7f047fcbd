/* Supervised control: a network copies a teacher (Widrow and Smith 1964), with the teacher's labels
 * on the student's own mistakes (DAgger: Ross, Gordon and Bagnell 2011); or it copies a log. */
#include "controllers/clone/examples.h"
#include "controllers/part.h"
#include "controllers/student.h"
#include "core/text.h"

enum { USUAL_LAGS = 2, MOST_LAGS = 20, MOST_FITTED_ROWS = 8000 };

static constexpr double MARGIN = 0.1; /* of the training range, beyond its ends */

typedef struct {
    const nnl_node *teacher;
    const char *log;
    size_t hidden, rounds, samples, epochs;
    double lags;
} settings;

static const nnl_param params[] = {
    NNL_NODE(settings, teacher, 0,
             "A controller of the scenario by name, or its settings; default: nn_mpc"),
    NNL_TEXT(settings, log, 0,
             "In place of a teacher, a data file with columns named as in a trace"),
    NNL_WHOLE(settings, hidden, 8, 1, NNL_MOST_STUDENT_UNITS,
              "Its tanh units, beside a linear law"),
    NNL_REAL(settings, lags, NNL_AUTO, NNL_BETWEEN(0, MOST_LAGS), "samples",
             "Of memory; default: 0, or 2 and the dead time, whichever copies exactly or else "
             "rehearses better"),
    NNL_WHOLE(settings, rounds, 2, 0, 50, "Of DAgger, after the teacher's own demonstrations"),
    NNL_WHOLE(settings, samples, NNL_AUTO, 50, 1e6, "In each round; default: some twenty steps"),
    NNL_WHOLE(settings, epochs, 20, 1, 10000, "Of Levenberg-Marquardt, in each round"),
    {0},
};

/* One size of memory, in training. */
typedef struct {
    const nnl_design *task;
    nnl_clone *law;
    nnl_controller controller;
    nnl_student student;
    nnl_matrix scales;
    nnl_examples examples;
    nnl_matrix rows; /* scaled */
    nnl_learning_curve curve;
    double cost;
} pupil;

static nnl_status pupil_new(const settings *given, const nnl_design *task, size_t lags, pupil *self,
                            nnl_error *err) {
    const nnl_layout *layout = task->layout;
    size_t *slots = NNL_NEW(task->arena, size_t, layout->n_outputs);
    for (size_t o = 0; o < layout->n_outputs; o++) {
        slots[o] = nnl_design_read(task, layout->outputs[o]);
    }
    const nnl_clone_view view = {task->made->n_reads, layout->n_outputs,
                                 task->made->n_references * layout->n_outputs, layout->n_inputs,
                                 lags};
    const size_t n = nnl_clone_size(&view);
    *self = (pupil){
        .task = task,
        .controller = *task->made,
        .scales = nnl_matrix_new(NNL_CLONE_SCALES, n + view.n_inputs, task->arena),
        .examples = {.view = view},
        .curve = {.axis = "epochs", .name = "copying error", .is_logarithmic = true},
    };
    NNL_TRY(nnl_student_new(task, n, given->hidden, view.n_inputs, &self->student, err));
    const nnl_clone law = {
        view, slots, self->student.net, self->student.weights, self->scales.values, 0};
    self->controller.law = &nnl_clone_law;
    self->controller.constants = self->law = NNL_COPY(task->arena, nnl_clone, &law, 1);
    self->controller.memory_size =
        (n + nnl_mlp_values(&law.net) + 2 * view.n_inputs) * sizeof(nnl_real);
    return NNL_OK;
}

/* The first examples set the scales, and all of them the range. A long table is thinned evenly. */
static void scale_examples(pupil *self, bool is_first) {
    const nnl_matrix table = nnl_examples_table(&self->examples);
    const size_t skip = table.rows / MOST_FITTED_ROWS + 1;
    self->rows = nnl_matrix_new(table.rows / skip, table.columns, self->task->arena);
    for (size_t j = 0; j < table.columns; j++) {
        double *centre = nnl_row(self->scales, NNL_CLONE_CENTRES) + j;
        double *spread = nnl_row(self->scales, NNL_CLONE_SPREADS) + j;
        nnl_range range = {INFINITY, -INFINITY};
        for (size_t i = 0; i < table.rows; i++) {
            range = (nnl_range){fmin(range.low, nnl_row(table, i)[j]),
                                fmax(range.high, nnl_row(table, i)[j])};
        }
        if (is_first) {
            *centre = (range.low + range.high) / 2;
            *spread = range.high > range.low ? (range.high - range.low) / 3 : 1;
        }
        const double margin = MARGIN * (range.high - range.low);
        nnl_row(self->scales, NNL_CLONE_LOWS)[j] = (range.low - margin - *centre) / *spread;
        nnl_row(self->scales, NNL_CLONE_HIGHS)[j] = (range.high + margin - *centre) / *spread;
        for (size_t i = 0; i < self->rows.rows; i++) {
            nnl_row(self->rows, i)[j] = (nnl_row(table, i * skip)[j] - *centre) / *spread;
        }
    }
}

/* Beyond a limit of the actuator, any command that is also beyond it is as good. */
static bool is_beyond_limit(const pupil *self, size_t input, double answer, double wanted) {
    const size_t column = self->student.net.sizes[0] + input;
    const nnl_channel channel = {.centre = nnl_row(self->scales, NNL_CLONE_CENTRES)[column],
                                 .spread = nnl_row(self->scales, NNL_CLONE_SPREADS)[column]};
    const nnl_actuator *actuator = &self->task->rig->actuators[input];
    return fmin(answer, wanted + 1e-9) >= nnl_channel_scale(&channel, actuator->max) ||
           fmax(answer, wanted - 1e-9) <= nnl_channel_scale(&channel, actuator->min);
}

static void examine(void *context, const double *weights, nnl_marks *marks) {
    const pupil *self = context;
    const nnl_mlp *net = &self->student.net;
    nnl_arena *arena = nnl_arena_within(self->task->arena);
    double *values = NNL_NEW(arena, double, nnl_mlp_values(net));
    double *deltas = NNL_NEW(arena, double, nnl_mlp_values(net));
    double *slopes = NNL_NEW(arena, double, self->student.n_weights);
    double *pick = NNL_NEW(arena, double, net->sizes[2]);
    for (size_t row = 0; row < self->rows.rows; row++) {
        const double *wanted = nnl_row(self->rows, row) + net->sizes[0];
        nnl_put(values, nnl_row(self->rows, row), net->sizes[0]);
        const double *answer = nnl_mlp_forward(net, weights, values);
        for (size_t i = 0; i < net->sizes[2]; i++) {
            pick[i] = !is_beyond_limit(self, i, answer[i], wanted[i]);
            if (nnl_marks_want_slopes(marks)) {
                nnl_mlp_backward(net, weights, values, pick, deltas, slopes);
            }
            nnl_marks_add(marks, pick[i] * (answer[i] - wanted[i]), slopes);
            pick[i] = 0;
        }
    }
    nnl_arena_free(arena);
}

static void fit_linear_law(const pupil *self) {
    nnl_arena *arena = nnl_arena_within(self->task->arena);
    const nnl_matrix readout = nnl_student_readout(&self->student);
    const size_t n = self->student.net.sizes[0];
    const nnl_matrix terms = nnl_matrix_block(self->rows, 0, 0, self->rows.rows, n + 1, arena);
    for (size_t row = 0; row < terms.rows; row++) {
        nnl_row(terms, row)[n] = 1;
    }
    const nnl_matrix law = nnl_matrix_regress(
        terms, nnl_matrix_block(self->rows, 0, n, terms.rows, readout.columns, arena), arena);
    nnl_put(readout.values, law.values, n * law.columns);
    nnl_put(nnl_row(readout, readout.rows - 1), nnl_row(law, n), law.columns);
    nnl_arena_free(arena);
}

typedef struct {
    const settings *given;
    nnl_audition audition;
    nnl_controller teacher;
    nnl_operator_log log;
} school;

static void gather(const school *self, pupil *own, size_t round) {
    const settings *given = self->given;
    if (given->log) {
        nnl_examples_from_log(&own->examples, &self->log, own->task->arena);
        return;
    }
    const size_t samples = given->samples
                               ? given->samples
                               : (size_t)nnl_clamp(10.0 * (double)self->audition.hold, 1000, 8000);
    nnl_examples_demonstrate(
        &own->examples,
        (nnl_demonstration){&self->audition, &self->teacher, &own->controller, round > 0, samples,
                            nnl_rng_branch(nnl_design_rng(own->task), 1 + round)});
}

static void adopt(const pupil *self) {
    nnl_controller *made = self->task->made;
    made->law = self->controller.law;
    made->constants = self->controller.constants;
    made->memory_size = self->controller.memory_size;
}

/* Keeps the round that rehearses best. Its cost is infinite if there are too few examples. */
static void train(const school *self, pupil *own) {
    const nnl_student *student = &own->student;
    double *best = NNL_COPY(own->task->arena, double, student->weights, student->n_weights);
    own->cost = INFINITY;
    own->law->unwinding = 1;
    for (size_t round = 0; round <= (self->given->log ? 0 : self->given->rounds); round++) {
        gather(self, own, round);
        if (nnl_examples_table(&own->examples).rows < 5 * student->net.sizes[0]) {
            return;
        }
        scale_examples(own, round == 0);
        if (round == 0) {
            fit_linear_law(own);
        }
        nnl_student_train(student, (nnl_exam){examine, own}, self->given->epochs, &own->curve,
                          own->task->arena);
        const double cost = nnl_audition_cost(&self->audition, &own->controller);
        if (cost < own->cost) {
            own->cost = cost;
            nnl_put(best, student->weights, student->n_weights);
        }
    }
    nnl_put(student->weights, best, student->n_weights);
    if (own->law->view.lags > 0) {
        adopt(own);
        own->cost = nnl_audition_turn(
            &self->audition,
            (nnl_dial){.value = &own->law->unwinding, .range = {0.03, 30}, .factor = 1.4});
    }
}

static nnl_status open_school(const settings *given, const nnl_design *task, school *self,
                              nnl_error *err) {
    nnl_controller *made = task->made;
    *self = (school){.given = given};
    if (given->log && given->teacher) {
        return NNL_FAIL(err, given->teacher->at, "a clone copies a teacher or a log; keep one");
    }
    if (given->lags != floor(given->lags) && !isnan(given->lags)) {
        return NNL_FAIL(err, nnl_node_where(task->node, "lags"), "lags takes a whole number");
    }
    NNL_TRY(nnl_audition_prepare(task, &self->audition, err));
    if (given->log) {
        made->takes_reference = true;
        return nnl_operator_log_read(task, given->log, &self->log, err);
    }
    NNL_TRY(nnl_part_design(task,
                            given->teacher ? given->teacher : nnl_part_of_type(task, "nn_mpc"),
                            &self->teacher, err));
    for (size_t i = 0; i < self->teacher.n_reads; i++) {
        nnl_design_read(task, self->teacher.reads[i]);
    }
    made->takes_reference |= self->teacher.takes_reference && nnl_model_settling(task->rig) == 0;
    made->n_references = nnl_model_settling(task->rig) > 0 &&
                         (self->teacher.takes_reference || self->teacher.n_references > 0);
    made->has_feedforward = self->teacher.has_feedforward;
    return NNL_OK;
}

static bool is_exact(pupil *self) {
    return isfinite(self->cost) &&
           nnl_student_loss(&self->student, (nnl_exam){examine, self}) < 1e-10;
}

static nnl_status choose_pupil(const school *self, const nnl_design *task, pupil *best,
                               nnl_error *err) {
    const settings *given = self->given;
    NNL_TRY(pupil_new(given, task, isnan(given->lags) ? 0 : (size_t)given->lags, best, err));
    train(self, best);
    if (isnan(given->lags) && !is_exact(best)) {
        pupil other;
        NNL_TRY(
            pupil_new(given, task,
                      (size_t)fmin(USUAL_LAGS + ceil(nnl_longest_dead_time(task->rig)), MOST_LAGS),
                      &other, err));
        train(self, &other);
        *best = other.cost < best->cost || is_exact(&other) ? other : *best;
    }
    if (!isfinite(best->cost)) {
        return NNL_FAIL(err, task->node->at, "clone has too few examples: %s",
                        given->log ? "the log needs more whole rows"
                                   : "its teacher keeps losing the plant");
    }
    nnl_design_curve(task, best->curve);
    nnl_design_note(task, nnl_format(task->arena, "copied %zu samples of %s with %zu of memory%s",
                                     nnl_examples_table(&best->examples).rows,
                                     given->log ? "the log" : self->teacher.type->info.name,
                                     best->examples.view.lags,
                                     best->cost < self->audition.pass_mark
                                         ? ""
                                         : "; it lost the nominal plant in rehearsal"));
    return NNL_OK;
}

static nnl_status design(const void *config, const nnl_design *task, nnl_error *err) {
    const settings *given = config;
    double *lags = NNL_NEW(task->arena, double, 1);
    school self;
    pupil best;
    NNL_TRY(open_school(given, task, &self, err));
    if (nnl_design_trains(task, "lags", lags, 1)) {
        NNL_TRY(choose_pupil(&self, task, &best, err));
        *lags = (double)best.examples.view.lags;
    } else {
        NNL_TRY(pupil_new(given, task, (size_t)nnl_clamp(*lags, 0, MOST_LAGS), &best, err));
    }
    (void)nnl_design_trains(task, "weights", best.student.weights, best.student.n_weights);
    (void)nnl_design_trains(task, "scales", best.scales.values,
                            best.scales.rows * best.scales.columns);
    (void)nnl_design_trains(task, "unwinding", &best.law->unwinding, 1);
    adopt(&best);
    return NNL_OK;
}

const nnl_controller_type nnl_controller_clone = {
    .info = {"clone", "A network that copies another controller, with DAgger, or a logged operator",
             params, sizeof(settings)},
    .design = design,
};
