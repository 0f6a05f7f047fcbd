/* One run's walk through a signal. Time only moves forwards. */
#ifndef NNL_SIM_SIGNALS_PLAYER_H
#define NNL_SIM_SIGNALS_PLAYER_H

#include "sim/signals/signal.h"

typedef struct {
    const nnl_signal *signal;
    nnl_cursor *cursors;
    double level; /* of the parts that are flat */
    double until; /* the next edge */
} nnl_player;

nnl_player nnl_player_new(const nnl_signal *signal, nnl_rng rng, nnl_arena *arena);

void nnl_player_catch_up(nnl_player *player, double t);

/* Passes every edge up to t, which should include the clock's slack. */
static inline void nnl_player_seek(nnl_player *player, double t) {
    if (t >= player->until) {
        nnl_player_catch_up(player, t);
    }
}

/* Within the current pieces. */
static inline double nnl_player_value(const nnl_player *player, double t, double t_switch) {
    const nnl_signal *signal = player->signal;
    double value = player->level;
    for (size_t i = 0; signal->is_curved && i < signal->n_parts; i++) {
        const nnl_signal_part *part = &signal->parts[i];
        value += part->value ? part->value(part->settings, &player->cursors[i], t, t_switch) : 0;
    }
    return value;
}

static inline double nnl_player_sample(nnl_player *player, double t, double slack) {
    nnl_player_seek(player, t + slack);
    return nnl_player_value(player, t, t);
}

#endif
