/* Leaves a file open, a message unread and hot code behind, and ends as the first argument says. */
#include <coremesh.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Writes a new function at a new address each time, and calls it. */
static int patch(uint32_t functions) {
    enum { LOAD_UPPER_A0 = 0x537, RETURN = 0x8067 };
    uint32_t *code = calloc(functions, 2 * sizeof *code);
    for (uint32_t i = 0; i < functions; i++, code += 2) {
        code[0] = i << 12 | LOAD_UPPER_A0;
        code[1] = RETURN;
        __asm__ volatile(".option arch, +zifencei; fence.i" ::: "memory");
        if (((uint32_t(*)(void))code)() != i << 12)
            return 1;
        if (i % 20000 == 0)
            puts("patching"), fflush(stdout);
    }
    return 0;
}

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (!fopen("left-open", "w"))
        return 2;
    MPI_Send(&rank, 1, MPI_INT, (rank + 1) % size, 1, MPI_COMM_WORLD);
    coremesh_region_begin("work");
    for (volatile int i = 0; i < 100000 || strcmp(argv[1], "spin") == 0; i++)
        continue;
    printf("%d\n", strcmp(argv[1], "read") == 0 ? getchar() : rank);
    if (strcmp(argv[1], "fault") == 0)
        *(volatile int *)8 = 0;
    if (strcmp(argv[1], "wait") == 0)
        MPI_Recv(&rank, 1, MPI_INT, 0, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Finalize();
    return strcmp(argv[1], "patch") == 0 ? patch(atoi(argv[2])) : strcmp(argv[1], "fail") == 0;
}
