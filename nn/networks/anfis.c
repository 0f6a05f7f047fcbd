/* ANFIS (Jang 1993): a Sugeno fuzzy system as a network. Its layout, outputs and slopes. */
#include "nn/networks/anfis.h"

#include "nn/networks/rbf/regression.h"
#include <string.h>

enum { ROWS = NNL_BLOCK_ROWS, MOST_TERMS = 2000 };

typedef nnl_anfis_settings settings;

static const char *const shapes[] = {"bell", "gaussian", nullptr};

static const nnl_param params[] = {
    NNL_VECTOR(settings, memberships, NNL_AUTO, NNL_BETWEEN(1, MOST_TERMS),
               "For all inputs or for each, with a rule for each combination; default 3 or 2"),
    NNL_WHOLE(settings, hidden, NNL_AUTO, 1, MOST_TERMS,
              "In place of that grid, so many rules on clusters of the rows"),
    NNL_CHOICE(settings, shape, shapes, "Of the memberships"),
    NNL_REAL(settings, step, 0.02, NNL_POSITIVE, "",
             "The first length of the memberships' gradient step, which then adapts"),
    NNL_REAL(settings, ridge, NNL_AUTO, NNL_BETWEEN(0, 1e6), "",
             "Adds this times the squared consequents to the loss; default: cross-validated"),
    {0},
};

/* Until the data settles the size, there is one rule. */
static double memberships_of(const settings *given, size_t input) {
    const nnl_vector each = given->memberships;
    return each.count > 0 ? each.values[each.count > 1 ? input : 0]
                          : fmax(1, (double)given->hidden);
}

static nnl_status count_rules(const nnl_network *net, size_t *n_rules, nnl_error *err) {
    const settings *given = net->settings;
    if (given->memberships.count > 0 && given->hidden > 0) {
        return NNL_FAIL(err, net->at,
                        "memberships makes a grid of rules, and hidden scatters them; give one");
    }
    if (given->memberships.count > 1 && given->memberships.count != net->n_inputs) {
        return NNL_FAIL(err, net->at,
                        "memberships takes one number, or one for each of the %zu inputs",
                        net->n_inputs);
    }
    double rules = 1;
    for (size_t i = 0; i < net->n_inputs; i++) {
        const double count = memberships_of(given, i);
        if (count != floor(count)) {
            return NNL_FAIL(err, net->at, "memberships takes whole numbers, not %g", count);
        }
        rules = given->hidden > 0 ? count : rules * count;
    }
    const size_t most = MOST_TERMS / (net->n_inputs + 1);
    if (rules > (double)most) {
        return NNL_FAIL(err, net->at,
                        "that makes %g rules, and the limit for %zu inputs is %zu; use fewer "
                        "memberships, or a few scattered rules, as in hidden: 10",
                        rules, net->n_inputs, most);
    }
    *n_rules = (size_t)rules;
    return NNL_OK;
}

static nnl_status create(nnl_network *net, nnl_arena *arena, nnl_error *err) {
    const settings *given = net->settings;
    const size_t n = net->n_inputs;
    size_t n_rules = 0;
    NNL_TRY(count_rules(net, &n_rules, err));
    size_t *firsts = NNL_NEW(arena, size_t, n + 1);
    size_t *premises = NNL_NEW(arena, size_t, n_rules *n);
    for (size_t i = 0, stride = 1; i < n; i++) {
        const size_t count = (size_t)memberships_of(given, i);
        for (size_t rule = 0; rule < n_rules; rule++) {
            premises[rule * n + i] = firsts[i] + rule / stride % count;
        }
        firsts[i + 1] = firsts[i] + count;
        stride *= given->hidden > 0 ? 1 : count;
    }
    const nnl_fuzzy fuzzy = {n,      net->n_outputs, n_rules, (nnl_fuzzy_shape)given->shape,
                             firsts, premises};
    net->shape = NNL_COPY(arena, nnl_fuzzy, &fuzzy, 1);
    net->n_weights = nnl_fuzzy_membership(&fuzzy, firsts[n]);
    net->work_size = (nnl_fuzzy_terms(&fuzzy) + firsts[n]) * ROWS;
    return NNL_OK;
}

/* `factor` times the slopes of a membership's logarithm, which is `grade`. */
static void grade_slopes(nnl_fuzzy_shape shape, const double *own, double x, double grade,
                         double factor, double *slopes) {
    const double width = own[NNL_FUZZY_WIDTH];
    const double z = (x - own[NNL_FUZZY_CENTRE]) / width;
    double in_z = -z;
    if (shape == NNL_FUZZY_BELL) {
        const double square = z * z + 1e-30;
        const double in_log = expm1(grade); /* the slope in ln |z|^(2b) */
        in_z = in_log * own[NNL_FUZZY_STEEPNESS] * 2 * z / square;
        slopes[NNL_FUZZY_STEEPNESS] = factor * in_log * log(square);
    }
    slopes[NNL_FUZZY_CENTRE] = -factor * in_z / width;
    slopes[NNL_FUZZY_WIDTH] = -factor * in_z * z / width;
}

/* The slope of y in the logarithm of a rule's strength is its share times (its consequent - y). */
static void differentiate(const nnl_network *net, const double *weights, const double *x, double *y,
                          double *jacobian, double *work) {
    const nnl_fuzzy *fuzzy = net->shape;
    const size_t n = net->n_inputs;
    const double *grades = work + fuzzy->n_rules;
    double *in_grades = work + fuzzy->n_rules + fuzzy->firsts[n];
    nnl_fuzzy_forward(fuzzy, weights, x, work, y);
    memset(jacobian, 0, net->n_outputs * net->n_trained * sizeof *jacobian);
    for (size_t output = 0; output < net->n_outputs; output++, jacobian += net->n_trained) {
        memset(in_grades, 0, fuzzy->firsts[n] * sizeof *in_grades);
        for (size_t rule = 0; rule < fuzzy->n_rules; rule++) {
            double *own = jacobian + (output * fuzzy->n_rules + rule) * (n + 1);
            const double pull =
                work[rule] * (nnl_fuzzy_consequent(fuzzy, weights, output, rule, x) - y[output]);
            for (size_t i = 0; i < n; i++) {
                own[i] = work[rule] * x[i];
                in_grades[fuzzy->premises[rule * n + i]] += pull;
            }
            own[n] = work[rule];
        }
        for (size_t i = 0; i < n; i++) {
            for (size_t k = fuzzy->firsts[i]; k < fuzzy->firsts[i + 1]; k++) {
                const size_t at = nnl_fuzzy_membership(fuzzy, k);
                grade_slopes(fuzzy->shape, weights + at, x[i], grades[k], in_grades[k],
                             jacobian + at);
            }
        }
    }
}

NNL_CLONED void nnl_anfis_terms(const nnl_network *net, const double *weights, nnl_rows rows,
                                double *terms, double *work) {
    const nnl_fuzzy *fuzzy = net->shape;
    const size_t n = net->n_inputs;
    const size_t stride = (n + 1) * ROWS; /* a rule's last term is its share */
    const double *end = terms + fuzzy->n_rules * stride;
    for (size_t i = 0; i < n; i++) {
        for (size_t k = fuzzy->firsts[i]; k < fuzzy->firsts[i + 1]; k++) {
            memcpy(work + k * ROWS, rows.data->inputs[i] + rows.first, rows.count * sizeof *work);
            nnl_fuzzy_grade(fuzzy->shape, weights + nnl_fuzzy_membership(fuzzy, k), 0, rows.count,
                            work + k * ROWS);
        }
    }
    double strongest[ROWS] = {0};
    double total[ROWS] = {0};
    const size_t *premise = fuzzy->premises;
    for (double *rule = terms; rule < end; rule += stride) {
        double *share = memset(rule + n * ROWS, 0, ROWS * sizeof *rule);
        for (size_t i = 0; i < n; i++) {
            const double *grades = work + *premise++ * ROWS;
            NNL_SIMD
            for (size_t row = 0; row < rows.count; row++) {
                share[row] += grades[row];
            }
        }
        const double handicap = rule == terms ? -INFINITY : 0; /* the first has no rival yet */
        NNL_SIMD
        for (size_t row = 0; row < rows.count; row++) {
            strongest[row] = nnl_max(strongest[row] + handicap, share[row]);
        }
    }
    for (double *rule = terms; rule < end; rule += stride) {
        double *share = rule + n * ROWS;
        NNL_SIMD
        for (size_t row = 0; row < rows.count; row++) {
            share[row] = exp(nnl_max(-80, share[row] - strongest[row]));
            total[row] += share[row];
        }
    }
    for (double *rule = terms; rule < end; rule += stride) {
        double *share = rule + n * ROWS;
        NNL_SIMD
        for (size_t row = 0; row < rows.count; row++) {
            share[row] /= total[row];
        }
        for (size_t i = 0; i < n; i++) {
            const double *x = rows.data->inputs[i] + rows.first;
            NNL_SIMD
            for (size_t row = 0; row < rows.count; row++) {
                rule[i * ROWS + row] = share[row] * x[row];
            }
        }
    }
}

static void evaluate_block(const nnl_network *net, const double *weights, nnl_rows rows, double *y,
                           double *work) {
    const size_t n_terms = nnl_fuzzy_terms(net->shape);
    nnl_anfis_terms(net, weights, rows, work, work + n_terms * ROWS);
    nnl_regression_predict(n_terms, net->n_outputs, weights, work, rows.count, y);
}

static nnl_centres centres(const nnl_network *net, nnl_arena *arena) {
    const nnl_fuzzy *fuzzy = net->shape;
    const nnl_matrix points = nnl_matrix_new(fuzzy->n_rules, net->n_inputs, arena);
    for (size_t i = 0; i < points.rows * points.columns; i++) {
        points.values[i] = net->weights[nnl_fuzzy_membership(fuzzy, fuzzy->premises[i])];
    }
    return (nnl_centres){.points = points};
}

const nnl_network_type nnl_network_anfis = {
    .info = {"anfis", "Fuzzy rules with linear consequents, by hybrid learning", params,
             sizeof(settings)},
    .create = create,
    .start = nnl_anfis_start,
    .learn = nnl_anfis_learn,
    .evaluate = nnl_fuzzy_forward,
    .differentiate = differentiate,
    .evaluate_block = evaluate_block,
    .centres = centres,
};
