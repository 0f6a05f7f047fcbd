/* What befalls the plant during a run: the `disturbance` and `events` sections. */
#include "sim/scenario/sections.h"
#include <stdlib.h>

/* The names of `first`, and then of the plant's parameters. */
static nnl_names with_params(nnl_names first, const nnl_plant *plant, nnl_arena *arena) {
    const char **names = NNL_NEW(arena, const char *, first.count + plant->n_params);
    for (size_t i = 0; i < first.count + plant->n_params; i++) {
        names[i] = i < first.count ? nnl_name_at(first, i) : plant->params[i - first.count].key;
    }
    return NNL_NAMES(names, first.count + plant->n_params);
}

nnl_status nnl_read_disturbances(nnl_scenario *self, nnl_arena *arena, nnl_error *err) {
    const nnl_layout *layout = &self->plant.layout;
    const nnl_node *node = self->keys.disturbance;
    const nnl_names inputs = nnl_layout_input_names(layout);
    const nnl_names all = with_params(inputs, &self->plant, arena);
    const bool is_by_name = nnl_node_is(node, NNL_MAP) && !nnl_node_get(node, "type");
    const nnl_names names = is_by_name ? all : inputs;
    const nnl_node **each = nullptr;
    NNL_TRY(nnl_read_each(node, "disturbance", names, &each, arena, err));
    self->disturbances = NNL_NEW(arena, nnl_signal, all.count);
    for (size_t i = 0; i < names.count; i++) {
        const nnl_signal_use use = {&self->clock, nnl_name_at(names, i), 0, layout->discrete};
        if (each[i]) {
            NNL_TRY(nnl_signal_read(each[i], use, &self->disturbances[i], arena, err));
        }
    }
    return NNL_OK;
}

typedef struct {
    double at;
    const nnl_node *set, *gain;
} event_keys;

const nnl_param nnl_event_params[] = {
    NNL_REAL(event_keys, at, NNL_REQUIRED, NNL_NONNEGATIVE, "time", "When it happens"),
    NNL_NODE(event_keys, set, 0, "New values of parameters or states, by name"),
    NNL_NODE(event_keys, gain, 0,
             "From now on, multiplies the inputs' distance from the operating point"),
    {0},
};

static nnl_status read_gains(nnl_scenario *self, const event_keys *keys, nnl_arena *arena,
                             nnl_error *err) {
    const nnl_names inputs = nnl_layout_input_names(&self->plant.layout);
    const nnl_node **each = nullptr;
    NNL_TRY(nnl_read_each(keys->gain, "gain", inputs, &each, arena, err));
    for (size_t i = 0; i < inputs.count; i++) {
        if (each[i]) {
            nnl_event *event = NNL_PUSH(arena, nnl_event, self->events, self->n_events);
            *event = (nnl_event){
                .at = keys->at, .kind = NNL_SETS_GAIN, .index = i, .order = self->n_events};
            NNL_TRY(nnl_read_real(each[i], "gain", (nnl_range)NNL_ANY, &event->value, arena, err));
        }
    }
    return NNL_OK;
}

static nnl_status read_event(nnl_scenario *self, const nnl_node *node, nnl_names names,
                             nnl_arena *arena, nnl_error *err) {
    const size_t n_states = self->plant.layout.n_states;
    event_keys keys;
    NNL_TRY(nnl_params_read(node, "event", nnl_event_params, &keys, arena, err));
    if (keys.set ? keys.set->kind != NNL_MAP : !keys.gain) {
        return NNL_FAIL(err, nnl_node_where(node, "set"),
                        "an event needs set, with values by name as in {mass: 3}, or gain");
    }
    NNL_TRY(read_gains(self, &keys, arena, err));
    for (size_t i = 0; keys.set && i < keys.set->count; i++) {
        const nnl_entry *entry = &keys.set->entries[i];
        const size_t index = nnl_find_name(names, entry->key);
        if (index == NNL_NONE) {
            return NNL_FAIL_UNKNOWN(err, entry->at, "parameter or state", entry->key, names);
        }
        if (self->plant.origin && index < self->plant.origin->n_logged) {
            return NNL_FAIL(err, entry->at,
                            "an identified model computes %s, so an event cannot set it; use a "
                            "disturbance",
                            entry->key);
        }
        const bool is_state = index < n_states;
        nnl_event *event = NNL_PUSH(arena, nnl_event, self->events, self->n_events);
        *event = (nnl_event){
            .at = keys.at,
            .index = is_state ? index : index - n_states,
            .kind = is_state ? NNL_SETS_STATE : NNL_SETS_PARAMETER,
            .order = self->n_events,
        };
        NNL_TRY(
            nnl_read_real(entry->value, entry->key,
                          is_state ? (nnl_range)NNL_ANY : self->plant.params[event->index].range,
                          &event->value, arena, err));
    }
    return NNL_OK;
}

static int by_time(const void *left, const void *right) {
    const nnl_event *a = left;
    const nnl_event *b = right;
    return (int)nnl_sign(a->at != b->at ? a->at - b->at : (double)a->order - (double)b->order);
}

nnl_status nnl_read_events(nnl_scenario *self, nnl_arena *arena, nnl_error *err) {
    const nnl_layout *layout = &self->plant.layout;
    const nnl_names names =
        with_params(nnl_layout_signal_names(layout, layout->n_states, arena), &self->plant, arena);
    for (size_t i = 0; i < nnl_node_length(self->keys.events); i++) {
        NNL_TRY(read_event(self, nnl_node_item(self->keys.events, i), names, arena, err));
    }
    if (self->n_events > 0) {
        qsort(self->events, self->n_events, sizeof *self->events, by_time);
    }
    return NNL_OK;
}
