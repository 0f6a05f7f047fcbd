/* Settings of GSL, OpenBLAS and OpenMP that belong to the whole process. */
#ifndef NNL_CORE_LIBRARIES_H
#define NNL_CORE_LIBRARIES_H

#include <stddef.h>

/* Call once, before anything else. GSL then reports errors where it would abort, and OpenBLAS keeps
 * to one thread, because nnloop spreads the work itself in a way that changes no result. */
void nnl_take_over_libraries(void);

/* The same for the length of a call from a host, whose own settings come back when no thread is in
 * such a call. */
void nnl_borrow_libraries(void);
void nnl_return_libraries(void);

/* How many threads a job takes when it is given 0. By default, one for each core. */
void nnl_set_default_threads(size_t threads);

#endif
