#include "nn/kernel/ensemble.h"
#include "nn/kernel/narx.h"
#include "nn/kernel/online.h"
#include "nn/kernel/recurrent_model.h"
#include "sim/export/listings/listings.h"

NNL_LISTING(nnl_lags) {
    VALUES(n_outputs, n_inputs, na, n_states, n_terms);
    ARRAY(nb, self->n_inputs);
    ARRAY(nk, self->n_inputs);
}

NNL_LISTING(nnl_narx) {
    STRUCT(lags, nnl_lags);
    VALUES(n_seen, is_affine);
    ARRAY(linear, self->lags.n_outputs * self->lags.n_terms);
    ARRAY(view, self->n_seen * self->lags.n_terms);
    ARRAY(scales, self->n_seen > 0 ? nnl_narx_answers(self) : 0);
    STRUCT(network, nnl_trained);
}

NNL_LISTING(nnl_online_model) {
    STRUCT(lags, nnl_lags);
    STRUCT(net, nnl_rbf_narx);
    ARRAY(weights, self->net.n_outputs * self->net.n_weights);
    ARRAY(centres, self->net.n_inputs + self->net.n_outputs);
    ARRAY(scales, self->net.n_inputs + self->net.n_outputs);
}

NNL_LISTING(nnl_recurrent_model) {
    STRUCT(delays, nnl_lags);
    STRUCTS(shape, nnl_recurrent, 1);
    ARRAY(weights, self->shape->first_initial + self->shape->n_past);
    VALUES(doubt, drift);
}

/* Identification writes to these arrays, so they are not const. The step only reads them. */
#define READ_ONLY(name, count)                                                                \
    nnl_draft_set(draft, MEMBER(name),                                                        \
                  nnl_format(draft->text.arena, "(nnl_real *)%s",                             \
                             nnl_scribe_array(draft->scribe, #name, "nnl_real", NNL_OF_REALS, \
                                              self->name, count)))

NNL_LISTING(nnl_member) {
    const size_t n = nnl_member_order(self);
    STRUCT(net, nnl_state_space);
    ARRAY(delays, nnl_member_inputs(self));
    nnl_draft_set(draft, MEMBER(n_starts), "1");
    nnl_draft_set(draft, MEMBER(settling), "NULL");
    READ_ONLY(starts, n);
    READ_ONLY(spread, n);
    READ_ONLY(bounds, n);
    READ_ONLY(tracking, n + self->net.output.n_out);
}

NNL_LISTING(nnl_ensemble) {
    VALUES(count, n_core, longest_delay);
    STRUCTS(members, nnl_member, self->count);
}

NNL_LISTING(nnl_scaler) {
    VALUES(count);
    ARRAY(centres, self->count);
    ARRAY(spreads, self->count);
    ARRAY(mixing, self->count * self->count);
}

static size_t narx_work(const nnl_narx *narx) {
    return narx->lags.n_terms + narx->n_seen + nnl_narx_answers(narx) +
           nnl_trained_work(&narx->network);
}

#define RECURSIONS(X)                                          \
    X(nnl_network_recursion, nnl_trained, nnl_trained_work)    \
    X(nnl_narx_recursion, nnl_narx, narx_work)                 \
    X(nnl_online_recursion, nnl_online_model, nnl_online_work) \
    X(nnl_ensemble_recursion, nnl_ensemble, nnl_ensemble_work) \
    X(nnl_recurrent_recursion, nnl_recurrent_model, nnl_recurrent_model_work)

bool nnl_stand_in_equip(nnl_stand_in *self, nnl_recursion_step *step) {
#define EQUIP(name, type, work)              \
    if (step == name.step) {                 \
        self->recursion = &name;             \
        self->work_size = work(self->model); \
    }
    RECURSIONS(EQUIP)
    return self->recursion;
}

NNL_LISTING(nnl_stand_in) {
#define LIST(name, type, work)                                     \
    if (self->recursion == &name) {                                \
        nnl_draft_routine(draft, MEMBER(recursion), MEMBER(model), \
                          (nnl_routine){#name, &type##_listing});  \
    }
    RECURSIONS(LIST)
    STRUCT(inputs, nnl_scaler);
    STRUCT(outputs, nnl_scaler);
    VALUES(n_outputs, n_states, work_size, settling);
}
