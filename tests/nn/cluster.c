#include "nn/cluster/cluster.h"
#include "tests/nn/fit_support.h"

static const double middles[3][2] = {{-4, 0}, {3, 5}, {4, -5}};

/* Three squares of side 1. */
static nnl_dataset blobs(void) {
    const nnl_dataset data = test_samples_of(300, 2, 0, nullptr, 1).data;
    for (size_t row = 0; row < data.rows; row++) {
        for (size_t i = 0; i < 2; i++) {
            data.inputs[i][row] = middles[row % 3][i] + data.inputs[i][row] / 2;
        }
    }
    return data;
}

static nnl_matrix cluster(nnl_cluster_method method, const nnl_dataset *data, size_t count,
                          bool finds_count) {
    return method(&(nnl_clustering){data, count, finds_count, NAN, NAN, &(nnl_rng){1}},
                  test_arena());
}

static void check_finds_blobs(nnl_matrix centres, size_t which) {
    cr_assert_eq(centres.rows, 3, "method %zu found %zu", which, centres.rows);
    for (size_t blob = 0; blob < 3; blob++) {
        double least = INFINITY;
        for (size_t j = 0; j < 3; j++) {
            const double *centre = nnl_row(centres, j);
            least = fmin(least, hypot(centre[0] - middles[blob][0], centre[1] - middles[blob][1]));
        }
        cr_assert_lt(least, 0.2, "method %zu", which); /* the mountain's grid has cells of 0.17 */
    }
}

static const nnl_cluster_method methods[] = {nnl_cluster_fuzzy_minmax,  nnl_cluster_subtractive,
                                             nnl_cluster_mountain,      nnl_cluster_kmeans,
                                             nnl_cluster_online_kmeans, nnl_cluster_fuzzy_cmeans};

Test(cluster, each_method_finds_three_blobs) {
    const nnl_dataset data = blobs();
    for (size_t i = 0; i < NNL_COUNT(methods); i++) {
        check_finds_blobs(cluster(methods[i], &data, 3, false), i);
    }
}

Test(cluster, some_methods_find_the_count) {
    const nnl_dataset data = blobs();
    for (size_t i = 0; i < 3; i++) {
        check_finds_blobs(cluster(methods[i], &data, 50, true), i);
    }
}

/* With f = 2, a membership is 1 / d^2 over its sum. */
Test(cluster, fuzzy_centres_are_the_means_of_their_memberships) {
    const nnl_dataset data = test_samples_of(200, 1, 0, nullptr, 1).data;
    const double *centres = cluster(nnl_cluster_fuzzy_cmeans, &data, 2, false).values;
    double mass = 0;
    double moment = 0;
    for (size_t row = 0; row < data.rows; row++) {
        const double x = data.inputs[0][row];
        const double membership = 1 / (1 + pow((x - centres[0]) / (x - centres[1]), 2));
        mass += membership * membership;
        moment += membership * membership * x;
    }
    cr_assert_float_eq(centres[0], moment / mass, 1e-6);
}

Test(cluster, no_centre_is_repeated) {
    const nnl_dataset data = test_samples(20, 2, 0).data;
    for (size_t row = 0; row < data.rows; row++) {
        data.inputs[0][row] = (double)(row % 4);
    }
    cr_assert_eq(cluster(nnl_cluster_rows, &data, 9, false).rows, 4);
    for (size_t i = 0; i < NNL_COUNT(methods); i++) {
        cr_assert(methods[i] == nnl_cluster_mountain ||
                      cluster(methods[i], &data, 9, false).rows == 4,
                  "method %zu", i);
    }
}
