/* An export as a co-simulation FMU, after the Functional Mock-up Interface 2.0. A variable's value
 * reference is its place among the ports, the inputs first. */
#include "core/process.h"
#include "core/step/random.h"
#include "sim/export/product.h"

typedef struct {
    nnl_arena *arena;
    nnl_builder variables, outputs, starts;
    const char **names, **units;
    size_t count, n_inputs, n_units;
} description;

/* A flat name may hold any character but a tab or a line's end. */
static const char *unique_name(description *self, const nnl_ports *ports, size_t index) {
    char *name = nnl_format(self->arena, "%s%s", ports->items[index].name, ports->suffix);
    for (char *c = name; (c = strpbrk(c, "\t\r\n"));) {
        *c = ' ';
    }
    while (nnl_find_name(NNL_NAMES(self->names, self->count), name) != NNL_NONE) {
        name = nnl_format(self->arena, "%s_", name);
    }
    return *NNL_PUSH(self->arena, const char *, self->names, self->count) = name;
}

static void add_variable(description *self, const nnl_ports *ports, size_t index) {
    nnl_arena *arena = self->arena;
    const nnl_port *port = &ports->items[index];
    const bool is_input = ports->flow == NNL_PORTS_IN;
    const char *name = nnl_markup_text(unique_name(self, ports, index), arena);
    nnl_append(&self->variables,
               "    <ScalarVariable name=\"%s\" valueReference=\"%zu\" causality=\"%s\" "
               "variability=\"%s\"><Real",
               name, self->count - 1, is_input ? "input" : "output",
               is_input ? "continuous" : "discrete");
    if (port->unit && *port->unit) {
        nnl_append(&self->variables, " unit=\"%s\"", nnl_markup_text(port->unit, arena));
        if (nnl_find_name(NNL_NAMES(self->units, self->n_units), port->unit) == NNL_NONE) {
            *NNL_PUSH(arena, const char *, self->units, self->n_units) = port->unit;
        }
    }
    if (is_input) {
        nnl_append(&self->variables, " start=\"%s\"", nnl_format_exact(arena, port->start));
        nnl_append(&self->starts, "%.17e, ", port->start);
        self->n_inputs++;
    } else {
        nnl_append(&self->outputs, "      <Unknown index=\"%zu\"/>\n", self->count);
    }
    nnl_append(&self->variables, "/></ScalarVariable>\n");
}

/* The schema allows no empty list. */
static const char *unit_definitions(const description *self) {
    nnl_builder text = {.arena = self->arena};
    for (size_t i = 0; i < self->n_units; i++) {
        nnl_append(&text, "    <Unit name=\"%s\"/>\n",
                   nnl_markup_text(self->units[i], self->arena));
    }
    return text.text
               ? nnl_format(self->arena, "  <UnitDefinitions>\n%s  </UnitDefinitions>\n", text.text)
               : "";
}

static void describe(nnl_product *product) {
    nnl_arena *arena = product->arena;
    description self = {arena, .variables.arena = arena, .outputs.arena = arena,
                        .starts.arena = arena};
    nnl_builder files = {.arena = arena};
    for (const nnl_ports *ports = product->ports; ports < product->ports + NNL_MOST_PORT_GROUPS;
         ports++) {
        for (size_t i = 0; ports->flow != NNL_PORTS_ASIDE && i < ports->count; i++) {
            add_variable(&self, ports, i);
        }
    }
    for (size_t i = 0; i < product->n_sources; i++) {
        nnl_append(&files, "      <File name=\"%s\"/>\n", product->sources[i]);
    }
    const nnl_rng hash = nnl_rng_branch_by_text(
        nnl_rng_branch_by_text((nnl_rng){0}, self.variables.text), product->constants.code.text);
    nnl_product_fill(product, "GUID",
                     nnl_format(arena, "nnloop-%016llx", (unsigned long long)hash.state));
    nnl_product_fill(product, "MARKUP_DESCRIPTION", nnl_markup_text(product->description, arena));
    nnl_product_fill(product, "FILES", files.text);
    nnl_product_fill(product, "UNITS", unit_definitions(&self));
    nnl_product_fill(
        product, "EXPERIMENT",
        isnan(product->sample_time)
            ? ""
            : nnl_format(arena, " stepSize=\"%s\"", nnl_format_exact(arena, product->sample_time)));
    nnl_product_fill(product, "VARIABLES", self.variables.text);
    nnl_product_fill(product, "UNKNOWNS", self.outputs.text);
    nnl_product_fill(product, "STARTS", nnl_built(&self.starts));
    nnl_product_fill_count(product, "N_GIVEN", self.n_inputs);
    nnl_product_fill_count(product, "N_VARIABLES", self.count);
    nnl_product_fill(product, "SAMPLE",
                     nnl_product_expand(product, nnl_join(arena, product->kind, "_", "fmu.c")));
}

nnl_status nnl_product_make_fmu(nnl_product *self, nnl_error *err) {
    nnl_arena *arena = self->arena;
    describe(self);
    NNL_TRY(nnl_product_write(self, "modelDescription.xml",
                              nnl_product_expand(self, "modelDescription.xml"), err));
    NNL_TRY(nnl_product_write(self, nnl_join(arena, self->name, "_", "fmu.c"),
                              nnl_product_expand(self, "fmu.c"), err));
    NNL_TRY(nnl_folder_claim(self->folder, nnl_join(arena, self->name, ".", "fmu"), err));
    NNL_TRY(nnl_folder_flush(self->folder, err));
    const nnl_process_end end = nnl_process_run((const char *const[]){"make", "-s", "fmu", nullptr},
                                                nnl_folder_staging(self->folder), arena);
    if (end.last_words) {
        return NNL_FAIL(
            err, NNL_IN_FILE("--to fmu"),
            "an FMU is built with make, a C compiler and zip, and that failed (%.300s); install "
            "them, on Debian or Ubuntu with 'apt-get install make gcc zip'",
            end.start_error != 0 ? "make could not start" : end.last_words);
    }
    return NNL_OK;
}
