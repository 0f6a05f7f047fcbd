/* Ways to place a few points among a dataset's inputs, whose rows must be in random order.
 *
 * Each gives a row for each centre, and at least one. There are fewer than `count` where the data
 * has too few distinct rows. */
#ifndef NNL_NN_CLUSTER_CLUSTER_H
#define NNL_NN_CLUSTER_CLUSTER_H

#include "core/math/matrix.h"
#include "core/step/random.h"
#include "nn/data/dataset.h"

enum { NNL_MOST_MOUNTAIN_INPUTS = 7 };

typedef struct {
    const nnl_dataset *data;
    size_t count;
    bool finds_count; /* where the method can; `count` is then the limit */
    double radius;    /* of a cluster, as a share of the widest input's range; NaN for a default */
    double fuzziness; /* above 1; NaN for a default */
    nnl_rng *rng;
} nnl_clustering;

typedef nnl_matrix (*nnl_cluster_method)(const nnl_clustering *job, nnl_arena *arena);

/* The first distinct rows. */
nnl_matrix nnl_cluster_rows(const nnl_clustering *job, nnl_arena *arena);

nnl_matrix nnl_cluster_kmeans(const nnl_clustering *job, nnl_arena *arena);
nnl_matrix nnl_cluster_online_kmeans(const nnl_clustering *job, nnl_arena *arena);
nnl_matrix nnl_cluster_fuzzy_cmeans(const nnl_clustering *job, nnl_arena *arena);

/* These can find their own count. */
nnl_matrix nnl_cluster_fuzzy_minmax(const nnl_clustering *job, nnl_arena *arena);
nnl_matrix nnl_cluster_subtractive(const nnl_clustering *job, nnl_arena *arena);
nnl_matrix nnl_cluster_mountain(const nnl_clustering *job, nnl_arena *arena);

/* The first 4096 rows, or 8 for each centre if that is more: those that the methods look at. */
nnl_dataset nnl_cluster_sample(const nnl_dataset *data, size_t count, nnl_arena *arena);

/* From `point` to each row. */
void nnl_squared_distances(const nnl_dataset *data, const double *point, double *squares);

/* Each row's nearest centre. `work` holds two numbers for each row; its second half is left with
 * the squared distances to those centres. */
void nnl_cluster_assign(const nnl_dataset *data, nnl_matrix centres, size_t *owners, double *work);

/* Two rows: each input's least and greatest value. */
nnl_matrix nnl_cluster_bounds(const nnl_dataset *data, nnl_arena *arena);

/* The job's radius in the inputs' units. */
double nnl_cluster_radius(const nnl_clustering *job, nnl_matrix bounds);

#endif
