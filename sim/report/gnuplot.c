#include "sim/report/gnuplot.h"

#include "core/file.h"
#include "core/text.h"
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define LOG_NAME "gnuplot.log"

/* Returns 0, or an errno. */
static int start(char **arguments, const char *folder, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, folder);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, LOG_NAME, O_WRONLY | O_CREAT, 0666);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    const int error = posix_spawnp(child, arguments[0], &actions, nullptr, arguments, environ);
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

/* gnuplot reports success on a full disk. */
static bool is_whole(const char *path, nnl_arena *arena) {
    nnl_bytes svg;
    nnl_error unused;
    return nnl_file_read(path, NNL_MOST_FIGURE_MEGABYTES, &svg, arena, &unused) == NNL_OK &&
           strstr(svg.data, "</svg>");
}

const char *nnl_gnuplot_draw(nnl_figures figures, const char *folder, nnl_arena *arena) {
    char **arguments = NNL_NEW(arena, char *, figures.count + 3);
    arguments[0] = nnl_format(arena, "gnuplot");
    arguments[1] = nnl_format(arena, "--default-settings");
    for (size_t i = 0; i < figures.count; i++) {
        arguments[2 + i] = nnl_format(arena, "./%s.gp", figures.items[i].stem);
    }
    pid_t child = 0;
    const int error = figures.count > 0 ? start(arguments, folder, &child) : 0;
    if (error != 0) {
        return nnl_format(arena,
                          "there are no figures, because gnuplot could not start (%s); install it, "
                          "on Debian or Ubuntu with 'apt-get install gnuplot-nox'",
                          strerror(error));
    }
    bool all_drawn = figures.count == 0 || succeeds(child);
    for (size_t i = 0; i < figures.count; i++) {
        const char *path = nnl_format(arena, "%s/%s.svg", folder, figures.items[i].stem);
        if (!is_whole(path, arena)) {
            unlink(path);
            all_drawn = false;
        }
    }
    return all_drawn ? nullptr
                     : nnl_format(arena, "figures are missing, because gnuplot failed: %.300s",
                                  last_words(folder, arena));
}
