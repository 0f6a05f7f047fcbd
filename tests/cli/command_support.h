/* Runs the nnloop command in the test's own folder. */
#ifndef NNL_TESTS_CLI_COMMAND_SUPPORT_H
#define NNL_TESTS_CLI_COMMAND_SUPPORT_H

#include "tests/support.h"

typedef struct {
    int status;
    const char *out, *err;
} command_result;

/* The words are split at spaces. */
command_result nnloop(const char *words);

/* A file in the test's folder; NULL if there is none. */
const char *written(const char *name);

#endif
