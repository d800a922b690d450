// Does one of everything that a trace records. With an argument, rank 2 faults meanwhile.
#include <coremesh.h>
#include <mpi.h>
#include <stdio.h>

enum { ROUNDS = 3, SPINS = 700, LARGE = 300000 };

static char large[LARGE];
static volatile int sink;

static __attribute__((noinline)) void leaf(void) {
    sink++, sink++, sink++, sink++, sink++, sink++, sink++, sink++, sink++, sink++;
}

static void work(int rank) {
    for (int i = 0; i < SPINS * (rank + 1); i++) {
        coremesh_region_begin("step");
        leaf();
        coremesh_region_end("step");
    }
}

int main(int argc, char **argv) {
    int rank, size, in, done, cell = 0;
    MPI_Request request;
    MPI_Win window;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int round = 0; round < ROUNDS; round++) {
        MPI_Irecv(&in, 1, MPI_INT, (rank + size - 1) % size, 5, MPI_COMM_WORLD, &request);
        work(rank);
        MPI_Send(&rank, 1, MPI_INT, (rank + 1) % size, 5, MPI_COMM_WORLD);
        if (argc > 1 && rank == 2)
            *(volatile int *)8 = 0;
        do
            MPI_Test(&request, &done, MPI_STATUS_IGNORE);
        while (!done);
    }
    for (int i = 0; i < 1000; i++)
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Bcast(large, LARGE, MPI_CHAR, 1, MPI_COMM_WORLD);
    MPI_Win_create(&cell, sizeof cell, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_fence(0, window);
    MPI_Put(&rank, 1, MPI_INT, (rank + 1) % size, 0, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    printf("%d %d %.9f\n", in, cell, MPI_Wtime());
    MPI_Finalize();
    return 0;
}
