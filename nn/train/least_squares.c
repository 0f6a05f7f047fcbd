#include "nn/train/least_squares.h"

#include "core/parallel.h"
#include "core/step/real.h"
#include <omp.h>
#include <string.h>

enum { MOST_PARTS = 16, FEWEST_ROWS_IN_PART = 512, PARTS_MEGABYTES = 24 };

typedef enum { LOSS, GRADIENT, PULL, NORMAL_EQUATIONS } wanted;

typedef struct {
    void *work;
    nnl_gram_work quick;
} worker;

typedef struct {
    nnl_least_squares problem;
    size_t all_rows, rows; /* scored, and of those in use */
    size_t n_stretches;    /* in use */
    size_t most_parts;
    nnl_gram sums[MOST_PARTS];
    double squares[MOST_PARTS];
    worker workers[MOST_PARTS];
    size_t n_workers;
    wanted prepared;
    const double *trial; /* of a pull in progress */
    nnl_arena *arena;
} engine;

/* How many parts may each have a J'J of their own. */
static size_t most_sums(const engine *self) {
    const size_t n = self->problem.size;
    const size_t by_memory = ((size_t)PARTS_MEGABYTES << 20U) / (n * n * sizeof(double) + 1);
    return by_memory > 2 ? by_memory : 2;
}

/* Memory for slopes is taken only once a trainer asks for them. */
static void prepare(engine *self, wanted what) {
    const nnl_least_squares *problem = &self->problem;
    const size_t n = problem->size;
    for (size_t i = 0; i < self->most_parts; i++) {
        nnl_gram *sum = &self->sums[i];
        sum->size = n;
        sum->vector = sum->vector ? sum->vector : NNL_NEW(self->arena, double, n);
        sum->matrix = what == NORMAL_EQUATIONS && i > 0 && i < most_sums(self)
                          ? NNL_NEW(self->arena, double, n *n)
                          : nullptr;
    }
    for (size_t i = 0; i < self->n_workers; i++) {
        if (self->prepared == LOSS) {
            self->workers[i].work = problem->new_work(problem->self, what != LOSS, self->arena);
        }
        if (what == NORMAL_EQUATIONS) {
            self->workers[i].quick = nnl_gram_work_new(n, self->arena);
        }
    }
    self->prepared = what;
}

static size_t count_parts(const engine *self, wanted what) {
    size_t parts = 1;
    while (2 * parts <= self->most_parts &&
           (self->problem.is_shuffled || 2 * parts <= self->n_stretches) &&
           self->rows >= 2 * parts * FEWEST_ROWS_IN_PART &&
           (what != NORMAL_EQUATIONS || 2 * parts <= most_sums(self))) {
        parts *= 2;
    }
    return parts;
}

static double add_stretch(const engine *self, wanted what, const double *weights,
                          nnl_stretch stretch, void *work, const nnl_gram *sum) {
    const nnl_least_squares *problem = &self->problem;
    return what == LOSS ? problem->errors(problem->self, weights, stretch, work)
           : what == GRADIENT
               ? problem->add_gradient(problem->self, weights, stretch, work, sum->vector)
               : problem->add_jacobian(problem->self, weights, self->trial, stretch, work, sum);
}

static void run_part(engine *self, wanted what, const double *weights, size_t part, size_t parts,
                     bool quickly) {
    const nnl_least_squares *problem = &self->problem;
    worker *own = &self->workers[omp_get_thread_num()];
    const nnl_gram *sum =
        &(nnl_gram){problem->size, what == NORMAL_EQUATIONS ? self->sums[part].matrix : nullptr,
                    self->sums[part].vector, quickly ? &own->quick : nullptr};
    if (what == NORMAL_EQUATIONS) {
        nnl_gram_clear(sum);
    } else if (what != LOSS) {
        memset(sum->vector, 0, sum->size * sizeof *sum->vector);
    }
    double squares = 0;
    if (problem->is_shuffled) {
        const size_t first = part * self->rows / parts;
        const nnl_stretch rows = {first, (part + 1) * self->rows / parts - first, 0};
        squares = add_stretch(self, what, weights, rows, own->work, sum);
    }
    for (size_t i = part; !problem->is_shuffled && i < self->n_stretches; i += parts) {
        squares += add_stretch(self, what, weights, problem->stretches[i], own->work, sum);
    }
    if (what == NORMAL_EQUATIONS) {
        nnl_gram_finish(sum);
    }
    self->squares[part] = squares;
}

NNL_CLONED static void merge_row(const engine *self, size_t parts, size_t row, double share) {
    const size_t first = row * self->problem.size;
    double *total = self->sums[0].matrix + first;
    for (size_t part = 1; part < parts; part++) {
        const double *own = self->sums[part].matrix + first;
        NNL_SIMD
        for (size_t j = 0; j < row + 1; j++) {
            total[j] += own[j];
        }
    }
    NNL_SIMD
    for (size_t j = 0; j < row + 1; j++) {
        total[j] *= share;
    }
}

/* Leaves the means in the first part's sums, and returns the loss. */
static double run(engine *self, wanted what, const double *weights, double *hessian, bool quickly) {
    const size_t n = self->problem.size;
    const size_t parts = count_parts(self, what);
    const double share = 1 / (double)(self->rows * self->problem.errors_per_row);
    if (what > self->prepared) {
        prepare(self, what);
    }
    self->sums[0].matrix = hessian;
#pragma omp parallel num_threads((int)(parts > 1 ? self->n_workers : 1))
    {
#pragma omp for schedule(dynamic)
        for (size_t part = 0; part < parts; part++) {
            run_part(self, what, weights, part, parts, quickly);
        }
#pragma omp for schedule(static, 16) nowait
        for (size_t row = 0; row < (what == NORMAL_EQUATIONS ? n : 0); row++) {
            merge_row(self, parts, row, share);
        }
    }
    double squares = 0;
    for (size_t part = 0; part < parts; part++) {
        squares += self->squares[part];
        for (size_t j = 0; what != LOSS && part > 0 && j < n; j++) {
            self->sums[0].vector[j] += self->sums[part].vector[j];
        }
    }
    for (size_t j = 0; what != LOSS && j < n; j++) {
        self->sums[0].vector[j] *= share;
    }
    return squares * share;
}

static double loss(void *self, const double *weights) {
    return run(self, LOSS, weights, nullptr, false);
}

static double gradient(void *object, const double *weights, double *result) {
    engine *self = object;
    const double value = run(self, GRADIENT, weights, nullptr, false);
    for (size_t j = 0; j < self->problem.size; j++) {
        result[j] = 2 * self->sums[0].vector[j];
    }
    return value;
}

static void normal_equations(void *object, const double *weights, bool quickly,
                             nnl_normal_equations *result) {
    engine *self = object;
    result->loss = run(self, NORMAL_EQUATIONS, weights, result->hessian, quickly);
    memcpy(result->gradient, self->sums[0].vector, self->problem.size * sizeof *result->gradient);
}

static void pull(void *object, const double *weights, const double *trial, double *result) {
    engine *self = object;
    self->trial = trial;
    run(self, PULL, weights, nullptr, false);
    self->trial = nullptr;
    memcpy(result, self->sums[0].vector, self->problem.size * sizeof *result);
}

static void use_rows(void *object, size_t rows) {
    engine *self = object;
    if (self->problem.is_shuffled) {
        self->rows = rows < self->all_rows ? rows : self->all_rows;
        return;
    }
    for (self->rows = 0, self->n_stretches = 0;
         self->rows < rows && self->n_stretches < self->problem.n_stretches;) {
        const nnl_stretch next = self->problem.stretches[self->n_stretches++];
        self->rows += next.count - next.unscored;
    }
}

nnl_objective nnl_least_squares_objective(const nnl_least_squares *problem, size_t threads,
                                          nnl_arena *arena) {
    engine *self = NNL_NEW(arena, engine, 1);
    const nnl_dataset layout = {.stretches = problem->stretches,
                                .n_stretches = problem->n_stretches};
    self->problem = *problem;
    self->arena = arena;
    self->n_stretches = problem->n_stretches;
    self->rows = self->all_rows = nnl_dataset_scored_rows(&layout);
    self->most_parts = problem->is_shuffled || problem->n_stretches > MOST_PARTS
                           ? MOST_PARTS
                           : problem->n_stretches;
    self->most_parts = count_parts(self, LOSS);
    self->n_workers = nnl_team_size(threads, self->most_parts);
    prepare(self, LOSS);
    return (nnl_objective){
        .size = problem->size,
        .self = self,
        .loss = loss,
        .gradient = problem->add_gradient ? gradient : nullptr,
        .normal_equations = problem->add_jacobian ? normal_equations : nullptr,
        .pull = problem->add_jacobian ? pull : nullptr,
        .rows = self->all_rows,
        .errors_per_row = problem->errors_per_row,
        .use_rows = problem->is_shuffled || problem->has_shuffled_stretches ? use_rows : nullptr,
    };
}

const nnl_least_squares *nnl_least_squares_of(const void *objective_self) {
    return &((const engine *)objective_self)->problem;
}
