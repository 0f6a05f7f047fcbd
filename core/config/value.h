/* Reading one setting as a number, a list or a value for each signal. `what` names the setting in
 * messages. Wherever a number goes, a constant expression such as 2*pi/5 will do. */
#ifndef NNL_CORE_CONFIG_VALUE_H
#define NNL_CORE_CONFIG_VALUE_H

#include "core/config/node.h"
#include "core/math/matrix.h"
#include <float.h>
#include <math.h>

typedef struct {
    double low, high; /* both allowed */
} nnl_range;

/* clang-format off */
#define NNL_BETWEEN(low, high) {low, high}
/* clang-format on */
#define NNL_ANY NNL_BETWEEN(-DBL_MAX, DBL_MAX)
#define NNL_POSITIVE NNL_BETWEEN(DBL_MIN, DBL_MAX)
#define NNL_NONNEGATIVE NNL_BETWEEN(0, DBL_MAX)
#define NNL_ANY_OR_INFINITE NNL_BETWEEN(-INFINITY, INFINITY)
#define NNL_POSITIVE_OR_INFINITE NNL_BETWEEN(DBL_MIN, INFINITY)

#define NNL_NO_RANGE ((nnl_range){INFINITY, -INFINITY})

static inline nnl_range nnl_range_around(nnl_range a, nnl_range b) {
    return (nnl_range){fmin(a.low, b.low), fmax(a.high, b.high)};
}

/* Widened to hold the value, unless that is NaN. */
static inline nnl_range nnl_range_with(nnl_range range, double value) {
    return nnl_range_around(range, (nnl_range){value, value});
}

static inline nnl_range nnl_range_of(const double *values, size_t count) {
    nnl_range range = {INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        range = nnl_range_with(range, values[i]);
    }
    return range;
}

/* The value so far along, by equal ratios or by equal differences. */
static inline double nnl_range_at(nnl_range range, double share, bool has_equal_ratios) {
    return has_equal_ratios ? range.low * pow(range.high / range.low, share)
                            : range.low + share * (range.high - range.low);
}

typedef struct {
    size_t count;
    double *values;
} nnl_vector;

/* "above 0", "from 1 to 5" and so on. */
const char *nnl_range_text(nnl_range range, nnl_arena *arena);

nnl_status nnl_read_real(const nnl_node *node, const char *what, nnl_range range, double *value,
                         nnl_arena *arena, nnl_error *err);
nnl_status nnl_read_whole(const nnl_node *node, const char *what, nnl_range range, size_t *value,
                          nnl_arena *arena, nnl_error *err);
nnl_status nnl_read_flag(const nnl_node *node, const char *what, bool *value, nnl_error *err);
nnl_status nnl_read_text(const nnl_node *node, const char *what, const char **text, nnl_error *err);

/* Refuses an item of a list of numbers that is not one number or expression. */
nnl_status nnl_check_list_item(const nnl_node *item, const char *what, nnl_error *err);

/* A list of numbers, or one number. */
nnl_status nnl_read_vector(const nnl_node *node, const char *what, nnl_range range,
                           nnl_vector *vector, nnl_arena *arena, nnl_error *err);

/* A list of rows. A flat list is one row. */
nnl_status nnl_read_matrix(const nnl_node *node, const char *what, nnl_matrix *matrix,
                           nnl_arena *arena, nnl_error *err);

/* [low, high], with low below high. Either may be infinite. */
nnl_status nnl_read_interval(const nnl_node *node, const char *what, nnl_range *interval,
                             nnl_arena *arena, nnl_error *err);

/* A list of some of `names`, each at most once, as their indices. nullptr is an empty list. */
nnl_status nnl_read_selection(const nnl_node *node, const char *what, nnl_names names,
                              size_t **indices, size_t *count, nnl_arena *arena, nnl_error *err);

/* Gives each of `names` its node, or nullptr: from one value for all, a map by name, or a list in
 * their order. A map with a `type` or a `den` is one value. */
nnl_status nnl_read_each(const nnl_node *node, const char *what, nnl_names names,
                         const nnl_node ***each, nnl_arena *arena, nnl_error *err);

/* The same for numbers. Values that the setting leaves out keep what they hold. */
nnl_status nnl_read_each_real(const nnl_node *node, const char *what, nnl_names names,
                              nnl_range range, double *values, nnl_arena *arena, nnl_error *err);

#endif
