#include "sim/run/film.h"

enum { MOST_FRAMES = 600 };

nnl_film nnl_film_new(const nnl_run *run, nnl_arena *arena) {
    const nnl_scenario *scenario = run->scenario;
    const size_t stride = scenario->clock.last / MOST_FRAMES + 1;
    const size_t most = scenario->clock.last / stride + 1;
    if (!scenario->plant.pose) {
        return (nnl_film){0};
    }
    return (nnl_film){run,
                      NNL_NEW(arena, nnl_pose, most),
                      NNL_NEW(arena, nnl_pose, most),
                      .most = most,
                      .stride = stride,
                      .x = NNL_NEW(arena, double, scenario->plant.layout.n_states)};
}

void nnl_film_add(nnl_film *self, const nnl_row_values *row) {
    if (!self->poses || self->rows++ % self->stride != 0) {
        return;
    }
    const nnl_scenario *scenario = self->run->scenario;
    const nnl_layout *layout = &scenario->plant.layout;
    nnl_put(self->x, scenario->nominal.operating_point.signals, layout->n_states);
    for (size_t o = 0; o < layout->n_outputs; o++) {
        self->x[layout->outputs[o]] = row->targets[o];
    }
    self->aims[self->count] = scenario->plant.pose(self->run->params, self->x);
    self->poses[self->count++] = scenario->plant.pose(self->run->params, row->values);
}
