#include "controllers/student.h"

#include "nn/networks/network.h"
#include "nn/train/descent.h"
#include "nn/train/gram.h"

static constexpr double DECAY = 1e-3; /* of the loss, on each squared weight of a unit's output */

nnl_status nnl_student_new(const nnl_design *task, size_t n_inputs, size_t hidden, size_t n_outputs,
                           nnl_student *self, nnl_error *err) {
    const size_t sizes[] = {n_inputs, hidden, n_outputs};
    self->net = (nnl_mlp){
        .n_layers = 2, .sizes = NNL_COPY(task->arena, size_t, sizes, 3), .cascades = true};
    self->n_weights = nnl_mlp_weights(&self->net, 2);
    if (self->n_weights > NNL_MOST_STUDENT_WEIGHTS) {
        return NNL_FAIL(err, nnl_node_where(task->node, "hidden"),
                        "this network has %zu weights, and %s trains at most %d; lower hidden",
                        self->n_weights, task->made->type->info.name, NNL_MOST_STUDENT_WEIGHTS);
    }
    self->weights = NNL_NEW(task->arena, double, self->n_weights);
    nnl_rng rng = nnl_design_rng(task);
    const double reach = 1.5 / sqrt((double)n_inputs);
    for (size_t i = 0; i < nnl_mlp_weights(&self->net, 1); i++) {
        self->weights[i] = nnl_rng_uniform(&rng, -1, 1) * (i < n_inputs * hidden ? reach : 1);
    }
    return NNL_OK;
}

nnl_matrix nnl_student_readout(const nnl_student *self) {
    const nnl_layer last = nnl_mlp_layer(&self->net, 1);
    return (nnl_matrix){last.n_inputs + 1, last.n_units, self->weights + last.first_weight};
}

struct nnl_marks {
    nnl_exam exam;
    nnl_gram gram;             /* of no matrix, for the loss alone */
    double *jacobian, *errors; /* of the block being filled */
    size_t count;
    double squares;
};

bool nnl_marks_want_slopes(const nnl_marks *self) {
    return self->gram.matrix != nullptr;
}

void nnl_marks_add(nnl_marks *self, double error, const double *slopes) {
    const size_t row = self->count++ % NNL_BLOCK_ROWS;
    self->squares += error * error;
    if (self->gram.matrix) {
        self->errors[row] = error;
        for (size_t j = 0; j < self->gram.size; j++) {
            self->jacobian[j * NNL_BLOCK_ROWS + row] = slopes[j];
        }
        if (row + 1 == NNL_BLOCK_ROWS) {
            nnl_gram_add(&self->gram, self->jacobian, self->errors, NNL_BLOCK_ROWS);
        }
    }
}

static double loss(void *context, const double *weights) {
    nnl_marks marks = {.exam = ((const nnl_marks *)context)->exam};
    marks.exam.examine(marks.exam.context, weights, &marks);
    return marks.squares / (double)marks.count;
}

static void normal_equations(void *context, const double *weights, [[maybe_unused]] bool quickly,
                             nnl_normal_equations *result) {
    nnl_marks marks = *(const nnl_marks *)context;
    const size_t n = marks.gram.size;
    marks.gram = (nnl_gram){n, result->hessian, result->gradient, nullptr};
    nnl_gram_clear(&marks.gram);
    marks.exam.examine(marks.exam.context, weights, &marks);
    if (marks.count % NNL_BLOCK_ROWS > 0) {
        nnl_gram_add(&marks.gram, marks.jacobian, marks.errors, marks.count % NNL_BLOCK_ROWS);
    }
    nnl_gram_finish(&marks.gram);
    for (size_t i = 0; i < n * (n + 1); i++) {
        *(i < n ? &result->gradient[i] : &result->hessian[i - n]) /= (double)marks.count;
    }
    result->loss = marks.squares / (double)marks.count;
}

double nnl_student_loss(const nnl_student *self, nnl_exam exam) {
    return loss(&(nnl_marks){.exam = exam}, self->weights);
}

void nnl_student_train(const nnl_student *self, nnl_exam exam, size_t steps,
                       nnl_learning_curve *curve, nnl_arena *arena) {
    nnl_arena *brief = nnl_arena_within(arena);
    const size_t n = self->n_weights;
    nnl_marks marks = {exam,
                       {.size = n},
                       NNL_NEW(brief, double, n *NNL_BLOCK_ROWS),
                       NNL_NEW(brief, double, NNL_BLOCK_ROWS),
                       0,
                       0};
    const nnl_objective objective = {.size = n,
                                     .self = &marks,
                                     .loss = loss,
                                     .normal_equations = normal_equations,
                                     .rows = 1,
                                     .errors_per_row = 1};
    const nnl_layer last = nnl_mlp_layer(&self->net, 1);
    double *shares = NNL_NEW(brief, double, n);
    for (size_t i = 0; i < n; i++) {
        const bool is_linear =
            i >= last.first_weight && i < last.first_weight + self->net.sizes[0] * last.n_units;
        shares[i] = !is_linear && i + last.n_units < n;
    }
    nnl_descent_result now = {.loss = loss(&marks, self->weights)};
    nnl_descent *descent =
        nnl_descent_new((nnl_descent_settings){.damping = now.loss + 1e-12, .shares = shares},
                        &objective, self->weights, brief);
    for (size_t step = 0;
         step < steps && !now.has_converged && isfinite(now.loss) && now.loss > 1e-20; step++) {
        nnl_descent_set_decay(descent, DECAY * now.loss);
        now = nnl_descent_step(descent);
        if (curve) {
            nnl_learning_curve_add(curve, (double)curve->n_points + 1, sqrt(now.loss), arena);
        }
    }
    nnl_arena_free(brief);
}
