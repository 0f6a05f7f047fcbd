/* The only code that knows MPI. It is built apart and loaded under mpiexec alone, because MPI's
 * libraries would slow every command's start. */
#ifndef NNL_CLI_MPI_MODULE_H
#define NNL_CLI_MPI_MODULE_H

#include "core/ranks.h"

nnl_ranks nnl_mpi_start(void);

#endif
