/* The laws that learn nothing as they run, and use no model. */
#include "controllers/step/clone.h"
#include "controllers/step/equations.h"
#include "controllers/step/open_loop.h"
#include "controllers/step/policy.h"
#include "sim/export/listings/listings.h"

NNL_LISTING(nnl_open_loop) {
    VALUES(n_inputs);
    ARRAY(follows_reference, self->n_inputs);
    ARRAY(bias, self->n_inputs);
}

NNL_LISTING(nnl_state_source) {
    VALUES(origin, index);
}

NNL_LISTING(nnl_state_reader) {
    VALUES(n_states, has_past);
    STRUCTS(sources, nnl_state_source, self->n_states);
}

NNL_LISTING(nnl_state_feedback) {
    const size_t n = self->reader.n_states;
    const size_t m = self->n_inputs;
    const size_t p = self->n_outputs;
    STRUCT(reader, nnl_state_reader);
    VALUES(n_inputs, n_outputs);
    ARRAY(gain, m * n);
    ARRAY(x0, n);
    ARRAY(u0, m);
    ARRAY(y0, p);
    ARRAY(equilibria, (n + m) * p);
    ARRAY(is_angle, n + p);
    ARRAY(bias, m);
    ARRAY(feedforward, m * p);
}

NNL_LISTING(nnl_policy) {
    STRUCT(frame, nnl_state_feedback);
    VALUES(hold, kind, n_levels, n_weights);
    ARRAY(scales, self->frame.reader.n_states);
    ARRAY(low, self->frame.n_inputs);
    ARRAY(high, self->frame.n_inputs);
    STRUCT(tiles, nnl_tiles);
    STRUCT(net, nnl_mlp);
    ARRAY(weights, self->n_weights);
}

NNL_LISTING(nnl_clone_view) {
    VALUES(n_measured, n_outputs, n_references, n_inputs, lags);
}

NNL_LISTING(nnl_clone) {
    STRUCT(view, nnl_clone_view);
    ARRAY(output_slots, self->view.n_outputs);
    STRUCT(net, nnl_mlp);
    ARRAY(weights, nnl_mlp_weights(&self->net, self->net.n_layers));
    ARRAY(scales, NNL_CLONE_SCALES * (nnl_clone_size(&self->view) + self->view.n_inputs));
    VALUES(unwinding);
}

NNL_LISTING(nnl_instruction) {
    VALUES(op, out, a, b, c);
}

NNL_LISTING(nnl_program) {
    VALUES(n_fast, n_slow, n_constants, n_registers, n_setup, n_code, n_results);
    ARRAY(constants, self->n_constants);
    STRUCTS(code, nnl_instruction, self->n_code);
    ARRAY(results, self->n_results);
}

NNL_LISTING(nnl_typed_law) {
    VALUES(n_measured, n_outputs, n_inputs, n_signals, n_flows, n_jumps, substeps, sample_time);
    ARRAY(params, self->command.n_slow);
    STRUCT(start, nnl_program);
    STRUCT(command, nnl_program);
    STRUCT(advance, nnl_program);
}
