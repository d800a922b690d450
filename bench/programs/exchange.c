/* Computes, exchanges the result with its neighbours on a ring, and starts over.
   Usage: exchange ROUNDS SWEEPS */
#include "compute.h"
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int rank, size, sweeps = argc > 2 ? atoi(argv[2]) : 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    uint32_t received = rank;
    for (int round = argc > 1 ? atoi(argv[1]) : 1; round > 0; round--) {
        uint32_t result = compute(received, sweeps);
        MPI_Sendrecv(&result, 1, MPI_UINT32_T, (rank + 1) % size, 0, &received, 1, MPI_UINT32_T,
                     (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    if (rank == 0)
        printf("%08x\n", (unsigned)received);
    MPI_Finalize();
    return 0;
}
