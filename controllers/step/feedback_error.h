/* Feedback-error learning (Kawato and others 1987): a network of the set points' motion takes over
 * from a PID, whose output is its error.
 *
 *     u = u_pid + W . phi,    W += rate (u_pid - u0) phi / (phi . phi)
 *
 * For each output, phi holds local units over its set point, and its speed, its acceleration and
 * the speed's sign, each over its peak so far. Here the PID's derivative acts on the error. A jump
 * of a set point cannot be followed, so it pauses learning, as saturation does. */
#ifndef NNL_CONTROLLERS_STEP_FEEDBACK_ERROR_H
#define NNL_CONTROLLERS_STEP_FEEDBACK_ERROR_H

#include "controllers/step/channel.h"
#include "controllers/step/guide.h"
#include "controllers/step/pid.h"

enum {
    NNL_FEEDBACK_ERROR_UNITS = 7,
    NNL_MOTIONS = 2,
    NNL_FEEDBACK_ERROR_TERMS = NNL_FEEDBACK_ERROR_UNITS + NNL_MOTIONS + 1
};

typedef struct {
    nnl_pid pid;
    nnl_guide guide;
    const nnl_channel *outputs; /* for each loop */
    nnl_real rate;
    size_t pause; /* samples */
} nnl_feedback_error;

typedef struct {
    nnl_pid_state pid;
    nnl_real lead; /* the set point's part of the derivative */
    nnl_real setpoint, motions[NNL_MOTIONS], peaks[NNL_MOTIONS];
    nnl_real learned, wanted;
    nnl_whole smooth; /* samples since the set point last jumped */
} nnl_feedback_error_loop;

/* The memory is those loops, and then reals: each loop's weights, phi, and the guide's. */
static inline size_t nnl_feedback_error_weights(const nnl_feedback_error *self) {
    return self->pid.n_loops * NNL_FEEDBACK_ERROR_TERMS;
}

/* Its signals are each loop's W . phi and its feedback. */
extern const nnl_law nnl_feedback_error_law;

#endif
