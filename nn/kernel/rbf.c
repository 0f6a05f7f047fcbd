#include "nn/kernel/rbf.h"

size_t nnl_rbf_units(const nnl_rbf_grid *grid) {
    size_t units = 1;
    for (size_t i = 0; i < grid->n_inputs; i++) {
        units *= grid->axes[i].count;
    }
    return units;
}

size_t nnl_rbf_work_size(const nnl_rbf_grid *grid) {
    size_t size = 0;
    for (size_t i = 0; i < grid->n_inputs; i++) {
        size += grid->axes[i].count;
    }
    return size;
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
