#include "controllers/step/composite.h"

typedef struct {
    const nnl_real *results;     /* the typed law's */
    nnl_real *given, *outputs;   /* its measurements, which end with the parts' outputs */
    nnl_real *last, *told, *own; /* rows of inputs; the third has each part's command */
    nnl_real *active, *cut;      /* for each part, 1 or 0 */
    nnl_sample sample;           /* for the typed law */
} places;

size_t nnl_composite_reals(const nnl_composite *self) {
    return self->typed.n_measured + (2 + self->n_parts) * self->typed.n_inputs + 2 * self->n_parts;
}

static places places_of(const nnl_composite *self, void *memory, const nnl_sample *in) {
    const size_t m = self->typed.n_inputs;
    places at;
    at.results = memory;
    at.given = nnl_reals_at(memory, self->reals_at);
    at.outputs = nnl_put(at.given, in->measured, self->n_measured);
    at.last = at.given + self->typed.n_measured;
    at.told = at.last + m;
    at.own = at.told + m;
    at.active = at.own + self->n_parts * m;
    at.cut = at.active + self->n_parts;
    at.sample = *in;
    at.sample.measured = at.given;
    return at;
}

static void evaluate(const nnl_composite *self, void *memory, const places *at) {
    nnl_equations_law.step(&self->typed, memory, &at->sample, at->told);
}

static void set_outputs(const nnl_composite *self, const places *at, size_t index,
                        const nnl_real *u) {
    const nnl_composite_part *part = &self->parts[index];
    for (size_t i = 0; i < self->width; i++) {
        const size_t input = i % self->typed.n_inputs;
        at->outputs[index * self->width + i] =
            nnl_clamp(u[input], part->lows[input], part->highs[input]);
    }
}

static nnl_sample sample_for(const nnl_composite_part *part, const places *at,
                             const nnl_sample *in) {
    nnl_sample own = *in;
    own.slacks = NULL; /* tell() has allowed for them */
    if (part->n_setpoints > 0) {
        own.setpoint = own.references = at->results + part->cue + 1;
    }
    return own;
}

/* What the part would have had to command for the plant to get `applied`, or, if `is_held_up`, for
 * the part that it feeds to have no error. */
static const nnl_real *tell(const nnl_composite *self, const places *at, size_t index,
                            const nnl_sample *in, const nnl_real *applied, bool is_held_up) {
    const nnl_composite_part *part = &self->parts[index];
    const nnl_composite_part *fed = &self->parts[part->fed];
    const nnl_real *slopes = at->results + part->cue + 1 + part->n_setpoints;
    for (size_t i = 0; i < self->typed.n_inputs; i++) {
        const nnl_real gap = part->fed == 0
                                 ? nnl_heeded(in, i, at->results[i], applied) - at->results[i]
                             : is_held_up ? in->measured[fed->slot] - at->results[fed->cue + 1]
                                          : 0;
        const nnl_real change = gap / slopes[i];
        at->told[i] = at->outputs[index * self->width + i] + (isfinite(change) ? change : 0);
    }
    return at->told;
}

static void reset(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u,
                  nnl_rng *rng) {
    const nnl_composite *self = constants;
    const places at = places_of(self, memory, in);
    nnl_put(at.last, u, self->typed.n_inputs);
    for (size_t i = 0; i < self->n_parts; i++) {
        set_outputs(self, &at, i, self->parts[i].starts ? self->parts[i].starts : u);
        at.active[i] = 1;
    }
    nnl_equations_law.reset(&self->typed, memory, &at.sample, u, rng);
    evaluate(self, memory, &at);
    for (size_t i = 0; i < self->n_parts; i++) {
        const nnl_composite_part *part = &self->parts[i];
        const nnl_sample own = sample_for(part, &at, in);
        nnl_part_reset(&part->part, memory, &own, part->starts ? part->starts : u, rng);
    }
}

static void resume(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u) {
    const nnl_composite *self = constants;
    const places at = places_of(self, memory, in);
    nnl_put(at.last, u, self->typed.n_inputs);
    for (size_t i = 0; i < self->n_parts; i++) {
        at.active[i] = 0;
    }
}

static void step(const void *constants, void *memory, const nnl_sample *in, nnl_real *u) {
    const nnl_composite *self = constants;
    const places at = places_of(self, memory, in);
    for (size_t i = 0; i < self->n_parts; i++) {
        const nnl_composite_part *part = &self->parts[i];
        const nnl_sample own = sample_for(part, &at, in);
        const bool was_active = at.active[i] != 0;
        evaluate(self, memory, &at);
        at.active[i] = at.results[part->cue] != 0 &&
                       nnl_all_finite(1 + part->n_setpoints, at.results + part->cue);
        if (at.active[i] != 0) {
            if (!was_active) {
                nnl_part_resume(&part->part, memory, &own, tell(self, &at, i, in, at.last, true));
            }
            nnl_part_step(&part->part, memory, &own, at.own + i * self->typed.n_inputs);
            set_outputs(self, &at, i, at.own + i * self->typed.n_inputs);
        }
    }
    nnl_equations_law.step(&self->typed, memory, &at.sample, u);
}

/* From the last part to the first, so that an outer loop knows whether its inner one was cut. */
static void update(const void *constants, void *memory, const nnl_sample *in,
                   const nnl_real *applied) {
    const nnl_composite *self = constants;
    const places at = places_of(self, memory, in);
    const size_t m = self->typed.n_inputs;
    for (size_t i = self->n_parts; i-- > 0;) {
        const nnl_composite_part *part = &self->parts[i];
        const nnl_sample own = sample_for(part, &at, in);
        const nnl_real *told = tell(self, &at, i, in, applied, at.cut[part->fed] != 0);
        at.cut[i] = at.active[i] == 0;
        for (size_t j = 0; j < m; j++) {
            at.cut[i] = at.cut[i] != 0 || told[j] != at.own[i * m + j];
        }
        if (at.active[i] != 0) {
            nnl_part_update(&part->part, memory, &own, told);
        }
    }
    nnl_put(at.last, applied, m);
    nnl_equations_law.update(&self->typed, memory, &at.sample, applied);
}

static void restore(const void *constants, void *memory) {
    const nnl_composite *self = constants;
    for (size_t i = 0; i < self->n_parts; i++) {
        nnl_part_restore(&self->parts[i].part, memory);
    }
}

static void report(const void *constants, const void *memory, nnl_real *signals) {
    const nnl_composite *self = constants;
    const nnl_real *outputs = nnl_reals_in(memory, self->reals_at) + self->n_measured;
    nnl_equations_law.report(&self->typed, memory, signals);
    signals += self->typed.n_signals;
    for (size_t i = 0; i < self->n_parts; i++) {
        signals = nnl_put(signals, outputs + i * self->width, self->typed.n_inputs);
        nnl_part_report(&self->parts[i].part, memory, signals);
        signals += self->parts[i].part.n_signals;
    }
}

const nnl_law nnl_composite_law = {.reset = reset,
                                   .resume = resume,
                                   .step = step,
                                   .update = update,
                                   .restore = restore,
                                   .report = report};
