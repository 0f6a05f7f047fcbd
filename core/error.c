#include "core/error.h"

#include "core/text.h"
#include <errno.h>
#include <string.h>

static void append(nnl_error *err, const char *format, va_list args) {
    const size_t used = strlen(err->message);
    nnl_vprint(err->message + used, sizeof err->message - used, format, args);
}

void nnl_error_append(nnl_error *err, const char *format, ...) {
    va_list args;
    va_start(args, format);
    append(err, format, args);
    va_end(args);
}

void nnl_error_set(nnl_error *err, nnl_where at, const char *format, ...) {
    err->message[0] = '\0';
    if (at.file && at.line > 0) {
        nnl_error_append(err, "%s:%d:%d: ", at.file, at.line, at.column);
    } else if (at.file) {
        nnl_error_append(err, "%s: ", at.file);
    }
    va_list args;
    va_start(args, format);
    append(err, format, args);
    va_end(args);
}

void nnl_error_from_errno(nnl_error *err, const char *path, const char *verb) {
    nnl_error_set(err, NNL_IN_FILE(path), "cannot %s it: %s", verb, strerror(errno));
}
