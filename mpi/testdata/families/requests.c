#include "family.h"

enum { MODES = 4, COUNT = 2 * MODES };
typedef int send_call(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);

// Completes all requests in one of the ways, and keeps their statuses.
static void complete(int way, MPI_Request *requests, MPI_Status *statuses) {
    MPI_Status some[COUNT];
    int indices[COUNT], found = 0, flag = 0;
    switch (way) {
    case 0:
        MPI_Waitall(COUNT, requests, statuses);
        return;
    case 1:
        while (!flag)
            MPI_Testall(COUNT, requests, &flag, statuses);
        return;
    case 2:
        for (int i = 0; i < COUNT; i++)
            for (flag = 0; !flag;)
                MPI_Test(&requests[i], &flag, &statuses[i]);
        return;
    case 3:
        for (int i = 0; i < COUNT; MPI_Wait(&requests[i++], MPI_STATUS_IGNORE))
            for (flag = 0; !flag;)
                MPI_Request_get_status(requests[i], &flag, &statuses[i]);
        return;
    }
    while (found != MPI_UNDEFINED) {
        flag = 1;
        if (way == 4)
            MPI_Waitsome(COUNT, requests, &found, indices, some);
        else if (way == 5)
            MPI_Testsome(COUNT, requests, &found, indices, some);
        else if (way == 6)
            MPI_Waitany(COUNT, requests, indices, some);
        else
            MPI_Testany(COUNT, requests, indices, &flag, some);
        if (way >= 6)
            found = !flag ? 0 : indices[0] == MPI_UNDEFINED ? MPI_UNDEFINED : 1;
        for (int i = 0; i < found; i++)
            statuses[indices[i]] = some[i];
    }
}

static void exchange(int persistent) {
    static send_call *const calls[2][MODES] = {
        {MPI_Isend, MPI_Issend, MPI_Ibsend, MPI_Irsend},
        {MPI_Send_init, MPI_Ssend_init, MPI_Bsend_init, MPI_Rsend_init}};
    MPI_Request requests[COUNT];
    MPI_Status statuses[COUNT];
    int out[MODES], in[MODES];
    for (int i = 0; i < MODES && persistent; i++) {
        MPI_Recv_init(&in[i], 1, MPI_INT, previous, i, WORLD, &requests[i]);
        calls[1][i](&out[i], 1, MPI_INT, next, i, WORLD, &requests[MODES + i]);
    }
    for (int way = 0; way < 8; way++) {
        for (int i = 0; i < MODES; i++) {
            out[i] = 100 * rank + 10 * way + i;
            if (persistent)
                MPI_Start(&requests[i]);
            else
                MPI_Irecv(&in[i], 1, MPI_INT, previous, i, WORLD, &requests[i]);
        }
        MPI_Barrier(WORLD);
        if (persistent)
            MPI_Startall(MODES, requests + MODES);
        for (int i = 0; i < MODES && !persistent; i++)
            calls[0][i](&out[i], 1, MPI_INT, next, i, WORLD, &requests[MODES + i]);
        complete(way, requests, statuses);
        say_ints("exchanged", in, MODES);
        say_status(requests[1] == MPI_REQUEST_NULL ? "gone" : "kept", &statuses[way % MODES],
                   MPI_INT);
    }
    for (int i = 0; i < COUNT && persistent; i++)
        MPI_Request_free(&requests[i]);
}

static void cancelling(void) {
    MPI_Request request;
    MPI_Status status;
    int value = -1, cancelled;
    MPI_Irecv(&value, 1, MPI_INT, previous, 50, WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &cancelled);
    say("cancelled %d %d", cancelled, value);
    MPI_Barrier(WORLD);
    MPI_Isend(&rank, 1, MPI_INT, next, 50, WORLD, &request);
    MPI_Request_free(&request);
    MPI_Recv(&value, 1, MPI_INT, previous, 50, WORLD, &status);
    MPI_Test_cancelled(&status, &cancelled);
    say("freed %d %d", cancelled, value);
    MPI_Wait(&request, &status);
    say_status("null", &status, MPI_INT);
}

static int query(void *extra, MPI_Status *status) {
    status->MPI_SOURCE = status->MPI_TAG = *(int *)extra;
    MPI_Status_set_cancelled(status, 0);
    return MPI_Status_set_elements(status, MPI_INT, 6);
}

static int release(void *extra) {
    say("released %d", *(int *)extra);
    return MPI_SUCCESS;
}

static int cancel(void *extra, int complete) {
    say("cancel %d %d", *(int *)extra, complete);
    return MPI_SUCCESS;
}

static void generalized(void) {
    MPI_Request request;
    MPI_Status status;
    int flag;
    MPI_Grequest_start(query, release, cancel, &next, &request);
    MPI_Test(&request, &flag, &status);
    MPI_Cancel(&request);
    MPI_Grequest_complete(request);
    MPI_Wait(&request, &status);
    say_status(flag ? "early" : "generalized", &status, MPI_DOUBLE);
    MPI_Status_set_elements_x(&status, MPI_SHORT, 10);
    say_status("set", &status, MPI_INT);
}

void requests(void) {
    static char buffer[4096];
    int room;
    void *returned;
    MPI_Buffer_attach(buffer, sizeof buffer);
    exchange(0);
    exchange(1);
    MPI_Buffer_detach(&returned, &room);
    cancelling();
    generalized();
}
