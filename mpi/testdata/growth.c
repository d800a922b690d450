// Work that must grow no faster than the scale, or than the logarithm of the ranks.
#include "trial.h"

#include <stdio.h>

static int check_name(MPI_Comm comm, int key, void *name, void *deletions) {
    char text[MPI_MAX_OBJECT_NAME];
    int length;
    (void)key;
    MPI_Comm_get_name(comm, text, &length);
    assert(strcmp(text, name) == 0);
    ++*(int *)deletions;
    return MPI_SUCCESS;
}

// Communicators with an attribute and a name each, freed from the oldest on.
static void attributes(void) {
    MPI_Comm *comms = malloc(scale * sizeof *comms);
    char(*names)[12] = malloc(scale * sizeof *names);
    int key, deletions = 0;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, check_name, &key, &deletions);
    for (int i = 0; i < scale; i++) {
        sprintf(names[i], "%d", i);
        MPI_Comm_dup(WORLD, &comms[i]);
        MPI_Comm_set_attr(comms[i], key, names[i]);
        MPI_Comm_set_name(comms[i], "first");
        MPI_Comm_set_name(comms[i], names[i]);
    }
    for (int i = 0; i < scale; i++)
        MPI_Comm_free(&comms[i]);
    assert(deletions == scale);
}

// Polls of an array whose first request decides the answer.
static void polls(void) {
    MPI_Request *requests = malloc(scale * sizeof *requests);
    int index, flag;
    for (int i = 0; i < scale; i++)
        MPI_Irecv(NULL, 0, MPI_INT, rank, i, WORLD, &requests[i]);
    for (int i = 0; i < scale; i++) {
        MPI_Testall(scale, requests, &flag, MPI_STATUSES_IGNORE);
        assert(!flag);
    }
    for (int i = 0; i < scale; i++) {
        MPI_Ssend(NULL, 0, MPI_INT, rank, i, WORLD);
        MPI_Waitany(scale - i, &requests[i], &index, IGNORE);
        assert(index == 0);
    }
}

// The first rank looks up every rank in a shuffled group, which lacks the last.
static void shuffled_group(void) {
    if (rank > 0)
        return;
    MPI_Group world, shuffled;
    int order[size], found;
    for (int i = 0; i < size - 1; i++) {
        int other = rand() % (i + 1);
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
    }
    MPI_Comm_group(WORLD, &world);
    MPI_Group_incl(world, size - 1, order, &shuffled);
    for (int i = 0; i < 10 * size; i++) {
        int wanted = i % size;
        MPI_Group_translate_ranks(world, 1, &wanted, shuffled, &found);
        assert(wanted == size - 1 ? found == MPI_UNDEFINED : order[found] == wanted);
    }
}

enum { EDGES = 4 };

static int end_of(int namer, int edge, int side) {
    return (namer * (2 * edge + side + 1) + edge) % size;
}

// Each rank names edges between others. Their weights number them in the order that owners keep.
static void scattered_edges(void) {
    MPI_Comm graph;
    int ends[2][EDGES], weights[EDGES], degrees[2], weighted;
    for (int i = 0; i < EDGES; i++)
        ends[0][i] = end_of(rank, i, 0), ends[1][i] = end_of(rank, i, 1),
        weights[i] = EDGES * rank + i;
    MPI_Dist_graph_create(WORLD, EDGES, ends[0], (int[]){1, 1, 1, 1}, ends[1], weights,
                          MPI_INFO_NULL, 0, &graph);
    MPI_Dist_graph_neighbors_count(graph, &degrees[1], &degrees[0], &weighted);
    int neighbors[2][degrees[0] + degrees[1]], numbers[2][degrees[0] + degrees[1]];
    MPI_Dist_graph_neighbors(graph, degrees[1], neighbors[1], numbers[1], degrees[0], neighbors[0],
                             numbers[0]);
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < degrees[side]; i++) {
            int namer = numbers[side][i] / EDGES, edge = numbers[side][i] % EDGES;
            assert(end_of(namer, edge, side) == rank);
            assert(end_of(namer, edge, !side) == neighbors[side][i]);
            assert(i == 0 || numbers[side][i] > numbers[side][i - 1]);
        }
    }
    MPI_Allreduce(MPI_IN_PLACE, degrees, 2, MPI_INT, MPI_SUM, WORLD);
    assert(degrees[0] == EDGES * size && degrees[1] == EDGES * size);
}

int main(int argc, char **argv) {
    static const struct trial trials[] = {
        TRIAL(attributes), TRIAL(polls), TRIAL(shuffled_group), TRIAL(scattered_edges), {0}};
    start_trial(argc, argv, trials)->run();
    return MPI_Finalize();
}
