#include "controllers/step/equations.h"

typedef struct {
    nnl_real *command, *advance, *start; /* registers */
    nnl_real *results, *states, *slopes, *sum, *next;
} parts;

static size_t n_states(const nnl_typed_law *self) {
    return self->n_flows + self->n_jumps;
}

size_t nnl_typed_law_reals(const nnl_typed_law *self) {
    return self->command.n_results + self->command.n_registers + self->advance.n_registers +
           self->start.n_registers + 4 * n_states(self);
}

static parts parts_of(const nnl_typed_law *self, void *memory) {
    parts p;
    p.results = memory;
    p.command = p.results + self->command.n_results;
    p.advance = p.command + self->command.n_registers;
    p.start = p.advance + self->advance.n_registers;
    p.states = p.start + self->start.n_registers;
    p.slopes = p.states + n_states(self);
    p.sum = p.slopes + n_states(self);
    p.next = p.sum + n_states(self);
    return p;
}

/* Returns the registers of the states. Without `applied`, those of the inputs are skipped. */
static nnl_real *load(const nnl_typed_law *self, nnl_real *registers, const nnl_sample *in,
                      const nnl_real *applied, const nnl_real *states) {
    registers = nnl_put(registers, &in->t, 1);
    registers = nnl_put(registers, in->measured, self->n_measured);
    registers = nnl_put(registers, in->setpoint, self->n_outputs);
    registers = applied ? nnl_put(registers, applied, self->n_inputs) : registers + self->n_inputs;
    nnl_put(registers, states, n_states(self));
    return registers;
}

static void set_up(const nnl_typed_law *self, const nnl_program *program, nnl_real *registers) {
    nnl_put(registers + program->n_fast, self->params, program->n_slow);
    nnl_program_setup(program, registers);
}

static void reset(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u,
                  nnl_rng *rng) {
    const nnl_typed_law *self = constants;
    const parts p = parts_of(self, memory);
    (void)rng;
    set_up(self, &self->command, p.command);
    set_up(self, &self->advance, p.advance);
    set_up(self, &self->start, p.start);
    load(self, p.start, in, u, p.states);
    nnl_program_run(&self->start, p.start, p.states);
}

static void step(const void *constants, void *memory, const nnl_sample *in, nnl_real *u) {
    const nnl_typed_law *self = constants;
    const parts p = parts_of(self, memory);
    load(self, p.command, in, NULL, p.states);
    nnl_program_run(&self->command, p.command, p.results);
    nnl_put(u, p.results, self->n_inputs);
}

/* One step from the flows in `next`, which `trial` also holds. */
static void runge_kutta(const nnl_typed_law *self, const parts *p, nnl_real *trial, nnl_real h) {
    static const nnl_real weights[] = {1, 2, 2, 1};
    static const nnl_real nodes[] = {0.5, 0.5, 1, 1};
    const nnl_real t = p->advance[0];
    for (size_t stage = 0; stage < 4; stage++) {
        nnl_program_run(&self->advance, p->advance, p->slopes);
        for (size_t i = 0; i < self->n_flows; i++) {
            p->sum[i] = (stage > 0 ? p->sum[i] : 0) + weights[stage] * p->slopes[i];
            trial[i] = p->next[i] + h * (stage < 3 ? nodes[stage] * p->slopes[i] : p->sum[i] / 6);
        }
        p->advance[0] = t + nodes[stage] * h;
    }
    nnl_put(p->next, trial, self->n_flows);
}

static void update(const void *constants, void *memory, const nnl_sample *in,
                   const nnl_real *applied) {
    const nnl_typed_law *self = constants;
    const parts p = parts_of(self, memory);
    nnl_real *trial = load(self, p.advance, in, applied, p.states);
    if (self->n_jumps > 0) {
        nnl_program_run(&self->advance, p.advance, p.next);
    }
    nnl_put(p.next, p.states, self->n_flows);
    for (size_t i = 0; i < self->substeps; i++) {
        runge_kutta(self, &p, trial, self->sample_time / (nnl_real)self->substeps);
    }
    nnl_put(p.states, p.next, n_states(self));
}

static void report(const void *constants, const void *memory, nnl_real *signals) {
    const nnl_typed_law *self = constants;
    nnl_put(signals, (const nnl_real *)memory + self->n_inputs, self->n_signals);
}

const nnl_law nnl_equations_law = {
    .reset = reset, .step = step, .update = update, .report = report};
