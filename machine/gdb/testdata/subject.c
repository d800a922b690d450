/* A program to debug. Its argument chooses what it does after some arithmetic. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int rank, size;
volatile int counter, flag, inbox;
volatile double half = 0.5;
int *volatile nowhere;

__attribute__((noipa)) int square(int n) {
    int product = n * n;
    return product;
}

__attribute__((noipa)) double scale(double x) {
    return x * half;
}

__attribute__((noipa)) void pass_on(void) {
    int token = 100 + rank;
    MPI_Sendrecv(&token, 1, MPI_INT, (rank + 1) % size, 7, (void *)&inbox, 1, MPI_INT,
                 (rank + size - 1) % size, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

__attribute__((noipa)) void post(volatile int *word, int value) {
    *word = value;
}

__attribute__((noipa)) void dawdle(void) {
    for (volatile int i = 0; i < 20000; i++) {
    }
}

/* Each rank spins until the one before it has counted. */
static void take_turns(volatile int *turn) {
    while (*turn != rank) {
    }
    dawdle();
    post(turn, rank + 1);
}

static void poll_for_flag(void) {
    for (int found = 0; !flag;) {
        MPI_Iprobe(MPI_ANY_SOURCE, 9, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    }
}

static void receive_nothing(void) {
    MPI_Recv(NULL, 0, MPI_INT, (rank + 1) % size, 8, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
    const char *mode = argc > 1 ? argv[1] : "";
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int sum = 0;
    for (int i = 0; i < 3000; i++) {
        sum += square(i) % 7;
    }
    counter = (int)scale(2.0 * (rank + 1));
    pass_on();
    take_turns((volatile int *)0xF8000000);
    if (strcmp(mode, "fault") == 0 && rank == size - 1) {
        *nowhere = 1; /* fault */
    }
    if (strcmp(mode, "deadlock") == 0) {
        receive_nothing(); /* deadlock */
    }
    if (strcmp(mode, "poll") == 0 && rank == 0) {
        poll_for_flag();
    }
    if (strcmp(mode, "poll") == 0 || strcmp(mode, "spin") == 0) {
        while (rank == 1 && !flag) {
        }
    }
    printf("rank %d: %d %d %d\n", rank, sum, counter, inbox);
    MPI_Finalize();
    return 0;
}
