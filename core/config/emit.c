#include "core/config/emit.h"

#include "core/text.h"
#include <string.h>
#include <yaml.h>

typedef struct {
    yaml_emitter_t emitter;
    char *text;
    size_t length;
    bool on_one_line;
    nnl_arena *arena;
} writer;

/* NOLINTNEXTLINE(readability-non-const-parameter): libyaml fixes the signature */
static int keep(void *context, unsigned char *bytes, size_t size) {
    writer *self = context;
    for (size_t i = 0; i < size; i++) {
        *NNL_PUSH(self->arena, char, self->text, self->length) = (char)bytes[i];
    }
    return 1;
}

static void emit_scalar(writer *self, const char *text) {
    yaml_event_t event;
    if (yaml_scalar_event_initialize(&event, nullptr, nullptr, (const yaml_char_t *)text, -1, 1, 1,
                                     strchr(text, '\n') && !self->on_one_line
                                         ? YAML_LITERAL_SCALAR_STYLE
                                         : YAML_ANY_SCALAR_STYLE)) {
        yaml_emitter_emit(&self->emitter, &event);
    }
}

/* Whether it reads well between brackets. */
static bool is_flat(const nnl_node *node) {
    for (size_t i = 0; i < node->count; i++) {
        const nnl_node *value = node->entries[i].value;
        if (value->kind == NNL_MAP || (value->text && strchr(value->text, '\n')) ||
            !is_flat(value)) {
            return false;
        }
    }
    return true;
}

static void emit(writer *self, const nnl_node *node, bool is_root) {
    yaml_event_t event;
    if (node->kind == NNL_SCALAR || node->kind == NNL_EMPTY) {
        emit_scalar(self, node->kind == NNL_SCALAR ? node->text : "null");
        return;
    }
    const bool flows = self->on_one_line || (!is_root && is_flat(node));
    if (node->kind == NNL_MAP) {
        yaml_mapping_start_event_initialize(&event, nullptr, nullptr, 1,
                                            flows ? YAML_FLOW_MAPPING_STYLE
                                                  : YAML_BLOCK_MAPPING_STYLE);
    } else {
        yaml_sequence_start_event_initialize(&event, nullptr, nullptr, 1,
                                             flows ? YAML_FLOW_SEQUENCE_STYLE
                                                   : YAML_BLOCK_SEQUENCE_STYLE);
    }
    yaml_emitter_emit(&self->emitter, &event);
    for (size_t i = 0; i < node->count; i++) {
        const nnl_entry *entry = &node->entries[i];
        if (entry->key && entry->value->kind == NNL_EMPTY) {
            continue;
        }
        if (entry->key) {
            emit_scalar(self, entry->key);
        }
        emit(self, entry->value, false);
    }
    (node->kind == NNL_MAP ? yaml_mapping_end_event_initialize
                           : yaml_sequence_end_event_initialize)(&event);
    yaml_emitter_emit(&self->emitter, &event);
}

static void release_emitter(void *emitter) {
    yaml_emitter_delete(emitter);
}

const char *nnl_yaml_text(const nnl_node *node, bool on_one_line, nnl_arena *arena) {
    if (node->kind == NNL_SCALAR && on_one_line) {
        return node->text;
    }
    writer *self = NNL_NEW(arena, writer, 1);
    *self = (writer){.on_one_line = on_one_line, .arena = arena};
    nnl_own(arena, yaml_emitter_initialize(&self->emitter) ? &self->emitter : nullptr,
            release_emitter);
    yaml_emitter_set_output(&self->emitter, keep, self);
    yaml_emitter_set_unicode(&self->emitter, 1);
    yaml_emitter_set_width(&self->emitter, on_one_line ? -1 : 100);
    yaml_event_t event;
    yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING);
    yaml_emitter_emit(&self->emitter, &event);
    yaml_document_start_event_initialize(&event, nullptr, nullptr, nullptr, 1);
    yaml_emitter_emit(&self->emitter, &event);
    emit(self, node, true);
    yaml_document_end_event_initialize(&event, 1);
    yaml_emitter_emit(&self->emitter, &event);
    yaml_emitter_flush(&self->emitter);
    return self->length > 0 ? nnl_substring(arena, self->text, self->length - on_one_line) : "";
}
