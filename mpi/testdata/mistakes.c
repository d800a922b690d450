// Each mistake is named by the argument. Tests find a line by the comment at its end.
// clang-format off
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
#define TWICE(call) (call, call)
#define MISTAKE(name) if (strcmp(mistake, name) == 0)

static const char *mistake;
static int rank, size, next, data[100000], flag;
static MPI_Request request, requests[2];

static void deadlocks(void) {
    MISTAKE("circle") MPI_Recv(data, 1, MPI_INT, next, 41, WORLD, IGNORE); // circle
    MISTAKE("finished") if (rank == 0) MPI_Recv(data, 1, MPI_INT, 1, 41, WORLD, IGNORE); // finished
    MISTAKE("exited") rank == 0 ? (void)MPI_Recv(data, 1, MPI_INT, 1, 41, WORLD, IGNORE) : exit(0);
    MISTAKE("anyone") if (rank == 0) MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, IGNORE);
    MISTAKE("tags") {
        if (rank == 0)
            MPI_Send(data, 1, MPI_INT, 1, 7, WORLD); // tag-sent
        else
            MPI_Recv(data, 1, MPI_INT, 0, 8, WORLD, IGNORE);
    }
    MISTAKE("synchronous tags") {
        if (rank == 0)
            MPI_Ssend(data, 1, MPI_INT, 1, 7, WORLD);
        else
            MPI_Recv(data, 1, MPI_INT, 0, 8, WORLD, IGNORE);
    }
    MISTAKE("communicators") {
        MPI_Comm copy;
        MPI_Comm_dup(WORLD, &copy);
        if (rank == 0)
            MPI_Send(data, 1, MPI_INT, 1, 7, WORLD);
        else
            MPI_Recv(data, 1, MPI_INT, 0, 7, copy, IGNORE);
    }
    for (int large = 0; large < 2; large++) {
        MISTAKE(large ? "large" : "lucky") {
            MPI_Send(data, large ? 100000 : 1, MPI_INT, next, 0, WORLD); // head-on
            MPI_Recv(data, 100000, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, IGNORE);
        }
    }
    MISTAKE("flood") for (;;) MPI_Send(data, 1, MPI_INT, next, 0, WORLD);
    MISTAKE("barrier") if (rank != 2) MPI_Barrier(WORLD); // barrier
    MISTAKE("allreduce") {
        if (rank == 1)
            MPI_Recv(data, 1, MPI_INT, 0, 0, WORLD, IGNORE);
        MPI_Allreduce(data, data + 1, 1, MPI_INT, MPI_SUM, WORLD);
    }
    MISTAKE("subgroup") {
        MPI_Comm copy;
        MPI_Comm_dup(WORLD, &copy);
        if (rank > 0)
            MPI_Bcast(data, 1, MPI_INT, 0, copy);
    }
    MISTAKE("wait") {
        MPI_Irecv(data, 1, MPI_INT, next, 3, WORLD, &requests[0]); // irecv
        MPI_Irecv(data, 1, MPI_INT, next, 4, WORLD, &requests[1]);
        MPI_Waitany(2, requests, &flag, IGNORE); // waitany
    }
    MISTAKE("test") {
        MPI_Irecv(data, 1, MPI_INT, next, 3, WORLD, &request);
        while (!flag)
            MPI_Test(&request, &flag, IGNORE); // test
    }
    MISTAKE("unstarted") {
        MPI_Barrier_init(WORLD, MPI_INFO_NULL, &request); // init
        if (rank == 0)
            MPI_Start(&request);
        MPI_Wait(&request, IGNORE);
    }
    MISTAKE("iprobe") while (!flag) MPI_Iprobe(next, 5, WORLD, &flag, IGNORE), usleep(100);
    MISTAKE("lock") {
        MPI_Win win;
        MPI_Win_create(data, 4, 4, MPI_INFO_NULL, WORLD, &win);
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, win);
        MPI_Barrier(WORLD);
        MPI_Win_lock(MPI_LOCK_SHARED, next, 0, win);
    }
}

static void arguments(void) {
    MPI_Datatype type;
    MPI_Comm comm, stale;
    MISTAKE("rank") MPI_Send(data, 1, MPI_INT, rank + 1, 0, WORLD); // rank
    MISTAKE("count") MPI_Recv(data, -2, MPI_INT, 0, 0, WORLD, IGNORE);
    MISTAKE("tag") MPI_Send(data, 1, MPI_INT, 0, MPI_ANY_TAG, WORLD);
    MISTAKE("swapped") MPI_Send(data, 1, WORLD, 0, 0, MPI_INT);
    MISTAKE("null") MPI_Barrier(MPI_COMM_NULL);
    MISTAKE("buffer") MPI_Send(NULL, 1, MPI_INT, 0, 0, WORLD);
    MISTAKE("outside") MPI_Send((int *)0xb0000000, 1, MPI_INT, 0, 0, WORLD); // outside
    MISTAKE("constant") MPI_Sendrecv(data, 1, MPI_INT, 0, 0, "text", 1, MPI_INT, 0, 0, WORLD, IGNORE);
    MISTAKE("request") MPI_Wait(&request, IGNORE);
    MISTAKE("unattached") MPI_Bsend(data, 1, MPI_INT, 0, 0, WORLD);
    MISTAKE("uncommitted") {
        MPI_Type_contiguous(2, MPI_INT, &type);
        MPI_Bcast(data, 1, type, 0, WORLD);
    }
    MISTAKE("freed") {
        MPI_Comm_dup(WORLD, &comm);
        stale = comm;
        MPI_Comm_free(&comm);
        MPI_Comm_dup(WORLD, &comm);
        MPI_Barrier(stale);
    }
    MISTAKE("freed request") {
        MPI_Irecv(data, 1, MPI_INT, next, 0, WORLD, &request);
        requests[0] = request;
        MPI_Request_free(&request);
        MPI_Request_free(&requests[0]);
    }
    MISTAKE("errors abort") MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ABORT), MPI_Bcast(data, -1, MPI_INT, 0, WORLD);
    MISTAKE("twice") MPI_Init(NULL, NULL);
    MISTAKE("abort") if (rank == 1) printf("last words"), MPI_Abort(WORLD, 7); // abort
}

static MPI_Datatype pair_of(MPI_Datatype first, MPI_Datatype second) {
    MPI_Datatype type;
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 4}, (MPI_Datatype[]){first, second}, &type);
    MPI_Type_commit(&type);
    return type;
}

static _Alignas(8) char untyped[256];

static void pass(int count, MPI_Datatype type, int room, MPI_Datatype expected) {
    if (rank == 0)
        MPI_Send(untyped, count, type, 1, 0, WORLD); // pass-send
    else
        MPI_Recv(untyped, room, expected, 0, 0, WORLD, IGNORE); // pass-receive
}

static void mismatches(void) {
    usleep(100 * rank); // rank 0 comes first on any chip
    MISTAKE("truncated") pass(10, MPI_INT, 4, MPI_INT);
    MISTAKE("types") pass(2, MPI_INT, 2, MPI_FLOAT);
    MISTAKE("widths") pass(2, MPI_FLOAT, 2, MPI_DOUBLE);
    MISTAKE("fields") pass(3, pair_of(MPI_INT, MPI_FLOAT), 3, pair_of(MPI_FLOAT, MPI_INT));
    MISTAKE("sign") pass(2, MPI_INT, 2, MPI_UNSIGNED);
    MISTAKE("none") {
        MPI_Datatype pair = pair_of(MPI_FLOAT, MPI_INT), triple;
        MPI_Type_vector(3, 1, 2, pair, &triple);
        MPI_Type_commit(&triple);
        pass(2, MPI_FLOAT_INT, 1, triple);
        pass(1, triple, 5, MPI_FLOAT_INT);
        pass(1, MPI_FLOAT, 1, pair);
        pass(4, MPI_INT, 2, MPI_2INT);
        pass(0, MPI_INT, 2, MPI_DOUBLE);
        pass(16, MPI_BYTE, 2, MPI_DOUBLE);
        MPI_Bcast(untyped, rank ? 3 : 1, rank ? pair : triple, 0, WORLD);
        MPI_Bcast(untyped, rank ? 2 : 2 * sizeof(long), rank ? MPI_LONG : MPI_PACKED, 0, WORLD);
        MPI_Bcast(data, 0, rank ? MPI_INT : MPI_DOUBLE, 0, WORLD);
    }
    MISTAKE("one address") {
        MPI_Datatype even, odd;
        MPI_Type_create_indexed_block(2, 1, (int[]){0, 2}, MPI_INT, &even);
        MPI_Type_create_indexed_block(2, 1, (int[]){1, 3}, MPI_INT, &odd);
        MPI_Type_commit(&even);
        MPI_Type_commit(&odd);
        MPI_Sendrecv(data, 1, even, !rank, 0, data, 1, odd, !rank, 0, WORLD, IGNORE);
        MPI_Sendrecv(data, 1, MPI_INT, rank ? MPI_PROC_NULL : 1, 0, data, 1, MPI_INT, rank ? 0 : MPI_PROC_NULL, 0, WORLD, IGNORE);
        MPI_Allreduce(data, data, 0, MPI_INT, MPI_SUM, WORLD);
        MPI_Reduce(rank ? (void *)data : MPI_IN_PLACE, data, 1, MPI_INT, MPI_SUM, 0, WORLD);
        MPI_Scan(MPI_IN_PLACE, data, 1, MPI_INT, MPI_SUM, WORLD);
        MPI_Gather(rank ? (void *)data : MPI_IN_PLACE, 1, MPI_INT, data, 1, MPI_INT, 0, WORLD);
        MPI_Alltoallv(data, (int[]){1, 1}, (int[]){0, 1}, MPI_INT, data, (int[]){1, 1}, (int[]){2, 3}, MPI_INT, WORLD);
    }
    MISTAKE("logical floats") {
        double mine = rank * 0.5, any, cell = 0;
        MPI_Win win;
        MPI_Allreduce(&mine, &any, 1, MPI_DOUBLE, MPI_LOR, WORLD);
        MPI_Win_create(&cell, sizeof cell, 1, MPI_INFO_NULL, WORLD, &win);
        MPI_Win_fence(0, win);
        MPI_Accumulate(&mine, 1, MPI_DOUBLE, !rank, 0, 1, MPI_DOUBLE, MPI_LXOR, win);
        MPI_Win_fence(0, win);
        MPI_Win_free(&win);
        if (any != 1 || cell != !rank)
            MPI_Abort(WORLD, 1);
    }
    MISTAKE("same sum") MPI_Allreduce(data, data, 1, MPI_INT, MPI_SUM, WORLD);
    MISTAKE("same scatter") MPI_Scatter(data, 1, MPI_INT, data, 1, MPI_INT, 0, WORLD);
    MISTAKE("same block") MPI_Allgather(data + rank, 1, MPI_INT, data, 1, MPI_INT, WORLD);
    MISTAKE("same blocks") MPI_Alltoall(data, 1, MPI_INT, data, 1, MPI_INT, WORLD);
    MISTAKE("same exchange") MPI_Sendrecv(data, 1, MPI_INT, !rank, 0, data, 1, MPI_INT, !rank, 0, WORLD, IGNORE); // same
    MISTAKE("kind") {
        if (rank == 0)
            MPI_Bcast(data, 1, MPI_INT, 0, WORLD); // bcast
        else
            MPI_Reduce(data, NULL, 1, MPI_INT, MPI_SUM, 0, WORLD); // reduce
    }
    MISTAKE("root") MPI_Bcast(data, 1, MPI_INT, rank, WORLD);
    MISTAKE("operation") MPI_Allreduce(data, data + 1, 1, MPI_INT, rank ? MPI_MAX : MPI_SUM, WORLD);
    MISTAKE("size") MPI_Bcast(data, 5 + rank, MPI_INT, 0, WORLD);
    MISTAKE("element") MPI_Bcast(data, 5, rank ? MPI_FLOAT : MPI_INT, 0, WORLD);
    MISTAKE("total") MPI_Gather(data, 1, MPI_INT, data + 1, size, MPI_INT, 0, WORLD);
    MISTAKE("short share")
    MPI_Scatterv(data, (int[]){0, 2}, (int[]){0, 0}, MPI_INT, data + 2, 9, MPI_INT, 0, WORLD);
    MISTAKE("long share")
    MPI_Gatherv(data, 2 + rank, MPI_INT, data + 2, (int[]){2, 2}, (int[]){0, 2}, MPI_INT, 0, WORLD);
    for (int fenced = 0; fenced < 2; fenced++) {
        MISTAKE(fenced ? "range" : "epoch") {
            MPI_Win win;
            MPI_Win_create(data, 40, 4, MPI_INFO_NULL, WORLD, &win);
            if (fenced)
                MPI_Win_fence(0, win);
            if (rank == 0)
                MPI_Put(data, 2, MPI_INT, 1, 9, 2, MPI_INT, win); // put
            MPI_Win_fence(0, win);
        }
    }
}

static void left_out(void) {
    MPI_Comm comm;
    char port[MPI_MAX_PORT_NAME] = "port";
    MISTAKE("spawn") MPI_Comm_spawn("a", MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, WORLD, &comm, MPI_ERRCODES_IGNORE); // spawn
    MISTAKE("spawn several") MPI_Comm_spawn_multiple(1, (char *[]){"a"}, MPI_ARGVS_NULL, &size, &(MPI_Info){MPI_INFO_NULL}, 0, WORLD, &comm, MPI_ERRCODES_IGNORE);
    MISTAKE("accept") MPI_Comm_accept(port, MPI_INFO_NULL, 0, WORLD, &comm);
    MISTAKE("connect") MPI_Comm_connect(port, MPI_INFO_NULL, 0, WORLD, &comm);
    MISTAKE("join") MPI_Comm_join(0, &comm);
    MISTAKE("open port") MPI_Open_port(MPI_INFO_NULL, port);
    MISTAKE("close port") MPI_Close_port(port);
    MISTAKE("publish") MPI_Publish_name("a", MPI_INFO_NULL, port);
    MISTAKE("unpublish") MPI_Unpublish_name("a", MPI_INFO_NULL, port);
    MISTAKE("lookup") MPI_Lookup_name("a", MPI_INFO_NULL, port);
}

static void files(void) {
    MPI_File file;
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MISTAKE("absent file") MPI_File_open(WORLD, "absent", MPI_MODE_RDONLY, MPI_INFO_NULL, &file); // absent
    MISTAKE("representation") MPI_Register_datarep("mine", MPI_CONVERSION_FN_NULL, MPI_CONVERSION_FN_NULL, NULL, NULL);
    MISTAKE("lone write") {
        MPI_File_open(WORLD, "lone", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
        if (rank == 0)
            MPI_File_write_all(file, data, 1, MPI_INT, IGNORE); // lone
        MPI_File_close(&file);
    }
}

int main(int argc, char **argv) {
    mistake = argv[argc - 1];
    MISTAKE("early") MPI_Comm_rank(WORLD, &rank); // early
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    next = (rank + 1) % size;
    deadlocks();
    arguments();
    mismatches();
    left_out();
    files();
    MISTAKE("unreceived") MPI_Send(data, 1, MPI_INT, next, 6, WORLD); // unreceived
    MISTAKE("unfinished") MPI_Irecv(data, 1, MPI_INT, next, 6, WORLD, &request); // unfinished
    MISTAKE("unrolled") TWICE(MPI_Irecv(NULL, 0, MPI_INT, next, 6, WORLD, &request));
    MISTAKE("alone") if (rank == 0) MPI_Bcast(data, 1, MPI_INT, 0, WORLD); // alone
    MISTAKE("unfinalized") return 0;
    MISTAKE("one unfinalized") if (rank == 1) return usleep(10);
    MISTAKE("exit") rank == 1 ? exit(3) : (void)MPI_Barrier(WORLD);
    MISTAKE("late send") pass(1, MPI_INT, 1, MPI_INT);
    MPI_Finalize(); // finalize
    MISTAKE("late") MPI_Barrier(WORLD);
    MISTAKE("late send") MPI_Send(data, 1, MPI_INT, 0, 0, WORLD);
    return 0;
}
