#include "controllers/audition.h"

#include "controllers/rehearsal.h"
#include "controllers/step/open_loop.h"

enum { PLAIN_LEGS = 3, SHORTEST_LEG = 30, LONGEST_LEG = 1500, MOST_TURNS = 12 };

/* A reference model says how briskly to move, and that following it closely matters. */
static const struct priorities {
    double effort, high_gain, changed_weight;
} without_model = {0.1, 2, 1}, with_model = {0.02, 1.5, 0.3};

static constexpr double LOST = 1e3;      /* the least cost of a run that was lost */
static constexpr double PASS_MARK = 0.6; /* of a constant input's cost */
static constexpr double CLEARLY_WORSE = 1.1;
static constexpr double RANGE_SHARE =
    0.025; /* of the actuator's range, below which no reach falls */
static constexpr double WORTHWHILE = 0.995; /* of the cost, for another turn */

/* A leg that changes the gain does so as the set point moves. The priorities cap that gain. */
static const struct {
    double place, load, gain, weight;
} legs[] = {
    {0, 0, 1, 0.2},        {1, 0, 1, 1},          {0, 0, 1, 1},     {0, 0.2, 1, 1},
    {1, 0, INFINITY, 0.3}, {0, 0, INFINITY, 0.3}, {1, 0, 0.7, 0.2},
};

/* What holds the outputs a span further on, or moves an integrator that far in a leg. */
static double *usual_moves(const nnl_audition *self) {
    const nnl_rig *rig = self->task->rig;
    const nnl_outline *outline = &self->outline;
    const nnl_matrix gain =
        nnl_linear_gain_at(&outline->system, 1 / (double)self->hold, self->task->arena);
    double *reaches = NNL_NEW(self->task->arena, double, gain.columns);
    for (size_t i = 0; i < gain.columns; i++) {
        const double room = rig->actuators[i].max - rig->actuators[i].min;
        double effect = 0;
        for (size_t o = 0; o < outline->pace.n_outputs; o++) {
            effect = fmax(effect, fabs(nnl_row(gain, o)[i]) / outline->pace.spans[o]);
        }
        const double least =
            isfinite(room) ? RANGE_SHARE * room : 0.1 * outline->pace.peaks[outline->n_states + i];
        reaches[i] = fmin(fmax(effect > 0 ? 1 / effect : 1, least), room > 0 ? room : 1);
    }
    return reaches;
}

nnl_status nnl_audition_prepare(const nnl_design *task, nnl_audition *self, nnl_error *err) {
    const nnl_rig *rig = task->rig;
    *self = (nnl_audition){.task = task};
    NNL_TRY(nnl_outline_find(task, &self->outline, err));
    const double lag = self->outline.pace.time + nnl_longest_dead_time(rig);
    self->hold =
        (size_t)nnl_clamp(fmax(10 * lag, 1.2 * nnl_model_settling(rig)), SHORTEST_LEG, LONGEST_LEG);
    self->reaches = usual_moves(self);
    const size_t m = task->layout->n_inputs;
    const nnl_open_loop idle = {m, NNL_NEW(task->arena, bool, m), self->outline.home.inputs};
    const bool uses_plant_model = task->made->uses_plant_model;
    self->pass_mark =
        PASS_MARK * fmin(nnl_audition_cost(self, &(nnl_controller){.law = &nnl_open_loop_law,
                                                                   .constants = &idle}),
                         5 * (double)task->layout->n_outputs);
    task->made->uses_plant_model = uses_plant_model;
    return NNL_OK;
}

typedef struct {
    const nnl_audition *audition;
    const struct priorities *priorities;
    nnl_actor *actor;
    double *references, *last_inputs;
} attempt;

/* Neighbouring outputs move in opposite ways on every other leg, so that their coupling shows. */
static void set_leg(const attempt *self, size_t leg) {
    nnl_rehearsal *stage = self->actor->stage;
    const nnl_rig *rig = stage->rig;
    const nnl_layout *layout = rig->plant->layout;
    for (size_t o = 0; o < layout->n_outputs; o++) {
        const nnl_reference_info *reference = &rig->references[o];
        const bool moves = reference->range.high > reference->range.low;
        const nnl_range range = moves ? reference->range : nnl_working_range(rig, o);
        const double place = o % 2 == 1 && leg > 0 ? legs[leg - 1].place : legs[leg].place;
        const double level =
            range.low + (moves ? place : 0.4 + 0.2 * place) * (range.high - range.low);
        self->references[o] =
            !moves && reference->model ? level / reference->model->filter.gain : level;
    }
    for (size_t i = 0; i < layout->n_inputs; i++) {
        const nnl_actuator *actuator = &rig->actuators[i];
        const bool has_room_above =
            actuator->max - stage->applied[i] >= stage->applied[i] - actuator->min;
        stage->loads[i] = (has_room_above ? -1 : 1) * legs[leg].load * self->audition->reaches[i];
        stage->gains[i] = fmin(legs[leg].gain, self->priorities->high_gain);
    }
}

/* An error in the last quarter counts as if it lasted another leg. NaN if the plant is lost. */
static double play_leg(const attempt *self, size_t leg) {
    const nnl_audition *audition = self->audition;
    const nnl_rehearsal *stage = self->actor->stage;
    const nnl_layout *layout = audition->task->layout;
    double cost = 0;
    set_leg(self, leg);
    for (size_t k = 0; k < audition->hold; k++) {
        nnl_put(self->last_inputs, stage->applied, layout->n_inputs);
        if (!nnl_actor_play(self->actor, self->references) ||
            !nnl_rehearsal_is_within_limits(stage)) {
            return NAN;
        }
        for (size_t o = 0; o < layout->n_outputs; o++) {
            const double error =
                nnl_difference(stage->targets[o], stage->signals[layout->outputs[o]],
                               nnl_layout_output(layout, o)->is_angle);
            cost += (4 * k >= 3 * audition->hold ? 5 : 1) * fabs(error) /
                    audition->outline.pace.spans[o];
        }
        for (size_t i = 0; i < layout->n_inputs; i++) {
            cost += self->priorities->effort * fabs(stage->applied[i] - self->last_inputs[i]) /
                    audition->reaches[i];
        }
        if (!(cost < 10 * LOST * (double)(k + 1))) {
            return NAN;
        }
    }
    return cost / (double)audition->hold;
}

/* A loss under a changed gain only makes the cost some times higher. It stops at `enough`. */
static double play(const attempt *self, double enough) {
    const nnl_rehearsal *stage = self->actor->stage;
    const size_t warming = 2 * self->audition->laps;
    const size_t n_legs = self->audition->is_frozen ? PLAIN_LEGS : NNL_COUNT(legs);
    double cost = 0;
    for (size_t i = 0; i < warming + n_legs && cost <= enough; i++) {
        const size_t leg = i < warming ? 2 - i % 2 : i - warming;
        const double own = play_leg(self, leg);
        if (isnan(own)) {
            return legs[leg].gain != 1 ? 10 * cost : LOST * (1 + 1 / (double)stage->k);
        }
        cost += i < warming
                    ? 0
                    : legs[leg].weight *
                          (legs[leg].gain != 1 ? self->priorities->changed_weight : 1) * own;
    }
    return fmin(cost, LOST);
}

static double cost_up_to(const nnl_audition *self, const nnl_controller *controller,
                         double enough) {
    const nnl_design *task = self->task;
    nnl_arena *arena = nnl_arena_within(task->arena);
    nnl_rehearsal *stage = nnl_rehearsal_new(task->rig, arena);
    const attempt run = {self, nnl_model_settling(task->rig) > 0 ? &with_model : &without_model,
                         nnl_actor_new(stage, controller, arena),
                         NNL_NEW(arena, double, task->layout->n_outputs),
                         NNL_NEW(arena, double, task->layout->n_inputs)};
    stage->is_confined = true;
    run.actor->frozen = self->is_frozen;
    nnl_rehearsal_start(stage, self->outline.home, (nnl_rng){1});
    nnl_actor_start(run.actor, (nnl_rng){2});
    const double cost = play(&run, enough);
    nnl_arena_free(arena);
    task->made->uses_plant_model = true;
    return cost;
}

double nnl_audition_cost(const nnl_audition *self, const nnl_controller *controller) {
    return cost_up_to(self, controller, INFINITY);
}

static void set(const nnl_dial *dial, double value) {
    *dial->value = value;
    if (dial->apply) {
        dial->apply(dial->context);
    }
}

typedef struct {
    double value, cost;
} setting;

/* It looks past a rise, the further the finer its turns, and goes on while nothing passes. */
static void turn_one_way(const nnl_audition *self, const nnl_dial *dial, double value, int way,
                         setting *best) {
    const size_t patience = dial->factor < 2 ? 5 : 2;
    for (size_t turn = 0, misses = 0; turn < MOST_TURNS && misses < patience; turn++) {
        const double last = value;
        value = nnl_clamp(value * pow(dial->factor, way), dial->range.low, dial->range.high);
        if (value == last) {
            return;
        }
        set(dial, value);
        const double cost = cost_up_to(self, self->task->made, CLEARLY_WORSE * best->cost);
        if (cost < WORTHWHILE * best->cost) {
            *best = (setting){value, cost};
            misses = 0;
        } else if (best->cost < self->pass_mark) {
            misses += cost > CLEARLY_WORSE * best->cost ? 2 : 1;
        }
    }
}

double nnl_audition_turn(const nnl_audition *self, nnl_dial dial) {
    const double start = nnl_clamp(*dial.value, dial.range.low, dial.range.high);
    set(&dial, start);
    setting best = {start, nnl_audition_cost(self, self->task->made)};
    turn_one_way(self, &dial, start, 1, &best);
    if (best.value == start || dial.factor < 2) {
        turn_one_way(self, &dial, start, -1, &best);
    }
    set(&dial, best.value);
    return best.cost;
}
