/* An ensemble in model.json. */
#include "nn/model/stored.h"
#include "nn/dynamic/state_space/ensemble.h"

enum { MOST_STARTS = 1000 };

static json_t *member_json(const nnl_member *member) {
    const nnl_state_space *net = &member->net;
    const size_t n = nnl_member_order(member);
    json_t *delays = json_array();
    for (size_t i = 0; i < nnl_member_inputs(member); i++) {
        json_array_append_new(delays, json_integer((json_int_t)member->delays[i]));
    }
    return json_pack("{s:i, s:i, s:i, s:b, s:o, s:o, s:i, s:o, s:o, s:o, s:o, s:o}", "order",
                     (int)n, "state_units", (int)net->advance.n_units, "output_units",
                     (int)net->output.n_units, "feedthrough", net->output.n_in > n, "delays",
                     delays, "weights", nnl_stored_numbers(net->weights, nnl_state_space_size(net)),
                     "n_starts", (int)member->n_starts, "starts",
                     nnl_stored_numbers(member->starts, member->n_starts * n), "state_variances",
                     nnl_stored_numbers(member->spread, n), "state_bounds",
                     nnl_stored_numbers(member->bounds, n), "settling_noise",
                     nnl_stored_numbers(member->settling, n + net->output.n_out), "tracking_noise",
                     nnl_stored_numbers(member->tracking, n + net->output.n_out));
}

json_t *nnl_ensemble_save(const nnl_dynamic *model) {
    const nnl_ensemble *self = model->self;
    json_t *members = json_array();
    for (size_t i = 0; i < self->count; i++) {
        json_array_append_new(members, member_json(&self->members[i]));
    }
    return json_pack("{s:o}", "members", members);
}

static nnl_status load_delays(const nnl_loader *loader, json_t *json, size_t count,
                              nnl_member *member) {
    double *values = nullptr;
    size_t *delays = NNL_NEW(loader->arena, size_t, count);
    NNL_TRY(nnl_load_numbers(loader, json, "delays", count, &values));
    for (size_t i = 0; i < count; i++) {
        if (values[i] < 0 || values[i] > NNL_MOST_DELAY) {
            return NNL_FAIL_DAMAGED(loader, "a delay is out of range");
        }
        delays[i] = (size_t)values[i];
    }
    member->delays = delays;
    return NNL_OK;
}

static nnl_status load_member(const nnl_loader *loader, json_t *json, const nnl_dynamic *model,
                              nnl_member *member) {
    nnl_state_space *net = &member->net;
    size_t n = 0;
    double *weights = nullptr;
    NNL_TRY(nnl_load_count(loader, json, "order", 1, NNL_MOST_ORDER, &n));
    const bool feedthrough = json_is_true(json_object_get(json, "feedthrough"));
    net->advance = (nnl_map){n + model->n_inputs, 0, n};
    net->output = (nnl_map){feedthrough ? n + model->n_inputs : n, 0, model->n_outputs};
    NNL_TRY(nnl_load_count(loader, json, "state_units", 0, NNL_MOST_UNITS, &net->advance.n_units));
    NNL_TRY(nnl_load_count(loader, json, "output_units", 0, NNL_MOST_UNITS, &net->output.n_units));
    NNL_TRY(nnl_load_numbers(loader, json, "weights", nnl_state_space_size(net), &weights));
    net->weights = weights;
    NNL_TRY(load_delays(loader, json, model->n_inputs, member));
    NNL_TRY(nnl_load_count(loader, json, "n_starts", 1, MOST_STARTS, &member->n_starts));
    NNL_TRY(nnl_load_numbers(loader, json, "starts", member->n_starts * n, &member->starts));
    NNL_TRY(nnl_load_numbers(loader, json, "state_variances", n, &member->spread));
    NNL_TRY(nnl_load_numbers(loader, json, "state_bounds", n, &member->bounds));
    const size_t n_noises = n + model->n_outputs;
    NNL_TRY(nnl_load_numbers(loader, json, "settling_noise", n_noises, &member->settling));
    return nnl_load_numbers(loader, json, "tracking_noise", n_noises, &member->tracking);
}

nnl_status nnl_ensemble_load(nnl_dynamic *model, json_t *json, nnl_where at, nnl_arena *arena,
                             nnl_error *err) {
    const nnl_loader loader = {at, arena, err};
    json_t *list = json_object_get(json, "members");
    const size_t count = json_array_size(list);
    if (count == 0 || count > NNL_MOST_MEMBERS) {
        return NNL_FAIL_DAMAGED(&loader, "it has no members, or too many");
    }
    nnl_member *members = NNL_NEW(arena, nnl_member, count);
    for (size_t i = 0; i < count; i++) {
        NNL_TRY(load_member(&loader, json_array_get(list, i), model, &members[i]));
    }
    *model = nnl_ensemble_model(*model, members, count, arena);
    return NNL_OK;
}
