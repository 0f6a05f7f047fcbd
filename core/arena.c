#include "core/arena.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64, FIRST_CAPACITY = 8 };

struct nnl_owned {
    void *object;
    void (*release)(void *);
};

nnl_status nnl_arena_run(nnl_arena *arena, nnl_job job, void *context, nnl_error *err) {
    jmp_buf here;
    jmp_buf *const outer = arena->out_of_memory;
    if (setjmp(here)) {
        arena->out_of_memory = outer;
        nnl_error_set(err, NNL_NOWHERE, "out of memory");
        return NNL_NO_MEMORY;
    }
    arena->out_of_memory = &here;
    const nnl_status status = job(context, arena, err);
    arena->out_of_memory = outer;
    return status;
}

void nnl_arena_free(nnl_arena *arena) {
    while (arena->count > 0) {
        const struct nnl_owned last = arena->owned[--arena->count];
        last.release(last.object);
    }
    free(arena->owned);
    arena->owned = nullptr;
    arena->capacity = 0;
}

nnl_status nnl_arena_run_briefly(nnl_arena *outer, nnl_job job, void *context, nnl_error *err) {
    nnl_arena *brief = nnl_arena_within(outer);
    const nnl_status status = job(context, brief, err);
    nnl_arena_free(brief);
    return status;
}

static void release_arena(void *arena) {
    nnl_arena_free(arena);
}

nnl_arena *nnl_arena_within(nnl_arena *outer) {
    nnl_arena *inner = nnl_own(outer, NNL_NEW(outer, nnl_arena, 1), release_arena);
    inner->out_of_memory = outer->out_of_memory;
    return inner;
}

static _Noreturn void give_up(const nnl_arena *arena) {
    assert(arena->out_of_memory && "allocate inside nnl_arena_run()");
    longjmp(*arena->out_of_memory, 1);
}

void *nnl_own(nnl_arena *arena, void *object, void (*release)(void *)) {
    if (!object) {
        give_up(arena);
    }
    if (arena->count == arena->capacity) {
        const size_t capacity = 2 * arena->capacity + FIRST_CAPACITY;
        struct nnl_owned *owned = realloc(arena->owned, capacity * sizeof *owned);
        if (!owned) {
            release(object);
            give_up(arena);
        }
        arena->owned = owned;
        arena->capacity = capacity;
    }
    arena->owned[arena->count++] = (struct nnl_owned){object, release};
    return object;
}

void *nnl_alloc(nnl_arena *arena, size_t count, size_t size) {
    if (size > 0 && count > SIZE_MAX / size) {
        give_up(arena);
    }
    const size_t bytes = count * size;
    if (bytes < 2 * (size_t)CACHE_LINE) {
        return nnl_own(arena, calloc(1, bytes > 0 ? bytes : 1), free);
    }
    void *memory = nullptr;
    if (posix_memalign(&memory, CACHE_LINE, bytes) != 0) {
        give_up(arena);
    }
    return nnl_own(arena, memset(memory, 0, bytes), free);
}

void *nnl_copy(nnl_arena *arena, const void *source, size_t count, size_t size) {
    void *copy = nnl_alloc(arena, count, size);
    return count > 0 ? memcpy(copy, source, count * size) : copy;
}

/* The capacity is implied by the count: the next power of two. */
void *nnl_grow(nnl_arena *arena, void *array, size_t count, size_t size) {
    if (count == 0) {
        return nnl_alloc(arena, FIRST_CAPACITY, size);
    }
    if (count < FIRST_CAPACITY || (count & (count - 1)) != 0) {
        return array;
    }
    return memcpy(nnl_alloc(arena, 2 * count, size), array, count * size);
}
