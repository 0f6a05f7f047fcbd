#include "core/config/yaml.h"

#include "core/text.h"
#include <string.h>
#include <yaml.h>

enum { MOST_DEPTH = 64, MOST_NODES = 2000000, MOST_KEYS = 5000, MOST_ANCHORS = 5000 };

typedef struct {
    const char *name;
    const nnl_node *node;
    size_t nodes; /* that it expands to */
} anchor;

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *text, *end;
    const char *line_start; /* of line `line`, counted from 0; it only moves on */
    size_t line;
    nnl_where origin;
    anchor *anchors;
    size_t n_anchors, n_nodes;
    nnl_arena *arena;
} reader;

static void release_reader(void *object) {
    reader *self = object;
    yaml_event_delete(&self->event);
    yaml_parser_delete(&self->parser);
}

static nnl_where where(const reader *self, yaml_mark_t mark) {
    if (self->origin.line == 0) {
        return self->origin;
    }
    return (nnl_where){self->origin.file, (int)mark.line + 1, (int)mark.column + 1};
}

/* The source text of a line, or "" past the end. */
static const char *source_line(reader *self, size_t line) {
    while (self->line < line) {
        const char *end = memchr(self->line_start, '\n', (size_t)(self->end - self->line_start));
        if (!end) {
            return "";
        }
        self->line_start = end + 1;
        self->line++;
    }
    return self->line_start;
}

static nnl_status fail_syntax(reader *self, nnl_error *err) {
    const yaml_parser_t *parser = &self->parser;
    if (parser->error == YAML_READER_ERROR) {
        yaml_mark_t mark = {0};
        for (const char *c = self->text; c < self->text + parser->problem_offset; c++) {
            mark.column = *c == '\n' ? 0 : mark.column + 1;
            mark.line += *c == '\n';
        }
        return NNL_FAIL(err, where(self, mark), "%s; save the file as UTF-8 text", parser->problem);
    }
    const char *line = source_line(self, parser->problem_mark.line);
    nnl_error_set(err, where(self, parser->problem_mark), "not valid YAML: %s",
                  parser->problem ? parser->problem : "out of memory");
    if (line[strspn(line, " ")] == '\t') {
        nnl_error_append(err, "; indent with spaces, not tabs");
    } else if (nnl_starts_with(line, "```")) {
        nnl_error_append(err, "; remove the lines of ``` that came with a pasted text");
    } else if (parser->context) {
        nnl_error_append(err, " %s that starts on line %zu; check indentation, brackets and quotes",
                         parser->context, parser->context_mark.line + 1);
    } else {
        nnl_error_append(err, "; check the indentation, and quote text that holds ': '");
    }
    return NNL_BAD_INPUT;
}

static nnl_status next_event(reader *self, nnl_error *err) {
    yaml_event_delete(&self->event);
    return yaml_parser_parse(&self->parser, &self->event) ? NNL_OK : fail_syntax(self, err);
}

static nnl_status read_scalar(reader *self, nnl_node *node, nnl_error *err) {
    static const char *const empty[] = {"", "~", "null"};
    const yaml_scalar_style_t style = self->event.data.scalar.style;
    const size_t length = self->event.data.scalar.length;
    node->text = nnl_substring(self->arena, (const char *)self->event.data.scalar.value, length);
    if (strlen(node->text) != length) {
        return NNL_FAIL(err, node->at, "text cannot hold a NUL character; remove it");
    }
    const bool is_empty = style == YAML_PLAIN_SCALAR_STYLE &&
                          nnl_find_word(NNL_NAMES(empty, NNL_COUNT(empty)), node->text) != NNL_NONE;
    node->kind = is_empty ? NNL_EMPTY : NNL_SCALAR;

    yaml_mark_t first = self->event.start_mark;
    if (style == YAML_LITERAL_SCALAR_STYLE || style == YAML_FOLDED_SCALAR_STYLE) {
        first.line++;
        first.column = strspn(source_line(self, first.line + strspn(node->text, "\n")), " ");
    } else if (style != YAML_PLAIN_SCALAR_STYLE) {
        first.column++;
    }
    node->at = where(self, first);
    return NNL_OK;
}

static nnl_status read_node(reader *self, int depth, const nnl_node **out, nnl_error *err);

static nnl_status read_list(reader *self, int depth, nnl_node *list, nnl_error *err) {
    list->kind = NNL_LIST;
    for (;;) {
        NNL_TRY(next_event(self, err));
        if (self->event.type == YAML_SEQUENCE_END_EVENT) {
            return NNL_OK;
        }
        nnl_entry *item = NNL_PUSH(self->arena, nnl_entry, list->entries, list->count);
        NNL_TRY(read_node(self, depth + 1, &item->value, err));
        item->at = item->value->at;
    }
}

/* Inside { }, a comma ends the value, and what follows it becomes a key with no value. */
static nnl_status check_stray_key(const nnl_node *key, nnl_error *err) {
    if (strchr(key->text, ')')) {
        return NNL_FAIL(err, key->at,
                        "inside { } a comma ends the value; put the whole expression in quotes");
    }
    if (nnl_is_digit(key->text[0])) {
        return NNL_FAIL(err, key->at,
                        "the comma before '%.40s' ends the value; write decimals with a point, "
                        "and lists inside [ ]",
                        key->text);
    }
    if (strchr(key->text, ':') || strchr(key->text, '=')) {
        return NNL_FAIL(err, key->at, "write '%.40s' as key: value, with a space after the colon",
                        key->text);
    }
    return NNL_OK;
}

static nnl_status add_entry(reader *self, nnl_node *map, const nnl_node *key, const nnl_node *value,
                            nnl_error *err) {
    if (!key->text) {
        return NNL_FAIL(err, key->at, "a key must be a name, not a list or map");
    }
    if (value->kind == NNL_EMPTY) {
        NNL_TRY(check_stray_key(key, err));
    }
    const size_t earlier = nnl_find_name(NNL_NAMES(map->entries, map->count), key->text);
    if (earlier != NNL_NONE) {
        return NNL_FAIL(err, key->at, "'%.100s' is given twice, first on line %d; keep one",
                        key->text, map->entries[earlier].at.line);
    }
    if (map->count == MOST_KEYS) {
        return NNL_FAIL(err, key->at, "a map may have at most %d keys", MOST_KEYS);
    }
    *NNL_PUSH(self->arena, nnl_entry, map->entries, map->count) =
        (nnl_entry){.key = key->text, .at = key->at, .value = value};
    return NNL_OK;
}

/* YAML's "<<: *anchor" supplies the keys that the map leaves out. */
static nnl_status inherit(reader *self, nnl_node *map, const nnl_node *parents, nnl_error *err) {
    for (size_t i = 0; i < nnl_node_length(parents); i++) {
        const nnl_node *parent = nnl_node_item(parents, i);
        if (parent->kind != NNL_MAP) {
            return NNL_FAIL(err, parent->at, "'<<' takes the alias of a map");
        }
        for (size_t j = 0; j < parent->count; j++) {
            const nnl_entry *entry = &parent->entries[j];
            if (nnl_find_name(NNL_NAMES(map->entries, map->count), entry->key) == NNL_NONE) {
                const nnl_node key = {.text = entry->key, .at = entry->at};
                NNL_TRY(add_entry(self, map, &key, entry->value, err));
            }
        }
    }
    return NNL_OK;
}

static nnl_status read_map(reader *self, int depth, nnl_node *map, nnl_error *err) {
    map->kind = NNL_MAP;
    const nnl_node *parents = nullptr;
    for (;;) {
        NNL_TRY(next_event(self, err));
        if (self->event.type == YAML_MAPPING_END_EVENT) {
            return inherit(self, map, parents, err);
        }
        const nnl_node *key = nullptr;
        const nnl_node *value = nullptr;
        NNL_TRY(read_node(self, depth + 1, &key, err));
        NNL_TRY(next_event(self, err));
        NNL_TRY(read_node(self, depth + 1, &value, err));
        if (!parents && key->text && strcmp(key->text, "<<") == 0) {
            parents = value;
        } else {
            NNL_TRY(add_entry(self, map, key, value, err));
        }
    }
}

static nnl_status count_nodes(reader *self, size_t nodes, nnl_where at, nnl_error *err) {
    self->n_nodes += nodes;
    if (self->n_nodes > MOST_NODES || self->n_anchors > MOST_ANCHORS) {
        return NNL_FAIL(err, at,
                        "a file may hold at most %d values, aliases expanded, and %d anchors",
                        MOST_NODES, MOST_ANCHORS);
    }
    return NNL_OK;
}

static nnl_status read_alias(reader *self, nnl_where at, const nnl_node **out, nnl_error *err) {
    const char *name = (const char *)self->event.data.alias.anchor;
    for (size_t i = self->n_anchors; i-- > 0;) {
        if (strcmp(self->anchors[i].name, name) == 0) {
            *out = self->anchors[i].node;
            return count_nodes(self, self->anchors[i].nodes, at, err);
        }
    }
    return NNL_FAIL_UNKNOWN(err, at, "anchor", name, NNL_NAMES(self->anchors, self->n_anchors));
}

static const char *anchor_of(const reader *self) {
    const yaml_event_t *event = &self->event;
    const yaml_char_t *name = event->type == YAML_SCALAR_EVENT ? event->data.scalar.anchor
                              : event->type == YAML_MAPPING_START_EVENT
                                  ? event->data.mapping_start.anchor
                                  : event->data.sequence_start.anchor;
    return name ? nnl_format(self->arena, "%s", (const char *)name) : nullptr;
}

/* Reads the node that the current event starts. */
static nnl_status read_node(reader *self, int depth, const nnl_node **out, nnl_error *err) {
    const nnl_where at = where(self, self->event.start_mark);
    if (depth > MOST_DEPTH) {
        return NNL_FAIL(err, at, "lists and maps may nest at most %d deep", MOST_DEPTH);
    }
    if (self->event.type == YAML_ALIAS_EVENT) {
        return read_alias(self, at, out, err);
    }
    const char *name = anchor_of(self);
    const size_t nodes_before = self->n_nodes;
    NNL_TRY(count_nodes(self, 1, at, err));
    nnl_node *node = NNL_NEW(self->arena, nnl_node, 1);
    node->at = at;
    *out = node;
    NNL_TRY(self->event.type == YAML_SCALAR_EVENT          ? read_scalar(self, node, err)
            : self->event.type == YAML_MAPPING_START_EVENT ? read_map(self, depth, node, err)
                                                           : read_list(self, depth, node, err));
    if (name) {
        *NNL_PUSH(self->arena, anchor, self->anchors, self->n_anchors) =
            (anchor){name, node, self->n_nodes - nodes_before};
    }
    return NNL_OK;
}

/* Text from a web page has no-break spaces, which YAML takes for letters. They become plain ones
 * where only a space makes sense: in the indentation, and after a mark that separates. */
static const char *with_plain_spaces(const char *text, size_t *size, nnl_arena *arena) {
    static const char no_break[] = "\xC2\xA0";
    if (!memmem(text, *size, no_break, 2) || memchr(text, 0, *size)) { /* the second for UTF-16 */
        return text;
    }
    char *copy = NNL_NEW(arena, char, *size + 1);
    size_t length = 0;
    for (size_t i = 0; i < *size; i++) {
        const bool is_space = i + 1 < *size && memcmp(text + i, no_break, 2) == 0 &&
                              (length == 0 || strchr("\n :,-{[", copy[length - 1]));
        copy[length++] = (char)(is_space ? ' ' : text[i]);
        i += is_space ? 1 : 0;
    }
    *size = length;
    return copy;
}

nnl_status nnl_yaml_parse(const char *text, size_t size, nnl_where origin, const nnl_node **root,
                          nnl_arena *arena, nnl_error *err) {
    text = with_plain_spaces(text, &size, arena);
    reader *self = NNL_NEW(arena, reader, 1);
    *self = (reader){
        .text = text, .end = text + size, .line_start = text, .origin = origin, .arena = arena};
    nnl_own(arena, yaml_parser_initialize(&self->parser) ? self : nullptr, release_reader);
    yaml_parser_set_input_string(&self->parser, (const unsigned char *)text, size);

    const nnl_node nothing = {.kind = NNL_EMPTY, .at = origin, .text = "null"};
    *root = NNL_COPY(arena, nnl_node, &nothing, 1);
    while (self->event.type != YAML_STREAM_END_EVENT) {
        NNL_TRY(next_event(self, err));
        if (self->event.type == YAML_DOCUMENT_START_EVENT) {
            const nnl_node *document = nullptr;
            NNL_TRY(next_event(self, err));
            NNL_TRY(read_node(self, 0, &document, err));
            if (document->kind != NNL_EMPTY && (*root)->kind != NNL_EMPTY) {
                return NNL_FAIL(err, document->at,
                                "a second document starts here; remove the '---' above it");
            }
            *root = document->kind != NNL_EMPTY ? document : *root;
        }
    }
    return NNL_OK;
}
