/* Runs the nnloop command in the test's own folder. */
#ifndef NNL_TESTS_CLI_COMMAND_SUPPORT_H
#define NNL_TESTS_CLI_COMMAND_SUPPORT_H

#include "core/json.h"
#include "tests/support.h"

typedef struct {
    int status;
    const char *out, *err;
} command_result;

/* The words are split at spaces. */
command_result nnloop(const char *words);

/* A file in the test's folder; nullptr if there is none. */
const char *written(const char *name);

/* What --json printed, at a path such as "tests/0/rmse"; nullptr if there is nothing. */
json_t *printed(const command_result *result, const char *path);

/* The test fails unless the command ran and this is a number. */
double printed_number(const command_result *result, const char *path);
const char *printed_text(const command_result *result, const char *path);

/* The command exits with status 2, and its message mentions the cause. */
void assert_refused(const char *words, const char *cause);

#endif
