/* Training a learner: rounds of a survey, which sets its scales and estimator, and a descent. */
#include "nn/dynamic/state_space/learner.h"
#include "nn/dynamic/state_space/shooting.h"
#include "nn/train/descent.h"

enum { STEPS_IN_ROUND = 15, STALLED_STEPS = 5 };

static constexpr double STALLED_GAIN = 5e-4;
static constexpr double LINEAR_SHARE = 0.01; /* of the penalty */
static constexpr double SMALL_WEIGHT = 0.1;  /* below this, a sparse penalty rounds off */
static constexpr double SLOWEST_RATE = 1e-4;

typedef struct {
    nnl_learner *learner;
    nnl_shooting *shooting;
    double *base, *scales, *shares, *unknowns;
} classroom;

static classroom open_classroom(nnl_learner *learner, const nnl_segments *cut, size_t threads,
                                nnl_arena *arena) {
    const size_t size = nnl_state_space_size(&learner->member.net);
    classroom self = {.learner = learner,
                      .base = NNL_NEW(arena, double, size),
                      .scales = NNL_NEW(arena, double, size),
                      .shares = NNL_NEW(arena, double, size),
                      .unknowns = NNL_NEW(arena, double, size)};
    self.shooting = nnl_shooting_new(&learner->member, self.base, self.scales, cut, threads, arena);
    return self;
}

static double whitening_of(const nnl_learner *learner) {
    return nnl_min(learner->correlation, learner->whitening);
}

/* The mean of a' a, over the rows. */
static nnl_matrix mean_products(nnl_matrix a, nnl_arena *arena) {
    return nnl_matrix_scaled(1 / (double)a.rows,
                             nnl_matrix_product(nnl_matrix_transpose(a, arena), a, arena), arena);
}

/* Also moves the survey's states to a mean of 0. False if the learner has diverged. */
static bool take_survey(const classroom *self, nnl_survey *survey, nnl_arena *arena) {
    nnl_learner *learner = self->learner;
    const nnl_member *member = &learner->member;
    const size_t n = nnl_member_order(member);
    *survey = nnl_shooting_survey(self->shooting, arena);
    const nnl_matrix states = survey->states;
    if (!nnl_all_finite(member->net.output.n_out, survey->errors) ||
        !nnl_matrix_is_finite(mean_products(states, arena))) {
        learner->loss = INFINITY;
        return false;
    }
    for (size_t i = 0; i < n; i++) {
        double mean = 0;
        double variance = 0;
        double moves = 0;
        for (size_t k = 0; k < states.rows; k++) {
            mean += nnl_row(states, k)[i] / (double)states.rows;
        }
        for (size_t k = 0; k < member->n_starts; k++) {
            member->starts[k * n + i] =
                k == 0 ? mean : nnl_row(states, k * states.rows / member->n_starts)[i];
        }
        for (size_t k = 0; k < states.rows; k++) {
            nnl_row(states, k)[i] -= mean;
            variance += pow(nnl_row(states, k)[i], 2) / (double)states.rows;
            moves += pow(nnl_row(survey->moves, k)[i], 2) / (double)states.rows;
        }
        member->spread[i] = variance;
        learner->rates[i] = nnl_clamp(sqrt(moves), SLOWEST_RATE, 1);
    }
    learner->loss = 0;
    for (size_t o = 0; o < member->net.output.n_out; o++) {
        learner->loss += survey->errors[o] / (double)member->net.output.n_out;
        learner->errors[o] = nnl_clamp(survey->errors[o], NNL_EXACT_LOSS, 1);
    }
    learner->correlation = survey->correlation;
    nnl_learner_set_noise(learner);
    nnl_shooting_restart(self->shooting, whitening_of(learner));
    return true;
}

/* Whitens the states, and turns them so that their moves are uncorrelated too. */
static nnl_matrix slow_features(nnl_matrix covariance, nnl_matrix moves, nnl_arena *arena) {
    const size_t n = covariance.rows;
    double *values = NNL_NEW(arena, double, n);
    const nnl_matrix white = nnl_matrix_eigenvectors(covariance, values, arena);
    for (size_t i = 0; i < n * n; i++) {
        white.values[i] /= sqrt(nnl_max(values[i / n], 1e-8 * values[0] + 1e-16));
    }
    const nnl_matrix white_moves = nnl_matrix_product(nnl_matrix_product(white, moves, arena),
                                                      nnl_matrix_transpose(white, arena), arena);
    return nnl_matrix_product(nnl_matrix_eigenvectors(white_moves, values, arena), white, arena);
}

void nnl_learner_normalise(nnl_learner *self, const nnl_segments *cut, nnl_arena *arena) {
    const size_t n = nnl_member_order(&self->member);
    const classroom room = open_classroom(self, cut, 1, arena);
    nnl_survey survey;
    if (!take_survey(&room, &survey, arena)) {
        return;
    }
    const nnl_matrix covariance = mean_products(survey.states, arena);
    const nnl_matrix moves = mean_products(survey.moves, arena);
    const nnl_matrix transform = nnl_matrix_new(n, n, arena);
    /* An integrator mixes with no other state. */
    for (size_t first = 0, count = 0; first < n; first += count) {
        count = self->integrates && first + 1 < n ? n - 1 : n - first;
        nnl_matrix_place(
            transform, first, first,
            slow_features(nnl_matrix_block(covariance, first, first, count, count, arena),
                          nnl_matrix_block(moves, first, first, count, count, arena), arena));
    }
    nnl_learner_transform(self, transform, self->member.starts, arena);
    const nnl_matrix new_moves = mean_products(
        nnl_matrix_product(survey.moves, nnl_matrix_transpose(transform, arena), arena), arena);
    for (size_t i = 0; i < n; i++) {
        self->rates[i] = nnl_clamp(sqrt(nnl_row(new_moves, i)[i]), SLOWEST_RATE, 1);
    }
    nnl_learner_set_noise(self);
    self->work += nnl_shooting_work(room.shooting);
}

/* x+ = x + rate (...), so that each state's unknowns are of one size. `rates` is nullptr for the
 * output. Only the units' weights bear the whole penalty. */
static void describe_map(const classroom *self, nnl_map map, size_t first, const double *rates) {
    const size_t width = nnl_map_values(map);
    const size_t readout = nnl_map_readout_size(map);
    const size_t unread = rates && self->learner->integrates ? map.n_out - 1 : SIZE_MAX;
    for (size_t j = 0; j < nnl_map_size(map); j++) {
        const size_t result = j / width;
        const size_t value = j < readout ? j % width : (j - readout) / map.n_units;
        const double scale = j < readout && rates ? rates[result] : 1;
        self->base[first + j] = rates && j < readout && value == result;
        self->scales[first + j] = value == unread ? 0 : scale;
        const double unknown = (self->learner->weights[first + j] - self->base[first + j]) / scale;
        const double share = j >= readout || value > map.n_in ? 1
                             : value < map.n_in               ? LINEAR_SHARE
                                                              : 0;
        self->unknowns[first + j] = unknown;
        /* Dividing by |w| as it is now turns w^2 into |w|. */
        self->shares[first + j] =
            self->learner->is_sparse ? share / hypot(unknown, SMALL_WEIGHT) : share;
    }
}

static bool is_interrupted(const nnl_lesson *lesson) {
    return lesson->interrupted && *lesson->interrupted;
}

static bool is_over(const classroom *self, const nnl_lesson *lesson) {
    const nnl_learner *learner = self->learner;
    return learner->has_converged || !isfinite(learner->loss) || is_interrupted(lesson) ||
           learner->work + nnl_shooting_work(self->shooting) > lesson->until_work;
}

static void descend(const classroom *self, const nnl_lesson *lesson, size_t steps,
                    nnl_arena *arena) {
    nnl_learner *learner = self->learner;
    const nnl_state_space *net = &learner->member.net;
    const nnl_objective *objective = nnl_shooting_objective(self->shooting);
    describe_map(self, net->advance, 0, learner->rates);
    describe_map(self, net->output, nnl_map_size(net->advance), nullptr);
    const nnl_descent_settings settings = {.damping = learner->damping,
                                           .sampling = lesson->cut->n_bundles > 2,
                                           .geodesic = true,
                                           .shares = self->shares,
                                           .first_rows = learner->rows};
    nnl_descent *descent = nnl_descent_new(settings, objective, self->unknowns, arena);
    const double size = (double)objective->size;
    double recent[STEPS_IN_ROUND];
    const double a = whitening_of(learner);
    learner->loss *= 1 + a * a - 2 * a * learner->correlation;
    for (size_t i = 0; i < steps && (i == 0 || !is_over(self, lesson)); i++) {
        const double rows = nnl_clamp((double)learner->rows, (double)lesson->cut->bundles[0].count,
                                      (double)objective->rows);
        nnl_descent_set_decay(descent, learner->penalty * nnl_min(learner->loss, 1) /
                                           (rows * (double)objective->errors_per_row));
        const nnl_descent_result result = nnl_descent_step(descent);
        learner->loss = isfinite(result.loss) ? result.loss : INFINITY;
        learner->damping = result.damping;
        learner->rows = result.rows;
        learner->has_converged = result.has_converged || result.loss < NNL_EXACT_LOSS;
        learner->steps++;
        learner->work += 2e-11 * size * size * (size + 100); /* to solve for the step */
        recent[i] = result.is_sampled ? INFINITY : result.loss;
        learner->has_converged |=
            i >= STALLED_STEPS && !result.is_sampled &&
            fabs(recent[i - STALLED_STEPS] - result.loss) < STALLED_GAIN * result.loss;
    }
    for (size_t j = 0; j < objective->size; j++) {
        learner->weights[j] = self->base[j] + self->scales[j] * self->unknowns[j];
    }
}

void nnl_learner_train(nnl_learner *self, nnl_lesson lesson, nnl_arena *arena) {
    const classroom room = open_classroom(self, lesson.cut, lesson.threads, arena);
    self->has_converged = false;
    self->damping = nnl_min(self->damping, 100 * self->loss);
    for (size_t done = 0; done < lesson.steps && !is_over(&room, &lesson); done += STEPS_IN_ROUND) {
        nnl_arena *brief = nnl_arena_within(arena);
        nnl_survey survey;
        if (take_survey(&room, &survey, brief)) {
            const size_t left = lesson.steps - done;
            descend(&room, &lesson, left < STEPS_IN_ROUND ? left : STEPS_IN_ROUND, brief);
        }
        nnl_arena_free(brief);
    }
    if (self->whitening > 0 && lesson.steps > 0) { /* for the loss of the errors themselves */
        nnl_survey survey;
        take_survey(&room, &survey, arena);
    }
    self->work += nnl_shooting_work(room.shooting);
}
