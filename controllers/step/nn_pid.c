#include "controllers/step/nn_pid_gradient.h"

#define MOST_EXPONENT 2.3  /* gains stay within a factor of 10 */
#define MOST_SPREAD 0.7    /* of an exponent about the mean of them */
#define MOST_OFFSET 0.1    /* from the tuner */
#define HOLD_BACK 5.0      /* responses */
#define RETREAT 0.02       /* of an exponent in a response, with no margin left */
#define URGENT_DEPTH 0.75  /* two more cuts than the nominal loop would bear */
#define SAFE_DISTANCE 0.45 /* |1 + L|^2, for a peak sensitivity of 1.5 */
enum { MOST_ALARMS = 6 };

static nnl_nn_pid_channel channel_of(const nnl_nn_pid *law, void *memory, size_t i) {
    return (nnl_nn_pid_channel){law, &law->pid.loops[i], &law->loops[i],
                                (nnl_nn_pid_state *)memory + i};
}

/* The integral takes up the change in the other two terms, so the input does not jump. */
static void set_gains(const nnl_nn_pid_channel *self) {
    nnl_nn_pid_state *state = self->state;
    const nnl_real *offsets = nnl_tuner_offsets(&state->tuner);
    const nnl_real old_kp = state->gains.kp;
    for (size_t i = 0; i < NNL_PID_TERMS; i++) {
        state->exponents[i] = nnl_nn_pid_clip(state->exponents[i], MOST_EXPONENT);
        state->factors[i] = exp(state->exponents[i] + nnl_nn_pid_clip(offsets[i], MOST_OFFSET));
    }
    const nnl_pid_gains *start = &self->pid->gains;
    const nnl_real old_kd = state->gains.kd;
    state->gains = (nnl_pid_gains){start->kp * state->factors[0], start->ki * state->factors[1],
                                   start->kd * state->factors[2]};
    const nnl_real derivative =
        old_kd == 0 ? 0 : state->pid.derivative * (state->gains.kd / old_kd);
    const nnl_real bump =
        (old_kp - state->gains.kp) * state->pid.error + (state->pid.derivative - derivative);
    state->pid.derivative = derivative;
    state->pid.integral += bump;
    state->carry += bump;
}

/* A cut also halves the lead that ki has gained on kp, as that alone can make a loop ring. */
static void shift_exponents(const nnl_nn_pid_channel *self, nnl_real shift) {
    nnl_real *exponents = self->state->exponents;
    if (shift < 0) {
        exponents[1] -= nnl_max(0, exponents[1] - exponents[0]) / 2;
    }
    for (size_t i = 0; shift != 0 && i < NNL_PID_TERMS; i++) {
        exponents[i] += shift;
        self->state->pending[i] = 0;
    }
    set_gains(self);
}

/* Only the set point tells the plant from a disturbance: other closed-loop data fit -1/C. */
static bool is_excited(const nnl_nn_pid_channel *self) {
    return self->state->excitation >
           nnl_max(nnl_max(self->scales->noise, 0.01 * self->scales->least_scale),
                   0.2 * fabs(self->state->pid.error));
}

/* A cut that the model cannot learn the reason for is put down to a rise in the plant's gain. */
static void cut_gains(const nnl_nn_pid_channel *self, nnl_real count) {
    nnl_nn_pid_state *state = self->state;
    shift_exponents(self, count * log(NNL_NN_PID_CUT));
    if (!is_excited(self)) {
        nnl_arx_scale_gain(&self->scales->model, &state->model, pow(NNL_NN_PID_CUT, -count));
    }
    state->standing_cuts += count;
    state->cuts_in_run += count;
}

/* A large overshoot takes back a rise of kp and ki, and swaying takes back a cut. Ringing that
 * outlasts all the cuts is forced from outside: they are undone, and ringing of that height is let
 * be. */
static void answer_ringing(const nnl_nn_pid_channel *self, nnl_ringing_verdict verdict) {
    nnl_nn_pid_state *state = self->state;
    const nnl_real height = state->ringing.last.height;
    const bool is_urgent = verdict == NNL_GROWING || state->stride.is_saturated;
    const nnl_real level = nnl_max(state->exponents[0], state->exponents[1]);
    if (verdict == NNL_OVERSHOOT) {
        for (size_t i = 0; i < 2; i++) {
            state->exponents[i] -= nnl_clamp(state->exponents[i], 0, -log(NNL_NN_PID_CUT));
            state->pending[i] = 0;
        }
        set_gains(self);
    } else if (verdict == NNL_SWAYING) {
        cut_gains(self, state->standing_cuts > 0 && level < 0 ? -1 : 0);
    } else if (height < state->forced_height) {
        return;
    } else if (++state->alarms > MOST_ALARMS && !is_urgent) {
        cut_gains(self, -state->cuts_in_run);
        state->forced_height = 2 * height;
    } else if (level + log(NNL_NN_PID_CUT) >
               self->scales->lowest_cut - (is_urgent ? URGENT_DEPTH : 0)) {
        /* A lone, mild alarm may be chance: descent is left free to take that cut back. */
        if (state->alarms == 1 && !is_urgent && !is_excited(self)) {
            shift_exponents(self, log(NNL_NN_PID_CUT));
        } else {
            cut_gains(self, 1);
        }
    }
}

/* A gain that is 0 follows the others, so that it does not hold them back. Descent alone takes kp
 * and kd only part of the way to the lowest cut: a disturbance above the loop's speed asks for ever
 * less gain, which would lose an unstable plant. */
static void take_steps(const nnl_nn_pid_channel *self, const nnl_real *steps) {
    const nnl_pid_gains *start = &self->pid->gains;
    const nnl_real used[NNL_PID_TERMS] = {start->kp != 0, start->ki != 0, start->kd != 0};
    const nnl_real lowest =
        nnl_min(0.4 * self->scales->lowest_cut, self->scales->lowest_cut + 0.6) +
        self->state->standing_cuts * log(NNL_NN_PID_CUT);
    nnl_real *exponents = self->state->exponents;
    nnl_real next[NNL_PID_TERMS];
    for (size_t i = 0; i < NNL_PID_TERMS; i++) {
        next[i] = exponents[i] + steps[i];
    }
    const nnl_real mean = nnl_dot(NNL_PID_TERMS, used, next) / (used[0] + used[1] + used[2]);
    for (size_t i = 0; i < NNL_PID_TERMS; i++) {
        const nnl_real least = i == 1 ? -MOST_EXPONENT : nnl_min(exponents[i], lowest);
        exponents[i] =
            nnl_max(least, mean + used[i] * nnl_nn_pid_clip(next[i] - mean, MOST_SPREAD));
    }
}

/* Steps are held back and let out over a few responses. Taken at once, they would raise the gains
 * as each transient begins and lower them as it ends, and so cause the overshoot they answer. */
static void descend(const nnl_nn_pid_channel *self, const nnl_real *found, nnl_real pace) {
    nnl_nn_pid_state *state = self->state;
    nnl_real steps[NNL_PID_TERMS];
    for (size_t i = 0; i < NNL_PID_TERMS; i++) {
        state->pending[i] += isfinite(found[i]) ? found[i] : 0;
        steps[i] = state->pending[i] * pace / HOLD_BACK;
        state->pending[i] -= steps[i];
    }
    nnl_margin_advance(self->scales->grid, &state->model.slopes, state->factors, &state->sweep);
    nnl_margin_defend(&state->sweep.least, state->least_distance, state->factors, RETREAT * pace,
                      steps);
    take_steps(self, steps);
}

static void end_stride(const nnl_nn_pid_channel *self, bool frozen) {
    const nnl_nn_pid_loop *scales = self->scales;
    nnl_nn_pid_state *state = self->state;
    const nnl_stride *sums = &state->stride;
    const nnl_real count = (nnl_real)scales->stride;
    const nnl_real pace = count / scales->response;
    const nnl_real error = sums->error / count;
    const nnl_real u = sums->u / count;
    state->error_scale =
        nnl_max(nnl_max(fabs(error), scales->least_scale), state->error_scale * (1 - pace / 50));
    state->excitation = nnl_max(fabs(state->setpoint_lead), state->excitation * (1 - pace / 3));
    state->setpoint_lead *= 1 - pace / 2;
    state->forced_height *= 1 - pace / 5000;

    const nnl_real y = sums->first_y / scales->y_span;
    if (is_excited(self) && !frozen) {
        nnl_arx_learn(&scales->model, &state->model, y);
    }
    nnl_arx_push(&state->model.past, y, sums->smooth_u / (count * scales->u_span));
    nnl_nn_pid_advance_sensitivities(self);
    const nnl_real u_move = u - state->last_u;
    state->last_u = u;
    if (frozen) {
        return;
    }
    nnl_real steps[NNL_PID_TERMS] = {0};
    const bool learns = fabs(error) > scales->noise / sqrt(count);
    if (learns) {
        nnl_nn_pid_find_steps(self, error, u_move, steps);
    }
    if (self->law->has_tuner) {
        if (learns && nnl_all_finite(NNL_PID_TERMS, steps)) {
            nnl_tuner_train(&state->tuner, steps);
        }
        nnl_tuner_run(&state->tuner, pace / HOLD_BACK, state->y / scales->y_span,
                      state->pid.error / scales->y_span);
    }
    if (learns || self->law->has_tuner ||
        nnl_dot(NNL_PID_TERMS, state->pending, state->pending) > 1e-8) {
        descend(self, steps, pace);
        set_gains(self);
    }
}

static void smooth(const nnl_nn_pid_channel *self, size_t which, nnl_real value) {
    nnl_real *stages = self->state->smooth[which];
    stages[0] += self->scales->smoothing * (value - stages[0]);
    stages[1] += self->scales->smoothing * (stages[0] - stages[1]);
}

static void learn(const nnl_nn_pid_channel *self, const nnl_sample *in, nnl_real applied,
                  nnl_real integrated) {
    const nnl_real setpoint = in->setpoint[self->pid->output];
    const nnl_nn_pid_loop *scales = self->scales;
    nnl_nn_pid_state *state = self->state;
    nnl_stride *sums = &state->stride;
    const nnl_real move = nnl_difference(setpoint, state->setpoint, self->pid->is_angle);
    state->setpoint = setpoint;
    state->setpoint_lead += move;
    smooth(self, 0, state->y);
    smooth(self, 1, applied - state->u_centre);
    if (sums->count++ == 0) {
        sums->first_y = state->smooth[0][1];
    }
    sums->is_saturated |= applied != state->pid.wanted;
    sums->smooth_u += state->smooth[1][1];
    sums->u += applied;
    sums->error += state->pid.error;
    sums->terms[0] += state->pid.proportional;
    sums->terms[1] += integrated;
    sums->terms[2] += state->pid.derivative;

    const nnl_ringing_verdict verdict = nnl_ringing_watch(
        &state->ringing, state->pid.error, move,
        nnl_max(2.5 * scales->noise, 0.04 * state->error_scale), &scales->ringing);
    if (verdict != NNL_CALM && !in->frozen) {
        answer_ringing(self, verdict);
    } else if (state->ringing.run == 0) {
        state->alarms = 0;
        state->cuts_in_run = 0;
    }
    if (sums->count == scales->stride) {
        end_stride(self, in->frozen);
        *sums = (nnl_stride){0};
    }
    for (size_t i = 0; i < NNL_PID_TERMS; i++) {
        nnl_raise(in, fabs(state->exponents[i]) >= MOST_EXPONENT ? NNL_AT_BOUND : 0);
    }
    nnl_raise(in, applied != state->pid.wanted ? NNL_PAUSED : 0);
    const nnl_real faded = state->carry / scales->response;
    state->pid.integral -= faded;
    state->carry -= faded;
}

/* As if the loop had rested where its PID now stands, under input u. */
static void forget_past(const nnl_nn_pid_channel *self, nnl_real u) {
    const nnl_nn_pid_loop *scales = self->scales;
    nnl_nn_pid_state *state = self->state;
    state->setpoint = state->pid.last_y;
    state->y = nnl_difference(state->pid.last_y, scales->y_centre, self->pid->is_angle);
    state->last_u = u;
    state->carry = state->setpoint_lead = state->excitation = 0;
    state->stride = (nnl_stride){0};
    for (size_t i = 0; i < 2; i++) {
        state->smooth[0][i] = state->y;
        state->smooth[1][i] = u - state->u_centre;
    }
    for (size_t i = 0; i < NNL_ARX_MOST_DELAY + NNL_ARX_TAPS; i++) {
        nnl_arx_push(&state->model.past, state->y / scales->y_span,
                     (u - state->u_centre) / scales->u_span);
    }
}

static void start(const nnl_nn_pid_channel *self, const nnl_sample *in, const nnl_real *u,
                  nnl_rng *rng) {
    const nnl_nn_pid_loop *scales = self->scales;
    nnl_nn_pid_state *state = self->state;
    nnl_pid_start(self->pid, &state->pid, in, u);
    set_gains(self);
    state->u_centre = u[self->pid->input];
    forget_past(self, state->u_centre);
    state->error_scale = scales->least_scale;
    nnl_arx_start(&scales->model, &state->model, state->y / scales->y_span, 0);
    for (size_t i = 0; i < NNL_MARGIN_FREQUENCIES; i++) {
        nnl_margin_advance(scales->grid, &state->model.slopes, state->factors, &state->sweep);
    }
    state->least_distance = nnl_clamp(state->sweep.least.distance, 0.15, SAFE_DISTANCE);
    if (self->law->has_tuner) {
        nnl_tuner_start(&state->tuner, rng);
    }
}

static void reset(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u,
                  nnl_rng *rng) {
    const nnl_nn_pid *law = constants;
    for (size_t i = 0; i < law->pid.n_loops; i++) {
        const nnl_nn_pid_channel self = channel_of(law, memory, i);
        start(&self, in, u, rng);
    }
}

static void resume(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u) {
    const nnl_nn_pid *law = constants;
    for (size_t i = 0; i < law->pid.n_loops; i++) {
        const nnl_nn_pid_channel self = channel_of(law, memory, i);
        self.state->pid.integral -= self.state->carry;
        nnl_pid_resume(self.pid, &self.state->gains, &self.state->pid, in, u);
        forget_past(&self, u[self.pid->input]);
    }
}

static void restore(const void *constants, void *memory) {
    const nnl_nn_pid *law = constants;
    for (size_t i = 0; i < law->pid.n_loops; i++) {
        const nnl_nn_pid_channel self = channel_of(law, memory, i);
        nnl_arx_scale_gain(&self.scales->model, &self.state->model, 1);
        set_gains(&self);
    }
}

static void step(const void *constants, void *memory, const nnl_sample *in, nnl_real *u) {
    const nnl_nn_pid *law = constants;
    nnl_pid_hold_unpaired(&law->pid, u);
    for (size_t i = 0; i < law->pid.n_loops; i++) {
        const nnl_nn_pid_channel self = channel_of(law, memory, i);
        nnl_nn_pid_state *state = self.state;
        state->y +=
            nnl_difference(in->measured[self.pid->slot], state->pid.last_y, self.pid->is_angle);
        u[self.pid->input] = nnl_pid_command(self.pid, &state->gains, &state->pid, in);
    }
}

static void update(const void *constants, void *memory, const nnl_sample *in,
                   const nnl_real *applied) {
    const nnl_nn_pid *law = constants;
    for (size_t i = 0; i < law->pid.n_loops; i++) {
        const nnl_nn_pid_channel self = channel_of(law, memory, i);
        nnl_pid_state *pid = &self.state->pid;
        const nnl_real before = pid->integral;
        const nnl_real input = nnl_heeded(in, self.pid->input, pid->wanted, applied);
        nnl_pid_integrate(self.pid, &self.state->gains, pid, input);
        if (law->rate > 0) {
            learn(&self, in, input, pid->integral - before);
        }
    }
}

static void report(const void *constants, const void *memory, nnl_real *signals) {
    const nnl_nn_pid *law = constants;
    const nnl_nn_pid_state *states = memory;
    for (size_t i = 0; i < law->pid.n_loops; i++) {
        *signals++ = states[i].gains.kp;
        *signals++ = states[i].gains.ki;
        *signals++ = states[i].gains.kd;
    }
}

const nnl_law nnl_nn_pid_law = {.reset = reset,
                                .resume = resume,
                                .step = step,
                                .update = update,
                                .restore = restore,
                                .report = report};
