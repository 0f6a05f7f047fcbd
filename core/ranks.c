#include "core/ranks.h"

nnl_status nnl_ranks_agree(const nnl_ranks *ranks, nnl_status status, nnl_error *err) {
    struct verdict {
        nnl_status status;
        nnl_error err;
    } first = {.status = status};
    if (status != NNL_OK) {
        first.err = *err;
    }
    if (nnl_ranks_index(ranks) > 0) {
        ranks->send(&first, sizeof first);
    }
    for (size_t rank = 1; nnl_ranks_index(ranks) == 0 && rank < nnl_ranks_count(ranks); rank++) {
        struct verdict other;
        ranks->receive(rank, &other, sizeof other);
        if (first.status == NNL_OK && other.status != NNL_OK) {
            first.status = other.status;
            nnl_error_set(&first.err, NNL_NOWHERE, "on rank %zu: %s", rank, other.err.message);
        }
    }
    nnl_ranks_broadcast(ranks, &first, sizeof first);
    *err = first.err;
    return first.status;
}
