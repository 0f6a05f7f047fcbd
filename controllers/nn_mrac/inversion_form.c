/* The textbook form, for y^(n) = b u + D(y, y', ...). With e = (ym - y, ym' - y', ...):
 *
 *     u = (ym^(n) + k . e - W . phi) / b,    W' = -rate ((e . P B) phi + sigma W)
 *
 * where A'P + PA = -I for the error's dynamics (A, B) under the feedback k. Hedging takes from e
 * the part that comes of the actuator's limits, before the network sees it. */
#include "controllers/nn_mrac/algebra.h"
#include "controllers/nn_mrac/form.h"
#include "controllers/nn_mrac/observer.h"
#include "core/text.h"

static nnl_status check(const nnl_mrac_settings *given, const nnl_mrac_plant *plant,
                        nnl_error *err) {
    const nnl_design *task = plant->task;
    const nnl_where at = nnl_node_where(task->node, "feedback");
    const nnl_reference_model *model = task->rig->references[0].model;
    if (task->layout->discrete || (model && model->transfer.discrete)) {
        return NNL_FAIL(err, at,
                        "feedback weighs derivatives, which a discrete plant or reference model "
                        "lacks; leave it out, and nn_mrac designs its own");
    }
    if (given->feedback.count != plant->degree) {
        return NNL_FAIL(err, at,
                        "feedback needs %zu numbers, for the error and its derivatives below the "
                        "plant's relative degree, not %zu",
                        plant->degree, given->feedback.count);
    }
    for (size_t i = 0; plant->degree > 1 && i < task->layout->n_states; i++) {
        if (plant->in_chain[i] && !nnl_mrac_is_measured(task, i)) {
            return NNL_FAIL(err, at,
                            "feedback needs the output's derivatives, and the states that give "
                            "them are not measured; leave it out, and nn_mrac estimates them");
        }
    }
    return NNL_OK;
}

/* y and its derivatives below the relative degree. */
static nnl_matrix output_chain(const nnl_mrac_form *form, const nnl_mrac_plant *plant) {
    const nnl_layout *layout = plant->task->layout;
    nnl_arena *arena = plant->task->arena;
    const nnl_matrix x = ZEROS(layout->n_states, form->at.size);
    for (size_t i = 0; i < layout->n_states; i++) {
        if (nnl_mrac_place_of(form, i) != NNL_NONE) {
            nnl_matrix_place(x, i, 0, nnl_mrac_deviation(form, plant, i));
        }
    }
    nnl_matrix chain =
        nnl_mrac_pick(form, nnl_mrac_place_of(form, layout->outputs[0]), 1, nullptr, arena);
    for (nnl_matrix row = plant->physical.c; chain.rows < plant->degree;) {
        row = TIMES(row, plant->physical.a);
        chain = ABOVE(chain, TIMES(row, x));
    }
    return chain;
}

/* ym and its derivatives up to the relative degree, for a reference that is held. Also writes the
 * model's start and next state. */
static nnl_matrix model_chain(nnl_mrac_form *form, const nnl_mrac_plant *plant, nnl_matrix y) {
    const nnl_rig *rig = plant->task->rig;
    nnl_arena *arena = plant->task->arena;
    const nnl_reference_model *model = rig->references[0].model;
    const nnl_matrix r = nnl_mrac_pick(form, form->at.setpoints, 1, nullptr, arena);
    form->start = form->next = ZEROS(0, form->at.size);
    if (!model || model->filter.order == 0) {
        return ABOVE(SCALED(model ? model->filter.gain : 1, r), ZEROS(plant->degree, r.columns));
    }
    const size_t order = model->filter.order;
    const nnl_linear system = nnl_linear_from_transfer(&model->transfer, arena);
    const nnl_linear sampled = nnl_linear_sampled(&system, rig->sample_time, arena);
    const nnl_matrix xm = nnl_mrac_pick(form, NNL_MRAC_STATES, order, nullptr, arena);
    const nnl_matrix rest = {order, 1, NNL_COPY(arena, double, model->filter.rest, order)};
    form->start = TIMES(rest, y);
    form->next = PLUS(TIMES(sampled.a, xm), TIMES(sampled.b, r));
    nnl_matrix chain = PLUS(TIMES(system.c, xm), TIMES(system.d, r));
    nnl_matrix rate = PLUS(TIMES(system.a, xm), TIMES(system.b, r));
    for (; chain.rows <= plant->degree; rate = TIMES(system.a, rate)) {
        chain = ABOVE(chain, TIMES(system.c, rate));
    }
    return chain;
}

/* s^n + k_n s^(n-1) + ... + k_1, with the error and its derivatives as states. */
static nnl_linear error_dynamics(nnl_vector feedback, nnl_arena *arena) {
    const size_t n = feedback.count;
    double *den = NNL_NEW(arena, double, n + 1);
    den[0] = 1;
    for (size_t i = 0; i < n; i++) {
        den[n - i] = feedback.values[i];
    }
    return nnl_linear_from_transfer(&(nnl_transfer){{1, den}, {n + 1, den}, false}, arena);
}

/* Halves a normalised step from far too large until the loop bears three times the gain. */
static nnl_status choose_rate(const nnl_mrac_plant *plant, nnl_mrac_form *form, nnl_error *err) {
    nnl_arena *arena = plant->task->arena;
    const double highest_gain = nnl_mrac_is_stable(form, plant, 3) ? 3 : 1;
    for (int halvings = 0; halvings < 20; halvings++) {
        const bool is_stable = nnl_mrac_is_stable(form, plant, 1) &&
                               nnl_mrac_is_stable(form, plant, halvings < 6 ? 3 : highest_gain);
        form->steps = SCALED(0.5, form->steps);
        if (is_stable) {
            return NNL_OK;
        }
    }
    return NNL_FAIL(err, nnl_node_where(plant->task->node, "feedback"),
                    "with this feedback the nominal loop is unstable at every rate: the gains do "
                    "not suit the plant or its dead time, or it is not minimum phase; leave "
                    "feedback out, and nn_mrac designs its own");
}

static void choose_features(const nnl_mrac_plant *plant, nnl_matrix y, nnl_matrix highest,
                            double speed, nnl_mrac_form *form) {
    const nnl_design *task = plant->task;
    const char *name = nnl_layout_output(task->layout, 0)->name;
    nnl_arena *arena = task->arena;
    if (plant->model_horizon > 0) {
        speed = 1.5 / (plant->model_horizon * task->rig->sample_time);
    }
    form->n_state_features = y.rows;
    form->n_features = y.rows + 1;
    form->features = NNL_NEW(arena, nnl_mrac_feature, form->n_features);
    for (size_t i = 0; i <= y.rows; i++, name = nnl_format(arena, "%s'", name)) {
        form->features[i] = (nnl_mrac_feature){
            i < y.rows ? name : nnl_format(arena, "the model's %s", name),
            i < y.rows ? ROWS(y, i, 1) : highest,
            i == 0 ? plant->middle[0] : 0,
            (i < y.rows ? 0.6 : 1) * plant->y_unit[0] * pow(speed, (double)i),
        };
    }
    form->network_unit = form->features[y.rows].half_width;
}

nnl_status nnl_mrac_inversion_form(const nnl_mrac_settings *given, const nnl_mrac_plant *plant,
                                   nnl_mrac_form *form, nnl_error *err) {
    const nnl_design *task = plant->task;
    const nnl_layout *layout = task->layout;
    nnl_arena *arena = task->arena;
    const double period = task->rig->sample_time;
    const size_t n = plant->degree;
    NNL_TRY(check(given, plant, err));
    const nnl_linear dynamics = error_dynamics(given->feedback, arena);
    if (!nnl_linear_is_stable(&dynamics, arena)) {
        return NNL_FAIL(err, nnl_node_where(task->node, "feedback"),
                        "under this feedback the error does not decay; give the coefficients of a "
                        "stable polynomial, lowest power first, as in [25, 10]");
    }
    const bool has_rate = !isnan(given->rate);
    *form = (nnl_mrac_form){
        .is_plain = has_rate && !isnan(given->input_gain) && !isnan(given->sigma) && given->network,
        .plain_rate = has_rate ? given->rate : 0,
    };
    const bool hedges =
        given->hedging == NNL_HEDGING_AUTO ? !form->is_plain : given->hedging == NNL_HEDGING_ON;
    size_t n_measured = 0;
    for (size_t i = 0; i < layout->n_signals; i++) {
        if (i == layout->outputs[0] || (n > 1 && i < layout->n_states && plant->in_chain[i])) {
            *NNL_PUSH(arena, size_t, form->signals, n_measured) = i;
        }
    }
    const nnl_reference_model *model = task->rig->references[0].model;
    const size_t order = model ? model->filter.order : 0;
    form->at = nnl_mrac_places_for(layout, order + (hedges ? n : 0), n_measured, 1);

    const double b = nnl_mrac_plant_input_gain(plant);
    const nnl_matrix y = output_chain(form, plant);
    const nnl_matrix ym = model_chain(form, plant, ROWS(y, 0, 1));
    const nnl_matrix k = {1, n, given->feedback.values};
    nnl_matrix e = MINUS(ROWS(ym, 0, n), y);
    form->model = ROWS(ym, 0, 1);
    form->command = SCALED(1 / b, MINUS(PLUS(ROWS(ym, n, 1), TIMES(k, e)),
                                        nnl_mrac_pick(form, form->at.network, 1, nullptr, arena)));
    form->command.values[0] +=
        (form->is_plain ? task->rig->plant->operating_point : plant->centre).inputs[0];
    form->concurrent = (nnl_concurrent){
        .top = SCALED(1 / period, ROWS(y, n - 1, 1)).values,
        .input_gain = b,
        .bias = (form->is_plain ? task->rig->plant->operating_point : plant->centre).inputs[0],
    };
    if (hedges) {
        const nnl_linear sampled = nnl_linear_sampled(&dynamics, period, arena);
        const nnl_matrix hedge = nnl_mrac_pick(form, NNL_MRAC_STATES + order, n, nullptr, arena);
        const nnl_matrix withheld =
            MINUS(form->command, nnl_mrac_pick(form, form->at.applied, 1, nullptr, arena));
        form->start = ABOVE(form->start, ZEROS(n, form->at.size));
        form->next =
            ABOVE(form->next, PLUS(TIMES(sampled.a, hedge), TIMES(sampled.b, SCALED(b, withheld))));
        e = MINUS(e, hedge);
    }
    const double speed = pow(k.values[0], 1 / (double)n);
    choose_features(plant, y, ROWS(ym, n, 1), speed, form);
    form->channel_units = NNL_COPY(arena, double, &(double){1 / b}, 1);
    form->horizon = 1 / (speed * period);

    /* Left to choose, it weighs the derivatives in the loop's own unit of time. */
    const nnl_matrix q = IDENTITY(n);
    for (size_t i = 0; !has_rate && i < n; i++) {
        nnl_row(q, i)[i] = pow(speed, -2 * (double)i);
    }
    const nnl_matrix pb = ROWS(nnl_lyapunov_continuous(dynamics.a, q, arena), n - 1, 1);
    const double rate = has_rate ? given->rate : 4 * speed * k.values[0] / pb.values[0];
    form->steps = SCALED(-period * rate, TIMES(pb, e));
    nnl_design_offer(task, "feedback", k);
    nnl_design_offer_number(task, "rate", given->rate);
    nnl_design_note(task, nnl_format(arena, "inversion with input_gain %.6g%s", b,
                                     form->is_plain ? "; the plain textbook law" : ""));
    return has_rate ? NNL_OK : choose_rate(plant, form, err);
}
