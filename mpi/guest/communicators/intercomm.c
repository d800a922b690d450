#include "../collectives/collective.h"

// The two groups' leaders, and the communicator that joins them.
struct bridge {
    struct comm *local, *peers; // peers is NULL but on the leader
    int local_leader, remote_leader, tag;
};

// The leaders swap integers, and each passes on to its group what it got.
static int swap(const struct bridge *bridge, struct data ours, struct data theirs) {
    if (bridge->peers) {
        cmpi_blocking[0].data = theirs;
        cmpi_blocking[1].data = ours;
        TRY(cmpi_send_and_receive(bridge->peers, bridge->remote_leader, bridge->tag,
                                  bridge->remote_leader, bridge->tag, false, MPI_STATUS_IGNORE));
    }
    struct collective *c = cmpi_draft(bridge->local, BLOCKING);
    cmpi_plan_bcast(c, theirs, bridge->local_leader);
    return cmpi_launch(c);
}

static struct data runs_of(const struct group *group) {
    return cmpi_ints(group->runs, group->run_count * sizeof *group->runs / sizeof(int));
}

static int swap_groups(const struct bridge *bridge, const struct group **remote) {
    const struct group *local = bridge->local->local;
    int ours[2] = {local->size, local->run_count}, theirs[2];
    TRY(swap(bridge, cmpi_ints(ours, 2), cmpi_ints(theirs, 2)));
    struct group draft = {.size = theirs[0], .run_count = theirs[1]};
    draft.runs = cmpi_new(draft.run_count, sizeof *draft.runs);
    TRY(swap(bridge, runs_of(local), runs_of(&draft)));
    *remote = cmpi_seal_group(&draft);
    return MPI_SUCCESS;
}

static bool comes_first(const struct group *a, const struct group *b) {
    return cmpi_core_of(a, 0) < cmpi_core_of(b, 0);
}

static int join(const struct bridge *bridge, const struct group *remote, MPI_Comm *result) {
    const struct group *local = bridge->local->local;
    uint32_t ours, theirs;
    TRY(cmpi_agree_on_context(bridge->local, &ours));
    TRY(swap(bridge, cmpi_ints(&ours, 1), cmpi_ints(&theirs, 1)));
    const struct group *all =
        comes_first(local, remote) ? cmpi_union(local, remote) : cmpi_union(remote, local);
    bool disjoint = all->size == local->size + remote->size;
    if (disjoint)
        *result = cmpi_comm_handle(
            cmpi_new_comm(bridge->local, LESSER(ours, theirs), local, remote, all));
    cmpi_release_group(all);
    REQUIRE(disjoint, MPI_ERR_COMM, "the two groups overlap");
    return MPI_SUCCESS;
}

int MPI_Intercomm_create(MPI_Comm local, int local_leader, MPI_Comm peers, int remote_leader,
                         int tag, MPI_Comm *result) {
    ENTER();
    struct bridge bridge = {
        .local_leader = local_leader, .remote_leader = remote_leader, .tag = tag};
    const struct group *remote;
    TRY(cmpi_find_intracomm(&bridge.local, local));
    TRY(cmpi_check_rank(bridge.local, local_leader, MPI_ERR_RANK, "local leader"));
    REQUIRE_POINTER(result);
    if (bridge.local->rank == local_leader) {
        TRY(cmpi_find_comm(&bridge.peers, peers));
        TRY(cmpi_check_rank(bridge.peers, remote_leader, MPI_ERR_RANK, "remote leader"));
        TRY(cmpi_check_destination(bridge.peers, remote_leader, tag));
    }
    TRY(swap_groups(&bridge, &remote));
    int code = join(&bridge, remote, result);
    cmpi_release_group(remote);
    return code;
}

int MPI_Intercomm_merge(MPI_Comm handle, int high, MPI_Comm *result) {
    ENTER();
    struct comm *comm;
    const struct group *group;
    uint32_t context;
    TRY(cmpi_find_comm(&comm, handle));
    REQUIRE(cmpi_is_inter(comm), MPI_ERR_COMM, "it needs an intercommunicator");
    REQUIRE_POINTER(result);
    int side = 2 * (high != 0) + comes_first(comm->remote, comm->local);
    TRY(cmpi_split_members(comm, 0, side * comm->all->size + comm->rank, &group, &context));
    *result = cmpi_comm_handle(cmpi_new_intracomm(comm, context, group));
    return MPI_SUCCESS;
}
