/* Plants whose equations are written in C: once, for one run, as an inline function
 *
 *     void equations(const PARAMS *p, double t, const double *x, const double *u, double *dx)
 *
 * where PARAMS is a struct of doubles in the order of the plant's parameter table. */
#ifndef NNL_PLANTS_BUILTIN_H
#define NNL_PLANTS_BUILTIN_H

#include "core/lanes.h"
#include "plants/plant.h"

typedef struct nnl_builtin {
    const nnl_param *params;
    const nnl_variable_info *states, *inputs;
    const size_t *outputs;
    size_t n_states, n_inputs, n_outputs;
    nnl_plant_ops ops;
} nnl_builtin;

nnl_status nnl_builtin_build(const void *settings, const nnl_plant_request *request,
                             nnl_plant *plant, nnl_arena *arena, nnl_error *err);

void nnl_builtin_jacobian(const nnl_plant_lanes *lane, double t, const double *x, double *matrix);

/* Unrolled, so that a lane's values become registers and the loop over lanes vectorises. */
NNL_INLINE void nnl_builtin_move(size_t count, const double *from, size_t from_stride, double *to,
                                 size_t to_stride) {
    NNL_UNROLLED
    for (size_t i = 0; i < count; i++) {
        to[i * to_stride] = from[i * from_stride];
    }
}

/* A loop of its own for each function lets the calls overlap; a single run takes both from one. */
NNL_INLINE void nnl_builtin_turn(size_t width, const double *angles, double *sines,
                                 double *cosines) {
    if (width == 1) {
        sincos(*angles, sines, cosines);
        return;
    }
    NNL_EACH_LANE (lane, width) {
        sines[lane] = sin(angles[lane]);
    }
    NNL_EACH_LANE (lane, width) {
        cosines[lane] = cos(angles[lane]);
    }
}

/* Defines `builtin` from the file's `equations`, `params`, `states`, `inputs` and `outputs`. */
#define NNL_DEFINE_BUILTIN(params_type) NNL_DEFINE_TURNING_BUILTIN(params_type, NNL_NONE)

/* The same, where x goes on after the states with the sine and the cosine of the state `angle`. */
#define NNL_DEFINE_TURNING_BUILTIN(params_type, angle)                                           \
    NNL_INLINE void each_lane(size_t width, const double *p, const double *t, const double *x,   \
                              const double *u, double *dx) {                                     \
        const size_t n_turns = (size_t)(angle) != NNL_NONE ? 2 : 0;                              \
        alignas(64) double turns[2 * NNL_LANES];                                                 \
        if (n_turns > 0) {                                                                       \
            nnl_builtin_turn(width, x + (angle) * width, turns, turns + width);                  \
        }                                                                                        \
        NNL_INDEPENDENT                                                                          \
        for (size_t lane = 0; lane < width; lane++) {                                            \
            union {                                                                              \
                params_type named;                                                               \
                double values[sizeof(params_type) / sizeof(double)];                             \
            } own_p;                                                                             \
            double own_x[NNL_COUNT(states) + 2];                                                 \
            double own_u[NNL_COUNT(inputs)];                                                     \
            double own_dx[NNL_COUNT(states)];                                                    \
            nnl_builtin_move(NNL_COUNT(own_p.values), p + lane, width, own_p.values, 1);         \
            nnl_builtin_move(NNL_COUNT(states), x + lane, width, own_x, 1);                      \
            nnl_builtin_move(n_turns, turns + lane, width, own_x + NNL_COUNT(states), 1);        \
            nnl_builtin_move(NNL_COUNT(inputs), u + lane, width, own_u, 1);                      \
            equations(&own_p.named, t[lane], own_x, own_u, own_dx);                              \
            nnl_builtin_move(NNL_COUNT(states), own_dx, 1, dx + lane, width);                    \
        }                                                                                        \
    }                                                                                            \
    NNL_CLONED static void rates(const nnl_plant_lanes *lanes, const double *t, const double *x, \
                                 double *dx) {                                                   \
        NNL_AT_WIDTH(lanes->width, each_lane, lanes->params, t, x, lanes->inputs, dx);           \
    }                                                                                            \
    static const nnl_builtin builtin = {                                                         \
        .params = params,                                                                        \
        .states = states,                                                                        \
        .inputs = inputs,                                                                        \
        .outputs = outputs,                                                                      \
        .n_states = NNL_COUNT(states),                                                           \
        .n_inputs = NNL_COUNT(inputs),                                                           \
        .n_outputs = NNL_COUNT(outputs),                                                         \
        .ops = {.rates = rates, .jacobian = nnl_builtin_jacobian},                               \
    }

#endif
