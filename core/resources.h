/* Text files of the source tree that the build puts into the library. See cmake/resources.cmake. */
#ifndef NNL_CORE_RESOURCES_H
#define NNL_CORE_RESOURCES_H

#include <string.h>

typedef struct {
    const char *path; /* nullptr ends the table */
    const char *text;
} nnl_resource;

extern const nnl_resource nnl_resources[];

/* nullptr if there is none. */
static inline const char *nnl_resource_text(const char *path) {
    const nnl_resource *next = nnl_resources;
    while (next->path && strcmp(next->path, path) != 0) {
        next++;
    }
    return next->text;
}

#endif
