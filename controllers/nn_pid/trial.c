#include "controllers/nn_pid/trial.h"

enum { MOST_SAMPLES = 1 << 19 };

static size_t dead_samples(const nnl_design *task, const nnl_pid_loop *loop) {
    const nnl_rig *rig = task->rig;
    const double delay =
        rig->actuators[loop->input].delay + rig->sensors[task->layout->outputs[loop->output]].delay;
    return (size_t)fmin(round(delay / rig->sample_time), MOST_SAMPLES);
}

/* A loop of the trial. All its dead time stands before the plant. */
typedef struct {
    nnl_pid_loop pid;
    nnl_pid_state state;
    double first_y, target, *line;
    size_t line_size;
} running_loop;

static running_loop start_loop(const nnl_trial *trial, size_t i, nnl_point point) {
    const nnl_design *task = trial->task;
    nnl_pid_loop pid = trial->pid->loops[i];
    const nnl_range range = task->rig->references[pid.output].range;
    pid.slot = task->layout->outputs[pid.output];
    pid.gains = (nnl_pid_gains){pid.gains.kp * trial->factor, pid.gains.ki * trial->factor,
                                pid.gains.kd * trial->factor};
    running_loop loop = {
        .pid = pid,
        .first_y = point.signals[pid.slot],
        .target = range.low + trial->place * (range.high - range.low),
        .line_size = dead_samples(task, &pid) + 1,
    };
    loop.line = NNL_NEW(task->arena, double, loop.line_size);
    for (size_t k = 0; k < loop.line_size; k++) {
        loop.line[k] = point.inputs[pid.input];
    }
    nnl_pid_start(&pid, &loop.state, &(nnl_sample){.measured = point.signals}, point.inputs);
    return loop;
}

/* Eases every set point to its place, applies `load`, and adds `weight` times
 * what follows to the record. The limits move with the load, which so never uses them up. */
static bool simulate(const nnl_trial *trial, double load, double weight, nnl_trial_record *record) {
    const nnl_design *task = trial->task;
    const nnl_nominal *plant = task->rig->plant;
    const nnl_point start = {
        plant->at_rest ? plant->operating_point.signals
                       : NNL_COPY(task->arena, double, task->rig->initial, task->layout->n_signals),
        plant->operating_point.inputs};
    const nnl_point now = nnl_point_copy(task->layout, start, task->arena);
    double *setpoints = NNL_NEW(task->arena, double, task->layout->n_outputs);
    running_loop *loops = NNL_NEW(task->arena, running_loop, trial->pid->n_loops);
    for (size_t i = 0; i < trial->pid->n_loops; i++) {
        loops[i] = start_loop(trial, i, now);
    }
    nnl_rng rng = {1};
    double level = load;
    plant->reset(plant->self, now.signals);
    for (size_t k = 0; k < 2 * trial->length; k++) {
        const double eased = nnl_min(1, 4 * (double)k / (double)trial->length);
        if (trial->hold > 0 && k % trial->hold == 0 && nnl_rng_uniform(&rng, 0, 1) < 0.4) {
            level = load * nnl_rng_uniform(&rng, -1, 1);
        }
        for (size_t i = 0; i < trial->pid->n_loops; i++) {
            running_loop *loop = &loops[i];
            const nnl_actuator *actuator = &task->rig->actuators[loop->pid.input];
            const bool is_loaded = i == trial->loop && k >= trial->length;
            const double added = is_loaded ? level : 0;
            setpoints[loop->pid.output] = loop->first_y + eased * (loop->target - loop->first_y);
            const double command = nnl_clamp(
                nnl_pid_command(&loop->pid, &loop->pid.gains, &loop->state,
                                &(nnl_sample){.measured = now.signals, .setpoint = setpoints}),
                actuator->min - fabs(added), actuator->max + fabs(added));
            nnl_pid_integrate(&loop->pid, &loop->pid.gains, &loop->state, command);
            loop->line[k % loop->line_size] = command + added;
            now.inputs[loop->pid.input] = loop->line[(k + 1) % loop->line_size];
            if (is_loaded) {
                record->y[k - trial->length] += weight * now.signals[loop->pid.slot];
                record->command[k - trial->length] -= weight * command;
                record->input[k - trial->length] += weight * (command + added);
            }
        }
        if (fabs(loops[trial->loop].state.error) > trial->lost ||
            !plant->step(plant->self, now.inputs, now.signals)) {
            return false;
        }
    }
    const running_loop *own = &loops[trial->loop];
    const nnl_actuator *limits = &task->rig->actuators[own->pid.input];
    return load != 0 || (own->state.wanted >= limits->min && own->state.wanted <= limits->max);
}

/* The difference of two runs leaves out whatever the loop would have done anyway. */
bool nnl_trial_run(const nnl_trial *trial, nnl_trial_record *record) {
    const size_t n = trial->length;
    double *room = NNL_NEW(trial->task->arena, double, 3 * n);
    *record = (nnl_trial_record){room, room + n, room + 2 * n};
    return simulate(trial, trial->load, 1 / trial->load, record) &&
           simulate(trial, 0, -1 / trial->load, record) && nnl_all_finite(3 * n, room);
}

static double spread(const double *x, size_t from, size_t to) {
    nnl_range range = {x[from], x[from]};
    for (size_t k = from; k < to; k++) {
        range = (nnl_range){nnl_min(range.low, x[k]), nnl_max(range.high, x[k])};
    }
    return range.high - range.low;
}

bool nnl_trial_settle(nnl_trial *trial, nnl_trial_record *record) {
    const nnl_rig *rig = trial->task->rig;
    const double longest = nnl_clamp(rig->duration / rig->sample_time, 2048, MOST_SAMPLES);
    const size_t shortest = 64 + 8 * dead_samples(trial->task, &trial->pid->loops[trial->loop]);
    trial->length = trial->length > shortest ? trial->length : shortest;
    for (;; trial->length *= 2) {
        const size_t n = trial->length;
        const bool is_last = (double)n >= longest;
        /* A short trial may fail only because it hurries the set point. */
        const bool is_held = nnl_trial_run(trial, record);
        const double whole = spread(record->command, 0, n);
        const double late = spread(record->command, n - n / 4, n);
        if (is_held && record->command[n - 1] > 1e-9 * whole && whole < 50 &&
            late < (is_last ? 0.4 : 0.03) * whole) {
            return true;
        }
        if (is_last || (is_held && whole > 1e6)) {
            return false;
        }
    }
}
