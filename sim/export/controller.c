#include "controllers/learned/file.h"
#include "sim/export/listings/listings.h"
#include "sim/export/product.h"
#include "sim/run/run.h"
#include "sim/station.h"

/* The first rows of a run, as the controller met them. */
typedef struct {
    const nnl_layout *layout;
    const nnl_controller *controller;
    size_t rows, most_rows;
    double *outputs; /* on the first row */
    double *measured, *references, *applied;
} tape;

static void record(void *context, const nnl_row_values *row) {
    tape *self = context;
    const nnl_layout *layout = self->layout;
    const size_t n_reads = self->controller->n_reads;
    if (self->rows == self->most_rows) {
        return;
    }
    for (size_t o = 0; self->rows == 0 && o < layout->n_outputs; o++) {
        self->outputs[o] = row->values[layout->outputs[o]];
    }
    for (size_t i = 0; i < n_reads; i++) {
        self->measured[self->rows * n_reads + i] = row->measured[self->controller->reads[i]];
    }
    nnl_put(self->references + self->rows * layout->n_outputs, row->references, layout->n_outputs);
    nnl_put(self->applied + self->rows * layout->n_inputs, row->values + layout->n_signals,
            layout->n_inputs);
    self->rows++;
}

/* A run that reached its end held the last reference in its preview. Any other has rows to spare.
 */
static nnl_outcome record_run(nnl_product *product, const nnl_run *run, size_t preview) {
    nnl_arena *arena = product->arena;
    const nnl_layout *layout = &run->scenario->plant.layout;
    const size_t n = run->controller->n_reads;
    const size_t p = layout->n_outputs;
    const size_t most = NNL_MOST_RECORDED / (n + p + layout->n_inputs) + preview;
    tape self = {layout,
                 run->controller,
                 .most_rows = most,
                 .outputs = NNL_NEW(arena, double, p),
                 .measured = NNL_NEW(arena, double, most *n),
                 .references = NNL_NEW(arena, double, (most + preview) * p),
                 .applied = NNL_NEW(arena, double, most * layout->n_inputs)};
    nnl_outcome outcome;
    nnl_loop_run(run, 1, &(nnl_observer){0, record, &self}, &outcome, arena);
    for (size_t i = self.rows * p; self.rows > 0 && i < (self.rows + preview) * p; i++) {
        self.references[i] = self.references[i - p];
    }
    const size_t spare = self.rows > run->scenario->clock.last ? 0 : preview;
    const size_t rows = self.rows > spare ? self.rows - spare : 0;
    nnl_product_fill_count(product, "ROWS", rows);
    nnl_product_record(product, "FIRST_OUTPUTS", self.outputs, p);
    nnl_product_record(product, "MEASUREMENTS", self.measured, rows * n);
    nnl_product_record(product, "REFERENCES", self.references, (rows + preview) * p);
    nnl_product_record(product, "EXPECTED", self.applied, rows * layout->n_inputs);
    return outcome;
}

static void add_port(nnl_ports *ports, const nnl_variable_info *signal, double start,
                     nnl_arena *arena) {
    *NNL_PUSH(arena, nnl_port, ports->items, ports->count) =
        (nnl_port){signal->name, signal->unit, start};
}

static void name_ports(nnl_product *self, const nnl_scenario *scenario,
                       const nnl_controller *controller) {
    const nnl_layout *layout = &scenario->plant.layout;
    nnl_ports *ports = self->ports;
    ports[0] = (nnl_ports){"MEASURED", "", .flow = NNL_PORTS_IN};
    ports[1] = (nnl_ports){"OUTPUT", "_ref", .flow = NNL_PORTS_IN};
    ports[2] = (nnl_ports){"INPUT", "", .flow = NNL_PORTS_OUT};
    ports[3] = (nnl_ports){"SIGNAL", "", .flow = NNL_PORTS_ASIDE};
    for (size_t i = 0; i < controller->n_reads; i++) {
        add_port(&ports[0], &layout->signals[controller->reads[i]],
                 scenario->initial[controller->reads[i]], self->arena);
    }
    for (size_t o = 0; o < layout->n_outputs; o++) {
        add_port(&ports[1], nnl_layout_output(layout, o), scenario->initial[layout->outputs[o]],
                 self->arena);
    }
    for (size_t i = 0; i < layout->n_inputs; i++) {
        add_port(&ports[2], &layout->inputs[i], 0, self->arena);
    }
    for (size_t i = 0; i < controller->n_signals; i++) {
        add_port(&ports[3], &controller->signals[i], 0, self->arena);
    }
}

/* Gives the law's memory at the end of the scenario's own run. */
static nnl_status train(const nnl_run *run, const void **memory, nnl_arena *arena, nnl_error *err) {
    nnl_outcome outcome;
    nnl_loop_run(run, 1, nullptr, &outcome, arena);
    *memory = outcome.memory;
    if (outcome.status != NNL_RUN_OK ||
        !isfinite(nnl_learning_norm(&run->controller->learning, *memory))) {
        return NNL_FAIL(err, NNL_IN_FILE("--learned"),
                        "its run fails (%s), so what it learned cannot be trusted; mend that first",
                        outcome.status != NNL_RUN_OK ? nnl_outcome_message(&outcome, arena)
                                                     : "a weight is not finite");
    }
    return NNL_OK;
}

static const char *manner_of(const nnl_controller *controller, nnl_export_choice choice) {
    const bool is_frozen = choice.is_frozen || controller->keys.frozen;
    return !controller->learns ? ""
           : choice.is_trained
               ? (is_frozen ? ", frozen after the run" : ", still learning after the run")
               : (is_frozen ? ", frozen" : ", learning from its start");
}

nnl_status nnl_export_controller(const nnl_scenario *scenario, nnl_export_choice choice,
                                 const nnl_export_options *options, nnl_findings *findings,
                                 nnl_error *err) {
    nnl_arena *arena = findings->arena;
    nnl_run run = nnl_run_of(scenario, choice.contender);
    const void *memory = nullptr;
    NNL_TRY(choice.is_trained && run.controller->learns ? train(&run, &memory, arena, err)
                                                        : NNL_OK);
    const nnl_controller controller =
        nnl_learned_carry(run.controller, memory, choice.is_frozen, arena);
    const nnl_station station = nnl_station_of(scenario, &controller, arena);
    const char *name = scenario->contenders[choice.contender].name;
    run.controller = &controller;

    nnl_product product = nnl_product_new("controller", options, arena);
    product.description =
        nnl_format(arena, "The controller %s (%s%s) of %s", name, controller.type->info.name,
                   manner_of(&controller, choice), options->source);
    product.sample_time = scenario->clock.period;
    product.head_bytes = sizeof(nnl_station_state);
    product.n_reals = nnl_station_memory(&station, &controller);
    name_ports(&product, scenario, &controller);
    nnl_product_fill_count(&product, "REFERENCE_ROWS", station.n_rows);
    nnl_product_fill(
        &product, "ROOT",
        nnl_scribe_structs(&product.constants, "station", &nnl_station_listing, &station, 1));
    if (product.constants.is_incomplete) {
        return NNL_FAIL(
            err, nnl_scenario_settings_of(scenario, name)->at,
            "'%s' has a law from a plugin, whose source nnloop does not hold; export the others, "
            "and build that law from its own source",
            name);
    }
    const nnl_outcome outcome = record_run(&product, &run, station.n_rows - 1);
    NNL_TRY(nnl_product_publish(&product, findings, err));
    if (outcome.status != NNL_RUN_OK) {
        findings->warning = nnl_format(arena, "this controller fails in its own scenario: %s",
                                       nnl_outcome_message(&outcome, arena));
    }
    return NNL_OK;
}
