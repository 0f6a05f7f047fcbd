#include "controllers/step/nn_pid_margin.h"

#define BRINK 0.08   /* so near to -1, the model cannot tell on which side the loop passes */
#define SLIDING 0.25 /* the shortfall up to which one gain may be traded for another */

static nnl_phasor times(nnl_phasor a, nnl_phasor b) {
    return (nnl_phasor){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/* c[0] lag + c[1] lag^2 + ... */
static nnl_phasor series(size_t n, const nnl_real *c, nnl_phasor lag) {
    nnl_phasor sum = {0, 0};
    while (n-- > 0) {
        sum.re += c[n];
        sum = times(sum, lag);
    }
    return sum;
}

static nnl_margin margin_at(const nnl_margin_frequency *frequency, const nnl_arx_slopes *model,
                            const nnl_real *factors) {
    const nnl_phasor a = series(NNL_ARX_ORDER, model->a, frequency->lag);
    const nnl_real scale = 1 / ((1 - a.re) * (1 - a.re) + a.im * a.im + 1e-30);
    const nnl_phasor plant = times(series(NNL_ARX_TAPS, model->b, frequency->lag),
                                   (nnl_phasor){(1 - a.re) * scale, a.im * scale});
    nnl_phasor parts[NNL_PID_TERMS];
    nnl_phasor sum = {1, 0};
    for (size_t i = 0; i < NNL_PID_TERMS; i++) {
        parts[i] = times(plant, frequency->terms[i]);
        sum.re += factors[i] * parts[i].re;
        sum.im += factors[i] * parts[i].im;
    }
    nnl_margin margin = {.distance = sum.re * sum.re + sum.im * sum.im,
                         .is_fast = frequency->is_fast};
    for (size_t i = 0; i < NNL_PID_TERMS; i++) {
        margin.slopes[i] = factors[i] * (sum.re * parts[i].re + sum.im * parts[i].im);
    }
    return margin;
}

void nnl_margin_advance(const nnl_margin_frequency *grid, const nnl_arx_slopes *model,
                        const nnl_real *factors, nnl_margin_sweep *sweep) {
    const nnl_margin other = margin_at(&grid[sweep->next], model, factors);
    sweep->least = margin_at(&grid[sweep->worst], model, factors);
    if (other.distance < sweep->least.distance) {
        sweep->least = other;
        sweep->worst = sweep->next;
    }
    /* 7 is prime to the grid's size, so a few strides already span it. */
    sweep->next = (sweep->next + 7) % NNL_MARGIN_FREQUENCIES;
}

void nnl_margin_defend(const nnl_margin *margin, nnl_real wanted, const nnl_real *factors,
                       nnl_real retreat, nnl_real *steps) {
    const nnl_real shortfall = 1 - margin->distance / wanted;
    if (shortfall <= 0) {
        return;
    }
    const nnl_real size = sqrt(nnl_dot(NNL_PID_TERMS, margin->slopes, margin->slopes)) + 1e-30;
    const nnl_real harm = nnl_min(0, nnl_dot(NNL_PID_TERMS, margin->slopes, steps) / size);
    for (size_t i = 0; i < NNL_PID_TERMS; i++) {
        const nnl_real direction = margin->slopes[i] / size;
        if (margin->distance < BRINK && margin->is_fast) {
            steps[i] = nnl_min(steps[i], 0) - retreat;
            continue;
        }
        if (shortfall < SLIDING) {
            steps[i] -= harm * direction;
        } else if (harm < 0 && steps[i] * direction < 0) {
            steps[i] = 0;
        }
        steps[i] += (factors[i] > 1 ? retreat * shortfall : 0) * nnl_min(0, direction);
    }
}
