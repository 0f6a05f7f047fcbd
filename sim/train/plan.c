#include "sim/train/plan.h"

#include "core/text.h"
#include <string.h>

enum { MOST_FITS = 1000, MOST_SEEDS = 1000 };

#define LISTED(field, value_name, help_) \
    NNL_PARAM(NNL_PARAM_NODE, nnl_train_keys, field, 0, .unit = (value_name), .help = (help_))

const nnl_param nnl_train_study_params[] = {
    NNL_TEXT(nnl_train_keys, title, 0, "For the report; default: the file's name"),
    NNL_NODE(nnl_train_keys, extends, 0, "A study to load first"),
    NNL_NODE(nnl_train_keys, data, NNL_REQUIRED, "A file, {columns, rows} or {grid, equations}"),
    NNL_NODE(nnl_train_keys, variants, 0,
             "A map from names to the training keys, hidden, search or seeds that each changes"),
    NNL_NODE(nnl_train_keys, plots, 0, "The formats and the width of figures"),
    NNL_NODE(nnl_train_keys, require, 0,
             "Conditions, as in test.rmse < 0.01 or lm.epochs < gd.epochs"),
    {0},
};

const nnl_param nnl_train_column_params[] = {
    LISTED(
        inputs, "A,B",
        "Names, or numbers from 1; T1=4 renames. Default: u, u1..., or else all but the outputs"),
    LISTED(outputs, "C,D", "Likewise. Default: y, y1..., or else the last column"),
    NNL_FLAG(nnl_train_keys, classes, false,
             "The output names each row's class; a column of words always does"),
    LISTED(test, "FILE", "Data that is only scored; there may be several"),
    NNL_WHOLE(nnl_train_keys, warmup, 0, 0, 1e9,
              "Rows at the start of each file that are not scored, and settle a recurrent network"),
    {0},
};

const nnl_param nnl_train_comparison_params[] = {
    LISTED(hidden, "N,M", "The network's hidden units; 10,5 is two layers"),
    LISTED(search, "N,M", "Hidden sizes to try, one fit each"),
    NNL_WHOLE(nnl_train_keys, seeds, 1, 1, MOST_SEEDS,
              "Repeats each fit from so many seeds, and gives medians"),
    NNL_WHOLE(nnl_train_keys, folds, NNL_AUTO, 0, 1e6,
              "Of cross-validation; default none, or 5 to compare fits on 10 to 49 rows"),
    {0},
};

static void append(nnl_node *list, const nnl_node *item, nnl_arena *arena) {
    NNL_PUSH(arena, nnl_entry, list->entries, list->count)->value = item;
}

static nnl_node *new_list(const nnl_node *origin, nnl_arena *arena) {
    const nnl_node list = {.kind = NNL_LIST, .at = origin ? origin->at : NNL_NOWHERE};
    return NNL_COPY(arena, nnl_node, &list, 1);
}

const nnl_node *nnl_comma_list(const nnl_node *node, nnl_arena *arena) {
    nnl_node *list = new_list(node, arena);
    for (size_t i = 0; i < nnl_node_length(node); i++) {
        const nnl_node *item = nnl_node_item(node, i);
        if (item->kind != NNL_SCALAR || (node->kind == NNL_LIST && item->at.line > 0)) {
            append(list, item, arena);
            continue;
        }
        for (const char *rest = item->text; rest;) {
            rest += strspn(rest, " ");
            const char *comma = strchr(rest, ',');
            size_t length = comma ? (size_t)(comma - rest) : strlen(rest);
            while (length > 0 && rest[length - 1] == ' ') {
                length--;
            }
            append(list, nnl_node_scalar(nnl_substring(arena, rest, length), item->at, arena),
                   arena);
            rest = comma ? comma + 1 : nullptr;
        }
    }
    return list;
}

static nnl_status read_keys(const nnl_node *map, nnl_train_keys *keys, nnl_arena *arena,
                            nnl_error *err) {
    const nnl_param *const tables[] = {nnl_train_study_params, nnl_train_column_params,
                                       nnl_train_comparison_params, nnl_fit_params};
    *keys = (nnl_train_keys){0};
    return nnl_params_read(map, "study", nnl_params_join(tables, NNL_COUNT(tables), arena), keys,
                           arena, err);
}

/* Networks or trainers as maps, one for each type named. {type: "a,b", rate: 1} gives two. */
static nnl_status read_alternatives(const nnl_node *node, const nnl_node **alternatives,
                                    nnl_arena *arena, nnl_error *err) {
    nnl_node *list = new_list(node, arena);
    const nnl_node *items = nnl_comma_list(node, arena);
    for (size_t i = 0; i < items->count; i++) {
        const nnl_node *item = nnl_node_spelled_out(nnl_node_item(items, i), arena);
        const nnl_node *types = nnl_comma_list(nnl_node_get(item, "type"), arena);
        for (size_t j = 0; j < types->count && types->count > 1; j++) {
            NNL_TRY(nnl_node_set(&item, "type", nnl_node_item(types, j), arena, err));
            append(list, item, arena);
        }
        if (types->count <= 1) {
            append(list, item, arena);
        }
    }
    if (list->count == 0) {
        append(list, nullptr, arena);
    }
    *alternatives = list;
    return NNL_OK;
}

static const char *type_name(const nnl_node *node) {
    const nnl_node *type = nnl_node_get(node, "type");
    return nnl_node_is(type, NNL_SCALAR) ? type->text : "fit";
}

typedef struct {
    nnl_train_plan *plan;
    const nnl_node *variant; /* or nullptr */
    const nnl_node *root;    /* with the variant's changes */
    nnl_train_keys keys;     /* read from that */
    nnl_arena *arena;
} planner;

/* `search`, `hidden` and `network.hidden` all set the size, and the one of the highest rank holds.
 */
typedef enum { NOT_GIVEN, IN_FILE, IN_OPTION, IN_VARIANT } rank;

static rank rank_of(const nnl_node *map, const nnl_node *variant, const char *key) {
    const nnl_node *value = nnl_node_get(map, key);
    return !value                       ? NOT_GIVEN
           : nnl_node_get(variant, key) ? IN_VARIANT
           : value->at.line == 0        ? IN_OPTION
                                        : IN_FILE;
}

/* That of `search` or `hidden`, unless the network's own outranks it. */
static const nnl_node *size_setting(const planner *self, const nnl_node *network, const char *key) {
    const rank own = rank_of(self->root, self->variant, key);
    const bool holds = own >= rank_of(self->root, self->variant, "hidden") &&
                       own >= rank_of(network, nnl_node_get(self->variant, "network"), "hidden");
    return holds ? nnl_node_get(self->root, key) : nullptr;
}

static nnl_status complete_network(const planner *self, const nnl_node *size,
                                   const nnl_node **network, nnl_error *err) {
    nnl_arena *arena = self->arena;
    if (!*network || (nnl_node_is(*network, NNL_MAP) && !nnl_node_get(*network, "type"))) {
        const nnl_node *origin = *network ? *network : size ? size : self->keys.hidden;
        NNL_TRY(nnl_node_set(network, "type",
                             nnl_node_scalar("mlp", origin ? origin->at : NNL_NOWHERE, arena),
                             arena, err));
    }
    size = size ? size : size_setting(self, *network, "hidden");
    if (!size || !nnl_node_is(*network, NNL_MAP)) {
        return NNL_OK;
    }
    const nnl_node *layers = nnl_comma_list(size, arena);
    nnl_node *change = NNL_COPY(arena, nnl_node, *network, 1);
    change->count = 1;
    change->entries = NNL_NEW(arena, nnl_entry, 1);
    change->entries[0] =
        (nnl_entry){"hidden", size->at, layers->count == 1 ? nnl_node_item(layers, 0) : layers};
    *network = nnl_node_merge(*network, change, arena);
    return NNL_OK;
}

static nnl_status add_fit(const planner *self, const char *name, nnl_fit_settings settings,
                          nnl_error *err) {
    nnl_train_plan *plan = self->plan;
    nnl_typed typed;
    const char *type = nullptr;
    NNL_TRY(nnl_typed_read(settings.network, &nnl_network_registry, (void *)&type, &typed,
                           self->arena, err));
    if (plan->n_fits == MOST_FITS) {
        return NNL_FAIL(err, settings.network->at, "a study has at most %d fits; split it",
                        MOST_FITS);
    }
    name = name ? name : typed.type->name;
    const char *unique = name;
    for (size_t i = 2; nnl_find_name(NNL_NAMES(plan->fits, plan->n_fits), unique) != NNL_NONE;
         i++) {
        unique = nnl_format(self->arena, "%s_%zu", name, i);
    }
    *NNL_PUSH(self->arena, nnl_planned_fit, plan->fits, plan->n_fits) =
        (nnl_planned_fit){unique, (const nnl_network_type *)typed.type, settings, self->keys.seeds};
    return NNL_OK;
}

static const char *size_name(const nnl_node *size, nnl_arena *arena) {
    const char *name = "hidden";
    for (size_t i = 0; i < nnl_node_length(size); i++) {
        const nnl_node *layer = nnl_node_item(size, i);
        name = nnl_join(arena, name, "_", layer->kind == NNL_SCALAR ? layer->text : "");
    }
    return name;
}

/* One fit for each network, trainer and size, named after whatever varies. */
static nnl_status add_fits(const planner *self, const char *variant_name, nnl_error *err) {
    nnl_arena *arena = self->arena;
    const nnl_node *networks = nullptr;
    const nnl_node *trainers = nullptr;
    NNL_TRY(read_alternatives(self->keys.fit.network, &networks, arena, err));
    NNL_TRY(read_alternatives(self->keys.fit.trainer, &trainers, arena, err));
    const nnl_node *sizes =
        nnl_comma_list(size_setting(self, self->keys.fit.network, "search"), arena);
    const size_t n_sizes = sizes->count > 0 ? sizes->count : 1;
    for (size_t i = 0; i < networks->count * trainers->count * n_sizes; i++) {
        const nnl_node *size = sizes->count > 0 ? nnl_node_item(sizes, i % n_sizes) : nullptr;
        nnl_fit_settings settings = self->keys.fit;
        settings.trainer = nnl_node_item(trainers, i / n_sizes % trainers->count);
        settings.network = nnl_node_item(networks, i / n_sizes / trainers->count);
        NNL_TRY(complete_network(self, size, &settings.network, err));
        const char *name = variant_name;
        name = networks->count > 1 ? nnl_join(arena, name, "_", type_name(settings.network)) : name;
        name = trainers->count > 1 ? nnl_join(arena, name, "_", type_name(settings.trainer)) : name;
        name = size ? nnl_join(arena, name, "_", size_name(size, arena)) : name;
        NNL_TRY(add_fit(self, name, settings, err));
    }
    return NNL_OK;
}

static nnl_status check_variant(const nnl_entry *variant, nnl_error *err) {
    bool is_word = nnl_is_letter(variant->key[0]);
    for (const char *c = variant->key; *c; c++) {
        is_word &= nnl_is_letter(*c) || nnl_is_digit(*c) || strchr("_-+ ", *c);
    }
    if (!is_word) {
        return NNL_FAIL(err, variant->at,
                        "a variant's name starts with a letter, and has only letters, digits, "
                        "spaces and _ - +");
    }
    if (variant->value->kind != NNL_MAP && variant->value->kind != NNL_EMPTY) {
        return NNL_FAIL(err, variant->value->at,
                        "a variant takes keys and values, as in {hidden: 5}");
    }
    for (size_t i = 0; i < variant->value->count; i++) {
        const nnl_entry *change = &variant->value->entries[i];
        if (nnl_params_find(nnl_train_study_params, change->key) ||
            nnl_params_find(nnl_train_column_params, change->key) ||
            nnl_same_word(change->key, "folds")) {
            return NNL_FAIL(err, change->at, "all variants share '%s'; give it at the top level",
                            change->key);
        }
    }
    return NNL_OK;
}

nnl_status nnl_train_plan_read(const nnl_node *root, nnl_train_plan *plan, nnl_arena *arena,
                               nnl_error *err) {
    *plan = (nnl_train_plan){0};
    NNL_TRY(read_keys(root, &plan->keys, arena, err));
    const nnl_node *variants = plan->keys.variants;
    planner self = {.plan = plan, .root = root, .keys = plan->keys, .arena = arena};
    if (!variants) {
        return add_fits(&self, nullptr, err);
    }
    if (variants->kind != NNL_MAP || variants->count == 0) {
        return NNL_FAIL(err, variants->at,
                        "variants takes a map by name, as in {small: {hidden: 2}}");
    }
    for (size_t i = 0; i < variants->count; i++) {
        NNL_TRY(check_variant(&variants->entries[i], err));
        self.variant = variants->entries[i].value;
        self.root =
            self.variant->kind == NNL_MAP ? nnl_node_merge(root, self.variant, arena) : root;
        NNL_TRY(read_keys(self.root, &self.keys, arena, err));
        NNL_TRY(add_fits(&self, variants->entries[i].key, err));
    }
    return NNL_OK;
}
