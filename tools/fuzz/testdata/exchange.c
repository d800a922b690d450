/* A little of all that a trace records. */
#include <coremesh.h>
#include <mpi.h>
#include <stddef.h>

int main(void) {
    int rank, size, value;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    coremesh_region_begin("work");
    for (volatile int i = 0; i < 200 * rank; i++)
        continue;
    coremesh_region_end("work");
    MPI_Send(&rank, 1, MPI_INT, (rank + 1) % size, 7, MPI_COMM_WORLD);
    MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
