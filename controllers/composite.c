#include "controllers/composite.h"

#include "controllers/part.h"
#include "core/expr/scan.h"
#include "core/text.h"
#include <string.h>

enum { MOST_PARTS = 100 };

struct nnl_part_entry {
    const char *name;
    const nnl_node *settings;
    size_t *measured, n_measured; /* the signals that are its outputs */
    size_t active, *references;   /* among the expressions, or NNL_NONE */
    bool has_own_setpoints;
};

static const char *const own_keys[] = {"measure", "reference", "active", "min", "max"};

/* The settings without those keys. A lone type may name a controller of the scenario. */
static const nnl_node *controller_of(const nnl_node *node, nnl_arena *arena) {
    if (node->kind != NNL_MAP) {
        return node;
    }
    nnl_node *rest = NNL_COPY(arena, nnl_node, node, 1);
    rest->entries = nullptr;
    rest->count = 0;
    for (size_t i = 0; i < node->count; i++) {
        if (nnl_find_word(NNL_NAMES(own_keys, NNL_COUNT(own_keys)), node->entries[i].key) ==
            NNL_NONE) {
            *NNL_PUSH(arena, nnl_entry, rest->entries, rest->count) = node->entries[i];
        }
    }
    const nnl_node *type = nnl_node_get(rest, "type");
    return rest->count == 1 && nnl_node_is(type, NNL_SCALAR) ? type : rest;
}

static nnl_status add_expression(nnl_parts *self, const nnl_node *node, const char *what,
                                 size_t *index, nnl_error *err) {
    const char *text = nullptr;
    *index = node ? self->n_expressions : NNL_NONE;
    if (node) {
        NNL_TRY(nnl_read_text(node, what, &text, err));
        *NNL_PUSH(self->task->arena, const nnl_node *, self->expressions, self->n_expressions) =
            node;
    }
    return NNL_OK;
}

static nnl_status read_loop(nnl_parts *self, const nnl_node *node, struct nnl_part_entry *entry,
                            nnl_error *err) {
    const nnl_layout *layout = self->task->layout;
    nnl_arena *arena = self->task->arena;
    NNL_TRY(nnl_read_selection(nnl_node_get(node, "measure"), "measure",
                               nnl_layout_exposed_names(layout, arena), &entry->measured,
                               &entry->n_measured, arena, err));
    if (entry->n_measured == 0) {
        entry->measured = layout->outputs;
        entry->n_measured = layout->n_outputs;
    }
    const char **names = NNL_NEW(arena, const char *, entry->n_measured);
    const nnl_node **each = nullptr;
    bool follows_outputs =
        entry->n_measured == layout->n_outputs && !nnl_node_get(node, "reference");
    for (size_t i = 0; i < entry->n_measured; i++) {
        names[i] = layout->signals[entry->measured[i]].name;
        follows_outputs = follows_outputs && entry->measured[i] == layout->outputs[i];
    }
    entry->has_own_setpoints = !follows_outputs;
    NNL_TRY(nnl_read_each(nnl_node_get(node, "reference"), "reference",
                          NNL_NAMES(names, entry->n_measured), &each, arena, err));
    entry->references = NNL_NEW(arena, size_t, entry->n_measured);
    for (size_t i = 0; i < entry->n_measured; i++) {
        NNL_TRY(add_expression(self, each[i], "a part's reference", &entry->references[i], err));
    }
    return add_expression(self, nnl_node_get(node, "active"), "active", &entry->active, err);
}

static nnl_status read_bounds(const nnl_design *task, const nnl_node *node,
                              nnl_composite_part *part, nnl_error *err) {
    const nnl_names inputs = nnl_layout_input_names(task->layout);
    double *lows = NNL_NEW(task->arena, double, inputs.count);
    double *highs = NNL_NEW(task->arena, double, inputs.count);
    for (size_t i = 0; i < inputs.count; i++) {
        lows[i] = -INFINITY;
        highs[i] = INFINITY;
    }
    NNL_TRY(nnl_read_each_real(nnl_node_get(node, "min"), "min", inputs, (nnl_range)NNL_ANY, lows,
                               task->arena, err));
    NNL_TRY(nnl_read_each_real(nnl_node_get(node, "max"), "max", inputs, (nnl_range)NNL_ANY, highs,
                               task->arena, err));
    for (size_t i = 0; i < inputs.count; i++) {
        if (lows[i] > highs[i]) {
            return NNL_FAIL(err, nnl_node_where(node, "min"),
                            "min (%g) is above max (%g); swap them", lows[i], highs[i]);
        }
    }
    part->n_outputs = inputs.count;
    part->lows = lows;
    part->highs = highs;
    return NNL_OK;
}

nnl_status nnl_parts_read(const nnl_node *node, const nnl_design *task, nnl_parts *self,
                          nnl_error *err) {
    const nnl_layout *layout = task->layout;
    const bool has_alias = layout->n_inputs == 1 && strcmp(layout->inputs[0].name, "u") != 0;
    *self = (nnl_parts){
        .task = task, .count = node ? node->count : 0, .width = layout->n_inputs + has_alias};
    if (node && (node->kind != NNL_MAP || node->count > MOST_PARTS)) {
        return NNL_FAIL(err, node->at,
                        "parts takes up to %d controllers by name, as in {inner: {type: pid}}",
                        MOST_PARTS);
    }
    self->entries = NNL_NEW(task->arena, struct nnl_part_entry, self->count);
    self->parts = NNL_NEW(task->arena, nnl_composite_part, self->count);
    for (size_t i = 0; node && i < self->count; i++) {
        const nnl_entry *given = &node->entries[i];
        if (!nnl_is_name(given->key)) {
            return NNL_FAIL(err, given->at, "'%.40s' cannot name a part; use letters, digits and _",
                            given->key);
        }
        self->entries[i] = (struct nnl_part_entry){
            .name = given->key, .settings = controller_of(given->value, task->arena)};
        NNL_TRY(read_loop(self, given->value, &self->entries[i], err));
        NNL_TRY(read_bounds(task, given->value, &self->parts[i], err));
        for (size_t j = 0; j < self->width; j++) {
            *NNL_PUSH(task->arena, const char *, self->names, self->n_names) =
                nnl_format(task->arena, "%s.%s", given->key,
                           j < layout->n_inputs ? layout->inputs[j].name : "u");
        }
    }
    return NNL_OK;
}

typedef struct {
    const nnl_parts *parts;
    const nnl_equations *system;
    const nnl_symbol *outputs, *setpoints;
} cueing;

static bool depends(const cueing *self, nnl_exprs roots, size_t part) {
    const bool *is_needed = nnl_graph_needed(self->system->graph, roots);
    bool does = false;
    for (size_t j = 0; j < self->parts->width; j++) {
        does |= is_needed[self->outputs[part * self->parts->width + j].variable];
    }
    return does;
}

/* By default an output follows its set point, and any other signal stays at the operating point. */
static nnl_expr setpoint_of(const cueing *self, size_t part, size_t index) {
    const struct nnl_part_entry *entry = &self->parts->entries[part];
    const nnl_design *task = self->parts->task;
    const size_t output = nnl_layout_output_of(task->layout, entry->measured[index]);
    return entry->references[index] != NNL_NONE ? self->system->extras[entry->references[index]]
           : output != NNL_NONE
               ? self->setpoints[output].variable
               : nnl_constant(self->system->graph,
                              task->rig->plant->operating_point.signals[entry->measured[index]]);
}

/* A part that reaches no input but through a later part's set point is an outer loop. It starts at
 * that signal's operating point if its output is that very set point, and otherwise at 0. */
static void find_fed(const cueing *self, size_t index, nnl_exprs inputs) {
    const nnl_parts *parts = self->parts;
    const nnl_design *task = parts->task;
    nnl_composite_part *part = &parts->parts[index];
    for (size_t later = index + 1;
         later < parts->count && part->fed == 0 && !depends(self, inputs, index); later++) {
        nnl_expr setpoint = setpoint_of(self, later, 0);
        if (depends(self, (nnl_exprs){&setpoint, 1}, index)) {
            double *starts = NNL_NEW(task->arena, double, inputs.count);
            for (size_t i = 0;
                 i < inputs.count && nnl_is_leaf(&self->system->graph->terms[setpoint]); i++) {
                starts[i] =
                    task->rig->plant->operating_point.signals[parts->entries[later].measured[0]];
            }
            part->fed = later;
            part->starts = starts;
        }
    }
}

static nnl_expr slope_of(const cueing *self, size_t index, size_t input, nnl_expr driven) {
    const size_t width = self->parts->width;
    const size_t count = width > self->parts->task->layout->n_inputs ? 2 : 1;
    nnl_expr variables[] = {self->outputs[index * width + input].variable,
                            self->outputs[index * width + width - 1].variable};
    nnl_expr ones[] = {NNL_ONE, NNL_ONE};
    return nnl_derive(self->system->graph, (nnl_exprs){&driven, 1}, (nnl_exprs){variables, count},
                      (nnl_exprs){ones, count})
        .items[0];
}

nnl_status nnl_parts_cue(const nnl_parts *self, const nnl_equations *system, size_t first,
                         nnl_exprs *results, nnl_error *err) {
    const cueing cues = {self, system, system->symbols + first,
                         system->symbols + first + self->n_names};
    const size_t m = self->task->layout->n_inputs;
    nnl_arena *arena = self->task->arena;
    for (size_t i = 0; i < self->count; i++) {
        const struct nnl_part_entry *entry = &self->entries[i];
        nnl_composite_part *part = &self->parts[i];
        part->cue = results->count;
        part->n_setpoints = entry->has_own_setpoints ? entry->n_measured : 0;
        nnl_exprs_add(results, entry->active != NNL_NONE ? system->extras[entry->active] : NNL_ONE,
                      arena);
        for (size_t j = 0; j < part->n_setpoints; j++) {
            nnl_exprs_add(results, setpoint_of(&cues, i, j), arena);
        }
        for (size_t later = i; later < self->count; later++) {
            if (depends(&cues, (nnl_exprs){results->items + part->cue, 1 + part->n_setpoints},
                        later)) {
                return NNL_FAIL(err, entry->settings->at,
                                "parts run in order, so %s cannot use the output of %s; move that "
                                "part up, or use a past value such as %s[k-1]",
                                entry->name, self->entries[later].name,
                                self->names[later * self->width]);
            }
        }
        find_fed(&cues, i, (nnl_exprs){results->items, m});
        for (size_t j = 0; j < m; j++) {
            nnl_exprs_add(
                results,
                slope_of(&cues, i, j,
                         part->fed ? setpoint_of(&cues, part->fed, 0) : results->items[j]),
                arena);
        }
    }
    return NNL_OK;
}

/* The loop as this part meets it: with its own outputs, set points and bounds. */
static nnl_rig *rig_for(const nnl_parts *self, size_t index) {
    const struct nnl_part_entry *entry = &self->entries[index];
    const nnl_composite_part *part = &self->parts[index];
    const nnl_design *task = self->task;
    nnl_arena *arena = task->arena;
    nnl_rig *rig = NNL_COPY(arena, nnl_rig, task->rig, 1);
    nnl_actuator *actuators = NNL_COPY(arena, nnl_actuator, rig->actuators, task->layout->n_inputs);
    for (size_t i = 0; i < task->layout->n_inputs; i++) {
        actuators[i].min = fmax(actuators[i].min, part->lows[i]);
        actuators[i].max = fmin(actuators[i].max, part->highs[i]);
        rig->actuators =
            isfinite(fmin(-part->lows[i], part->highs[i])) ? actuators : rig->actuators;
    }
    if (!entry->has_own_setpoints) {
        return rig;
    }
    nnl_layout *layout = NNL_COPY(arena, nnl_layout, task->layout, 1);
    nnl_nominal *plant = NNL_COPY(arena, nnl_nominal, rig->plant, 1);
    nnl_reference_info *references = NNL_NEW(arena, nnl_reference_info, entry->n_measured);
    for (size_t i = 0; i < entry->n_measured; i++) {
        const size_t output = nnl_layout_output_of(task->layout, entry->measured[i]);
        const double centre = plant->operating_point.signals[entry->measured[i]];
        references[i] = (nnl_reference_info){
            true, output != NNL_NONE ? rig->references[output].range : (nnl_range){centre, centre},
            nullptr};
    }
    layout->outputs = entry->measured;
    layout->n_outputs = entry->n_measured;
    plant->layout = layout;
    rig->plant = plant;
    rig->references = references;
    return rig;
}

static nnl_status design_part(const nnl_parts *self, size_t index, nnl_error *err) {
    const struct nnl_part_entry *entry = &self->entries[index];
    const nnl_design *task = self->task;
    nnl_composite_part *part = &self->parts[index];
    nnl_rig *rig = rig_for(self, index);
    nnl_controller inner = {};
    if (part->fed) {
        nnl_nominal *plant = NNL_COPY(task->arena, nnl_nominal, rig->plant, 1);
        plant->operating_point.inputs = (double *)part->starts;
        rig->plant = plant;
    }
    const nnl_status status = nnl_part_design_inner(task, entry->settings, rig, &inner, err);
    if (part->fed && inner.uses_plant_model) {
        return NNL_FAIL(err, entry->settings->at,
                        "%s drives another part and not the plant, so it cannot be designed on the "
                        "plant; make it a pid with gains, or equations",
                        entry->name);
    }
    NNL_TRY(status);
    if (part->n_setpoints > 0 && inner.n_references > 1) {
        return NNL_FAIL(
            err, entry->settings->at,
            "%s has a measure or reference of its own, whose future is unknown; leave out preview",
            entry->name);
    }
    for (size_t i = 0; i < task->layout->n_inputs; i++) {
        nnl_design_signal(
            task,
            nnl_format(task->arena, "%s_%s", entry->name,
                       task->layout->n_inputs > 1 ? task->layout->inputs[i].name : "u"),
            nullptr);
    }
    part->part = nnl_part_hold(task, entry->name, &inner);
    part->slot = part->n_setpoints > 0 ? nnl_design_read(task, entry->measured[0]) : 0;
    return NNL_OK;
}

nnl_status nnl_parts_design(const nnl_parts *self, const nnl_typed_law *typed, nnl_error *err) {
    const nnl_design *task = self->task;
    nnl_composite law = {
        *typed, self->parts, self->count, typed->n_measured - self->n_names, self->width, 0};
    law.reals_at = nnl_design_reserve(task, nnl_composite_reals(&law) * sizeof(nnl_real));
    for (size_t i = 0; i < self->count; i++) {
        NNL_TRY(design_part(self, i, err));
    }
    task->made->law = &nnl_composite_law;
    task->made->constants = NNL_COPY(task->arena, nnl_composite, &law, 1);
    return NNL_OK;
}
