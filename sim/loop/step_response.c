#include "sim/loop/step_response.h"

#include "core/step/real.h"

static constexpr double SETTLING_BAND = 0.02;
static constexpr double ROUNDING = 1e-9; /* a share of the step below this is no overshoot */

nnl_step_response nnl_step_response_start(double t, double output, double size) {
    return (nnl_step_response){.at = t,
                               .start = output,
                               .size = size,
                               .at_tenth = NAN,
                               .at_nine_tenths = NAN,
                               .settled_at = NAN};
}

static double crossing(const nnl_step_response *self, double t, double share, double level) {
    return self->t + (t - self->t) * (level - self->share) / (share - self->share);
}

void nnl_step_response_add(nnl_step_response *self, double t, double output) {
    const double share = (output - self->start) / self->size;
    t -= self->at;
    if (share > self->highest) {
        if (self->highest < 0.1 && share >= 0.1) {
            self->at_tenth = crossing(self, t, share, 0.1);
        }
        if (self->highest < 0.9 && share >= 0.9) {
            self->at_nine_tenths = crossing(self, t, share, 0.9);
        }
        self->highest = share;
        self->highest_at = t;
    }
    self->lowest = nnl_min(self->lowest, share);
    if (fabs(share - 1) > SETTLING_BAND) {
        self->settled_at = NAN;
    } else if (isnan(self->settled_at)) {
        self->settled_at = crossing(self, t, share, 1 + copysign(SETTLING_BAND, self->share - 1));
    }
    self->t = t;
    self->share = share;
}

nnl_step_metrics nnl_step_response_metrics(const nnl_step_response *self) {
    if (self->size == 0) {
        return (nnl_step_metrics){NAN, NAN, NAN, NAN, NAN};
    }
    const bool overshoots = self->highest > 1 + ROUNDING;
    return (nnl_step_metrics){
        .rise_time = self->at_nine_tenths - self->at_tenth,
        .settling_time = self->settled_at,
        .overshoot = overshoots ? 100 * (self->highest - 1) : 0,
        .undershoot = self->lowest < -ROUNDING ? -100 * self->lowest : 0,
        .peak_time = overshoots ? self->highest_at : NAN,
    };
}
