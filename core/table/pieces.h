/* A text file as pieces of whole rows, which can be read one at a time and side by side. */
#ifndef NNL_CORE_TABLE_PIECES_H
#define NNL_CORE_TABLE_PIECES_H

#include "core/file.h"

typedef struct {
    size_t offset, size;
    size_t lines_before, lines;
} nnl_piece;

typedef struct {
    const char *path;
    FILE *file;
    nnl_piece *items;
    size_t count;
    size_t size, lines; /* of the whole file */
} nnl_pieces;

nnl_status nnl_pieces_find(const char *path, nnl_pieces *pieces, nnl_arena *arena, nnl_error *err);

/* The text of `count` pieces from `first` on, without a byte order mark. */
nnl_status nnl_pieces_read(const nnl_pieces *pieces, size_t first, size_t count, nnl_bytes *text,
                           nnl_arena *arena, nnl_error *err);

#endif
