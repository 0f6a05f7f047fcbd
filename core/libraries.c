#include "core/libraries.h"

#include <cblas.h>
#include <gsl/gsl_errno.h>
#include <omp.h>
#include <pthread.h>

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

static struct {
    pthread_mutex_t lock;
    size_t calls;
    gsl_error_handler_t *handler;
    int blas_threads;
} host = {.lock = PTHREAD_MUTEX_INITIALIZER};

void nnl_borrow_libraries(void) {
    pthread_mutex_lock(&host.lock);
    if (host.calls++ == 0) {
        host.handler = gsl_set_error_handler_off();
        host.blas_threads = openblas_get_num_threads();
        openblas_set_num_threads(1);
    }
    pthread_mutex_unlock(&host.lock);
}

void nnl_return_libraries(void) {
    pthread_mutex_lock(&host.lock);
    if (--host.calls == 0) {
        gsl_set_error_handler(host.handler);
        openblas_set_num_threads(host.blas_threads);
    }
    pthread_mutex_unlock(&host.lock);
}
