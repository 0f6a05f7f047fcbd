#include "nn/data/split.h"

#include <string.h>

uint32_t *nnl_split_order(size_t rows, nnl_split_sizes sizes, nnl_rng rng, nnl_arena *arena) {
    uint32_t *order = NNL_NEW(arena, uint32_t, rows + sizes.held_count);
    uint32_t *held = order + sizes.held_first;
    nnl_permutation(order, rows, &rng);
    memcpy(order + rows, held, sizes.held_count * sizeof *order);
    memmove(held, held + sizes.held_count, (rows - sizes.held_first) * sizeof *order);
    return order;
}

nnl_split nnl_split_shuffled(const nnl_dataset *data, nnl_split_sizes sizes, nnl_arena *arena) {
    const size_t n_train = data->rows - sizes.held_count - sizes.validation_count;
    nnl_split split = {
        nnl_dataset_rows(data, 0, n_train, arena),
        nnl_dataset_rows(data, n_train, sizes.validation_count, arena),
        nnl_dataset_rows(data, n_train + sizes.validation_count, sizes.held_count, arena),
    };
    split.validation.n_stretches = sizes.validation_count > 0;
    split.held_out.n_stretches = sizes.held_count > 0;
    return split;
}

typedef struct {
    size_t first, end;
} interval;

static nnl_dataset within(const nnl_dataset *data, const interval *parts, size_t n_parts,
                          nnl_arena *arena) {
    nnl_stretch *stretches = nullptr;
    nnl_dataset view = *data;
    view.n_stretches = 0;
    for (const interval *part = parts; part < parts + n_parts; part++) {
        for (const nnl_stretch *whole = data->stretches;
             whole < data->stretches + data->n_stretches; whole++) {
            const size_t scored = whole->first + whole->unscored;
            const size_t first = part->first > scored ? part->first : scored;
            const size_t whole_end = whole->first + whole->count;
            const size_t end = part->end < whole_end ? part->end : whole_end;
            if (first < end) {
                *NNL_PUSH(arena, nnl_stretch, stretches, view.n_stretches) =
                    (nnl_stretch){whole->first, end - whole->first, first - whole->first};
            }
        }
    }
    view.stretches = stretches;
    return view;
}

nnl_split nnl_split_in_time(const nnl_dataset *data, nnl_split_sizes sizes, nnl_arena *arena) {
    const interval held = {sizes.held_first, sizes.held_first + sizes.held_count};
    const size_t after = data->rows - held.end;
    const size_t from_after = sizes.validation_count < after ? sizes.validation_count : after;
    const size_t before_end = held.first - (sizes.validation_count - from_after);
    const interval train[] = {{0, before_end}, {held.end, data->rows - from_after}};
    const interval validation[] = {{before_end, held.first}, {data->rows - from_after, data->rows}};
    return (nnl_split){within(data, train, 2, arena), within(data, validation, 2, arena),
                       within(data, &held, 1, arena)};
}
