/* The plant's whole state, from measurements and, for a difference equation's past values, from
 * the controller's own record. */
#ifndef NNL_CONTROLLERS_STEP_STATE_READER_H
#define NNL_CONTROLLERS_STEP_STATE_READER_H

#include "controllers/step/law.h"

typedef enum {
    NNL_STATE_MEASURED,
    NNL_STATE_LAST_MEASURED,
    NNL_STATE_LAST_INPUT,
    NNL_STATE_LAST_STATE, /* of an earlier state */
} nnl_state_origin;

typedef struct {
    nnl_state_origin origin;
    size_t index;
} nnl_state_source;

typedef struct {
    size_t n_states;
    const nnl_state_source *sources;
    bool has_past; /* otherwise only nnl_state_read() is needed */
} nnl_state_reader;

static inline nnl_real nnl_state_source_value(const nnl_state_source *source, const nnl_real *x,
                                              const nnl_sample *in, const nnl_real *u) {
    return source->origin == NNL_STATE_LAST_STATE   ? x[source->index]
           : source->origin == NNL_STATE_LAST_INPUT ? u[source->index]
                                                    : in->measured[source->index];
}

/* As if the plant had stood still until now under input u. */
static inline void nnl_state_start(const nnl_state_reader *reader, nnl_real *x,
                                   const nnl_sample *in, const nnl_real *u) {
    for (size_t i = 0; i < reader->n_states; i++) {
        x[i] = nnl_state_source_value(&reader->sources[i], x, in, u);
    }
}

static inline void nnl_state_read(const nnl_state_reader *reader, nnl_real *x,
                                  const nnl_sample *in) {
    for (size_t i = 0; i < reader->n_states; i++) {
        if (reader->sources[i].origin == NNL_STATE_MEASURED) {
            x[i] = in->measured[reader->sources[i].index];
        }
    }
}

/* At the end of a sample. */
static inline void nnl_state_remember(const nnl_state_reader *reader, nnl_real *x,
                                      const nnl_sample *in, const nnl_real *applied) {
    for (size_t i = reader->n_states; i-- > 0;) {
        x[i] = nnl_state_source_value(&reader->sources[i], x, in, applied);
    }
}

#endif
