#include "cli/command.h"
#include "cli/help.h"
#include "cli/plugin.h"
#include "core/libraries.h"
#include "core/text.h"
#include "core/version.h"
#include <signal.h>
#include <string.h>

const command *const commands[] = {
    &run_command,     &sweep_command,  &tune_command,     &identify_command, &train_command,
    &predict_command, &export_command, &plot_command,     &inspect_command,  &check_command,
    &new_command,     &list_command,   &describe_command, &help_command,     nullptr};

typedef struct {
    int count;
    char **words; /* after the program's name */
    int exit_status;
} command_line;

static bool asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static nnl_status run_command_line(const command *chosen, command_line *line, nnl_arena *arena,
                                   nnl_error *err) {
    for (int i = 1; i < line->count; i++) {
        if (asks_for_help(line->words[i])) {
            print_command_help(chosen, arena);
            return NNL_OK;
        }
    }
    invocation call = {.arena = arena};
    NNL_TRY(parse_arguments(chosen, line->count - 1, line->words + 1, &call, err));
    NNL_TRY(chosen->run(&call, err));
    line->exit_status = call.exit_status;
    return NNL_OK;
}

static nnl_status dispatch(void *context, nnl_arena *arena, nnl_error *err) {
    command_line *line = context;
    NNL_TRY(load_plugins(&line->count, line->words, arena, err));
    if (line->count == 0) {
        print_help(stderr, arena);
        line->exit_status = EXIT_BAD_INPUT;
        return NNL_OK;
    }
    const char *word = line->words[0];
    if (asks_for_help(word)) {
        print_help(stdout, arena);
        return NNL_OK;
    }
    if (strcmp(word, "--version") == 0) {
        nnl_write(stdout, "nnloop " NNL_VERSION "\n");
        return NNL_OK;
    }
    const char *names[NNL_COUNT(commands) - 1];
    for (size_t i = 0; commands[i]; i++) {
        names[i] = commands[i]->name;
        if (strcmp(word, names[i]) == 0) {
            return run_command_line(commands[i], line, arena, err);
        }
    }
    return NNL_FAIL_UNKNOWN(err, NNL_NOWHERE, "command", word, NNL_NAMES(names, NNL_COUNT(names)));
}

int main(int argc, char **argv) {
    nnl_take_over_libraries();
    (void)signal(SIGXFSZ, SIG_IGN); /* a quota is then a failure to write, like a full disk */
    command_line line = {argc - 1, argv + 1, EXIT_RAN};
    nnl_arena arena = {0};
    nnl_error err;
    nnl_status status = nnl_arena_run(&arena, dispatch, &line, &err);
    nnl_arena_free(&arena);
    if (status == NNL_OK && (fflush(stdout) != 0 || ferror(stdout))) {
        status = NNL_FAIL_IO(&err, "standard output", "write");
    }
    if (status != NNL_OK) {
        nnl_write(stderr, "%s\n", err.message);
        return EXIT_BAD_INPUT;
    }
    return line.exit_status;
}
