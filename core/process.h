/* Running another program, without a shell. */
#ifndef NNL_CORE_PROCESS_H
#define NNL_CORE_PROCESS_H

#include "core/arena.h"

typedef struct {
    int start_error;        /* an errno if it could not start, or 0 */
    const char *last_words; /* nullptr if it succeeded, or else the last line that it printed */
} nnl_process_end;

/* `arguments` ends with nullptr. It runs in `folder`, and leaves a log there. */
nnl_process_end nnl_process_run(const char *const *arguments, const char *folder, nnl_arena *arena);

#endif
