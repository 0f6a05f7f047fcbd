/* The self-tuning regulator. Each sample it learns from the outputs, forecasts across the dead
 * time, and moves the inputs as is best for the network's slopes there.
 *
 * The plan's state holds, for each output, the error and the differences D_1 to D_na; then the last
 * nb - 1 moves of the inputs; then the change in each reference model's state. Being made of
 * changes, it has no constant term, and rests only where the errors are 0. */
#ifndef NNL_CONTROLLERS_STEP_NN_STR_H
#define NNL_CONTROLLERS_STEP_NN_STR_H

#include "controllers/step/law.h"
#include "controllers/step/receding.h"
#include "core/step/filter.h"
#include "nn/kernel/identifier.h"

enum { NNL_STR_MOST_SIGNALS = NNL_RECEDING_MOST_MOVES };

/* Output i is measurement i. Inside the law, a signal is (value - centre) / scale. */
typedef struct {
    bool is_angle;
    nnl_real centre, scale;
    nnl_filter model;   /* of order 0 where there is none */
    size_t model_state; /* where it starts in the plan's state */
} nnl_str_output;

typedef struct {
    nnl_real centre, scale;
    nnl_real min, max, most_move; /* in the plant's units */
} nnl_str_input;

typedef struct {
    const nnl_str_output *outputs;
    const nnl_str_input *inputs;
    nnl_identifier identifier;
    nnl_receding plan;
    size_t first_horizon; /* samples */
    nnl_real reach; /* slopes hold only nearby: the longest move, beyond the way back to centre */
} nnl_str;

size_t nnl_str_memory_size(const nnl_str *self);

/* Where the identifier's memory starts in the law's, in bytes. */
size_t nnl_str_identifier_offset(void);

/* Its signals, for each output: the prediction error, and the gain over the nominal one. */
extern const nnl_law nnl_str_law;

#endif
