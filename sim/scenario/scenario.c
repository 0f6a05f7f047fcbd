#include "sim/scenario/scenario.h"

#include "core/text.h"
#include "sim/identify/registry.h"
#include "sim/nominal.h"
#include "sim/scenario/sections.h"

static constexpr double MOST_SAMPLES = 1e9;

typedef nnl_scenario_keys keys;

const nnl_param nnl_scenario_params[] = {
    NNL_TEXT(keys, title, 0, "Of the report; default: the file's name"),
    NNL_NODE(keys, extends, 0,
             "A scenario to load first. Maps merge; lists and maps of another type replace"),
    NNL_REAL(keys, sample_time, NNL_REQUIRED, NNL_POSITIVE, "time",
             "Between the controller's moves"),
    NNL_REAL(keys, duration, NNL_REQUIRED, NNL_POSITIVE, "time", "Of a run"),
    NNL_WHOLE(keys, seed, 1, 0, 1e15, "Of all noise and random signals"),
    NNL_CHOICE(keys, solver, nnl_solver_names,
               "auto controls its error and handles stiff plants; rk4 takes one classic step a "
               "sample; the rest are GSL's"),
    NNL_REAL(keys, tolerance, 1e-8, NNL_BETWEEN(1e-12, 1e-2), "",
             "The solver's error in one step, against each state's own scale"),
    NNL_NODE(keys, plant, NNL_REQUIRED, "What is controlled, as in {type: cartpole}"),
    NNL_NODE(keys, reference, 0,
             "A signal for the outputs to follow; default: the operating point"),
    NNL_NODE(keys, reference_model, 0, "The wanted response to the reference"),
    NNL_NODE(keys, actuator, 0, "Limits, dead zone and dead time of the inputs"),
    NNL_NODE(keys, sensor, 0, "What is measured, and how well"),
    NNL_NODE(keys, disturbance, 0, "A signal added to the inputs, or a map by input or parameter"),
    NNL_NODE(keys, events, 0, "A list of changes to the plant, as in {at: 20, set: {M: 3}}"),
    NNL_NODE(keys, limits, 0, "Ranges by signal, as in {phi: [-1, 1]}; leaving one ends the run"),
    NNL_REAL(keys, score_from, 0, NNL_NONNEGATIVE, "time", "Metrics start here"),
    NNL_NODE(keys, score, 0, "Signals to score besides the outputs, against the operating point"),
    NNL_NODE(keys, controllers, NNL_REQUIRED,
             "Controllers by name, as in {mine: {type: pid, kp: 1}}"),
    NNL_NODE(keys, require, 0, "Conditions on the results, as in mine.y.iae < 0.5"),
    NNL_NODE(keys, plots, 0, "The formats and the width of figures, and more figures"),
    NNL_NODE(keys, sweep, 0, "The runs of 'nnloop sweep'"),
    NNL_NODE(keys, tune, 0, "What 'nnloop tune' searches, and for what"),
    {0},
};

static nnl_status read_timing(nnl_scenario *self, nnl_error *err) {
    const keys *given = &self->keys;
    const double samples = given->duration / given->sample_time;
    if (samples > MOST_SAMPLES || samples < 1 - 1e-9) {
        return NNL_FAIL(err, nnl_node_where(self->root, "duration"),
                        "duration is %.3g times sample_time, and a run takes from 1 to %.0e "
                        "samples; change one of them",
                        samples, MOST_SAMPLES);
    }
    self->clock = nnl_clock_new(given->sample_time, given->duration);
    self->solver = (nnl_solver_settings){(size_t)given->solver, given->tolerance};
    const double first_scored = ceil((given->score_from - self->clock.slack) / given->sample_time);
    if (first_scored >= (double)self->clock.last) {
        return NNL_FAIL(err, nnl_node_where(self->root, "score_from"),
                        "score_from leaves nothing to score; set it below the duration of %g",
                        given->duration);
    }
    self->first_scored = (size_t)fmax(first_scored, 0);
    return NNL_OK;
}

static nnl_status read_limits(nnl_scenario *self, nnl_arena *arena, nnl_error *err) {
    const nnl_node *node = self->keys.limits;
    const nnl_layout *layout = &self->plant.layout;
    const nnl_names names = nnl_layout_all_names(layout, arena);
    if (node && node->kind != NNL_MAP) {
        return NNL_FAIL(err, node->at, "limits takes ranges by name, as in {%s: [-1, 1]}",
                        nnl_layout_output(layout, 0)->name);
    }
    const nnl_node **each = nullptr;
    NNL_TRY(nnl_read_each(node, "limits", names, &each, arena, err));
    self->limits = NNL_NEW(arena, nnl_range, names.count);
    for (size_t i = 0; i < names.count; i++) {
        nnl_range *limit = &self->limits[i];
        *limit = (nnl_range)NNL_ANY_OR_INFINITE;
        if (each[i]) {
            NNL_TRY(nnl_read_interval(each[i], "a limit", limit, arena, err));
        }
    }
    return NNL_OK;
}

static nnl_status read_scored(nnl_scenario *self, nnl_arena *arena, nnl_error *err) {
    const nnl_layout *layout = &self->plant.layout;
    size_t *others = nullptr;
    size_t n_others = 0;
    NNL_TRY(nnl_read_selection(self->keys.score, "score",
                               nnl_layout_signal_names(layout, layout->n_signals, arena), &others,
                               &n_others, arena, err));
    self->scored = NNL_NEW(arena, size_t, layout->n_outputs + n_others);
    for (size_t i = 0; i < layout->n_outputs; i++) {
        self->scored[self->n_scored++] = layout->outputs[i];
    }
    for (size_t i = 0; i < n_others; i++) {
        if (nnl_layout_output_of(layout, others[i]) == NNL_NONE) {
            self->scored[self->n_scored++] = others[i];
        }
    }
    return NNL_OK;
}

/* A trace names columns after the plant's signals, and those names must be free. */
static nnl_status check_column_names(const nnl_scenario *self, nnl_arena *arena, nnl_error *err) {
    static const char *const suffixes[] = {"_ref", "_model", "_measured"};
    const nnl_layout *layout = &self->plant.layout;
    const nnl_names exposed = nnl_layout_exposed_names(layout, arena);
    const nnl_names inputs = nnl_layout_input_names(layout);
    for (size_t i = 0; i < exposed.count; i++) {
        const char *stem = nnl_name_at(exposed, i);
        for (size_t j = 0; stem && j < NNL_COUNT(suffixes); j++) {
            const char *name = nnl_format(arena, "%s%s", stem, suffixes[j]);
            const bool is_used = j == 2 || nnl_layout_output_of(layout, i) != NNL_NONE;
            if (is_used && (nnl_find_name(exposed, name) != NNL_NONE ||
                            nnl_find_name(inputs, name) != NNL_NONE)) {
                return NNL_FAIL(err, self->keys.plant->at,
                                "'%s' is what the trace calls a signal of its own; rename the "
                                "plant's",
                                name);
            }
        }
    }
    return NNL_OK;
}

nnl_status nnl_scenario_read(const nnl_node *root, nnl_scenario *scenario, nnl_arena *arena,
                             nnl_error *err) {
    *scenario = (nnl_scenario){.root = root};
    NNL_TRY(nnl_params_read(root, "scenario", nnl_scenario_params, &scenario->keys, arena, err));
    NNL_TRY(read_timing(scenario, err));
    NNL_TRY(nnl_plant_read(scenario->keys.plant, scenario->keys.sample_time, &nnl_model_registry,
                           &scenario->plant, &scenario->plant_keys, arena, err));
    NNL_TRY(check_column_names(scenario, arena, err));
    scenario->nominal = nnl_nominal_new(&scenario->plant, &scenario->clock, arena);
    NNL_TRY(nnl_read_actuators(scenario, arena, err));
    NNL_TRY(nnl_read_start(scenario, arena, err));
    NNL_TRY(nnl_read_sensors(scenario, arena, err));
    NNL_TRY(nnl_read_references(scenario, arena, err));
    NNL_TRY(nnl_read_disturbances(scenario, arena, err));
    NNL_TRY(nnl_read_events(scenario, arena, err));
    NNL_TRY(read_limits(scenario, arena, err));
    return read_scored(scenario, arena, err);
}
