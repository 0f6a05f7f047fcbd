#include "core/math/statistics.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

static constexpr double CONFIDENCE = 0.95;

enum { MOST_EXACT_TOSSES = 1000 }; /* GSL's binomial series is for modest counts */

static const nnl_estimate unknown = {NAN, {NAN, NAN}};

double nnl_quantile(double *values, size_t count, double share) {
    if (count == 0) {
        return NAN;
    }
    const double place = share * (double)(count - 1);
    const size_t rank = (size_t)place;
    const double below = gsl_stats_select(values, 1, count, rank);
    return place == (double)rank
               ? below
               : below + (place - (double)rank) *
                             (gsl_stats_select(values, 1, count, rank + 1) - below);
}

nnl_estimate nnl_estimate_share(size_t hits, size_t count) {
    if (count == 0) {
        return unknown;
    }
    const double z = gsl_cdf_ugaussian_Qinv((1 - CONFIDENCE) / 2);
    const double n = (double)count;
    const double share = (double)hits / n;
    const double centre = ((double)hits + z * z / 2) / (n + z * z);
    const double reach = z * sqrt(n * share * (1 - share) + z * z / 4) / (n + z * z);
    return (nnl_estimate){share,
                          {hits == 0 ? 0 : centre - reach, hits == count ? 1 : centre + reach}};
}

nnl_estimate nnl_estimate_mean(const double *values, size_t count) {
    if (count < 2) {
        return count == 0 ? unknown : (nnl_estimate){values[0], unknown.interval};
    }
    const double mean = gsl_stats_mean(values, 1, count);
    const double reach = gsl_cdf_tdist_Qinv((1 - CONFIDENCE) / 2, (double)(count - 1)) *
                         gsl_stats_sd_m(values, 1, count, mean) / sqrt((double)count);
    return (nnl_estimate){mean, {mean - reach, mean + reach}};
}

/* The chance of at most so many heads. */
static double fair_coin(size_t heads, size_t tosses) {
    return tosses <= MOST_EXACT_TOSSES
               ? gsl_cdf_binomial_P((unsigned)heads, 0.5, (unsigned)tosses)
               : gsl_cdf_gaussian_P((double)heads + 0.5 - (double)tosses / 2,
                                    sqrt((double)tosses) / 2);
}

nnl_estimate nnl_estimate_median(double *values, size_t count) {
    nnl_estimate median = {nnl_quantile(values, count, 0.5), unknown.interval};
    for (size_t rank = count / 2; rank-- > 0;) {
        if (2 * fair_coin(rank, count) <= 1 - CONFIDENCE) {
            median.interval.low = gsl_stats_select(values, 1, count, rank);
            median.interval.high = gsl_stats_select(values, 1, count, count - 1 - rank);
            break;
        }
    }
    return median;
}

double nnl_sign_test(size_t wins, size_t losses) {
    return wins == losses ? 1
                          : fmin(2 * fair_coin(wins < losses ? wins : losses, wins + losses), 1);
}
