#include "cli/command.h"

#include "core/text.h"
#include <string.h>

typedef struct {
    const char *flag; /* --no-plots */
    nnl_param param;
    nnl_node given; /* a list of its values */
} option;

typedef struct {
    option *items;
    size_t count;
} options;

static options options_of(const command *self, nnl_arena *arena) {
    options all = {0};
    for (size_t i = 0; i < MOST_OPTION_TABLES; i++) {
        for (const nnl_param *param = self->options[i]; param && param->key; param++) {
            char *flag = nnl_format(arena, "--%s", param->key);
            for (char *gap = strchr(flag, '_'); gap; gap = strchr(gap, '_')) {
                *gap = '-';
            }
            *NNL_PUSH(arena, option, all.items, all.count) =
                (option){flag, *param, {.kind = NNL_LIST, .at = NNL_IN_FILE(flag)}};
        }
    }
    return all;
}

/* Takes one option from `words`, with its value, and moves `next` past them. */
static nnl_status take_option(options all, int count, char **words, int *next, nnl_arena *arena,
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

static nnl_status read_options(const command *self, options all, invocation *call, nnl_error *err) {
    nnl_arena *arena = call->arena;
    nnl_param *table = NNL_NEW(arena, nnl_param, all.count + 1);
    nnl_node map = {.kind = NNL_MAP};
    for (size_t i = 0; i < all.count; i++) {
        const option *next = &all.items[i];
        table[i] = next->param;
        if (next->given.count > 0) {
            *NNL_PUSH(arena, nnl_entry, map.entries, map.count) = (nnl_entry){
                .key = next->param.key,
                .value = next->param.kind == NNL_PARAM_NODE
                             ? &next->given
                             : nnl_node_item(&next->given, next->given.count - 1),
            };
        }
    }
    call->options = nnl_alloc(arena, 1, self->options_size);
    return nnl_params_read(&map, self->name, table, call->options, arena, err);
}

nnl_status parse_arguments(const command *self, int count, char **words, invocation *call,
                           nnl_error *err) {
    const options all = options_of(self, call->arena);
    bool options_ended = false;
    for (int next = 0; next < count;) {
        if (!options_ended && strcmp(words[next], "--") == 0) {
            options_ended = true;
            next++;
        } else if (!options_ended && words[next][0] == '-' && words[next][1]) {
            NNL_TRY(take_option(all, count, words, &next, call->arena, err));
        } else if (self->operand && !call->operand) {
            call->operand = words[next++];
        } else {
            return NNL_FAIL(err, NNL_NOWHERE, "'%s' is one word too many; see 'nnloop %s --help'",
                            words[next], self->name);
        }
    }
    if (self->operand && self->operand[0] != '[' && !call->operand) {
        return NNL_FAIL(err, NNL_NOWHERE, "%s needs a %s; see 'nnloop %s --help'", self->name,
                        self->operand, self->name);
    }
    return read_options(self, all, call, err);
}

void print_command_help(const command *self, nnl_arena *arena) {
    const options all = options_of(self, arena);
    nnl_write(stdout, "usage: nnloop %s %s%s\n\n%s.\n%s", self->name,
              self->operand ? self->operand : "", all.count > 0 ? " [OPTIONS]" : "", self->summary,
              all.count > 0 ? "\n" : "");
    for (size_t i = 0; i < all.count; i++) {
        const option *next = &all.items[i];
        const char *usage =
            nnl_format(arena, "%s%s %s", strcmp(next->flag, "--output") == 0 ? "-o, " : "",
                       next->flag, next->param.unit ? next->param.unit : "");
        nnl_write(stdout, "  %-20s %s\n", usage, next->param.help);
    }
}
