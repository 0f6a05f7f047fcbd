#include "sim/api/call.h"

#include "core/libraries.h"
#include "core/text.h"
#include "core/version.h"
#include <stdlib.h>

static void tell(nnloop_error *error, const char *message) {
    if (error) {
        nnl_print(error->message, sizeof error->message, "%s", message);
    }
}

bool nnl_api_call(nnl_arena *arena, nnl_job job, void *context, nnloop_error *error) {
    nnl_error err;
    nnl_borrow_libraries();
    const bool is_done = nnl_arena_run(arena, job, context, &err) == NNL_OK;
    nnl_return_libraries();
    if (!is_done) {
        tell(error, err.message);
    }
    return is_done;
}

void *nnl_api_make(size_t size, nnl_job job, void *context, nnloop_error *error) {
    nnl_arena *object = calloc(1, size);
    if (!object) {
        tell(error, "out of memory");
    } else if (!nnl_api_call(object, job, context, error)) {
        nnloop_free(object);
        return nullptr;
    }
    return object;
}

void nnloop_free(void *object) {
    if (object) {
        nnl_arena_free(object);
        free(object);
    }
}

const char *nnloop_version(void) {
    return NNL_VERSION;
}
