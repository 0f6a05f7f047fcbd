#include "controllers/controller.h"
#include "core/text.h"
#include "nn/model/stored.h"

static void declare(const nnl_design *task, nnl_learned numbers) {
    nnl_learning *learning = &task->made->learning;
    if (numbers.count > 0) {
        *NNL_PUSH(task->arena, nnl_learned, learning->sets, learning->n_sets) = numbers;
        task->made->learns |= numbers.kind == NNL_ON_LINE;
    }
}

void nnl_design_learns(const nnl_design *task, nnl_learned numbers) {
    numbers.kind = NNL_ON_LINE;
    declare(task, numbers);
}

bool nnl_design_trains(const nnl_design *task, const char *name, nnl_real *values, size_t count) {
    declare(task,
            (nnl_learned){.name = name, .count = count, .kind = NNL_BEFOREHAND, .values = values});
    nnl_error unused; /* nnl_learned_apply() says what is wrong */
    const nnl_loader loader = {NNL_NOWHERE, task->arena, &unused};
    json_t *loaded = task->made->learning.loaded;
    double *stored = nullptr;
    if (loaded && nnl_load_numbers(&loader, loaded, name, count, &stored) == NNL_OK) {
        nnl_put(values, stored, count);
    }
    return !stored;
}

void nnl_design_scales(const nnl_design *task, const char *name, const nnl_real *values,
                       size_t count) {
    declare(task, (nnl_learned){.name = name,
                                .count = count,
                                .kind = NNL_SCALES,
                                .values = NNL_COPY(task->arena, nnl_real, values, count)});
}

void nnl_design_adopts(const nnl_design *task, const char *name, const nnl_controller *held,
                       size_t offset) {
    for (size_t i = 0; i < held->learning.n_sets; i++) {
        nnl_learned numbers = held->learning.sets[i];
        numbers.name = nnl_format(task->arena, "%s.%s", name, numbers.name);
        numbers.offset += offset;
        declare(task, numbers);
    }
}

double nnl_learning_norm(const nnl_learning *self, const void *memory) {
    double sum = 0;
    for (const nnl_learned *set = self->sets; set && set < self->sets + self->n_sets; set++) {
        if (set->kind == NNL_ON_LINE && !set->is_auxiliary) {
            const nnl_real *values = nnl_reals_in(memory, set->offset);
            sum += nnl_dot(set->count, values, values);
        }
    }
    return sqrt(sum);
}
