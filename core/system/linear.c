#include "core/system/linear.h"

nnl_linear nnl_linear_from_transfer(const nnl_transfer *transfer, nnl_arena *arena) {
    const size_t n = transfer->den.count - 1;
    const double *den = transfer->den.values;
    double *num = NNL_NEW(arena, double, n + 1);
    for (size_t i = 0; i < transfer->num.count; i++) {
        num[n + 1 - transfer->num.count + i] = transfer->num.values[i] / den[0];
    }
    const nnl_linear system = {
        .a = nnl_matrix_new(n, n, arena),
        .b = nnl_matrix_new(n, 1, arena),
        .c = nnl_matrix_new(1, n, arena),
        .d = {1, 1, num},
        .discrete = transfer->discrete,
    };
    for (size_t i = 0; i < n; i++) {
        if (i + 1 < n) {
            nnl_row(system.a, i)[i + 1] = 1;
        }
        nnl_row(system.a, n - 1)[i] = -den[n - i] / den[0];
        system.b.values[i] = i + 1 == n;
        system.c.values[i] = num[n - i] - num[0] * den[n - i] / den[0];
    }
    return system;
}

/* exp([A B; 0 0] T) = [Ad Bd; 0 I]. B goes in small, so that its units cannot set the norm. */
nnl_linear nnl_linear_sampled(const nnl_linear *system, double sample_time, nnl_arena *arena) {
    if (system->discrete) {
        return *system;
    }
    const size_t n = system->b.rows;
    const size_t m = system->b.columns;
    const double b_scale = 1e6 * nnl_max(nnl_matrix_size(system->b), 1e-200);
    const nnl_matrix joint = nnl_matrix_new(n + m, n + m, arena);
    nnl_matrix_place(joint, 0, 0, nnl_matrix_scaled(sample_time, system->a, arena));
    nnl_matrix_place(joint, 0, n, nnl_matrix_scaled(1 / b_scale, system->b, arena));
    /* Its own small norm would let the series stop before B reaches every state. */
    const nnl_matrix shifted = nnl_matrix_sum(joint, 1, nnl_matrix_identity(n + m, arena), arena);
    const nnl_matrix step = nnl_matrix_scaled(exp(-1), nnl_matrix_exp(shifted, arena), arena);

    nnl_linear sampled = *system;
    sampled.a = nnl_matrix_block(step, 0, 0, n, n, arena);
    sampled.b =
        nnl_matrix_scaled(b_scale * sample_time, nnl_matrix_block(step, 0, n, n, m, arena), arena);
    sampled.discrete = true;
    return sampled;
}

bool nnl_linear_is_stable(const nnl_linear *system, nnl_arena *arena) {
    const double margin = 1e-12; /* rounding must not make an integrator look stable */
    const nnl_matrix poles = nnl_matrix_eigenvalues(system->a, arena);
    const double fastest = nnl_matrix_size(poles);
    for (size_t i = 0; i < poles.rows; i++) {
        const double *pole = nnl_row(poles, i);
        if (!(system->discrete ? hypot(pole[0], pole[1]) < 1 - margin
                               : pole[0] < -margin * fastest)) {
            return false;
        }
    }
    return true;
}

/* A - s I, or A - (1 + s) I. */
static nnl_matrix shifted_dynamics(const nnl_linear *system, double s, nnl_arena *arena) {
    return nnl_matrix_sum(system->a, -(system->discrete ? 1 + s : s),
                          nnl_matrix_identity(system->a.rows, arena), arena);
}

nnl_matrix nnl_linear_gain_at(const nnl_linear *system, double s, nnl_arena *arena) {
    const nnl_matrix states =
        nnl_matrix_solve(shifted_dynamics(system, s, arena), system->b, arena);
    return nnl_matrix_sum(system->d, -1, nnl_matrix_product(system->c, states, arena), arena);
}

nnl_matrix nnl_linear_equilibria(const nnl_linear *system, nnl_arena *arena) {
    const size_t n = system->a.rows;
    const size_t p = system->c.rows;
    const nnl_matrix joint = nnl_matrix_new(n + p, n + system->b.columns, arena);
    nnl_matrix_place(joint, 0, 0, shifted_dynamics(system, 0, arena));
    nnl_matrix_place(joint, 0, n, system->b);
    nnl_matrix_place(joint, n, 0, system->c);
    nnl_matrix_place(joint, n, n, system->d);
    const nnl_matrix wanted = nnl_matrix_new(n + p, p, arena);
    nnl_matrix_place(wanted, n, 0, nnl_matrix_identity(p, arena));
    return nnl_matrix_fit(joint, wanted, n, arena);
}

nnl_filter nnl_filter_from_transfer(const nnl_transfer *transfer, double sample_time,
                                    nnl_arena *arena) {
    const nnl_linear system = nnl_linear_from_transfer(transfer, arena);
    const nnl_linear sampled = nnl_linear_sampled(&system, sample_time, arena);
    const double gain = nnl_linear_gain_at(&system, 0, arena).values[0];
    const nnl_matrix rest = nnl_matrix_solve(shifted_dynamics(&system, 0, arena), system.b, arena);
    return (nnl_filter){
        .order = system.a.rows,
        .a = sampled.a.values,
        .b = sampled.b.values,
        .c = sampled.c.values,
        .d = sampled.d.values[0],
        .gain = gain,
        .rest = nnl_matrix_scaled(-1 / gain, rest, arena).values,
    };
}
