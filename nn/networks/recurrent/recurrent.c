/* Elman, diagonal, Jordan and fully recurrent networks: four patterns of connection in one
 * nnl_recurrent. */
#include "nn/networks/recurrent/recurrent.h"

#include <string.h>

enum { MOST_DELAYS = 100, MOST_SENSITIVITIES = 5000000 };

typedef struct {
    size_t hidden, input_delays, output_delays;
    int activation, gradient;
} settings;

enum { BPTT, RTRL };
static const char *const gradients[] = {"bptt", "rtrl", nullptr};
/* The first of nnl_activation, whose slopes follow from their own outputs. */
static const char *const activations[] = {"tanh", "linear",     "logistic",
                                          "relu", "saturating", nullptr};

#define COMMON_PARAMS(usual_input_delays)                                             \
    NNL_WHOLE(settings, hidden, 10, 1, 1000, "Hidden units"),                         \
        NNL_CHOICE(settings, activation, activations, "Of the hidden units"),         \
        NNL_CHOICE(settings, gradient, gradients,                                     \
                   "Back-propagation through time, or real-time recurrent learning"), \
        NNL_WHOLE(settings, input_delays, usual_input_delays, 0, MOST_DELAYS,         \
                  "Past values of each input that it also reads")

#define OUTPUT_DELAYS(usual)                                  \
    NNL_WHOLE(settings, output_delays, usual, 1, MOST_DELAYS, \
              "Past values of each output that it feeds back")

static const nnl_param elman_params[] = {COMMON_PARAMS(0), {0}};
static const nnl_param diagonal_params[] = {COMMON_PARAMS(2), {0}};
static const nnl_param jordan_params[] = {COMMON_PARAMS(3), OUTPUT_DELAYS(3), {0}};
static const nnl_param fully_recurrent_params[] = {COMMON_PARAMS(0), OUTPUT_DELAYS(1), {0}};

typedef struct {
    bool remembers;   /* the hidden units are fed back */
    bool is_diagonal; /* each only to itself */
    bool is_direct;   /* the outputs also read what the hidden units do, but for past outputs */
} pattern;

/* Returns the index past `count` values that each take the one `distance` after them. */
static size_t chain(size_t *sources, size_t first, size_t count, size_t distance) {
    for (size_t i = first; i < first + count; i++) {
        sources[i] = i + distance;
    }
    return first + count;
}

static const size_t *find_sources(const nnl_recurrent *shape, size_t n_past_outputs,
                                  size_t n_remembered, nnl_arena *arena) {
    size_t *sources = NNL_NEW(arena, size_t, shape->n_past);
    const size_t n_latest = n_past_outputs > 0 ? shape->output.n_units : 0;
    size_t next = chain(sources, 0, n_past_outputs - n_latest, n_latest);
    next = chain(sources, next, n_latest, shape->output.first_unit - next);
    next = chain(sources, next, n_remembered, shape->hidden.first_unit - next);
    chain(sources, next, shape->n_past - next, shape->n_inputs);
    return sources;
}

/* No output reads a past output but through the hidden units, so bounded units bound it too. */
static nnl_recurrent connect(const nnl_network *net, pattern kind, nnl_arena *arena) {
    const settings *given = net->settings;
    const size_t units = given->hidden;
    const size_t n_past_outputs = given->output_delays * net->n_outputs;
    const size_t n_remembered = kind.remembers ? units : 0;
    nnl_recurrent shape = {
        .n_inputs = net->n_inputs,
        .n_past = n_past_outputs + n_remembered + given->input_delays * net->n_inputs,
        .n_diagonal = kind.is_diagonal ? units : 0,
    };
    const size_t first_hidden = shape.n_past + net->n_inputs;
    const size_t first_read = kind.is_direct ? n_past_outputs : first_hidden;
    shape.hidden = (nnl_layer){
        .first_input = shape.n_diagonal,
        .n_inputs = first_hidden - shape.n_diagonal,
        .first_unit = first_hidden,
        .n_units = units,
        .activation = (nnl_activation)given->activation,
    };
    shape.output = (nnl_layer){
        .first_input = first_read,
        .n_inputs = first_hidden + units - first_read,
        .first_unit = first_hidden + units,
        .n_units = net->n_outputs,
        .first_weight = (shape.hidden.n_inputs + 1) * units,
        .activation = NNL_LINEAR,
    };
    shape.first_diagonal = shape.output.first_weight + (shape.output.n_inputs + 1) * net->n_outputs;
    shape.first_initial = shape.first_diagonal + shape.n_diagonal;
    shape.n_values = shape.output.first_unit + net->n_outputs + 1;
    shape.sources = find_sources(&shape, n_past_outputs, n_remembered, arena);
    return shape;
}

static nnl_status lay_out(nnl_network *net, pattern kind, nnl_arena *arena, nnl_error *err) {
    const nnl_recurrent shape = connect(net, kind, arena);
    net->shape = NNL_COPY(arena, nnl_recurrent, &shape, 1);
    net->n_weights = shape.first_initial + shape.n_past;
    const size_t sensitivities = nnl_rtrl_sensitivities(&shape, net->n_weights);
    if (sensitivities > MOST_SENSITIVITIES) {
        return NNL_FAIL(err, net->at,
                        "the %zu weights of this %s have %zu sensitivities, and the limit is %d; "
                        "use fewer units or delays",
                        net->n_weights, net->type->info.name, sensitivities, MOST_SENSITIVITIES);
    }
    const size_t backwards = nnl_bptt_work(&shape);
    net->state_size = shape.n_values + sensitivities;
    net->work_size = net->state_size > backwards ? net->state_size : backwards;
    net->takes_gradient_forwards = ((const settings *)net->settings)->gradient == RTRL;
    return NNL_OK;
}

static nnl_status create_elman(nnl_network *net, nnl_arena *arena, nnl_error *err) {
    return lay_out(net, (pattern){.remembers = true}, arena, err);
}

static nnl_status create_diagonal(nnl_network *net, nnl_arena *arena, nnl_error *err) {
    return lay_out(net, (pattern){.remembers = true, .is_diagonal = true}, arena, err);
}

static nnl_status create_jordan(nnl_network *net, nnl_arena *arena, nnl_error *err) {
    return lay_out(net, (pattern){.is_direct = true}, arena, err);
}

static nnl_status create_fully_recurrent(nnl_network *net, nnl_arena *arena, nnl_error *err) {
    return lay_out(net, (pattern){.remembers = true, .is_direct = true}, arena, err);
}

#define RECURRENT_TYPE(name, summary)                              \
    const nnl_network_type nnl_network_##name = {                  \
        .info = {#name, summary, name##_params, sizeof(settings)}, \
        .is_recurrent = true,                                      \
        .create = create_##name,                                   \
        .start = nnl_recurrent_start,                              \
        .evaluate = nnl_recurrent_evaluate,                        \
        .differentiate = nnl_rtrl_differentiate,                   \
        .gradient = nnl_bptt_gradient,                             \
    }

RECURRENT_TYPE(elman, "A recurrent network whose hidden units all read each other's past");
RECURRENT_TYPE(diagonal, "A recurrent network whose hidden units each read their own past");
RECURRENT_TYPE(jordan, "A recurrent network that reads its own past outputs");
RECURRENT_TYPE(fully_recurrent, "A recurrent network in which every unit reads every unit's past");
