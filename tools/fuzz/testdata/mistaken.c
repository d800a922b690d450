// Gives MPI buffers of the wrong types, so that the checks read its variables and the library's
// objects.
#include <mpi.h>
#include <stdlib.h>

struct particle {
    int id;
    struct {
        double mass;
        float place[3];
    } body;
    struct particle *next;
};

struct particle resting[4];

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    struct particle near[4] = {0}, *far = calloc(4, sizeof *far);
    float varying[argc + 8];
    MPI_Datatype pair;
    MPI_Request request;
    MPI_Type_vector(2, 1, 2, MPI_INT, &pair);
    MPI_Type_commit(&pair);
    MPI_Irecv(far, 8, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
    MPI_Send(near, 4, pair, 0, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Allreduce(resting, varying, 8, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Finalize();
    free(far);
    return 0;
}
