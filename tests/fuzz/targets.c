#include "tests/fuzz/targets.h"

#include "core/config/load.h"
#include "core/expr/parse.h"
#include "core/json.h"
#include "core/libraries.h"
#include "core/table/table.h"
#include "core/text.h"
#include "nn/model/stored.h"
#include "sim/identify/inspect.h"
#include "sim/run/run.h"
#include "sim/sweep/sweep.h"
#include <nnloop/nnloop.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ROWS = 20 };

typedef struct {
    const char *bytes;
    size_t size;
} input;

static void close_descriptor(void *descriptor) {
    close(*(int *)descriptor);
}

/* The path of a file in memory. */
static const char *file_of(const char *bytes, size_t size, nnl_arena *arena) {
    const int *descriptor =
        nnl_own(arena, NNL_COPY(arena, int, &(int){memfd_create("fuzz", 0)}, 1), close_descriptor);
    return write(*descriptor, bytes, size) >= 0 ? nnl_format(arena, "/proc/self/fd/%d", *descriptor)
                                                : "";
}

/* The others train, which would leave little time for reading. */
static bool designs_quickly(const nnl_node *settings) {
    static const char *const types[] = {"equations", "open_loop", "lqr", "state_feedback",
                                        "nn_mrac"};
    const nnl_node *type = nnl_node_get(settings, "type");
    return type && type->text &&
           nnl_find_name(NNL_NAMES(types, NNL_COUNT(types)), type->text) != NNL_NONE &&
           !nnl_node_get(settings, "parts");
}

static nnl_status read_scenario(void *context, nnl_arena *arena, nnl_error *err) {
    const input *given = context;
    nnl_scenario *scenario = NNL_NEW(arena, nnl_scenario, 1);
    const nnl_node *root = nullptr;
    NNL_TRY(nnl_config_load(file_of(given->bytes, given->size, arena), &root, arena, err));
    NNL_TRY(nnl_scenario_read(root, scenario, arena, err));
    const nnl_node *controllers = scenario->keys.controllers;
    for (size_t i = 0; i < controllers->count; i++) {
        if (!designs_quickly(controllers->entries[i].value)) {
            return NNL_OK;
        }
    }
    NNL_TRY(nnl_scenario_design(scenario, arena, err));
    NNL_TRY(nnl_run_check(scenario, arena, err));
    NNL_TRY(scenario->keys.sweep ? nnl_sweep_check(scenario, &(nnl_plan){0}, arena, err) : NNL_OK);
    const nnl_run run = nnl_run_of(scenario, 0);
    nnl_loop_advance(nnl_loop_new(&run, nullptr, &(nnl_outcome){0}, arena), ROWS);
    return NNL_OK;
}

/* As the equations of a plant, and as one expression with its slopes. */
static nnl_status read_expression(void *context, nnl_arena *arena, nnl_error *err) {
    static const char *const names[] = {"x", "y", "t"};
    const input *given = context;
    const nnl_node *text = nnl_node_scalar(nnl_substring(arena, given->bytes, given->size),
                                           NNL_IN_FILE("fuzz"), arena);
    const nnl_node *node = nullptr;
    nnl_plant plant;
    NNL_TRY(nnl_config_parse("{type: equations, inputs: [u], outputs: [x], params: {a: 2}}", "fuzz",
                             &node, arena, err));
    NNL_TRY(nnl_node_set(&node, "equations", text, arena, err));
    if (nnl_plant_read(node, 0.1, nullptr, &plant, &(nnl_plant_keys){0}, arena, err) == NNL_OK) {
        const nnl_plant_lanes lane = nnl_plant_lanes_new(&plant, 1, arena);
        plant.ops->rates(&lane, &(double){1}, NNL_NEW(arena, double, plant.layout.n_signals),
                         NNL_NEW(arena, double, plant.layout.n_states));
    }
    nnl_graph *graph = nnl_graph_new(arena);
    nnl_expr variables[] = {nnl_variable(graph), nnl_variable(graph), nnl_variable(graph)};
    const nnl_exprs all = {variables, NNL_COUNT(variables)};
    nnl_expr root = NNL_ZERO;
    NNL_TRY(nnl_parse_over(text, graph, NNL_NAMES(names, NNL_COUNT(names)), variables, &root, err));
    const nnl_program program =
        nnl_compile(graph, all, (nnl_exprs){0}, nnl_derive(graph, (nnl_exprs){&root, 1}, all, all));
    double *registers = NNL_NEW(arena, double, program.n_registers);
    nnl_program_setup(&program, registers);
    nnl_program_run(&program, registers, &(double){0});
    return NNL_OK;
}

static nnl_status read_table(void *context, nnl_arena *arena, nnl_error *err) {
    const input *given = context;
    const char *path = file_of(given->bytes, given->size, arena);
    nnl_findings findings = {.arena = arena};
    nnl_table table;
    NNL_TRY(nnl_table_read(path, &table, arena, err));
    return nnl_inspect(&table, (nnl_time_choice){0}, &findings, err);
}

/* The checksum is made anew, or no change would get past it. */
static nnl_status read_model(void *context, nnl_arena *arena, nnl_error *) {
    const input *given = context;
    json_t *json = json_loadb(given->bytes, given->size, 0, nullptr);
    const char *text = nnl_substring(arena, given->bytes, given->size);
    if (json) {
        const char *format =
            json_string_value(json_object_get(nnl_json_own(arena, json), "format"));
        const nnl_model_kind kind =
            format && strstr(format, "dynamic") ? NNL_DYNAMIC_MODEL : NNL_STATIC_MODEL;
        json_object_del(json, "checksum");
        text = json_is_object(json) ? nnl_stored_text(kind, json_incref(json), arena) : text;
    }
    nnloop_model *model = nnloop_model_load(file_of(text, strlen(text), arena), nullptr);
    if (model) {
        nnloop_data past = *nnloop_model_about(nnl_own(arena, model, nnloop_free));
        double *outputs = NNL_NEW(arena, double, ROWS *past.n_outputs);
        past.rows = ROWS;
        past.inputs = NNL_NEW(arena, double, ROWS *past.n_inputs);
        past.outputs = outputs;
        nnloop_model_restart(model, &past, nullptr);
        nnloop_model_step(model, past.inputs, outputs);
    }
    return NNL_OK;
}

void fuzz(const char *target, const char *bytes, size_t size) {
    static const struct {
        const char *name;
        nnl_job job;
    } targets[] = {{"scenario", read_scenario},
                   {"expression", read_expression},
                   {"table", read_table},
                   {"model", read_model}};
    nnl_arena arena = {0};
    nnl_error err;
    nnl_take_over_libraries();
    (void)nnl_arena_run(&arena,
                        targets[nnl_find_name(NNL_NAMES(targets, NNL_COUNT(targets)), target)].job,
                        &(input){bytes, size}, &err);
    nnl_arena_free(&arena);
}
