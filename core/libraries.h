/* Settings of GSL and OpenBLAS that belong to the whole process. */
#ifndef NNL_CORE_LIBRARIES_H
#define NNL_CORE_LIBRARIES_H

/* Call once, before anything else. GSL then reports errors where it would abort, and OpenBLAS keeps
 * to one thread, because nnloop spreads the work itself in a way that changes no result. */
void nnl_take_over_libraries(void);

#endif
