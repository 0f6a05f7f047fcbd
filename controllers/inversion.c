/* nn_imc and narma_l2: see controllers/step/inversion.h for their law. */
#include "controllers/step/inversion.h"
#include "controllers/audition.h"
#include "controllers/model/model.h"
#include "core/text.h"

enum { LONGEST_HORIZON = 2000, LONGEST_TRIED = 200, NEWTON_STEPS = 3 };

static constexpr double LEAST_GAIN = 0.03; /* of the gain in the middle of the model's range */
static constexpr double STIFFNESS = 1e9;   /* of an input's bound, against its floor */

typedef struct {
    const char *model;
    size_t horizon;
    double lag;
} settings;

static const nnl_param params[] = {
    NNL_MODEL_PARAM(settings),
    NNL_WHOLE(settings, horizon, NNL_AUTO, 1, LONGEST_HORIZON,
              "Samples after the dead time in which to reach the set point; default: by rehearsal"),
    NNL_LAG_PARAM(settings),
    {0},
};

typedef struct {
    const nnl_design *task;
    const nnl_plant_model *model;
    nnl_inversion *law;
    double horizon, lag; /* in samples */
} builder;

/* The outputs' answer to a step of each input, so many samples on. */
static nnl_matrix step_response(const nnl_linear *system, size_t samples, nnl_arena *arena) {
    nnl_matrix states = system->b;
    for (size_t k = 1; k < samples; k++) {
        states = nnl_matrix_sum(system->b, 1, nnl_matrix_product(system->a, states, arena), arena);
    }
    return nnl_matrix_product(system->c, states, arena);
}

static void build(void *context) {
    static const size_t one_knot[] = {0};
    const builder *self = context;
    const nnl_design *task = self->task;
    nnl_inversion *law = self->law;
    const size_t m = task->layout->n_inputs;
    const size_t p = task->layout->n_outputs;
    const size_t horizon = (size_t)round(self->horizon);
    nnl_predictor_set_lag(&law->predictor, self->model,
                          law->predictor.is_parallel ? INFINITY : self->lag, task->arena);
    if (law->predictor.is_parallel) {
        law->predictor.smoothing = 1 / fmax(self->lag, 1);
    }
    law->form = (nnl_plan_form){1, one_knot, horizon + law->predictor.longest_delay, p};
    const nnl_matrix gain = step_response(&self->model->linear, horizon, task->arena);
    const nnl_matrix table = nnl_matrix_new(4, m, task->arena);
    for (size_t i = 0; i < m; i++) {
        double square = 1e-12;
        for (size_t o = 0; o < p; o++) {
            square += law->weights[o] * pow(nnl_row(gain, o)[i], 2);
        }
        nnl_row(table, 0)[i] =
            nnl_channel_scale(&law->predictor.inputs[i], task->rig->actuators[i].min);
        nnl_row(table, 1)[i] =
            nnl_channel_scale(&law->predictor.inputs[i], task->rig->actuators[i].max);
        nnl_row(table, 3)[i] = LEAST_GAIN * LEAST_GAIN * square;
        nnl_row(table, 2)[i] = STIFFNESS * nnl_row(table, 3)[i];
    }
    law->problem = (nnl_hinged){m,
                                nnl_forecast_width(&law->predictor, &law->form),
                                m,
                                nnl_row(table, 0),
                                nnl_row(table, 1),
                                nnl_row(table, 2)};
    law->floors = nnl_row(table, 3);
    task->made->memory_size = nnl_inversion_reals(law) * sizeof(nnl_real);
}

static nnl_status rehearse(builder *self, const settings *given, nnl_error *err) {
    const double time = self->model->pace.time;
    const nnl_dial horizon = {
        &self->horizon, {1, fmin(30 * time, LONGEST_TRIED)}, 1.4, build, self};
    nnl_audition audition;
    NNL_TRY(nnl_audition_prepare(self->task, &audition, err));
    double cost = given->horizon ? 0 : nnl_audition_turn(&audition, horizon);
    if (isnan(given->lag)) {
        nnl_audition_turn(&audition, (nnl_dial){&self->lag, {1, 30 * time}, 2, build, self});
        cost = given->horizon ? 0 : nnl_audition_turn(&audition, horizon);
    }
    return cost < audition.pass_mark
               ? NNL_OK
               : NNL_FAIL(err, self->task->node->at,
                          "%s could not steer the nominal plant with any horizon, as happens with "
                          "an unstable zero or a sharp resonance; use nn_mpc",
                          self->task->made->type->info.name);
}

static nnl_status design(const settings *given, const nnl_design *task, bool is_parallel,
                         nnl_error *err) {
    nnl_inversion *law = NNL_NEW(task->arena, nnl_inversion, 1);
    builder self = {.task = task, .law = law};
    NNL_TRY(nnl_design_model(task, given->model, &self.model, err));
    if (is_parallel && !self.model->is_stable) {
        return NNL_FAIL(err, nnl_node_where(task->node, "model"),
                        "nn_imc runs its model in open loop, and this one is unstable or "
                        "integrates; use nn_mpc or narma_l2");
    }
    double *weights = NNL_NEW(task->arena, double, task->layout->n_outputs);
    for (size_t o = 0; o < task->layout->n_outputs; o++) {
        weights[o] = pow(self.model->pace.spans[o], -2);
    }
    nnl_design_predictor(task, self.model, &law->predictor);
    law->predictor.is_parallel = is_parallel;
    law->guide = nnl_design_guide(task, 0);
    law->weights = weights;
    law->iterations = is_parallel ? NEWTON_STEPS : 1;
    self.horizon =
        given->horizon ? (double)given->horizon : fmin(self.model->pace.time, LONGEST_TRIED);
    self.lag = isnan(given->lag) ? self.model->pace.time : given->lag / task->rig->sample_time;
    task->made->law = &nnl_inversion_law;
    task->made->constants = law;
    build(&self);
    if (!given->horizon || isnan(given->lag)) {
        NNL_TRY(rehearse(&self, given, err));
    }
    for (size_t i = 0; i < task->layout->n_inputs; i++) {
        nnl_design_signal(task, nnl_format(task->arena, "%s_gain", task->layout->inputs[i].name),
                          nullptr);
    }
    nnl_design_offer_number(task, "horizon", round(self.horizon));
    nnl_design_offer_number(task, "lag", self.lag * task->rig->sample_time);
    nnl_design_note(
        task, nnl_format(task->arena, "horizon %.0f, lag %.3g%s", round(self.horizon),
                         self.lag * task->rig->sample_time,
                         is_parallel ? "" : "; f and g are that model's expansion in the input"));
    return NNL_OK;
}

static nnl_status design_imc(const void *config, const nnl_design *task, nnl_error *err) {
    return design(config, task, true, err);
}

static nnl_status design_narma_l2(const void *config, const nnl_design *task, nnl_error *err) {
    return design(config, task, false, err);
}

const nnl_controller_type nnl_controller_nn_imc = {
    .info = {"nn_imc", "Internal model control: inverts a model that runs beside a stable plant",
             params, sizeof(settings)},
    .design = design_imc,
};

const nnl_controller_type nnl_controller_narma_l2 = {
    .info = {"narma_l2", "Feedback linearisation: solves an identified y = f + g u for the input",
             params, sizeof(settings)},
    .design = design_narma_l2,
};
