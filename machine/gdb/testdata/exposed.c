/* Messages and puts land in the RAM of ranks that compute, and what they see depends on when. */
#include <mpi.h>
#include <stdio.h>

static volatile int box[2];

int main(int argc, char **argv) {
    int rank, size;
    unsigned seen = 0;
    MPI_Win window;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Win_create((void *)&box[1], sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD,
                   &window);
    for (int round = 1; round <= 4; round++) {
        MPI_Request request;
        MPI_Irecv((void *)&box[0], 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &request);
        for (int i = 0; i < 4000 * (rank + 1); i++) {
            seen = seen * 3 + (unsigned)(box[0] + box[1]);
        }
        MPI_Send(&round, 1, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD);
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, size - 1, 0, window);
        MPI_Put(&round, 1, MPI_INT, size - 1, 0, 1, MPI_INT, window);
        MPI_Win_unlock(size - 1, window);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Win_free(&window);
    printf("%u\n", seen);
    MPI_Finalize();
    return 0;
}
