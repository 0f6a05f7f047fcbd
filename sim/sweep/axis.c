#include "sim/sweep/axis.h"

#include "core/text.h"
#include <gsl/gsl_cdf.h>

static constexpr double LEAST_MASS = 1e-6; /* of a normal distribution, within its range */

typedef struct {
    double from, to;
    size_t count;
    int spacing;
} range_keys;

static const char *const spacings[] = {"linear", "log", nullptr};

const nnl_param nnl_sweep_range_params[] = {
    NNL_REAL(range_keys, from, NNL_REQUIRED, NNL_ANY, "", "The first value"),
    NNL_REAL(range_keys, to, NNL_REQUIRED, NNL_ANY, "", "The last value"),
    NNL_WHOLE(range_keys, count, 11, 1, NNL_MOST_RUNS, "How many values"),
    NNL_CHOICE(range_keys, spacing, spacings, "Equal differences, or equal ratios"),
    {0},
};

static nnl_status read_range(const nnl_node *node, nnl_axis *axis, nnl_arena *arena,
                             nnl_error *err) {
    range_keys range;
    NNL_TRY(nnl_params_read(node, "a grid range", nnl_sweep_range_params, &range, arena, err));
    if (range.spacing != 0 && !(range.from * range.to > 0)) {
        return NNL_FAIL(err, node->at, "log spacing needs 'from' and 'to' of one sign, and not 0");
    }
    axis->has_equal_ratios = range.spacing != 0;
    axis->count = range.count;
    axis->numbers = NNL_NEW(arena, double, range.count);
    axis->numbers[range.count - 1] = range.to;
    axis->numbers[0] = range.from;
    for (size_t i = 1; i + 1 < range.count; i++) {
        const double share = (double)i / (double)(range.count - 1);
        const double value = range.spacing != 0 ? range.from * pow(range.to / range.from, share)
                                                : range.from * (1 - share) + range.to * share;
        /* To 15 digits, so that a value is 0.3 or 3 where it was meant to be. */
        char text[NNL_NUMBER_SIZE];
        const bool is_zero = range.spacing == 0 && fabs(value) < 1e-14 * fabs(range.from);
        nnl_print(text, sizeof text, "%.15g", is_zero ? 0 : value);
        nnl_is_number(text, &axis->numbers[i]);
    }
    return NNL_OK;
}

nnl_status nnl_axis_read_values(const nnl_node *node, nnl_axis *axis, nnl_arena *arena,
                                nnl_error *err) {
    if (node->kind == NNL_MAP) {
        return read_range(node, axis, arena, err);
    }
    if (node->kind == NNL_EMPTY || nnl_node_length(node) == 0) {
        return NNL_FAIL(err, node->at, "%s needs a list of values, or {from, to, count}",
                        axis->path);
    }
    axis->listed = node;
    axis->count = nnl_node_length(node);
    axis->numbers = NNL_NEW(arena, double, axis->count);
    for (size_t i = 0; i < axis->count; i++) {
        const nnl_node *item = nnl_node_item(node, i);
        if (item->kind != NNL_SCALAR || !nnl_is_number(item->text, &axis->numbers[i])) {
            axis->numbers[i] = NAN;
        }
    }
    return NNL_OK;
}

typedef struct {
    const nnl_node *uniform, *log_uniform, *choice;
    nnl_vector normal;
    double min, max;
} draw_keys;

const nnl_param nnl_sweep_draw_params[] = {
    NNL_NODE(draw_keys, uniform, 0, "[low, high]"),
    NNL_NODE(draw_keys, log_uniform, 0, "[low, high], with equal ratios equally likely"),
    NNL_VECTOR(draw_keys, normal, 0, NNL_ANY, "[mean, deviation]"),
    NNL_NODE(draw_keys, choice, 0, "A list of values, each as likely; they need not be numbers"),
    NNL_REAL(draw_keys, min, -INFINITY, NNL_ANY_OR_INFINITE, "",
             "Cuts a normal distribution off below"),
    NNL_REAL(draw_keys, max, INFINITY, NNL_ANY_OR_INFINITE, "", "And above"),
    {0},
};

static nnl_range normal_shares(const nnl_axis *axis) {
    return (nnl_range){gsl_cdf_gaussian_P(fmax(axis->range.low - axis->mean, -40 * axis->deviation),
                                          axis->deviation),
                       gsl_cdf_gaussian_P(fmin(axis->range.high - axis->mean, 40 * axis->deviation),
                                          axis->deviation)};
}

static nnl_status check_mass(const nnl_axis *axis, nnl_arena *arena, nnl_error *err) {
    const nnl_range shares = normal_shares(axis);
    return shares.high - shares.low > LEAST_MASS
               ? NNL_OK
               : NNL_FAIL(err, axis->at,
                          "%s must be %s, where this distribution hardly ever falls; move its mean",
                          axis->path, nnl_range_text(axis->range, arena));
}

static nnl_status read_normal(const draw_keys *keys, nnl_axis *axis, nnl_arena *arena,
                              nnl_error *err) {
    if (keys->normal.count != 2 || !(keys->normal.values[1] > 0)) {
        return NNL_FAIL(err, axis->at, "normal takes [mean, deviation], with a deviation above 0");
    }
    axis->source = NNL_NORMAL;
    axis->mean = keys->normal.values[0];
    axis->deviation = keys->normal.values[1];
    axis->range = (nnl_range){keys->min, keys->max};
    return check_mass(axis, arena, err);
}

nnl_status nnl_axis_read_draw(const nnl_node *node, size_t seed, nnl_axis *axis, nnl_arena *arena,
                              nnl_error *err) {
    draw_keys keys = {};
    NNL_TRY(node->kind == NNL_MAP
                ? nnl_params_read(node, "random draw", nnl_sweep_draw_params, &keys, arena, err)
                : NNL_OK);
    const bool is_normal = keys.normal.count > 0;
    if (!!keys.uniform + !!keys.log_uniform + !!keys.choice + is_normal != 1 ||
        (!is_normal && node->count > 1)) {
        return NNL_FAIL(
            err, node->at,
            "%s takes one of {uniform: [low, high]}, {log_uniform: [low, high]}, {choice: [...]} "
            "and {normal: [mean, deviation]}; only the last has min and max",
            axis->path);
    }
    axis->rng = nnl_rng_branch_by_text(nnl_rng_branch((nnl_rng){seed}, UINT64_MAX), axis->path);
    if (is_normal) {
        return read_normal(&keys, axis, arena, err);
    }
    if (keys.choice) {
        axis->source = NNL_CHOICE_OF;
        return nnl_axis_read_values(keys.choice, axis, arena, err);
    }
    axis->source = NNL_UNIFORM;
    axis->has_equal_ratios = keys.log_uniform != nullptr;
    NNL_TRY(nnl_read_interval(keys.uniform ? keys.uniform : keys.log_uniform, axis->path,
                              &axis->range, arena, err));
    if (!isfinite(axis->range.high - axis->range.low) ||
        (keys.log_uniform && !(axis->range.low * axis->range.high > 0))) {
        return NNL_FAIL(err, node->at, "%s needs finite ends%s", axis->path,
                        keys.uniform ? "" : " of one sign, and not 0");
    }
    return NNL_OK;
}

nnl_status nnl_axis_confine(nnl_axis *axis, const char *name, nnl_range range, nnl_arena *arena,
                            nnl_error *err) {
    if (axis->source == NNL_NORMAL) {
        axis->range =
            (nnl_range){fmax(axis->range.low, range.low), fmin(axis->range.high, range.high)};
        return check_mass(axis, arena, err);
    }
    double ends[] = {axis->range.low, axis->range.high};
    double *numbers = axis->count > 0 ? axis->numbers : ends;
    for (size_t i = 0; i < (axis->count > 0 ? axis->count : NNL_COUNT(ends)); i++) {
        if (!(numbers[i] >= range.low && numbers[i] <= range.high)) {
            NNL_TRY(nnl_read_real(axis->listed ? nnl_node_item(axis->listed, i)
                                               : nnl_node_number(numbers[i], axis->at, arena),
                                  name, range, &numbers[i], arena, err));
        }
    }
    return NNL_OK;
}

/* Strictly between 0 and 1. */
static double share_of(const nnl_axis *axis, size_t run) {
    nnl_rng rng = nnl_rng_branch(axis->rng, run);
    return nnl_rng_uniform(&rng, 0x1p-50, 1 - 0x1p-50);
}

size_t nnl_axis_index(const nnl_axis *axis, size_t run) {
    return axis->source == NNL_GRID ? run / axis->stride % axis->count
                                    : (size_t)(share_of(axis, run) * (double)axis->count);
}

double nnl_axis_number(const nnl_axis *axis, size_t run) {
    if (axis->count > 0) {
        return axis->numbers[nnl_axis_index(axis, run)];
    }
    const double share = share_of(axis, run);
    const nnl_range range = axis->range;
    if (axis->source == NNL_NORMAL) {
        const nnl_range shares = normal_shares(axis);
        return nnl_clamp(axis->mean +
                             gsl_cdf_gaussian_Pinv(shares.low + share * (shares.high - shares.low),
                                                   axis->deviation),
                         range.low, range.high);
    }
    return nnl_range_at(range, share, axis->has_equal_ratios);
}

const nnl_node *nnl_axis_value(const nnl_axis *axis, size_t run, nnl_arena *arena) {
    return axis->listed ? nnl_node_item(axis->listed, nnl_axis_index(axis, run))
                        : nnl_node_number(nnl_axis_number(axis, run), axis->at, arena);
}
