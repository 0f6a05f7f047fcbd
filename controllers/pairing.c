#include "controllers/pairing.h"

static nnl_status read_pairs(const nnl_node *pairs, const nnl_design *task, size_t *input_of,
                             nnl_error *err) {
    const nnl_layout *layout = task->layout;
    const nnl_names inputs = nnl_layout_input_names(layout);
    bool *taken = NNL_NEW(task->arena, bool, layout->n_inputs);
    const nnl_node **each = nullptr;
    NNL_TRY(nnl_read_each(pairs, "pairs", nnl_layout_output_names(layout, task->arena), &each,
                          task->arena, err));
    for (size_t i = 0; i < layout->n_outputs; i++) {
        input_of[i] = NNL_NONE;
        if (!each[i]) {
            continue;
        }
        const char *name = nullptr;
        NNL_TRY(nnl_read_text(each[i], "pairs", &name, err));
        input_of[i] = nnl_find_name(inputs, name);
        if (input_of[i] == NNL_NONE) {
            return NNL_FAIL_UNKNOWN(err, each[i]->at, "input", name, inputs);
        }
        if (taken[input_of[i]]) {
            return NNL_FAIL(err, each[i]->at,
                            "'%s' is paired twice; give each output its own input", name);
        }
        taken[input_of[i]] = true;
    }
    return NNL_OK;
}

/* Bristol's relative gain of pair i is G_ii (G^-1)_ii, for the steady gain G. Where it is negative,
 * closing the other loops turns this one's sign. G is taken at a frequency far below one cycle in
 * the run, which keeps integrators finite. A plant with no finite slopes is not judged. */
static nnl_status check_relative_gains(const nnl_design *task, nnl_error *err) {
    const nnl_rig *rig = task->rig;
    nnl_arena *arena = task->arena;
    const size_t p = task->layout->n_outputs;
    const nnl_linear system = nnl_nominal_linearise(rig->plant, rig->plant->operating_point, arena);
    const double slow = 1e-6 * (system.discrete ? rig->sample_time : 1) / rig->duration;
    const nnl_matrix gain =
        nnl_matrix_block(nnl_linear_gain_at(&system, slow, arena), 0, 0, p, p, arena);
    const nnl_matrix inverse = nnl_matrix_solve(gain, nnl_matrix_identity(p, arena), arena);
    for (size_t i = 0; i < p; i++) {
        const double relative = nnl_row(gain, i)[i] * nnl_row(inverse, i)[i];
        if (relative <= 0) {
            return NNL_FAIL(err, task->node->at,
                            "pairing %s with %s has a relative gain of %.3g, so the loops would "
                            "fight; choose with pairs, as in {%s: %s, ...}",
                            nnl_layout_output(task->layout, i)->name, task->layout->inputs[i].name,
                            relative, nnl_layout_output(task->layout, i)->name,
                            task->layout->inputs[(i + 1) % p].name);
        }
    }
    return NNL_OK;
}

nnl_status nnl_pairing_read(const nnl_node *pairs, const nnl_design *task, size_t **input_of,
                            nnl_error *err) {
    const nnl_layout *layout = task->layout;
    *input_of = NNL_NEW(task->arena, size_t, layout->n_outputs);
    if (pairs) {
        return read_pairs(pairs, task, *input_of, err);
    }
    if (layout->n_outputs > layout->n_inputs) {
        return NNL_FAIL(err, task->node->at,
                        "the plant has more outputs than inputs; say which to control with pairs, "
                        "as in {%s: %s}",
                        nnl_layout_output(layout, 0)->name, layout->inputs[0].name);
    }
    for (size_t i = 0; i < layout->n_outputs; i++) {
        (*input_of)[i] = i;
    }
    return layout->n_outputs > 1 && task->rig->plant->at_rest ? check_relative_gains(task, err)
                                                              : NNL_OK;
}
