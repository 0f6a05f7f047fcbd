/* Reading whole files, and working with their paths. */
#ifndef NNL_CORE_FILE_H
#define NNL_CORE_FILE_H

#include "core/arena.h"
#include <stdio.h>

typedef struct {
    char *data; /* followed by a NUL */
    size_t size;
} nnl_bytes;

/* The arena closes it. */
FILE *nnl_file_own(nnl_arena *arena, FILE *file);

/* For reading; the arena closes it. */
nnl_status nnl_file_open(const char *path, FILE **file, nnl_arena *arena, nnl_error *err);

/* Reads a file or pipe, and refuses one of more than `most_megabytes`. */
nnl_status nnl_file_read(const char *path, size_t most_megabytes, nnl_bytes *bytes,
                         nnl_arena *arena, nnl_error *err);

/* Windows programs begin UTF-8 text with one. */
nnl_bytes nnl_without_byte_order_mark(nnl_bytes text);

/* `path` as written at `origin`: relative to the file that holds it. */
const char *nnl_path_from(nnl_where origin, const char *path, nnl_arena *arena);

/* "a/b.yaml" gives "b". */
const char *nnl_path_stem(const char *path, nnl_arena *arena);

#endif
