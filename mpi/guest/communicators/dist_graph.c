// Graphs of which a rank keeps only its own edges.
#include "../collectives/collective.h"
#include "topology.h"

#include <stdlib.h>
#include <string.h>

static int check_ranks(const struct comm *comm, int count, const int *ranks) {
    REQUIRE(count >= 0, MPI_ERR_ARG, "a number of neighbors is negative: %d", count);
    for (int i = 0; i < count; i++)
        if (ranks[i] != MPI_PROC_NULL)
            TRY(cmpi_check_rank(comm, ranks[i], MPI_ERR_RANK, "neighbor"));
    return MPI_SUCCESS;
}

static int create(struct comm *comm, int in, int out, bool weighted, struct topology **topology,
                  MPI_Comm *result) {
    struct comm *graph;
    TRY(cmpi_first_ranks(comm, comm->peer_count, &graph));
    *topology = graph->topology =
        cmpi_new_topology(MPI_DIST_GRAPH, (int[]){in, out, in * weighted, out * weighted});
    graph->topology->weighted = weighted;
    *result = cmpi_comm_handle(graph);
    return MPI_SUCCESS;
}

int MPI_Dist_graph_create_adjacent(MPI_Comm handle, int in, const int *sources,
                                   const int *source_weights, int out, const int *destinations,
                                   const int *destination_weights, MPI_Info info, int reorder,
                                   MPI_Comm *result) {
    ENTER();
    struct comm *comm;
    struct topology *graph;
    (void)info, (void)reorder;
    TRY(cmpi_find_intracomm(&comm, handle));
    TRY(check_ranks(comm, in, sources));
    TRY(check_ranks(comm, out, destinations));
    REQUIRE_POINTER(result);
    bool weighted = source_weights != MPI_UNWEIGHTED && destination_weights != MPI_UNWEIGHTED;
    TRY(create(comm, in, out, weighted, &graph, result));
    cmpi_set_part(graph, SOURCES, sources);
    cmpi_set_part(graph, DESTINATIONS, destinations);
    cmpi_set_part(graph, SOURCE_WEIGHTS, source_weights);
    cmpi_set_part(graph, DESTINATION_WEIGHTS, destination_weights);
    return MPI_SUCCESS;
}

// One end of an edge, on its way to the rank that owns it.
struct end {
    int owner;
    int part; // in which the owner lists the neighbour: SOURCES or DESTINATIONS
    int neighbor, weight;
    int namer, position; // the rank that named the edge, and its place among that rank's
};

struct ends {
    struct end *items;
    int count;
};

static struct data as_ints(const struct end *first, int count) {
    return cmpi_ints(first, count * (sizeof *first / sizeof(int)));
}

static int shift(struct comm *comm, int distance, struct data out, struct data in) {
    int size = comm->peer_count;
    struct collective *c = cmpi_draft(comm, BLOCKING);
    c->send = cmpi_regular(out);
    c->receive = cmpi_regular(in);
    cmpi_plan_linear(c, (comm->rank + distance) % size, (comm->rank + size - distance) % size);
    return cmpi_launch(c);
}

// Passes on the ends whose way has the bit of some distance, and takes in those of another rank.
static int hop(struct comm *comm, int distance, struct ends *ends) {
    int staying = 0, arriving, held = ends->count;
    for (int i = 0; i < held; i++) {
        struct end end = ends->items[i];
        int way = (end.owner + comm->peer_count - comm->rank) % comm->peer_count;
        if (!(way & distance)) {
            ends->items[i] = ends->items[staying];
            ends->items[staying++] = end;
        }
    }
    int leaving = held - staying;
    TRY(shift(comm, distance, cmpi_ints(&leaving, 1), cmpi_ints(&arriving, 1)));
    struct end *items = ends->items = cmpi_resize(ends->items, held + arriving, sizeof *items);
    TRY(shift(comm, distance, as_ints(items + staying, leaving), as_ints(items + held, arriving)));
    memmove(items + staying, items + held, arriving * sizeof *items);
    ends->count = staying + arriving;
    return MPI_SUCCESS;
}

static int compare_ends(const void *left, const void *right) {
    const struct end *a = left, *b = right;
    return a->part != b->part     ? a->part - b->part
           : a->namer != b->namer ? a->namer - b->namer
                                  : a->position - b->position;
}

// Any rank may name any edge. Its ends reach their owners in a hop for each bit of the way.
static int create_from_ends(struct comm *comm, struct ends *ends, bool weighted, MPI_Comm *result) {
    struct topology *graph;
    for (int distance = 1; distance < comm->peer_count; distance *= 2)
        TRY(hop(comm, distance, ends));
    qsort(ends->items, ends->count, sizeof *ends->items, compare_ends);
    int in = 0;
    while (in < ends->count && ends->items[in].part == SOURCES)
        in++;
    TRY(create(comm, in, ends->count - in, weighted, &graph, result));
    // The destinations follow the sources, and so do their weights.
    for (int i = 0; i < ends->count; i++) {
        cmpi_part(graph, SOURCES)[i] = ends->items[i].neighbor;
        if (weighted)
            cmpi_part(graph, SOURCE_WEIGHTS)[i] = ends->items[i].weight;
    }
    return MPI_SUCCESS;
}

static void add_end(struct ends *ends, struct end end) {
    end.position = ends->count;
    if (end.owner != MPI_PROC_NULL)
        ends->items[ends->count++] = end;
}

int MPI_Dist_graph_create(MPI_Comm handle, int nodes, const int *sources, const int *degrees,
                          const int *destinations, const int *weights, MPI_Info info, int reorder,
                          MPI_Comm *result) {
    ENTER();
    struct comm *comm;
    int count = 0;
    (void)info, (void)reorder;
    TRY(cmpi_find_intracomm(&comm, handle));
    TRY(check_ranks(comm, nodes, sources));
    REQUIRE_POINTER(result);
    for (int node = 0; node < nodes; count += degrees[node++])
        TRY(check_ranks(comm, degrees[node], destinations + count));

    bool weighted = weights != MPI_UNWEIGHTED;
    struct ends ends = {cmpi_new(count, 2 * sizeof *ends.items), 0};
    for (int node = 0, i = 0; node < nodes; node++) {
        for (int stop = i + degrees[node]; i < stop; i++) {
            int from = sources[node], to = destinations[i], weight = weighted ? weights[i] : 0;
            add_end(&ends, (struct end){from, DESTINATIONS, to, weight, .namer = comm->rank});
            add_end(&ends, (struct end){to, SOURCES, from, weight, .namer = comm->rank});
        }
    }
    int code = create_from_ends(comm, &ends, weighted, result);
    free(ends.items);
    return code;
}

int MPI_Dist_graph_neighbors_count(MPI_Comm handle, int *in, int *out, int *weighted) {
    ENTER();
    struct comm *comm;
    TRY(cmpi_find_topology(&comm, handle, MPI_DIST_GRAPH));
    *in = cmpi_part_length(comm->topology, SOURCES);
    *out = cmpi_part_length(comm->topology, DESTINATIONS);
    *weighted = comm->topology->weighted;
    return MPI_SUCCESS;
}

int MPI_Dist_graph_neighbors(MPI_Comm handle, int in, int *sources, int *source_weights, int out,
                             int *destinations, int *destination_weights) {
    ENTER();
    struct comm *comm;
    TRY(cmpi_find_topology(&comm, handle, MPI_DIST_GRAPH));
    cmpi_get_part(comm->topology, SOURCES, in, sources);
    cmpi_get_part(comm->topology, DESTINATIONS, out, destinations);
    if (source_weights != MPI_UNWEIGHTED)
        cmpi_get_part(comm->topology, SOURCE_WEIGHTS, in, source_weights);
    if (destination_weights != MPI_UNWEIGHTED)
        cmpi_get_part(comm->topology, DESTINATION_WEIGHTS, out, destination_weights);
    return MPI_SUCCESS;
}
