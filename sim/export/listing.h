/* Writing the constants of a step part as C99 initialisers. Each struct has a listing that names
 * its members, and the lengths of the arrays that it points to:
 *
 *     NNL_LISTING(nnl_pid) {
 *         VALUES(n_loops, n_inputs);
 *         STRUCTS(loops, nnl_pid_loop, self->n_loops);
 *         ARRAY(bias, self->n_inputs);
 *     }
 *
 * A listing that leaves a member out fails an assertion when it is used. */
#ifndef NNL_SIM_EXPORT_LISTING_H
#define NNL_SIM_EXPORT_LISTING_H

#include "core/text.h"

typedef struct {
    nnl_builder code;   /* the definitions, each before its first use */
    bool is_single;     /* nnl_real is float */
    const char **names; /* of the step parts' types and symbols that the code uses */
    size_t n_names, n_definitions;
    size_t bytes;       /* that the definitions take, at most */
    bool is_incomplete; /* it met a law or a network that has no listing */
} nnl_scribe;

/* One struct's initialiser in the making. */
typedef struct {
    nnl_scribe *scribe;
    const char *object;
    bool *is_listed; /* for each of its words */
    size_t depth;
    nnl_builder text;
} nnl_draft;

typedef struct {
    const char *type;
    size_t size;
    void (*list)(nnl_draft *draft, const void *object);
} nnl_listing;

/* A law, a network's function or a model's recursion, and the listing of the constants it takes. */
typedef struct {
    const char *symbol; /* nullptr for one that cannot be exported */
    const nnl_listing *constants;
} nnl_routine;

typedef enum {
    NNL_OF_REALS,
    NNL_OF_SIZES,
    NNL_OF_FLAGS,
    NNL_OF_TAGS,
    NNL_OF_PLACES
} nnl_member_kind;

typedef struct {
    const char *name;
    const void *address;
    size_t size;
} nnl_member_place;

/* Notes that the code uses a name of the step parts, and returns it. */
const char *nnl_scribe_uses(nnl_scribe *self, const char *name);

const char *nnl_scribe_real(const nnl_scribe *self, double value);

/* Each defines a constant array, and returns its name, or "NULL" for none. */
const char *nnl_scribe_array(nnl_scribe *self, const char *stem, const char *type,
                             nnl_member_kind kind, const void *values, size_t count);
const char *nnl_scribe_structs(nnl_scribe *self, const char *stem, const nnl_listing *listing,
                               const void *objects, size_t count);

void nnl_draft_set(nnl_draft *draft, nnl_member_place member, const char *code);
void nnl_draft_values(nnl_draft *draft, nnl_member_place member, nnl_member_kind kind,
                      bool is_array);
void nnl_draft_array(nnl_draft *draft, nnl_member_place member, const char *type,
                     nnl_member_kind kind, size_t count);
void nnl_draft_within(nnl_draft *draft, nnl_member_place member, const nnl_listing *listing,
                      bool is_array);
void nnl_draft_routine(nnl_draft *draft, nnl_member_place member, nnl_member_place constants,
                       nnl_routine routine);

/* clang-format off */
#define NNL_LISTING(type)                                                      \
    static void list_##type(nnl_draft *draft, const type *self);               \
    static void list_any_##type(nnl_draft *draft, const void *object) {        \
        list_##type(draft, object);                                            \
    }                                                                          \
    const nnl_listing type##_listing = {#type, sizeof(type), list_any_##type}; \
    static void list_##type(nnl_draft *draft, const type *self)

#define MEMBER(name) ((nnl_member_place){#name, &self->name, sizeof self->name})
#define KIND_OF(value) \
    _Generic(value, double: NNL_OF_REALS, size_t: NNL_OF_SIZES, bool: NNL_OF_FLAGS, unsigned: NNL_OF_TAGS)
#define TYPE_OF(value) _Generic(value, double: "nnl_real", size_t: "size_t", bool: "bool", unsigned: "uint32_t")
#define LISTING_OF(value, type) _Generic(value, type: &type##_listing)

/* Members that are numbers, flags or enums; up to 8 at once. */
#define VALUES(...) RESCAN(RESCAN(RESCAN(RESCAN(EACH_VALUE(__VA_ARGS__)))))
#define RESCAN(...) RESCAN_TWICE(RESCAN_TWICE(__VA_ARGS__))
#define RESCAN_TWICE(...) __VA_ARGS__
#define NO_ARGUMENTS ()
#define EACH_VALUE_AGAIN() EACH_VALUE
#define EACH_VALUE(name, ...) nnl_draft_values(draft, MEMBER(name), KIND_OF(self->name), false) \
    __VA_OPT__(; EACH_VALUE_AGAIN NO_ARGUMENTS(__VA_ARGS__))

/* A place in a law's memory, in bytes. */
#define PLACE(name) nnl_draft_values(draft, MEMBER(name), NNL_OF_PLACES, false)

/* Members that lie within the struct. */
#define ROW(name) nnl_draft_values(draft, MEMBER(name), KIND_OF(*self->name), true)
#define STRUCT(name, type) nnl_draft_within(draft, MEMBER(name), LISTING_OF(self->name, type), false)
#define STRUCT_ROW(name, type) nnl_draft_within(draft, MEMBER(name), LISTING_OF(*self->name, type), true)

/* Members that point to others, or are NULL. */
#define ARRAY(name, count) nnl_draft_array(draft, MEMBER(name), TYPE_OF(*self->name), KIND_OF(*self->name), count)
#define STRUCTS(name, type, count) nnl_draft_set(draft, MEMBER(name), \
    nnl_scribe_structs(draft->scribe, #name, LISTING_OF(*self->name, type), self->name, count))
/* clang-format on */

#endif
