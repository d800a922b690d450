#include "../messages/transfer.h"
#include "topology.h"

#include <limits.h>

static int dimensions_of(const struct topology *grid) {
    return cmpi_part_length(grid, SIZES);
}

// The distance in ranks between neighbours along a dimension.
static int stride_of(struct topology *grid, int dimension) {
    int stride = 1;
    for (int d = dimension + 1; d < dimensions_of(grid); d++)
        stride *= cmpi_part(grid, SIZES)[d];
    return stride;
}

static int coordinate_of(struct topology *grid, int rank, int dimension) {
    return rank / stride_of(grid, dimension) % cmpi_part(grid, SIZES)[dimension];
}

static int shifted(struct topology *grid, int rank, int dimension, long long distance) {
    int size = cmpi_part(grid, SIZES)[dimension], from = coordinate_of(grid, rank, dimension);
    if (!cmpi_part(grid, PERIODS)[dimension] && (distance < -from || distance >= size - from))
        return MPI_PROC_NULL;
    int to = (from + (int)(distance % size) + size) % size;
    return rank + (to - from) * stride_of(grid, dimension);
}

// Gives a communicator a grid of the dimensions that are kept; of all if that is NULL.
static void attach_grid(struct comm *comm, int count, const int *sizes, const int *periods,
                        const int *kept) {
    int dimensions = 0;
    for (int d = 0; d < count; d++)
        dimensions += !kept || kept[d];
    struct topology *grid = cmpi_new_topology(
        MPI_CART, (int[]){2 * dimensions, 2 * dimensions, dimensions, dimensions});
    for (int d = 0, next = 0; d < count; d++) {
        if (!kept || kept[d]) {
            cmpi_part(grid, SIZES)[next] = sizes[d];
            cmpi_part(grid, PERIODS)[next++] = periods[d] != 0;
        }
    }
    for (int i = 0; i < 2 * dimensions; i++)
        cmpi_part(grid, SOURCES)[i] = shifted(grid, comm->rank, i / 2, i % 2 ? 1 : -1);
    cmpi_set_part(grid, DESTINATIONS, cmpi_part(grid, SOURCES));
    comm->topology = grid;
}

static int count_places(int dimensions, const int *sizes, long long *places) {
    REQUIRE(dimensions >= 0, MPI_ERR_DIMS, "the grid has %d dimensions", dimensions);
    *places = 1;
    for (int d = 0; d < dimensions && *places <= INT_MAX; *places *= sizes[d++])
        REQUIRE(sizes[d] > 0, MPI_ERR_DIMS, "dimension %d has the size %d", d, sizes[d]);
    return MPI_SUCCESS;
}

int MPI_Cart_create(MPI_Comm handle, int dimensions, const int *sizes, const int *periods,
                    int reorder, MPI_Comm *result) {
    ENTER();
    struct comm *comm, *grid;
    long long places;
    (void)reorder;
    TRY(cmpi_find_intracomm(&comm, handle));
    TRY(count_places(dimensions, sizes, &places));
    REQUIRE_POINTER(result);
    *result = MPI_COMM_NULL;
    TRY(cmpi_first_ranks(comm, places, &grid));
    if (grid)
        attach_grid(grid, dimensions, sizes, periods, NULL);
    *result = cmpi_comm_handle(grid);
    return MPI_SUCCESS;
}

int MPI_Cart_map(MPI_Comm handle, int dimensions, const int *sizes, const int *periods, int *rank) {
    ENTER();
    struct comm *comm;
    long long places;
    (void)periods;
    TRY(cmpi_find_intracomm(&comm, handle));
    TRY(count_places(dimensions, sizes, &places));
    REQUIRE(places <= comm->peer_count, MPI_ERR_DIMS, "the grid is larger than the communicator");
    *rank = comm->rank < places ? comm->rank : MPI_UNDEFINED;
    return MPI_SUCCESS;
}

// Appends the ranks that differ from one only in the kept dimensions, from some dimension on.
static void append_subgrid(struct group *draft, const struct comm *comm, const int *kept,
                           int dimension, int rank) {
    struct topology *grid = comm->topology;
    while (dimension < dimensions_of(grid) && !kept[dimension])
        dimension++;
    if (dimension == dimensions_of(grid)) {
        cmpi_append_core(draft, cmpi_core_of(comm->local, rank));
        return;
    }
    int stride = stride_of(grid, dimension), own = coordinate_of(grid, rank, dimension);
    for (int at = 0; at < cmpi_part(grid, SIZES)[dimension]; at++)
        append_subgrid(draft, comm, kept, dimension + 1, rank + (at - own) * stride);
}

int MPI_Cart_sub(MPI_Comm handle, const int *kept, MPI_Comm *result) {
    ENTER();
    struct comm *comm;
    struct group draft = {0};
    uint32_t context;
    TRY(cmpi_find_topology(&comm, handle, MPI_CART));
    REQUIRE_POINTER(result);
    TRY(cmpi_agree_on_context(comm, &context));
    append_subgrid(&draft, comm, kept, 0, comm->rank);
    struct comm *sub = cmpi_new_intracomm(comm, context, cmpi_seal_group(&draft));
    attach_grid(sub, dimensions_of(comm->topology), cmpi_part(comm->topology, SIZES),
                cmpi_part(comm->topology, PERIODS), kept);
    *result = cmpi_comm_handle(sub);
    return MPI_SUCCESS;
}

int MPI_Cartdim_get(MPI_Comm handle, int *dimensions) {
    ENTER();
    struct comm *comm;
    TRY(cmpi_find_topology(&comm, handle, MPI_CART));
    *dimensions = dimensions_of(comm->topology);
    return MPI_SUCCESS;
}

static int get_coordinates(struct topology *grid, int rank, int room, int *coordinates) {
    REQUIRE(room >= dimensions_of(grid), MPI_ERR_ARG, "the grid has %d dimensions, not %d",
            dimensions_of(grid), room);
    for (int d = 0; d < dimensions_of(grid); d++)
        coordinates[d] = coordinate_of(grid, rank, d);
    return MPI_SUCCESS;
}

int MPI_Cart_get(MPI_Comm handle, int room, int *sizes, int *periods, int *coordinates) {
    ENTER();
    struct comm *comm;
    TRY(cmpi_find_topology(&comm, handle, MPI_CART));
    cmpi_get_part(comm->topology, SIZES, room, sizes);
    cmpi_get_part(comm->topology, PERIODS, room, periods);
    return get_coordinates(comm->topology, comm->rank, room, coordinates);
}

int MPI_Cart_coords(MPI_Comm handle, int rank, int room, int *coordinates) {
    ENTER();
    struct comm *comm;
    TRY(cmpi_find_topology(&comm, handle, MPI_CART));
    TRY(cmpi_check_rank(comm, rank, MPI_ERR_RANK, "rank"));
    return get_coordinates(comm->topology, rank, room, coordinates);
}

int MPI_Cart_rank(MPI_Comm handle, const int *coordinates, int *result) {
    ENTER();
    struct comm *comm;
    TRY(cmpi_find_topology(&comm, handle, MPI_CART));
    int rank = 0;
    for (int d = 0; d < dimensions_of(comm->topology); d++) {
        rank = shifted(comm->topology, rank, d, coordinates[d]);
        REQUIRE(rank != MPI_PROC_NULL, MPI_ERR_ARG,
                "coordinate %d lies outside dimension %d, which is not periodic", coordinates[d],
                d);
    }
    *result = rank;
    return MPI_SUCCESS;
}

int MPI_Cart_shift(MPI_Comm handle, int dimension, int distance, int *source, int *destination) {
    ENTER();
    struct comm *comm;
    TRY(cmpi_find_topology(&comm, handle, MPI_CART));
    REQUIRE(dimension >= 0 && dimension < dimensions_of(comm->topology), MPI_ERR_ARG,
            "the grid has no dimension %d", dimension);
    *source = shifted(comm->topology, comm->rank, dimension, -(long long)distance);
    *destination = shifted(comm->topology, comm->rank, dimension, distance);
    return MPI_SUCCESS;
}
