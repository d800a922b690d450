#include "topology.h"

#include <string.h>

static size_t size_of(int values) {
    return sizeof(struct topology) + values * sizeof(int);
}

struct topology *cmpi_new_topology(int kind, const int lengths[PARTS]) {
    struct topology header = {.kind = kind};
    for (int part = 0; part < PARTS; part++)
        header.starts[part + 1] = header.starts[part] + lengths[part];
    return memcpy(cmpi_new(1, size_of(header.starts[PARTS])), &header, sizeof header);
}

struct topology *cmpi_copy_topology(const struct topology *topology) {
    if (!topology)
        return NULL;
    size_t size = size_of(topology->starts[PARTS]);
    return memcpy(cmpi_new(1, size), topology, size);
}

void cmpi_set_part(struct topology *topology, enum part part, const int *values) {
    for (int i = 0; i < cmpi_part_length(topology, part); i++)
        cmpi_part(topology, part)[i] = values[i];
}

void cmpi_get_part(struct topology *topology, enum part part, int room, int *values) {
    for (int i = 0; i < LESSER(room, cmpi_part_length(topology, part)); i++)
        values[i] = cmpi_part(topology, part)[i];
}

int cmpi_find_topology(struct comm **comm, MPI_Comm handle, int kind) {
    TRY(cmpi_find_comm(comm, handle));
    REQUIRE((*comm)->topology && (*comm)->topology->kind == kind, MPI_ERR_TOPOLOGY,
            "the communicator does not come from %s",
            kind == MPI_CART    ? "MPI_Cart_create"
            : kind == MPI_GRAPH ? "MPI_Graph_create"
                                : "MPI_Dist_graph_create");
    return MPI_SUCCESS;
}

int cmpi_first_ranks(struct comm *comm, long long count, struct comm **result) {
    const struct group *all = comm->local;
    uint32_t context;
    REQUIRE(count >= 0 && count <= all->size, MPI_ERR_ARG,
            "the topology has %lld places, but the communicator has %d ranks", count, all->size);
    TRY(cmpi_agree_on_context(comm, &context));
    struct group draft = {.size = count};
    draft.runs = cmpi_new(all->run_count, sizeof *draft.runs);
    for (; draft.run_count < all->run_count && all->runs[draft.run_count].rank < count;
         draft.run_count++)
        draft.runs[draft.run_count] = all->runs[draft.run_count];
    *result = cmpi_new_intracomm(comm, context, cmpi_seal_group(&draft));
    return MPI_SUCCESS;
}
