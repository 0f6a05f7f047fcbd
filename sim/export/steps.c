/* Copies the step sources that an export needs into its one folder. Only the paths of their
 * includes change, and for floats, each floating literal gains an F. */
#include "core/resources.h"
#include "sim/export/product.h"

#define TARGET_HEADER "core/step/target.h"
#define INCLUDE "#include \""

typedef struct {
    const nnl_product *product;
    const char **paths;
    size_t count;
    nnl_builder sources, renames;
} copier;

static const char *flat_name(const char *path, nnl_arena *arena) {
    return nnl_format(arena, "nnl_%s", strrchr(path, '/') + 1);
}

static void want(copier *self, const char *path) {
    if (strcmp(path, TARGET_HEADER) != 0 && nnl_resource_text(path) &&
        nnl_find_name(NNL_NAMES(self->paths, self->count), path) == NNL_NONE) {
        *NNL_PUSH(self->product->arena, const char *, self->paths, self->count) = path;
    }
}

static size_t word_length(const char *text) {
    size_t length = 0;
    while (nnl_is_letter(text[length]) || nnl_is_digit(text[length]) || text[length] == '_') {
        length++;
    }
    return length;
}

/* Of a comment, a word, a number, or else one character. */
static size_t token_length(const char *text, bool *is_floating) {
    if (nnl_starts_with(text, "/*")) {
        return (size_t)(strstr(text, "*/") + 2 - text);
    }
    if (nnl_is_digit(*text)) {
        const char *end = nullptr;
        nnl_scan_number(text, &end);
        *is_floating = text + strcspn(text, nnl_starts_with(text, "0x") ? "p" : ".e") < end;
        return (size_t)(end - text);
    }
    const size_t length = word_length(text);
    return length > 0 ? length : 1;
}

static const char *copy_of(copier *self, const char *text) {
    nnl_arena *arena = self->product->arena;
    nnl_builder copy = {.arena = arena};
    while (*text) {
        if (nnl_starts_with(text, INCLUDE)) {
            text += strlen(INCLUDE);
            const char *path = nnl_substring(arena, text, strcspn(text, "\""));
            want(self, path);
            nnl_append(&copy, INCLUDE "%s", flat_name(path, arena));
            text += strlen(path);
        }
        bool is_floating = false;
        const size_t length = token_length(text, &is_floating);
        nnl_append(&copy, "%.*s%s", (int)length, text,
                   is_floating && self->product->options->is_single ? "F" : "");
        text += length;
    }
    return copy.text;
}

/* What a file defines for others starts a line, without `static`, and is followed by ( or =. */
static void rename_definitions(copier *self, const char *text) {
    for (const char *line = text; *line; line += strcspn(line, "\n") + 1) {
        const char *end = line + strcspn(line, "(=\n");
        const char *head = nnl_substring(self->product->arena, line, (size_t)(end - line));
        const char *name = nullptr;
        for (const char *next = head; (next = strstr(next, "nnl_")); next += word_length(next)) {
            name = next;
        }
        if (name && strlen(name) <= word_length(name) + 1 && nnl_is_letter(*line) && *end != '\n' &&
            !strstr(head, "static ") && !strstr(head, "NNL_INLINE")) {
            const int length = (int)word_length(name);
            nnl_append(&self->renames, "#define %.*s %s_%.*s\n", length, name, self->product->name,
                       length, name);
        }
    }
}

static bool declares(const char *header, const char *name) {
    const size_t length = strlen(name);
    for (const char *at = header; (at = strstr(at, name)); at += length) {
        if (at[-1] == ' ' && strchr("(;,", at[length])) {
            return true;
        }
    }
    return false;
}

static void want_declarations(copier *self, const nnl_scribe *scribe) {
    for (const nnl_resource *next = nnl_resources; next->path; next++) {
        for (size_t i = 0; strcmp(strrchr(next->path, '.'), ".h") == 0 && i < scribe->n_names;
             i++) {
            if (declares(next->text, scribe->names[i])) {
                want(self, next->path);
            }
        }
    }
}

nnl_status nnl_product_copy_steps(nnl_product *self, nnl_error *err) {
    nnl_arena *arena = self->arena;
    copier work = {.product = self, .sources.arena = arena, .renames.arena = arena};
    nnl_builder includes = {.arena = arena};
    want_declarations(&work, &self->constants);
    for (size_t i = 0; i < work.count; i++) {
        nnl_append(&includes, INCLUDE "%s\"\n", flat_name(work.paths[i], arena));
    }
    for (size_t i = 0; i < work.count; i++) {
        const char *path = work.paths[i];
        const char *text = nnl_resource_text(path);
        const int stem = (int)strlen(path) - 1;
        if (path[stem] == 'c') {
            rename_definitions(&work, text);
            *NNL_PUSH(arena, const char *, self->sources, self->n_sources) = flat_name(path, arena);
            nnl_append(&work.sources, " \\\n\t%s", flat_name(path, arena));
        }
        want(&work, nnl_format(arena, "%.*sc", stem, path));
        NNL_TRY(nnl_product_write(self, flat_name(path, arena), copy_of(&work, text), err));
    }
    nnl_product_fill(self, "INCLUDES", includes.text);
    nnl_product_fill(self, "SOURCES", work.sources.text);
    nnl_product_fill(self, "RENAMES", work.renames.text);
    return NNL_OK;
}
