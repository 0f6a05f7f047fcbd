/* The command line's own manual, from the commands' tables. */
#ifndef NNL_CLI_HELP_H
#define NNL_CLI_HELP_H

#include "cli/command.h"
#include <stdio.h>

void print_help(FILE *file, nnl_arena *arena);
void print_command_help(const command *self, nnl_arena *arena);

extern const command help_command;

#endif
