#include "nn/kernel/decision.h"
#include "nn/kernel/fuzzy.h"
#include "nn/kernel/projection.h"
#include "nn/kernel/radial.h"
#include "nn/kernel/rbf.h"
#include "nn/kernel/rbf_narx.h"
#include "nn/kernel/recurrent.h"
#include "nn/kernel/rls.h"
#include "nn/kernel/state_space.h"
#include "nn/kernel/tiles.h"
#include "sim/export/listings/listings.h"

NNL_LISTING(nnl_mlp) {
    VALUES(n_layers, cascades);
    ARRAY(sizes, self->n_layers + 1);
    nnl_draft_array(draft, MEMBER(activations), "nnl_activation", NNL_OF_TAGS, self->n_layers);
}

NNL_LISTING(nnl_perceptron) {
    STRUCT(layer, nnl_mlp);
    VALUES(classifies);
}

NNL_LISTING(nnl_prototypes) {
    VALUES(count, size, grid_columns, n_classes);
}

NNL_LISTING(nnl_projection) {
    VALUES(count, size);
}

NNL_LISTING(nnl_radial) {
    VALUES(n_inputs, n_units, n_outputs, basis, power, n_sharpness, n_tail);
}

NNL_LISTING(nnl_fuzzy) {
    VALUES(n_inputs, n_outputs, n_rules, shape);
    ARRAY(firsts, self->n_inputs + 1);
    ARRAY(premises, self->n_rules * self->n_inputs);
}

NNL_LISTING(nnl_layer) {
    VALUES(first_input, n_inputs, first_unit, n_units, first_weight, activation);
}

NNL_LISTING(nnl_recurrent) {
    STRUCT(hidden, nnl_layer);
    STRUCT(output, nnl_layer);
    VALUES(n_inputs, n_past, n_values, n_diagonal, first_diagonal, first_initial);
    ARRAY(sources, self->n_past);
}

typedef struct {
    nnl_routine routine;
    size_t work;
} function;

static function function_of(const nnl_trained *net) {
#define IF_IT_IS(name, type, work)                         \
    if (net->forward == name) {                            \
        [[maybe_unused]] const type *shape = net->shape;   \
        return (function){{#name, &type##_listing}, work}; \
    }
    IF_IT_IS(nnl_mlp_evaluate, nnl_mlp, nnl_mlp_values(shape))
    IF_IT_IS(nnl_perceptron_forward, nnl_perceptron, nnl_mlp_values(&shape->layer))
    IF_IT_IS(nnl_prototypes_forward, nnl_prototypes, 0)
    IF_IT_IS(nnl_projection_forward, nnl_projection, 0)
    IF_IT_IS(nnl_radial_forward, nnl_radial, nnl_radial_terms(shape))
    IF_IT_IS(nnl_fuzzy_forward, nnl_fuzzy, shape->n_rules + shape->firsts[shape->n_inputs])
    IF_IT_IS(nnl_recurrent_evaluate, nnl_recurrent, shape->n_values)
    return (function){0};
}

size_t nnl_trained_work(const nnl_trained *net) {
    return function_of(net).work;
}

NNL_LISTING(nnl_trained) {
    nnl_draft_routine(draft, MEMBER(forward), MEMBER(shape), function_of(self).routine);
    VALUES(n_weights);
    ARRAY(weights, self->n_weights);
}

NNL_LISTING(nnl_rbf_axis) {
    VALUES(count, first, spacing, width);
}

NNL_LISTING(nnl_rbf_grid) {
    VALUES(n_inputs);
    STRUCTS(axes, nnl_rbf_axis, self->n_inputs);
}

NNL_LISTING(nnl_rbf_table) {
    STRUCT(grid, nnl_rbf_grid);
    VALUES(rows, columns);
}

NNL_LISTING(nnl_rbf_narx) {
    VALUES(n_outputs, n_inputs, na, nb, n_states, n_taps, a, b);
    VALUES(gain, drive, level, damping, n_weights);
    ARRAY(mix, self->n_outputs * self->n_taps);
}

NNL_LISTING(nnl_map) {
    VALUES(n_in, n_units, n_out);
}

NNL_LISTING(nnl_state_space) {
    STRUCT(advance, nnl_map);
    STRUCT(output, nnl_map);
    ARRAY(weights, nnl_state_space_size(self));
}

NNL_LISTING(nnl_tiles) {
    size_t n_knots = 0;
    for (size_t i = 0; i < self->n_inputs; i++) {
        n_knots += self->n_cuts[i] + 2;
    }
    VALUES(n_inputs, n_tilings, width);
    ARRAY(n_cuts, self->n_inputs);
    ARRAY(knots, n_knots);
}

NNL_LISTING(nnl_rls) {
    VALUES(size, start, forgetting);
}
