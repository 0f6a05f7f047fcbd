#include "nn/dynamic/state_space/shooting.h"

#include "nn/dynamic/state_space/sensitivities.h"
#include "nn/train/least_squares.h"

enum { SURVEYED_BUNDLES = 4, SURVEYED_STEPS = 1024 };

typedef struct {
    nnl_tape tape;
    nnl_sensitivities *sensitivities;
    double *weights, *x, *gains, *work;
} worker;

/* Bundles never share an entry, so threads may write them. */
typedef struct {
    nnl_pack *start; /* as the tape wants it */
    bool is_fresh;
    double work;
} bundle;

struct nnl_shooting {
    const nnl_member *member;
    const double *base, *scales;
    const nnl_segments *cut;
    double whitening;
    bundle *bundles;
    nnl_objective objective;
    /* Seconds for one step of a bundle, and for one row of the filter. */
    double run_cost, curvature_cost, filter_cost;
};

static void *new_worker(const void *object, bool for_slopes, nnl_arena *arena) {
    const nnl_shooting *self = object;
    const nnl_state_space *net = &self->member->net;
    worker *own = NNL_NEW(arena, worker, 1);
    *own = (worker){
        .tape = nnl_tape_new(self->member, self->cut, arena),
        .sensitivities = for_slopes ? nnl_sensitivities_new(net, arena) : nullptr,
        .weights = NNL_NEW(arena, double, nnl_state_space_size(net)),
        .x = NNL_NEW(arena, double, 2 * net->advance.n_out),
        .gains = NNL_NEW(arena, double, self->cut->warmup * net->advance.n_out * net->output.n_out),
        .work = NNL_NEW(arena, double, nnl_member_work_size(self->member)),
    };
    return own;
}

/* A segment starts from the estimate that the rows before it give, or where there are too few, from
 * the start that suits its own warm-up. */
static void find_start(const nnl_shooting *self, nnl_segment segment, size_t lane, nnl_pack *start,
                       const worker *own) {
    const nnl_member *member = self->member;
    const size_t n = nnl_member_order(member);
    const size_t warmup = self->cut->warmup;
    const nnl_window window = {self->cut->records, segment.known, segment.first, warmup};
    nnl_window before = window;
    const bool has_past = segment.first >= segment.known + warmup;
    before.first -= has_past ? warmup : 0;
    const double *likeliest = nnl_member_estimate(member, before, own->x, own->work);
    const double *first = has_past ? own->x : likeliest;
    nnl_member_filter(member, member->settling, window, first,
                      (nnl_filtered){.x = own->x + n, .gains = own->gains}, own->work);
    for (size_t i = 0; i < n; i++) {
        start[i].lane[lane] = first[i];
    }
    for (size_t i = 0; i < warmup * n * member->net.output.n_out; i++) {
        start[n + i].lane[lane] = -own->gains[i];
    }
}

static bundle *take_up(const nnl_shooting *self, size_t index, worker *own) {
    bundle *taken = &self->bundles[index];
    own->tape.segments = self->cut->segments + index * NNL_BUNDLE;
    own->tape.start = taken->start;
    own->tape.steps = 0;
    for (size_t l = 0; l < NNL_BUNDLE; l++) {
        const nnl_segment segment = own->tape.segments[l];
        own->tape.steps = segment.count > own->tape.steps ? segment.count : own->tape.steps;
        if (!taken->is_fresh) {
            find_start(self, segment, l, taken->start, own);
            taken->work +=
                self->filter_cost * (double)((self->member->n_starts + 1) * self->cut->warmup);
        }
    }
    taken->is_fresh = true;
    return taken;
}

static double record(const nnl_shooting *self, const double *unknowns, size_t index, worker *own,
                     bool keeps_frames, bool keeps_errors) {
    for (size_t j = 0; j < self->objective.size; j++) {
        own->weights[j] = self->base[j] + self->scales[j] * unknowns[j];
    }
    own->tape.net.weights = own->weights;
    own->tape.whitening = self->whitening;
    bundle *taken = take_up(self, index, own);
    /* Frames are kept only for a pass backwards, which costs as much again. */
    taken->work += (keeps_frames ? 2 : 1) * self->run_cost * (double)own->tape.steps;
    return nnl_tape_record(&own->tape, keeps_frames, keeps_errors);
}

static double errors(const void *self, const double *unknowns, nnl_stretch stretch, void *work) {
    return record(self, unknowns, stretch.first, work, false, false);
}

static double add_gradient(const void *object, const double *unknowns, nnl_stretch stretch,
                           void *work, double *sum) {
    const nnl_shooting *self = object;
    worker *own = work;
    const double squares = record(self, unknowns, stretch.first, own, true, true);
    nnl_tape_add_gradient(&own->tape, self->scales, sum);
    return squares;
}

static double add_jacobian(const void *object, const double *unknowns, const double *trial,
                           nnl_stretch stretch, void *work, const nnl_gram *sum) {
    const nnl_shooting *self = object;
    worker *own = work;
    if (trial) {
        record(self, trial, stretch.first, own, false, true);
    }
    const double squares = record(self, unknowns, stretch.first, own, true, !trial);
    nnl_tape_add_gradient(&own->tape, self->scales, sum->vector);
    if (sum->matrix) {
        nnl_sensitivities_add(own->sensitivities, &own->tape, self->scales, sum);
        self->bundles[stretch.first].work += self->curvature_cost * (double)own->tape.steps;
    }
    return squares;
}

/* Multiplications, at the rates that vector and scalar code reach. */
static void set_costs(nnl_shooting *self) {
    const nnl_state_space *net = &self->member->net;
    const double n = (double)net->advance.n_out;
    const double n_outputs = (double)net->output.n_out;
    const double size = (double)nnl_state_space_size(net);
    const double units = (double)(net->advance.n_units + net->output.n_units);
    self->run_cost = 1e-9 * (50 + 0.5 * size + 8 * units);
    self->curvature_cost =
        1e-9 * size * (4 + 2 * n_outputs + 0.25 * n * (n + n_outputs) + 0.09 * size * n_outputs);
    self->filter_cost = 1e-9 * (120 + 1.2 * n * n * n + 0.7 * n * size);
}

double nnl_shooting_step_work(const nnl_member *member, const nnl_segments *cut) {
    nnl_shooting self = {.member = member};
    set_costs(&self);
    const double rows = (double)(cut->n_bundles > 2 ? 2 : cut->n_bundles) * (double)cut->longest;
    return rows * (self.curvature_cost + 8 * self.run_cost);
}

nnl_shooting *nnl_shooting_new(const nnl_member *member, const double *base, const double *scales,
                               const nnl_segments *cut, size_t threads, nnl_arena *arena) {
    const size_t n_outputs = member->net.output.n_out;
    const size_t start_size = nnl_member_order(member) * (1 + cut->warmup * n_outputs);
    nnl_shooting *self = NNL_NEW(arena, nnl_shooting, 1);
    *self = (nnl_shooting){.member = member,
                           .base = base,
                           .scales = scales,
                           .cut = cut,
                           .bundles = NNL_NEW(arena, bundle, cut->n_bundles)};
    nnl_pack *starts = NNL_NEW(arena, nnl_pack, cut->n_bundles * start_size);
    for (size_t i = 0; i < cut->n_bundles; i++) {
        self->bundles[i].start = starts + i * start_size;
    }
    set_costs(self);
    const nnl_least_squares problem = {
        .size = nnl_state_space_size(&member->net),
        .errors_per_row = n_outputs,
        .stretches = cut->bundles,
        .n_stretches = cut->n_bundles,
        .has_shuffled_stretches = true,
        .self = self,
        .new_work = new_worker,
        .errors = errors,
        .add_gradient = add_gradient,
        .add_jacobian = add_jacobian,
    };
    self->objective = nnl_least_squares_objective(&problem, threads, arena);
    return self;
}

const nnl_objective *nnl_shooting_objective(const nnl_shooting *self) {
    return &self->objective;
}

void nnl_shooting_restart(nnl_shooting *self, double whitening) {
    self->whitening = whitening;
    for (size_t i = 0; i < self->cut->n_bundles; i++) {
        self->bundles[i].is_fresh = false;
    }
}

double nnl_shooting_work(const nnl_shooting *self) {
    double work = 0;
    for (size_t i = 0; i < self->cut->n_bundles; i++) {
        work += self->bundles[i].work;
    }
    return work;
}

static void sample_states(const nnl_tape *tape, size_t lane, size_t stride, nnl_survey *survey) {
    const size_t frame_size = nnl_frame_size(&tape->net);
    for (size_t step = tape->cut->warmup; step < tape->segments[lane].count; step += stride) {
        const nnl_pack *x = tape->frames + step * frame_size;
        const nnl_pack *before = x - frame_size;
        for (size_t i = 0; i < survey->states.columns; i++) {
            nnl_row(survey->states, survey->states.rows)[i] = x[i].lane[lane];
            nnl_row(survey->moves, survey->moves.rows)[i] = x[i].lane[lane] - before[i].lane[lane];
        }
        survey->moves.rows = ++survey->states.rows;
    }
}

/* Adds up each output's squared errors, and returns the sum of their products one step apart. */
static double add_errors(const nnl_tape *tape, size_t lane, double *squares) {
    const size_t n_outputs = tape->net.output.n_out;
    double products = 0;
    for (size_t i = tape->cut->warmup * n_outputs; i < tape->steps * n_outputs; i++) {
        const double error = tape->errors[i].lane[lane];
        squares[i % n_outputs] += error * error;
        products += error * tape->errors[i - n_outputs].lane[lane];
    }
    return products;
}

nnl_survey nnl_shooting_survey(nnl_shooting *self, nnl_arena *arena) {
    const nnl_segments *cut = self->cut;
    const size_t n = nnl_member_order(self->member);
    const size_t n_outputs = self->member->net.output.n_out;
    const size_t n_bundles = cut->n_bundles < SURVEYED_BUNDLES ? cut->n_bundles : SURVEYED_BUNDLES;
    const size_t lanes = n_bundles * NNL_BUNDLE;
    const size_t stride = lanes * cut->longest / SURVEYED_STEPS + 1;
    nnl_survey survey = {{0, n, NNL_NEW(arena, double, (SURVEYED_STEPS + lanes) * n)},
                         {0, n, NNL_NEW(arena, double, (SURVEYED_STEPS + lanes) * n)},
                         NNL_NEW(arena, double, n_outputs),
                         1};
    worker *own = new_worker(self, false, arena);
    double rows = 0;
    double products = 0;
    double squares = 0;
    for (size_t i = 0; i < n_bundles; i++) {
        take_up(self, i, own)->work += 2 * self->run_cost * (double)cut->longest;
        squares += nnl_tape_record(&own->tape, true, true);
        rows += (double)cut->bundles[i].count;
        for (size_t lane = 0; lane < NNL_BUNDLE; lane++) {
            sample_states(&own->tape, lane, stride, &survey);
            products += add_errors(&own->tape, lane, survey.errors);
        }
    }
    for (size_t o = 0; o < n_outputs; o++) {
        survey.errors[o] /= rows;
    }
    survey.correlation = squares > 0 ? nnl_clamp(products / squares, 0, 0.9999) : 0;
    return survey;
}
