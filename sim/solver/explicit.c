#include "sim/solver/explicit.h"

#include "sim/solver/runge_kutta.h"

enum { LEAST_PATIENCE = 32, MOST_PATIENCE = 2048 };

typedef struct {
    nnl_explicit *self;
    const double *from, *span;
    double *x;
} stretch;

nnl_explicit *nnl_explicit_new(nnl_dynamics dynamics, const nnl_accuracy *accuracy,
                               nnl_probe *probe, nnl_arena *arena) {
    nnl_explicit *self = NNL_NEW(arena, nnl_explicit, 1);
    self->steps = nnl_lockstep_new(&nnl_step_dormand_prince, dynamics, arena);
    self->accuracy = accuracy;
    self->probe = probe;
    self->trial = NNL_NEW(arena, double, accuracy->n * accuracy->width);
    return self;
}

void nnl_explicit_reset(nnl_explicit *self) {
    self->needs_care = false;
    for (size_t lane = 0; lane < NNL_LANES; lane++) {
        self->wished[lane] = INFINITY;
        self->patience[lane] = LEAST_PATIENCE;
        self->waited[lane] = 0;
        self->is_stiff[lane] = false;
    }
}

/* Takes a trial step in every lane that is moving, and finds each lane's worst error ratio. */
NNL_INLINE void attempt(size_t width, const stretch *job) {
    nnl_explicit *self = job->self;
    const nnl_accuracy accuracy = *self->accuracy;
    const double *x = job->x;
    const double *error = self->steps->error;
    double *trial = self->trial;
    NNL_EACH_LANE (lane, width) {
        const double left = job->span[lane] - self->elapsed[lane];
        const double wished = nnl_max(self->wished[lane], NNL_SHORTEST_STEP * job->span[lane]);
        self->h[lane] = self->moving[lane] * (1.1 * wished >= left ? left : wished);
        self->t[lane] = job->from[lane] + self->elapsed[lane];
        self->ratio[lane] = 0;
    }
    nnl_lanes_copy(width, accuracy.n, x, trial);
    nnl_lockstep_apply(self->steps, self->t, self->h, trial);
    for (size_t row = 0; row < accuracy.n * width; row += width) {
        NNL_EACH_LANE (lane, width) {
            const size_t i = row + lane;
            self->ratio[lane] =
                nnl_max(self->ratio[lane],
                        nnl_accuracy_ratio(&accuracy, i, trial[i] - x[i], error[i], self->h[lane]));
        }
    }
}

static bool is_shortest(const stretch *job, size_t lane) {
    return job->self->h[lane] <= 1.1 * NNL_SHORTEST_STEP * job->span[lane];
}

/* Decides which steps to take. False if all lanes arrive with them. */
NNL_INLINE bool judge(size_t width, const stretch *job) {
    nnl_explicit *self = job->self;
    NNL_EACH_LANE (lane, width) {
        const double most = is_shortest(job, lane) ? DBL_MAX : 1;
        const double arrives = self->h[lane] == job->span[lane] - self->elapsed[lane] ? 1.0 : 0.0;
        self->taken[lane] = self->ratio[lane] <= most ? self->moving[lane] : 0;
        self->unfinished[lane] = self->moving[lane] - self->taken[lane] * arrives;
    }
    return nnl_lanes_any(width, self->unfinished);
}

NNL_INLINE void take(size_t width, const stretch *job) {
    const nnl_explicit *self = job->self;
    const nnl_accuracy accuracy = *self->accuracy;
    const double *trial = self->trial;
    double *x = job->x;
    for (size_t row = 0; row < accuracy.n * width; row += width) {
        NNL_EACH_LANE (lane, width) {
            const size_t i = row + lane;
            const double before = x[i];
            const double after = trial[i];
            x[i] = self->taken[lane] != 0 ? after : before;
            accuracy.scale[i] = nnl_max(accuracy.scale[i], nnl_accuracy_size(&accuracy, i, x[i]));
        }
    }
}

/* The error goes with h^5. A step that was cut short to arrive says nothing against a longer one.
 */
NNL_INLINE void resize(size_t width, const stretch *job, bool is_first) {
    nnl_explicit *self = job->self;
    const double arrival_counts = is_first ? 0 : 1; /* as when its neighbours arrive at once too */
    NNL_EACH_LANE (lane, width) {
        const double ratio = nnl_clamp(self->ratio[lane], 1e-4, 1e4);
        const double next = self->h[lane] * 0.85 * exp(-0.2 * log(ratio));
        const double on_arrival = nnl_max(self->wished[lane], arrival_counts * next);
        self->wished[lane] = self->unfinished[lane] != 0 ? next : on_arrival;
        self->elapsed[lane] += self->taken[lane] * self->h[lane];
        self->moving[lane] = self->unfinished[lane];
    }
}

/* Short steps may be due to rounding in the rates, or to a fast mode that has long died away. */
static void diagnose(const stretch *job, size_t lane) {
    nnl_explicit *self = job->self;
    const nnl_accuracy *accuracy = self->accuracy;
    nnl_probe *probe = self->probe;
    nnl_probe_select(probe, lane, job->x);
    nnl_probe_linearise(probe, self->t[lane], probe->x);
    for (size_t i = 0; i < accuracy->n; i++) {
        accuracy->rounding[i * accuracy->width + lane] = nnl_probe_rounding(probe, probe->x, i);
    }
    const double rate = nnl_probe_fastest_rate(probe);
    self->is_stiff[lane] = nnl_is_stiff(rate, job->span[lane]) && rate * self->h[lane] > 1;
    self->waited[lane] = 0;
    self->patience[lane] *= self->patience[lane] < MOST_PATIENCE ? 2 : 1;
}

static void supervise(const stretch *job, size_t lane, size_t number) {
    nnl_explicit *self = job->self;
    const size_t width = self->accuracy->width;
    const nnl_attempt last = {
        .lane = lane,
        .stride = width,
        .before = job->x + lane,
        .after = self->trial + lane,
        .error = self->steps->error + lane,
        .t = self->t[lane],
        .h = self->h[lane],
        .number = number,
        .is_shortest = is_shortest(job, lane),
    };
    if (++self->waited[lane] >= self->patience[lane] || last.is_shortest) {
        diagnose(job, lane);
    }
    const bool is_routine = !last.is_shortest && number <= NNL_ROUTINE_STEPS;
    if (self->is_stiff[lane] ||
        !(is_routine || nnl_accuracy_allows_going_on(self->accuracy, &last))) {
        self->taken[lane] = self->unfinished[lane] = 0;
        self->needs_care = true;
    }
}

NNL_INLINE void advance(size_t width, const stretch *job) {
    nnl_explicit *self = job->self;
    NNL_EACH_LANE (lane, width) {
        self->elapsed[lane] = 0;
        self->moving[lane] = job->span[lane] > 0 ? 1.0 : 0.0;
    }
    for (size_t lane = 0; self->needs_care && lane < width; lane++) {
        self->moving[lane] *= !self->is_stiff[lane];
    }
    for (size_t number = 1;; number++) {
        attempt(width, job);
        const bool goes_on = judge(width, job);
        for (size_t lane = 0; (goes_on || number > 1) && lane < width; lane++) {
            if (self->unfinished[lane] != 0) {
                supervise(job, lane, number);
            } else if (self->moving[lane] != 0 && number > 1) {
                nnl_accuracy_arrive(self->accuracy, lane, number);
            }
        }
        take(width, job);
        if (goes_on || number > 1) {
            resize(width, job, number == 1);
        }
        if (!goes_on) {
            return;
        }
    }
}

NNL_CLONED void nnl_explicit_advance(nnl_explicit *self, const double *from, const double *span,
                                     double *x) {
    stretch job = {.self = self, .from = from, .span = span};
    job.x = x;
    NNL_AT_WIDTH(self->accuracy->width, advance, &job);
}
