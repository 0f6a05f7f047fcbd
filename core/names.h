/* Looking a name up, and suggesting the nearest when it is not there. */
#ifndef NNL_CORE_NAMES_H
#define NNL_CORE_NAMES_H

#include "core/error.h"
#include <stddef.h>

#define NNL_NONE ((size_t)-1)

/* A view of an array of strings, or of structs whose first member is their name.
 * A nullptr name is a gap that nothing matches. */
typedef struct {
    const void *first;
    size_t count, stride;
} nnl_names;

#define NNL_NAMES(array, count) ((nnl_names){array, count, sizeof *(array)})

const char *nnl_name_at(nnl_names names, size_t index);

/* The index of exactly this name, or NNL_NONE. For names that users chose. */
size_t nnl_find_name(nnl_names names, const char *name);

/* The same, but another letter case will do where only one name fits. For nnloop's own words. */
size_t nnl_find_word(nnl_names names, const char *word);

/* "unknown KIND 'name'", with the nearest name or else the whole choice. */
void nnl_error_unknown(nnl_error *err, nnl_where at, const char *kind, const char *name,
                       nnl_names known);

#define NNL_FAIL_UNKNOWN(err, at, kind, name, known) \
    (nnl_error_unknown(err, at, kind, name, known), NNL_BAD_INPUT)

#endif
