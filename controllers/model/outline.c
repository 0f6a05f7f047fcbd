#include "controllers/model/outline.h"

#include "controllers/rehearsal.h"
#include "core/system/equilibrium.h"

enum { PROBES = 4 };

/* Adds the magnitudes of the slopes near home, as one may vanish there by chance. */
static nnl_linear couplings(const nnl_rig *rig, nnl_arena *arena) {
    const nnl_layout *layout = rig->plant->layout;
    const nnl_point home = nnl_rehearsal_home(rig);
    const nnl_linear sum = {.a = nnl_matrix_new(layout->n_states, layout->n_states, arena),
                            .c = nnl_matrix_new(1, layout->n_states, arena)};
    nnl_rng rng = {0};
    for (size_t probe = 0; probe < PROBES; probe++) {
        const nnl_point point = nnl_point_copy(layout, home, arena);
        for (size_t i = 0; i < layout->n_states + layout->n_inputs; i++) {
            double *value =
                i < layout->n_states ? &point.signals[i] : &point.inputs[i - layout->n_states];
            *value += (*value != 0 ? *value : 1) * nnl_rng_uniform(&rng, -0.2, 0.2);
        }
        const nnl_linear slopes = nnl_nominal_linearise(rig->plant, point, arena);
        for (size_t i = 0; i < layout->n_states * layout->n_states; i++) {
            sum.a.values[i] += fabs(slopes.a.values[i]);
        }
        for (size_t i = 0; i < layout->n_outputs * layout->n_states; i++) {
            sum.c.values[i % layout->n_states] += fabs(slopes.c.values[i]);
        }
    }
    return sum;
}

/* A motor's angle, for one, has no bearing on its speed, and would leave any range. */
static void choose_states(const nnl_rig *rig, nnl_outline *self, nnl_arena *arena) {
    const size_t n = rig->plant->layout->n_states;
    const nnl_linear coupled = couplings(rig, arena);
    double *matters = coupled.c.values;
    for (size_t pass = 0; pass < n; pass++) {
        for (size_t i = 0; i < n * n; i++) {
            matters[i % n] =
                matters[i % n] != 0 || (matters[i / n] != 0 && coupled.a.values[i] != 0);
        }
    }
    for (size_t i = 0; i < n; i++) {
        if (matters[i] != 0) {
            *NNL_PUSH(arena, size_t, self->states, self->n_states) = i;
        }
    }
}

/* A state that is sensed later than the outputs would tell little. */
static void choose_signals(const nnl_rig *rig, nnl_outline *self, nnl_arena *arena) {
    const nnl_layout *layout = rig->plant->layout;
    double latest = 0;
    for (size_t o = 0; o < layout->n_outputs; o++) {
        *NNL_PUSH(arena, size_t, self->signals, self->n_signals) = layout->outputs[o];
        latest = nnl_max(latest, rig->sensors[layout->outputs[o]].delay);
    }
    for (size_t i = 0; i < self->n_states; i++) {
        const size_t state = self->states[i];
        if (layout->signals[state].role == NNL_VISIBLE && rig->sensors[state].measured &&
            rig->sensors[state].delay == latest &&
            nnl_layout_output_of(layout, state) == NNL_NONE) {
            *NNL_PUSH(arena, size_t, self->signals, self->n_signals) = state;
        }
    }
}

nnl_linear nnl_outline_slopes(const nnl_outline *self, const nnl_rig *rig, nnl_point point,
                              nnl_arena *arena) {
    const size_t n = self->n_states;
    const size_t m = rig->plant->layout->n_inputs;
    const size_t p = rig->plant->layout->n_outputs;
    const nnl_linear all = nnl_nominal_linearise(rig->plant, point, arena);
    const nnl_linear kept = {nnl_matrix_new(n, n, arena), nnl_matrix_new(n, m, arena),
                             nnl_matrix_new(self->n_signals, n, arena),
                             nnl_matrix_new(self->n_signals, m, arena), all.discrete};
    for (size_t j = 0; j < n; j++) {
        for (size_t i = 0; i < n; i++) {
            nnl_row(kept.a, i)[j] = nnl_row(all.a, self->states[i])[self->states[j]];
        }
        for (size_t i = 0; i < m; i++) {
            nnl_row(kept.b, j)[i] = nnl_row(all.b, self->states[j])[i];
        }
        for (size_t i = 0; i < self->n_signals; i++) {
            nnl_row(kept.c, i)[j] =
                i < p ? nnl_row(all.c, i)[self->states[j]] : self->signals[i] == self->states[j];
        }
    }
    nnl_matrix_place(kept.d, 0, 0, all.d);
    return nnl_matrix_is_finite(kept.a) && nnl_matrix_is_finite(kept.b)
               ? nnl_linear_sampled(&kept, rig->sample_time, arena)
               : kept;
}

static bool suits_as_home(const nnl_rig *rig, nnl_outline *self, nnl_point point,
                          nnl_arena *arena) {
    self->home = point;
    self->system = nnl_outline_slopes(self, rig, point, arena);
    if (!nnl_matrix_is_finite(self->system.a) || !nnl_matrix_is_finite(self->system.b) ||
        !nnl_matrix_is_finite(self->system.c) || !nnl_matrix_is_finite(self->system.d)) {
        return false;
    }
    self->radius = nnl_matrix_radius(self->system.a, arena);
    self->pace = nnl_pace_find(rig, &self->system, nnl_working_spans(rig, arena), nullptr, arena);
    return !isnan(self->pace.time);
}

/* At rest, with each output at this share of its working range. */
static bool rest_suits(const nnl_rig *rig, nnl_outline *self, double share, nnl_arena *arena) {
    const nnl_layout *layout = rig->plant->layout;
    const nnl_point point = nnl_point_copy(layout, nnl_rehearsal_home(rig), arena);
    double *fixed = NNL_NEW(arena, double, layout->n_signals + layout->n_inputs);
    nnl_range *ranges = NNL_NEW(arena, nnl_range, layout->n_inputs);
    for (size_t i = 0; i < layout->n_signals + layout->n_inputs; i++) {
        fixed[i] = NAN;
    }
    for (size_t o = 0; o < layout->n_outputs; o++) {
        const nnl_range range = nnl_working_range(rig, o);
        fixed[layout->outputs[o]] = range.low + share * (range.high - range.low);
    }
    for (size_t i = 0; i < layout->n_inputs; i++) {
        ranges[i] = (nnl_range){rig->actuators[i].min, rig->actuators[i].max};
    }
    bool is_usable = nnl_equilibrium_find(rig->plant, fixed, ranges, point, arena);
    for (size_t i = 0; i < layout->n_inputs; i++) {
        is_usable &= point.inputs[i] >= ranges[i].low && point.inputs[i] <= ranges[i].high;
    }
    return is_usable && suits_as_home(rig, self, point, arena);
}

nnl_status nnl_outline_find(const nnl_design *task, nnl_outline *self, nnl_error *err) {
    const nnl_rig *rig = task->rig;
    nnl_arena *arena = task->arena;
    const char *name = task->made->type->info.name;
    if (task->layout->n_states > NNL_MOST_DESIGN_STATES) {
        return NNL_FAIL(
            err, task->node->at,
            "%s takes its defaults from plants of at most %d states; identify a smaller "
            "model, and use that",
            name, NNL_MOST_DESIGN_STATES);
    }
    *self = (nnl_outline){0};
    choose_states(rig, self, arena);
    choose_signals(rig, self, arena);
    if (self->n_states > 0 &&
        (rest_suits(rig, self, 0.5, arena) || rest_suits(rig, self, 0.8, arena) ||
         rest_suits(rig, self, 0.2, arena) ||
         suits_as_home(rig, self, nnl_rehearsal_home(rig), arena))) {
        return NNL_OK;
    }
    return NNL_FAIL(err, task->node->at,
                    "%s finds no scales for this plant: at the operating point and over the "
                    "reference's range, the inputs cannot steer and steady its states; give "
                    "another plant.operating_point, as in {%s: 1}",
                    name, nnl_layout_output(task->layout, 0)->name);
}
