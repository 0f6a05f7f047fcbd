#include "core/libraries.h"

#include <cblas.h>
#include <gsl/gsl_errno.h>
#include <omp.h>

void nnl_take_over_libraries(void) {
    gsl_set_error_handler_off();
    openblas_set_num_threads(1);
}

void nnl_set_default_threads(size_t threads) {
    if (threads > 0) {
        omp_set_num_threads((int)threads);
    }
}
