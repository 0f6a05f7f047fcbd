#include "cli/plugin.h"

#include "core/text.h"
#include <dlfcn.h>
#include <nnloop/nnloop.h>

/* A name without a slash would be looked for among the system's libraries. */
static nnl_status load(const char *path, nnl_arena *arena, nnl_error *err) {
    void *library =
        dlopen(nnl_format(arena, "%s%s", strchr(path, '/') ? "" : "./", path), RTLD_NOW);
    if (!library) {
        return NNL_FAIL(err, NNL_IN_FILE("--plugin"),
                        "%s; build it as in 'cc -shared -fPIC mine.c -o mine.so'", dlerror());
    }
    const nnloop_types *types = dlsym(library, "nnloop_plugin");
    nnloop_error cause = {
        "it does not define `const nnloop_types nnloop_plugin`; see <nnloop/types.h>"};
    return types && nnloop_add_types(types, &cause)
               ? NNL_OK
               : NNL_FAIL(err, NNL_IN_FILE(path), "%s", cause.message);
}

nnl_status load_plugins(int *count, char **words, nnl_arena *arena, nnl_error *err) {
    int kept = 0;
    bool options_ended = false;
    for (int i = 0; i < *count; i++) {
        options_ended = options_ended || strcmp(words[i], "--") == 0;
        if (!options_ended && nnl_starts_with(words[i], "--plugin=")) {
            NNL_TRY(load(strchr(words[i], '=') + 1, arena, err));
        } else if (options_ended || strcmp(words[i], "--plugin") != 0) {
            words[kept++] = words[i];
        } else {
            if (++i == *count) {
                return NNL_FAIL(err, NNL_NOWHERE, "--plugin needs a value: a FILE.so");
            }
            NNL_TRY(load(words[i], arena, err));
        }
    }
    *count = kept;
    return NNL_OK;
}
