#include "sim/signals/player.h"

nnl_player nnl_player_new(const nnl_signal *signal, nnl_rng rng, nnl_arena *arena) {
    nnl_cursor *cursors = NNL_NEW(arena, nnl_cursor, signal->n_parts);
    for (size_t i = 0; i < signal->n_parts; i++) {
        const size_t work_size = signal->parts[i].work_size;
        cursors[i].rng = nnl_rng_branch(rng, i);
        cursors[i].work = work_size > 0 ? NNL_NEW(arena, double, work_size) : nullptr;
    }
    return (nnl_player){.signal = signal, .cursors = cursors};
}

void nnl_player_catch_up(nnl_player *player, double t) {
    player->level = 0;
    player->until = INFINITY;
    for (size_t i = 0; i < player->signal->n_parts; i++) {
        const nnl_signal_part *part = &player->signal->parts[i];
        nnl_cursor *cursor = &player->cursors[i];
        for (; t >= cursor->until; cursor->piece++) {
            part->enter(part->settings, cursor, t);
        }
        player->level += part->value ? 0 : cursor->level;
        player->until = nnl_min(player->until, cursor->until);
    }
}
