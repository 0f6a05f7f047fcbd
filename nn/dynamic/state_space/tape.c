#include "nn/dynamic/state_space/tape.h"

nnl_tape nnl_tape_new(const nnl_member *member, const nnl_segments *cut, nnl_arena *arena) {
    const nnl_state_space *net = &member->net;
    return (nnl_tape){
        .net = *net,
        .delays = member->delays,
        .cut = cut,
        .frames = NNL_NEW(arena, nnl_pack, cut->longest * nnl_frame_size(net)),
        .errors = NNL_NEW(arena, nnl_pack, cut->longest * net->output.n_out),
        .scratch =
            NNL_NEW(arena, nnl_pack,
                    nnl_state_space_size(net) + 2 * nnl_frame_size(net) + 3 * net->output.n_out),
    };
}

/* The sum of weights[i * stride] values[i], in two chains so that they overlap. */
NNL_INLINE void combine(nnl_pack *to, size_t count, const double *weights, size_t stride,
                        const nnl_pack *values) {
    nnl_pack even;
    nnl_pack odd;
    nnl_pack_fill(&even, 0);
    nnl_pack_fill(&odd, 0);
    for (size_t i = 0; i + 1 < count; i += 2) {
        nnl_pack_add_scaled(&even, weights[i * stride], &values[i]);
        nnl_pack_add_scaled(&odd, weights[(i + 1) * stride], &values[i + 1]);
    }
    if (count % 2 == 1) {
        nnl_pack_add_scaled(&even, weights[(count - 1) * stride], &values[count - 1]);
    }
    nnl_pack_add_scaled(&even, 1, &odd);
    nnl_pack_copy(to, &even);
}

NNL_INLINE void forward(nnl_map map, const double *weights, nnl_pack *values, nnl_pack *results) {
    const double *v = weights + nnl_map_readout_size(map);
    nnl_pack *units = values + map.n_in + 1;
    nnl_pack_fill(&values[map.n_in], 1);
    for (size_t j = 0; j < map.n_units; j++) {
        combine(&units[j], map.n_in + 1, v + j, map.n_units, values);
    }
    for (size_t j = 0; j < map.n_units; j++) {
        NNL_EACH_SEGMENT(l) {
            units[j].lane[l] = tanh(units[j].lane[l]);
        }
    }
    for (size_t o = 0; o < map.n_out; o++) {
        combine(&results[o], nnl_map_values(map), weights + o * nnl_map_values(map), 1, values);
    }
}

/* Puts one row of each segment into the frame, and its outputs into `y`. */
NNL_INLINE void gather(const nnl_tape *self, size_t step, nnl_pack *frame, nnl_pack *y) {
    const nnl_dataset *records = self->cut->records;
    nnl_pack *u = frame + self->net.advance.n_out;
    nnl_pack *weight = frame + nnl_frame_weight(&self->net);
    for (size_t l = 0; l < NNL_BUNDLE; l++) {
        const nnl_segment segment = self->segments[l];
        const bool is_running = step < segment.count;
        const size_t row = is_running ? segment.first + step : segment.first;
        for (size_t i = 0; i < records->n_inputs; i++) {
            u[i].lane[l] = nnl_delayed(records->inputs[i], segment.known, row, self->delays[i]);
        }
        for (size_t o = 0; o < records->n_targets; o++) {
            y[o].lane[l] = records->targets[o][row];
        }
        weight[0].lane[l] = is_running && step >= self->cut->warmup ? self->cut->weights[row] : 0;
        weight[1].lane[l] = is_running;
    }
}

NNL_CLONED double nnl_tape_record(const nnl_tape *self, bool keeps_frames, bool keeps_errors) {
    const nnl_state_space *net = &self->net;
    const size_t n = net->advance.n_out;
    const size_t n_outputs = net->output.n_out;
    nnl_pack *x = self->scratch;
    nnl_pack *y = x + n;
    nnl_pack *errors = y + n_outputs;
    nnl_pack *before = errors + n_outputs;
    nnl_pack squares;
    memset(before, 0, n_outputs * sizeof *before);
    nnl_pack_fill(&squares, 0);
    memcpy(x, self->start, n * sizeof *x);
    for (size_t step = 0; step < self->steps; step++) {
        nnl_pack *frame = self->frames + (keeps_frames ? step * nnl_frame_size(net) : 0);
        nnl_pack *seen = frame + nnl_frame_output(net);
        const nnl_pack *weight = frame + nnl_frame_weight(net);
        gather(self, step, frame, y);
        for (size_t i = 0; i < n; i++) {
            nnl_pack_multiply(&frame[i], &x[i], &weight[1]); /* an ended segment cannot diverge */
        }
        for (size_t i = 0; i < net->output.n_in; i++) {
            nnl_pack_copy(&seen[i], &frame[i]);
        }
        forward(net->output, net->weights + nnl_map_size(net->advance), seen, errors);
        for (size_t o = 0; o < n_outputs; o++) {
            nnl_pack_add_scaled(&errors[o], -1, &y[o]);
            for (size_t i = 0; step < self->cut->warmup && i < n; i++) {
                nnl_pack_add_product(&frame[i], &nnl_tape_gains(self, step)[i * n_outputs + o],
                                     &errors[o]);
            }
            nnl_pack *kept = keeps_errors ? &self->errors[step * n_outputs + o] : &y[o];
            nnl_pack_copy(kept, &errors[o]);
            nnl_pack_add_scaled(kept, -self->whitening, &before[o]);
            nnl_pack_multiply(kept, kept, weight);
            nnl_pack_copy(&before[o], &errors[o]);
            nnl_pack_add_product(&squares, kept, kept);
        }
        forward(net->advance, net->weights, frame, x);
    }
    double sum = 0;
    for (size_t l = 0; l < NNL_BUNDLE; l++) {
        sum += squares.lane[l];
    }
    return sum;
}

/* From the results' deltas, adds to the map's gradient and to the first `n` inputs' deltas. */
NNL_INLINE void backward(nnl_map map, const double *weights, const nnl_pack *values,
                         const nnl_pack *deltas, nnl_pack *gradient, size_t n, nnl_pack *inputs,
                         nnl_pack *units) {
    const size_t width = nnl_map_values(map);
    const double *v = weights + nnl_map_readout_size(map);
    nnl_pack sum;
    for (size_t o = 0; o < map.n_out; o++) {
        for (size_t i = 0; i < width; i++) {
            nnl_pack_add_product(gradient++, &deltas[o], &values[i]);
        }
    }
    for (size_t j = 0; j < map.n_units; j++) {
        combine(&sum, map.n_out, weights + map.n_in + 1 + j, width, deltas);
        nnl_pack_through_unit(&units[j], &sum, &values[map.n_in + 1 + j]);
    }
    for (size_t i = 0; i <= map.n_in; i++) {
        for (size_t j = 0; j < map.n_units; j++) {
            nnl_pack_add_product(gradient++, &units[j], &values[i]);
        }
    }
    for (size_t i = 0; i < n; i++) {
        combine(&sum, map.n_out, weights + i, width, deltas);
        nnl_pack_add_scaled(&inputs[i], 1, &sum);
        combine(&sum, map.n_units, v + i * map.n_units, 1, units);
        nnl_pack_add_scaled(&inputs[i], 1, &sum);
    }
}

NNL_CLONED void nnl_tape_add_gradient(const nnl_tape *self, const double *scales, double *sum) {
    const nnl_state_space *net = &self->net;
    const size_t n = net->advance.n_out;
    const size_t n_outputs = net->output.n_out;
    const size_t size = nnl_state_space_size(net);
    const size_t split = nnl_map_size(net->advance);
    nnl_pack *gradient = self->scratch;
    nnl_pack *later = gradient + size;
    nnl_pack *now = later + n;
    nnl_pack *after = now + n;
    nnl_pack *outputs = after + n_outputs;
    nnl_pack *units = outputs + n_outputs;
    memset(gradient, 0, (size + 2 * n + n_outputs) * sizeof *gradient);
    for (size_t step = self->steps; step-- > 0;) {
        const nnl_pack *frame = self->frames + step * nnl_frame_size(net);
        backward(net->advance, net->weights, frame, later, gradient, n, now, units);
        for (size_t o = 0; o < n_outputs; o++) {
            nnl_pack_fill(&outputs[o], 0);
            nnl_pack_add_scaled(&outputs[o], -self->whitening, &after[o]);
            nnl_pack_multiply(&after[o], &self->errors[step * n_outputs + o],
                              &frame[nnl_frame_weight(net)]);
            nnl_pack_add_scaled(&outputs[o], 1, &after[o]);
            for (size_t i = 0; step < self->cut->warmup && i < n; i++) {
                nnl_pack_add_product(&outputs[o], &nnl_tape_gains(self, step)[i * n_outputs + o],
                                     &now[i]);
            }
        }
        backward(net->output, net->weights + split, frame + nnl_frame_output(net), outputs,
                 gradient + split, n, now, units);
        for (size_t i = 0; i < n; i++) {
            nnl_pack_copy(&later[i], &now[i]);
            nnl_pack_fill(&now[i], 0);
        }
    }
    for (size_t j = 0; j < size; j++) {
        for (size_t l = 0; l < NNL_BUNDLE; l++) {
            sum[j] += scales[j] * gradient[j].lane[l];
        }
    }
}
