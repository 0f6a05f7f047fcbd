/* One bundle's free run, recorded so that its errors can be differentiated.
 *
 * Each step is  e = output(x) - y;  x -= K e, during the warm-up;  x = advance(x).  The gains K are
 * constants, so the state that scoring starts from follows the weights as it would in use. */
#ifndef NNL_NN_DYNAMIC_STATE_SPACE_TAPE_H
#define NNL_NN_DYNAMIC_STATE_SPACE_TAPE_H

#include "core/lanes.h"
#include "nn/dynamic/state_space/member.h"
#include "nn/dynamic/state_space/segments.h"

/* One value for each segment of a bundle. */
typedef struct {
    double lane[NNL_BUNDLE];
} nnl_pack;

#define NNL_EACH_SEGMENT(l) NNL_EACH_LANE (l, NNL_BUNDLE)

NNL_INLINE void nnl_pack_fill(nnl_pack *to, double value) {
    nnl_lanes_fill(NNL_BUNDLE, value, to->lane);
}

NNL_INLINE void nnl_pack_copy(nnl_pack *to, const nnl_pack *from) {
    nnl_lanes_copy(NNL_BUNDLE, 1, from->lane, to->lane);
}

NNL_INLINE void nnl_pack_add_scaled(nnl_pack *to, double factor, const nnl_pack *a) {
    NNL_EACH_SEGMENT(l) {
        to->lane[l] += factor * a->lane[l];
    }
}

NNL_INLINE void nnl_pack_add_product(nnl_pack *to, const nnl_pack *a, const nnl_pack *b) {
    NNL_EACH_SEGMENT(l) {
        to->lane[l] += a->lane[l] * b->lane[l];
    }
}

NNL_INLINE void nnl_pack_multiply(nnl_pack *to, const nnl_pack *a, const nnl_pack *b) {
    NNL_EACH_SEGMENT(l) {
        to->lane[l] = a->lane[l] * b->lane[l];
    }
}

/* `a` times the slope of tanh where its value is `unit`. */
NNL_INLINE void nnl_pack_through_unit(nnl_pack *to, const nnl_pack *a, const nnl_pack *unit) {
    NNL_EACH_SEGMENT(l) {
        to->lane[l] = a->lane[l] * (1 - unit->lane[l] * unit->lane[l]);
    }
}

typedef struct {
    nnl_state_space net;
    const size_t *delays;
    const nnl_segments *cut;
    double whitening; /* what counts is e(k) - whitening e(k-1) */

    /* The bundle in hand. */
    const nnl_segment *segments;
    const nnl_pack *start; /* the first states; then for each row of warm-up, -K by rows */
    size_t steps;

    nnl_pack *frames; /* for each step: see below */
    nnl_pack *errors; /* for each step and output, weighted */
    nnl_pack *scratch;
} nnl_tape;

/* A frame holds (z, 1, units) of `advance`, the same of `output`, the row's weight, and 1 in each
 * segment that has not ended. */
static inline size_t nnl_frame_output(const nnl_state_space *net) {
    return nnl_map_values(net->advance);
}

static inline size_t nnl_frame_weight(const nnl_state_space *net) {
    return nnl_frame_output(net) + nnl_map_values(net->output);
}

static inline size_t nnl_frame_size(const nnl_state_space *net) {
    return nnl_frame_weight(net) + 2;
}

static inline const nnl_pack *nnl_tape_gains(const nnl_tape *self, size_t step) {
    return self->start + self->net.advance.n_out * (1 + step * self->net.output.n_out);
}

nnl_tape nnl_tape_new(const nnl_member *member, const nnl_segments *cut, nnl_arena *arena);

/* Runs the bundle with net.weights, and returns its sum of squared errors. */
double nnl_tape_record(const nnl_tape *self, bool keeps_frames, bool keeps_errors);

/* Back-propagation through time: adds scales J'e to `sum`, weight by weight. */
void nnl_tape_add_gradient(const nnl_tape *self, const double *scales, double *sum);

#endif
