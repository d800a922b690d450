// Neighbourhood collectives.
#include "../communicators/topology.h"
#include "phases.h"

static void queue_neighbor(struct collective *c, int command, const struct layout *layout,
                           enum part part, int index) {
    int rank = cmpi_part(c->comm->topology, part)[index];
    struct data block = cmpi_block(layout, index);
    if (rank != MPI_PROC_NULL && block.size > 0)
        cmpi_queue(c, command, rank, block);
}

static bool exchange(struct collective *c) {
    const struct topology *topology = c->comm->topology;
    int in = cmpi_part_length(topology, SOURCES), out = cmpi_part_length(topology, DESTINATIONS);
    BEGIN(c);
    cmpi_reserve_transfers(c, in + out);
    for (int i = 0; i < in; i++)
        queue_neighbor(c, MPIP_COMMAND_RECEIVE, &c->receive, SOURCES, i);
    // Where both neighbours in a grid's dimension are one rank, what goes up must match
    // what that rank expects from below, so it goes first.
    for (int i = 0; i < out; i++)
        queue_neighbor(c, MPIP_COMMAND_SEND, &c->send, DESTINATIONS,
                       i ^ (topology->kind == MPI_CART));
    AWAIT(c);
    END(c);
}

static int neighbors(struct buffer send, bool shared, struct buffer receive, MPI_Comm comm,
                     MPI_Request *request) {
    struct collective *c;
    TRY(cmpi_open(&c, comm, request));
    const struct topology *topology = c->comm->topology;
    REQUIRE(topology, MPI_ERR_TOPOLOGY, "the communicator has no topology");
    TRY(cmpi_check_layout(&c->send, &send, cmpi_part_length(topology, DESTINATIONS)));
    TRY(cmpi_check_layout(&c->receive, &receive, cmpi_part_length(topology, SOURCES)));
    c->send.shared = shared;
    c->has_layouts = true;
    cmpi_then(c, exchange);
    return cmpi_launch(c);
}

COLLECTIVE_CALLS(MPI_Neighbor_allgather, MPI_Ineighbor_allgather,
                 (REGULAR_SEND, REGULAR_RECEIVE, MPI_Comm comm),
                 neighbors(REGULAR_BUFFER(send), true, REGULAR_BUFFER(receive), comm, request))

COLLECTIVE_CALLS(MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv,
                 (REGULAR_SEND, VARYING_RECEIVE, MPI_Comm comm),
                 neighbors(REGULAR_BUFFER(send), true, VARYING_BUFFER(receive), comm, request))

COLLECTIVE_CALLS(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall,
                 (REGULAR_SEND, REGULAR_RECEIVE, MPI_Comm comm),
                 neighbors(REGULAR_BUFFER(send), false, REGULAR_BUFFER(receive), comm, request))

COLLECTIVE_CALLS(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv,
                 (VARYING_SEND, VARYING_RECEIVE, MPI_Comm comm),
                 neighbors(VARYING_BUFFER(send), false, VARYING_BUFFER(receive), comm, request))

COLLECTIVE_CALLS(MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw,
                 (TYPED_SEND(MPI_Aint), TYPED_RECEIVE(MPI_Aint), MPI_Comm comm),
                 neighbors(TYPED_BUFFER(send, offsets), false, TYPED_BUFFER(receive, offsets), comm,
                           request))
