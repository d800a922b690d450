// Graphs of which a rank keeps only its own edges.
#include "../collectives/collective.h"
#include "topology.h"

#include <stdlib.h>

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

struct edge {
    int source, destination, weight;
};

enum { EDGE_INTS = sizeof(struct edge) / sizeof(int) };

// Any rank may name any edge, so all see all of them for a moment.
static int share_edges(struct comm *comm, struct edge **edges, int *count) {
    int own = *count * EDGE_INTS, size = comm->peer_count, total = 0;
    int *counts = cmpi_new(2 * size, sizeof(int)), *displacements = counts + size;
    struct collective *c = cmpi_draft(comm, BLOCKING);
    c->send = cmpi_regular(cmpi_ints(&own, 1));
    c->receive = cmpi_regular(cmpi_ints(counts, 1));
    cmpi_plan_allgather(c);
    TRY(cmpi_launch(c));

    for (int rank = 0; rank < size; total += counts[rank++])
        displacements[rank] = total;
    struct edge *all = cmpi_new(total, sizeof(int));
    c = cmpi_draft(comm, BLOCKING);
    c->send = cmpi_regular(cmpi_ints(*edges, own));
    c->receive = (struct layout){.data = cmpi_ints(all, 0),
                                 .varies = true,
                                 .counts = counts,
                                 .displacements = displacements};
    cmpi_plan_allgather(c);
    int code = cmpi_launch(c);
    free(counts);
    free(*edges);
    *edges = all;
    *count = total / EDGE_INTS;
    return code;
}

static void add_neighbor(struct topology *graph, enum part part, int position, int rank,
                         int weight) {
    cmpi_part(graph, part)[position] = rank;
    if (graph->weighted)
        cmpi_part(graph, part == SOURCES ? SOURCE_WEIGHTS : DESTINATION_WEIGHTS)[position] = weight;
}

static int keep_own_edges(struct comm *comm, const struct edge *edges, int count, bool weighted,
                          MPI_Comm *result) {
    struct topology *graph;
    int in = 0, out = 0;
    for (int i = 0; i < count; i++) {
        in += edges[i].destination == comm->rank;
        out += edges[i].source == comm->rank;
    }
    TRY(create(comm, in, out, weighted, &graph, result));
    while (count-- > 0) {
        if (edges[count].destination == comm->rank)
            add_neighbor(graph, SOURCES, --in, edges[count].source, edges[count].weight);
        if (edges[count].source == comm->rank)
            add_neighbor(graph, DESTINATIONS, --out, edges[count].destination, edges[count].weight);
    }
    return MPI_SUCCESS;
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
    struct edge *edges = cmpi_new(count, sizeof *edges);
    for (int node = 0, i = 0; node < nodes; node++)
        for (int end = i + degrees[node]; i < end; i++)
            edges[i] = (struct edge){sources[node], destinations[i], weighted ? weights[i] : 0};
    int code = share_edges(comm, &edges, &count);
    if (code == MPI_SUCCESS)
        code = keep_own_edges(comm, edges, count, weighted, result);
    free(edges);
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
