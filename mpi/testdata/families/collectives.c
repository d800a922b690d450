// Collectives that move data. Integers are sent as they are, and received as a type that
// may leave a gap after each.
#include "family.h"

static enum form form;
static int count, width, room, root;
static MPI_Datatype type;
static int *out, *in, *counts, *places;

static void show(const char *label) {
    say_ints(label, in, room);
    free(in);
    in = ints(room, rank + 50);
}

static void rooted(void) {
    COLLECTIVE(MPI_Bcast, MPI_Ibcast, in, count, type, root, WORLD);
    show("bcast");
    COLLECTIVE(MPI_Gather, MPI_Igather, out, count, MPI_INT, in, count, type, root, WORLD);
    show("gather");
    COLLECTIVE(MPI_Gather, MPI_Igather, rank == root ? MPI_IN_PLACE : out, count, MPI_INT, in,
               count, type, root, WORLD);
    show("gather in place");
    COLLECTIVE(MPI_Gatherv, MPI_Igatherv, out, counts[rank], MPI_INT, in, counts, places, type,
               root, WORLD);
    show("gatherv");
    COLLECTIVE(MPI_Scatter, MPI_Iscatter, out, count, MPI_INT, in, count, type, root, WORLD);
    show("scatter");
    COLLECTIVE(MPI_Scatter, MPI_Iscatter, out, count, type, rank == root ? MPI_IN_PLACE : in, count,
               MPI_INT, root, WORLD);
    show("scatter in place");
    COLLECTIVE(MPI_Scatterv, MPI_Iscatterv, out, counts, places, MPI_INT, in, counts[rank], type,
               root, WORLD);
    show("scatterv");
}

static void all_to_all(void) {
    int mutual[size], offsets[size];
    MPI_Datatype types[size];
    for (int peer = 0; peer < size; peer++) {
        mutual[peer] = count * ((rank + peer) % 3) / 2;
        offsets[peer] = places[peer] * width * sizeof(int);
        types[peer] = peer % 2 ? type : MPI_INT;
    }
    for (int in_place = 0; in_place < 2; in_place++) {
        const void *source = in_place ? MPI_IN_PLACE : out;
        COLLECTIVE(MPI_Allgather, MPI_Iallgather, source, count, MPI_INT, in, count, type, WORLD);
        show("allgather");
        COLLECTIVE(MPI_Allgatherv, MPI_Iallgatherv, source, counts[rank], MPI_INT, in, counts,
                   places, type, WORLD);
        show("allgatherv");
        COLLECTIVE(MPI_Alltoall, MPI_Ialltoall, source, count, MPI_INT, in, count, type, WORLD);
        show("alltoall");
        COLLECTIVE(MPI_Alltoallv, MPI_Ialltoallv, source, mutual, places, MPI_INT, in, mutual,
                   places, type, WORLD);
        show("alltoallv");
        COLLECTIVE(MPI_Alltoallw, MPI_Ialltoallw, source, mutual, offsets, types, in, mutual,
                   offsets, types, WORLD);
        show("alltoallw");
    }
}

// Several at once, which have to move while a rank blocks in something else.
static void overlapping(void) {
    MPI_Request requests[3];
    MPI_Datatype pair;
    int values[2] = {rank, -rank}, sum, all[size], token = rank;
    MPI_Type_contiguous(2, MPI_INT, &pair);
    MPI_Type_commit(&pair);
    MPI_Ibcast(values, 1, pair, size - 1, WORLD, &requests[0]);
    MPI_Type_free(&pair);
    MPI_Iallreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, WORLD, &requests[1]);
    MPI_Allgather(&next, 1, MPI_INT, all, 1, MPI_INT, WORLD);
    MPI_Ibarrier(WORLD, &requests[2]);
    if (rank > 0)
        MPI_Recv(&token, 1, MPI_INT, previous, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
    if (next > 0)
        MPI_Ssend(&token, 1, MPI_INT, next, 0, WORLD);
    say("overlapping %d %d %d %d", values[1], sum, all[0], token);
}

void collectives(void) {
    static const int lengths[] = {1, 3, 0, 400, 3100, 5};
    for (int round = 0; round < LENGTH(lengths); round++) {
        form = round == 5 ? PERSISTENT : round % 2 ? NONBLOCKING : BLOCKING;
        width = 1 + (round == 1 || round >= 4);
        count = lengths[round];
        root = (2 * round + 1) % size;
        room = count * width * size;
        MPI_Type_create_resized(MPI_INT, 0, width * sizeof(int), &type);
        MPI_Type_commit(&type);
        out = ints(room, rank), in = ints(room, rank + 50), counts = ints(size, 0),
        places = ints(size, 0);
        for (int peer = 0; peer < size; peer++) {
            counts[peer] = round == 3 ? count : count * ((peer + 2) % 3) / 2;
            places[peer] = count * (round == 3 ? peer : size - 1 - peer);
        }
        rooted();
        all_to_all();
        COLLECTIVE(MPI_Barrier, MPI_Ibarrier, WORLD);
        MPI_Type_free(&type);
        free(out), free(in), free(counts), free(places);
    }
    overlapping();
}
