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
    int by_messages =
        c->size <= DOUBLING_RANKS ? CMPI_ALGORITHM_DISSEMINATION : CMPI_ALGORITHM_BINOMIAL;
    int algorithm = cmpi_choose(CMPI_COLLECTIVE_BARRIER, CMPI_ALGORITHM_HARDWARE);
    // The chip has one barrier, which a core can be in only once.
    if (algorithm == CMPI_ALGORITHM_HARDWARE &&
        (c->comm != &cmpi_world || c->result_request != BLOCKING))
        algorithm = by_messages;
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

TWIN_CALLS(MPI_Barrier, MPI_Ibarrier, (MPI_Comm comm), barrier(comm, request))
