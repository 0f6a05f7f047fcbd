#include "controllers/nn_str/arx.h"

#include <gsl/gsl_sf_gamma.h>

enum { MATCHED_POINTS = 24 };

static nnl_matrix term(nnl_matrix terms, size_t index, size_t width, nnl_arena *arena) {
    return nnl_matrix_block(terms, 0, index * width, terms.rows, width, arena);
}

static void add_term(nnl_matrix terms, size_t index, double factor, nnl_matrix added) {
    for (size_t i = 0; i < added.rows; i++) {
        for (size_t j = 0; j < added.columns; j++) {
            nnl_row(terms, i)[index * added.columns + j] += factor * nnl_row(added, i)[j];
        }
    }
}

/* Whether known x = wanted, to within rounding of each row's own terms. */
static bool is_exact(nnl_matrix known, nnl_matrix x, nnl_matrix wanted) {
    for (size_t i = 0; i < wanted.rows * wanted.columns; i++) {
        const size_t row = i / wanted.columns;
        double left = wanted.values[i];
        double size = fabs(left);
        for (size_t k = 0; k < known.columns; k++) {
            const double part = nnl_row(known, row)[k] * nnl_row(x, k)[i % wanted.columns];
            left -= part;
            size += fabs(part) + 1e-6 * fabs(nnl_row(known, row)[k]);
        }
        if (!(fabs(left) <= 1e-7 * size)) {
            return false;
        }
    }
    return true;
}

/* The A of the lowest order n with C M^n = sum_k X_k C M^k, where M = A - shift I. A shift of 1
 * keeps those rows apart under fast sampling. */
static nnl_matrix output_terms(const nnl_linear *sampled, double shift, nnl_arena *arena) {
    const size_t n = sampled->a.rows;
    const size_t p = sampled->c.rows;
    const nnl_matrix step = nnl_matrix_transpose(
        nnl_matrix_sum(sampled->a, -shift, nnl_matrix_identity(n, arena), arena), arena);
    const nnl_matrix powers = nnl_matrix_new(n, (n + 1) * p, arena);
    nnl_matrix power = nnl_matrix_transpose(sampled->c, arena);
    nnl_matrix x = nnl_matrix_new(p, p, arena);
    size_t order = n == 0;
    for (bool found = false; !found && order < n;) {
        nnl_matrix_place(powers, 0, order++ * p, power);
        power = nnl_matrix_product(step, power, arena);
        const nnl_matrix known = nnl_matrix_block(powers, 0, 0, n, order * p, arena);
        x = nnl_matrix_fit(known, power, 0, arena);
        found = is_exact(known, x, power);
    }
    x = nnl_matrix_transpose(x, arena);
    const nnl_matrix a = nnl_matrix_new(p, order * p, arena);
    for (size_t k = 0; k <= order; k++) {
        const nnl_matrix factor = k < order
                                      ? term(x, k, p, arena)
                                      : nnl_matrix_scaled(-1, nnl_matrix_identity(p, arena), arena);
        for (size_t j = 0; j <= k && j < order; j++) {
            const double binomial = gsl_sf_choose((unsigned)k, (unsigned)j);
            add_term(a, order - 1 - j, binomial * pow(-shift, (double)(k - j)), factor);
        }
    }
    return a;
}

/* From the pulse response H: B_l = H_l - sum_k A_k H_(l-k). */
static nnl_matrix input_terms(const nnl_linear *sampled, nnl_matrix a, nnl_arena *arena) {
    const size_t p = a.rows;
    const size_t m = sampled->b.columns;
    const size_t order = a.columns / p;
    const nnl_matrix b = nnl_matrix_new(p, (order + 1) * m, arena);
    nnl_matrix state = sampled->b;
    for (size_t l = 0; l <= order; l++) {
        const nnl_matrix pulse =
            nnl_matrix_sum(nnl_matrix_product(sampled->c, state, arena), l == 0, sampled->d, arena);
        add_term(b, l, 1, pulse);
        for (size_t k = 1; l + k <= order; k++) {
            add_term(b, l + k, -1, nnl_matrix_product(term(a, k - 1, p, arena), pulse, arena));
        }
        state = nnl_matrix_product(sampled->a, state, arena);
    }
    return b;
}

/* Whether any element of a term is more than rounding, beside that element of the other terms. */
static bool matters(nnl_matrix terms, size_t index, size_t width, double least) {
    for (size_t i = 0; i < terms.rows * width; i++) {
        const double *row = nnl_row(terms, i / width) + i % width;
        double largest = least;
        for (size_t j = 0; j < terms.columns; j += width) {
            largest = fmax(largest, fabs(row[j]));
        }
        if (fabs(row[index * width]) > 1e-6 * largest) {
            return true;
        }
    }
    return false;
}

static nnl_matrix delayed(nnl_matrix b, size_t m, const double *delays, nnl_arena *arena) {
    double longest = 0;
    for (size_t j = 0; j < m; j++) {
        longest = fmax(longest, delays[j]);
    }
    const nnl_matrix late = nnl_matrix_new(b.rows, b.columns + ((size_t)longest + 1) * m, arena);
    for (size_t i = 0; i < b.rows; i++) {
        for (size_t j = 0, input = 0; j < b.columns; j++, input = input + 1 < m ? input + 1 : 0) {
            const double whole = floor(delays[input]);
            const double fraction = delays[input] - whole;
            double *to = nnl_row(late, i) + j + (size_t)whole * m;
            to[0] += (1 - fraction) * nnl_row(b, i)[j];
            to[m] += fraction * nnl_row(b, i)[j];
        }
    }
    return late;
}

/* Zeroes what is only rounding beside the largest of its row. */
static nnl_matrix cleaned(nnl_matrix terms) {
    for (size_t i = 0; i < terms.rows; i++) {
        double *row = nnl_row(terms, i);
        const double largest = nnl_matrix_size((nnl_matrix){1, terms.columns, row});
        for (size_t j = 0; j < terms.columns; j++) {
            row[j] = fabs(row[j]) > 1e-13 * largest ? row[j] : 0;
        }
    }
    return terms;
}

nnl_arx nnl_arx_from_linear(const nnl_linear *system, double sample_time, const double *delays,
                            nnl_arena *arena) {
    const nnl_linear sampled = nnl_linear_sampled(system, sample_time, arena);
    const size_t p = sampled.c.rows;
    const size_t m = sampled.b.columns;
    const nnl_matrix a = output_terms(&sampled, !system->discrete, arena);
    const nnl_matrix b = delayed(cleaned(input_terms(&sampled, a, arena)), m, delays, arena);
    size_t na = a.columns / p;
    size_t first = 0;
    size_t end = b.columns / m;
    while (na > 1 && !matters(a, na - 1, p, 1)) {
        na--;
    }
    while (end > 0 && !matters(b, end - 1, m, 0)) {
        end--;
    }
    while (first < end && !matters(b, first, m, 0)) {
        first++;
    }
    return (nnl_arx){
        .orders = {na, end - first, first + 1},
        .a = nnl_matrix_block(a, 0, 0, p, na * p, arena),
        .b = nnl_matrix_block(b, 0, first * m, p, (end - first) * m, arena),
    };
}

/* The transfer matrix at a real z. */
static nnl_matrix gain_at(const nnl_arx *model, double z, nnl_arena *arena) {
    const size_t p = model->a.rows;
    const size_t m = model->b.columns / model->orders.nb;
    const nnl_matrix den = nnl_matrix_identity(p, arena);
    const nnl_matrix num = nnl_matrix_new(p, m, arena);
    for (size_t k = 0; k < model->orders.na; k++) {
        add_term(den, 0, -pow(z, -(double)(k + 1)), term(model->a, k, p, arena));
    }
    for (size_t l = 0; l < model->orders.nb; l++) {
        add_term(num, 0, pow(z, -(double)(model->orders.nk + l)), term(model->b, l, m, arena));
    }
    return nnl_matrix_solve(den, num, arena);
}

/* Least squares on the equation's error, for inputs that grow as z^k. */
static nnl_matrix matched_terms(const nnl_arx *exact, nnl_arx_orders orders, double samples,
                                nnl_arena *arena) {
    const size_t p = exact->a.rows;
    const size_t m = exact->b.columns / exact->orders.nb;
    const nnl_matrix known =
        nnl_matrix_new(MATCHED_POINTS * m, orders.na * p + orders.nb * m, arena);
    const nnl_matrix wanted = nnl_matrix_new(MATCHED_POINTS * m, p, arena);
    for (size_t i = 0; i < MATCHED_POINTS; i++) {
        const double z = 1 + 0.03 * pow(1.2, (double)i) / samples;
        const nnl_matrix y = nnl_matrix_transpose(gain_at(exact, z, arena), arena);
        nnl_matrix_place(wanted, i * m, 0, y);
        for (size_t k = 0; k < orders.na; k++) {
            nnl_matrix_place(known, i * m, k * p,
                             nnl_matrix_scaled(pow(z, -(double)(k + 1)), y, arena));
        }
        for (size_t j = 0; j < orders.nb * m; j++) {
            const size_t age = orders.nk + j / m;
            nnl_row(known, i * m + j % m)[orders.na * p + j] = pow(z, -(double)age);
        }
    }
    return nnl_matrix_transpose(nnl_matrix_fit(known, wanted, 0, arena), arena);
}

nnl_arx nnl_arx_with_orders(const nnl_arx *exact, nnl_arx_orders orders, double samples,
                            nnl_arena *arena) {
    const nnl_arx_orders own = exact->orders;
    const size_t p = exact->a.rows;
    const size_t m = exact->b.columns / own.nb;
    if (orders.na >= own.na && orders.nk <= own.nk && orders.nk + orders.nb >= own.nk + own.nb) {
        const nnl_arx padded = {orders, nnl_matrix_new(p, orders.na * p, arena),
                                nnl_matrix_new(p, orders.nb * m, arena)};
        nnl_matrix_place(padded.a, 0, 0, exact->a);
        nnl_matrix_place(padded.b, 0, (own.nk - orders.nk) * m, exact->b);
        return padded;
    }
    const nnl_matrix terms = matched_terms(exact, orders, samples, arena);
    return (nnl_arx){orders, nnl_matrix_block(terms, 0, 0, p, orders.na * p, arena),
                     nnl_matrix_block(terms, 0, orders.na * p, p, orders.nb * m, arena)};
}
