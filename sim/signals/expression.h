/* A signal that is a number, or an expression in t. */
#ifndef NNL_SIM_SIGNALS_EXPRESSION_H
#define NNL_SIM_SIGNALS_EXPRESSION_H

#include "sim/signals/signal.h"

nnl_status nnl_signal_read_expression(const nnl_signal_task *task, nnl_error *err);

#endif
