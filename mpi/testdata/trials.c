// Correct programs that strain the library.
#include "trial.h"

#include <coremesh.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

// Senders of mixed sizes outrun a receiver that starts late.
static void flood(void) {
    enum { EACH = 40000, LONGEST = 2000 };
    static int data[LONGEST];
    int *expected = calloc(size, sizeof(int)), count;
    for (int i = 0; rank > 0 && i < EACH; i++) {
        data[0] = data[i * 7 % LONGEST] = i;
        MPI_Send(data, i * 7 % LONGEST + 1, MPI_INT, 0, 0, WORLD);
    }
    sleep(1);
    for (int i = 0; rank == 0 && i < EACH * (size - 1); i++) {
        MPI_Status status;
        MPI_Recv(data, LONGEST, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &status);
        MPI_Get_count(&status, MPI_INT, &count);
        int number = expected[status.MPI_SOURCE]++;
        assert(count == number * 7 % LONGEST + 1 && data[0] == number && data[count - 1] == number);
    }
}

static void huge(void) {
    enum { WORDS = 16 << 20, STEP = 1021 };
    int *data = malloc(WORDS * sizeof(int));
    for (int i = 0; rank == 0 && i < WORDS; i += STEP)
        data[i] = i;
    if (rank == 0)
        MPI_Send(data, WORDS, MPI_INT, 1, 0, WORLD);
    else
        MPI_Recv(data, WORDS, MPI_INT, 0, 0, WORLD, IGNORE);
    for (int i = 0; i < WORDS; i += STEP)
        assert(data[i] == i);
}

// The others poll in every way for the message that rank 0 sends after a long time.
static void polling(void) {
    MPI_Request request;
    int value = 0, flag = 0;
    if (rank == 0) {
        sleep(20);
        for (int peer = 1; peer < size; peer++)
            MPI_Send(&peer, 1, MPI_INT, peer, 0, WORLD);
        return;
    }
    while (rank % 3 == 1 && !flag)
        MPI_Iprobe(0, 0, WORLD, &flag, IGNORE);
    MPI_Irecv(&value, 1, MPI_INT, 0, 0, WORLD, &request);
    for (int other; rank % 3 == 2 && !flag; MPI_Iprobe(0, 1, WORLD, &other, IGNORE))
        MPI_Request_get_status(request, &flag, IGNORE);
    for (flag = 0; !flag;)
        MPI_Test(&request, &flag, IGNORE);
    assert(value == rank && MPI_Wtime() > 20 && MPI_Wtime() < 20.001);
}

// Polls that end by themselves are not taken for endless, and keep their pace.
static void timeouts(void) {
    static volatile int turns;
    int flag;
    double start = MPI_Wtime();
    while (++turns < 100000)
        MPI_Iprobe(next, 0, WORLD, &flag, IGNORE);
    assert(MPI_Wtime() - start < 0.05);
    while (MPI_Wtime() < 0.06)
        MPI_Iprobe(next, 0, WORLD, &flag, IGNORE);
    assert(MPI_Wtime() < 0.0601);
    while (coremesh_cycles() < 70000000)
        MPI_Iprobe(next, 0, WORLD, &flag, IGNORE);
    assert(MPI_Wtime() < 0.08);
}

// A transfer goes on while both ends compute.
static void overlap(void) {
    static char out[1 << 20], in[1 << 20];
    MPI_Request requests[2];
    out[sizeof out - 1] = 1;
    MPI_Irecv(in, sizeof in, MPI_CHAR, previous, 0, WORLD, &requests[0]);
    MPI_Isend(out, sizeof out, MPI_CHAR, next, 0, WORLD, &requests[1]);
    while (coremesh_cycles() < 2000000)
        ;
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    assert(in[sizeof in - 1] == 1 && coremesh_cycles() < 2002000);
}

// Every rank's message waits, and the last is received first.
static void backwards(void) {
    int value = rank;
    if (rank > 0)
        MPI_Send(&value, 1, MPI_INT, 0, rank, WORLD);
    sleep(1);
    for (int peer = size - 1; rank == 0 && peer > 0; peer--) {
        MPI_Recv(&value, 1, MPI_INT, peer % 2 ? peer : MPI_ANY_SOURCE, peer, WORLD, IGNORE);
        assert(value == peer);
    }
}

static void cancelled_send(void) {
    MPI_Request request;
    MPI_Status status;
    int flag;
    MPI_Issend(&rank, 1, MPI_INT, next, 0, WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &flag);
    assert(flag);
    MPI_Barrier(WORLD);
    MPI_Iprobe(previous, 0, WORLD, &flag, IGNORE);
    assert(!flag);
}

// What MPICH 4.0 gets wrong, and so cannot vouch for, and sizes that no core can send.
static void beyond_the_oracle(void) {
    unsigned short value = rank == 1 ? 40000 : 5;
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_UNSIGNED_SHORT, MPI_MAX, WORLD);
    assert(value == 40000);

    static int sums[3000];
    sums[2999] = rank + 1;
    MPI_Reduce(rank == 1 ? MPI_IN_PLACE : sums, sums, 3000, MPI_INT, MPI_SUM, 1, WORLD);
    assert(rank != 1 || sums[2999] == size * (size + 1) / 2);

    MPI_Status status;
    MPI_Count elements;
    int cancelled;
    MPI_Status_set_cancelled(&status, 1);
    MPI_Status_set_elements_x(&status, MPI_SHORT, 0x123456789abc);
    MPI_Get_elements_x(&status, MPI_BYTE, &elements);
    MPI_Test_cancelled(&status, &cancelled);
    assert(elements == 2 * 0x123456789abc && cancelled);

    MPI_Comm grid;
    int out[4] = {10 * rank, 10 * rank + 1, 10 * rank + 2, 10 * rank + 3}, in[4];
    MPI_Cart_create(WORLD, 2, (int[]){size, 1}, (int[]){1, 1}, 0, &grid);
    MPI_Neighbor_alltoall(out, 1, MPI_INT, in, 1, MPI_INT, grid);
    assert(in[0] == 10 * previous + 1 && in[1] == 10 * next && in[2] == out[3] && in[3] == out[2]);
}

// Prints how much of the heap the library keeps on the last rank.
static void footprint(void) {
    MPI_Comm copy, half, grid, row;
    MPI_Win win;
    int shape[2] = {0, 0}, sum;
    char *before = malloc(1);
    MPI_Comm_dup(WORLD, &copy);
    MPI_Comm_split(copy, rank % 2, -rank, &half);
    MPI_Dims_create(size, 2, shape);
    MPI_Cart_create(WORLD, 2, shape, (int[]){1, 1}, 0, &grid);
    MPI_Cart_sub(grid, (int[]){1, 0}, &row);
    MPI_Win_create(&sum, sizeof sum, 1, MPI_INFO_NULL, half, &win);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, half);
    assert(sum == (size / 2) * (size / 2 - 1 + rank % 2));
    if (rank == size - 1)
        printf("%d\n", (int)((char *)malloc(4096) - before));
}

// Prints the order in which messages that race arrive.
static void race(void) {
    int sender;
    if (rank > 0)
        MPI_Send(&rank, 1, MPI_INT, 0, 0, WORLD);
    for (int i = 1; rank == 0 && i < size; i++) {
        MPI_Recv(&sender, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, IGNORE);
        printf("%d ", sender);
    }
}

// More neighbours than one chain of descriptors holds.
static void star(void) {
    MPI_Comm graph;
    int count = rank == 0 ? size - 1 : 1, peers[count], got[count];
    for (int i = 0; i < count; i++)
        peers[i] = rank == 0 ? i + 1 : 0;
    MPI_Dist_graph_create_adjacent(WORLD, count, peers, MPI_UNWEIGHTED, count, peers,
                                   MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &graph);
    MPI_Neighbor_allgather(&rank, 1, MPI_INT, got, 1, MPI_INT, graph);
    assert(memcmp(got, peers, sizeof got) == 0);
}

// A call like an earlier one takes a shorter path, which must neither miss an error nor leave
// a collective in the background standing still.
static void repeated(void) {
    MPI_Request request;
    MPI_Status status;
    int out[2] = {rank, rank}, in[2], count;
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    for (int turn = 0; turn < 4; turn++) {
        int sent = 1 + turn % 2;
        int code = MPI_Sendrecv(out, sent, MPI_INT, next, turn, in, 1, MPI_INT, MPI_ANY_SOURCE,
                                turn, WORLD, &status);
        MPI_Get_count(&status, MPI_INT, &count);
        assert(code == (sent == 2 ? MPI_ERR_TRUNCATE : MPI_SUCCESS));
        assert(in[0] == previous && status.MPI_SOURCE == previous && count == 1);
    }
    assert(MPI_Send(out, 1, MPI_INT, size, 0, WORLD) == MPI_ERR_RANK);
    usleep(10 * rank);
    MPI_Ibarrier(WORLD, &request);
    if (rank < size - 1)
        MPI_Recv(in, 1, MPI_INT, MPI_ANY_SOURCE, 9, WORLD, IGNORE);
    MPI_Wait(&request, IGNORE);
    if (rank > 0)
        MPI_Send(out, 1, MPI_INT, previous, 9, WORLD);
}

// Every rank must get the same bits, though these maxima depend on the order of their operands.
static void same_maximum(void) {
    double values[] = {rank % 2 ? 0.0 : -0.0, rank == 1 ? NAN : rank}, first[2];
    MPI_Allreduce(MPI_IN_PLACE, values, 2, MPI_DOUBLE, MPI_MAX, WORLD);
    memcpy(first, values, sizeof first);
    MPI_Bcast(first, 2, MPI_DOUBLE, 0, WORLD);
    assert(memcmp(first, values, sizeof first) == 0);
}

// Ranks whose blocks differ so much choose different algorithms for one call.
static void lopsided(void) {
    enum { MOST = 20, LARGE = 20000 };
    static int out[LARGE], in[MOST * LARGE], sent[MOST], expected[MOST], zeros[MOST], places[MOST];
    out[0] = rank;
    for (int peer = 0; peer < size; peer++) {
        sent[peer] = peer % 3 ? 1 : LARGE;
        expected[peer] = rank % 3 ? 1 : LARGE;
        places[peer] = peer * LARGE;
    }
    MPI_Alltoallv(out, sent, zeros, MPI_INT, in, expected, places, MPI_INT, WORLD);
    for (int peer = 0; peer < size; peer++)
        assert(in[places[peer]] == peer);
}

static void late_finalize(void) {
    usleep(100 * rank);
    printf("before\n");
    MPI_Finalize();
    printf("after\n");
    exit(0);
}

// MPICH crashes on some of these.
static void no_tool_variables(void) {
    MPI_T_pvar_session session;
    int count;
    MPI_T_init_thread(MPI_THREAD_SINGLE, &count);
    assert(MPI_T_pvar_get_num(&count) == MPI_SUCCESS && count == 0);
    assert(MPI_T_pvar_get_info(0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
                               NULL) == MPI_T_ERR_INVALID_INDEX);
    MPI_T_pvar_session_create(&session);
    assert(MPI_T_pvar_handle_alloc(session, 0, NULL, &(MPI_T_pvar_handle){0}, &count) ==
           MPI_T_ERR_INVALID_INDEX);
    assert(MPI_T_pvar_handle_free(session, &(MPI_T_pvar_handle){1}) == MPI_T_ERR_INVALID_HANDLE);
    assert(MPI_T_cvar_handle_free(&(MPI_T_cvar_handle){1}) == MPI_T_ERR_INVALID_HANDLE);
}

// A message that ends within a run, of each size that is copied in a way of its own.
static void partial_runs(void) {
    static _Alignas(8) unsigned char out[256], in[512];
    for (int i = 0; i < (int)sizeof out; i++)
        out[i] = i + 1;
    for (int length = 1; length <= 40; length++) {
        for (int gap = 3; gap <= 8; gap++) {
            MPI_Datatype type;
            int sent = 2 * length + length / 2, stride = length + gap;
            MPI_Type_vector(4, length, stride, MPI_BYTE, &type);
            MPI_Type_commit(&type);
            memset(in, 0, sizeof in);
            MPI_Sendrecv(out, sent, MPI_BYTE, rank, 0, in, 1, type, rank, 0, WORLD, IGNORE);
            for (int i = 0; i < 4 * stride; i++) {
                int from = i / stride * length + i % stride;
                assert(in[i] == (i % stride < length && from < sent ? out[from] : 0));
            }
            MPI_Type_free(&type);
        }
    }
}

// Ranks start the same persistent collectives in different orders, with new data each time.
static void restarts(void) {
    MPI_Request requests[3];
    MPI_Datatype pair;
    int mine, sum, greatest, values[2];
    MPI_Type_contiguous(2, MPI_INT, &pair);
    MPI_Type_commit(&pair);
    MPI_Allreduce_init(&mine, &sum, 1, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, &requests[0]);
    MPI_Allreduce_init(&mine, &greatest, 1, MPI_INT, MPI_MAX, WORLD, MPI_INFO_NULL, &requests[1]);
    MPI_Bcast_init(values, 1, pair, size - 1, WORLD, MPI_INFO_NULL, &requests[2]);
    MPI_Type_free(&pair);
    for (int turn = 1; turn <= 4; turn++) {
        mine = values[0] = values[1] = turn * rank;
        for (int i = 0; i < 3; i++)
            MPI_Start(&requests[(rank + turn + i) % 3]);
        if (turn % 2)
            MPI_Barrier(WORLD);
        MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
        assert(sum == turn * size * (size - 1) / 2);
        assert(greatest == turn * (size - 1) && values[1] == greatest);
    }
    for (int i = 0; i < 3; i++)
        MPI_Request_free(&requests[i]);
}

// MPICH 4.0 leaves the status of these empty.
static void exchanges(void) {
    enum { LONG = 70000 }; // more than an inbox holds
    static int out[LONG], in[LONG];
    MPI_Request requests[2];
    MPI_Status statuses[2];
    int token = rank, count;
    out[LONG - 2] = rank;
    MPI_Isendrecv(out, LONG - 1, MPI_INT, next, 1, in, LONG, MPI_INT, MPI_ANY_SOURCE, 1, WORLD,
                  &requests[0]);
    MPI_Isendrecv_replace(&token, 1, MPI_INT, rank ? previous : MPI_PROC_NULL, 2,
                          next ? next : MPI_PROC_NULL, 2, WORLD, &requests[1]);
    MPI_Waitall(2, requests, statuses);
    out[LONG - 2] = -1;
    MPI_Get_count(&statuses[0], MPI_INT, &count);
    assert(count == LONG - 1 && statuses[0].MPI_SOURCE == previous && in[LONG - 2] == previous);
    assert(token == (next ? next : rank));
}

int main(int argc, char **argv) {
    static const struct trial trials[] = {
        TRIAL(flood),        TRIAL(huge),      TRIAL(polling),        TRIAL(timeouts),
        TRIAL(overlap),      TRIAL(backwards), TRIAL(cancelled_send), TRIAL(beyond_the_oracle),
        TRIAL(footprint),    TRIAL(race),      TRIAL(star),           TRIAL(repeated),
        TRIAL(same_maximum), TRIAL(lopsided),  TRIAL(late_finalize),  TRIAL(no_tool_variables),
        TRIAL(partial_runs), TRIAL(restarts),  TRIAL(exchanges),      {0}};
    start_trial(argc, argv, trials)->run();
    return MPI_Finalize();
}
