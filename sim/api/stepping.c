/* A loop, or a controller alone, one sample at a time. */
#include "core/lanes.h"
#include "sim/api/call.h"
#include "sim/run/run.h"
#include "sim/station.h"

typedef struct {
    const nnloop_scenario *scenario;
    const char *name;
} request;

static nnl_status find_run(const request *given, nnl_run *run, nnl_arena *arena, nnl_error *err) {
    size_t index = 0;
    NNL_NEEDS(given->scenario);
    NNL_TRY(
        nnl_scenario_find(given->scenario->scenario, given->name, NNL_NOWHERE, &index, arena, err));
    *run = nnl_run_of(given->scenario->scenario, index);
    return NNL_OK;
}

struct nnloop_loop {
    nnl_arena arena;
    nnl_loop *loop; /* nullptr once it has ended */
    nnl_observer observer;
    nnl_outcome outcome;
    nnl_columns columns;
    double t, *values;
    bool has_new_row;
    const char *failure;
};

static void keep_row(void *context, const nnl_row_values *row) {
    nnloop_loop *self = context;
    nnl_columns_fill(&self->columns, row, self->values);
    self->t = row->t;
    self->has_new_row = true;
}

static nnl_status make_loop(void *context, nnl_arena *arena, nnl_error *err) {
    nnloop_loop *self = (nnloop_loop *)arena;
    nnl_run run;
    NNL_TRY(find_run(context, &run, arena, err));
    self->columns = nnl_columns_of(&run, arena);
    self->values = NNL_NEW(arena, double, self->columns.count);
    self->t = NAN;
    nnl_lanes_fill(self->columns.count, NAN, self->values);
    self->observer = (nnl_observer){0, keep_row, self};
    self->loop = nnl_loop_new(&run, &self->observer, &self->outcome, arena);
    return NNL_OK;
}

nnloop_loop *nnloop_loop_new(const nnloop_scenario *scenario, const char *controller,
                             nnloop_error *error) {
    return nnl_api_make(sizeof(nnloop_loop), make_loop, &(request){scenario, controller}, error);
}

static nnl_status advance(void *context, nnl_arena *arena, nnl_error *) {
    nnloop_loop *self = context;
    if (!nnl_loop_advance(self->loop, 1)) {
        self->loop = nullptr;
        self->failure = self->outcome.status != NNL_RUN_OK
                            ? nnl_outcome_message(&self->outcome, arena)
                            : nullptr;
    }
    return NNL_OK;
}

bool nnloop_loop_step(nnloop_loop *loop) {
    loop->has_new_row = false;
    if (loop->loop && !nnl_api_call(&loop->arena, advance, loop, nullptr)) {
        loop->loop = nullptr;
        loop->failure = "out of memory";
    }
    return loop->has_new_row;
}

double nnloop_loop_value(const nnloop_loop *loop, const char *column) {
    const size_t index =
        nnl_find_name(NNL_NAMES(loop->columns.items, loop->columns.n_traced), column);
    return index != NNL_NONE ? loop->values[index] : strcmp(column, "t") == 0 ? loop->t : NAN;
}

const char *nnloop_loop_failure(const nnloop_loop *loop) {
    return loop->failure;
}

struct nnloop_controller {
    nnl_arena arena;
    nnl_station station;
    nnl_station_state *state;
    nnloop_controller_info info;
};

/* Without `chosen`, the first so many. */
static const char *const *names_of(const nnl_variable_info *all, const size_t *chosen, size_t count,
                                   nnl_arena *arena) {
    const char **names = NNL_NEW(arena, const char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        names[i] = all[chosen ? chosen[i] : i].name;
    }
    return names;
}

static nnl_status make_controller(void *context, nnl_arena *arena, nnl_error *err) {
    nnloop_controller *self = (nnloop_controller *)arena;
    nnl_run run;
    NNL_TRY(find_run(context, &run, arena, err));
    const nnl_layout *layout = &run.scenario->plant.layout;
    self->station = nnl_station_of(run.scenario, run.controller, arena);
    self->state = nnl_alloc(
        arena, 1,
        sizeof *self->state + nnl_station_memory(&self->station, run.controller) * sizeof(double));
    self->info = (nnloop_controller_info){
        .sample_time = run.scenario->clock.period,
        .measured =
            names_of(layout->signals, run.controller->reads, run.controller->n_reads, arena),
        .outputs = names_of(layout->signals, layout->outputs, layout->n_outputs, arena),
        .inputs = names_of(layout->inputs, nullptr, layout->n_inputs, arena),
        .reference_rows = self->station.n_rows,
    };
    nnl_station_init(&self->station, self->state, nullptr, nullptr);
    return NNL_OK;
}

nnloop_controller *nnloop_controller_new(const nnloop_scenario *scenario, const char *name,
                                         nnloop_error *error) {
    return nnl_api_make(sizeof(nnloop_controller), make_controller, &(request){scenario, name},
                        error);
}

const nnloop_controller_info *nnloop_controller_about(const nnloop_controller *controller) {
    return &controller->info;
}

void nnloop_controller_reset(nnloop_controller *controller, const double *outputs,
                             const double *inputs) {
    nnl_station_reset(&controller->station, controller->state, outputs, inputs);
}

bool nnloop_controller_step(nnloop_controller *controller, const double *measured,
                            const double *references, double *command) {
    return !(
        nnl_station_step(&controller->station, controller->state, measured, references, command) &
        NNL_HOLDING);
}

void nnloop_controller_applied(nnloop_controller *controller, const double *inputs) {
    nnl_station_applied(&controller->station, controller->state, inputs);
}
