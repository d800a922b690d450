/* Passes a token round all cores, each adding its rank.
 *
 * Usage: ring [LAPS]
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { TOKEN_TAG };

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int laps = argc > 1 ? atoi(argv[1]) : 10;
    if (laps < 1) {
        if (rank == 0)
            fprintf(stderr, "usage: ring [LAPS], with at least one lap\n");
        MPI_Finalize();
        return 2;
    }

    int next = (rank + 1) % size, previous = (rank + size - 1) % size;
    long long token = 0;
    for (int lap = 0; lap < laps && size > 1; lap++) {
        if (rank != 0)
            MPI_Recv(&token, 1, MPI_LONG_LONG, previous, TOKEN_TAG, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        token += rank;
        MPI_Send(&token, 1, MPI_LONG_LONG, next, TOKEN_TAG, MPI_COMM_WORLD);
        if (rank == 0)
            MPI_Recv(&token, 1, MPI_LONG_LONG, previous, TOKEN_TAG, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
    }

    int correct = rank != 0 || token == (long long)laps * size * (size - 1) / 2;
    if (rank == 0)
        printf("ring: %d laps of %d ranks, token %lld: %s\n", laps, size, token,
               correct ? "correct" : "WRONG");
    MPI_Finalize();
    return correct ? 0 : 1;
}
