#include "sim/identify/steady.h"

#include "core/step/real.h"

enum { FIRST_WINDOW = 32 };

/* In deviations of the output. */
static constexpr double SETTLED = 2e-3;
static constexpr double ROUNDING = 1e-9;

typedef struct {
    const nnl_dynamic *model;
    const double *u;
    double *x, *next, *y, *lows, *highs, *work;
} runner;

static void run_window(runner *self, size_t steps) {
    for (size_t step = 0; step < steps; step++) {
        self->model->type->step(self->model->self, self->x, self->u, self->y, self->next,
                                self->work);
        for (size_t o = 0; o < self->model->n_outputs; o++) {
            self->lows[o] = step == 0 ? self->y[o] : nnl_min(self->lows[o], self->y[o]);
            self->highs[o] = step == 0 ? self->y[o] : nnl_max(self->highs[o], self->y[o]);
        }
        double *spare = self->x;
        self->x = self->next;
        self->next = spare;
    }
}

/* Each window is twice as long as the last, so even a slow drift moves further in it, while an
 * output that settles moves less. The first is too long for a dead time to hide in. */
double *nnl_steady_outputs(const nnl_dynamic *model, const nnl_dataset *records, const double *u,
                           size_t most_steps, nnl_arena *arena) {
    const size_t n = model->n_outputs;
    runner self = {
        .model = model,
        .u = u,
        .x = NNL_NEW(arena, double, model->n_states),
        .next = NNL_NEW(arena, double, model->n_states),
        .y = NNL_NEW(arena, double, n),
        .lows = NNL_NEW(arena, double, n),
        .highs = NNL_NEW(arena, double, n),
        .work = nnl_dynamic_work(model, arena),
    };
    double *moves = NNL_NEW(arena, double, n);
    double *steady = NNL_NEW(arena, double, n);
    const nnl_stretch start = records->stretches[0];
    model->type->estimate(model, records, start.first, start.unscored, self.x, self.work);
    size_t window = FIRST_WINDOW + model->n_states;
    run_window(&self, window);
    for (bool all_settled = false; !all_settled; window *= 2) {
        run_window(&self, window);
        all_settled = true;
        for (size_t o = 0; o < n; o++) {
            const double move = self.highs[o] - self.lows[o];
            const bool is_settled = move < ROUNDING || (move < SETTLED && move < moves[o]);
            steady[o] = is_settled ? self.y[o] : NAN;
            moves[o] = move;
            all_settled &= is_settled;
        }
        if (2 * window >= most_steps) {
            break;
        }
    }
    return steady;
}
