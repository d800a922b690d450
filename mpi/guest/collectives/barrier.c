#include "phases.h"

static bool disseminate(struct collective *c) {
    BEGIN(c);
    for (c->step = 1; c->step < c->members; c->step *= 2) {
        cmpi_send(c, cmpi_wrap(c->me + c->step, c->members), NULL, 0);
        cmpi_receive(c, cmpi_wrap(c->me - c->step, c->members), NULL, 0);
        AWAIT(c);
    }
    END(c);
}

static bool use_hardware(struct collective *c) {
    BEGIN(c);
    cmpi_queue_bytes(c, MPIP_COMMAND_BARRIER, c->rank, NULL, 0);
    AWAIT(c);
    END(c);
}

void cmpi_plan_barrier(struct collective *c) {
    int traits = c->comm == &cmpi_world ? CMPI_TRAIT_WORLD : 0;
    int algorithm = cmpi_choose(c, CMPI_COLLECTIVE_BARRIER, 0, traits);
    if (algorithm == CMPI_ALGORITHM_BINOMIAL) {
        cmpi_then(c, cmpi_gather_upwards);
        cmpi_then(c, cmpi_descend);
    } else {
        cmpi_then(c, algorithm == CMPI_ALGORITHM_HARDWARE ? use_hardware : disseminate);
    }
}

static int barrier(MPI_Comm handle, MPI_Request *request) {
    struct comm *comm;
    TRY(cmpi_find_comm(&comm, handle));
    REQUIRE_POINTER(request);
    struct collective *c = cmpi_draft(comm, request);
    cmpi_plan_barrier(c);
    return cmpi_launch(c);
}

COLLECTIVE_CALLS(MPI_Barrier, MPI_Ibarrier, (MPI_Comm comm), barrier(comm, request))
