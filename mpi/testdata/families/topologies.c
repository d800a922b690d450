#include "family.h"

static void factorizations(void) {
    for (int dimensions = 1; dimensions <= 4 && rank == 0; dimensions++) {
        int all[4 * 300] = {0};
        for (int places = 1; places <= 300; places++)
            MPI_Dims_create(places, dimensions, all + 4 * (places - 1));
        say_ints("dims", all, LENGTH(all));
    }
    int partly[3] = {0, 3, 0};
    MPI_Dims_create(36 * size, 3, partly);
    say_ints("partly", partly, 3);
}

// Up to four neighbours each way.
static void neighborhood(MPI_Comm comm) {
    int *out = ints(8, rank), in[8], counts[4] = {2, 2, 2, 2}, places[4] = {6, 0, 4, 2};
    MPI_Aint offsets[4] = {8, 24, 0, 16};
    MPI_Datatype types[4] = {MPI_INT, MPI_INT, MPI_INT, MPI_INT};
#define NEIGHBORS(Blocking, Nonblocking, ...)                                                      \
    memset(in, -1, sizeof in);                                                                     \
    COLLECTIVE(Blocking, Nonblocking, out, __VA_ARGS__, comm);                                     \
    say_ints(#Blocking, in, 8)
    for (enum form form = BLOCKING; form <= PERSISTENT; form++) {
        NEIGHBORS(MPI_Neighbor_allgather, MPI_Ineighbor_allgather, 2, MPI_INT, in, 2, MPI_INT);
        NEIGHBORS(MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv, 2, MPI_INT, in, counts, places,
                  MPI_INT);
        NEIGHBORS(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall, 1, MPI_INT, in, 1, MPI_INT);
        NEIGHBORS(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv, counts, places, MPI_INT, in,
                  counts, places, MPI_INT);
        NEIGHBORS(MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw, counts, offsets, types, in,
                  counts, offsets, types);
    }
    free(out);
}

static void grids(void) {
    MPI_Comm grid, row;
    int shape[2] = {0, 0}, facts[14];
    MPI_Dims_create(size == 7 ? 6 : size, 2, shape);
    // MPICH mixes up two neighbours that are one rank, so only a longer dimension wraps.
    int periods[2] = {shape[0] > 2, 0};
    MPI_Cart_map(WORLD, 2, shape, periods, &facts[0]);
    MPI_Cart_create(WORLD, 2, shape, periods, 0, &grid);
    if (grid == MPI_COMM_NULL) {
        say("outside %d", facts[0]);
        return;
    }
    MPI_Topo_test(grid, &facts[1]);
    MPI_Cartdim_get(grid, &facts[2]);
    MPI_Cart_get(grid, 2, &facts[3], &facts[5], &facts[7]);
    MPI_Cart_coords(grid, shape[0] * shape[1] - 1, 2, &facts[9]);
    MPI_Cart_rank(grid, (int[]){periods[0] ? -4 : 0, facts[8]}, &facts[11]);
    MPI_Cart_shift(grid, 0, 2, &facts[12], &facts[13]);
    say_ints("grid", facts, 14);
    neighborhood(grid);
    for (int kept = 0; kept < 2; kept++) {
        MPI_Cart_sub(grid, (int[]){kept, !kept}, &row);
        MPI_Cart_shift(row, 0, -1, &facts[0], &facts[1]);
        MPI_Allreduce(&rank, &facts[2], 1, MPI_INT, MPI_SUM, row);
        say_ints("row", facts, 3);
        MPI_Comm_free(&row);
    }
    MPI_Comm_free(&grid);
}

static void graphs(void) {
    MPI_Comm graph, copy;
    int index[size], edges[2 * size], count = 0, facts[6] = {0};
    for (int node = 0; node < size; index[node++] = count) {
        if (node + 1 < size)
            edges[count++] = node + 1;
        if (node > 0)
            edges[count++] = node - 1;
    }
    MPI_Graph_map(WORLD, size, index, edges, &facts[0]);
    MPI_Graph_create(WORLD, size, index, edges, 0, &graph);
    MPI_Comm_dup(graph, &copy);
    MPI_Graphdims_get(copy, &facts[1], &facts[2]);
    MPI_Graph_neighbors_count(copy, next, &facts[3]);
    MPI_Graph_neighbors(copy, next, 2, &facts[4]);
    say_ints("graph", facts, 6);
    memset(edges, 0, sizeof edges);
    MPI_Graph_get(copy, size, count, index, edges);
    say_ints("edges", edges, count);
    neighborhood(copy);
    MPI_Comm_free(&copy);
    MPI_Comm_free(&graph);
}

static void show_distributed(MPI_Comm graph) {
    int facts[7];
    MPI_Dist_graph_neighbors_count(graph, &facts[0], &facts[1], &facts[2]);
    MPI_Dist_graph_neighbors(graph, 1, &facts[3], &facts[4], 1, &facts[5], &facts[6]);
    say_ints("distributed", facts, 7);
    neighborhood(graph);
    MPI_Comm_free(&graph);
}

void topologies(void) {
    MPI_Comm graph;
    factorizations();
    grids();
    graphs();
    MPI_Dist_graph_create_adjacent(WORLD, 1, &previous, &previous, 1, &next, &rank, MPI_INFO_NULL,
                                   0, &graph);
    show_distributed(graph);
    MPI_Dist_graph_create(WORLD, 1, &next, (int[]){1}, &previous, &rank, MPI_INFO_NULL, 0, &graph);
    show_distributed(graph);
}
