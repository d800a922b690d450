/* Sums one number over all ranks, again and again. Usage: allreduce ROUNDS */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    double total = 0;
    for (int round = argc > 1 ? atoi(argv[1]) : 1; round > 0; round--) {
        double mine = rank + round, sum;
        MPI_Allreduce(&mine, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        total += sum;
    }
    if (rank == 0)
        printf("%.0f\n", total);
    MPI_Finalize();
    return 0;
}
