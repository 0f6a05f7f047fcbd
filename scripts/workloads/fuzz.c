/* libFuzzer's way in to tests/fuzz/targets.h. */
#include "tests/fuzz/targets.h"
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const char *bytes, size_t size) {
    fuzz(getenv("NNLOOP_FUZZ_TARGET"), bytes, size);
    return 0;
}
