/* Each gives any bytes to one of nnloop's readers, and uses what that accepts. Only a crash, a leak
 * or a hang is a failure. scripts/fuzz searches for those, and the tests replay tests/fuzz/kept/.
 */
#ifndef NNL_TESTS_FUZZ_TARGETS_H
#define NNL_TESTS_FUZZ_TARGETS_H

#include <stddef.h>

/* `target` is scenario, expression, table or model. */
void fuzz(const char *target, const char *bytes, size_t size);

#endif
