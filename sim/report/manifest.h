/* The record of which files in a folder nnloop wrote. */
#ifndef NNL_SIM_REPORT_MANIFEST_H
#define NNL_SIM_REPORT_MANIFEST_H

#include "core/arena.h"
#include <stdint.h>
#include <stdio.h>

#define NNL_MANIFEST_NAME ".nnloop-files"

typedef struct {
    const char *name;
    uint64_t checksum;
} nnl_written_file;

typedef struct {
    nnl_written_file *files;
    size_t count;
} nnl_manifest;

/* A folder without one has an empty one. */
nnl_status nnl_manifest_read(const char *folder, nnl_manifest *manifest, nnl_arena *arena,
                             nnl_error *err);

void nnl_manifest_write(FILE *file, const nnl_manifest *parts, size_t n_parts);

/* False unless it is a plain file that can be read. */
bool nnl_checksum(const char *path, uint64_t *checksum);

/* Whether `path` holds a version of `name` that the manifest lists. */
bool nnl_manifest_owns(const nnl_manifest *manifest, const char *name, const char *path);

#endif
