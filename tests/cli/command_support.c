#include "tests/cli/command_support.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_WORDS = 30 };

const char *written(const char *name) {
    return test_read(test_file(name, nullptr));
}

command_result nnloop(const char *words) {
    char *arguments[MOST_WORDS] = {TEST_FORMAT(NNLOOP_COMMAND)};
    char *rest = TEST_FORMAT("%s", words);
    for (size_t i = 1; rest && *rest && i + 1 < MOST_WORDS; i++) {
        arguments[i] = strsep(&rest, " ");
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, test_file(".", nullptr));
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, test_file("stdout", ""), O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, test_file("stderr", ""), O_WRONLY, 0);
    pid_t child = 0;
    int status = 0;
    cr_assert_eq(posix_spawn(&child, arguments[0], &actions, nullptr, arguments, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    cr_assert_eq(waitpid(child, &status, 0), child);
    cr_assert(WIFEXITED(status), "nnloop %s crashed: %s", words, written("stderr"));
    return (command_result){WEXITSTATUS(status), written("stdout"), written("stderr")};
}

json_t *printed(const command_result *result, const char *path) {
    json_t *json = json_loads(result->out, 0, nullptr);
    cr_assert(json, "no JSON: %s", result->err);
    nnl_json_own(test_arena(), json);
    for (char *rest = TEST_FORMAT("%s", path); rest;) {
        const char *key = strsep(&rest, "/");
        json = json_is_array(json) ? json_array_get(json, strtoul(key, nullptr, 10))
                                   : json_object_get(json, key);
    }
    return json;
}

double printed_number(const command_result *result, const char *path) {
    cr_assert_eq(result->status, 0, "%s", result->err);
    const json_t *json = printed(result, path);
    cr_assert(json_is_number(json), "no number at %s", path);
    return json_number_value(json);
}

const char *printed_text(const command_result *result, const char *path) {
    const char *text = json_string_value(printed(result, path));
    cr_assert(text, "no text at %s", path);
    return text;
}

void assert_refused(const char *words, const char *cause) {
    const command_result result = nnloop(words);
    cr_assert_eq(result.status, 2, "%s", words);
    ASSERT_MENTIONS(result.err, cause);
}
