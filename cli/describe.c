#include "cli/command.h"
#include "cli/schema.h"
#include "cli/terminal.h"
#include "cli/topics.h"
#include "core/text.h"
#include "plants/builtin.h"
#include "sim/report/tables.h"
#include <string.h>

typedef struct {
    bool markdown, schema;
} flags;

static const nnl_param options[] = {
    NNL_FLAG(flags, markdown, false, "Prints Markdown, as in the manual's reference page"),
    NNL_FLAG(flags, schema, false, "Prints a JSON Schema of scenarios and studies, for editors"),
    {0},
};

static const char *default_of(const nnl_param *param, nnl_arena *arena) {
    if (param->fallback == NNL_REQUIRED) {
        return "required";
    }
    switch (param->kind) {
    case NNL_PARAM_FLAG:
        return param->fallback != 0 ? "true" : "false";
    case NNL_PARAM_CHOICE:
        return param->choices[0];
    case NNL_PARAM_REAL:
    case NNL_PARAM_WHOLE:
        return isnan(param->fallback) ? "" : nnl_format(arena, "%g", param->fallback);
    default:
        return "";
    }
}

static const char *meaning_of(const nnl_param *param, nnl_arena *arena) {
    const char *limits = param->unit && *param->unit ? param->unit : nullptr;
    for (const char *const *choice = param->choices; choice && *choice; choice++) {
        limits = nnl_join(arena, limits, ", ", *choice);
    }
    const nnl_range range = param->range;
    if (range.low < range.high && (range.low > -DBL_MAX || range.high < DBL_MAX)) {
        limits = nnl_join(arena, limits, "; ", nnl_range_text(range, arena));
    }
    return limits ? nnl_format(arena, "%s (%s)", param->help, limits) : param->help;
}

static void print_keys(const invocation *call, const char *caption, const nnl_param *table) {
    static const char *const headings[] = {"key", "default", "meaning", nullptr};
    nnl_arena *arena = call->arena;
    nnl_findings holder = {.arena = arena};
    nnl_sheet *sheet = nnl_findings_sheet(&holder, caption, headings);
    for (const nnl_param *param = table; param && param->key; param++) {
        nnl_sheet_text(sheet, param->key, arena);
        nnl_sheet_text(sheet, default_of(param, arena), arena);
        nnl_sheet_text(sheet, meaning_of(param, arena), arena);
    }
    if (sheet->n_cells == sheet->columns) {
        return;
    }
    if (((const flags *)call->options)->markdown) {
        if (strcmp(caption, "Keys") != 0) {
            nnl_write(stdout, "%s:\n\n", caption);
        }
        nnl_sheet_write_markdown(sheet, stdout);
    } else {
        print_sheet(sheet, arena);
    }
}

static void print_variables(const char *label, const nnl_variable_info *variables, size_t count) {
    for (size_t i = 0; i < count; i++) {
        nnl_write(stdout, "%s %s", i == 0 ? label : ",", variables[i].name);
        if (variables[i].unit) {
            nnl_write(stdout, " (%s)", variables[i].unit);
        }
    }
}

static void print_type(const invocation *call, const nnl_registry *registry,
                       const nnl_type_info *type) {
    const bool markdown = ((const flags *)call->options)->markdown;
    nnl_write(stdout, markdown ? "### %s (%s)\n\n%s.\n\n" : "%s (%s): %s\n\n", type->name,
              registry->kind, type->summary);
    print_keys(call, "Keys", type->params);
    const nnl_builtin *builtin =
        registry == &nnl_plant_registry ? ((const nnl_plant_type *)type)->builtin : nullptr;
    if (builtin) {
        print_variables("States:", builtin->states, builtin->n_states);
        print_variables(". Inputs:", builtin->inputs, builtin->n_inputs);
        for (size_t i = 0; i < builtin->n_outputs; i++) {
            nnl_write(stdout, "%s %s", i == 0 ? ". Outputs:" : ",",
                      builtin->states[builtin->outputs[i]].name);
        }
        nnl_write(stdout, ".\n\n");
        print_keys(call, "Under params", builtin->params);
    }
}

static void print_common_keys(const invocation *call, const nnl_registry *registry) {
    if (nnl_params_count(registry->common) > 1) {
        print_keys(call, nnl_format(call->arena, "Keys of every %s", registry->kind),
                   registry->common);
    }
}

static void print_all(const invocation *call) {
    const bool markdown = ((const flags *)call->options)->markdown;
    if (markdown) {
        nnl_write(stdout,
                  "# Reference\n\nEvery key of a scenario or study. This page is the output of "
                  "`nnloop describe --markdown`.\n\n");
    }
    for (size_t i = 0; i < N_TOPIC_GROUPS; i++) {
        const nnl_registry *registry = topic_groups[i].registry;
        nnl_write(stdout, markdown ? "## %s\n\n" : "%s\n\n", topic_groups[i].heading);
        print_common_keys(call, registry);
        for (size_t j = 0; j < registry->count; j++) {
            print_type(call, registry, registry->types[j]);
        }
    }
}

static nnl_status run(invocation *call, nnl_error *err) {
    if (((const flags *)call->options)->schema) {
        nnl_write(stdout, "%s\n", schema_text(call->arena));
        return NNL_OK;
    }
    if (!call->operand) {
        print_all(call);
        return NNL_OK;
    }
    const char **names = nullptr;
    size_t count = 0;
    bool found = false;
    for (size_t i = 0; i < N_TOPIC_GROUPS; i++) {
        const nnl_registry *registry = topic_groups[i].registry;
        for (size_t j = 0; j < registry->count; j++) {
            *NNL_PUSH(call->arena, const char *, names, count) = registry->types[j]->name;
            if (nnl_same_word(registry->types[j]->name, call->operand)) {
                print_type(call, registry, registry->types[j]);
                print_common_keys(call, registry);
                found = true;
            }
        }
    }
    return found
               ? NNL_OK
               : NNL_FAIL_UNKNOWN(err, NNL_NOWHERE, "type", call->operand, NNL_NAMES(names, count));
}

const command describe_command = {
    .name = "describe",
    .operand = "[TYPE]",
    .summary = "Gives the keys, defaults and units of anything that 'list' names",
    .options = {options},
    .options_size = sizeof(flags),
    .run = run,
};
