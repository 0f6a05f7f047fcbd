#include "sim/report/manifest.h"

#include "core/file.h"
#include "core/step/random.h"
#include "core/text.h"
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define HEADER "nnloop files 1\n"

enum { MOST_MEGABYTES = 16, CHECKSUM_DIGITS = 16, STRANDS = 4, CHUNK_WORDS = 8192 };

nnl_status nnl_manifest_read(const char *folder, nnl_manifest *manifest, nnl_arena *arena,
                             nnl_error *err) {
    const char *path = nnl_format(arena, "%s/" NNL_MANIFEST_NAME, folder);
    *manifest = (nnl_manifest){0};
    if (access(path, F_OK) != 0) {
        return NNL_OK;
    }
    nnl_bytes text;
    NNL_TRY(nnl_file_read(path, MOST_MEGABYTES, &text, arena, err));
    if (strncmp(text.data, HEADER, strlen(HEADER)) != 0) {
        return NNL_FAIL(err, NNL_IN_FILE(path),
                        "this version of nnloop did not write it; choose another folder with -o");
    }
    char *rest = nullptr;
    for (char *line = strtok_r(text.data + strlen(HEADER), "\n", &rest); line;
         line = strtok_r(nullptr, "\n", &rest)) {
        if (strlen(line) > CHECKSUM_DIGITS + 1 && !strchr(line, '/')) {
            *NNL_PUSH(arena, nnl_written_file, manifest->files, manifest->count) =
                (nnl_written_file){line + CHECKSUM_DIGITS + 1, strtoull(line, nullptr, 16)};
        }
    }
    return NNL_OK;
}

void nnl_manifest_write(FILE *file, const nnl_manifest *parts, size_t n_parts) {
    nnl_write(file, HEADER);
    for (const nnl_manifest *part = parts; part < parts + n_parts; part++) {
        for (size_t i = 0; i < part->count; i++) {
            nnl_write(file, "%016llx %s\n", (unsigned long long)part->files[i].checksum,
                      part->files[i].name);
        }
    }
}

/* SplitMix64 over the file's words, in strands that the processor can overlap. */
bool nnl_checksum(const char *path, uint64_t *checksum) {
    struct stat info;
    FILE *file = lstat(path, &info) == 0 && S_ISREG(info.st_mode) ? fopen(path, "rbe") : nullptr;
    if (!file) {
        return false;
    }
    nnl_rng strands[STRANDS] = {{(uint64_t)info.st_size}};
    uint64_t words[CHUNK_WORDS + 1];
    while (!feof(file) && !ferror(file)) {
        const size_t bytes = fread(words, 1, CHUNK_WORDS * sizeof *words, file);
        memset((char *)words + bytes, 0, sizeof *words);
        for (size_t i = 0; i * sizeof *words < bytes; i++) {
            strands[i % STRANDS].state = nnl_rng_next(&strands[i % STRANDS]) ^ words[i];
        }
    }
    for (size_t i = 1; i < STRANDS; i++) {
        strands[0] = nnl_rng_branch(strands[0], strands[i].state);
    }
    *checksum = strands[0].state;
    const bool is_whole = !ferror(file);
    return fclose(file) == 0 && is_whole;
}

bool nnl_manifest_owns(const nnl_manifest *manifest, const char *name, const char *path) {
    uint64_t checksum = 0;
    bool is_summed = false;
    for (size_t i = 0; i < manifest->count; i++) {
        if (strcmp(manifest->files[i].name, name) == 0) {
            is_summed = is_summed || nnl_checksum(path, &checksum);
            if (is_summed && manifest->files[i].checksum == checksum) {
                return true;
            }
        }
    }
    return false;
}
