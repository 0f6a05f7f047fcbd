#include "sim/solver/solver.h"

#include "sim/solver/driven.h"
#include "sim/solver/explicit.h"
#include "sim/solver/runge_kutta.h"

/* GSL's steppers under their own names, but for its rk4, which doubles each step. */
/* clang-format off */
#define GSL_STEPPERS(X) \
    X("rk2", rk2) X("gsl_rk4", rk4) X("rkf45", rkf45) X("rkck", rkck) X("rk8pd", rk8pd) \
    X("rk1imp", rk1imp) X("rk2imp", rk2imp) X("rk4imp", rk4imp) X("bsimp", bsimp) \
    X("msadams", msadams) X("msbdf", msbdf)
/* clang-format on */

#define NAME(name, type) name,
#define TYPE(name, type) &gsl_odeiv2_step_##type,

enum { AUTO, CLASSIC, FIRST_OF_GSL };
const char *const nnl_solver_names[] = {"auto", "rk4", GSL_STEPPERS(NAME) nullptr};
static const gsl_odeiv2_step_type *const *const gsl_steppers[] = {GSL_STEPPERS(TYPE)};

struct nnl_solver {
    const nnl_fault *(*advance)(nnl_solver *self, const double *from, const double *span,
                                double *x);
    nnl_dynamics dynamics;
    nnl_accuracy accuracy;
    nnl_probe probe;
    nnl_lockstep *fixed;
    nnl_explicit *explicit;
    nnl_driven *driven;
    double driven_wished[NNL_LANES];
    double *next; /* of a discrete plant */
    nnl_arena *arena;
};

NNL_CLONED static const nnl_fault *advance_discrete(nnl_solver *self, const double *from,
                                                    const double *span, double *x) {
    const nnl_plant_lanes *lanes = self->dynamics.lanes;
    (void)span;
    lanes->plant->ops->rates(lanes, from, x, self->next);
    NNL_AT_WIDTH(lanes->width, nnl_lanes_copy, lanes->plant->layout.n_states, self->next, x);
    return nullptr;
}

static const nnl_fault *advance_fixed(nnl_solver *self, const double *from, const double *span,
                                      double *x) {
    nnl_lockstep_apply(self->fixed, from, span, x);
    return nullptr;
}

static const nnl_fault *advance_driven(nnl_solver *self, const double *from, const double *span,
                                       double *x) {
    nnl_accuracy_fade(&self->accuracy, x);
    bool all_arrive = true;
    for (size_t lane = 0; lane < self->accuracy.width; lane++) {
        if (span[lane] > 0) {
            all_arrive &= nnl_driven_advance(self->driven, lane, from[lane], span[lane],
                                             &self->driven_wished[lane], x);
        }
    }
    return all_arrive ? nullptr : self->accuracy.faults;
}

static void finish_stiff_lane(nnl_solver *self, size_t lane, double from, double span, double *x) {
    if (!self->driven) {
        self->driven =
            nnl_driven_new(gsl_odeiv2_step_bsimp, &self->accuracy, &self->probe, self->arena);
    }
    const double done = self->explicit->elapsed[lane];
    nnl_driven_advance(self->driven, lane, from + done, span - done, &self->driven_wished[lane], x);
    /* Well short of where it turned stiff, so that it does not flit between the methods. */
    self->explicit->is_stiff[lane] = nnl_is_stiff(4 * nnl_probe_fastest_rate(&self->probe), span);
}

static const nnl_fault *advance_auto(nnl_solver *self, const double *from, const double *span,
                                     double *x) {
    nnl_accuracy_fade(&self->accuracy, x);
    nnl_explicit_advance(self->explicit, from, span, x);
    bool all_arrive = true;
    for (size_t lane = 0; self->explicit->needs_care && lane < self->accuracy.width; lane++) {
        if (span[lane] > 0 && self->explicit->is_stiff[lane]) {
            finish_stiff_lane(self, lane, from[lane], span[lane], x);
        }
        all_arrive &= span[lane] == 0 || self->accuracy.faults[lane].kind == NNL_FAULT_NONE;
    }
    return all_arrive ? nullptr : self->accuracy.faults;
}

nnl_solver *nnl_solver_new(nnl_solver_settings settings, nnl_dynamics dynamics, nnl_arena *arena) {
    const nnl_layout *layout = &dynamics.lanes->plant->layout;
    const size_t width = dynamics.lanes->width;
    nnl_solver *self = NNL_NEW(arena, nnl_solver, 1);
    self->dynamics = dynamics;
    self->arena = arena;
    if (layout->discrete) {
        self->advance = advance_discrete;
        self->next = NNL_NEW(arena, double, layout->n_states *width);
        return self;
    }
    if (settings.method == CLASSIC) {
        self->advance = advance_fixed;
        self->fixed = nnl_lockstep_new(&nnl_step_classic, dynamics, arena);
        return self;
    }
    self->accuracy = nnl_accuracy_new(layout->n_states, width, settings.tolerance, arena);
    self->probe = nnl_probe_new(dynamics, arena);
    if (settings.method == AUTO) {
        self->advance = advance_auto;
        self->explicit = nnl_explicit_new(dynamics, &self->accuracy, &self->probe, arena);
    } else {
        self->advance = advance_driven;
        self->driven = nnl_driven_new(*gsl_steppers[settings.method - FIRST_OF_GSL],
                                      &self->accuracy, &self->probe, arena);
    }
    return self;
}

void nnl_solver_reset(nnl_solver *solver, const double *x) {
    nnl_accuracy_reset(&solver->accuracy, x);
    nnl_lanes_fill(NNL_LANES, INFINITY, solver->driven_wished);
    if (solver->explicit) {
        nnl_explicit_reset(solver->explicit);
    }
}

const nnl_fault *nnl_solver_advance(nnl_solver *solver, const double *from, const double *span,
                                    double *x) {
    return solver->advance(solver, from, span, x);
}

bool nnl_solver_was_implicit(const nnl_solver *solver, size_t lane) {
    return solver->explicit && isfinite(solver->driven_wished[lane]);
}
