#include "controllers/nn_mrac/observer.h"

#include "controllers/nn_mrac/algebra.h"
#include "controllers/nn_mrac/form.h"

bool nnl_mrac_is_measured(const nnl_design *task, size_t signal) {
    return task->layout->signals[signal].role == NNL_VISIBLE &&
           nnl_layout_is_exposed(task->layout, signal) && task->rig->sensors[signal].measured;
}

/* The state whose plain integral this one is, or NNL_NONE. */
static size_t integrand_of(const nnl_linear *system, size_t state, nnl_arena *arena) {
    size_t found = NNL_NONE;
    size_t count = nnl_matrix_size(ROWS(system->b, state, 1)) != 0 ? 2 : 0;
    for (size_t i = 0; i < system->a.rows; i++) {
        if (nnl_row(system->a, state)[i] != 0) {
            found = i;
            count++;
        }
    }
    return count == 1 && found != state ? found : NNL_NONE;
}

/* A position's equation has nothing to learn. A velocity's may, however simple it looks. */
static bool is_position(const nnl_linear *system, size_t state, nnl_arena *arena) {
    for (size_t i = 0; i < system->a.rows; i++) {
        if (integrand_of(system, i, arena) == state) {
            return false;
        }
    }
    return integrand_of(system, state, arena) != NNL_NONE;
}

/* Adds a column to an orthonormal basis, kept as rows, unless the basis nearly spans it. */
static bool extend_basis(nnl_matrix *basis, nnl_matrix column, nnl_arena *arena) {
    const double length = sqrt(nnl_dot(column.rows, column.values, column.values));
    for (int pass = 0; pass < 2 && basis->rows > 0; pass++) {
        column = MINUS(column, TIMES(TRANSPOSED(*basis), TIMES(*basis, column)));
    }
    const double left = sqrt(nnl_dot(column.rows, column.values, column.values));
    if (!(left > 1e-7 * length)) {
        return false;
    }
    *basis = ABOVE(*basis, SCALED(1 / left, TRANSPOSED(column)));
    return true;
}

/* The network corrects each input and each measured signal's equation, as far as the measurements
 * can tell these apart at rest. That leaves no steady error, wherever the uncertainty enters. */
static void choose_channels(nnl_mrac_observer *self, const nnl_mrac_plant *plant) {
    nnl_arena *arena = plant->task->arena;
    const nnl_linear *system = &plant->scaled;
    const double period = system->discrete ? 1 : plant->task->rig->sample_time;
    const size_t n = system->a.rows;
    const size_t m = system->b.columns;
    const size_t size = n + self->n_signals;
    const nnl_matrix drift = system->discrete ? MINUS(system->a, IDENTITY(n)) : system->a;
    const nnl_matrix rest = ABOVE(SCALED(period, drift), COLUMNS(self->c, 0, n));
    nnl_matrix basis = ZEROS(0, size);
    nnl_matrix chosen = ZEROS(size, 0);
    for (size_t i = 0; i < n; i++) {
        extend_basis(&basis, COLUMNS(rest, i, 1), arena);
    }
    self->channels = NNL_NEW(arena, size_t, m + self->n_signals);
    self->channel_units = NNL_NEW(arena, double, m + self->n_signals);
    for (size_t i = 0; i < m + self->n_signals; i++) {
        const nnl_matrix column = ZEROS(size, 1);
        if (i < m) {
            nnl_matrix_place(column, 0, 0, SCALED(period, COLUMNS(system->b, i, 1)));
        } else if (self->signals[i - m] >= n) {
            column.values[n + i - m] = 1;
        } else if (!is_position(system, self->signals[i - m], arena)) {
            column.values[self->signals[i - m]] = 1 / fmax(plant->model_horizon, 20);
        }
        if (extend_basis(&basis, column, arena)) {
            self->channels[chosen.columns] = i;
            self->channel_units[chosen.columns] =
                i < m ? plant->u_unit[i] : self->units[i - m] * nnl_matrix_size(column);
            chosen = BESIDE(chosen, column);
        }
    }
    nnl_linear pushed = *system;
    pushed.b = BESIDE(system->b, SCALED(1 / period, ROWS(chosen, 0, n)));
    pushed = nnl_mrac_plant_delayed(plant, nnl_linear_sampled(&pushed, period, arena));
    self->push = COLUMNS(pushed.b, m, chosen.columns);
    self->offset = ROWS(chosen, n, self->n_signals);
}

nnl_mrac_observer nnl_mrac_observer_new(const nnl_mrac_plant *plant, bool uses_all) {
    const nnl_layout *layout = plant->task->layout;
    nnl_arena *arena = plant->task->arena;
    nnl_mrac_observer self = {
        .signals = NNL_NEW(arena, size_t, layout->n_signals),
        .units = NNL_NEW(arena, double, layout->n_signals),
        .c = ZEROS(0, plant->sampled.a.rows),
    };
    nnl_matrix outputs = ZEROS(layout->n_outputs, 0);
    for (size_t i = 0; i < layout->n_signals; i++) {
        const size_t output = nnl_layout_output_of(layout, i);
        const bool is_state = i < layout->n_states;
        if (output == NNL_NONE && !(is_state && nnl_mrac_is_measured(plant->task, i) &&
                                    (uses_all || plant->in_chain[i]))) {
            continue;
        }
        const double unit = is_state ? plant->x_unit[i] : plant->y_unit[output];
        self.c = ABOVE(self.c, SCALED(1 / unit, nnl_mrac_signal_row(plant, i)));
        outputs = BESIDE(outputs, ZEROS(outputs.rows, 1));
        if (!is_state) {
            nnl_row(outputs, output)[self.n_signals] = 1;
        }
        self.units[self.n_signals] = unit;
        self.signals[self.n_signals++] = i;
    }
    choose_channels(&self, plant);
    self.output_offset = TIMES(outputs, self.offset);
    return self;
}

/* Each signal counts as uncertain by as much as it moves within the horizon, and by more if it is
 * noisier than the outputs. Each channel then wanders by its own such move within the horizon. */
nnl_matrix nnl_mrac_observer_gain(const nnl_mrac_observer *self, const nnl_mrac_plant *plant,
                                  double horizon) {
    const nnl_layout *layout = plant->task->layout;
    nnl_arena *arena = plant->task->arena;
    const nnl_mrac_reach reach = nnl_mrac_plant_reach(plant, horizon);
    const size_t n_channels = self->push.columns;
    double usual_noise = 1e-3;
    for (size_t i = 0; i < layout->n_outputs; i++) {
        usual_noise =
            fmax(usual_noise, nnl_mrac_plant_noise(plant, layout->outputs[i]) / plant->y_unit[i]);
    }
    double *moves = NNL_NEW(arena, double, self->n_signals);
    double *doubts = NNL_NEW(arena, double, self->n_signals);
    for (size_t i = 0; i < self->n_signals; i++) {
        const size_t signal = self->signals[i];
        moves[i] = signal < layout->n_states ? reach.states[signal] : 1;
        doubts[i] =
            hypot(moves[i], nnl_mrac_plant_noise(plant, signal) / self->units[i] / usual_noise);
    }
    double *wander = NNL_NEW(arena, double, n_channels);
    for (size_t i = 0; i < n_channels; i++) {
        const size_t source = self->channels[i] - layout->n_inputs;
        wander[i] = self->channels[i] < layout->n_inputs ? reach.inputs[self->channels[i]]
                    : self->signals[source] < layout->n_states
                        ? moves[source] * fmax(plant->model_horizon, 20) / horizon
                        : 1;
    }
    const nnl_matrix variance = DIAGONAL(n_channels, wander, 2);
    const nnl_matrix a = BLOCKS(plant->sampled.a, IDENTITY(n_channels));
    nnl_matrix_place(a, 0, plant->sampled.a.rows, self->push);
    const nnl_matrix c = BESIDE(self->c, self->offset);
    const nnl_matrix q =
        BLOCKS(SANDWICH(self->push, variance), SCALED(0.5 / (horizon * horizon), variance));
    const nnl_matrix r = DIAGONAL(self->n_signals, doubts, 2);

    const nnl_matrix ahead = TRANSPOSED(nnl_lqr_gain(TRANSPOSED(a), TRANSPOSED(c), q, r, arena));
    const nnl_matrix p = nnl_lyapunov_discrete(TRANSPOSED(MINUS(a, TIMES(ahead, c))),
                                               PLUS(q, SANDWICH(ahead, r)), arena);
    return TRANSPOSED(nnl_matrix_solve(PLUS(SANDWICH(c, p), r), TIMES(c, p), arena));
}
