/* Neural expert control: see controllers/step/expert.h for the law. */
#include "controllers/step/expert.h"
#include "controllers/model/outline.h"
#include "controllers/part.h"
#include "core/config/yaml.h"
#include "core/expr/parse.h"
#include "core/text.h"

enum { MOST_RULES = 1000, HOLD_RESPONSES = 10 };

typedef struct {
    const nnl_node *network, *safe, *rules;
} settings;

static const nnl_param params[] = {
    NNL_NODE(settings, network, 0,
             "The controller to supervise, by name or by its settings; default: nn_pid"),
    NNL_NODE(settings, safe, 0, "The one to fall back on, likewise; default: pid"),
    NNL_NODE(settings, rules, 0,
             "A list of {when, do, until, hold}; default: fall back near a limit, cut on ringing, "
             "freeze in saturation"),
    {0},
};

static const char usual_rules[] = "- {when: danger > 0.6, until: danger < 0.2, do: fall_back}\n"
                                  "- {when: ringing, do: cut}\n"
                                  "- {when: saturated, do: freeze}\n";

typedef struct {
    const nnl_node *when, *until;
    int action;
    double hold;
} rule_keys;

static const char *const actions[] = {"learn", "freeze", "cut", "fall_back", nullptr};

static const nnl_param rule_params[] = {
    NNL_NODE(rule_keys, when, NNL_REQUIRED, "Turns the rule on"),
    {.key = "do",
     .kind = NNL_PARAM_CHOICE,
     .offset = offsetof(rule_keys, action),
     .fallback = NNL_REQUIRED,
     .choices = actions},
    NNL_NODE(rule_keys, until, 0, "Turns it off; default: as soon as `when` is false"),
    NNL_REAL(rule_keys, hold, NNL_AUTO, NNL_NONNEGATIVE, "time", "The least that it stays on"),
    {0},
};

/* The names in a rule: the facts, every signal, the set points, the errors and the inputs. */
typedef struct {
    const nnl_design *task;
    nnl_expert *law;
    nnl_graph *graph;
    const char **names;
    size_t n_names;
    nnl_exprs variables, conditions;
} builder;

static void add_name(builder *self, const char *name) {
    *NNL_PUSH(self->task->arena, const char *, self->names, self->n_names) = name;
    nnl_exprs_add(&self->variables, nnl_variable(self->graph), self->task->arena);
}

/* A signal of the plant hides a fact of the same name. */
static void list_names(builder *self) {
    static const char *const facts[NNL_N_FACTS] = {
        "t", "saturated", "ringing", "danger", "extrapolating", "at_bound", "gain"};
    const nnl_layout *layout = self->task->layout;
    nnl_arena *arena = self->task->arena;
    const nnl_names exposed = nnl_layout_exposed_names(layout, arena);
    for (size_t i = 0; i < NNL_N_FACTS; i++) {
        add_name(self, nnl_find_name(exposed, facts[i]) == NNL_NONE ? facts[i] : nullptr);
    }
    for (size_t i = 0; i < exposed.count; i++) {
        add_name(self, nnl_name_at(exposed, i));
    }
    for (size_t i = 0; i < 2 * layout->n_outputs; i++) {
        add_name(self,
                 nnl_format(arena, "%s_%s", nnl_layout_output(layout, i % layout->n_outputs)->name,
                            i < layout->n_outputs ? "ref" : "error"));
    }
    for (size_t i = 0; i < layout->n_inputs; i++) {
        add_name(self, layout->inputs[i].name);
    }
}

static nnl_status read_condition(const builder *self, const nnl_node *node, nnl_expr *condition,
                                 nnl_error *err) {
    const char *text = nullptr;
    NNL_TRY(nnl_read_text(node, "a condition", &text, err));
    return nnl_parse_over(node, self->graph, NNL_NAMES(self->names, self->n_names),
                          self->variables.items, condition, err);
}

static nnl_status read_rule(builder *self, const nnl_node *node, nnl_expert_rule *rule,
                            nnl_error *err) {
    const nnl_design *task = self->task;
    rule_keys keys;
    nnl_expr when = NNL_ZERO;
    NNL_TRY(nnl_params_read(node, "rule", rule_params, &keys, task->arena, err));
    NNL_TRY(read_condition(self, keys.when, &when, err));
    nnl_expr until = NNL_ONE;
    NNL_TRY(keys.until ? read_condition(self, keys.until, &until, err) : NNL_OK);
    nnl_exprs_add(&self->conditions, when, task->arena);
    nnl_exprs_add(&self->conditions, until, task->arena);
    const double usual =
        keys.action == NNL_EXPERT_FALL_BACK ? HOLD_RESPONSES * (double)self->law->response : 0;
    *rule = (nnl_expert_rule){
        (nnl_expert_action)keys.action,
        (size_t)fmin(isnan(keys.hold) ? usual : round(keys.hold / task->rig->sample_time), 2e9)};
    return NNL_OK;
}

static nnl_status read_rules(builder *self, const nnl_node *list, nnl_error *err) {
    const nnl_design *task = self->task;
    if (!list) {
        NNL_TRY(nnl_yaml_parse(usual_rules, sizeof usual_rules - 1,
                               NNL_IN_FILE("the default rules"), &list, task->arena, err));
    }
    const size_t count = self->law->n_rules = nnl_node_length(list);
    if (count > MOST_RULES) {
        return NNL_FAIL(err, list->at, "an expert may have at most %d rules", MOST_RULES);
    }
    nnl_expert_rule *rules = NNL_NEW(task->arena, nnl_expert_rule, count);
    for (size_t i = 0; i < count; i++) {
        NNL_TRY(read_rule(self, nnl_node_item(list, i), &rules[i], err));
    }
    self->law->rules = rules;
    return NNL_OK;
}

static void watch_signals(const builder *self) {
    const nnl_design *task = self->task;
    const nnl_rig *rig = task->rig;
    nnl_expert_output *outputs = NNL_NEW(task->arena, nnl_expert_output, task->layout->n_outputs);
    nnl_expert_limit *limits = nullptr;
    const bool *is_needed = nnl_graph_needed(self->graph, self->conditions);
    for (size_t i = 0; i < task->layout->n_signals; i++) {
        const size_t output = nnl_layout_output_of(task->layout, i);
        const double centre = rig->plant->operating_point.signals[i];
        nnl_range calm = {centre, centre};
        if (is_needed[self->variables.items[NNL_N_FACTS + i]]) {
            nnl_design_read(task, i);
        }
        if (output != NNL_NONE) {
            calm = nnl_working_range(rig, output);
            outputs[output] = (nnl_expert_output){
                nnl_design_read(task, i), task->layout->signals[i].is_angle,
                fmax(8 * nnl_sensor_deviation(&rig->sensors[i]), 0.03 * (calm.high - calm.low))};
        }
        if (rig->sensors[i].measured && isfinite(fmin(-rig->limits[i].low, rig->limits[i].high))) {
            *NNL_PUSH(task->arena, nnl_expert_limit, limits, self->law->n_limits) =
                (nnl_expert_limit){nnl_design_read(task, i),
                                   {calm.low, calm.high},
                                   {rig->limits[i].low, rig->limits[i].high}};
        }
    }
    self->law->outputs = outputs;
    self->law->limits = limits;
}

/* The registers take only the signals that are read so far, in the order of their slots. */
static void compile(const builder *self) {
    const nnl_design *task = self->task;
    const nnl_expr *all = self->variables.items;
    const size_t after = NNL_N_FACTS + task->layout->n_signals;
    nnl_exprs used = {};
    nnl_exprs_extend(&used, (nnl_exprs){self->variables.items, NNL_N_FACTS}, task->arena);
    for (size_t slot = 0; slot < task->made->n_reads; slot++) {
        nnl_exprs_add(&used, all[NNL_N_FACTS + task->made->reads[slot]], task->arena);
    }
    nnl_exprs_extend(&used,
                     (nnl_exprs){self->variables.items + after, self->variables.count - after},
                     task->arena);
    self->law->n_measured = task->made->n_reads;
    self->law->program = nnl_compile(self->graph, used, (nnl_exprs){}, self->conditions);
}

static nnl_status hold_parts(const settings *given, const nnl_design *task, nnl_expert *law,
                             nnl_error *err) {
    nnl_expert_weights *weights = nullptr;
    task->made->memory_size = sizeof(nnl_expert_state);
    nnl_design_signal(task, "rule", nullptr);
    nnl_design_signal(task, "gain", nullptr);
    NNL_TRY(nnl_part_add(task, "network", given->network, "nn_pid", &law->network, err));
    const nnl_learning *learning = &task->made->learning;
    for (size_t i = 0; i < learning->n_sets; i++) {
        const nnl_learned *set = &learning->sets[i];
        if (set->kind == NNL_ON_LINE) {
            *NNL_PUSH(task->arena, nnl_expert_weights, weights, law->n_sets) =
                (nnl_expert_weights){set->offset - law->network.memory_at, set->count};
            law->n_weights += set->count;
        }
    }
    law->weights = weights;
    return nnl_part_add(task, "safe", given->safe, "pid", &law->safe, err);
}

static nnl_status design(const void *config, const nnl_design *task, nnl_error *err) {
    const settings *given = config;
    nnl_expert *law = NNL_NEW(task->arena, nnl_expert, 1);
    builder self = {.task = task, .law = law, .graph = nnl_graph_new(task->arena)};
    nnl_outline outline;
    NNL_TRY(nnl_outline_find(task, &outline, err));
    law->response = (size_t)ceil(outline.pace.time + nnl_longest_dead_time(task->rig));
    law->n_inputs = task->layout->n_inputs;
    law->n_outputs = task->layout->n_outputs;
    list_names(&self);
    NNL_TRY(read_rules(&self, given->rules, err));
    watch_signals(&self);
    compile(&self);
    NNL_TRY(hold_parts(given, task, law, err));
    law->rules_at = nnl_design_reserve(task, law->n_rules * sizeof(nnl_expert_latch));
    law->ringing_at = nnl_design_reserve(task, law->n_outputs * sizeof(nnl_ringing));
    law->reals_at = nnl_design_reserve(task, nnl_expert_reals(law) * sizeof(nnl_real));
    task->made->law = &nnl_expert_law;
    task->made->constants = law;
    task->made->learns = true; /* if only its gain; the report then draws which rule decided */
    return NNL_OK;
}

const nnl_controller_type nnl_controller_expert = {
    .info = {"expert",
             "Your ordered rules supervise a network controller, with a safe one to fall back on",
             params, sizeof(settings)},
    .design = design,
};
