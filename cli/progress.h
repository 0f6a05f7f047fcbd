/* Training as it goes: a line of progress on a terminal, and Ctrl-C. */
#ifndef NNL_CLI_PROGRESS_H
#define NNL_CLI_PROGRESS_H

#include "sim/train/train.h"

typedef struct {
    const char *fit;
    size_t run, n_runs;
    double next_time; /* s */
    bool is_shown;
} progress_line;

/* From here on, Ctrl-C ends the training and not the program. Another, a second later, ends both.
 */
nnl_train_observer progress_begin(progress_line *line);

void progress_end(const progress_line *line);

#endif
