#include "core/libraries.h"

#include <cblas.h>
#include <gsl/gsl_errno.h>

void nnl_take_over_libraries(void) {
    gsl_set_error_handler_off();
    openblas_set_num_threads(1);
}
