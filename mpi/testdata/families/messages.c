#include "family.h"

typedef int send_call(const void *, int, MPI_Datatype, int, int, MPI_Comm);

static void modes(void) {
    static send_call *const calls[] = {MPI_Send, MPI_Ssend, MPI_Bsend, MPI_Rsend};
    static const int counts[] = {0, 1, 17, 5000, 70000};
    int room = 2 * (70000 * sizeof(int) + MPI_BSEND_OVERHEAD);
    void *buffer = malloc(room), *returned;
    MPI_Buffer_attach(buffer, room);
    for (int mode = 0; mode < LENGTH(calls); mode++) {
        for (int i = 0; i < LENGTH(counts); i++) {
            int *out = ints(counts[i], rank + mode), *in = ints(counts[i] + 1, 0);
            MPI_Request request;
            MPI_Status status;
            MPI_Irecv(in, counts[i] + 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &request);
            MPI_Barrier(WORLD);
            calls[mode](out, counts[i], MPI_INT, next, mode, WORLD);
            MPI_Wait(&request, &status);
            say_status("mode", &status, MPI_INT);
            say_ints("data", in, counts[i] + 1);
            free(out);
            free(in);
        }
    }
    MPI_Buffer_detach(&returned, &room);
    say("detached %d", returned == buffer && room > 0);
    free(buffer);
}

static void shifts(void) {
    int *values = ints(3000, rank), in[2] = {-1, -1};
    MPI_Status status;
    MPI_Sendrecv(values, 2, MPI_INT, rank + 1 < size ? rank + 1 : MPI_PROC_NULL, 7, in, 2, MPI_INT,
                 rank > 0 ? rank - 1 : MPI_PROC_NULL, 7, WORLD, &status);
    say_status("shift", &status, MPI_INT);
    say_ints("shifted", in, 2);
    MPI_Sendrecv_replace(values, 3000, MPI_INT, previous, 8, next, 8, WORLD, &status);
    say_status("replace", &status, MPI_DOUBLE);
    say_ints("replaced", values, 3000);
    MPI_Sendrecv(values, 3, MPI_CHAR, 0, 1, in, 8, MPI_CHAR, 0, 1, MPI_COMM_SELF, &status);
    say_status("self", &status, MPI_SHORT);
    free(values);
}

// Many messages, which are received by tag backwards, and then in order.
static void order(void) {
    enum { COUNT = 200 };
    MPI_Request sends[COUNT];
    int *out = ints(COUNT, rank), in[COUNT];
    for (int i = 0; i < COUNT; i++)
        MPI_Isend(&out[i], 1, MPI_INT, next, i / 2, WORLD, &sends[i]);
    for (int i = 0; i < COUNT; i++)
        MPI_Recv(&in[i], 1, MPI_INT, i % 3 ? previous : MPI_ANY_SOURCE,
                 i < COUNT / 2 ? COUNT / 2 - 1 - i : MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
    MPI_Waitall(COUNT, sends, MPI_STATUSES_IGNORE);
    say_ints("order", in, COUNT);
    free(out);
}

static void probes(void) {
    int *out = ints(9, rank), in[9] = {0}, found;
    MPI_Request sends[4], request;
    MPI_Message first, second;
    MPI_Status status;
    for (int i = 0; i < 4; i++)
        MPI_Isend(out + i, 2 + i, MPI_INT, next, 20 + i, WORLD, &sends[i]);
    MPI_Probe(MPI_ANY_SOURCE, 23, WORLD, &status);
    say_status("probe", &status, MPI_INT);
    MPI_Iprobe(previous, 99, WORLD, &found, &status);
    say("absent %d", found);
    MPI_Mprobe(previous, MPI_ANY_TAG, WORLD, &first, &status);
    say_status("mprobe", &status, MPI_INT);
    for (found = 0; !found;)
        MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &found, &second, &status);
    for (found = 0; !found;)
        MPI_Iprobe(previous, MPI_ANY_TAG, WORLD, &found, &status);
    say_status("iprobe", &status, MPI_INT);
    MPI_Imrecv(in, 9, MPI_INT, &second, &request);
    MPI_Wait(&request, &status);
    say_status("imrecv", &status, MPI_INT);
    MPI_Mrecv(in + 4, 5, MPI_INT, &first, &status);
    say_status("mrecv", &status, MPI_INT);
    say_ints("claimed", in, 9);
    for (int i = 0; i < 2; i++)
        MPI_Recv(in, 9, MPI_INT, previous, MPI_ANY_TAG, WORLD, &status);
    MPI_Waitall(4, sends, MPI_STATUSES_IGNORE);
    MPI_Mprobe(MPI_PROC_NULL, 0, WORLD, &first, &status);
    say("nobody %d", first == MPI_MESSAGE_NO_PROC);
    MPI_Mrecv(in, 1, MPI_INT, &first, &status);
    say_status("nobody", &status, MPI_INT);
    free(out);
}

void messages(void) {
    modes();
    MPI_Barrier(WORLD);
    shifts();
    MPI_Barrier(WORLD);
    order();
    MPI_Barrier(WORLD);
    probes();
}
