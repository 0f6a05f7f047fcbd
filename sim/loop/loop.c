#include "sim/loop/loop.h"

#include "sim/loop/control.h"
#include "sim/loop/glimpse.h"
#include "sim/loop/metrics.h"
#include "sim/loop/references.h"
#include "sim/loop/watch.h"
#include "sim/loop/world.h"

enum { FEWEST_LANES = 4 }; /* fewer runs are faster one at a time */

const char *const nnl_run_status_names[] = {"ok", "limit", "diverged", "refused"};

static bool fit_one_block(const nnl_scenario *a, const nnl_scenario *b) {
    return a->keys.plant == b->keys.plant && a->keys.score == b->keys.score &&
           a->keys.sample_time == b->keys.sample_time && a->keys.duration == b->keys.duration &&
           a->first_scored == b->first_scored && a->solver.method == b->solver.method &&
           a->solver.tolerance == b->solver.tolerance;
}

static nnl_block *new_block(const nnl_run *runs, size_t count, nnl_outcome *outcomes,
                            nnl_arena *arena) {
    const nnl_scenario *scenario = runs[0].scenario;
    const nnl_layout *layout = &scenario->plant.layout;
    nnl_block *block = NNL_NEW(arena, nnl_block, 1);
    *block = (nnl_block){
        .width = count == 1 ? 1 : NNL_LANES,
        .count = count,
        .n_running = count,
        .outcomes = outcomes,
        .scenario = scenario,
        .layout = layout,
        .clock = scenario->clock,
        .arena = arena,
    };
    block->values = nnl_block_rows(block, layout->n_signals + layout->n_inputs);
    block->applied = block->values + layout->n_signals * block->width;
    block->saturated = nnl_block_rows(block, layout->n_inputs);
    for (size_t lane = 0; lane < block->width; lane++) {
        block->runs[lane] = runs[lane < count ? lane : count - 1];
        block->running[lane] = lane < count;
        nnl_lane_set(block->width, lane, layout->n_states, block->runs[lane].initial,
                     block->values);
        nnl_lane_set(block->width, lane, layout->n_inputs, block->runs[lane].input, block->applied);
    }
    for (size_t lane = 0; lane < count; lane++) {
        outcomes[lane] = (nnl_outcome){
            .final = NNL_NEW(arena, double, layout->n_signals),
            .metrics = NNL_NEW(arena, double, nnl_metrics_count(scenario)),
        };
        nnl_lanes_fill(nnl_metrics_count(scenario), NAN, outcomes[lane].metrics);
    }
    return block;
}

/* `room` takes the observed lane's values out of the block's rows. */
static void record(const nnl_block *block, const double *own, double *room) {
    const nnl_layout *layout = block->layout;
    const size_t lane = block->observer->lane;
    double *measured = room + layout->n_signals + layout->n_inputs;
    double *references = measured + layout->n_signals;
    double *targets = references + layout->n_outputs;
    nnl_lane_get(block->width, lane, layout->n_signals + layout->n_inputs, block->values, room);
    nnl_lane_get(block->width, lane, layout->n_signals, block->measured, measured);
    nnl_lane_get(block->width, lane, layout->n_outputs, block->references, references);
    nnl_lane_get(block->width, lane, layout->n_outputs, block->targets, targets);
    const nnl_row_values row = {block->t, room, measured, references, targets, own};
    block->observer->record(block->observer->context, &row);
}

struct nnl_loop {
    nnl_block *block;
    nnl_sensors *sensors;
    nnl_world *world;
    nnl_references references;
    nnl_control *control;
    nnl_scorer scorer;
    nnl_watch *watch;
    nnl_glimpser glimpser;
    double *room;
};

static nnl_loop *set_up(nnl_block *block) {
    const nnl_layout *layout = block->layout;
    nnl_loop *self = NNL_NEW(block->arena, nnl_loop, 1);
    self->block = block;
    self->sensors = nnl_sensors_new(block);
    self->world = nnl_world_new(block, self->sensors);
    self->references = nnl_references_new(block);
    self->control = nnl_control_new(block);
    self->scorer = nnl_scorer_new(block);
    self->watch = nnl_watch_new(block);
    self->glimpser = nnl_glimpser_new(block);
    self->room = NNL_NEW(block->arena, double,
                         2 * (layout->n_signals + layout->n_outputs) + layout->n_inputs);
    return self;
}

static void finish(const nnl_loop *self) {
    nnl_block *block = self->block;
    for (size_t lane = 0; lane < block->count; lane++) {
        block->outcomes[lane].was_stiff = nnl_solver_was_implicit(self->world->solver, lane);
        if (block->running[lane] != 0) {
            nnl_scorer_finish(&self->scorer, lane, block->outcomes[lane].metrics);
            nnl_block_stop(block, lane, NNL_RUN_OK, block->clock.last + 1);
        }
    }
}

bool nnl_loop_advance(nnl_loop *self, size_t rows) {
    nnl_block *block = self->block;
    for (; block->n_running > 0; block->row++) {
        if (rows-- == 0) {
            return true;
        }
        block->t = nnl_clock_time(&block->clock, block->row);
        nnl_watch_divergence(self->watch);
        if (self->sensors->n_channels > 0) {
            nnl_sensors_read(self->sensors);
        }
        nnl_references_sample(&self->references);
        nnl_control_step(self->control);
        nnl_scorer_add(&self->scorer);
        if (block->observer && block->running[block->observer->lane] != 0) {
            record(block, self->control->own_signals, self->room);
        }
        if (block->row >= self->glimpser.next_row) {
            nnl_glimpser_take(&self->glimpser);
        }
        if (self->watch->n_limited > 0) {
            nnl_watch_limits(self->watch);
        }
        if (block->row == block->clock.last) {
            break;
        }
        nnl_world_advance(self->world);
    }
    finish(self);
    return false;
}

nnl_loop *nnl_loop_new(const nnl_run *run, const nnl_observer *observer, nnl_outcome *outcome,
                       nnl_arena *arena) {
    nnl_block *block = new_block(run, 1, outcome, arena);
    block->observer = observer;
    return set_up(block);
}

void nnl_loop_run(const nnl_run *runs, size_t count, const nnl_observer *observer,
                  nnl_outcome *outcomes, nnl_arena *arena) {
    for (size_t first = 0, together = 0; first < count; first += together) {
        together = 1;
        while (first + together < count &&
               fit_one_block(runs[first].scenario, runs[first + together].scenario)) {
            together++;
        }
        together = together < FEWEST_LANES ? 1 : together;
        nnl_block *block = new_block(runs + first, together, outcomes + first, arena);
        if (observer && observer->lane >= first && observer->lane < first + together) {
            nnl_observer *own = NNL_COPY(arena, nnl_observer, observer, 1);
            own->lane -= first;
            block->observer = own;
        }
        nnl_loop_advance(set_up(block), SIZE_MAX);
    }
}

nnl_run nnl_run_of(const nnl_scenario *scenario, size_t contender) {
    return (nnl_run){
        .scenario = scenario,
        .controller = &scenario->contenders[contender].design,
        .params = scenario->plant.values,
        .initial = scenario->initial,
        .input = scenario->nominal.operating_point.inputs,
    };
}
