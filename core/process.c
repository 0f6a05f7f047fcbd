#include "core/process.h"

#include "core/file.h"
#include "core/text.h"
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#define LOG_NAME "process.log"

/* Returns 0, or an errno. */
static int start(const char *const *arguments, const char *folder, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, folder);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, LOG_NAME,
                                     O_WRONLY | O_CREAT | O_TRUNC, 0666);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    const int error =
        posix_spawnp(child, arguments[0], &actions, nullptr, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static bool succeeds(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR) {
            return false;
        }
    }
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

static const char *last_words(const char *folder, nnl_arena *arena) {
    nnl_bytes log;
    nnl_error unused;
    if (nnl_file_read(nnl_format(arena, "%s/" LOG_NAME, folder), 1, &log, arena, &unused) !=
        NNL_OK) {
        return "";
    }
    while (log.size > 0 && strchr(" \n", log.data[log.size - 1])) {
        log.data[--log.size] = '\0';
    }
    const char *line = strrchr(log.data, '\n');
    return line ? line + 1 : log.data;
}

nnl_process_end nnl_process_run(const char *const *arguments, const char *folder,
                                nnl_arena *arena) {
    pid_t child = 0;
    const int error = start(arguments, folder, &child);
    return (nnl_process_end){error, error != 0        ? ""
                                    : succeeds(child) ? nullptr
                                                      : last_words(folder, arena)};
}
