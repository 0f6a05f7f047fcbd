/* State feedback whose gain minimises the sum of x'Qx + u'Ru over the samples, for the plant
 * linearised at its operating point. */
#include "controllers/state_feedback.h"
#include "core/math/riccati.h"
#include "core/text.h"

typedef struct {
    const nnl_node *q, *r;
} settings;

static const nnl_param params[] = {
    NNL_NODE(settings, q, 0,
             "Weights of the states, or the outputs where those are hidden: one for all, a list, "
             "or a map by name; default 1"),
    NNL_NODE(settings, r, 0, "Weights of the inputs, likewise; default 1"),
    {0},
};

/* What has no name, such as a past value, has no weight. */
static nnl_status read_weights(const nnl_node *node, const char *what, nnl_names names,
                               nnl_range range, nnl_matrix *weights, const nnl_design *task,
                               nnl_error *err) {
    nnl_arena *arena = task->arena;
    double *diagonal = NNL_NEW(arena, double, names.count);
    for (size_t i = 0; i < names.count; i++) {
        diagonal[i] = nnl_name_at(names, i) != nullptr;
    }
    NNL_TRY(nnl_read_each_real(node, what, names, range, diagonal, arena, err));
    nnl_design_offer(task, what, (nnl_matrix){1, names.count, diagonal});
    *weights = nnl_matrix_diagonal(diagonal, names.count, arena);
    return NNL_OK;
}

/* A list may weigh the past values too. A plant that hides its states is weighed by its outputs. */
static nnl_status read_state_weights(const nnl_node *node, const nnl_design *task, nnl_matrix c,
                                     nnl_matrix *q, nnl_error *err) {
    const nnl_layout *layout = task->layout;
    nnl_arena *arena = task->arena;
    const nnl_role first = layout->signals[0].role;
    const bool lists_all = nnl_node_is(node, NNL_LIST) && node->count == layout->n_states;
    const bool by_outputs = !lists_all && first == NNL_INTERNAL;
    const nnl_names names = by_outputs ? nnl_layout_output_names(layout, arena)
                            : lists_all || first != NNL_VISIBLE
                                ? NNL_NAMES(layout->signals, layout->n_states)
                                : nnl_layout_signal_names(layout, layout->n_states, arena);
    NNL_TRY(read_weights(node, "q", names, (nnl_range)NNL_NONNEGATIVE, q, task, err));
    if (by_outputs) {
        *q = nnl_matrix_triple(nnl_matrix_transpose(c, arena), *q, c, arena);
    }
    return NNL_OK;
}

static void note_gain(const nnl_design *task, nnl_matrix gain) {
    for (size_t i = 0; i < gain.rows; i++) {
        const char *row = nullptr;
        for (size_t j = 0; j < gain.columns; j++) {
            row = nnl_join(task->arena, row, ", ",
                           nnl_format(task->arena, "%.6g", nnl_row(gain, i)[j]));
        }
        nnl_design_note(
            task, nnl_format(task->arena, "gain for %s: [%s]", task->layout->inputs[i].name, row));
    }
}

static nnl_status design(const void *config, const nnl_design *task, nnl_error *err) {
    const settings *given = config;
    nnl_arena *arena = task->arena;
    nnl_linear system;
    nnl_matrix q;
    nnl_matrix r;
    NNL_TRY(nnl_design_linearise(task, &system, err));
    NNL_TRY(read_state_weights(given->q, task, system.c, &q, err));
    NNL_TRY(read_weights(given->r, "r", nnl_layout_input_names(task->layout),
                         (nnl_range)NNL_POSITIVE, &r, task, err));
    const nnl_linear sampled = nnl_linear_sampled(&system, task->rig->sample_time, arena);
    const nnl_matrix gain = nnl_lqr_gain(sampled.a, sampled.b, q, r, arena);
    if (!nnl_matrix_is_finite(gain)) {
        return NNL_FAIL(err, task->node->at,
                        "no gain stabilises the plant at its operating point: a mode that is not "
                        "stable is out of the input's reach, or has no weight in q; change q or "
                        "plant.operating_point");
    }
    note_gain(task, gain);
    nnl_state_feedback_design(task, &system, gain);
    return NNL_OK;
}

const nnl_controller_type nnl_controller_lqr = {
    .info = {"lqr", "State feedback from the discrete Riccati equation at the operating point",
             params, sizeof(settings)},
    .design = design,
};
