/* Advances a block of runs through a stretch of time in which nothing is known to jump. */
#ifndef NNL_SIM_SOLVER_SOLVER_H
#define NNL_SIM_SOLVER_SOLVER_H

#include "plants/plant.h"

typedef struct {
    size_t method; /* an index into nnl_solver_names */
    double tolerance;
} nnl_solver_settings;

/* Ends with nullptr. The first is the default. */
extern const char *const nnl_solver_names[];

typedef struct {
    nnl_plant_lanes *lanes;
    /* Optional. Writes the inputs and parameters that lane `lane` has at time t into lane `slot` of
     * `into`, for those that vary within a stretch. */
    void (*vary)(void *context, size_t lane, double t, const nnl_plant_lanes *into, size_t slot);
    void *context;
    bool varies_params;
} nnl_dynamics;

typedef enum {
    NNL_FAULT_NONE,
    NNL_FAULT_ESCAPES,
    NNL_FAULT_UNDEFINED,
    NNL_FAULT_CHATTERS,
    NNL_FAULT_TOO_FAST,
} nnl_fault_kind;

typedef struct {
    nnl_fault_kind kind;
    size_t state;
    double t;
} nnl_fault;

typedef struct nnl_solver nnl_solver;

/* The arena must outlive the solver, which allocates if a run turns out to be stiff. */
nnl_solver *nnl_solver_new(nnl_solver_settings settings, nnl_dynamics dynamics, nnl_arena *arena);

/* Forgets all that it learned of the runs, which now start from x. */
void nnl_solver_reset(nnl_solver *solver, const double *x);

/* Takes each lane from its `from` through its `span`; a span of 0 leaves it alone. A discrete plant
 * takes one step. Returns nullptr, or if some lane failed, a fault for each lane. */
const nnl_fault *nnl_solver_advance(nnl_solver *solver, const double *from, const double *span,
                                    double *x);

/* Whether the default solver has ever moved this lane to its implicit method. */
bool nnl_solver_was_implicit(const nnl_solver *solver, size_t lane);

#endif
