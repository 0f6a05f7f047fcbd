/* The laws that hold other laws. */
#include "controllers/step/composite.h"
#include "controllers/step/expert.h"
#include "controllers/step/observer.h"
#include "controllers/step/preset.h"
#include "sim/export/listings/listings.h"

extern const nnl_listing nnl_typed_law_listing;

NNL_LISTING(nnl_part) {
    LAW();
    VALUES(n_measured, n_signals, takes_reference);
    ARRAY(slots, self->n_measured);
    PLACE(measured_at);
    PLACE(memory_at);
}

NNL_LISTING(nnl_composite_part) {
    STRUCT(part, nnl_part);
    VALUES(cue, n_setpoints, fed, slot, n_outputs);
    ARRAY(lows, self->n_outputs);
    ARRAY(highs, self->n_outputs);
    ARRAY(starts, self->n_outputs);
}

NNL_LISTING(nnl_composite) {
    STRUCT(typed, nnl_typed_law);
    STRUCTS(parts, nnl_composite_part, self->n_parts);
    VALUES(n_parts, n_measured, width);
    PLACE(reals_at);
}

NNL_LISTING(nnl_expert_rule) {
    VALUES(action, hold);
}

NNL_LISTING(nnl_expert_output) {
    VALUES(slot, is_angle, least_swing);
}

NNL_LISTING(nnl_expert_limit) {
    VALUES(slot);
    ROW(calm);
    ROW(limits);
}

NNL_LISTING(nnl_expert_weights) {
    PLACE(offset);
    VALUES(count);
}

NNL_LISTING(nnl_expert) {
    STRUCT(network, nnl_part);
    STRUCT(safe, nnl_part);
    STRUCT(program, nnl_program);
    STRUCTS(rules, nnl_expert_rule, self->n_rules);
    STRUCTS(outputs, nnl_expert_output, self->n_outputs);
    STRUCTS(limits, nnl_expert_limit, self->n_limits);
    STRUCTS(weights, nnl_expert_weights, self->n_sets);
    VALUES(n_rules, n_outputs, n_limits, n_sets, n_weights, n_measured, n_inputs, response);
    PLACE(rules_at);
    PLACE(ringing_at);
    PLACE(reals_at);
}

NNL_LISTING(nnl_observer_law) {
    const size_t width = self->n_states + self->n_inputs;
    const size_t rows = self->n_measured + self->n_estimates;
    LAW();
    VALUES(n_reads, n_signals, n_states, n_inputs, n_measured, n_estimates, n_shown, longest_delay);
    ARRAY(sources, self->n_reads);
    ARRAY(advance, self->n_states * width);
    ARRAY(outputs, rows * width);
    ARRAY(gain, self->n_states * self->n_measured);
    ARRAY(first_gain, self->n_states * self->n_measured);
    ARRAY(centres, rows + self->n_inputs);
    ARRAY(delays, self->n_inputs);
    PLACE(memory_at);
}

NNL_LISTING(nnl_preset_run) {
    PLACE(offset);
    VALUES(count);
    ARRAY(values, self->count);
}

NNL_LISTING(nnl_preset) {
    LAW();
    STRUCTS(runs, nnl_preset_run, self->n_runs);
    VALUES(n_runs, is_frozen);
}
