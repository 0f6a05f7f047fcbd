#include "sim/loop/references.h"

#include "sim/signals/player.h"

struct nnl_track {
    size_t first, count; /* output * width + lane */
    nnl_player player;
    const nnl_filter *model;
    double state[NNL_FILTER_MOST_ORDER];
    bool is_angle;
    double target; /* the last one */
};

static bool plays_the_same(const struct nnl_track *track, const nnl_signal *signal, double output) {
    return track->player.signal == signal && !signal->is_random &&
           (!track->model || track->target == output);
}

nnl_references nnl_references_new(nnl_block *block) {
    const nnl_layout *layout = block->layout;
    nnl_references self = {.block = block};
    block->references = nnl_block_rows(block, layout->n_outputs);
    block->targets = nnl_block_rows(block, layout->n_outputs);
    for (size_t i = 0; i < layout->n_outputs; i++) {
        struct nnl_track *track = nullptr;
        for (size_t lane = 0; lane < block->width; lane++) {
            const nnl_scenario *scenario = block->runs[lane].scenario;
            const nnl_reference_model *model = scenario->reference_info[i].model;
            const double output = block->values[layout->outputs[i] * block->width + lane];
            if (track &&
                (lane >= block->count || plays_the_same(track, &scenario->references[i], output))) {
                track->count++;
                continue;
            }
            const nnl_rng rng = nnl_block_stream(block, lane, NNL_STREAM_REFERENCE, i);
            track = NNL_PUSH(block->arena, struct nnl_track, self.tracks, self.n_tracks);
            *track = (struct nnl_track){
                .first = i * block->width + lane,
                .count = 1,
                .player = nnl_player_new(&scenario->references[i], rng, block->arena),
                .model = model ? &model->filter : nullptr,
                .is_angle = nnl_layout_output(layout, i)->is_angle,
                .target = output,
            };
            if (model) {
                nnl_filter_rest(track->model, output, track->state);
            }
        }
    }
    return self;
}

NNL_CLONED void nnl_references_sample(const nnl_references *self) {
    const nnl_block *block = self->block;
    for (size_t i = 0; i < self->n_tracks; i++) {
        struct nnl_track *track = &self->tracks[i];
        const double reference = nnl_player_sample(&track->player, block->t, block->clock.slack);
        double target = reference;
        if (track->model) {
            target = track->target = nnl_filter_follow(track->model, track->state, track->target,
                                                       reference, track->is_angle);
        }
        if (track->count == NNL_LANES) {
            nnl_lanes_fill(NNL_LANES, reference, block->references + track->first);
            nnl_lanes_fill(NNL_LANES, target, block->targets + track->first);
            continue;
        }
        for (size_t j = track->first; j < track->first + track->count; j++) {
            block->references[j] = reference;
            block->targets[j] = target;
        }
    }
}
