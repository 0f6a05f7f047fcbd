#include "nn/kernel/rbf.h"

#include "nn/kernel/padding.h"

size_t nnl_rbf_units(const nnl_rbf_grid *grid) {
    size_t units = 1;
    for (size_t i = 0; i < grid->n_inputs; i++) {
        units *= grid->axes[i].count;
    }
    return units;
}

static nnl_real widths_from_centre(const nnl_rbf_axis *axis, size_t centre, nnl_real x) {
    return (x - axis->first - (nnl_real)centre * axis->spacing) / axis->width;
}

void nnl_rbf_activate(const nnl_rbf_grid *grid, const nnl_real *x, nnl_real *work, nnl_real *phi) {
    size_t units = 1;
    phi[0] = 1;
    for (size_t i = 0; i < grid->n_inputs; i++) {
        const size_t count = grid->axes[i].count;
        for (size_t j = 0; j < count; j++) {
            const nnl_real distance = widths_from_centre(&grid->axes[i], j, x[i]);
            work[j] = exp(-distance * distance / 2);
        }
        for (size_t unit = units; unit-- > 0;) {
            const nnl_real so_far = phi[unit];
            for (size_t j = 0; j < count; j++) {
                phi[unit * count + j] = so_far * work[j];
            }
        }
        units *= count;
    }
}

NNL_CLONED void nnl_rbf_shares(size_t count, nnl_real x, nnl_real *shares) {
    const nnl_real place = (nnl_clamp(x, -1, 1) + 1) / 2 * (nnl_real)(count - 1);
    nnl_real total = 0;
    for (size_t j = 0; j < count; j++) {
        shares[j] = exp(-(place - (nnl_real)j) * (place - (nnl_real)j) / 2);
        total += shares[j];
    }
    for (size_t j = 0; j < count; j++) {
        shares[j] /= total;
    }
}

nnl_real nnl_rbf_slope(const nnl_rbf_grid *grid, const nnl_real *x, const nnl_real *phi,
                       const nnl_real *weights, size_t input) {
    const nnl_rbf_axis *axis = &grid->axes[input];
    const nnl_rbf_grid later_axes = {grid->n_inputs - input - 1, axis + 1};
    const size_t stride = nnl_rbf_units(&later_axes);
    const size_t units = nnl_rbf_units(grid);
    nnl_real slope = 0;
    for (size_t unit = 0; unit < units; unit++) {
        slope -= weights[unit] * phi[unit] *
                 widths_from_centre(axis, unit / stride % axis->count, x[input]);
    }
    return slope / axis->width;
}

nnl_rbf_table nnl_rbf_table_of(nnl_rbf_grid grid) {
    const size_t last = grid.axes[grid.n_inputs - 1].count;
    return (nnl_rbf_table){grid, nnl_rbf_units(&grid) / last, nnl_padded(last)};
}

/* The columns' factors, the rows', and room for one more axis. */
size_t nnl_rbf_factors_size(const nnl_rbf_table *table) {
    return table->columns + 2 * nnl_padded(table->rows);
}

/* Along an axis, each Gaussian is its neighbour times a ratio, and each ratio the last one times a
 * constant. So from the nearest unit outwards, four exponentials give them all. */
enum { HEIGHT, UPWARDS, DOWNWARDS, DECAY, N_SEEDS, AXES_AT_ONCE = NNL_VECTOR_LENGTH / N_SEEDS };

#define FAINTEST 1e-18 /* below this a unit is silent, and no product underflows */

/* Returns the nearest unit. */
static inline size_t find_exponents(const nnl_rbf_axis *axis, nnl_real x, nnl_real *exponents) {
    const nnl_real sharpness = -1 / (2 * axis->width * axis->width);
    const nnl_real spacing = axis->spacing;
    const nnl_real place = (x - axis->first) * (1 / spacing) + 0.5;
    const int nearest = place >= 1 ? (int)nnl_min(place, (nnl_real)((int)axis->count - 1)) : 0;
    const nnl_real distance = x - axis->first - nearest * spacing;
    exponents[HEIGHT] = sharpness * distance * distance;
    exponents[UPWARDS] = sharpness * spacing * (spacing - 2 * distance);
    exponents[DOWNWARDS] = sharpness * spacing * (spacing + 2 * distance);
    exponents[DECAY] = 2 * sharpness * spacing * spacing;
    return (size_t)nearest;
}

static inline void spread(const nnl_real *seeds, int side, size_t count, nnl_real *factors) {
    nnl_real height = seeds[HEIGHT];
    nnl_real ratio = seeds[side];
    for (size_t j = 0; j < count; j++) {
        const int is_heard = height > FAINTEST;
        height = is_heard ? height * ratio : 0;
        ratio = is_heard ? ratio * seeds[DECAY] : 0;
        factors += side == UPWARDS ? 1 : -1;
        *factors = height;
    }
}

NNL_CLONED void nnl_rbf_factorise(const nnl_rbf_table *table, const nnl_real *x,
                                  nnl_real *factors) {
    const nnl_rbf_axis *axes = table->grid.axes;
    const size_t last = table->grid.n_inputs - 1;
    nnl_real *rows = factors + table->columns;
    nnl_real *spare = rows + nnl_padded(table->rows);
    nnl_real seeds[NNL_VECTOR_LENGTH] = {0};
    size_t nearest[AXES_AT_ONCE] = {0};
    nnl_real *padded_end = rows - NNL_VECTOR_LENGTH;
    NNL_INDEPENDENT
    for (size_t j = 0; j < NNL_VECTOR_LENGTH; j++) {
        padded_end[j] = 0;
    }
    rows[0] = 1;
    for (size_t i = 0; i <= last; i++) {
        if (i % AXES_AT_ONCE == 0) {
            for (size_t k = 0; k < AXES_AT_ONCE && i + k <= last; k++) {
                nearest[k] = find_exponents(&axes[i + k], x[i + k], seeds + k * N_SEEDS);
            }
            NNL_SIMD
            for (int j = 0; j < NNL_VECTOR_LENGTH; j++) {
                seeds[j] = exp(nnl_clamp(seeds[j], -100, 0));
            }
        }
        const nnl_real *own = seeds + i % AXES_AT_ONCE * N_SEEDS;
        const size_t centre = nearest[i % AXES_AT_ONCE];
        nnl_real *middle = (i == last ? factors : i == 0 ? rows : spare) + centre;
        *middle = own[HEIGHT];
        spread(own, UPWARDS, axes[i].count - 1 - centre, middle);
        spread(own, DOWNWARDS, centre, middle);
        if (i > 0 && i < last) {
            const nnl_rbf_grid so_far = {i, axes};
            const size_t count = axes[i].count;
            for (size_t row = nnl_rbf_units(&so_far) * count; row-- > 0;) {
                rows[row] = rows[row / count] * spare[row % count];
            }
        }
    }
}

nnl_real nnl_rbf_energy(const nnl_rbf_table *table, const nnl_real *factors) {
    const nnl_real *rows = factors + table->columns;
    return nnl_dot(table->columns, factors, factors) * nnl_dot(table->rows, rows, rows);
}

NNL_CLONED nnl_real nnl_rbf_read_and_learn(const nnl_rbf_table *table,
                                           const nnl_real *restrict factors,
                                           nnl_real *restrict weights, nnl_real keep,
                                           nnl_real step) {
    const size_t n_rows = table->rows;
    const size_t n_columns = table->columns;
    const nnl_real *rows = factors + n_columns;
    nnl_real totals[NNL_VECTOR_LENGTH] = {0};
    for (size_t first = 0; first < n_columns; first += NNL_VECTOR_LENGTH) {
        const nnl_real *columns = factors + first;
        nnl_real sums[NNL_VECTOR_LENGTH] = {0};
        for (size_t row = 0; row < n_rows; row++, weights += NNL_VECTOR_LENGTH) {
            NNL_INDEPENDENT
            for (size_t j = 0; j < NNL_VECTOR_LENGTH; j++) {
                sums[j] += weights[j] * rows[row];
                weights[j] = keep * weights[j] + step * columns[j] * rows[row];
            }
        }
        NNL_INDEPENDENT
        for (size_t j = 0; j < NNL_VECTOR_LENGTH; j++) {
            totals[j] += sums[j] * columns[j];
        }
    }
    return ((totals[0] + totals[1]) + (totals[2] + totals[3])) +
           ((totals[4] + totals[5]) + (totals[6] + totals[7]));
}
