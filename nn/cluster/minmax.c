/* Fuzzy min-max clustering (Simpson 1993). Boxes grow to take in rows, up to a mean side of
 * the radius, and shrink where they overlap. The centres are the boxes' middles. */
#include "nn/cluster/cluster.h"

#include <gsl/gsl_sort_double.h>

static constexpr double FIRST_SIDE = 1e-3; /* of the widest input's range */
static constexpr double SIDE_GROWTH = 1.1;

typedef struct {
    nnl_matrix lows, highs;
    double *members;
    size_t count;
} boxes;

/* Of the boxes that may grow to hold x, the one that it lies least outside; or `count`. */
static size_t best_box(const boxes *self, const double *x, double side) {
    const size_t n = self->lows.columns;
    size_t best = self->count;
    double least = INFINITY;
    for (size_t j = 0; j < self->count; j++) {
        const double *low = nnl_row(self->lows, j);
        const double *high = nnl_row(self->highs, j);
        double outside = 0;
        double sides = 0;
        for (size_t i = 0; i < n; i++) {
            const double grown = nnl_max(high[i], x[i]) - nnl_min(low[i], x[i]);
            outside += grown - (high[i] - low[i]);
            sides += grown;
        }
        if (sides <= side * (double)n && outside < least) {
            best = j;
            least = outside;
        }
    }
    return best;
}

/* Boxes that overlap are parted along the axis where that takes least. */
static void part(const boxes *self, size_t a, size_t b) {
    double *upper = nullptr;
    double *lower = nullptr;
    double least = INFINITY;
    for (size_t i = 0; i < 2 * self->lows.columns && least > 0; i++) {
        double *high = nnl_row(self->highs, i % 2 ? a : b) + i / 2;
        double *low = nnl_row(self->lows, i % 2 ? b : a) + i / 2;
        if (*high - *low < least) {
            least = *high - *low;
            upper = high;
            lower = low;
        }
    }
    if (upper && least > 0) {
        const double bottom = self->lows.values[upper - self->highs.values];
        const double top = self->highs.values[lower - self->lows.values];
        *upper = *lower = nnl_clamp((*upper + *lower) / 2, bottom, top);
    }
}

/* One pass, which ends early when a row finds no room. */
static void cover(boxes *self, const nnl_dataset *data, double side, double *x) {
    self->count = 0;
    for (size_t row = 0; row < data->rows; row++) {
        nnl_dataset_input_row(data, row, x);
        const size_t own = best_box(self, x, side);
        const bool is_new = own == self->count;
        if (own == self->lows.rows) {
            return;
        }
        double *low = nnl_row(self->lows, own);
        double *high = nnl_row(self->highs, own);
        bool grows = false;
        for (size_t i = 0; i < data->n_inputs; i++) {
            grows |= x[i] < low[i] || x[i] > high[i];
            low[i] = is_new ? x[i] : nnl_min(low[i], x[i]);
            high[i] = is_new ? x[i] : nnl_max(high[i], x[i]);
        }
        self->members[own] = is_new ? 1 : self->members[own] + 1;
        self->count += is_new;
        for (size_t other = 0; grows && other < self->count; other++) {
            if (other != own) {
                part(self, own, other);
            }
        }
    }
}

/* With the smallest side that needs no more than `count` boxes or, if it needs fewer, the one
 * before. Bisection would go astray, because large boxes that span two clusters can raise the
 * count. */
static void cover_with_count(boxes *self, const nnl_dataset *data, size_t count, double side,
                             double *x) {
    double earlier = 0;
    for (cover(self, data, side, x); self->count > count; cover(self, data, side, x)) {
        earlier = side;
        side *= SIDE_GROWTH;
    }
    if (self->count < count) {
        cover(self, data, earlier, x);
    }
}

/* Of too many boxes, the fullest are kept. */
nnl_matrix nnl_cluster_fuzzy_minmax(const nnl_clustering *job, nnl_arena *arena) {
    const nnl_dataset data =
        nnl_cluster_sample(job->data, job->finds_count ? 0 : job->count, arena);
    const nnl_matrix bounds = nnl_cluster_bounds(&data, arena);
    const size_t n = data.n_inputs;
    const size_t room = 2 * job->count;
    boxes self = {nnl_matrix_new(room, n, arena), nnl_matrix_new(room, n, arena),
                  NNL_NEW(arena, double, room), 0};
    double *x = NNL_NEW(arena, double, n);
    if (job->finds_count) {
        cover(&self, &data, nnl_cluster_radius(job, bounds), x);
    } else {
        const nnl_clustering finest = {.count = 1, .radius = FIRST_SIDE};
        cover_with_count(&self, &data, job->count, nnl_cluster_radius(&finest, bounds), x);
    }
    const nnl_matrix centres =
        nnl_matrix_new(self.count < job->count ? self.count : job->count, n, arena);
    size_t *fullest = NNL_NEW(arena, size_t, centres.rows);
    gsl_sort_largest_index(fullest, centres.rows, self.members, 1, self.count);
    for (size_t j = 0; j < centres.rows; j++) {
        for (size_t i = 0; i < n; i++) {
            nnl_row(centres, j)[i] =
                (nnl_row(self.lows, fullest[j])[i] + nnl_row(self.highs, fullest[j])[i]) / 2;
        }
    }
    return centres;
}
