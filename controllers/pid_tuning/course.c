#include "controllers/pid_tuning/course.h"

#include <string.h>

enum { SHORTEST_LEG = 40, LONGEST_LEG = 20000, SLOPES_IN_A_STEP = 16 };

static constexpr double LOST = 1e6; /* the cost of each sample that a lost run misses */

/* The sum of the slopes met on the way, and the outputs where the last were taken. */
typedef struct {
    nnl_linear sum;
    double *outputs;
    size_t count;
} slope_survey;

typedef struct {
    double error, moves, late_error; /* the last is a mean, over the leg's last quarter */
} leg_score;

nnl_course *nnl_course_new(const nnl_tuning_brief *brief, const nnl_pid *pid) {
    nnl_arena *arena = brief->arena;
    const nnl_layout *layout = brief->rig->plant->layout;
    nnl_course *self = NNL_NEW(arena, nnl_course, 1);
    nnl_pid_loop *loops = NNL_NEW(arena, nnl_pid_loop, pid->n_loops);
    nnl_controller *controller = NNL_NEW(arena, nnl_controller, 1);
    *controller = (nnl_controller){
        .law = &nnl_pid_law,
        .constants = &self->pid,
        .memory_size = pid->n_loops * sizeof(nnl_pid_state),
    };
    for (size_t i = 0; i < pid->n_loops; i++) {
        *NNL_PUSH(arena, size_t, controller->reads, controller->n_reads) =
            layout->outputs[pid->loops[i].output];
    }
    *self = (nnl_course){
        .brief = brief,
        .pid = {pid->n_loops, pid->n_inputs, loops, pid->bias},
        .loops = loops,
        .actor = nnl_actor_new(nnl_rehearsal_new(brief->rig, arena), controller, arena),
        .references = NNL_NEW(arena, double, layout->n_outputs),
        .last_inputs = NNL_NEW(arena, double, layout->n_inputs),
        .approach_weight = 1,
    };
    return self;
}

static void take_slopes(const nnl_course *self, slope_survey *survey) {
    const nnl_tuning_brief *brief = self->brief;
    const nnl_rehearsal *stage = self->actor->stage;
    const size_t *signals = self->actor->controller->reads;
    double travel = 0;
    for (size_t i = 0; i < brief->n_loops; i++) {
        const double *levels = brief->scales[i].levels;
        travel += fabs((stage->signals[signals[i]] - survey->outputs[i]) / (levels[1] - levels[0]));
    }
    if (travel < 1.0 / SLOPES_IN_A_STEP || survey->count > (size_t)16 * SLOPES_IN_A_STEP) {
        return;
    }
    for (size_t i = 0; i < brief->n_loops; i++) {
        survey->outputs[i] = stage->signals[signals[i]];
    }
    const nnl_linear here = nnl_nominal_linearise(
        brief->rig->plant, (nnl_point){stage->signals, stage->applied}, brief->arena);
    nnl_linear *sum = &survey->sum;
    *sum = survey->count++ == 0
               ? here
               : (nnl_linear){nnl_matrix_sum(sum->a, 1, here.a, brief->arena),
                              nnl_matrix_sum(sum->b, 1, here.b, brief->arena),
                              nnl_matrix_sum(sum->c, 1, here.c, brief->arena),
                              nnl_matrix_sum(sum->d, 1, here.d, brief->arena), here.discrete};
}

/* False if the run is lost. */
static bool run_leg(nnl_course *self, size_t length, slope_survey *survey, leg_score *score) {
    const nnl_tuning_brief *brief = self->brief;
    const nnl_rehearsal *stage = self->actor->stage;
    const size_t late = length / 4;
    *score = (leg_score){0};
    for (size_t k = 0; k < length; k++) {
        if (!nnl_actor_play(self->actor, self->references) ||
            !nnl_rehearsal_is_within_limits(stage)) {
            return false;
        }
        double error = 0;
        for (size_t i = 0; i < brief->n_loops; i++) {
            const nnl_pid_loop *loop = &brief->loops[i];
            const double y = stage->signals[self->actor->controller->reads[i]];
            error += fabs(nnl_difference(stage->targets[loop->output], y, loop->is_angle)) /
                     brief->scales[i].y_span;
            score->moves += fabs(stage->applied[loop->input] - self->last_inputs[loop->input]) /
                            brief->scales[i].u_span;
            self->last_inputs[loop->input] = stage->applied[loop->input];
        }
        if (!(error < LOST)) {
            return false;
        }
        score->error += error;
        score->late_error += k + late >= length ? error / (double)late : 0;
        if (survey) {
            take_slopes(self, survey);
        }
    }
    return true;
}

typedef enum { APPROACH, STEP, RETURN, LOAD, DOUBLED, N_KINDS } leg_kind;

/* Gives the size of the leg's step, in spans. `stepping` is the loop that a STEP moves. */
static double set_leg(nnl_course *self, leg_kind kind, size_t stepping) {
    const nnl_tuning_brief *brief = self->brief;
    nnl_rehearsal *stage = self->actor->stage;
    double size = 0;
    for (size_t i = 0; i < brief->n_loops; i++) {
        const nnl_pid_loop *loop = &brief->loops[i];
        const nnl_tuning_scales *scales = &brief->scales[i];
        const nnl_reference_model *model = brief->rig->references[loop->output].model;
        const double level = scales->levels[kind == DOUBLED || (kind == STEP && i <= stepping)];
        size += fabs(level - stage->targets[loop->output]) / scales->y_span;
        self->references[loop->output] = level / (model ? model->filter.gain : 1);
        stage->loads[loop->input] = kind == LOAD ? scales->load : 0;
        stage->gains[loop->input] = kind == DOUBLED ? 2 : 1;
    }
    return size;
}

/* An error that is left at the end of a leg counts as if it lasted as long again. */
static void add_leg(const nnl_course *self, leg_kind kind, double size, const leg_score *leg,
                    nnl_course_score *score) {
    const double lasting = leg->late_error * (double)self->hold;
    const double cost = leg->error + NNL_TUNING_EFFORT * leg->moves + lasting;
    if (kind == APPROACH) {
        score->cost += self->approach_weight * cost;
        score->approach_lag = leg->error / fmax(size, 1);
    } else if (kind == DOUBLED) {
        score->cost += lasting;
        score->doubled_unrest = leg->late_error;
    } else {
        score->cost += cost;
        score->lag = kind == LOAD ? score->lag : fmax(score->lag, leg->error / size);
        score->unrest = fmax(score->unrest, leg->late_error);
    }
}

static nnl_course_score run(nnl_course *self, const nnl_pid_loop *loops, slope_survey *survey) {
    const nnl_rig *rig = self->brief->rig;
    const nnl_layout *layout = rig->plant->layout;
    nnl_rehearsal *stage = self->actor->stage;
    for (size_t i = 0; i < self->pid.n_loops; i++) {
        self->loops[i] = loops[i];
        self->loops[i].slot = i;
    }
    nnl_rehearsal_start(stage,
                        (nnl_point){(double *)rig->initial, rig->plant->operating_point.inputs},
                        (nnl_rng){1});
    nnl_actor_start(self->actor, (nnl_rng){2});
    memcpy(self->references, stage->references, layout->n_outputs * sizeof(double));
    memcpy(self->last_inputs, stage->applied, layout->n_inputs * sizeof(double));
    nnl_course_score score = {0};
    for (leg_kind kind = APPROACH; kind < N_KINDS; kind++) {
        for (size_t i = 0; i < (kind == STEP ? self->pid.n_loops : 1); i++) {
            const double size = set_leg(self, kind, i);
            leg_score leg;
            if (!run_leg(self, kind == APPROACH ? self->approach : self->hold,
                         kind == STEP || kind == RETURN ? survey : nullptr, &leg)) {
                const double missed = (double)(nnl_course_length(self) - stage->k + 1);
                score.is_lost = kind != DOUBLED;
                score.doubled_unrest = INFINITY;
                score.cost = score.is_lost ? LOST * missed : 3 * score.cost;
                return score;
            }
            add_leg(self, kind, size, &leg, &score);
        }
    }
    return score;
}

nnl_course_score nnl_course_run(nnl_course *self, const nnl_pid_loop *loops) {
    return run(self, loops, nullptr);
}

size_t nnl_course_length(const nnl_course *self) {
    return self->approach + (self->pid.n_loops + N_KINDS - 2) * self->hold;
}

bool nnl_course_pace(nnl_course *self, const nnl_pid_loop *loops, double lag) {
    const nnl_rig *rig = self->brief->rig;
    const double least = fmax(SHORTEST_LEG, 1.5 * nnl_model_settling(rig));
    /* A loop that never settles would otherwise ask for ever longer legs. */
    const double most = fmax(fmax(least, NNL_TUNING_HOLD * lag), rig->duration / rig->sample_time);
    nnl_course_score score = {.lag = lag, .approach_lag = lag};
    for (int round = 0; round < 4 && !score.is_lost; round++) {
        const double hold = nnl_clamp(NNL_TUNING_HOLD * score.lag, least, most);
        const double approach = nnl_clamp(NNL_TUNING_HOLD / 2 * score.approach_lag, hold, most);
        if (round > 0 && hold < 1.2 * (double)self->hold &&
            approach < 1.2 * (double)self->approach) {
            break;
        }
        self->hold = (size_t)fmin(hold, LONGEST_LEG);
        self->approach = (size_t)fmin(approach, 2 * LONGEST_LEG);
        score = nnl_course_run(self, loops);
    }
    if (!score.is_lost) {
        double distance = 0;
        for (size_t i = 0; i < self->pid.n_loops; i++) {
            const nnl_tuning_scales *scales = &self->brief->scales[i];
            distance += fabs(rig->initial[self->actor->controller->reads[i]] - scales->levels[0]) /
                        scales->y_span;
        }
        self->approach_weight = fmin(1, 3 * score.lag / (score.approach_lag * fmax(distance, 1)));
    }
    return fmax(score.lag, lag) < LONGEST_LEG / 5.0;
}

nnl_linear nnl_course_mean_slopes(nnl_course *self, const nnl_pid_loop *loops) {
    const nnl_tuning_brief *brief = self->brief;
    nnl_arena *arena = brief->arena;
    const nnl_nominal *plant = brief->rig->plant;
    slope_survey survey = {nnl_nominal_linearise(plant, plant->operating_point, arena),
                           NNL_NEW(arena, double, brief->n_loops), 0};
    for (size_t i = 0; i < brief->n_loops; i++) {
        survey.outputs[i] = brief->scales[i].levels[0];
    }
    run(self, loops, &survey);
    const double share = survey.count > 0 ? 1 / (double)survey.count : NAN;
    const nnl_linear *sum = &survey.sum;
    return (nnl_linear){nnl_matrix_scaled(share, sum->a, arena),
                        nnl_matrix_scaled(share, sum->b, arena),
                        nnl_matrix_scaled(share, sum->c, arena),
                        nnl_matrix_scaled(share, sum->d, arena), sum->discrete};
}
