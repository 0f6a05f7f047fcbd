/* The plant's slopes give the model its states and first weights; the records give the rest. */
#include "controllers/model/sources.h"
#include "core/text.h"
#include "nn/dynamic/identify.h"
#include "nn/dynamic/state_space/learner.h"

enum {
    MOST_ORDER = 20,
    LINEAR_STEPS = 6,
    BRIEF_STEPS = 15,
    LAST_STEPS = 45,
    FEWEST_UNITS = 8,
    MOST_UNITS = 16,
    WIDENINGS = 2,
    OUTPUT_UNITS = 4
};

static constexpr double WORK = 0.25;        /* roughly in seconds, but counted in arithmetic */
static constexpr double GOOD_ENOUGH = 1e-4; /* a loss: an error of 1% */
static constexpr double WORTHWHILE = 0.8;   /* of the linear model's loss */

/* A linear system about a point, with the usual size of each state's moves. */
typedef struct {
    nnl_linear system;
    double *home, *centres, *spreads;
} guess;

/* Adds a state that holds the last sample's  from_states x + from_inputs u. */
static size_t add_memory(guess *self, const double *from_states, const double *from_inputs,
                         const nnl_scaling *like, size_t column, double home, nnl_arena *arena) {
    const nnl_linear old = self->system;
    const size_t n = old.a.rows;
    self->system.a = nnl_matrix_new(n + 1, n + 1, arena);
    self->system.b = nnl_matrix_new(n + 1, old.b.columns, arena);
    self->system.c = nnl_matrix_new(old.c.rows, n + 1, arena);
    nnl_matrix_place(self->system.a, 0, 0, old.a);
    nnl_matrix_place(self->system.b, 0, 0, old.b);
    nnl_matrix_place(self->system.c, 0, 0, old.c);
    for (size_t j = 0; from_states && j < n; j++) {
        nnl_row(self->system.a, n)[j] = from_states[j];
    }
    for (size_t j = 0; from_inputs && j < old.b.columns; j++) {
        nnl_row(self->system.b, n)[j] = from_inputs[j];
    }
    self->home[n] = home;
    self->centres[n] = like->centres[column];
    self->spreads[n] = like->spreads[column];
    return n;
}

/* A part of a sample of dead time, and an output that the input moves at once, both need the last
 * input as a state. */
static void remember_input(guess *self, const nnl_model_experiment *experiment,
                           const nnl_scaling *inputs, size_t input, nnl_arena *arena) {
    const double late = experiment->rig.actuators[input].delay / experiment->rig.sample_time;
    const nnl_matrix d = self->system.d;
    if (late < 1e-6 && nnl_matrix_size(nnl_matrix_block(d, 0, input, d.rows, 1, arena)) == 0) {
        return;
    }
    const size_t added =
        add_memory(self, nullptr, nnl_row(nnl_matrix_identity(d.columns, arena), input), inputs,
                   input, experiment->outline.home.inputs[input], arena);
    for (size_t i = 0; i < added; i++) {
        nnl_row(self->system.a, i)[added] = late * nnl_row(self->system.b, i)[input];
        nnl_row(self->system.b, i)[input] *= 1 - late;
    }
    for (size_t i = 0; i < d.rows; i++) {
        nnl_row(self->system.c, i)[added] = nnl_row(d, i)[input];
    }
}

/* Each sample of a sensor's own dead time is a state. */
static void delay_signal(guess *self, const nnl_model_experiment *experiment,
                         const nnl_scaling *measured, size_t index, nnl_arena *arena) {
    const size_t signal = experiment->outline.signals[index];
    const double late = experiment->rig.sensors[signal].delay / experiment->rig.sample_time;
    for (size_t k = 0; (double)k + 1e-6 < late && self->system.a.rows <= MOST_ORDER; k++) {
        const double share = nnl_min(late - (double)k, 1);
        const size_t added = add_memory(self, nnl_row(self->system.c, index), nullptr, measured,
                                        index, experiment->outline.home.signals[signal], arena);
        for (size_t j = 0; j < added; j++) {
            nnl_row(self->system.c, index)[j] *= 1 - share;
        }
        nnl_row(self->system.c, index)[added] = share;
    }
}

static guess first_guess(const nnl_model_experiment *experiment, const nnl_plant_model *model,
                         nnl_arena *arena) {
    const nnl_outline *outline = &experiment->outline;
    const size_t room = outline->n_states + model->inputs.count + MOST_ORDER + 1;
    guess self = {outline->system, NNL_NEW(arena, double, room), NNL_NEW(arena, double, room),
                  NNL_NEW(arena, double, room)};
    for (size_t i = 0; i < outline->n_states; i++) {
        self.home[i] = outline->home.signals[outline->states[i]];
        self.centres[i] = experiment->states.centres[i];
        self.spreads[i] = experiment->states.spreads[i];
    }
    for (size_t i = 0; i < model->inputs.count; i++) {
        remember_input(&self, experiment, &model->inputs, i, arena);
    }
    for (size_t i = 0; i < model->measured.count; i++) {
        delay_signal(&self, experiment, &model->measured, i, arena);
    }
    return self;
}

static nnl_matrix rescaled(nnl_matrix slopes, const double *rows, const double *columns,
                           nnl_arena *arena) {
    const nnl_matrix result = nnl_matrix_scaled(1, slopes, arena);
    for (size_t i = 0; i < result.rows * result.columns; i++) {
        result.values[i] *= columns[i % result.columns] / rows[i / result.columns];
    }
    return result;
}

/* Sets a linear map's biases so that it takes `z` to `results`. */
static void anchor(nnl_map map, double *weights, const double *z, const double *results) {
    for (size_t i = 0; i < map.n_out; i++) {
        double *row = weights + i * nnl_map_values(map);
        row[map.n_in] = results[i] - nnl_dot(map.n_in, row, z);
    }
}

static nnl_learner first_learner(const guess *from, const nnl_outline *outline,
                                 const nnl_plant_model *model, nnl_arena *arena) {
    const size_t n = from->system.a.rows;
    const size_t m = model->inputs.count;
    const nnl_linear scaled = {
        .a = rescaled(from->system.a, from->spreads, from->spreads, arena),
        .b = rescaled(from->system.b, from->spreads, model->inputs.spreads, arena),
        .c = rescaled(from->system.c, model->measured.spreads, from->spreads, arena)};
    nnl_learner self = nnl_learner_new(&scaled, NNL_NEW(arena, size_t, m), false, arena);
    double *z = NNL_NEW(arena, double, n + m);
    double *y = NNL_NEW(arena, double, outline->n_signals);
    for (size_t i = 0; i < n; i++) {
        z[i] = (from->home[i] - from->centres[i]) / from->spreads[i];
    }
    nnl_scaling_apply(&model->inputs, outline->home.inputs, z + n);
    for (size_t i = 0; i < outline->n_signals; i++) {
        y[i] = (outline->home.signals[outline->signals[i]] - model->measured.centres[i]) /
               model->measured.spreads[i];
    }
    anchor(self.member.net.advance, self.weights, z, z);
    anchor(self.member.net.output, self.weights + nnl_map_size(self.member.net.advance), z, y);
    self.penalty = 1;
    self.settling.process = -1;
    return self;
}

/* Runs last as long as a forecast may, but an unstable mode may grow only some tenfold. */
static nnl_segments cut_runs(const nnl_dataset *records, const nnl_outline *outline, size_t order,
                             double share, nnl_arena *arena) {
    const double time = outline->pace.time;
    const double followed = outline->radius > 1 ? 2.3 / log(outline->radius) : INFINITY;
    const double length = nnl_clamp(share * nnl_min(nnl_max(8 * time, 40), followed), 4, 1000);
    const double warmup = nnl_clamp(order > outline->n_signals ? 2 * time : time / 2, 8, 100);
    return nnl_segments_cut(records,
                            (size_t)nnl_min(warmup, (double)nnl_dataset_longest(records) / 2),
                            (size_t)length, arena);
}

static void teach(nnl_learner *learner, const nnl_segments *cut, size_t steps, double work,
                  nnl_arena *arena) {
    nnl_arena *brief = nnl_arena_within(arena);
    learner->rows = 0;
    nnl_learner_train(learner, (nnl_lesson){cut, steps, learner->work + work, 1, nullptr}, brief);
    nnl_arena_free(brief);
}

/* The loss that the sensors' noise alone would give. */
static double noise_floor(const nnl_rig *rig, const nnl_plant_model *model) {
    double sum = 0;
    for (size_t i = 0; i < model->measured.count; i++) {
        const nnl_sensor *sensor = &rig->sensors[model->signals[i]];
        sum += pow(nnl_sensor_deviation(sensor) / model->measured.spreads[i], 2);
    }
    return sum / (double)model->measured.count;
}

static nnl_learner train(nnl_learner linear, const nnl_model_experiment *experiment,
                         const nnl_dataset *records, double floor, nnl_rng rng, nnl_arena *arena) {
    const nnl_outline *outline = &experiment->outline;
    const nnl_layout *layout = experiment->rig.plant->layout;
    const size_t order = nnl_member_order(&linear.member);
    const nnl_segments brief = cut_runs(records, outline, order, 0.2, arena);
    const nnl_segments whole = cut_runs(records, outline, order, 1, arena);
    teach(&linear, &whole, LINEAR_STEPS, WORK / 8, arena);
    if (WORTHWHILE * linear.loss < floor + 1e-9) {
        return linear;
    }
    nnl_new_units more = {
        (size_t)nnl_clamp(2.0 * (double)(order + layout->n_inputs) + 2, FEWEST_UNITS, MOST_UNITS),
        0, 0.8};
    for (size_t o = 0; o < layout->n_outputs; o++) {
        more.output_units =
            layout->outputs[o] >= layout->n_states ? OUTPUT_UNITS : more.output_units;
    }
    nnl_learner neural = nnl_learner_widen(&linear, more, &rng, arena);
    teach(&neural, &brief, BRIEF_STEPS, WORK / 3, arena);
    teach(&neural, &whole, LAST_STEPS, WORK, arena);
    for (size_t round = 0; round < WIDENINGS && neural.loss > 2 * floor + GOOD_ENOUGH; round++) {
        nnl_learner wider = nnl_learner_widen(&neural, more, &rng, arena);
        teach(&wider, &brief, BRIEF_STEPS, WORK / 2, arena);
        teach(&wider, &whole, LAST_STEPS, 1.5 * WORK, arena);
        if (!(wider.loss < WORTHWHILE * neural.loss)) {
            break;
        }
        neural = wider;
    }
    return neural.loss < WORTHWHILE * linear.loss ? neural : linear;
}

nnl_status nnl_plant_model_fit(const nnl_design *task, const nnl_model_experiment *experiment,
                               nnl_rng rng, nnl_plant_model *model, nnl_error *err) {
    nnl_arena *arena = task->arena;
    const nnl_dataset *data = &experiment->records;
    const nnl_dynamic blank = {
        .inputs = nnl_scaling_fit(data->inputs, data->n_inputs, data, NNL_STANDARDISED, arena),
        .outputs = nnl_scaling_fit(data->targets, data->n_targets, data, NNL_STANDARDISED, arena)};
    *model = (nnl_plant_model){
        .inputs = blank.inputs, .measured = blank.outputs, .signals = experiment->outline.signals};
    const guess first = first_guess(experiment, model, arena);
    if (first.system.a.rows <= MOST_ORDER) {
        const nnl_dataset records = nnl_dynamic_records(&blank, data, 0, arena);
        nnl_learner best = train(first_learner(&first, &experiment->outline, model, arena),
                                 experiment, &records, noise_floor(task->rig, model), rng, arena);
        if (isfinite(best.loss)) {
            nnl_learner_tune_tracking(&best, &records, arena);
            model->member = best.member;
            model->member.delays = experiment->delays;
            model->origin = nnl_format(
                arena,
                "identified on %zu samples of the nominal plant, from its slopes, to an error of "
                "%.2g%%",
                nnl_dataset_scored_rows(data), 100 * sqrt(best.loss));
            return NNL_OK;
        }
    }
    const nnl_samples samples = nnl_model_experiment_samples(experiment, arena);
    NNL_TRY(nnl_plant_model_search(task, &samples, model, err));
    model->origin = nnl_format(arena, "identified on %zu samples of the nominal plant",
                               nnl_dataset_scored_rows(data));
    return NNL_OK;
}

nnl_status nnl_plant_model_search(const nnl_design *task, const nnl_samples *records,
                                  nnl_plant_model *model, nnl_error *err) {
    nnl_identify_settings settings = nnl_identify_defaults(task->arena);
    nnl_identified found;
    settings.effort = NNL_EFFORT_QUICK;
    settings.at = task->node->at;
    NNL_TRY(nnl_identify(&settings, records, &found, task->arena, err));
    return nnl_plant_model_convert(task, &found.model, model, err);
}
