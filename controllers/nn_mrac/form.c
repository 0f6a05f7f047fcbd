#include "controllers/nn_mrac/form.h"

#include "controllers/nn_mrac/algebra.h"

nnl_mrac_places nnl_mrac_places_for(const nnl_layout *layout, size_t n_states, size_t n_measured,
                                    size_t n_channels) {
    nnl_mrac_places at = {.measured = NNL_MRAC_STATES + n_states};
    at.setpoints = at.measured + n_measured;
    at.network = at.setpoints + layout->n_outputs;
    at.applied = at.network + n_channels;
    at.size = at.applied + layout->n_inputs;
    return at;
}

nnl_matrix nnl_mrac_pick(const nnl_mrac_form *form, size_t first, size_t count,
                         const double *centre, nnl_arena *arena) {
    const nnl_matrix rows = ZEROS(count, form->at.size);
    for (size_t i = 0; i < count; i++) {
        nnl_row(rows, i)[0] = centre ? -centre[i] : 0;
        nnl_row(rows, i)[first + i] = 1;
    }
    return rows;
}

size_t nnl_mrac_place_of(const nnl_mrac_form *form, size_t signal) {
    for (size_t place = form->at.measured; place < form->at.setpoints; place++) {
        if (form->signals[place - form->at.measured] == signal) {
            return place;
        }
    }
    return NNL_NONE;
}

nnl_matrix nnl_mrac_deviation(const nnl_mrac_form *form, const nnl_mrac_plant *plant,
                              size_t signal) {
    return nnl_mrac_pick(form, nnl_mrac_place_of(form, signal), 1, &plant->centre.signals[signal],
                         plant->task->arena);
}

nnl_matrix nnl_mrac_signal_row(const nnl_mrac_plant *plant, size_t signal) {
    const nnl_layout *layout = plant->task->layout;
    nnl_arena *arena = plant->task->arena;
    if (signal >= layout->n_states) {
        const size_t output = nnl_layout_output_of(layout, signal);
        return SCALED(plant->y_unit[output], ROWS(plant->sampled.c, output, 1));
    }
    const nnl_matrix row = ZEROS(1, plant->sampled.a.rows);
    row.values[signal] = plant->x_unit[signal];
    return row;
}

/* Rows over (the plant's states, the law's, the network's outputs, the noises). */
typedef struct {
    nnl_matrix next, command;
} closed_loop;

static closed_loop close_loop(const nnl_mrac_form *form, const nnl_mrac_plant *plant, double gain) {
    nnl_arena *arena = plant->task->arena;
    const nnl_mrac_places *at = &form->at;
    const nnl_linear *system = &plant->sampled;
    const size_t n = system->a.rows;
    const size_t n_own = form->next.rows;
    const size_t n_channels = form->steps.rows;
    const size_t order = n + n_own + n_channels;
    const nnl_matrix v = ZEROS(at->size, order + at->setpoints - at->measured);
    nnl_matrix_place(v, NNL_MRAC_STATES, n, IDENTITY(n_own));
    nnl_matrix_place(v, at->network, n + n_own, IDENTITY(n_channels));
    for (size_t i = 0; i < at->setpoints - at->measured; i++) {
        nnl_matrix_place(v, at->measured + i, 0, nnl_mrac_signal_row(plant, form->signals[i]));
        nnl_row(v, at->measured + i)[order + i] = nnl_mrac_plant_noise(plant, form->signals[i]);
    }
    const nnl_matrix command = TIMES(form->command, v);
    nnl_matrix_place(v, at->applied, 0, command);
    const nnl_matrix u = TIMES(DIAGONAL(command.rows, plant->u_unit, -1), command);
    const nnl_matrix x_next =
        PLUS(BESIDE(system->a, ZEROS(n, v.columns - n)), SCALED(gain, TIMES(system->b, u)));
    const nnl_matrix network_next = PLUS(ROWS(v, at->network, n_channels), TIMES(form->steps, v));
    return (closed_loop){ABOVE(ABOVE(x_next, TIMES(form->next, v)), network_next), u};
}

bool nnl_mrac_is_stable(const nnl_mrac_form *form, const nnl_mrac_plant *plant, double gain) {
    nnl_arena *arena = plant->task->arena;
    const nnl_matrix next = close_loop(form, plant, gain).next;
    return nnl_matrix_is_finite(next) &&
           nnl_matrix_radius(COLUMNS(next, 0, next.rows), arena) < 1 - 1e-9;
}

static double largest_on_diagonal(nnl_matrix a) {
    double largest = 0;
    for (size_t i = 0; i < a.rows; i++) {
        largest = nnl_max(largest, nnl_row(a, i)[i]);
    }
    return largest;
}

nnl_mrac_score nnl_mrac_score_at(const nnl_mrac_form *form, const nnl_mrac_plant *plant,
                                 double gain) {
    nnl_arena *arena = plant->task->arena;
    const nnl_linear *system = &plant->sampled;
    const closed_loop loop = close_loop(form, plant, gain);
    const size_t order = loop.next.rows;
    const size_t n_others = order - system->a.rows;
    const size_t n_noises = loop.next.columns - order;
    const nnl_matrix a = COLUMNS(loop.next, 0, order);

    /* The error decays from the loop's final state, with the sign turned. */
    const nnl_matrix push = ABOVE(system->b, ZEROS(n_others, system->b.columns));
    const nnl_matrix final = nnl_matrix_solve(MINUS(IDENTITY(order), a), push, arena);
    const nnl_matrix c = BESIDE(system->c, ZEROS(system->c.rows, n_others));
    const nnl_matrix energy = nnl_lyapunov_discrete(a, TIMES(TRANSPOSED(c), c), arena);

    const nnl_matrix noise = COLUMNS(loop.next, order, n_noises);
    const nnl_matrix spread =
        nnl_lyapunov_discrete(TRANSPOSED(a), TIMES(noise, TRANSPOSED(noise)), arena);
    const nnl_matrix direct = COLUMNS(loop.command, order, n_noises);
    const nnl_matrix change =
        MINUS(TIMES(COLUMNS(loop.command, 0, order), loop.next), loop.command);
    const nnl_matrix variance = PLUS(SANDWICH(change, BLOCKS(spread, IDENTITY(n_noises))),
                                     TIMES(direct, TRANSPOSED(direct)));
    return (nnl_mrac_score){largest_on_diagonal(SANDWICH(TRANSPOSED(final), energy)),
                            sqrt(2 / NNL_PI * largest_on_diagonal(variance))};
}
