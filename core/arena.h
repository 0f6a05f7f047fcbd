/* An arena owns everything that a job allocates, and frees it in one place.
 *
 * Allocation never returns nullptr. When memory runs out, control returns to the nnl_arena_run()
 * in progress, which reports it; nothing leaks, because the arena owns it all. */
#ifndef NNL_CORE_ARENA_H
#define NNL_CORE_ARENA_H

#include "core/error.h"
#include <setjmp.h>
#include <stddef.h>

/* Start from {0}. One thread at a time may allocate from an arena. */
typedef struct {
    struct nnl_owned *owned;
    size_t count, capacity;
    jmp_buf *out_of_memory;
} nnl_arena;

typedef nnl_status (*nnl_job)(void *context, nnl_arena *arena, nnl_error *err);

nnl_status nnl_arena_run(nnl_arena *arena, nnl_job job, void *context, nnl_error *err);
void nnl_arena_free(nnl_arena *arena);

/* An arena that may be freed early, and is otherwise freed with `outer`. */
nnl_arena *nnl_arena_within(nnl_arena *outer);

/* Runs a job in an arena that lasts only as long as the job. The job may use `outer` too. */
nnl_status nnl_arena_run_briefly(nnl_arena *outer, nnl_job job, void *context, nnl_error *err);

/* Zeroed memory. Arrays long enough for vector loops start on a cache line. */
void *nnl_alloc(nnl_arena *arena, size_t count, size_t size) NNL_NEVER_NULL;
void *nnl_copy(nnl_arena *arena, const void *source, size_t count, size_t size) NNL_NEVER_NULL;

/* Takes over another library's object. nullptr counts as running out of memory. */
void *nnl_own(nnl_arena *arena, void *object, void (*release)(void *)) NNL_NEVER_NULL;

/* Makes room for element `count` of an array that has only ever grown through this call. */
void *nnl_grow(nnl_arena *arena, void *array, size_t count, size_t size) NNL_NEVER_NULL;

#define NNL_NEW(arena, type, count) ((type *)nnl_alloc(arena, count, sizeof(type)))
#define NNL_COPY(arena, type, source, count) ((type *)nnl_copy(arena, source, count, sizeof(type)))

/* Appends a zeroed element to `array` and yields its address. */
#define NNL_PUSH(arena, type, array, count) \
    ((array) = (type *)nnl_grow(arena, array, count, sizeof(type)), &(array)[(count)++])

#endif
