#include "../environment/attribute.h"
#include "topology.h"

#include <stdlib.h>

struct comm cmpi_world, cmpi_self;

static void set_groups(struct comm *comm, const struct group *local, const struct group *remote,
                       const struct group *all) {
    comm->rank = local->rank;
    comm->peer_count = remote->size;
    comm->local = local;
    comm->remote = remote;
    comm->all = all;
}

void cmpi_start_communicators(void) {
    static struct run all_cores, this_core;
    static struct group world, self;
    all_cores = (struct run){0, 0, 1};
    this_core = (struct run){0, cmpi.core, 1};
    world = (struct group){{WORLD_GROUP, 0}, cmpi.cores, cmpi.core, 1, .runs = &all_cores};
    self = (struct group){{SELF_GROUP, 0}, 1, 0, 1, .runs = &this_core};
    cmpi_world.scope.object.handle = MPI_COMM_WORLD;
    cmpi_world.context = CMPI_WORLD_CONTEXT;
    set_groups(&cmpi_world, &world, &world, &world);
    cmpi_self.scope.object.handle = MPI_COMM_SELF;
    cmpi_self.context = CMPI_SELF_CONTEXT;
    set_groups(&cmpi_self, &self, &self, &self);
}

uint32_t cmpi_fresh_context(void) {
    static uint32_t made;
    uint64_t context = CMPI_NEW_CONTEXT + 2 * ((uint64_t)made++ * cmpi.cores + cmpi.core);
    if (context >= UINT32_MAX)
        cmpi_die("this rank has led %u new communicators, the most on %d cores", (unsigned)made - 1,
                 cmpi.cores);
    return context;
}

struct comm *cmpi_new_comm(const struct comm *parent, uint32_t context, const struct group *local,
                           const struct group *remote, const struct group *all) {
    struct comm *comm = cmpi_new(1, sizeof *comm);
    cmpi_register(&comm->scope.object, MPI_COMM_NULL);
    cmpi_inherit_errhandler(&comm->scope, &parent->scope);
    comm->context = context;
    set_groups(comm, local, remote, all);
    cmpi_retain(&local->object);
    cmpi_retain(&remote->object);
    cmpi_retain(&all->object);
    return comm;
}

struct comm *cmpi_new_intracomm(const struct comm *parent, uint32_t context,
                                const struct group *group) {
    struct comm *comm =
        group->rank == MPI_UNDEFINED ? NULL : cmpi_new_comm(parent, context, group, group, group);
    cmpi_release_group(group);
    return comm;
}

void cmpi_release_comm(struct comm *comm) {
    if (!cmpi_release(&comm->scope.object))
        return;
    if (cmpi.scope == &comm->scope)
        cmpi.scope = NULL;
    cmpi_drop_errhandler(&comm->scope);
    cmpi_release_group(comm->local);
    cmpi_release_group(comm->remote);
    cmpi_release_group(comm->all);
    free(comm->topology);
    free(comm);
}

static int free_comm(MPI_Comm *handle) {
    struct comm *comm;
    REQUIRE_POINTER(handle);
    FIND(comm, *handle, MPI_COMM_NULL);
    cmpi.scope = &comm->scope;
    TRY(cmpi_delete_attributes(*handle));
    cmpi_release_comm(comm);
    *handle = MPI_COMM_NULL;
    return MPI_SUCCESS;
}

int MPI_Comm_free(MPI_Comm *handle) {
    ENTER();
    return free_comm(handle);
}

// All ranks share MPI_COMM_WORLD, so they stay connected, and pending messages still arrive.
int MPI_Comm_disconnect(MPI_Comm *handle) {
    ENTER();
    return free_comm(handle);
}

// Defines a call that stores one fact about a communicator.
#define FACT(Name, value, only_inter)                                                              \
    int Name(MPI_Comm handle, int *result) {                                                       \
        ENTER();                                                                                   \
        struct comm *comm;                                                                         \
        TRY(cmpi_find_comm(&comm, handle));                                                        \
        REQUIRE(!only_inter || cmpi_is_inter(comm), MPI_ERR_COMM,                                  \
                "it needs an intercommunicator");                                                  \
        REQUIRE_POINTER(result);                                                                   \
        *result = value;                                                                           \
        return MPI_SUCCESS;                                                                        \
    }

FACT(MPI_Comm_rank, comm->rank, false)
FACT(MPI_Comm_size, comm->local->size, false)
FACT(MPI_Comm_group, cmpi_group_handle(comm->local), false)
FACT(MPI_Comm_test_inter, cmpi_is_inter(comm), false)
FACT(MPI_Topo_test, comm->topology ? comm->topology->kind : MPI_UNDEFINED, false)
FACT(MPI_Comm_remote_size, comm->peer_count, true)
FACT(MPI_Comm_remote_group, cmpi_group_handle(comm->remote), true)

int MPI_Comm_compare(MPI_Comm first, MPI_Comm second, int *result) {
    ENTER();
    struct comm *a, *b;
    TRY(cmpi_find_comm(&a, first));
    TRY(cmpi_find_comm(&b, second));
    REQUIRE_POINTER(result);
    int local = cmpi_compare_groups(a->local, b->local);
    int remote = cmpi_compare_groups(a->remote, b->remote);
    *result = a == b ? MPI_IDENT : GREATER(GREATER(local, remote), MPI_CONGRUENT);
    return MPI_SUCCESS;
}

int MPI_Comm_get_parent(MPI_Comm *parent) {
    ENTER();
    *parent = MPI_COMM_NULL;
    return MPI_SUCCESS;
}
