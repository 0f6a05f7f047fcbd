/* Arrays that are padded to whole vectors need no loop for their ends. */
#ifndef NNL_NN_KERNEL_PADDING_H
#define NNL_NN_KERNEL_PADDING_H

#include <stddef.h>

enum { NNL_VECTOR_LENGTH = 8 };

static inline size_t nnl_padded(size_t count) {
    return (count + NNL_VECTOR_LENGTH - 1) / NNL_VECTOR_LENGTH * NNL_VECTOR_LENGTH;
}

#endif
