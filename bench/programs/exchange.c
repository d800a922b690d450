/* Computes for about 100,000 instructions, exchanges the result with its neighbours on a ring, and
   starts over. Usage: exchange ROUNDS */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { CELLS = 1000, SWEEPS = 10 };

static uint32_t compute(uint32_t carried) {
    static uint32_t cells[CELLS];
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (int i = 0; i < CELLS; i++) {
            carried += cells[i] ^ i;
            carried ^= carried >> 7;
            cells[i] = carried * 2654435761u;
        }
    }
    return carried;
}

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    uint32_t received = rank;
    for (int round = argc > 1 ? atoi(argv[1]) : 1; round > 0; round--) {
        uint32_t result = compute(received);
        MPI_Sendrecv(&result, 1, MPI_UINT32_T, (rank + 1) % size, 0, &received, 1, MPI_UINT32_T,
                     (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    if (rank == 0)
        printf("%08x\n", (unsigned)received);
    MPI_Finalize();
    return 0;
}
