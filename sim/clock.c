#include "sim/clock.h"

#include <math.h>

nnl_clock nnl_clock_new(double period, double duration) {
    nnl_clock clock = {
        .period = period,
        .numerator = period,
        .denominator = 1,
        .slack = 1e-9 * period + 1e-15 * duration,
    };
    clock.last = (size_t)((duration + clock.slack) / period);
    double scale = 1;
    for (int decimals = 0; decimals <= 15; decimals++) {
        const double whole = round(period * scale);
        if (whole < 1e6 && whole / scale == period) {
            clock.numerator = whole;
            clock.denominator = scale;
            break;
        }
        scale *= 10;
    }
    return clock;
}
