#include "cli/mpi/module.h"

#include <mpi.h>

/* MPI's own handler ends the job on any error. Its counts are ints, so long messages go in parts.
 */
static constexpr size_t LONGEST_PART = 1U << 30U;

static int part_size(size_t size, size_t done) {
    return (int)(size - done < LONGEST_PART ? size - done : LONGEST_PART);
}

static void broadcast(void *bytes, size_t size) {
    for (size_t done = 0; done < size; done += LONGEST_PART) {
        MPI_Bcast((char *)bytes + done, part_size(size, done), MPI_BYTE, 0, MPI_COMM_WORLD);
    }
}

static void send_to_leader(const void *bytes, size_t size) {
    for (size_t done = 0; done < size; done += LONGEST_PART) {
        MPI_Send((const char *)bytes + done, part_size(size, done), MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    }
}

static void receive(size_t rank, void *bytes, size_t size) {
    MPI_Status status;
    for (size_t done = 0; done < size; done += LONGEST_PART) {
        MPI_Recv((char *)bytes + done, part_size(size, done), MPI_BYTE, (int)rank, 0,
                 MPI_COMM_WORLD, &status);
    }
}

static void finish(void) {
    MPI_Finalize();
}

nnl_ranks nnl_mpi_start(void) {
    int support = 0;
    int index = 0;
    int count = 0;
    int neighbours = 0;
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &support);
    MPI_Comm_rank(MPI_COMM_WORLD, &index);
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &neighbours);
    MPI_Comm_free(&machine);
    return (nnl_ranks){(size_t)index, (size_t)count, (size_t)neighbours, broadcast, send_to_leader,
                       receive,       finish};
}
