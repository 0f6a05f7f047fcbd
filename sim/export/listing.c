#include "sim/export/listing.h"

#include "core/names.h"
#include <assert.h>
#include <math.h>

enum { LINE_WIDTH = 100, INDENT = 4, WORD = sizeof(double) };

const char *nnl_scribe_uses(nnl_scribe *self, const char *name) {
    if (nnl_find_name(NNL_NAMES(self->names, self->n_names), name) == NNL_NONE) {
        *NNL_PUSH(self->code.arena, const char *, self->names, self->n_names) = name;
    }
    return name;
}

/* A float keeps its point or exponent, so that F may follow. */
static const char *real_text(double value, bool is_single, char text[NNL_NUMBER_SIZE]) {
    value = is_single ? (float)value : value;
    if (!isfinite(value)) {
        return isnan(value) ? "NAN" : value > 0 ? "INFINITY" : "-INFINITY";
    }
    const size_t length =
        is_single ? nnl_print(text, NNL_NUMBER_SIZE, "%.9g", value) : nnl_print_exact(text, value);
    const bool is_whole = !strpbrk(text, ".e");
    const bool is_small = fabs(value) < 1e6 && (value != 0 || !signbit(value));
    if (!is_whole || !is_small) {
        nnl_print(text + length, NNL_NUMBER_SIZE - length, "%s%s", is_whole ? ".0" : "",
                  is_single ? "F" : "");
    }
    return text;
}

const char *nnl_scribe_real(const nnl_scribe *self, double value) {
    char text[NNL_NUMBER_SIZE];
    return nnl_format(self->code.arena, "%s", real_text(value, self->is_single, text));
}

static const char *item_text(const nnl_scribe *self, nnl_member_kind kind, const void *values,
                             size_t index, char text[NNL_NUMBER_SIZE]) {
    if (kind == NNL_OF_REALS) {
        return real_text(((const double *)values)[index], self->is_single, text);
    }
    if (kind == NNL_OF_FLAGS) {
        return ((const bool *)values)[index] ? "true" : "false";
    }
    const size_t value =
        kind == NNL_OF_TAGS ? ((const unsigned *)values)[index] : ((const size_t *)values)[index];
    if (kind == NNL_OF_PLACES) {
        assert(value % WORD == 0 && "a law's memory holds only nnl_real and nnl_whole");
        nnl_print(text, NNL_NUMBER_SIZE, "%zu * sizeof(nnl_real)", value / WORD);
    } else {
        nnl_print(text, NNL_NUMBER_SIZE, "%zu", value);
    }
    return value == NNL_NONE ? "SIZE_MAX" : text;
}

static void append_items(const nnl_scribe *self, nnl_builder *to, nnl_member_kind kind,
                         const void *values, size_t count) {
    size_t column = count > 4 ? LINE_WIDTH : 0;
    for (size_t i = 0; i < count; i++) {
        char room[NNL_NUMBER_SIZE];
        const char *item = item_text(self, kind, values, i, room);
        const bool wraps = column + strlen(item) + 4 > LINE_WIDTH;
        column = (wraps ? INDENT : column + 2) + strlen(item);
        nnl_append(to, "%s%s%s", i > 0 ? "," : "", wraps ? "\n    " : i > 0 ? " " : "", item);
    }
}

static size_t size_of(nnl_member_kind kind) {
    return kind == NNL_OF_FLAGS ? sizeof(bool) : kind == NNL_OF_TAGS ? sizeof(unsigned) : WORD;
}

/* Opens a definition. With floats, the bytes are those of a 32-bit target. */
static const char *define(nnl_scribe *self, const char *stem, const char *type, size_t count,
                          size_t size) {
    const char *name = nnl_format(self->code.arena, "%s_%zu", stem, ++self->n_definitions);
    nnl_append(&self->code, "static const %s %s[%zu] = {", type, name, count);
    self->bytes += count * (self->is_single && size % WORD == 0 ? size / 2 : size);
    return name;
}

const char *nnl_scribe_array(nnl_scribe *self, const char *stem, const char *type,
                             nnl_member_kind kind, const void *values, size_t count) {
    if (!values) {
        return "NULL";
    }
    /* C has no empty array, and a law may still add 0 to the pointer. */
    const char *name = define(self, stem, type, count + (count == 0), size_of(kind));
    append_items(self, &self->code, kind, values, count);
    nnl_append(&self->code, "%s};\n\n", count == 0 ? "0" : "");
    return name;
}

static void append_structs(nnl_scribe *self, nnl_builder *to, const nnl_listing *listing,
                           const char *objects, size_t count, size_t depth) {
    const size_t words = listing->size / WORD;
    nnl_scribe_uses(self, listing->type);
    for (size_t i = 0; i < count; i++) {
        nnl_draft draft = {self,
                           objects + i * listing->size,
                           NNL_NEW(to->arena, bool, words + 1),
                           depth + 1,
                           {.arena = to->arena}};
        listing->list(&draft, draft.object);
        assert(!memchr(draft.is_listed, false, words) && "the listing lacks a member");
        nnl_append(to, "%s{%s\n%*s}", i > 0 ? ", " : "", nnl_built(&draft.text),
                   (int)(depth * INDENT), "");
    }
}

const char *nnl_scribe_structs(nnl_scribe *self, const char *stem, const nnl_listing *listing,
                               const void *objects, size_t count) {
    if (!objects || count == 0) {
        return "NULL";
    }
    nnl_builder items = {.arena = self->code.arena};
    append_structs(self, &items, listing, objects, count, 0);
    const char *name = define(self, stem, listing->type, count, listing->size);
    nnl_append(&self->code, "%s};\n\n", items.text);
    return name;
}

void nnl_draft_set(nnl_draft *draft, nnl_member_place member, const char *code) {
    const size_t first = (size_t)((const char *)member.address - draft->object);
    for (size_t word = first / WORD; word * WORD < first + member.size; word++) {
        draft->is_listed[word] = true;
    }
    nnl_append(&draft->text, "\n%*s.%s = %s,", (int)(draft->depth * INDENT), "", member.name, code);
}

static void set_built(nnl_draft *draft, nnl_member_place member, const nnl_builder *items,
                      bool is_array) {
    nnl_draft_set(draft, member,
                  is_array ? nnl_format(items->arena, "{%s}", items->text) : items->text);
}

void nnl_draft_values(nnl_draft *draft, nnl_member_place member, nnl_member_kind kind,
                      bool is_array) {
    nnl_builder items = {.arena = draft->text.arena};
    append_items(draft->scribe, &items, kind, member.address, member.size / size_of(kind));
    set_built(draft, member, &items, is_array);
}

void nnl_draft_within(nnl_draft *draft, nnl_member_place member, const nnl_listing *listing,
                      bool is_array) {
    nnl_builder items = {.arena = draft->text.arena};
    append_structs(draft->scribe, &items, listing, member.address, member.size / listing->size,
                   draft->depth);
    set_built(draft, member, &items, is_array);
}

static const void *target_of(nnl_member_place pointer) {
    const void *target = nullptr;
    memcpy((void *)&target, pointer.address, sizeof target);
    return target;
}

void nnl_draft_array(nnl_draft *draft, nnl_member_place member, const char *type,
                     nnl_member_kind kind, size_t count) {
    nnl_draft_set(
        draft, member,
        nnl_scribe_array(draft->scribe, member.name, type, kind, target_of(member), count));
}

void nnl_draft_routine(nnl_draft *draft, nnl_member_place member, nnl_member_place constants,
                       nnl_routine routine) {
    nnl_scribe *scribe = draft->scribe;
    const bool is_known = routine.symbol;
    scribe->is_incomplete |= !is_known && target_of(member);
    nnl_draft_set(
        draft, member,
        is_known ? nnl_format(draft->text.arena, "&%s", nnl_scribe_uses(scribe, routine.symbol))
                 : "NULL");
    nnl_draft_set(draft, constants,
                  is_known ? nnl_scribe_structs(scribe, constants.name, routine.constants,
                                                target_of(constants), 1)
                           : "NULL");
}
