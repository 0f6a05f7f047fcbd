#include "cli/command.h"

#include "core/text.h"
#include <string.h>

static void add_options(option_list *all, const nnl_param *const *tables, bool are_settings,
                        nnl_arena *arena) {
    for (size_t i = 0; i < MOST_OPTION_TABLES; i++) {
        for (const nnl_param *param = tables[i]; param && param->key; param++) {
            char *flag = nnl_format(arena, "--%s", param->key);
            for (char *gap = strchr(flag, '_'); gap; gap = strchr(gap, '_')) {
                *gap = '-';
            }
            *NNL_PUSH(arena, option, all->items, all->count) =
                (option){flag, *param, {.kind = NNL_LIST, .at = NNL_IN_FILE(flag)}, are_settings};
        }
    }
}

option_list options_of(const command *self, nnl_arena *arena) {
    option_list all = {0};
    add_options(&all, self->settings, true, arena);
    add_options(&all, self->options, false, arena);
    return all;
}

/* Takes one option from `words`, with its value, and moves `next` past them. */
static nnl_status take_option(option_list all, int count, char **words, int *next, nnl_arena *arena,
                              nnl_error *err) {
    const char *word = words[(*next)++];
    const char *equals = strchr(word, '=');
    const char *flag = equals ? nnl_substring(arena, word, (size_t)(equals - word)) : word;
    const nnl_names flags = NNL_NAMES(all.items, all.count);
    const size_t index = nnl_find_name(flags, strcmp(flag, "-o") == 0 ? "--output" : flag);
    if (index >= all.count) {
        return NNL_FAIL_UNKNOWN(err, NNL_NOWHERE, "option", flag, flags);
    }
    option *found = &all.items[index];
    const bool takes_next = !equals && found->param.kind != NNL_PARAM_FLAG;
    if (takes_next && *next == count) {
        return NNL_FAIL(err, NNL_NOWHERE, "%s needs a value: %s", flag, found->param.help);
    }
    const char *value = equals ? equals + 1 : takes_next ? words[(*next)++] : "true";
    NNL_PUSH(arena, nnl_entry, found->given.entries, found->given.count)->value =
        nnl_node_scalar(value, found->given.at, arena);
    return NNL_OK;
}

static nnl_status read_options(const command *self, option_list all, invocation *call,
                               nnl_error *err) {
    nnl_arena *arena = call->arena;
    nnl_param *table = NNL_NEW(arena, nnl_param, all.count + 1);
    size_t n_params = 0;
    nnl_node map = {.kind = NNL_MAP};
    nnl_node settings = {.kind = NNL_MAP};
    for (size_t i = 0; i < all.count; i++) {
        const option *next = &all.items[i];
        if (!next->is_setting) {
            table[n_params++] = next->param;
        }
        if (next->given.count > 0) {
            nnl_node *home = next->is_setting ? &settings : &map;
            *NNL_PUSH(arena, nnl_entry, home->entries, home->count) = (nnl_entry){
                .key = next->param.key,
                .at = next->given.at,
                .value = next->param.kind == NNL_PARAM_NODE && next->given.count > 1
                             ? &next->given
                             : nnl_node_item(&next->given, next->given.count - 1),
            };
        }
    }
    call->settings = NNL_COPY(arena, nnl_node, &settings, 1);
    call->options = nnl_alloc(arena, 1, self->options_size);
    return nnl_params_read(&map, self->name, table, call->options, arena, err);
}

static void add_operand(invocation *call, const char *word) {
    nnl_node *list = &call->operands;
    call->operand = call->operand ? call->operand : word;
    list->kind = NNL_LIST;
    list->at = NNL_IN_FILE(call->operand);
    NNL_PUSH(call->arena, nnl_entry, list->entries, list->count)->value =
        nnl_node_scalar(word, NNL_IN_FILE(word), call->arena);
}

nnl_status parse_arguments(const command *self, int count, char **words, invocation *call,
                           nnl_error *err) {
    const option_list all = options_of(self, call->arena);
    bool options_ended = false;
    for (int next = 0; next < count;) {
        if (!options_ended && strcmp(words[next], "--") == 0) {
            options_ended = true;
            next++;
        } else if (!options_ended && words[next][0] == '-' && words[next][1]) {
            NNL_TRY(take_option(all, count, words, &next, call->arena, err));
        } else if (self->operand && (!call->operand || strstr(self->operand, "..."))) {
            add_operand(call, words[next++]);
        } else if (self->second_operand && !call->second_operand) {
            call->second_operand = words[next++];
        } else {
            return NNL_FAIL(err, NNL_NOWHERE, "'%s' is one word too many; see 'nnloop %s --help'",
                            words[next], self->name);
        }
    }
    const char *missing = !call->operand          ? self->operand
                          : !call->second_operand ? self->second_operand
                                                  : nullptr;
    if (missing && missing[0] != '[') {
        return NNL_FAIL(err, NNL_NOWHERE, "%s needs a %s; see 'nnloop %s --help'", self->name,
                        missing, self->name);
    }
    return read_options(self, all, call, err);
}
