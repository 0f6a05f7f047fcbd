/* Sinusoids: sine, chirp and multisine. */
#include "sim/signals/signal.h"

/* offset + amplitude * sum_i sin(2 pi (f_i + sweep t / 2) t + phase_i), where t starts again from 0
 * with each piece. */
typedef struct {
    double offset, amplitude, sweep, piece_length;
    size_t count;
    const double *frequencies, *phases;
} wave;

static void enter(const void *settings, nnl_cursor *cursor, double t) {
    const wave *self = settings;
    (void)t;
    cursor->level = cursor->until; /* the piece's start */
    cursor->until = (double)(cursor->piece + 1) * self->piece_length;
}

static double value(const void *settings, const nnl_cursor *cursor, double t, double t_switch) {
    const wave *self = settings;
    (void)t_switch;
    t -= cursor->level;
    double sum = 0;
    for (size_t i = 0; i < self->count; i++) {
        sum += sin(2 * NNL_PI * (self->frequencies[i] + self->sweep * t / 2) * t + self->phases[i]);
    }
    return self->offset + self->amplitude * sum;
}

static void add_wave(const nnl_signal_task *task, wave self) {
    const double crest = 2; /* of Schroeder's phases, over the RMS value */
    const double count = (double)self.count;
    const double peak = fabs(self.amplitude) * nnl_min(count, crest * sqrt(count / 2));
    self.offset = nnl_signal_or_centre(task, self.offset);
    const nnl_signal_part part = {
        .enter = enter,
        .value = value,
        .settings = NNL_COPY(task->arena, wave, &self, 1),
        .range = {self.offset - peak, self.offset + peak},
    };
    nnl_signal_add(task->signal, part, task->arena);
}

typedef struct {
    double amplitude, period, frequency, phase, offset;
} sine;

static const nnl_param sine_params[] = {
    NNL_REAL(sine, amplitude, 1, NNL_ANY, "", "Its peak, from the offset"),
    NNL_REAL(sine, period, NNL_AUTO, NNL_POSITIVE, "time", "Give this or the frequency"),
    NNL_REAL(sine, frequency, NNL_AUTO, NNL_POSITIVE, "1/time", "Cycles in a unit of time"),
    NNL_REAL(sine, phase, 0, NNL_ANY, "rad", "At t = 0"),
    NNL_REAL(sine, offset, NNL_AUTO, NNL_ANY, "", "Its centre" NNL_CENTRE_HELP),
    {0},
};

static nnl_status build_sine(void *settings, const nnl_signal_task *task, nnl_error *err) {
    sine *self = settings;
    NNL_TRY(nnl_signal_period(task, &self->period, self->frequency, err));
    self->frequency = 1 / self->period;
    add_wave(task,
             (wave){self->offset, self->amplitude, 0, INFINITY, 1, &self->frequency, &self->phase});
    return NNL_OK;
}

const nnl_signal_type nnl_signal_sine = {
    {"sine", "A sinusoid", sine_params, sizeof(sine)},
    build_sine,
};

typedef struct {
    double amplitude, from, to, duration, offset;
} chirp;

static const nnl_param chirp_params[] = {
    NNL_REAL(chirp, amplitude, 1, NNL_ANY, "", "Its peak, from the offset"),
    NNL_REAL(chirp, from, 0, NNL_NONNEGATIVE, "1/time", "The first frequency, in cycles"),
    NNL_REAL(chirp, to, NNL_AUTO, NNL_NONNEGATIVE, "1/time",
             "The last; default: a tenth of the sample rate"),
    NNL_REAL(chirp, duration, NNL_AUTO, NNL_POSITIVE, "time",
             "Of one sweep, which then repeats; default: the run's"),
    NNL_REAL(chirp, offset, NNL_AUTO, NNL_ANY, "", "Its centre" NNL_CENTRE_HELP),
    {0},
};

static nnl_status build_chirp(void *settings, const nnl_signal_task *task, nnl_error *err) {
    static const double no_phase = 0;
    const chirp *self = settings;
    const nnl_clock *clock = task->use.clock;
    const bool repeats = !isnan(self->duration);
    const double duration = repeats ? self->duration : nnl_clock_end(clock);
    const double to = isnan(self->to) ? 0.1 / clock->period : self->to;
    add_wave(task, (wave){self->offset, self->amplitude, (to - self->from) / duration,
                          repeats ? duration : INFINITY, 1, &self->from, &no_phase});
    return nnl_signal_check_length(task, "duration", duration, err);
}

const nnl_signal_type nnl_signal_chirp = {
    {"chirp", "A sinusoid whose frequency rises in a straight line", chirp_params, sizeof(chirp)},
    build_chirp,
};

typedef struct {
    double amplitude, from, to, offset;
    size_t count;
    nnl_vector frequencies;
} multisine;

static const nnl_param multisine_params[] = {
    NNL_REAL(multisine, amplitude, 1, NNL_ANY, "", "That of one sine with the same RMS value"),
    NNL_VECTOR(multisine, frequencies, NNL_AUTO, NNL_POSITIVE,
               "In cycles; default: 'count' of them, evenly from 'from' to 'to'"),
    NNL_REAL(multisine, from, NNL_AUTO, NNL_POSITIVE, "1/time", "Default: to / count"),
    NNL_REAL(multisine, to, NNL_AUTO, NNL_POSITIVE, "1/time",
             "Default: a tenth of the sample rate"),
    NNL_WHOLE(multisine, count, 10, 2, 10000, "How many sines"),
    NNL_REAL(multisine, offset, NNL_AUTO, NNL_ANY, "", "Its centre" NNL_CENTRE_HELP),
    {0},
};

static nnl_status build_multisine(void *settings, const nnl_signal_task *task, nnl_error *err) {
    const multisine *self = settings;
    (void)err;
    const size_t count = self->frequencies.count > 0 ? self->frequencies.count : self->count;
    const double to = isnan(self->to) ? 0.1 / task->use.clock->period : self->to;
    const double from = isnan(self->from) ? to / (double)count : self->from;
    double *frequencies = NNL_NEW(task->arena, double, count);
    double *phases = NNL_NEW(task->arena, double, count);
    for (size_t i = 0; i < count; i++) {
        frequencies[i] = self->frequencies.count > 0
                             ? self->frequencies.values[i]
                             : from + (to - from) * (double)i / (double)(count - 1);
        phases[i] = -NNL_PI * (double)(i * (i + 1)) / (double)count; /* Schroeder's: low peaks */
    }
    add_wave(task, (wave){self->offset, self->amplitude / sqrt((double)count), 0, INFINITY, count,
                          frequencies, phases});
    return NNL_OK;
}

const nnl_signal_type nnl_signal_multisine = {
    {"multisine", "A sum of equal sines, phased to keep its peaks low", multisine_params,
     sizeof(multisine)},
    build_multisine,
};
