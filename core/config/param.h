/* Parameter tables. One table gives a type's keys, defaults, ranges, units and help, and alone
 * drives reading, checking and `describe`. */
#ifndef NNL_CORE_CONFIG_PARAM_H
#define NNL_CORE_CONFIG_PARAM_H

#include "core/config/value.h"

typedef enum {
    NNL_PARAM_REAL,   /* double */
    NNL_PARAM_WHOLE,  /* size_t */
    NNL_PARAM_FLAG,   /* bool */
    NNL_PARAM_CHOICE, /* int, an index into `choices`; the first is the default */
    NNL_PARAM_TEXT,   /* const char *, or nullptr */
    NNL_PARAM_VECTOR, /* nnl_vector, or one of no values */
    NNL_PARAM_MATRIX, /* nnl_matrix, or one of no rows */
    NNL_PARAM_NODE,   /* const nnl_node *, or nullptr: for the owner to read */
} nnl_param_kind;

typedef struct {
    const char *key; /* nullptr ends the table */
    nnl_param_kind kind;
    size_t offset;
    double fallback;
    nnl_range range;
    const char *unit, *help;
    const char *const *choices; /* ends with nullptr */
} nnl_param;

/* Fallbacks that are no values. A key that is left to the design reads as NaN, or 0 if whole. */
#define NNL_AUTO NAN
#define NNL_REQUIRED (-DBL_MAX)

/* clang-format off */
#define NNL_PARAM(kind_, type, field, fallback_, ...) \
    {.key = #field, .kind = (kind_), .offset = offsetof(type, field), .fallback = (fallback_), __VA_ARGS__}
#define NNL_REAL(type, field, fallback, range_, unit_, help_) \
    NNL_PARAM(NNL_PARAM_REAL, type, field, fallback, .range = range_, .unit = (unit_), .help = (help_))
#define NNL_WHOLE(type, field, fallback, least, most, help_) \
    NNL_PARAM(NNL_PARAM_WHOLE, type, field, fallback, .range = NNL_BETWEEN(least, most), .help = (help_))
#define NNL_FLAG(type, field, fallback, help_) \
    NNL_PARAM(NNL_PARAM_FLAG, type, field, fallback, .help = (help_))
#define NNL_CHOICE(type, field, choices_, help_) \
    NNL_PARAM(NNL_PARAM_CHOICE, type, field, 0, .choices = (choices_), .help = (help_))
#define NNL_TEXT(type, field, fallback, help_) \
    NNL_PARAM(NNL_PARAM_TEXT, type, field, fallback, .help = (help_))
#define NNL_VECTOR(type, field, fallback, range_, help_) \
    NNL_PARAM(NNL_PARAM_VECTOR, type, field, fallback, .range = range_, .help = (help_))
#define NNL_MATRIX(type, field, fallback, help_) \
    NNL_PARAM(NNL_PARAM_MATRIX, type, field, fallback, .help = (help_))
#define NNL_NODE(type, field, fallback, help_) \
    NNL_PARAM(NNL_PARAM_NODE, type, field, fallback, .help = (help_))
/* clang-format on */

/* What every plant, controller and signal type starts with. */
typedef struct {
    const char *name, *summary;
    const nnl_param *params;
    size_t params_size;
} nnl_type_info;

typedef struct {
    const char *kind; /* "plant" */
    const nnl_type_info *const *types;
    _Atomic size_t count;    /* users may add plants and controllers while others are read */
    const nnl_param *common; /* the keys that all these types share, `type` among them */
} nnl_registry;

enum { NNL_MOST_TYPES = 256 }; /* in a registry that users can add to */

/* The common keys of a registry that has only `type`, which is read into a const char *. */
extern const nnl_param nnl_only_type[];

size_t nnl_params_count(const nnl_param *table);
const nnl_param *nnl_params_find(const nnl_param *table, const char *key); /* or nullptr */

/* One table from several that fill the same struct. */
const nnl_param *nnl_params_join(const nnl_param *const *tables, size_t n_tables, nnl_arena *arena);

/* Fills `values` from a map, which may be nullptr if no key is required. `owner` names the map in
 * messages. */
nnl_status nnl_params_read(const nnl_node *map, const char *owner, const nnl_param *table,
                           void *values, nnl_arena *arena, nnl_error *err);

nnl_names nnl_registry_names(const nnl_registry *registry, nnl_arena *arena);

typedef struct {
    const nnl_type_info *type;
    void *settings; /* filled from the type's table */
} nnl_typed;

/* Reads {type: NAME, ...}, or NAME alone. The registry's common keys go to `common`. */
nnl_status nnl_typed_read(const nnl_node *node, const nnl_registry *registry, void *common,
                          nnl_typed *typed, nnl_arena *arena, nnl_error *err);

#endif
