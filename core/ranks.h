/* The processes that share one study, as under mpiexec. Rank 0 leads. nullptr stands for a process
 * alone. */
#ifndef NNL_CORE_RANKS_H
#define NNL_CORE_RANKS_H

#include "core/arena.h"

typedef struct {
    size_t index, count;
    size_t neighbours; /* the ranks on this machine, this one included */
    /* From rank 0 to all the others. */
    void (*broadcast)(void *bytes, size_t size);
    void (*send)(const void *bytes, size_t size); /* to rank 0 */
    void (*receive)(size_t rank, void *bytes, size_t size);
    void (*finish)(void);
} nnl_ranks;

static inline size_t nnl_ranks_count(const nnl_ranks *ranks) {
    return ranks ? ranks->count : 1;
}

static inline size_t nnl_ranks_index(const nnl_ranks *ranks) {
    return ranks ? ranks->index : 0;
}

static inline void nnl_ranks_broadcast(const nnl_ranks *ranks, void *bytes, size_t size) {
    if (ranks) {
        ranks->broadcast(bytes, size);
    }
}

/* Every rank calls this with its own status, and all get the first failure. */
nnl_status nnl_ranks_agree(const nnl_ranks *ranks, nnl_status status, nnl_error *err);

#endif
