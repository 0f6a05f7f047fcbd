#include "core/math/simplex.h"

#include <gsl/gsl_multimin.h>

static double cost_at(const gsl_vector *point, void *context) {
    const nnl_simplex *task = context;
    return task->cost(task->context, point->data);
}

static void release(void *minimiser) {
    gsl_multimin_fminimizer_free(minimiser);
}

void nnl_simplex_run(nnl_simplex task, nnl_arena *arena) {
    const gsl_vector_const_view from = gsl_vector_const_view_array(task.start, task.size);
    const gsl_vector_const_view by = gsl_vector_const_view_array(task.steps, task.size);
    gsl_multimin_function function = {cost_at, task.size, &task};
    gsl_multimin_fminimizer *minimiser =
        nnl_own(arena, gsl_multimin_fminimizer_alloc(gsl_multimin_fminimizer_nmsimplex2, task.size),
                release);
    int status = gsl_multimin_fminimizer_set(minimiser, &function, &from.vector, &by.vector);
    while (status == GSL_SUCCESS && task.goes_on(task.context) &&
           gsl_multimin_fminimizer_size(minimiser) > task.least_size) {
        status = gsl_multimin_fminimizer_iterate(minimiser);
    }
}
