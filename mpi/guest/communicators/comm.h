// Communicators.
#pragma once

#include "group.h"

enum { WORLD_GROUP = MPI_GROUP_EMPTY + 1, SELF_GROUP };

// The three groups are one and the same, except in an intercommunicator.
struct comm {
    struct scope scope;
    uint32_t context;
    uint32_t sequence;          // counts its collective calls
    int rank;                   // in the local group
    int peer_count;             // the size of the remote group
    const struct group *remote; // whose ranks messages name
    const struct group *local;
    const struct group *all; // both sides, in the same order on each
    struct topology *topology;
};

extern struct comm cmpi_world, cmpi_self;

void cmpi_start_communicators(void);

// Finds a communicator, and makes it the scope of the current call.
static inline int cmpi_find_comm(struct comm **comm, MPI_Comm handle) {
    if (handle == MPI_COMM_WORLD)
        *comm = &cmpi_world;
    else if (handle == MPI_COMM_SELF)
        *comm = &cmpi_self;
    else
        FIND(*comm, handle, MPI_COMM_NULL);
    cmpi.scope = &(*comm)->scope;
    return MPI_SUCCESS;
}

static inline bool cmpi_is_inter(const struct comm *comm) {
    return comm->local != comm->remote;
}

static inline int cmpi_find_intracomm(struct comm **comm, MPI_Comm handle) {
    TRY(cmpi_find_comm(comm, handle));
    REQUIRE(!cmpi_is_inter(*comm), MPI_ERR_COMM, "this call cannot take an intercommunicator");
    return MPI_SUCCESS;
}

// Returns the core of a peer's rank. MPI_PROC_NULL and MPI_ANY_SOURCE stay as they are.
static inline int cmpi_peer_core(const struct comm *comm, int rank) {
    _Static_assert(MPI_PROC_NULL == MPIP_NO_CORE && MPI_ANY_SOURCE == MPIP_ANY_CORE, "");
    return comm == &cmpi_world || rank < 0 ? rank : cmpi_core_of(comm->remote, rank);
}

// Returns a context that no other call on any core returns.
uint32_t cmpi_fresh_context(void);
// A collective call that gives all members one fresh context.
int cmpi_agree_on_context(struct comm *comm, uint32_t *context);

// Returns a communicator that holds references to its groups, and its parent's error handler.
struct comm *cmpi_new_comm(const struct comm *parent, uint32_t context, const struct group *local,
                           const struct group *remote, const struct group *all);
// The same for one group, whose reference it takes over; NULL if this core is no member.
struct comm *cmpi_new_intracomm(const struct comm *parent, uint32_t context,
                                const struct group *group);
void cmpi_release_comm(struct comm *comm);

static inline MPI_Comm cmpi_comm_handle(const struct comm *comm) {
    return comm ? comm->scope.object.handle : MPI_COMM_NULL;
}

// A collective call of all members, on both sides, which gives each the group of its color.
int cmpi_split_members(struct comm *comm, int color, int key, const struct group **group,
                       uint32_t *context);
