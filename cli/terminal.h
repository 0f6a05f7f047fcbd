/* Text and tables on standard output. */
#ifndef NNL_CLI_TERMINAL_H
#define NNL_CLI_TERMINAL_H

#include "sim/report/findings.h"
#include <stdio.h>

/* Control characters in a user's text become spaces, so that they cannot steer the terminal. */
void print_plain(const char *text);
void write_plain(FILE *file, const char *text);

/* The best of a column has a star. */
void print_sheet(const nnl_sheet *sheet, nnl_arena *arena);

#endif
