#include "sim/tune/knobs.h"

#include "core/text.h"
#include "sim/sweep/plan.h"

static constexpr double USUAL_FACTOR = 10; /* either way from the present value */

enum { MOST_KNOBS = 100 };

typedef struct {
    double from, to;
    int spacing;
    bool whole;
} range_keys;

enum { AUTO, LINEAR, LOG };
static const char *const spacings[] = {"auto", "linear", "log", nullptr};

const nnl_param nnl_knob_range_params[] = {
    NNL_REAL(range_keys, from, NNL_REQUIRED, NNL_ANY, "", "The lowest value"),
    NNL_REAL(range_keys, to, NNL_REQUIRED, NNL_ANY, "", "The highest"),
    NNL_CHOICE(range_keys, spacing, spacings,
               "Whether equal differences or equal ratios count alike; auto is log where the ends "
               "have one sign"),
    NNL_FLAG(range_keys, whole, false,
             "Takes whole numbers only; default: as the parameter table says"),
    {0},
};

typedef struct {
    nnl_knobs known; /* with a present value */
    nnl_knobs *chosen;
    nnl_arena *arena;
} reader;

static const nnl_contender *contender_of(const nnl_knobs *knobs) {
    return &knobs->scenario->contenders[knobs->contender];
}

static bool is_number(const nnl_param *param) {
    return param && (param->kind == NNL_PARAM_REAL || param->kind == NNL_PARAM_WHOLE);
}

static nnl_knob knob_for(const char *path, double value, const nnl_param *param) {
    return (nnl_knob){.path = path,
                      .start = value,
                      .allowed = param && is_number(param) ? param->range : (nnl_range)NNL_ANY,
                      .is_whole = param && param->kind == NNL_PARAM_WHOLE};
}

static void know(reader *self, nnl_knob knob) {
    if (nnl_find_name(NNL_NAMES(self->known.items, self->known.count), knob.path) == NNL_NONE) {
        *NNL_PUSH(self->arena, nnl_knob, self->known.items, self->known.count) = knob;
    }
}

static void know_offer(reader *self, const nnl_offer *offer) {
    const nnl_matrix values = offer->values;
    for (size_t i = 0; i < values.rows * values.columns; i++) {
        const char *path = values.rows > 1      ? nnl_format(self->arena, "%s.%zu.%zu", offer->path,
                                                             i / values.columns, i % values.columns)
                           : values.columns > 1 ? nnl_format(self->arena, "%s.%zu", offer->path, i)
                                                : offer->path;
        know(self, knob_for(path, values.values[i], offer->param));
    }
}

/* The numbers written at any depth. */
static void know_written(reader *self, const nnl_node *node, const char *path,
                         const nnl_param *param) {
    double value = 0;
    if (node->kind == NNL_SCALAR && nnl_is_number(node->text, &value)) {
        know(self, knob_for(path, value, param));
    }
    for (size_t i = 0; i < node->count; i++) {
        const char *key = node->entries[i].key;
        know_written(self, node->entries[i].value,
                     key ? nnl_format(self->arena, "%s.%s", path, key)
                         : nnl_format(self->arena, "%s.%zu", path, i),
                     nullptr);
    }
}

static void know_table(reader *self) {
    const nnl_contender *contender = contender_of(self->chosen);
    const nnl_node *settings = nnl_scenario_settings_of(self->chosen->scenario, contender->name);
    for (const nnl_param *param = contender->design.type->info.params; param && param->key;
         param++) {
        const nnl_node *given = nnl_node_get(settings, param->key);
        if (given) {
            know_written(self, given, param->key, param);
        }
        if (is_number(param)) {
            know(self, knob_for(param->key, given ? NAN : param->fallback, param));
        }
    }
}

/* Around its value, or without one, all that the table allows. False if neither will do. */
static bool find_range(nnl_knob *knob) {
    const double size = fabs(knob->start);
    knob->range = knob->allowed;
    if (size > 0 && isfinite(size)) {
        const double ends[] = {knob->start / USUAL_FACTOR, knob->start * USUAL_FACTOR};
        knob->range = (nnl_range){fmax(fmin(ends[0], ends[1]), knob->allowed.low),
                                  fmin(fmax(ends[0], ends[1]), knob->allowed.high)};
    }
    knob->has_equal_ratios = knob->range.low * knob->range.high > 0;
    return knob->range.low > -DBL_MAX && knob->range.high < DBL_MAX &&
           knob->range.low < knob->range.high;
}

static nnl_status read_range(const nnl_node *node, nnl_knob *knob, nnl_arena *arena,
                             nnl_error *err) {
    range_keys keys = {};
    if (node->kind == NNL_MAP) {
        NNL_TRY(
            nnl_params_read(node, "a range to search", nnl_knob_range_params, &keys, arena, err));
        knob->range = (nnl_range){keys.from, keys.to};
    } else {
        NNL_TRY(nnl_read_interval(node, knob->path, &knob->range, arena, err));
    }
    const nnl_range range = knob->range;
    if (!(range.low < range.high && range.low >= knob->allowed.low &&
          range.high <= knob->allowed.high)) {
        return NNL_FAIL(err, node->at, "the range of %s must rise, and be %s", knob->path,
                        nnl_range_text(knob->allowed, arena));
    }
    if (keys.spacing == LOG && !(range.low * range.high > 0)) {
        return NNL_FAIL(err, node->at, "log spacing needs 'from' and 'to' of one sign, and not 0");
    }
    knob->has_equal_ratios = keys.spacing != LINEAR && range.low * range.high > 0;
    knob->is_whole |= keys.whole;
    knob->is_range_given = true;
    return NNL_OK;
}

static bool is_auto(const nnl_node *node) {
    return !node || node->kind == NNL_EMPTY ||
           (node->kind == NNL_SCALAR && nnl_same_word(node->text, "auto"));
}

/* A knob for which no range can be found is left out. */
static nnl_status take(const reader *self, nnl_knob knob, const nnl_node *range, nnl_error *err) {
    NNL_TRY(is_auto(range) ? NNL_OK : read_range(range, &knob, self->arena, err));
    if (knob.is_range_given || find_range(&knob)) {
        *NNL_PUSH(self->arena, nnl_knob, self->chosen->items, self->chosen->count) = knob;
    }
    return NNL_OK;
}

/* A path stands for all the numbers below it. One that is not known yet is left for the design to
 * judge. */
static nnl_status choose(reader *self, const char *path, nnl_where at, const nnl_node *range,
                         nnl_error *err) {
    const nnl_knobs *chosen = self->chosen;
    const size_t before = chosen->count;
    bool is_known = false;
    for (size_t i = 0; i < self->known.count; i++) {
        if (nnl_path_below(self->known.items[i].path, path, self->arena)) {
            is_known = true;
            NNL_TRY(take(self, self->known.items[i], range, err));
        }
    }
    NNL_TRY(is_known ? NNL_OK : take(self, knob_for(path, NAN, nullptr), range, err));
    return chosen->count > before ? NNL_OK
                                  : NNL_FAIL(err, at,
                                             "%s has no value of %.60s to search around; check the "
                                             "name, or give a range, as in {%.60s: [0.1, 10]}",
                                             contender_of(chosen)->name, path, path);
}

static void choose_usual(reader *self, size_t n_offered) {
    const nnl_param *table = contender_of(self->chosen)->design.type->info.params;
    for (size_t i = 0; i < (n_offered > 0 ? n_offered : self->known.count); i++) {
        nnl_knob knob = self->known.items[i];
        const bool is_usual =
            n_offered > 0 || (!knob.is_whole && is_number(nnl_params_find(table, knob.path)));
        if (is_usual && fabs(knob.start) > 0 && find_range(&knob)) {
            *NNL_PUSH(self->arena, nnl_knob, self->chosen->items, self->chosen->count) = knob;
        }
    }
}

nnl_status nnl_knobs_read(const nnl_node *wanted, const nnl_scenario *scenario, size_t contender,
                          nnl_knobs *knobs, nnl_arena *arena, nnl_error *err) {
    const nnl_controller *design = &scenario->contenders[contender].design;
    reader self = {.chosen = knobs, .arena = arena};
    *knobs = (nnl_knobs){.scenario = scenario, .contender = contender};
    for (size_t i = 0; i < design->n_offers; i++) {
        know_offer(&self, &design->offers[i]);
    }
    const size_t n_offered = self.known.count;
    know_table(&self);
    if (is_auto(wanted)) {
        choose_usual(&self, n_offered);
    } else if (wanted->kind == NNL_MAP) {
        for (const nnl_entry *entry = wanted->entries; entry < wanted->entries + wanted->count;
             entry++) {
            NNL_TRY(choose(&self, entry->key, entry->at, entry->value, err));
        }
    } else {
        for (size_t i = 0; i < nnl_node_length(wanted); i++) {
            const char *path = nullptr;
            NNL_TRY(nnl_read_text(nnl_node_item(wanted, i), "a setting to search", &path, err));
            NNL_TRY(choose(&self, path, nnl_node_item(wanted, i)->at, nullptr, err));
        }
    }
    return knobs->count <= MOST_KNOBS
               ? NNL_OK
               : NNL_FAIL(err, (wanted ? wanted : scenario->root)->at,
                          "a search turns at most %d numbers, and %s has %zu; name some under "
                          "tune.search",
                          MOST_KNOBS, contender_of(knobs)->name, knobs->count);
}

double nnl_knob_value(const nnl_knob *knob, double coordinate) {
    const nnl_range range = knob->range;
    const double exact = nnl_range_at(range, nnl_clamp(coordinate, 0, 1), knob->has_equal_ratios);
    if (knob->is_whole) {
        return nnl_clamp(round(exact), ceil(range.low), floor(range.high));
    }
    /* A narrow range needs more digits. */
    const double digits =
        4 + nnl_clamp(floor(log10(fabs(exact) / (range.high - range.low))), 0, 11);
    char text[NNL_NUMBER_SIZE];
    double value = exact;
    nnl_print(text, sizeof text, "%.*g", (int)digits, exact);
    nnl_is_number(text, &value);
    return nnl_clamp(value, range.low, range.high);
}

double nnl_knob_coordinate(const nnl_knob *knob, double value) {
    const nnl_range range = knob->range;
    const double within = nnl_clamp(value, range.low, range.high);
    return isnan(value)             ? 0.5
           : knob->has_equal_ratios ? log(within / range.low) / log(range.high / range.low)
                                    : (within - range.low) / (range.high - range.low);
}

/* A number, a list, a list of rows, or nothing. */
static const nnl_node *as_node(nnl_matrix values, nnl_where at, nnl_arena *arena) {
    if (values.rows * values.columns == 1) {
        return nnl_node_number(values.values[0], at, arena);
    }
    const size_t count = values.rows > 1 ? values.rows : values.rows * values.columns;
    const size_t size = values.rows > 1 ? values.columns : 1;
    nnl_node *list = NNL_NEW(arena, nnl_node, 1);
    *list = (nnl_node){count > 0 ? NNL_LIST : NNL_EMPTY, at,
                       .entries = NNL_NEW(arena, nnl_entry, count), .count = count};
    for (size_t i = 0; i < count; i++) {
        list->entries[i] = (nnl_entry){
            .at = at, .value = as_node((nnl_matrix){1, size, values.values + i * size}, at, arena)};
    }
    return list;
}

nnl_status nnl_knobs_apply(const nnl_knobs *knobs, const double *point, const nnl_node **root,
                           nnl_arena *arena, nnl_error *err) {
    const nnl_contender *contender = contender_of(knobs);
    const nnl_node *tune = knobs->scenario->keys.tune;
    const nnl_node *settings = nnl_scenario_settings_of(knobs->scenario, contender->name);
    const nnl_where at = (tune ? tune : settings)->at;
    for (size_t i = 0; i < contender->design.n_offers; i++) {
        const nnl_offer *offer = &contender->design.offers[i];
        NNL_TRY(
            nnl_node_set(&settings, offer->path, as_node(offer->values, at, arena), arena, err));
    }
    for (size_t i = 0; i < knobs->count; i++) {
        const double value = nnl_knob_value(&knobs->items[i], point[i]);
        NNL_TRY(nnl_node_set(&settings, knobs->items[i].path, nnl_node_number(value, at, arena),
                             arena, err));
    }
    return nnl_node_set(root, nnl_format(arena, "controllers.%s", contender->name), settings, arena,
                        err);
}
