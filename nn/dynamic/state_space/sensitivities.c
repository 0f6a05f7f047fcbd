/* A block of the Jacobian is a few steps of all segments. A group of weights goes through all of
 * those steps at once, so that its sensitivities stay in the cache and share each load of F. */
#include "nn/dynamic/state_space/sensitivities.h"

#include "nn/networks/network.h"

enum { STEPS = NNL_BLOCK_ROWS / NNL_BUNDLE, GROUP = 4 };

/* A weight multiplies one value of a frame. The product goes to one of its map's results, or
 * through a unit to all of them. */
typedef struct {
    enum { SPARE, ADVANCE, OUTPUT } map;
    size_t value;
    size_t result;
    size_t unit;            /* its place in the frame, or 0 */
    size_t readout, stride; /* of the unit's weights to the results */
} route;

struct nnl_sensitivities {
    route *routes;
    size_t n_groups;
    nnl_pack *states; /* [group][state][weight of the group] */
    nnl_pack *before; /* [group][output][weight of the group], one step ago */
    nnl_pack *slopes; /* [step][state, then output][state] */
    nnl_pack *blocks; /* [output][weight][step] */
    nnl_pack *scratch;
};

static route *add_routes(route *next, nnl_map map, route first) {
    const size_t width = nnl_map_values(map);
    for (size_t o = 0; o < map.n_out; o++) {
        for (size_t i = 0; i < width; i++) {
            *next++ = (route){.map = first.map, .value = first.value + i, .result = o};
        }
    }
    for (size_t i = 0; i <= map.n_in; i++) {
        for (size_t j = map.n_in + 1; j < width; j++) {
            *next++ = (route){.map = first.map,
                              .value = first.value + i,
                              .unit = first.value + j,
                              .readout = first.readout + j,
                              .stride = width};
        }
    }
    return next;
}

nnl_sensitivities *nnl_sensitivities_new(const nnl_state_space *net, nnl_arena *arena) {
    const size_t n = net->advance.n_out;
    const size_t n_outputs = net->output.n_out;
    const size_t n_groups = (nnl_state_space_size(net) + GROUP - 1) / GROUP;
    nnl_sensitivities *self = NNL_NEW(arena, nnl_sensitivities, 1);
    *self = (nnl_sensitivities){
        .routes = NNL_NEW(arena, route, n_groups * GROUP),
        .n_groups = n_groups,
        .states = NNL_NEW(arena, nnl_pack, n_groups * n * GROUP),
        .before = NNL_NEW(arena, nnl_pack, n_groups * n_outputs * GROUP),
        .slopes = NNL_NEW(arena, nnl_pack, STEPS * (n + n_outputs) * n),
        .blocks = NNL_NEW(arena, nnl_pack, n_outputs * n_groups * GROUP * STEPS),
        .scratch = NNL_NEW(arena, nnl_pack, (n + n_outputs) * GROUP + nnl_frame_size(net)),
    };
    add_routes(add_routes(self->routes, net->advance, (route){.map = ADVANCE}), net->output,
               (route){.map = OUTPUT,
                       .value = nnl_frame_output(net),
                       .readout = nnl_map_size(net->advance)});
    return self;
}

/* The map's slopes in the first `n` inputs, and 0 for a segment that has ended. */
NNL_INLINE void find_slopes(nnl_map map, const double *weights, const nnl_pack *values,
                            const nnl_pack *is_running, size_t n, nnl_pack *slopes,
                            nnl_pack *pulls) {
    const double *v = weights + nnl_map_readout_size(map);
    for (size_t o = 0; o < map.n_out; o++) {
        const double *row = weights + o * nnl_map_values(map);
        nnl_pack sum;
        for (size_t j = 0; j < map.n_units; j++) {
            nnl_pack_fill(&sum, row[map.n_in + 1 + j]);
            nnl_pack_through_unit(&pulls[j], &sum, &values[map.n_in + 1 + j]);
        }
        for (size_t i = 0; i < n; i++) {
            nnl_pack_fill(&sum, row[i]);
            for (size_t j = 0; j < map.n_units; j++) {
                nnl_pack_add_scaled(&sum, v[i * map.n_units + j], &pulls[j]);
            }
            nnl_pack_multiply(&slopes[o * n + i], &sum, is_running);
        }
    }
}

/* to [+]= matrix from, for a group of columns. */
NNL_INLINE void multiply(nnl_pack *to, bool adds, size_t rows, size_t n, const nnl_pack *matrix,
                         const nnl_pack *from) {
    for (size_t i = 0; i < rows; i++, to += GROUP) {
        nnl_pack a;
        nnl_pack b;
        nnl_pack c;
        nnl_pack d;
        nnl_pack_fill(&a, 0);
        nnl_pack_fill(&b, 0);
        nnl_pack_fill(&c, 0);
        nnl_pack_fill(&d, 0);
        for (size_t k = 0; k < n; k++, matrix++) {
            nnl_pack_add_product(&a, matrix, &from[k * GROUP]);
            nnl_pack_add_product(&b, matrix, &from[k * GROUP + 1]);
            nnl_pack_add_product(&c, matrix, &from[k * GROUP + 2]);
            nnl_pack_add_product(&d, matrix, &from[k * GROUP + 3]);
        }
        NNL_EACH_SEGMENT(l) {
            to[0].lane[l] = adds ? to[0].lane[l] + a.lane[l] : a.lane[l];
            to[1].lane[l] = adds ? to[1].lane[l] + b.lane[l] : b.lane[l];
            to[2].lane[l] = adds ? to[2].lane[l] + c.lane[l] : c.lane[l];
            to[3].lane[l] = adds ? to[3].lane[l] + d.lane[l] : d.lane[l];
        }
    }
}

/* Each weight's direct effect on the results of the map `which`. */
NNL_INLINE void add_direct(nnl_pack *to, size_t rows, const route *routes, int which,
                           const double *weights, const nnl_pack *frame) {
    for (size_t p = 0; p < GROUP; p++) {
        const route *own = &routes[p];
        if ((int)own->map != which) {
            continue;
        }
        if (own->unit == 0) {
            nnl_pack_add_scaled(&to[own->result * GROUP + p], 1, &frame[own->value]);
            continue;
        }
        nnl_pack push;
        nnl_pack_through_unit(&push, &frame[own->value], &frame[own->unit]);
        for (size_t i = 0; i < rows; i++) {
            nnl_pack_add_scaled(&to[i * GROUP + p], weights[own->readout + i * own->stride], &push);
        }
    }
}

NNL_CLONED static void run_group(const nnl_sensitivities *self, const nnl_tape *tape, size_t group,
                                 const double *scales, size_t first, size_t steps) {
    const nnl_state_space *net = &tape->net;
    const size_t n = net->advance.n_out;
    const size_t n_outputs = net->output.n_out;
    const route *routes = self->routes + group * GROUP;
    nnl_pack *now = self->states + group * n * GROUP;
    nnl_pack *before = self->before + group * n_outputs * GROUP;
    nnl_pack *next = self->scratch;
    nnl_pack *outputs = next + n * GROUP;
    for (size_t t = 0; t < steps; t++) {
        const nnl_pack *frame = tape->frames + (first + t) * nnl_frame_size(net);
        const nnl_pack *slopes = self->slopes + t * (n + n_outputs) * n;
        multiply(outputs, false, n_outputs, n, slopes + n * n, now);
        add_direct(outputs, n_outputs, routes, OUTPUT, net->weights, frame);
        if (first + t < tape->cut->warmup) {
            multiply(now, true, n, n_outputs, nnl_tape_gains(tape, first + t), outputs);
        }
        multiply(next, false, n, n, slopes, now);
        add_direct(next, n, routes, ADVANCE, net->weights, frame);
        for (size_t p = 0; p < GROUP && routes[p].map != SPARE; p++) {
            const size_t weight = group * GROUP + p;
            for (size_t o = 0; o < n_outputs; o++) {
                nnl_pack *to = &self->blocks[(o * self->n_groups * GROUP + weight) * STEPS + t];
                NNL_EACH_SEGMENT(l) {
                    to->lane[l] = scales[weight] * frame[nnl_frame_weight(net)].lane[l] *
                                  (outputs[o * GROUP + p].lane[l] -
                                   tape->whitening * before[o * GROUP + p].lane[l]);
                    before[o * GROUP + p].lane[l] = outputs[o * GROUP + p].lane[l];
                }
            }
        }
        /* A whole block has an even number of steps, and so ends where it began. */
        nnl_pack *spare = now;
        now = next;
        next = spare;
    }
}

NNL_CLONED void nnl_sensitivities_add(const nnl_sensitivities *self, const nnl_tape *tape,
                                      const double *scales, const nnl_gram *sum) {
    const nnl_state_space *net = &tape->net;
    const size_t n = net->advance.n_out;
    const size_t n_outputs = net->output.n_out;
    memset(self->states, 0, self->n_groups * n * GROUP * sizeof *self->states);
    memset(self->before, 0, self->n_groups * n_outputs * GROUP * sizeof *self->before);
    for (size_t first = 0; first < tape->steps; first += STEPS) {
        const size_t steps = tape->steps - first < STEPS ? tape->steps - first : STEPS;
        for (size_t t = 0; t < steps; t++) {
            const nnl_pack *frame = tape->frames + (first + t) * nnl_frame_size(net);
            const nnl_pack *is_running = frame + nnl_frame_weight(net) + 1;
            nnl_pack *slopes = self->slopes + t * (n + n_outputs) * n;
            find_slopes(net->advance, net->weights, frame, is_running, n, slopes, self->scratch);
            find_slopes(net->output, net->weights + nnl_map_size(net->advance),
                        frame + nnl_frame_output(net), is_running, n, slopes + n * n,
                        self->scratch);
        }
        for (size_t group = 0; group < self->n_groups; group++) {
            run_group(self, tape, group, scales, first, steps);
        }
        for (size_t o = 0; first + steps > tape->cut->warmup && o < n_outputs; o++) {
            const nnl_pack *block = self->blocks + o * self->n_groups * GROUP * STEPS;
            nnl_gram_add(sum, (const double *)block, nullptr, steps * NNL_BUNDLE);
        }
    }
}
