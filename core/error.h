/* Errors: a status to return, and a message that says where, what and how to mend it. */
#ifndef NNL_CORE_ERROR_H
#define NNL_CORE_ERROR_H

#include "core/attributes.h"

typedef enum [[nodiscard]] { NNL_OK, NNL_BAD_INPUT, NNL_IO_ERROR, NNL_NO_MEMORY } nnl_status;

/* Lines and columns count from 1. Line 0 means the whole of `file`, which may name an option. */
typedef struct {
    const char *file;
    int line, column;
} nnl_where;

#define NNL_NOWHERE ((nnl_where){0})
#define NNL_IN_FILE(path) ((nnl_where){.file = (path)})

typedef struct {
    char message[1024]; /* file:line:column: cause */
} nnl_error;

void nnl_error_set(nnl_error *err, nnl_where at, const char *format, ...) NNL_PRINTF(3, 4);
void nnl_error_append(nnl_error *err, const char *format, ...) NNL_PRINTF(2, 3);

/* "path: cannot VERB it: " and the system's word for errno. */
void nnl_error_from_errno(nnl_error *err, const char *path, const char *verb);

#define NNL_FAIL(err, at, ...) (nnl_error_set(err, at, __VA_ARGS__), NNL_BAD_INPUT)
#define NNL_FAIL_IO(err, path, verb) (nnl_error_from_errno(err, path, verb), NNL_IO_ERROR)

#define NNL_TRY(call)                       \
    do {                                    \
        const nnl_status try_status = call; \
        if (try_status != NNL_OK) {         \
            return try_status;              \
        }                                   \
    } while (0)

#endif
