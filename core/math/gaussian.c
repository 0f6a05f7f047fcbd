#include "core/math/gaussian.h"

#include <gsl/gsl_randist.h>

static unsigned long next_word(void *rng) {
    return nnl_rng_next(rng) >> 32U;
}

static double next_fraction(void *rng) {
    return nnl_rng_uniform(rng, 0, 1);
}

static const gsl_rng_type splitmix = {
    .name = "splitmix64",
    .max = UINT32_MAX,
    .size = sizeof(nnl_rng),
    .get = next_word,
    .get_double = next_fraction,
};

double nnl_rng_gaussian(nnl_rng *rng, double deviation) {
    const gsl_rng generator = {.type = &splitmix, .state = rng};
    return gsl_ran_gaussian_ziggurat(&generator, deviation);
}
