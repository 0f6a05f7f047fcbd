/* Indirect model-reference control (Narendra and Parthasarathy 1990): a network starts as a linear
 * regulator, and learns by dynamic back-propagation through the identified model. */
#include "controllers/audition.h"
#include "controllers/indirect_mrac/rollouts.h"
#include "core/math/riccati.h"
#include "core/text.h"

enum { LINEAR_STARTS = 9 };

static constexpr double SMALL_ERROR = 0.02; /* of a span */

typedef struct {
    const char *model;
    size_t hidden, epochs;
    double caution, lag;
} settings;

static const nnl_param params[] = {
    NNL_MODEL_PARAM(settings),
    NNL_WHOLE(settings, hidden, 8, 1, NNL_MOST_STUDENT_UNITS, "The controller's tanh units"),
    NNL_WHOLE(settings, epochs, 20, 1, 10000,
              "Of Levenberg-Marquardt, for each caution that it tries"),
    NNL_REAL(settings, caution, NNL_AUTO, NNL_POSITIVE, nullptr,
             "Multiplies the weight of the input's moves in training; default: by rehearsal"),
    NNL_LAG_PARAM(settings),
    {0},
};

typedef struct {
    const settings *given;
    const nnl_design *task;
    const nnl_plant_model *model;
    nnl_indirect_mrac *law;
    nnl_student student;
    nnl_rollouts rollouts;
    double *untrained;
    double caution, lag;
    struct trained {
        double caution, *weights;
        nnl_learning_curve curve;
    } *trained, *current;
    size_t n_trained;
} builder;

/* u = u_s - K (x - x_s), about the model's middle, where (x_s, u_s) rests at the set points. */
static void set_regulator(const builder *self, double input_weight) {
    nnl_arena *arena = self->task->arena;
    const nnl_member *member = &self->model->member;
    const nnl_pace *pace = &self->model->pace;
    nnl_linear system = self->model->linear;
    const size_t n = system.a.rows;
    const size_t m = system.b.columns;
    const size_t p = pace->n_outputs;
    system.c.rows = system.d.rows = p;
    const nnl_matrix seen =
        nnl_matrix_solve(nnl_matrix_diagonal(pace->spans, p, arena), system.c, arena);
    const nnl_matrix r = nnl_matrix_new(m, m, arena);
    for (size_t i = 0; i < m; i++) {
        nnl_row(r, i)[i] = input_weight / pow(pace->reaches[i], 2);
    }
    const nnl_matrix gain =
        nnl_lqr_gain(system.a, system.b,
                     nnl_matrix_product(nnl_matrix_transpose(seen, arena), seen, arena), r, arena);
    const nnl_matrix rests = nnl_linear_equilibria(&system, arena);
    const nnl_matrix lead =
        nnl_matrix_sum((nnl_matrix){m, p, nnl_row(rests, n)}, 1,
                       nnl_matrix_product(gain, (nnl_matrix){n, p, rests.values}, arena), arena);
    double *y = NNL_NEW(arena, double, member->net.output.n_out);
    nnl_state_space_output(&member->net, member->starts, nullptr, y, nullptr,
                           NNL_NEW(arena, double, nnl_state_space_work_size(&member->net)));
    nnl_put(self->student.weights, self->untrained, self->student.n_weights);
    const nnl_matrix readout = nnl_student_readout(&self->student);
    for (size_t i = 0; i < m; i++) {
        for (size_t j = 0; j < n; j++) {
            nnl_row(readout, j)[i] = -nnl_row(gain, i)[j];
        }
        for (size_t o = 0; o < p; o++) {
            nnl_row(readout, n + m + o * NNL_SETPOINT_FEATURES)[i] = nnl_row(lead, i)[o];
        }
        nnl_row(readout, readout.rows - 1)[i] =
            nnl_dot(n, nnl_row(gain, i), member->starts) - nnl_dot(p, nnl_row(lead, i), y);
    }
}

static void start_from_best_regulator(builder *self) {
    double least = INFINITY;
    double best = 1;
    for (int i = 0; i < LINEAR_STARTS; i++) {
        const double weight = pow(10, i - 6);
        set_regulator(self, weight);
        const double loss = nnl_student_loss(&self->student, nnl_rollouts_exam(&self->rollouts));
        best = loss < least ? weight : best;
        least = fmin(least, loss);
    }
    set_regulator(self, best);
}

/* Each caution is trained only once. */
static void train(void *context) {
    builder *self = context;
    nnl_arena *arena = self->task->arena;
    const nnl_student *student = &self->student;
    for (size_t i = 0; i < self->n_trained; i++) {
        if (fabs(self->trained[i].caution / self->caution - 1) < 1e-9) {
            self->current = &self->trained[i];
            nnl_put(student->weights, self->current->weights, student->n_weights);
            return;
        }
    }
    self->rollouts.move_weight = self->caution * self->model->pace.weight;
    start_from_best_regulator(self);
    nnl_learning_curve curve = {.axis = "epochs", .name = "rollout cost", .is_logarithmic = true};
    nnl_student_train(student, nnl_rollouts_exam(&self->rollouts), self->given->epochs, &curve,
                      arena);
    self->current = NNL_PUSH(arena, struct trained, self->trained, self->n_trained);
    *self->current = (struct trained){
        self->caution, NNL_COPY(arena, double, student->weights, student->n_weights), curve};
}

static void set_lag(void *context) {
    const builder *self = context;
    nnl_predictor_set_lag(&self->law->predictor, self->model, self->lag, self->task->arena);
    self->law->trim_rate =
        isfinite(self->lag)
            ? 1 / (6 * (self->model->pace.time + nnl_longest_dead_time(self->task->rig)))
            : 0;
    self->task->made->memory_size = nnl_indirect_mrac_reals(self->law) * sizeof(nnl_real);
}

static nnl_status choose(builder *self, bool trains, nnl_error *err) {
    const nnl_design *task = self->task;
    nnl_audition audition;
    NNL_TRY(nnl_audition_prepare(task, &audition, err));
    if (trains) {
        self->rollouts = nnl_rollouts_new(task, self->model, self->law);
        train(self);
        if (isnan(self->given->caution) &&
            nnl_audition_turn(&audition,
                              (nnl_dial){&self->caution, {1e-4, 1e4}, 10, train, self}) >=
                audition.pass_mark) {
            return NNL_FAIL(err, task->node->at,
                            "every network that indirect_mrac trained lost the nominal plant; use "
                            "nn_mpc, or give a better model");
        }
        nnl_design_curve(task, self->current->curve);
        nnl_design_note(
            task,
            nnl_format(task->arena, "trained through the model, with caution %.3g", self->caution));
    }
    if (isnan(self->given->lag)) {
        nnl_audition_turn(
            &audition, (nnl_dial){&self->lag, {1, 30 * self->model->pace.time}, 2, set_lag, self});
    }
    nnl_design_offer_number(task, "caution", self->caution);
    nnl_design_offer_number(task, "lag", self->lag * task->rig->sample_time);
    nnl_design_note(task, nnl_format(task->arena, "lag %.3g", self->lag * task->rig->sample_time));
    return NNL_OK;
}

static nnl_status design(const void *config, const nnl_design *task, nnl_error *err) {
    const settings *given = config;
    const nnl_layout *layout = task->layout;
    nnl_indirect_mrac *law = NNL_NEW(task->arena, nnl_indirect_mrac, 1);
    builder self = {given, task, .law = law, .caution = isnan(given->caution) ? 1 : given->caution};
    NNL_TRY(nnl_design_model(task, given->model, &self.model, err));
    const nnl_state_space *net = &self.model->member.net;
    NNL_TRY(nnl_student_new(task, net->advance.n_in + NNL_SETPOINT_FEATURES * layout->n_outputs,
                            given->hidden, layout->n_inputs, &self.student, err));
    self.untrained = NNL_COPY(task->arena, double, self.student.weights, self.student.n_weights);
    self.lag = isnan(given->lag) ? self.model->pace.time : given->lag / task->rig->sample_time;
    nnl_design_predictor(task, self.model, &law->predictor);
    law->guide = nnl_design_guide(task, 0);
    law->net = self.student.net;
    law->weights = self.student.weights;
    law->magnification = fmax(1, nnl_model_settling(task->rig) / 8);
    law->small_errors =
        nnl_matrix_scaled(SMALL_ERROR,
                          (nnl_matrix){1, layout->n_outputs, (double *)self.model->pace.spans},
                          task->arena)
            .values;
    task->made->law = &nnl_indirect_mrac_law;
    task->made->constants = law;
    set_lag(&self);
    nnl_design_scales(task, "model", net->weights, nnl_state_space_size(net));
    NNL_TRY(choose(&self,
                   nnl_design_trains(task, "weights", self.student.weights, self.student.n_weights),
                   err));
    for (size_t o = 0; o < layout->n_outputs; o++) {
        nnl_design_signal(task, nnl_design_name_for(task, "trim", o),
                          nnl_layout_output(layout, o)->unit);
    }
    return NNL_OK;
}

const nnl_controller_type nnl_controller_indirect_mrac = {
    .info = {"indirect_mrac",
             "A network trained through an identified model to follow the reference model", params,
             sizeof(settings)},
    .design = design,
};
