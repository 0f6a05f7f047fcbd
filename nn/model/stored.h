/* The parts that model files are made of. Each nnl_stored_X() makes a new JSON value, which
 * nnl_load_X() reads back to the same bits, trusting nothing in it. */
#ifndef NNL_NN_MODEL_STORED_H
#define NNL_NN_MODEL_STORED_H

#include "core/json.h"
#include "nn/networks/network.h"

typedef enum { NNL_STATIC_MODEL, NNL_DYNAMIC_MODEL, NNL_LEARNED_NUMBERS } nnl_model_kind;

typedef struct {
    nnl_where at; /* the file */
    nnl_arena *arena;
    nnl_error *err;
} nnl_loader;

/* The text of a file: a format and version, the members of `body`, which it takes over, and a
 * checksum. That covers the values and not their layout, so a formatter does no harm. */
const char *nnl_stored_text(nnl_model_kind kind, json_t *body, nnl_arena *arena);

/* Refuses a file that is damaged or from a later version, or is no model where `kind` starts as
 * one, or no controller's learned numbers where it starts as those. */
nnl_status nnl_load_file(const nnl_loader *self, json_t **json, nnl_model_kind *kind);

/* "the model is damaged or was edited (WHAT)". */
void nnl_error_damaged(const nnl_loader *self, const char *what);
#define NNL_FAIL_DAMAGED(loader, what) (nnl_error_damaged(loader, what), NNL_BAD_INPUT)

/* For a count that was stored with json_integer(); loading makes all numbers real. */
nnl_status nnl_load_count(const nnl_loader *self, json_t *object, const char *key, size_t least,
                          size_t most, size_t *count);

/* The values must be finite. */
json_t *nnl_stored_numbers(const double *values, size_t count);
nnl_status nnl_load_numbers(const nnl_loader *self, json_t *object, const char *key, size_t count,
                            double **values);

json_t *nnl_stored_columns(const char *const *names, const nnl_scaling *scaling);
nnl_status nnl_load_columns(const nnl_loader *self, json_t *json, const char *const **names,
                            nnl_scaling *scaling);

/* JSON is YAML, so stored settings can go through the same tables as a user's. */
nnl_status nnl_load_settings(const nnl_loader *self, json_t *object, const char *key,
                             const nnl_node **node);

/* {"network": settings, "weights": [...]}; other members may stand beside them. To load one, `net`
 * holds n_inputs, n_outputs and classifies. */
json_t *nnl_stored_network(const nnl_network *net);
nnl_status nnl_load_network(const nnl_loader *self, json_t *object, nnl_network *net);

#endif
