#include "controllers/state_feedback.h"

#include "core/text.h"

typedef struct {
    nnl_matrix gain;
} settings;

static const nnl_param params[] = {
    NNL_MATRIX(settings, gain, NNL_REQUIRED,
               "K in u = u_ref - K (x - x_ref): a number for each state, a row for each input"),
    {0},
};

const char *nnl_state_list(const nnl_design *task) {
    const char *list = nullptr;
    for (size_t i = 0; i < task->layout->n_states; i++) {
        list = nnl_join(task->arena, list, ", ", task->layout->signals[i].name);
    }
    return list;
}

static void design_reader(const nnl_design *task, nnl_state_reader *reader) {
    const size_t n = task->layout->n_states;
    nnl_state_source *sources = NNL_NEW(task->arena, nnl_state_source, n);
    *reader = (nnl_state_reader){.n_states = n, .sources = sources};
    for (size_t i = 0; i < n; i++) {
        const nnl_variable_info *state = &task->layout->signals[i];
        const bool is_past = state->role == NNL_PAST_SIGNAL || state->role == NNL_PAST_INPUT;
        reader->has_past |= is_past;
        if (state->role == NNL_PAST_INPUT) {
            sources[i] = (nnl_state_source){NNL_STATE_LAST_INPUT, state->source};
        } else if (is_past && state->source < n) {
            sources[i] = (nnl_state_source){NNL_STATE_LAST_STATE, state->source};
        } else {
            sources[i].origin = is_past ? NNL_STATE_LAST_MEASURED : NNL_STATE_MEASURED;
            sources[i].index = nnl_design_read(task, is_past ? state->source : i);
        }
    }
}

/* u = u0 + Nu (r - y0) - K (x - x0 - Nx (r - y0)), gathered by r and x. */
static void gather_terms(nnl_state_feedback *law, nnl_matrix gain, nnl_matrix equilibria,
                         nnl_arena *arena) {
    const size_t n = gain.columns;
    const size_t p = equilibria.columns;
    const nnl_matrix of_states = {n, p, equilibria.values};
    const nnl_matrix of_inputs = {gain.rows, p, nnl_row(equilibria, n)};
    const nnl_matrix feedforward =
        nnl_matrix_sum(of_inputs, 1, nnl_matrix_product(gain, of_states, arena), arena);
    double *bias = NNL_NEW(arena, double, gain.rows);
    for (size_t i = 0; i < gain.rows; i++) {
        bias[i] = law->u0[i] - nnl_dot(p, nnl_row(feedforward, i), law->y0) +
                  nnl_dot(n, nnl_row(gain, i), law->x0);
    }
    law->bias = bias;
    law->feedforward = feedforward.values;
}

void nnl_state_feedback_design(const nnl_design *task, const nnl_linear *system, nnl_matrix gain) {
    const nnl_layout *layout = task->layout;
    const nnl_point centre = task->rig->plant->operating_point;
    const size_t n = layout->n_states;
    bool *is_angle = NNL_NEW(task->arena, bool, n + layout->n_outputs);
    double *y0 = NNL_NEW(task->arena, double, layout->n_outputs);
    for (size_t i = 0; i < n; i++) {
        const nnl_variable_info *state = &layout->signals[i];
        const bool follows_state = state->role == NNL_PAST_SIGNAL && state->source < n;
        is_angle[i] = follows_state ? is_angle[state->source] : state->is_angle;
    }
    for (size_t i = 0; i < layout->n_outputs; i++) {
        is_angle[n + i] = nnl_layout_output(layout, i)->is_angle;
        y0[i] = centre.signals[layout->outputs[i]];
    }
    const nnl_matrix equilibria = nnl_linear_equilibria(system, task->arena);
    nnl_state_feedback *law = NNL_NEW(task->arena, nnl_state_feedback, 1);
    *law = (nnl_state_feedback){
        .n_inputs = layout->n_inputs,
        .n_outputs = layout->n_outputs,
        .gain = gain.values,
        .x0 = centre.signals,
        .u0 = centre.inputs,
        .y0 = y0,
        .equilibria = equilibria.values,
        .is_angle = is_angle,
    };
    design_reader(task, &law->reader);
    gather_terms(law, gain, equilibria, task->arena);
    bool is_affine = !law->reader.has_past;
    for (size_t i = 0; i < n + layout->n_outputs; i++) {
        is_affine &= !is_angle[i];
    }
    task->made->law = is_affine ? &nnl_affine_feedback_law : &nnl_state_feedback_law;
    task->made->constants = law;
    task->made->memory_size = 2 * n * sizeof(nnl_real);
    task->made->has_feedforward = true;
}

static nnl_status design(const void *config, const nnl_design *task, nnl_error *err) {
    const nnl_matrix gain = ((const settings *)config)->gain;
    const nnl_layout *layout = task->layout;
    nnl_linear system;
    NNL_TRY(nnl_design_linearise(task, &system, err));
    if (gain.columns != layout->n_states) {
        return NNL_FAIL(err, nnl_node_where(task->node, "gain"),
                        "gain needs %zu numbers, one for each state (%s), not %zu",
                        layout->n_states, nnl_state_list(task), gain.columns);
    }
    if (gain.rows != layout->n_inputs) {
        return NNL_FAIL(err, nnl_node_where(task->node, "gain"),
                        "gain needs %zu rows, one for each input, not %zu", layout->n_inputs,
                        gain.rows);
    }
    nnl_design_offer(task, "gain", gain);
    nnl_state_feedback_design(task, &system, gain);
    return NNL_OK;
}

const nnl_controller_type nnl_controller_state_feedback = {
    .info = {"state_feedback", "A given gain on the state's distance from the set point", params,
             sizeof(settings)},
    .design = design,
};
