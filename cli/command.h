/* A command is a table too: its options drive parsing and --help. */
#ifndef NNL_CLI_COMMAND_H
#define NNL_CLI_COMMAND_H

#include "core/config/param.h"

enum { EXIT_RAN = 0, EXIT_NOT_MET = 1, EXIT_BAD_INPUT = 2 };

typedef struct {
    const char *operand, *second_operand; /* or nullptr */
    nnl_node operands;                    /* a list of `operand` and its repeats */
    const nnl_node *settings;             /* a map of those that were given as options */
    void *options;                        /* filled from the command's tables */
    int exit_status;
    nnl_arena *arena;
} invocation;

enum { MOST_OPTION_TABLES = 4 };

typedef struct {
    const char *name;
    const char *operand; /* "SCENARIO", "[FILE]", "DATA..." for one or more, or nullptr */
    const char *second_operand;
    const char *summary;
    /* The key no_plots is the option --no-plots. One of kind NODE may be repeated, and is a list.
     */
    const nnl_param *options[MOST_OPTION_TABLES];
    size_t options_size;
    /* Keys of a file that are options too. They are passed on unread. */
    const nnl_param *settings[MOST_OPTION_TABLES];
    nnl_status (*run)(invocation *call, nnl_error *err);
} command;

extern const command run_command, sweep_command, tune_command, check_command, list_command,
    describe_command, new_command, train_command, identify_command, predict_command,
    inspect_command, export_command, plot_command;

/* Fills `call` from the words after the command's name. */
nnl_status parse_arguments(const command *self, int count, char **words, invocation *call,
                           nnl_error *err);

/* In the order of the help. nullptr ends them. */
extern const command *const commands[];

typedef struct {
    const char *flag; /* --no-plots */
    nnl_param param;
    nnl_node given; /* a list of its values */
    bool is_setting;
} option;

typedef struct {
    option *items;
    size_t count;
} option_list;

option_list options_of(const command *self, nnl_arena *arena);

#endif
