/* Random signals: prbs, aprbs and noise. Each run draws its own from the seed. */
#include "core/math/gaussian.h"
#include "sim/signals/signal.h"

static nnl_status add_random(const nnl_signal_task *task, nnl_signal_part part, double *hold,
                             nnl_error *err) {
    *hold = isnan(*hold) ? task->use.clock->period : *hold;
    part.is_random = true;
    nnl_signal_add(task->signal, part, task->arena);
    return nnl_signal_check_length(task, "hold", *hold, err);
}

typedef struct {
    double amplitude, hold, offset;
    size_t order;
} prbs;

static const nnl_param prbs_params[] = {
    NNL_REAL(prbs, amplitude, 1, NNL_ANY, "", "Above or below the offset"),
    NNL_REAL(prbs, hold, NNL_AUTO, NNL_POSITIVE, "time", "Of each bit; default: the sample time"),
    NNL_WHOLE(prbs, order, 10, 2, 16, "It repeats after 2^order - 1 bits"),
    NNL_REAL(prbs, offset, NNL_AUTO, NNL_ANY, "", "Its centre" NNL_CENTRE_HELP),
    {0},
};

/* A Galois shift register, which takes the generator's place once that has drawn its start. */
static void enter_prbs(const void *settings, nnl_cursor *cursor, double t) {
    static const uint64_t taps[] = {[2] = 0x3, 0x6,   0xC,   0x14,   0x30,   0x60,   0xB8,  0x110,
                                    0x240,     0x500, 0xE08, 0x1C80, 0x3802, 0x6000, 0xD008};
    const prbs *self = settings;
    (void)t;
    const uint64_t bits = cursor->piece > 0
                              ? cursor->rng.state
                              : 1 + nnl_rng_next(&cursor->rng) % ((1U << self->order) - 1);
    cursor->rng.state = (bits >> 1U) ^ (bits & 1U ? taps[self->order] : 0);
    cursor->level = self->offset + (bits & 1U ? self->amplitude : -self->amplitude);
    cursor->until = (double)(cursor->piece + 1) * self->hold;
}

static nnl_status build_prbs(void *settings, const nnl_signal_task *task, nnl_error *err) {
    prbs *self = settings;
    self->offset = nnl_signal_or_centre(task, self->offset);
    const nnl_range range = {self->offset - fabs(self->amplitude),
                             self->offset + fabs(self->amplitude)};
    return add_random(task, (nnl_signal_part){enter_prbs, .settings = self, .range = range},
                      &self->hold, err);
}

const nnl_signal_type nnl_signal_prbs = {
    {"prbs", "A pseudo-random binary sequence of maximal length", prbs_params, sizeof(prbs)},
    build_prbs,
};

typedef struct {
    double min, max;
    nnl_vector hold;
    double shortest, longest;
} aprbs;

static const nnl_param aprbs_params[] = {
    NNL_REAL(aprbs, min, NNL_AUTO, NNL_ANY, "", "The lowest level; default: 1 below the centre"),
    NNL_REAL(aprbs, max, NNL_AUTO, NNL_ANY, "", "The highest; default: 1 above the centre"),
    NNL_VECTOR(aprbs, hold, NNL_AUTO, NNL_POSITIVE,
               "How long each lasts: a time, or [shortest, longest]; default: 5 to 50 samples"),
    {0},
};

static void enter_aprbs(const void *settings, nnl_cursor *cursor, double t) {
    const aprbs *self = settings;
    (void)t;
    cursor->level = nnl_rng_uniform(&cursor->rng, self->min, self->max);
    cursor->until =
        self->shortest == self->longest
            ? (double)(cursor->piece + 1) * self->shortest
            : cursor->until + nnl_rng_uniform(&cursor->rng, self->shortest, self->longest);
}

static nnl_status build_aprbs(void *settings, const nnl_signal_task *task, nnl_error *err) {
    aprbs *self = settings;
    const double period = task->use.clock->period;
    const nnl_vector hold = self->hold;
    self->min = isnan(self->min) ? task->use.centre - 1 : self->min;
    self->max = isnan(self->max) ? task->use.centre + 1 : self->max;
    self->shortest = hold.count > 0 ? hold.values[0] : 5 * period;
    self->longest = hold.count > 0 ? hold.values[hold.count - 1] : 50 * period;
    if (self->min > self->max || hold.count > 2 || self->shortest > self->longest) {
        return NNL_FAIL(err, task->node->at,
                        "aprbs needs min (%g) below max (%g), and hold as a time or [shortest, "
                        "longest]",
                        self->min, self->max);
    }
    const nnl_range range = {self->min, self->max};
    return add_random(task, (nnl_signal_part){enter_aprbs, .settings = self, .range = range},
                      &self->shortest, err);
}

const nnl_signal_type nnl_signal_aprbs = {
    {"aprbs", "Steps of random height and length", aprbs_params, sizeof(aprbs)},
    build_aprbs,
};

typedef struct {
    double deviation, time_constant, hold, offset;
    double memory;
} noise;

static const nnl_param noise_params[] = {
    NNL_REAL(noise, deviation, 1, NNL_NONNEGATIVE, "", "Its standard deviation"),
    NNL_REAL(noise, time_constant, 0, NNL_NONNEGATIVE, "time",
             "Over which its correlation falls to 1/e; 0 is white"),
    NNL_REAL(noise, hold, NNL_AUTO, NNL_POSITIVE, "time", "Of each draw; default: the sample time"),
    NNL_REAL(noise, offset, NNL_AUTO, NNL_ANY, "", "Its mean" NNL_CENTRE_HELP),
    {0},
};

/* x = a x + sqrt(1 - a^2) w keeps the variance of w, from the first draw on. */
static void enter_noise(const void *settings, nnl_cursor *cursor, double t) {
    const noise *self = settings;
    const double a = cursor->piece > 0 ? self->memory : 0;
    (void)t;
    cursor->level = self->offset + a * (cursor->level - self->offset) +
                    sqrt(1 - a * a) * nnl_rng_gaussian(&cursor->rng, self->deviation);
    cursor->until = (double)(cursor->piece + 1) * self->hold;
}

static nnl_status build_noise(void *settings, const nnl_signal_task *task, nnl_error *err) {
    noise *self = settings;
    self->offset = nnl_signal_or_centre(task, self->offset);
    const nnl_range range = {self->offset - 3 * self->deviation,
                             self->offset + 3 * self->deviation};
    NNL_TRY(add_random(task, (nnl_signal_part){enter_noise, .settings = self, .range = range},
                       &self->hold, err));
    self->memory = self->time_constant > 0 ? exp(-self->hold / self->time_constant) : 0;
    return NNL_OK;
}

const nnl_signal_type nnl_signal_noise = {
    {"noise", "Gaussian noise, white or coloured", noise_params, sizeof(noise)},
    build_noise,
};
