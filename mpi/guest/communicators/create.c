// Communicators made from others.
#include "../collectives/collective.h"
#include "../environment/attribute.h"
#include "topology.h"

// The first member picks a context, and broadcasts it.
static int share_context(struct comm *comm, uint32_t *context, MPI_Request *request) {
    if (comm->all->rank == 0)
        *context = cmpi_fresh_context();
    struct collective *c = cmpi_draft(comm, request);
    cmpi_plan_bcast(c, cmpi_ints(context, 1), 0);
    return cmpi_launch(c);
}

int cmpi_agree_on_context(struct comm *comm, uint32_t *context) {
    return share_context(comm, context, BLOCKING);
}

static int duplicate(MPI_Comm handle, MPI_Comm *result, MPI_Request *request) {
    struct comm *comm;
    TRY(cmpi_find_comm(&comm, handle));
    REQUIRE_POINTER(result);
    REQUIRE_POINTER(request);
    struct comm *copy = cmpi_new_comm(comm, 0, comm->local, comm->remote, comm->all);
    copy->topology = cmpi_copy_topology(comm->topology);
    *result = cmpi_comm_handle(copy);
    TRY(share_context(comm, &copy->context, request));
    int code = cmpi_copy_attributes(handle, *result);
    if (code != MPI_SUCCESS && request == BLOCKING) {
        cmpi_release_comm(copy);
        *result = MPI_COMM_NULL;
    }
    return code;
}

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *result) {
    ENTER();
    return duplicate(comm, result, BLOCKING);
}

int MPI_Comm_dup_with_info(MPI_Comm comm, MPI_Info info, MPI_Comm *result) {
    ENTER();
    (void)info;
    return duplicate(comm, result, BLOCKING);
}

int MPI_Comm_idup(MPI_Comm comm, MPI_Comm *result, MPI_Request *request) {
    ENTER_NONBLOCKING();
    return duplicate(comm, result, request);
}

int MPI_Comm_idup_with_info(MPI_Comm comm, MPI_Info info, MPI_Comm *result, MPI_Request *request) {
    ENTER_NONBLOCKING();
    (void)info;
    return duplicate(comm, result, request);
}

static int split(struct comm *comm, int color, int key, MPI_Comm *result) {
    const struct group *all;
    uint32_t context;
    REQUIRE_POINTER(result);
    REQUIRE(color >= 0 || color == MPI_UNDEFINED, MPI_ERR_ARG, "the color is negative: %d", color);
    TRY(cmpi_split_members(comm, color, key, &all, &context));
    if (!cmpi_is_inter(comm)) {
        *result = cmpi_comm_handle(cmpi_new_intracomm(comm, context, all));
        return MPI_SUCCESS;
    }
    const struct group *local = cmpi_intersection(all, comm->local);
    const struct group *remote = cmpi_intersection(all, comm->remote);
    *result =
        cmpi_comm_handle(remote->size ? cmpi_new_comm(comm, context, local, remote, all) : NULL);
    cmpi_release_group(local);
    cmpi_release_group(remote);
    cmpi_release_group(all);
    return MPI_SUCCESS;
}

int MPI_Comm_split(MPI_Comm handle, int color, int key, MPI_Comm *result) {
    ENTER();
    struct comm *comm;
    TRY(cmpi_find_comm(&comm, handle));
    return split(comm, color, key, result);
}

int MPI_Comm_split_type(MPI_Comm handle, int type, int key, MPI_Info info, MPI_Comm *result) {
    ENTER();
    struct comm *comm;
    (void)info;
    TRY(cmpi_find_comm(&comm, handle));
    int node = type == MPI_COMM_TYPE_SHARED ? (int)cmpi_ask(CMPI_NOTE_NODE, 0) : MPI_UNDEFINED;
    return split(comm, node, key, result);
}

static int find_subgroup(const struct group **group, MPI_Group handle, const struct comm *comm) {
    TRY(cmpi_find_group(group, handle));
    for (int rank = 0; comm != &cmpi_world && rank < (*group)->size; rank++)
        REQUIRE(cmpi_rank_of(comm->local, cmpi_core_of(*group, rank)) != MPI_UNDEFINED,
                MPI_ERR_GROUP, "rank %d of the group is not in the communicator", rank);
    return MPI_SUCCESS;
}

static MPI_Comm handle_for(const struct comm *parent, uint32_t context, const struct group *group) {
    cmpi_retain(&group->object);
    return cmpi_comm_handle(cmpi_new_intracomm(parent, context, group));
}

int MPI_Comm_create(MPI_Comm handle, MPI_Group members, MPI_Comm *result) {
    ENTER();
    struct comm *comm;
    const struct group *group;
    uint32_t context;
    TRY(cmpi_find_comm(&comm, handle));
    TRY(find_subgroup(&group, members, comm));
    REQUIRE_POINTER(result);
    if (cmpi_is_inter(comm))
        return split(comm, group->rank == MPI_UNDEFINED ? MPI_UNDEFINED : 0, group->rank, result);
    TRY(cmpi_agree_on_context(comm, &context));
    *result = handle_for(comm, context, group);
    return MPI_SUCCESS;
}

int MPI_Comm_create_group(MPI_Comm handle, MPI_Group members, int tag, MPI_Comm *result) {
    ENTER();
    struct comm *comm;
    const struct group *group;
    TRY(cmpi_find_intracomm(&comm, handle));
    TRY(find_subgroup(&group, members, comm));
    REQUIRE(tag >= 0, MPI_ERR_TAG, "the tag is negative: %d", tag);
    REQUIRE_POINTER(result);
    uint32_t context = group->rank == 0 ? cmpi_fresh_context() : 0;
    if (group->rank != MPI_UNDEFINED) {
        struct collective *c = cmpi_draft(comm, BLOCKING);
        cmpi_confine(c, group, tag);
        cmpi_plan_bcast(c, cmpi_ints(&context, 1), 0);
        TRY(cmpi_launch(c));
    }
    *result = handle_for(comm, context, group);
    return MPI_SUCCESS;
}
