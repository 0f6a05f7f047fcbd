#include "controllers/inverse/inverse.h"

#include "controllers/model/model.h"
#include "core/text.h"

enum { LOCAL_UNITS = 7, MOST_NA = 4, MOST_DELAY_STRIDES = 6, MOST_LESSONS = 3000, LAPS = 5 };

static constexpr double LEAST_SLOPE = 0.1; /* of the linear inverse's */

static constexpr double LEAST_NOISE = 2e-4; /* scaled */

static void choose_shape(const nnl_inverse_design *self) {
    const double delay = nnl_longest_dead_time(self->task->rig);
    const double stride =
        fmax(self->horizon < 4.5 ? 1 : round(self->horizon / 3), ceil(delay / MOST_DELAY_STRIDES));
    const size_t late = (size_t)ceil(delay / stride - 1e-9);
    const size_t ahead = (size_t)nnl_clamp(round(self->horizon / stride), 1, 4);
    const size_t order = self->audition.outline.n_states;
    const size_t na = order < MOST_NA ? order : MOST_NA;
    const size_t unfelt = (size_t)floor(delay / stride + 1e-9);
    self->law->shape = (nnl_inverse_shape){(size_t)stride, ahead + late, na, na - 1 + late,
                                           ahead + late - unfelt - 1};
}

nnl_dataset nnl_inverse_lessons(const nnl_inverse_design *self, nnl_arena *arena) {
    const nnl_inverse *law = self->law;
    const nnl_inverse_shape *shape = &law->shape;
    const nnl_dataset *records = &self->records;
    const size_t strides = shape->horizon + (shape->na > shape->nb ? shape->na : shape->nb);
    const size_t skip = records->rows / MOST_LESSONS + 1;
    nnl_dataset all = nnl_dataset_new(MOST_LESSONS + records->n_stretches,
                                      nnl_inverse_terms(shape) - 1, 1, arena);
    size_t count = 0;
    for (const nnl_stretch *record = records->stretches;
         record < records->stretches + records->n_stretches; record++) {
        for (size_t row = record->first + strides * shape->stride;
             row < record->first + record->count; row += skip, count++) {
            double y[NNL_INVERSE_MOST_PAST] = {};
            double u[NNL_INVERSE_MOST_PAST] = {};
            double z[NNL_INVERSE_MOST_TERMS];
            for (size_t age = 0; age < strides * shape->stride; age++) {
                y[age / shape->stride] = nnl_channel_scale(
                    &law->output, records->targets[0][row - age / shape->stride * shape->stride]);
                u[age / shape->stride] +=
                    nnl_channel_scale(&law->input, records->inputs[0][row - age - 1]) /
                    (double)shape->stride;
            }
            all.targets[0][count] = nnl_inverse_lesson(shape, y, u, z);
            for (size_t i = 0; i < all.n_inputs; i++) {
                all.inputs[i][count] = z[i];
            }
        }
    }
    return nnl_dataset_rows(&all, 0, count, arena);
}

double *nnl_inverse_set_rules(const nnl_inverse_design *self, const size_t *counts,
                              nnl_fuzzy_shape shape) {
    nnl_arena *arena = self->task->arena;
    nnl_inverse *law = self->law;
    const size_t firsts[] = {0, counts[0], counts[0] + counts[1]};
    const size_t n_rules = counts[0] * counts[1];
    size_t *premises = NNL_NEW(arena, size_t, NNL_INVERSE_PREMISES *n_rules);
    for (size_t rule = 0; rule < n_rules; rule++) {
        premises[NNL_INVERSE_PREMISES * rule] = rule % counts[0];
        premises[NNL_INVERSE_PREMISES * rule + 1] = counts[0] + rule / counts[0];
    }
    law->rules = (nnl_fuzzy){NNL_INVERSE_PREMISES,
                             0,
                             n_rules,
                             shape,
                             NNL_COPY(arena, size_t, firsts, NNL_COUNT(firsts)),
                             premises};
    law->rls = (nnl_rls){(1 + n_rules) * nnl_inverse_terms(&law->shape), self->doubt, 1};
    double *start = NNL_NEW(arena, double, law->rls.size);
    law->start = start;
    self->task->made->memory_size = nnl_inverse_memory_size(law);
    return start;
}

static void fit_linear_inverse(const nnl_inverse_design *self, double *weights) {
    nnl_arena *arena = nnl_arena_within(self->task->arena);
    nnl_inverse *law = self->law;
    const nnl_dataset lessons = nnl_inverse_lessons(self, arena);
    const size_t n = lessons.n_inputs + 1;
    const nnl_matrix terms = nnl_matrix_new(lessons.rows, n, arena);
    for (size_t row = 0; row < lessons.rows; row++) {
        nnl_dataset_input_row(&lessons, row, nnl_row(terms, row));
        nnl_row(terms, row)[n - 1] = 1;
    }
    if (lessons.rows > n) {
        nnl_put(weights,
                nnl_matrix_regress(terms, (nnl_matrix){lessons.rows, 1, lessons.targets[0]}, arena)
                    .values,
                n);
    }
    law->least_slope = LEAST_SLOPE * weights[0];
    law->input_noise = law->output_noise * sqrt(2 * nnl_dot(1 + law->shape.na, weights, weights));
    nnl_arena_free(arena);
}

static void build(void *context) {
    const nnl_inverse_design *self = context;
    double *memberships = NNL_NEW(self->task->arena, double, (size_t)2 * (1 + LOCAL_UNITS));
    memberships[NNL_FUZZY_WIDTH] = 1;
    for (size_t j = 0; j < LOCAL_UNITS; j++) {
        const double spacing = 2.0 / (LOCAL_UNITS - 1);
        memberships[2 * (1 + j) + NNL_FUZZY_CENTRE] = -1 + spacing * (double)j;
        memberships[2 * (1 + j) + NNL_FUZZY_WIDTH] = spacing;
    }
    choose_shape(self);
    self->law->memberships = memberships;
    fit_linear_inverse(
        self, nnl_inverse_set_rules(self, (const size_t[]){1, LOCAL_UNITS}, NNL_FUZZY_GAUSSIAN));
}

nnl_status nnl_inverse_begin(const nnl_design *task, double horizon, nnl_inverse_design *self,
                             nnl_error *err) {
    nnl_inverse *law = NNL_NEW(task->arena, nnl_inverse, 1);
    nnl_samples samples;
    *self = (nnl_inverse_design){.task = task, .law = law, .horizon = horizon, .doubt = 30};
    NNL_TRY(
        nnl_design_needs_one_loop(task, "nn_str or nn_mpc, or one for each loop as parts", err));
    NNL_TRY(nnl_audition_prepare(task, &self->audition, err));
    NNL_TRY(nnl_design_records(task, &samples, err));
    self->records = samples.data;
    const nnl_scaling inputs =
        nnl_scaling_fit(samples.data.inputs, 1, &samples.data, NNL_STANDARDISED, task->arena);
    const double noise = nnl_sensor_deviation(&task->rig->sensors[task->layout->outputs[0]]);
    const double time = self->audition.outline.pace.time;
    law->input = (nnl_channel){.centre = inputs.centres[0], .spread = 2 * inputs.spreads[0]};
    law->output = nnl_design_output_channel(task, 0);
    law->output_noise = fmax(noise / law->output.spread, LEAST_NOISE);
    law->guide = nnl_design_guide(task, 0);
    law->locality = 1;
    task->made->law = &nnl_inverse_law;
    task->made->constants = law;
    self->audition.laps = LAPS;
    if (isnan(horizon)) {
        self->horizon = time;
        nnl_audition_turn(&self->audition,
                          (nnl_dial){&self->horizon, {1, 20 * time}, 1.45, build, self});
    }
    return nnl_audition_turn(&self->audition,
                             (nnl_dial){&self->doubt, {0.3, 3000}, 10, build, self}) <
                   self->audition.pass_mark
               ? NNL_OK
               : NNL_FAIL(
                     err, task->node->at,
                     "every inverse that %s tried lost the nominal plant; use nn_mpc or nn_mrac",
                     task->made->type->info.name);
}

void nnl_inverse_finish(const nnl_inverse_design *self) {
    const nnl_design *task = self->task;
    const nnl_inverse *law = self->law;
    const nnl_inverse_shape *shape = &law->shape;
    const size_t at = offsetof(nnl_inverse_memory, weights);
    const double scales[] = {law->input.centre, law->input.spread, (double)shape->stride,
                             (double)shape->horizon};
    nnl_design_scales(task, "input_scale_and_horizon", scales, NNL_COUNT(scales));
    nnl_design_learns(task, (nnl_learned){.name = "weights", .offset = at, .count = law->rls.size});
    nnl_design_signal(task, "inverse_error", task->layout->inputs[0].unit);
    nnl_design_note(task, nnl_format(task->arena,
                                     "an inverse over %zu samples, from an experiment on the "
                                     "nominal plant; it acts every %zu",
                                     shape->horizon * shape->stride, shape->stride));
}
