/* The three neural PID rules of the textbooks (Liu Jinkun, Advanced PID Control and MATLAB
 * Simulation), faults included. All work in the plant's own units, with gains for each sample:
 *
 *     u = u1 + K . X,    X = (e - e1, e, e - 2 e1 + e2)                                        */
#ifndef NNL_CONTROLLERS_STEP_NN_PID_TEXTBOOK_H
#define NNL_CONTROLLERS_STEP_NN_PID_TEXTBOOK_H

#include "controllers/step/pid.h"

typedef enum { NNL_RULE_HARDENED, NNL_RULE_HEBB, NNL_RULE_BP, NNL_RULE_RBF } nnl_pid_rule;

enum {
    NNL_TEXTBOOK_UNITS = 6,                    /* of the RBF identifier */
    NNL_TEXTBOOK_WEIGHTS = 4 * 5 + (5 + 1) * 3 /* of the BP network, the largest of the three */
};

typedef struct {
    nnl_real gains[3], x[3], last_x[3]; /* the gains without their signs */
    nnl_real y[2], u[2];                /* the newest first */
    nnl_real weights[NNL_TEXTBOOK_WEIGHTS], moves[NNL_TEXTBOOK_WEIGHTS];
} nnl_textbook_state;

/* Its memory is an nnl_textbook_state for each loop. */
typedef struct {
    nnl_pid pid;
    nnl_pid_rule rule;
    nnl_real rate;
} nnl_textbook_pid;

extern const nnl_law nnl_textbook_pid_law;

#endif
