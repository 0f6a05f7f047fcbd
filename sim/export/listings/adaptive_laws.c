/* The laws that learn a network as they run. */
#include "controllers/step/concurrent.h"
#include "controllers/step/inverse.h"
#include "controllers/step/model_free.h"
#include "controllers/step/nn_str.h"
#include "nn/kernel/padding.h"
#include "sim/export/listings/listings.h"

NNL_LISTING(nnl_mrac_places) {
    VALUES(measured, setpoints, network, applied, size);
}

NNL_LISTING(nnl_mrac_map) {
    VALUES(rows, columns);
    ARRAY(values, nnl_padded(self->rows) * self->columns);
}

NNL_LISTING(nnl_mrac_angle) {
    VALUES(place, size);
    ARRAY(start, self->size);
    ARRAY(anchor, self->size);
}

NNL_LISTING(nnl_mrac_network) {
    VALUES(n_channels, n_inputs, n_ranged, has_hidden_layer, has_linear_part, is_normalised, keep);
    VALUES(e_modification, dead_zone, bound, n_weights, n_unit_weights, work_size);
    STRUCT(rbf, nnl_rbf_table);
    STRUCT(mlp, nnl_mlp);
}

NNL_LISTING(nnl_mrac) {
    STRUCT(at, nnl_mrac_places);
    VALUES(n_inputs, n_outputs, n_angles, handover_samples, handover_offset, terms_offset,
           network_offset);
    STRUCTS(angles, nnl_mrac_angle, self->n_angles);
    STRUCT(start, nnl_mrac_map);
    STRUCT(next, nnl_mrac_map);
    STRUCT(terms, nnl_mrac_map);
    ARRAY(cancel, self->n_inputs * self->network.n_channels);
    STRUCT(network, nnl_mrac_network);
}

NNL_LISTING(nnl_concurrent) {
    STRUCTS(mrac, nnl_mrac, 1);
    ARRAY(top, self->mrac->at.size);
    VALUES(input_gain, bias, window, capacity);
    PLACE(state_at);
}

NNL_LISTING(nnl_identifier) {
    const nnl_rbf_narx *net = &self->net;
    STRUCT(net, nnl_rbf_narx);
    VALUES(nk, agility, pace);
    ARRAY(weights, net->n_outputs * net->n_weights);
    ARRAY(spread, net->n_outputs * net->n_weights);
    ARRAY(noise, net->n_outputs);
    ARRAY(drift, net->n_outputs);
    ARRAY(no_input, net->n_inputs);
}

NNL_LISTING(nnl_receding) {
    VALUES(n_states, n_moves);
    ARRAY(cost, self->n_states * self->n_states);
    ARRAY(penalty, self->n_moves);
}

NNL_LISTING(nnl_str_output) {
    VALUES(is_angle, centre, scale, model_state);
    STRUCT(model, nnl_filter);
}

NNL_LISTING(nnl_str_input) {
    VALUES(centre, scale, min, max, most_move);
}

NNL_LISTING(nnl_str) {
    STRUCTS(outputs, nnl_str_output, self->identifier.net.n_outputs);
    STRUCTS(inputs, nnl_str_input, self->identifier.net.n_inputs);
    STRUCT(identifier, nnl_identifier);
    STRUCT(plan, nnl_receding);
    VALUES(first_horizon, reach);
}

NNL_LISTING(nnl_inverse_shape) {
    VALUES(stride, horizon, na, nb, n_moves);
}

NNL_LISTING(nnl_inverse) {
    STRUCT(shape, nnl_inverse_shape);
    STRUCT(guide, nnl_guide);
    STRUCT(input, nnl_channel);
    STRUCT(output, nnl_channel);
    STRUCT(rules, nnl_fuzzy);
    ARRAY(memberships,
          nnl_fuzzy_membership(&self->rules, self->rules.firsts[NNL_INVERSE_PREMISES]));
    ARRAY(start, self->rls.size);
    STRUCT(rls, nnl_rls);
    VALUES(locality, least_slope, output_noise, input_noise);
}

NNL_LISTING(nnl_model_free) {
    STRUCT(guide, nnl_guide);
    STRUCT(output, nnl_channel);
    VALUES(n_units, delay, magnification, kp, rate, bias);
}
