/* Model-reference adaptive control with a network: its keys, and the packing of a form into the
 * constants of step/mrac.h. */
#include "controllers/nn_mrac/algebra.h"
#include "controllers/nn_mrac/form.h"
#include "controllers/part.h"
#include "controllers/step/handover.h"
#include "controllers/step/state_feedback.h"
#include "core/text.h"
#include "nn/kernel/padding.h"

static const char *const hedging_choices[] = {"auto", "true", "false", nullptr};

static const nnl_param params[] = {
    NNL_NODE(nnl_mrac_settings, baseline, 0,
             "An lqr or state_feedback, whose nominal loop is then the model"),
    NNL_NODE(nnl_mrac_settings, network, 0,
             "{type: rbf, grid, range, width} or {type: mlp, hidden, range}; default rbf"),
    NNL_VECTOR(nnl_mrac_settings, feedback, 0, NNL_POSITIVE,
               "Gains on the error and its derivatives, for the textbook inversion form"),
    NNL_REAL(nnl_mrac_settings, input_gain, NNL_AUTO, NNL_ANY, nullptr, "b in y^(n) = b u + ..."),
    NNL_REAL(nnl_mrac_settings, rate, NNL_AUTO, NNL_NONNEGATIVE, nullptr,
             "With feedback, the Lyapunov update's gain; otherwise 1 / the learning time"),
    NNL_REAL(nnl_mrac_settings, sigma, NNL_AUTO, NNL_NONNEGATIVE, nullptr,
             "The weights' leak per unit of time; times rate if feedback and rate are given"),
    NNL_REAL(nnl_mrac_settings, e_modification, NNL_AUTO, NNL_NONNEGATIVE, nullptr,
             "The share of the weights that leaks while the network moves by its usual size"),
    NNL_REAL(nnl_mrac_settings, projection, INFINITY, NNL_POSITIVE_OR_INFINITE, nullptr,
             "The largest norm of the weights, as in the signal weight_norm"),
    NNL_REAL(nnl_mrac_settings, dead_zone, 0, NNL_NONNEGATIVE, nullptr,
             "Learning rests while the outputs are closer to the model than this"),
    NNL_CHOICE(nnl_mrac_settings, hedging, hedging_choices,
               "Hides the actuator's limits from learning; auto is true but for the plain law"),
    NNL_WHOLE(nnl_mrac_settings, history, 0, 0, 1000,
              "Measurements to keep for concurrent learning; needs feedback and an rbf network"),
    {0},
};

static nnl_status check(const nnl_mrac_settings *given, const nnl_design *task, nnl_error *err) {
    const bool is_single = task->layout->n_inputs == 1 && task->layout->n_outputs == 1;
    const bool inverts = given->feedback.count > 0;
    if (inverts && given->baseline) {
        return NNL_FAIL(err, nnl_node_where(task->node, "feedback"),
                        "feedback and baseline both set the feedback; keep one");
    }
    if (!is_single && (inverts || !isnan(given->input_gain))) {
        return NNL_FAIL(err, nnl_node_where(task->node, inverts ? "feedback" : "input_gain"),
                        "feedback and input_gain are for one input and one output; leave them "
                        "out, or give a baseline");
    }
    if (given->input_gain == 0) {
        return NNL_FAIL(err, nnl_node_where(task->node, "input_gain"),
                        "input_gain cannot be 0; leave it out to take the nominal plant's");
    }
    for (size_t i = 0; i < task->layout->n_outputs; i++) {
        if (!task->rig->sensors[task->layout->outputs[i]].measured) {
            return NNL_FAIL(err, task->node->at,
                            "nn_mrac needs '%s', which is not measured; add it to sensor.measured",
                            nnl_layout_output(task->layout, i)->name);
        }
    }
    return NNL_OK;
}

static nnl_status design_baseline(const nnl_node *node, const nnl_design *task, nnl_matrix *gain,
                                  nnl_error *err) {
    nnl_controller baseline;
    NNL_TRY(nnl_part_design_inner(task, node, task->rig, &baseline, err));
    if (baseline.law != &nnl_state_feedback_law && baseline.law != &nnl_affine_feedback_law) {
        return NNL_FAIL(err, nnl_node_where(node, "type"),
                        "baseline must be an lqr or a state_feedback, as in {type: lqr, r: 0.1}");
    }
    const nnl_state_feedback *law = baseline.constants;
    const size_t n = task->layout->n_states;
    *gain =
        (nnl_matrix){law->n_inputs, n, NNL_COPY(task->arena, double, law->gain, law->n_inputs *n)};
    for (size_t i = 0; i < baseline.n_notes; i++) {
        nnl_design_note(task, nnl_format(task->arena, "baseline %s", baseline.notes[i]));
    }
    return NNL_OK;
}

/* Leaves out the last columns where they are zero. */
static nnl_mrac_map pack(nnl_matrix matrix, nnl_arena *arena) {
    size_t columns = matrix.columns;
    while (columns > 0 && nnl_matrix_size(COLUMNS(matrix, columns - 1, 1)) == 0) {
        columns--;
    }
    double *values = NNL_NEW(arena, double, nnl_padded(matrix.rows) * columns);
    for (size_t i = 0; i < matrix.rows; i++) {
        const size_t within = i % NNL_VECTOR_LENGTH;
        for (size_t j = 0; j < columns; j++) {
            values[(i - within) * columns + j * NNL_VECTOR_LENGTH + within] = nnl_row(matrix, i)[j];
        }
    }
    return (nnl_mrac_map){matrix.rows, columns, values};
}

/* An output and its set point stay near the model, and any other angle near the centre. */
static void list_angles(const nnl_mrac_form *form, const nnl_mrac_plant *plant, nnl_mrac *law) {
    const nnl_layout *layout = plant->task->layout;
    nnl_arena *arena = plant->task->arena;
    nnl_mrac_angle *angles = nullptr;
    for (size_t place = form->at.measured; place < form->at.setpoints; place++) {
        const size_t signal = form->signals[place - form->at.measured];
        const size_t output = nnl_layout_output_of(layout, signal);
        if (!layout->signals[signal].is_angle) {
            continue;
        }
        double *centre = ZEROS(1, form->at.size).values;
        centre[0] = plant->centre.signals[signal];
        if (output == NNL_NONE) {
            *NNL_PUSH(arena, nnl_mrac_angle, angles, law->n_angles) =
                (nnl_mrac_angle){place, form->at.network, centre, centre};
            continue;
        }
        const double *itself = nnl_mrac_pick(form, place, 1, nullptr, arena).values;
        const double *model = nnl_row(form->model, output);
        *NNL_PUSH(arena, nnl_mrac_angle, angles, law->n_angles) =
            (nnl_mrac_angle){place, form->at.network, centre, model};
        *NNL_PUSH(arena, nnl_mrac_angle, angles, law->n_angles) =
            (nnl_mrac_angle){form->at.setpoints + output, form->at.network, itself, model};
    }
    law->angles = angles;
}

static void name_signals(const nnl_design *task) {
    const nnl_layout *layout = task->layout;
    for (size_t i = 0; i < layout->n_inputs; i++) {
        nnl_design_signal(task, nnl_format(task->arena, "%s_network", layout->inputs[i].name),
                          layout->inputs[i].unit);
    }
    for (size_t i = 0; i < layout->n_outputs; i++) {
        nnl_design_signal(task, nnl_design_name_for(task, "model_error", i),
                          nnl_layout_output(layout, i)->unit);
    }
    nnl_design_signal(task, "weight_norm", nullptr);
}

static nnl_status add_history(const nnl_mrac_settings *given, const nnl_design *task,
                              const nnl_mrac_form *form, nnl_error *err) {
    nnl_concurrent law = form->concurrent;
    law.mrac = task->made->constants;
    if (!law.top || law.mrac->network.has_hidden_layer) {
        return NNL_FAIL(err, nnl_node_where(task->node, "history"),
                        "concurrent learning is for the inversion form with an rbf network; give "
                        "feedback, as in [4, 4]");
    }
    law.window = (size_t)nnl_clamp(form->horizon / 3, 1, 1e4);
    law.capacity = given->history;
    law.state_at = nnl_design_reserve(
        task, sizeof(nnl_concurrent_state) +
                  (law.capacity + 1) * (law.mrac->network.n_weights + 1) * sizeof(nnl_real));
    task->made->law = &nnl_concurrent_law;
    task->made->constants = NNL_COPY(task->arena, nnl_concurrent, &law, 1);
    nnl_design_signal(task, "stored", nullptr);
    return NNL_OK;
}

static nnl_status finish(const nnl_mrac_settings *given, const nnl_mrac_plant *plant,
                         const nnl_mrac_form *form, nnl_error *err) {
    const nnl_design *task = plant->task;
    const nnl_layout *layout = task->layout;
    nnl_arena *arena = task->arena;
    nnl_mrac *law = NNL_NEW(arena, nnl_mrac, 1);
    *law = (nnl_mrac){.at = form->at, .n_inputs = layout->n_inputs, .n_outputs = layout->n_outputs};
    nnl_matrix inputs;
    NNL_TRY(nnl_mrac_network_design(given, task, form, &law->network, &inputs, err));
    for (size_t i = 0; i < form->at.setpoints - form->at.measured; i++) {
        nnl_design_read(task, form->signals[i]);
    }
    const size_t n_channels = law->network.n_channels;
    const nnl_matrix direct = SCALED(1, form->command);
    nnl_matrix_place(direct, 0, form->at.network, ZEROS(direct.rows, n_channels));
    nnl_matrix terms = ABOVE(ABOVE(direct, form->steps), inputs);
    for (size_t i = 0; i < layout->n_outputs; i++) {
        const size_t place = nnl_mrac_place_of(form, layout->outputs[i]);
        terms = ABOVE(
            terms, MINUS(ROWS(form->model, i, 1), nnl_mrac_pick(form, place, 1, nullptr, arena)));
    }
    law->terms = pack(terms, arena);
    law->start = pack(form->start, arena);
    law->next = pack(form->next, arena);
    law->cancel = COLUMNS(form->command, form->at.network, n_channels).values;
    list_angles(form, plant, law);
    law->handover_samples = (size_t)ceil(nnl_clamp(3 * form->horizon, 1, 1e6));
    law->handover_offset = form->at.size;
    law->terms_offset = nnl_padded(law->handover_offset + nnl_handover_size(law->n_inputs));
    law->network_offset =
        law->terms_offset + nnl_padded(terms.rows > form->next.rows ? terms.rows : form->next.rows);

    nnl_controller *made = task->made;
    made->law = &nnl_mrac_law;
    made->constants = law;
    const nnl_learned weights = {
        .name = "weights",
        .offset = sizeof(nnl_real) * (law->network_offset + law->network.work_size),
        .count = n_channels * law->network.n_weights,
    };
    nnl_design_learns(task, weights);
    made->memory_size = weights.offset + sizeof(nnl_real) * weights.count;
    made->takes_reference |= !given->baseline;
    made->uses_plant_model = !form->is_plain;
    made->has_feedforward = true;
    made->learns = given->rate != 0;
    name_signals(task);
    return given->history > 0 ? add_history(given, task, form, err) : NNL_OK;
}

static nnl_status design(const void *config, const nnl_design *task, nnl_error *err) {
    const nnl_mrac_settings *given = config;
    nnl_matrix baseline_gain = {0};
    nnl_mrac_plant plant;
    nnl_mrac_form form;
    NNL_TRY(check(given, task, err));
    if (given->baseline) {
        NNL_TRY(design_baseline(given->baseline, task, &baseline_gain, err));
    }
    NNL_TRY(nnl_mrac_plant_read(task, given->baseline != nullptr, given->input_gain, &plant, err));
    NNL_TRY(given->feedback.count > 0
                ? nnl_mrac_inversion_form(given, &plant, &form, err)
                : nnl_mrac_state_form(given, &plant, baseline_gain, &form, err));
    return finish(given, &plant, &form, err);
}

const nnl_controller_type nnl_controller_nn_mrac = {
    .info = {"nn_mrac", "Model-reference adaptive control: a network learns what the model lacks",
             params, sizeof(nnl_mrac_settings)},
    .design = design,
};
