/* The `fit` key: which parameters move, and within what. */
#include "core/step/real.h"
#include "core/text.h"
#include "sim/identify/grey_box/box.h"

enum { MOST_UNKNOWNS = 100 };

#define NEAREST_TO_BOUND \
    1e-9 /* of the size; a weight would need forever to come back from nearer */

static bool is_bound(double end) {
    return fabs(end) < DBL_MAX;
}

bool nnl_unknown_is_bounded(const nnl_unknown *self) {
    return is_bound(self->range.low) || is_bound(self->range.high);
}

/* Below this, a value without bounds moves in steps rather than by factors. */
static double knee(const nnl_unknown *self) {
    return self->start != 0 ? fabs(self->start) / 10 : 1;
}

double nnl_unknown_size(const nnl_unknown *self, double value) {
    return fmin(fmax(fabs(value), knee(self) / 10), self->range.high - self->range.low);
}

double nnl_unknown_value(const nnl_unknown *self, double weight, double *slope) {
    const nnl_range range = self->range;
    if (is_bound(range.low) && is_bound(range.high)) {
        const double share = 1 / (1 + exp(-weight));
        *slope = (range.high - range.low) * share * (1 - share);
        return fmin(range.low + (range.high - range.low) * share, range.high);
    }
    if (nnl_unknown_is_bounded(self)) {
        *slope = is_bound(range.low) ? exp(weight) : -exp(weight);
        return (is_bound(range.low) ? range.low : range.high) + *slope;
    }
    *slope = knee(self) * cosh(weight);
    return knee(self) * sinh(weight);
}

double nnl_unknown_weight(const nnl_unknown *self, double value) {
    const nnl_range range = self->range;
    if (!nnl_unknown_is_bounded(self)) {
        return asinh(value / knee(self));
    }
    const double least = NEAREST_TO_BOUND * nnl_unknown_size(self, value);
    const double above = is_bound(range.low) ? log(fmax(value - range.low, least)) : 0;
    const double below = is_bound(range.high) ? log(fmax(range.high - value, least)) : 0;
    return is_bound(range.low) ? above - below : below;
}

static nnl_status read_one(const nnl_box *box, const nnl_entry *entry, nnl_names names,
                           nnl_unknown *unknown, nnl_arena *arena, nnl_error *err) {
    const size_t slot = nnl_find_name(names, entry->key);
    if (slot == NNL_NONE) {
        nnl_error_unknown(err, entry->at, "parameter", entry->key, names);
        nnl_error_append(err, " (only a number in plant.params can be fitted)");
        return NNL_BAD_INPUT;
    }
    const nnl_param of_delay = {.range = {0, NNL_BOX_MOST_DELAY * box->sample_time}};
    const nnl_param *param = slot == box->delay_slot ? &of_delay : &box->plant.params[slot];
    nnl_range range = NNL_ANY_OR_INFINITE;
    if (entry->value && entry->value->kind != NNL_EMPTY) {
        NNL_TRY(nnl_read_interval(entry->value, "a parameter's range", &range, arena, err));
    }
    range = (nnl_range){fmax(range.low, param->range.low), fmin(range.high, param->range.high)};
    *unknown =
        (nnl_unknown){nnl_name_at(names, slot), param->unit && *param->unit ? param->unit : nullptr,
                      slot, range, box->point[slot]};
    if (!(range.low < range.high && unknown->start >= range.low && unknown->start <= range.high)) {
        return NNL_FAIL(err, entry->at,
                        "%s starts at %g, but must be %s; change its value or its bounds",
                        unknown->name, unknown->start, nnl_range_text(range, arena));
    }
    return NNL_OK;
}

nnl_status nnl_unknowns_read(const nnl_box *box, nnl_unknowns *unknowns, nnl_arena *arena,
                             nnl_error *err) {
    const nnl_node *fit = box->settings.fit;
    const char **names = NNL_NEW(arena, const char *, box->first_state);
    for (size_t i = 0; i < box->plant.n_params; i++) {
        names[i] = box->plant.params[i].key;
    }
    names[box->delay_slot] = box->plant.layout.discrete ? nullptr : "delay";
    const size_t count = fit->kind == NNL_MAP ? fit->count : nnl_node_length(fit);
    if (count == 0 || count > MOST_UNKNOWNS) {
        return NNL_FAIL(err, fit->at,
                        "fit takes from 1 to %d parameters, as in [m, k] or {m: [0, 10], k: }",
                        MOST_UNKNOWNS);
    }
    *unknowns = (nnl_unknowns){NNL_NEW(arena, nnl_unknown, count), count};
    for (size_t i = 0; i < count; i++) {
        const nnl_node *item = fit->kind == NNL_MAP ? fit : nnl_node_item(fit, i);
        nnl_entry entry = {.at = item->at};
        if (item == fit ? fit->kind == NNL_MAP : item->kind == NNL_MAP && item->count == 1) {
            entry = item->entries[item == fit ? i : 0];
        } else {
            NNL_TRY(nnl_read_text(item, "an item of fit", &entry.key, err));
        }
        if (nnl_find_name(NNL_NAMES(unknowns->items, i), entry.key) != NNL_NONE) {
            return NNL_FAIL(err, entry.at, "fit lists '%s' twice; keep one", entry.key);
        }
        NNL_TRY(read_one(box, &entry, NNL_NAMES(names, box->first_state), &unknowns->items[i],
                         arena, err));
    }
    return NNL_OK;
}

/* The key as the user spelled it, which may be in another letter case. */
static const char *spelling(const nnl_node *map, nnl_names words, size_t word) {
    for (size_t i = 0; nnl_node_is(map, NNL_MAP) && i < map->count; i++) {
        if (nnl_find_word(words, map->entries[i].key) == word) {
            return map->entries[i].key;
        }
    }
    return nnl_name_at(words, word);
}

nnl_status nnl_box_settings_at(const nnl_box *box, nnl_unknowns unknowns, const double *point,
                               nnl_box_settings *settings, nnl_arena *arena, nnl_error *err) {
    static const char *const section[] = {"params"};
    const nnl_node *plant = box->settings.plant;
    const nnl_names params = NNL_NAMES(box->plant.params, box->plant.n_params);
    *settings = box->settings;
    settings->delay = point[box->delay_slot];
    for (size_t j = 0; j < unknowns.count; j++) {
        const size_t slot = unknowns.items[j].slot;
        if (slot != box->delay_slot) {
            const char *path = nnl_format(arena, "%s.%s", spelling(plant, NNL_NAMES(section, 1), 0),
                                          spelling(nnl_node_get(plant, "params"), params, slot));
            const nnl_node *value = nnl_node_number(point[slot], plant->at, arena);
            NNL_TRY(nnl_node_set(&settings->plant, path, value, arena, err));
        }
    }
    return NNL_OK;
}
