#include "sim/identify/generate.h"

#include "core/system/excitation.h"
#include "core/text.h"
#include "sim/identify/excited.h"
#include "sim/loop/block.h"
#include "sim/report/cell.h"
#include "sim/run/run.h"
#include "sim/signals/player.h"

enum { MOST_HALVINGS = 8 };

static constexpr double MOST_CELLS = 1e8;
#define HOLD_IT "close the loop with a controller that holds it, as in controller: lqr"

typedef struct {
    const nnl_node *plant, *sample_time, *duration, *seed, *excitation, *controller, *reference,
        *reference_model, *actuator, *sensor, *disturbance, *events, *limits, *solver, *tolerance;
} keys;

#define AS_IN_SCENARIO(key) NNL_NODE(keys, key, 0, "As in a scenario")

const nnl_param nnl_experiment_params[] = {
    NNL_NODE(keys, plant, NNL_REQUIRED, "What is excited, as in a scenario"),
    NNL_NODE(keys, sample_time, NNL_REQUIRED, "Between the rows of the log"),
    NNL_NODE(keys, duration, 0, "Default: from the plant's time constants"),
    NNL_NODE(keys, seed, 0, "Default: the experiment's place in the study, from 1"),
    NNL_NODE(keys, excitation, 0,
             "A signal for the inputs, or a map by input; added to a controller's command. "
             "Default: random steps, from the plant's scales"),
    NNL_NODE(keys, controller, 0, "Closes the loop, as in {type: pid, kp: 1}"),
    AS_IN_SCENARIO(reference),
    AS_IN_SCENARIO(reference_model),
    AS_IN_SCENARIO(actuator),
    AS_IN_SCENARIO(sensor),
    AS_IN_SCENARIO(disturbance),
    AS_IN_SCENARIO(events),
    AS_IN_SCENARIO(limits),
    AS_IN_SCENARIO(solver),
    AS_IN_SCENARIO(tolerance),
    {0},
};

typedef struct {
    const nnl_node *node;
    keys given;
    nnl_scenario scenario;
    nnl_excitation design;
    nnl_matrix signal; /* a row for each input */
    bool *is_designed; /* for each input */
    size_t *logged;    /* signals */
    size_t n_logged, row;
    nnl_table table;
    nnl_arena *arena;
} experiment;

bool nnl_is_experiment(const nnl_node *node) {
    return nnl_node_get(node, "plant") != nullptr;
}

static const nnl_node *number_node(const experiment *self, double value) {
    return nnl_node_number(value, self->node->at, self->arena);
}

typedef struct {
    const char *path;
    const nnl_node *value; /* or nullptr */
} setting;

static nnl_status set_all(const nnl_node **root, const setting *settings, size_t count,
                          nnl_arena *arena, nnl_error *err) {
    for (size_t i = 0; i < count; i++) {
        if (settings[i].value) {
            NNL_TRY(nnl_node_set(root, settings[i].path, settings[i].value, arena, err));
        }
    }
    return NNL_OK;
}

static nnl_range overlap(nnl_range a, nnl_range b) {
    const nnl_range both = {fmax(a.low, b.low), fmin(a.high, b.high)};
    return both.low <= both.high ? both : a;
}

static nnl_excitation design_excitation(const experiment *self) {
    const nnl_scenario *scenario = &self->scenario;
    const nnl_plant *plant = &scenario->plant;
    nnl_range *inputs = NNL_NEW(self->arena, nnl_range, plant->layout.n_inputs);
    nnl_excitation_task task = {
        .plant = &scenario->nominal,
        .sample_time = scenario->clock.period,
        .inputs = inputs,
        .limits = scenario->limits,
        .is_added = self->given.controller != nullptr,
    };
    for (size_t i = 0; i < plant->layout.n_inputs; i++) {
        const nnl_actuator *actuator = &scenario->actuators[i];
        const size_t row = plant->layout.n_signals + i;
        inputs[i] = overlap((nnl_range){actuator->min, actuator->max}, scenario->limits[row]);
        inputs[i] = plant->origin ? overlap(inputs[i], plant->origin->ranges[row]) : inputs[i];
        task.delay = fmax(task.delay, actuator->delay);
    }
    return nnl_excitation_design(&task, self->arena);
}

/* Signals depend on the duration, which depends on the plant, so that is first read alone. */
static nnl_status read_scenario(experiment *self, size_t number, nnl_error *err) {
    const keys *given = &self->given;
    nnl_arena *arena = self->arena;
    const nnl_node *root =
        NNL_COPY(arena, nnl_node, (&(nnl_node){.kind = NNL_MAP, .at = self->node->at}), 1);
    const setting first[] = {
        {"plant", given->plant},
        {"sample_time", given->sample_time},
        {"duration", given->sample_time},
        {"actuator", given->actuator},
        {"limits", given->limits},
        {"controllers.controller", given->controller ? given->controller : self->node},
    };
    NNL_TRY(set_all(&root, first, NNL_COUNT(first), arena, err));
    NNL_TRY(nnl_scenario_read(root, &self->scenario, arena, err));
    self->design = design_excitation(self);

    const double duration = nnl_clock_time(&self->scenario.clock, self->design.rows - 1);
    const setting rest[] = {
        {"duration", given->duration ? given->duration : number_node(self, duration)},
        {"seed", given->seed ? given->seed : number_node(self, (double)number)},
        {"reference", given->reference},
        {"reference_model", given->reference_model},
        {"sensor", given->sensor},
        {"disturbance", given->disturbance},
        {"events", given->events},
        {"solver", given->solver},
        {"tolerance", given->tolerance},
    };
    NNL_TRY(set_all(&root, rest, NNL_COUNT(rest), arena, err));
    NNL_TRY(nnl_scenario_read(root, &self->scenario, arena, err));
    return given->controller ? nnl_scenario_design(&self->scenario, arena, err) : NNL_OK;
}

static nnl_status choose_logged(experiment *self, nnl_error *err) {
    const nnl_layout *layout = &self->scenario.plant.layout;
    const nnl_node *listed = nnl_node_get(self->given.sensor, "measured");
    self->logged = NNL_NEW(self->arena, size_t, layout->n_signals);
    for (size_t o = 0; o < layout->n_outputs; o++) {
        if (!self->scenario.sensors[layout->outputs[o]].measured) {
            return NNL_FAIL(err, nnl_node_where(self->given.sensor, "measured"),
                            "the log needs the output %s; add it to sensor.measured",
                            nnl_layout_output(layout, o)->name);
        }
        self->logged[self->n_logged++] = layout->outputs[o];
    }
    for (size_t i = 0; listed && i < layout->n_signals; i++) {
        if (self->scenario.sensors[i].measured && nnl_layout_output_of(layout, i) == NNL_NONE) {
            self->logged[self->n_logged++] = i;
        }
    }
    return NNL_OK;
}

static nnl_status start_table(experiment *self, nnl_error *err) {
    const nnl_layout *layout = &self->scenario.plant.layout;
    const size_t rows = self->scenario.clock.last + 1;
    const size_t m = layout->n_inputs;
    const size_t columns = 1 + m + self->n_logged;
    if ((double)rows * (double)columns > MOST_CELLS) {
        return NNL_FAIL(err, nnl_node_where(self->node, "duration"),
                        "%zu rows of %zu values are over the limit of %g values; shorten duration",
                        rows, columns, MOST_CELLS);
    }
    self->table = nnl_source_table(self->node->at, rows, columns, self->arena);
    for (size_t i = 0; i < columns; i++) {
        const nnl_variable_info info = i == 0   ? (nnl_variable_info){.name = "t"}
                                       : i <= m ? layout->inputs[i - 1]
                                                : layout->signals[self->logged[i - 1 - m]];
        self->table.columns[i].name = info.name;
        self->table.columns[i].unit = info.unit;
        self->table.columns[i].n_numbers = rows;
    }
    return NNL_OK;
}

static nnl_rng stream_of(const experiment *self, size_t input) {
    return nnl_run_stream(self->scenario.keys.seed, 0, NNL_STREAM_EXCITATION, input);
}

/* Fills in the signals that the user gave, and marks the inputs that need a designed one. */
static nnl_status read_excitation(experiment *self, nnl_error *err) {
    const keys *given = &self->given;
    const nnl_clock *clock = &self->scenario.clock;
    const nnl_names names = nnl_layout_input_names(&self->scenario.plant.layout);
    const nnl_node **each = nullptr;
    NNL_TRY(nnl_read_each(given->excitation, "excitation", names, &each, self->arena, err));
    self->signal = nnl_matrix_new(names.count, clock->last + 1, self->arena);
    self->is_designed = NNL_NEW(self->arena, bool, names.count);
    for (size_t i = 0; i < names.count; i++) {
        if (!each[i]) {
            self->is_designed[i] = !given->controller || (!given->excitation && !given->reference);
            continue;
        }
        const double centre = given->controller ? 0 : self->design.centres[i];
        const nnl_signal_use use = {clock, nnl_name_at(names, i), centre, true};
        nnl_signal signal = {0};
        NNL_TRY(nnl_signal_read(each[i], use, &signal, self->arena, err));
        nnl_player player = nnl_player_new(&signal, stream_of(self, i), self->arena);
        for (size_t row = 0; row <= clock->last; row++) {
            nnl_row(self->signal, i)[row] =
                nnl_player_sample(&player, nnl_clock_time(clock, row), clock->slack);
        }
        if (!nnl_all_finite(clock->last + 1, nnl_row(self->signal, i))) {
            return NNL_FAIL(err, each[i]->at, "the excitation of %s is not always a finite number",
                            use.name);
        }
    }
    return NNL_OK;
}

static void log_row(void *context, const nnl_row_values *row) {
    experiment *self = context;
    const nnl_layout *layout = &self->scenario.plant.layout;
    const nnl_column *column = self->table.columns;
    (column++)->values[self->row] = row->t;
    for (size_t i = 0; i < layout->n_inputs; i++) {
        (column++)->values[self->row] = row->values[layout->n_signals + i];
    }
    for (size_t i = 0; i < self->n_logged; i++) {
        (column++)->values[self->row] = row->measured[self->logged[i]];
    }
    self->row++;
}

static nnl_outcome run_once(experiment *self, double strength) {
    const nnl_scenario *scenario = &self->scenario;
    for (size_t i = 0; i < self->signal.rows; i++) {
        if (self->is_designed[i]) {
            nnl_excitation_draw(&self->design, i, strength, stream_of(self, i),
                                self->signal.columns, nnl_row(self->signal, i));
        }
    }
    const nnl_controller controller =
        nnl_excited_controller(self->given.controller ? &scenario->contenders[0].design : nullptr,
                               self->signal, scenario->clock.period, self->arena);
    const nnl_run run = {scenario,
                         &controller,
                         scenario->plant.values,
                         scenario->initial,
                         scenario->nominal.operating_point.inputs,
                         .number = 0};
    nnl_outcome outcome;
    self->row = 0;
    nnl_loop_run(&run, 1, &(nnl_observer){0, log_row, self}, &outcome, self->arena);
    return outcome;
}

/* An unstable plant may settle into a limit cycle, which is worth logging. This one has not. */
static bool runs_away(const experiment *self) {
    const size_t rows = self->table.n_rows;
    for (size_t i = self->table.n_columns - self->n_logged; i < self->table.n_columns; i++) {
        const nnl_range early = nnl_range_of(self->table.columns[i].values, rows / 2 + 1);
        const nnl_range all = nnl_range_of(self->table.columns[i].values, rows);
        if (all.high - all.low > 10 * (early.high - early.low)) {
            return true;
        }
    }
    return false;
}

static nnl_status run(experiment *self, nnl_error *err) {
    const bool is_loose = self->design.is_unstable && !self->given.controller;
    bool designs = false;
    for (size_t i = 0; i < self->signal.rows; i++) {
        designs |= self->is_designed[i];
    }
    nnl_outcome outcome = run_once(self, 1);
    if (is_loose && (designs || outcome.status != NNL_RUN_OK || runs_away(self))) {
        return NNL_FAIL(err, self->given.plant->at,
                        "the plant is unstable, so it runs away in open loop; " HOLD_IT);
    }
    for (int i = 1; designs && outcome.status != NNL_RUN_OK && i <= MOST_HALVINGS; i++) {
        outcome = run_once(self, ldexp(1, -i));
    }
    if (outcome.status != NNL_RUN_OK) {
        return NNL_FAIL(err, self->node->at, "the experiment stopped, as %s; %s",
                        nnl_outcome_message(&outcome, self->arena),
                        self->given.controller
                            ? "check that the controller holds the plant, or move it more gently"
                            : "give a gentler excitation, or " HOLD_IT);
    }
    return NNL_OK;
}

static const nnl_node *names_of(const experiment *self, size_t first, size_t count) {
    nnl_node *list = NNL_NEW(self->arena, nnl_node, 1);
    *list = (nnl_node){.kind = NNL_LIST, .at = self->node->at};
    for (size_t i = first; i < first + count; i++) {
        *NNL_PUSH(self->arena, nnl_entry, list->entries, list->count) = (nnl_entry){
            .at = list->at,
            .value = nnl_node_scalar(self->table.columns[i].name, list->at, self->arena),
        };
    }
    return list;
}

nnl_status nnl_generate_source(const nnl_node *node, size_t number, nnl_source *source,
                               nnl_arena *arena, nnl_error *err) {
    experiment self = {.node = node, .arena = arena};
    NNL_TRY(nnl_params_read(node, "experiment", nnl_experiment_params, &self.given, arena, err));
    if (self.given.reference && !self.given.controller) {
        return NNL_FAIL(err, self.given.reference->at,
                        "a reference needs a controller; in open loop, give it as excitation");
    }
    NNL_TRY(read_scenario(&self, number, err));
    NNL_TRY(choose_logged(&self, err));
    NNL_TRY(start_table(&self, err));
    NNL_TRY(read_excitation(&self, err));
    NNL_TRY(run(&self, err));
    const nnl_layout *layout = &self.scenario.plant.layout;
    *source = (nnl_source){
        .table = self.table,
        .name = nnl_format(arena, "experiment%zu.csv", number),
        .inputs = names_of(&self, 1, layout->n_inputs),
        .outputs = names_of(&self, 1 + layout->n_inputs, layout->n_outputs),
    };
    return NNL_OK;
}

void nnl_generated_write(const nnl_table *table, FILE *file, nnl_arena *arena) {
    const char **headings = NNL_NEW(arena, const char *, table->n_columns);
    double **columns = NNL_NEW(arena, double *, table->n_columns);
    for (size_t i = 0; i < table->n_columns; i++) {
        const nnl_column *column = &table->columns[i];
        headings[i] =
            column->unit ? nnl_format(arena, "%s [%s]", column->name, column->unit) : column->name;
        columns[i] = column->values;
    }
    nnl_csv_write(headings, columns, table->n_columns, table->n_rows, file, arena);
}
