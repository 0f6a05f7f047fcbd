/* The laws that work through an identified model. */
#include "controllers/step/indirect_mrac.h"
#include "controllers/step/inversion.h"
#include "controllers/step/mpc.h"
#include "sim/export/listings/listings.h"

NNL_LISTING(nnl_predictor) {
    const size_t n = nnl_predictor_order(self);
    STRUCT(net, nnl_state_space);
    VALUES(n_inputs, n_loads, longest_delay, n_outputs, smoothing, is_parallel);
    STRUCTS(inputs, nnl_channel, self->n_inputs);
    STRUCTS(measured, nnl_channel, self->net.output.n_out);
    ARRAY(noise, n + self->net.output.n_out);
    ARRAY(start, n);
    ARRAY(spread, n);
}

NNL_LISTING(nnl_plan_form) {
    VALUES(n_knots, horizon, n_signals);
    ARRAY(knots, self->n_knots);
}

NNL_LISTING(nnl_hinged) {
    VALUES(size, width, n_hinges);
    ARRAY(lows, self->n_hinges);
    ARRAY(highs, self->n_hinges);
    ARRAY(weights, self->n_hinges);
}

NNL_LISTING(nnl_mpc) {
    STRUCT(predictor, nnl_predictor);
    STRUCT(guide, nnl_guide);
    STRUCT(form, nnl_plan_form);
    STRUCT(problem, nnl_hinged);
    VALUES(n_ending, n_moving, has_rates, n_bounded, iterations);
    ARRAY(weights, self->guide.n_outputs);
    ARRAY(move_weights, self->predictor.n_inputs);
    ARRAY(ending, self->n_ending * (self->n_moving + self->guide.n_outputs));
    ARRAY(bounded, self->n_bounded);
    ARRAY(tolerances, self->n_bounded);
}

NNL_LISTING(nnl_inversion) {
    STRUCT(predictor, nnl_predictor);
    STRUCT(guide, nnl_guide);
    STRUCT(form, nnl_plan_form);
    STRUCT(problem, nnl_hinged);
    ARRAY(weights, self->guide.n_outputs);
    ARRAY(floors, self->predictor.n_inputs);
    VALUES(iterations);
}

NNL_LISTING(nnl_indirect_mrac) {
    STRUCT(predictor, nnl_predictor);
    STRUCT(guide, nnl_guide);
    STRUCT(net, nnl_mlp);
    ARRAY(weights, nnl_mlp_weights(&self->net, self->net.n_layers));
    VALUES(magnification, trim_rate);
    ARRAY(small_errors, self->guide.n_outputs);
}
