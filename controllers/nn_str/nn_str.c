/* Self-tuning regulators: see controllers/step/nn_str.h for the indirect law, and inverse.h for the
 * direct one. */
#include "controllers/inverse/inverse.h"
#include "controllers/nn_str/rehearsal.h"
#include "core/text.h"

typedef struct {
    size_t na, nb, nk;
    double response;
    int form;
} settings;

enum { INDIRECT, DIRECT };
static const char *const forms[] = {"indirect", "direct", nullptr};

static const nnl_param params[] = {
    NNL_CHOICE(settings, form, forms,
               "indirect learns the plant and plans through it; direct learns its inverse"),
    NNL_WHOLE(settings, na, NNL_AUTO, 1, NNL_STR_MOST_NA,
              "Past outputs in the model, y(k-1) to y(k-na); default: from the nominal plant"),
    NNL_WHOLE(settings, nb, NNL_AUTO, 1, NNL_STR_MOST_NB,
              "Past inputs in the model, u(k-nk) to u(k-nk-nb+1); likewise"),
    NNL_WHOLE(settings, nk, NNL_AUTO, 1, NNL_STR_MOST_NK,
              "Samples from an input to its first effect, 1 without dead time; likewise"),
    NNL_REAL(settings, response, NNL_AUTO, NNL_POSITIVE, "s",
             "Time scale on which errors are removed: longer is calmer; default: by trial on the "
             "nominal plant"),
    {0},
};

static void note_choices(const nnl_design *task, const nnl_str_survey *survey,
                         const nnl_str_tuning *tuning, const nnl_str *law) {
    const nnl_arx_orders orders = survey->model.orders;
    const nnl_rbf_narx *net = &law->identifier.net;
    nnl_design_note(task,
                    nnl_format(task->arena,
                               "model: na %zu, nb %zu, nk %zu, with %zu weights that start "
                               "from the nominal plant's slopes",
                               orders.na, orders.nb, orders.nk, net->n_outputs * net->n_weights));
    nnl_design_offer_number(task, "response",
                            tuning->of[NNL_STR_RESPONSE] * task->rig->sample_time);
    nnl_design_note(task, nnl_format(task->arena, "response %.3g, rehearsed on the nominal plant",
                                     tuning->of[NNL_STR_RESPONSE] * task->rig->sample_time));
}

/* Each w_0 is an estimate of the load, as an integrator is, so it is not frozen. */
static void declare_learning(const nnl_design *task, const nnl_str *law) {
    const nnl_rbf_narx *net = &law->identifier.net;
    const size_t n_unknowns = net->n_states + net->n_outputs * net->n_weights;
    size_t at = nnl_str_identifier_offset() + net->n_states * sizeof(nnl_real);
    for (size_t i = 0; i < net->n_outputs; i++, at += net->n_weights * sizeof(nnl_real)) {
        const nnl_str_output *output = &law->outputs[i];
        nnl_design_learns(
            task, (nnl_learned){nnl_design_name_for(task, "load", i), at, 1, .is_auxiliary = true});
        nnl_design_learns(task, (nnl_learned){.name = nnl_design_name_for(task, "weights", i),
                                              .offset = at + sizeof(nnl_real),
                                              .count = net->n_weights - 1});
        nnl_design_scales(task, nnl_design_name_for(task, "output_scale", i),
                          (const double[]){output->centre, output->scale}, 2);
    }
    nnl_design_learns(
        task, (nnl_learned){"covariance", at, n_unknowns * n_unknowns, .is_auxiliary = true});
    for (size_t i = 0; i < net->n_inputs; i++) {
        nnl_design_scales(task,
                          nnl_format(task->arena, "input_scale_%s", task->layout->inputs[i].name),
                          (const double[]){law->inputs[i].centre, law->inputs[i].scale}, 2);
    }
    const double orders[] = {(double)net->na, (double)net->nb, (double)law->identifier.nk};
    nnl_design_scales(task, "orders", orders, NNL_COUNT(orders));
    nnl_design_scales(task, "input_mix", net->mix, net->n_outputs * net->n_taps);
}

static nnl_status design_direct(const settings *given, const nnl_design *task, double response,
                                nnl_error *err) {
    if (given->na || given->nb || given->nk) {
        return NNL_FAIL(err, nnl_node_where(task->node, "form"),
                        "the direct form finds its own orders; leave out na, nb and nk");
    }
    nnl_inverse_design inverse;
    NNL_TRY(nnl_inverse_begin(task, response, &inverse, err));
    nnl_inverse_finish(&inverse);
    return NNL_OK;
}

static nnl_status design(const void *config, const nnl_design *task, nnl_error *err) {
    const settings *given = config;
    const nnl_layout *layout = task->layout;
    for (size_t i = 0; i < layout->n_outputs; i++) {
        nnl_design_read(task, layout->outputs[i]);
    }
    const double response = given->response / task->rig->sample_time;
    if (response < 1e-3 || response > 1e4) {
        return NNL_FAIL(err, nnl_node_where(task->node, "response"),
                        "response must be from 0.001 to 10000 times sample_time");
    }
    if (given->form == DIRECT) {
        return design_direct(given, task, response, err);
    }
    nnl_str_survey survey;
    nnl_str_tuning tuning;
    NNL_TRY(nnl_str_survey_plant(task, (nnl_arx_orders){given->na, given->nb, given->nk}, &survey,
                                 err));
    if (!nnl_str_rehearse(task, &survey, response, &tuning)) {
        const bool is_bound = given->na || given->nb || given->nk || !isnan(response);
        return NNL_FAIL(
            err, task->node->at,
            "nn_str lost the nominal plant in every trial over the reference's range; "
            "%scheck that the actuator can hold it there despite the dead time, or feed "
            "back the states with lqr or nn_mrac",
            is_bound ? "leave out na, nb, nk and response, " : "");
    }
    nnl_str *law = NNL_NEW(task->arena, nnl_str, 1);
    *law = nnl_str_build(task, &survey, &tuning, task->arena);
    note_choices(task, &survey, &tuning, law);
    declare_learning(task, law);
    for (size_t i = 0; i < layout->n_outputs; i++) {
        nnl_design_signal(task, nnl_design_name_for(task, "prediction_error", i),
                          nnl_layout_output(layout, i)->unit);
        nnl_design_signal(task, nnl_design_name_for(task, "gain_ratio", i), nullptr);
    }
    nnl_controller *made = task->made;
    made->law = &nnl_str_law;
    made->constants = law;
    made->memory_size = nnl_str_memory_size(law);
    made->takes_reference = made->uses_plant_model = made->has_feedforward = true;
    return NNL_OK;
}

const nnl_controller_type nnl_controller_nn_str = {
    .info = {"nn_str",
             "Self-tuning regulator: learns the plant, or its inverse, on line with an RBF network",
             params, sizeof(settings)},
    .design = design,
};
