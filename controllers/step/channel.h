/* A signal as a network sees it:  scaled = (value - centre) / spread. */
#ifndef NNL_CONTROLLERS_STEP_CHANNEL_H
#define NNL_CONTROLLERS_STEP_CHANNEL_H

#include "core/step/real.h"

typedef struct {
    nnl_real centre, spread;
    nnl_real low, high; /* the scaled range in which the network can be trusted */
    size_t delay;       /* of an input, in samples */
    size_t slot;        /* of a measured signal, in nnl_sample.measured */
    bool is_angle;
} nnl_channel;

static inline nnl_real nnl_channel_scale(const nnl_channel *self, nnl_real value) {
    return (value - self->centre) / self->spread;
}

static inline nnl_real nnl_channel_unscale(const nnl_channel *self, nnl_real scaled) {
    return self->centre + self->spread * scaled;
}

static inline bool nnl_channels_exceeded(size_t count, const nnl_channel *channels,
                                         const nnl_real *scaled) {
    bool is_outside = false;
    for (size_t i = 0; i < count; i++) {
        is_outside |= scaled[i] < channels[i].low || scaled[i] > channels[i].high;
    }
    return is_outside;
}

#endif
