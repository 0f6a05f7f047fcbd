#include "core/file.h"
#include "tests/fuzz/targets.h"
#include "tests/support.h"
#include <glob.h>

/* Each is named TARGET-WHAT. */
Test(fuzz, no_kept_input_breaks_a_reader) {
    glob_t found;
    cr_assert_eq(glob(NNLOOP_SOURCE "/tests/fuzz/kept/*", 0, nullptr, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *name = strrchr(found.gl_pathv[i], '/') + 1;
        nnl_bytes bytes;
        nnl_error err;
        cr_assert_eq(nnl_file_read(found.gl_pathv[i], 1, &bytes, test_arena(), &err), NNL_OK);
        fuzz(nnl_substring(test_arena(), name, strcspn(name, "-")), bytes.data, bytes.size);
    }
    globfree(&found);
}
