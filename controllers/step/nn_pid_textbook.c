#include "controllers/step/nn_pid_textbook.h"

#include "nn/kernel/mlp.h"
#include "nn/kernel/rbf.h"

#define NETWORK_RATE 0.25
#define MOMENTUM 0.05

/* Places among an RBF unit's weights. */
enum { HEIGHT, WIDTH, CENTRE, UNIT_SIZE = CENTRE + 3 };

typedef struct {
    nnl_real rate, setpoint, y, error;
    nnl_real start[3]; /* the starting gains' sizes */
    nnl_real sign;     /* of those gains; the rules see an input that raises the output */
} lesson;

static nnl_real sign_of(const nnl_pid_loop *loop) {
    return loop->gains.kp + loop->gains.ki + loop->gains.kd < 0 ? -1 : 1;
}

static lesson lesson_of(const nnl_textbook_pid *self, const nnl_pid_loop *loop,
                        const nnl_sample *in) {
    const nnl_pid_gains *gains = &loop->gains;
    const nnl_real setpoint = in->setpoint[loop->output];
    const nnl_real y = in->measured[loop->slot];
    return (lesson){
        .rate = in->frozen ? 0 : self->rate,
        .setpoint = setpoint,
        .y = y,
        .error = nnl_difference(setpoint, y, loop->is_angle),
        .start = {fabs(gains->kp), fabs(gains->ki) * loop->sample_time,
                  fabs(gains->kd) / loop->sample_time},
        .sign = sign_of(loop),
    };
}

/* Skips a step that would leave the weights unusable. */
static void climb(nnl_textbook_state *state, size_t n, nnl_real rate, nnl_real momentum,
                  const nnl_real *gradient) {
    for (size_t j = 0; j < n; j++) {
        const nnl_real move = rate * gradient[j] + momentum * state->moves[j];
        if (rate != 0 && isfinite(state->weights[j] + move)) {
            state->moves[j] = move;
            state->weights[j] += move;
        }
    }
}

/* w_i += eta_i e u1 X_i,  K_i = K w_i / sum |w|. */
static void hebb(const lesson *now, nnl_textbook_state *state) {
    const nnl_real *x = state->last_x;
    const nnl_real *w = state->weights;
    const nnl_real gradient[] = {0.4 * x[0], 0.35 * x[1], 0.4 * x[2]};
    climb(state, 3, now->rate * now->error * state->u[0], 0, gradient);
    const nnl_real sum = fabs(w[0]) + fabs(w[1]) + fabs(w[2]);
    for (size_t i = 0; sum > 0 && i < 3; i++) {
        state->gains[i] = (now->start[0] + now->start[1] + now->start[2]) * (w[i] / sum);
    }
}

/* K_i = K0_i (1 + tanh(net_i(r, y, e))), with sign(dy / du) for the plant's slope. */
static void back_propagate(const lesson *now, nnl_textbook_state *state) {
    static const size_t sizes[] = {3, 5, 3};
    const nnl_mlp net = {.n_layers = 2, .sizes = sizes};
    nnl_real values[3 + 5 + 3] = {now->setpoint, now->y, now->error};
    nnl_real deltas[3 + 5 + 3];
    nnl_real output_deltas[3];
    nnl_real gradient[NNL_TEXTBOOK_WEIGHTS];
    const nnl_real *sums = nnl_mlp_forward(&net, state->weights, values);
    const nnl_real slope = nnl_sign((now->y - state->y[0]) * (state->u[0] - state->u[1]));
    for (size_t i = 0; i < 3; i++) {
        const nnl_real squashed = tanh(sums[i]);
        state->gains[i] = now->start[i] * (1 + squashed);
        output_deltas[i] =
            now->error * slope * state->x[i] * now->start[i] * (1 - squashed * squashed);
    }
    nnl_mlp_backward(&net, state->weights, values, output_deltas, deltas, gradient);
    climb(state, NNL_TEXTBOOK_WEIGHTS, now->rate * NETWORK_RATE, MOMENTUM, gradient);
}

/* Gaussians of (du, y1, y2) predict y, and their slope J in du gives K_i += 0.2 e J X_i. Each unit
 * moves its own centre and width, so each is a grid of one. */
static void identify(const lesson *now, nnl_textbook_state *state) {
    const nnl_real z[] = {state->u[0] - state->u[1], state->y[0], state->y[1]};
    nnl_real gradient[NNL_TEXTBOOK_UNITS * UNIT_SIZE] = {0};
    nnl_real miss = now->y;
    nnl_real slope = 0;
    for (size_t j = 0; j < NNL_TEXTBOOK_UNITS; j++) {
        const nnl_real *unit = state->weights + j * UNIT_SIZE;
        nnl_real *slopes = gradient + j * UNIT_SIZE;
        nnl_rbf_axis axes[3];
        nnl_real work[3];
        for (size_t i = 0; i < 3; i++) {
            axes[i] = (nnl_rbf_axis){.count = 1, .first = unit[CENTRE + i], .width = unit[WIDTH]};
        }
        const nnl_rbf_grid grid = {3, axes};
        nnl_rbf_activate(&grid, z, work, &slopes[HEIGHT]);
        for (size_t i = 0; i < 3; i++) {
            slopes[CENTRE + i] = -nnl_rbf_slope(&grid, z, &slopes[HEIGHT], &unit[HEIGHT], i);
            slopes[WIDTH] += slopes[CENTRE + i] * (z[i] - unit[CENTRE + i]) / unit[WIDTH];
        }
        miss -= unit[HEIGHT] * slopes[HEIGHT];
        slope -= slopes[CENTRE];
    }
    climb(state, sizeof gradient / sizeof *gradient, now->rate > 0 ? NETWORK_RATE * miss : 0,
          MOMENTUM, gradient);
    for (size_t i = 0; i < 3; i++) {
        const nnl_real gain =
            state->gains[i] + now->rate * 0.2 * now->error * slope * state->last_x[i];
        state->gains[i] = isfinite(gain) ? nnl_max(0, gain) : state->gains[i];
    }
}

static void take_over(const lesson *now, nnl_textbook_state *state, nnl_real u) {
    state->y[0] = state->y[1] = now->y;
    state->u[0] = state->u[1] = now->sign * u;
}

static void resume(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u) {
    const nnl_textbook_pid *self = constants;
    for (size_t i = 0; i < self->pid.n_loops; i++) {
        nnl_textbook_state *state = (nnl_textbook_state *)memory + i;
        const lesson now = lesson_of(self, &self->pid.loops[i], in);
        take_over(&now, state, u[self->pid.loops[i].input]);
        state->x[0] = 0;
        state->x[1] = now.error;
    }
}

static void reset(const void *constants, void *memory, const nnl_sample *in, const nnl_real *u,
                  nnl_rng *rng) {
    static const nnl_real first_unit[UNIT_SIZE] = {10, 40, 30, 30, 30};
    const nnl_textbook_pid *self = constants;
    for (size_t i = 0; i < self->pid.n_loops; i++) {
        nnl_textbook_state *state = (nnl_textbook_state *)memory + i;
        const lesson now = lesson_of(self, &self->pid.loops[i], in);
        take_over(&now, state, u[self->pid.loops[i].input]);
        for (size_t j = 0; j < 3; j++) {
            state->gains[j] = state->weights[j] = now.start[j];
        }
        for (size_t j = 0; self->rule != NNL_RULE_HEBB && j < NNL_TEXTBOOK_WEIGHTS; j++) {
            state->weights[j] = self->rule == NNL_RULE_BP ? nnl_rng_uniform(rng, -0.5, 0.5)
                                                          : first_unit[j % UNIT_SIZE];
        }
    }
}

static void step(const void *constants, void *memory, const nnl_sample *in, nnl_real *u) {
    const nnl_textbook_pid *self = constants;
    nnl_pid_hold_unpaired(&self->pid, u);
    for (size_t i = 0; i < self->pid.n_loops; i++) {
        nnl_textbook_state *state = (nnl_textbook_state *)memory + i;
        const lesson now = lesson_of(self, &self->pid.loops[i], in);
        for (size_t j = 0; j < 3; j++) {
            state->last_x[j] = state->x[j];
        }
        state->x[0] = now.error - state->last_x[1];
        state->x[1] = now.error;
        state->x[2] = state->x[0] - state->last_x[0];
        if (self->rule == NNL_RULE_HEBB) {
            hebb(&now, state);
        } else if (self->rule == NNL_RULE_BP) {
            back_propagate(&now, state);
        } else {
            identify(&now, state);
        }
        state->y[1] = state->y[0];
        state->y[0] = now.y;
        u[self->pid.loops[i].input] = now.sign * (state->u[0] + nnl_dot(3, state->gains, state->x));
    }
}

static void update(const void *constants, void *memory, const nnl_sample *in,
                   const nnl_real *applied) {
    const nnl_textbook_pid *self = constants;
    for (size_t i = 0; i < self->pid.n_loops; i++) {
        nnl_textbook_state *state = (nnl_textbook_state *)memory + i;
        const nnl_pid_loop *loop = &self->pid.loops[i];
        state->u[1] = state->u[0];
        state->u[0] = sign_of(loop) * applied[loop->input];
    }
    (void)in;
}

static void report(const void *constants, const void *memory, nnl_real *signals) {
    const nnl_textbook_pid *self = constants;
    const nnl_textbook_state *states = memory;
    for (size_t i = 0; i < self->pid.n_loops; i++) {
        const nnl_pid_loop *loop = &self->pid.loops[i];
        *signals++ = sign_of(loop) * states[i].gains[0];
        *signals++ = sign_of(loop) * states[i].gains[1] / loop->sample_time;
        *signals++ = sign_of(loop) * states[i].gains[2] * loop->sample_time;
    }
}

const nnl_law nnl_textbook_pid_law = {
    .reset = reset, .resume = resume, .step = step, .update = update, .report = report};
