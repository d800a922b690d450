// Graphs that every rank knows in full.
#include "../messages/transfer.h"
#include "topology.h"

static int first_edge(const int *index, int node) {
    return node == 0 ? 0 : index[node - 1];
}

int MPI_Graph_create(MPI_Comm handle, int nodes, const int *index, const int *edges, int reorder,
                     MPI_Comm *result) {
    ENTER();
    struct comm *comm, *graph;
    (void)reorder;
    TRY(cmpi_find_intracomm(&comm, handle));
    REQUIRE_POINTER(result);
    for (int node = 0; node < nodes; node++) {
        REQUIRE(index[node] >= first_edge(index, node), MPI_ERR_ARG, "the index falls at %d", node);
        for (int i = first_edge(index, node); i < index[node]; i++)
            REQUIRE(edges[i] >= 0 && edges[i] < nodes, MPI_ERR_ARG, "there is no node %d",
                    edges[i]);
    }
    TRY(cmpi_first_ranks(comm, nodes, &graph));
    *result = cmpi_comm_handle(graph);
    if (graph) {
        int first = first_edge(index, graph->rank), degree = index[graph->rank] - first;
        graph->topology =
            cmpi_new_topology(MPI_GRAPH, (int[]){degree, degree, nodes, index[nodes - 1]});
        cmpi_set_part(graph->topology, SOURCES, edges + first);
        cmpi_set_part(graph->topology, DESTINATIONS, edges + first);
        cmpi_set_part(graph->topology, INDEX, index);
        cmpi_set_part(graph->topology, EDGES, edges);
    }
    return MPI_SUCCESS;
}

int MPI_Graph_map(MPI_Comm handle, int nodes, const int *index, const int *edges, int *rank) {
    ENTER();
    struct comm *comm;
    (void)index, (void)edges;
    TRY(cmpi_find_intracomm(&comm, handle));
    *rank = comm->rank < nodes ? comm->rank : MPI_UNDEFINED;
    return MPI_SUCCESS;
}

int MPI_Graphdims_get(MPI_Comm handle, int *nodes, int *edges) {
    ENTER();
    struct comm *comm;
    TRY(cmpi_find_topology(&comm, handle, MPI_GRAPH));
    *nodes = cmpi_part_length(comm->topology, INDEX);
    *edges = cmpi_part_length(comm->topology, EDGES);
    return MPI_SUCCESS;
}

int MPI_Graph_get(MPI_Comm handle, int index_room, int edge_room, int *index, int *edges) {
    ENTER();
    struct comm *comm;
    TRY(cmpi_find_topology(&comm, handle, MPI_GRAPH));
    cmpi_get_part(comm->topology, INDEX, index_room, index);
    cmpi_get_part(comm->topology, EDGES, edge_room, edges);
    return MPI_SUCCESS;
}

static int find_neighbors(MPI_Comm handle, int node, const int **neighbors, int *count) {
    struct comm *comm;
    TRY(cmpi_find_topology(&comm, handle, MPI_GRAPH));
    TRY(cmpi_check_rank(comm, node, MPI_ERR_RANK, "rank"));
    const int *index = cmpi_part(comm->topology, INDEX);
    *neighbors = cmpi_part(comm->topology, EDGES) + first_edge(index, node);
    *count = index[node] - first_edge(index, node);
    return MPI_SUCCESS;
}

int MPI_Graph_neighbors_count(MPI_Comm comm, int rank, int *count) {
    ENTER();
    const int *neighbors;
    return find_neighbors(comm, rank, &neighbors, count);
}

int MPI_Graph_neighbors(MPI_Comm comm, int rank, int room, int *result) {
    ENTER();
    const int *neighbors;
    int count;
    TRY(find_neighbors(comm, rank, &neighbors, &count));
    for (int i = 0; i < LESSER(room, count); i++)
        result[i] = neighbors[i];
    return MPI_SUCCESS;
}
