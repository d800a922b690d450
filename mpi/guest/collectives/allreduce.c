#include "phases.h"

// A power of two of members remains once the first ranks have paired up. In each pair
// the odd rank takes part for both.
static int pairs_of(const struct collective *c) {
    return c->size - (1 << (31 - __builtin_clz(c->size)));
}

static bool pass_within_pair(struct collective *c, bool sends, char *buffer) {
    BEGIN(c);
    cmpi_queue_bytes(c, sends ? MPIP_COMMAND_SEND : MPIP_COMMAND_RECEIVE, c->rank ^ 1,
                     sends ? c->work : buffer, c->total);
    AWAIT(c);
    END(c);
}

static bool fold(struct collective *c) {
    if (!pass_within_pair(c, c->rank % 2 == 0, c->spare))
        return false;
    if (c->rank % 2 == 1)
        cmpi_absorb(c, c->spare, true);
    return true;
}

static bool unfold(struct collective *c) {
    return pass_within_pair(c, c->rank % 2 == 1, c->work);
}

// Partners must get the same bits, yet the maximum of 0 and -0, or of a NaN, depends on the order.
static void combine_with_partner(struct collective *c) {
    bool symmetric = c->operation->class & (ARITHMETIC | LOGICAL | BITWISE);
    if (!symmetric && !(c->me & c->step)) {
        char *own = c->work;
        c->work = c->spare;
        c->spare = own;
    }
    cmpi_combine(c->operation, c->input.type, c->spare, c->work, c->total);
}

static bool double_recursively(struct collective *c) {
    BEGIN(c);
    for (c->step = 1; c->step < c->members; c->step *= 2) {
        cmpi_send(c, c->me ^ c->step, c->work, c->total);
        cmpi_receive(c, c->me ^ c->step, c->spare, c->total);
        AWAIT(c);
        combine_with_partner(c);
    }
    END(c);
}

// Both ways combine the operands in the same order, so they round alike.
static void plan_whole(struct collective *c, bool doubling) {
    c->folded = pairs_of(c);
    c->members = c->size - c->folded;
    bool paired = c->rank < 2 * c->folded;
    c->me = paired ? c->rank / 2 : c->rank - c->folded;
    if (paired)
        cmpi_then(c, fold);
    if (!paired || c->rank % 2 == 1) {
        cmpi_then(c, doubling ? double_recursively : cmpi_reduce_upwards);
        if (!doubling)
            cmpi_then(c, cmpi_descend);
    }
    if (paired)
        cmpi_then(c, unfold);
}

static void plan_within(struct collective *c) {
    int algorithm = cmpi_choose_reduction(c, CMPI_COLLECTIVE_ALLREDUCE);
    bool ring = algorithm == CMPI_ALGORITHM_RING;
    cmpi_then(c, cmpi_load_input);
    if (ring || algorithm == CMPI_ALGORITHM_RABENSEIFNER) {
        cmpi_cut_evenly(c);
        cmpi_then(c, ring ? cmpi_reduce_scatter_ring : cmpi_reduce_scatter_halving);
        cmpi_then(c, ring ? cmpi_allgather_ring : cmpi_allgather_bruck);
    } else {
        plan_whole(c, algorithm == CMPI_ALGORITHM_RECURSIVE_DOUBLING);
    }
}

int cmpi_allreduce(const void *input, void *output, int count, MPI_Datatype type, MPI_Op operation,
                   MPI_Comm comm, MPI_Request *request) {
    struct collective *c;
    TRY(cmpi_open(&c, comm, request));
    TRY(cmpi_check_reduction(c, input, count, output, count, type, operation));
    if (c->across)
        cmpi_plan_reduction_across(c, EVERYONE, EVERYONE);
    else
        plan_within(c);
    cmpi_then(c, cmpi_store_output);
    return cmpi_launch(c);
}

COLLECTIVE_CALLS(MPI_Allreduce, MPI_Iallreduce,
                 (const void *input, void *output, int count, MPI_Datatype type, MPI_Op operation,
                  MPI_Comm comm),
                 cmpi_allreduce(input, output, count, type, operation, comm, request))
