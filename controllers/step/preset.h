/* Another law that starts from numbers which it learned before, and may be kept from learning more.
 * Its memory is that law's. */
#ifndef NNL_CONTROLLERS_STEP_PRESET_H
#define NNL_CONTROLLERS_STEP_PRESET_H

#include "controllers/step/law.h"

typedef struct {
    size_t offset, count; /* in bytes, and in reals */
    const nnl_real *values;
} nnl_preset_run;

typedef struct {
    const nnl_law *law;
    const void *constants;
    const nnl_preset_run *runs;
    size_t n_runs;
    bool is_frozen;
} nnl_preset;

extern const nnl_law nnl_preset_law;

#endif
