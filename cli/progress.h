/* Work as it goes: a line of progress on a terminal, and Ctrl-C. */
#ifndef NNL_CLI_PROGRESS_H
#define NNL_CLI_PROGRESS_H

#include "sim/train/train.h"

typedef struct {
    const char *fit;
    size_t run, n_runs;
    double next_time; /* s */
    double start_time;
    size_t start_count; /* of what was done then */
    bool is_shown;
    bool is_scaled; /* the errors are in deviations of the outputs */
} progress_line;

/* From here on, Ctrl-C ends the training and not the program. Another, a second later, ends both.
 */
nnl_train_observer progress_begin(progress_line *line);

/* The training also ends after so long, with `interrupted` set to SIGALRM. */
void progress_limit(double seconds);

/* For a sweep or a search: the share done, and the time left. */
nnl_work_progress progress_of_work(progress_line *line);

void progress_end(const progress_line *line);

#endif
