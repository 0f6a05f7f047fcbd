#include "core/file.h"

#include "core/text.h"
#include <string.h>
#include <sys/stat.h>

static void close_file(void *file) {
    (void)fclose(file);
}

FILE *nnl_file_own(nnl_arena *arena, FILE *file) {
    return nnl_own(arena, file, close_file);
}

nnl_status nnl_file_open(const char *path, FILE **file, nnl_arena *arena, nnl_error *err) {
    *file = fopen(path, "rbe");
    if (!*file) {
        return NNL_FAIL_IO(err, path, "read");
    }
    nnl_file_own(arena, *file);
    return NNL_OK;
}

nnl_status nnl_file_read(const char *path, size_t most_megabytes, nnl_bytes *bytes,
                         nnl_arena *arena, nnl_error *err) {
    FILE *file = nullptr;
    NNL_TRY(nnl_file_open(path, &file, arena, err));
    const size_t most = most_megabytes << 20U;
    struct stat info;
    const bool has_size = fstat(fileno(file), &info) == 0 && info.st_size > 0;
    *bytes = (nnl_bytes){0};
    for (size_t expected = has_size ? (size_t)info.st_size : BUFSIZ; expected <= most;
         expected *= 2) {
        char *data = NNL_NEW(arena, char, expected + 2);
        if (bytes->data) {
            memcpy(data, bytes->data, bytes->size);
        }
        bytes->data = data;
        bytes->size += fread(data + bytes->size, 1, expected + 1 - bytes->size, file);
        if (ferror(file)) {
            return NNL_FAIL_IO(err, path, "read");
        }
        if (feof(file)) {
            return NNL_OK;
        }
    }
    return NNL_FAIL(err, NNL_IN_FILE(path), "the file is larger than the limit of %zu MB",
                    most_megabytes);
}

nnl_bytes nnl_without_byte_order_mark(nnl_bytes text) {
    const bool has_mark = text.size >= 3 && memcmp(text.data, "\xEF\xBB\xBF", 3) == 0;
    return has_mark ? (nnl_bytes){text.data + 3, text.size - 3} : text;
}

const char *nnl_path_from(nnl_where origin, const char *path, nnl_arena *arena) {
    const char *slash = origin.file && origin.line > 0 ? strrchr(origin.file, '/') : nullptr;
    if (!slash || path[0] == '/') {
        return path;
    }
    return nnl_format(arena, "%.*s/%s", (int)(slash - origin.file), origin.file, path);
}

const char *nnl_path_stem(const char *path, nnl_arena *arena) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    const bool has_stem = dot && strspn(name, ".") < (size_t)(dot - name);
    return has_stem ? nnl_substring(arena, name, (size_t)(dot - name)) : name;
}
