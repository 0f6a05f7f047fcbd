#include "core/libraries.h"

#include <cblas.h>
#include <gsl/gsl_errno.h>
#include <omp.h>

/* OpenBLAS's threaded builds start their workers on loading, and those spin for a tenth of a
 * second. */
int blas_thread_shutdown_(void) __attribute__((weak));

void nnl_take_over_libraries(void) {
    gsl_set_error_handler_off();
    openblas_set_num_threads(1);
    if (blas_thread_shutdown_) {
        blas_thread_shutdown_();
    }
}

void nnl_set_default_threads(size_t threads) {
    if (threads > 0) {
        omp_set_num_threads((int)threads);
    }
}
