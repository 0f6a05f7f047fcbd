#include "core/config/param.h"

#include "core/text.h"

typedef struct {
    const char *key;
    const nnl_param *param;
    void *field;
    const nnl_entry *given;
} slot;

typedef struct {
    slot *slots;
    size_t count;
} form;

const nnl_param nnl_only_type[] = {
    {.key = "type", .kind = NNL_PARAM_TEXT, .fallback = NNL_REQUIRED, .help = "Its kind"},
    {0},
};

size_t nnl_params_count(const nnl_param *table) {
    size_t count = 0;
    while (table && table[count].key) {
        count++;
    }
    return count;
}

static void add_table(form *self, const nnl_param *table, void *values, nnl_arena *arena) {
    for (const nnl_param *param = table; param && param->key; param++) {
        *NNL_PUSH(arena, slot, self->slots, self->count) =
            (slot){.key = param->key, .param = param, .field = (char *)values + param->offset};
    }
}

static nnl_status read_choice(const nnl_node *node, const nnl_param *param, int *choice,
                              nnl_error *err) {
    nnl_names choices = NNL_NAMES(param->choices, 0);
    while (param->choices[choices.count]) {
        choices.count++;
    }
    const char *word = nullptr;
    NNL_TRY(nnl_read_text(node, param->key, &word, err));
    const size_t index = nnl_find_word(choices, word);
    if (index == NNL_NONE) {
        return NNL_FAIL_UNKNOWN(err, node->at, param->key, word, choices);
    }
    *choice = (int)index;
    return NNL_OK;
}

static nnl_status read_value(const nnl_node *node, const nnl_param *param, void *field,
                             nnl_arena *arena, nnl_error *err) {
    switch (param->kind) {
    case NNL_PARAM_REAL:
        return nnl_read_real(node, param->key, param->range, field, arena, err);
    case NNL_PARAM_WHOLE:
        return nnl_read_whole(node, param->key, param->range, field, arena, err);
    case NNL_PARAM_FLAG:
        return nnl_read_flag(node, param->key, field, err);
    case NNL_PARAM_CHOICE:
        return read_choice(node, param, field, err);
    case NNL_PARAM_TEXT:
        return nnl_read_text(node, param->key, field, err);
    case NNL_PARAM_VECTOR:
        return nnl_read_vector(node, param->key, param->range, field, arena, err);
    case NNL_PARAM_MATRIX:
        return nnl_read_matrix(node, param->key, field, arena, err);
    case NNL_PARAM_NODE:
        *(const nnl_node **)field = node;
        break;
    }
    return NNL_OK;
}

static void set_default(const nnl_param *param, void *field) {
    switch (param->kind) {
    case NNL_PARAM_REAL:
        *(double *)field = param->fallback;
        break;
    case NNL_PARAM_WHOLE:
        *(size_t *)field = isnan(param->fallback) ? 0 : (size_t)param->fallback;
        break;
    case NNL_PARAM_FLAG:
        *(bool *)field = param->fallback != 0;
        break;
    case NNL_PARAM_CHOICE:
        *(int *)field = 0;
        break;
    case NNL_PARAM_TEXT:
        *(const char **)field = nullptr;
        break;
    case NNL_PARAM_VECTOR:
        *(nnl_vector *)field = (nnl_vector){0};
        break;
    case NNL_PARAM_MATRIX:
        *(nnl_matrix *)field = (nnl_matrix){0};
        break;
    case NNL_PARAM_NODE:
        *(const nnl_node **)field = nullptr;
        break;
    }
}

static nnl_status match_keys(form *self, const nnl_node *map, const char *owner, nnl_arena *arena,
                             nnl_error *err) {
    const nnl_names keys = NNL_NAMES(self->slots, self->count);
    for (size_t i = 0; i < map->count; i++) {
        const nnl_entry *entry = &map->entries[i];
        const size_t index = nnl_find_word(keys, entry->key);
        if (index >= self->count) {
            return NNL_FAIL_UNKNOWN(err, entry->at, nnl_format(arena, "%s key", owner), entry->key,
                                    keys);
        }
        if (self->slots[index].given) {
            return NNL_FAIL(err, entry->at, "'%s' is also given as '%s'; spell both '%s'",
                            entry->key, self->slots[index].given->key, self->slots[index].key);
        }
        self->slots[index].given = entry;
    }
    return NNL_OK;
}

static nnl_status fill(form *self, const nnl_node *map, const char *owner, nnl_arena *arena,
                       nnl_error *err) {
    if (map && map->kind != NNL_MAP) {
        return NNL_FAIL(err, map->at, "%s takes keys and values, as in {%s: ...}", owner,
                        self->count > 0 ? self->slots[0].key : "key");
    }
    if (map) {
        NNL_TRY(match_keys(self, map, owner, arena, err));
    }
    for (size_t i = 0; i < self->count; i++) {
        const slot *next = &self->slots[i];
        if (next->given && next->given->value->kind != NNL_EMPTY) {
            NNL_TRY(read_value(next->given->value, next->param, next->field, arena, err));
        } else if (next->param->fallback == NNL_REQUIRED) {
            return NNL_FAIL(err, map ? map->at : NNL_NOWHERE, "%s needs '%s' (%s)", owner,
                            next->key, next->param->help);
        } else {
            set_default(next->param, next->field);
        }
    }
    return NNL_OK;
}

nnl_status nnl_params_read(const nnl_node *map, const char *owner, const nnl_param *table,
                           void *values, nnl_arena *arena, nnl_error *err) {
    form self = {0};
    add_table(&self, table, values, arena);
    return fill(&self, map, owner, arena, err);
}

nnl_names nnl_registry_names(const nnl_registry *registry, nnl_arena *arena) {
    const size_t count = registry->count;
    const char **names = NNL_NEW(arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        names[i] = registry->types[i]->name;
    }
    return NNL_NAMES(names, count);
}

nnl_status nnl_typed_read(const nnl_node *node, const nnl_registry *registry, void *common,
                          nnl_typed *typed, nnl_arena *arena, nnl_error *err) {
    const nnl_node *map = nnl_node_spelled_out(node, arena);
    const nnl_node *name = nnl_node_get(map, "type");
    if (!nnl_node_is(name, NNL_SCALAR)) {
        return NNL_FAIL(err, node->at, "a %s needs a type, as in {type: %s}; see 'nnloop list'",
                        registry->kind, registry->types[0]->name);
    }
    const nnl_names names = nnl_registry_names(registry, arena);
    const size_t index = nnl_find_word(names, name->text);
    if (index == NNL_NONE) {
        return NNL_FAIL_UNKNOWN(err, name->at, nnl_format(arena, "%s type", registry->kind),
                                name->text, names);
    }
    typed->type = registry->types[index];
    typed->settings = nnl_alloc(arena, 1, typed->type->params_size);

    form self = {0};
    add_table(&self, typed->type->params, typed->settings, arena);
    add_table(&self, registry->common, common, arena);
    return fill(&self, map, typed->type->name, arena, err);
}

const nnl_param *nnl_params_join(const nnl_param *const *tables, size_t n_tables,
                                 nnl_arena *arena) {
    nnl_param *all = nullptr;
    size_t count = 0;
    for (size_t i = 0; i < n_tables; i++) {
        for (const nnl_param *param = tables[i]; param->key; param++) {
            *NNL_PUSH(arena, nnl_param, all, count) = *param;
        }
    }
    (void)NNL_PUSH(arena, nnl_param, all, count);
    return all;
}

const nnl_param *nnl_params_find(const nnl_param *table, const char *key) {
    const size_t index = nnl_find_word(NNL_NAMES(table, nnl_params_count(table)), key);
    return index != NNL_NONE ? &table[index] : nullptr;
}
