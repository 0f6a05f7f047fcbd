#include "sim/export/product.h"

#include "core/resources.h"
#include "core/version.h"
#include <assert.h>

enum { LONGEST_NAME = 40 };

static char *identifier(const char *text, nnl_arena *arena) {
    char *name = nnl_format(arena, "%.*s", LONGEST_NAME, text);
    for (char *c = name; *c; c++) {
        *c = (char)(nnl_is_letter(*c) || nnl_is_digit(*c) ? *c : '_');
    }
    return name;
}

static char *in_case(const char *text, char first_letter, nnl_arena *arena) {
    char *changed = nnl_format(arena, "%s", text);
    for (char *c = changed; *c; c++) {
        *c = (char)(nnl_is_letter(*c) ? first_letter + (*c - 'A') % ('a' - 'A') : *c);
    }
    return changed;
}

/* Nothing in it can end the comment, open another, or make a trigraph. */
static const char *comment(const char *text, nnl_arena *arena) {
    nnl_builder safe = {.arena = arena};
    for (const char *c = text; *c; c++) {
        const bool is_pair =
            nnl_starts_with(c, "*/") || nnl_starts_with(c, "/*") || nnl_starts_with(c, "??");
        nnl_append(&safe, "%c%s", (unsigned char)*c < ' ' ? ' ' : *c, is_pair ? " " : "");
    }
    return nnl_built(&safe);
}

nnl_product nnl_product_new(const char *kind, const nnl_export_options *options, nnl_arena *arena) {
    const char *name = identifier(options->name, arena);
    const bool is_free = nnl_is_letter(*name) && !nnl_starts_with(in_case(name, 'a', arena), "nnl");
    const nnl_scribe scribe = {.code.arena = arena, .is_single = options->is_single};
    return (nnl_product){
        .options = options,
        .kind = kind,
        .name = is_free ? name : nnl_join(arena, kind, "_", name),
        .constants = scribe,
        .record = scribe,
        .arena = arena,
    };
}

void nnl_product_fill(nnl_product *self, const char *key, const char *text) {
    *NNL_PUSH(self->arena, struct nnl_blank, self->blanks, self->n_blanks) =
        (struct nnl_blank){key, text};
}

void nnl_product_fill_count(nnl_product *self, const char *key, size_t count) {
    nnl_product_fill(self, key, nnl_format(self->arena, "%zu", count));
}

void nnl_product_record(nnl_product *self, const char *key, const double *values, size_t count) {
    nnl_product_fill(self, key,
                     nnl_scribe_array(&self->record, in_case(key, 'a', self->arena), "real",
                                      NNL_OF_REALS, values ? values : &(double){0}, count));
}

const char *nnl_product_expand(const nnl_product *self, const char *template) {
    const char *rest =
        nnl_resource_text(nnl_format(self->arena, "sim/export/templates/%s.in", template));
    nnl_builder text = {.arena = self->arena};
    for (const char *mark = nullptr; (mark = strchr(rest, '@'));) {
        const char *key = nnl_substring(self->arena, mark + 1, strcspn(mark + 1, "@\n"));
        const size_t found = nnl_find_name(NNL_NAMES(self->blanks, self->n_blanks), key);
        assert((found != NNL_NONE || !*key) && "a template has a blank that nothing fills");
        nnl_append(&text, "%.*s%s", (int)(mark - rest), rest,
                   *key ? self->blanks[found].text : "@");
        rest = mark + strlen(key) + 2;
    }
    nnl_append(&text, "%s", rest);
    return text.text;
}

nnl_status nnl_product_write(const nnl_product *self, const char *file_name, const char *text,
                             nnl_error *err) {
    FILE *file = nullptr;
    NNL_TRY(nnl_folder_create(self->folder, file_name, &file, err));
    (void)fputs(text, file);
    return NNL_OK;
}

const char *nnl_port_identifier(const nnl_ports *ports, size_t index, nnl_arena *arena) {
    const char *given = ports->items[index].name;
    const char *name = identifier(given, arena);
    const bool is_as_given = strcmp(name, given) == 0 && !nnl_is_digit(*name) &&
                             nnl_find_name(NNL_NAMES(ports->items, ports->count), given) == index;
    return is_as_given ? name : nnl_format(arena, "%zu_%s", index + 1, name);
}

static const char *enum_of(const nnl_ports *ports, const char *prefix, nnl_arena *arena) {
    nnl_builder text = {.arena = arena};
    nnl_append(&text, "enum {\n");
    for (size_t i = 0; i < ports->count; i++) {
        const nnl_port *port = &ports->items[i];
        const char *name = nnl_port_identifier(ports, i, arena);
        const char *note = strcmp(name, port->name) != 0 ? port->name : nullptr;
        note = port->unit && *port->unit ? nnl_join(arena, note, ", ", port->unit) : note;
        nnl_append(&text, "    %s_%s_%s,%s\n", prefix, ports->role, name,
                   note ? nnl_format(arena, " /* %s */", comment(note, arena)) : "");
    }
    nnl_append(&text, "    %s_N_%s\n};", prefix, ports->role);
    return text.text;
}

static size_t real_size(const nnl_product *self) {
    return self->options->is_single ? sizeof(float) : sizeof(double);
}

static void fill_common(nnl_product *self) {
    nnl_arena *arena = self->arena;
    const bool is_single = self->options->is_single;
    const char *prefix = in_case(self->name, 'A', arena);
    nnl_product_fill(self, "name", self->name);
    nnl_product_fill(self, "NAME", prefix);
    nnl_product_fill(self, "DESCRIPTION", comment(self->description, arena));
    nnl_product_fill(self, "VERSION", NNL_VERSION);
    nnl_product_fill(self, "REAL", is_single ? "float" : "double");
    nnl_product_fill_count(self, "IS_FLOAT", is_single);
    nnl_product_fill(
        self, "SAMPLE_TIME",
        nnl_format(arena, "((double)%s)",
                   nnl_format_exact(arena, isnan(self->sample_time) ? 0 : self->sample_time)));
    nnl_product_fill_count(self, "HEAD_BYTES", self->head_bytes);
    nnl_product_fill_count(self, "N_REALS", self->n_reals);
    nnl_product_fill(self, "CONSTANTS", nnl_built(&self->constants.code));
    nnl_product_fill(self, "RECORD", nnl_built(&self->record.code));
    for (const nnl_ports *ports = self->ports;
         ports < self->ports + NNL_MOST_PORT_GROUPS && ports->role; ports++) {
        nnl_product_fill(self, ports->role, enum_of(ports, prefix, arena));
    }
}

static nnl_status write_files(nnl_product *self, nnl_error *err) {
    nnl_arena *arena = self->arena;
    nnl_product_fill(self, "PLAY",
                     nnl_product_expand(self, nnl_join(arena, self->kind, "_", "replay.c")));
    const char *const files[][2] = {
        {nnl_join(arena, self->name, ".", "h"), nnl_join(arena, self->kind, ".", "h")},
        {nnl_join(arena, self->name, ".", "c"), nnl_join(arena, self->kind, ".", "c")},
        {nnl_join(arena, self->name, "_", "replay.c"), "replay.c"},
        {"nnl_target.h", "target.h"},
        {"Makefile", "Makefile"},
    };
    for (size_t i = 0; i < NNL_COUNT(files); i++) {
        NNL_TRY(nnl_product_write(self, files[i][0], nnl_product_expand(self, files[i][1]), err));
    }
    return NNL_OK;
}

static void summarise(const nnl_product *self, nnl_findings *findings) {
    const nnl_export_options *options = self->options;
    nnl_arena *arena = self->arena;
    const size_t ram = (self->head_bytes + self->n_reals * real_size(self) + 7) / 8 * 8;
    nnl_findings_remark(findings, self->description);
    nnl_findings_remark(findings,
                        nnl_format(arena, "Header: %s/%s.h", options->folder, self->name));
    if (options->makes_fmu) {
        nnl_findings_remark(findings,
                            nnl_format(arena, "FMU:    %s/%s.fmu", options->folder, self->name));
    }
    nnl_findings_remark(findings, nnl_format(arena, "RAM:    %zu bytes an instance, in %s", ram,
                                             options->is_single ? "float" : "double"));
    nnl_findings_remark(
        findings,
        nnl_format(arena,
                   "Flash:  about %zu bytes of constants, and the code: 'make size' gives both",
                   self->constants.bytes));
    nnl_findings_remark(findings, nnl_format(arena, "Test:   make -C %s test", options->folder));
}

nnl_status nnl_product_publish(nnl_product *self, nnl_findings *findings, nnl_error *err) {
    NNL_TRY(nnl_folder_open(self->options->folder, &self->folder, self->arena, err));
    fill_common(self);
    NNL_TRY(nnl_product_copy_steps(self, err));
    NNL_TRY(write_files(self, err));
    NNL_TRY(self->options->makes_fmu ? nnl_product_make_fmu(self, err) : NNL_OK);
    summarise(self, findings);
    return nnl_folder_commit(self->folder, err);
}
