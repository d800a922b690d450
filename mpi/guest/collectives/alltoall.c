#include "phases.h"

#include <string.h>

// Copies the pieces whose number has the step's bit to or from a buffer; returns their size.
static size_t shuffle(struct collective *c, char *buffer, bool outwards) {
    size_t done = 0;
    for (int from = c->step; from < c->size; from += 2 * c->step) {
        struct span run = cmpi_pieces(c, from, LESSER(from + c->step, c->size));
        char *pieces = c->work + run.start;
        memcpy(outwards ? buffer + done : pieces, outwards ? pieces : buffer + done, run.size);
        done += run.size;
    }
    return done;
}

// Piece i is bound i ranks ahead, and makes one hop for each bit of i.
static bool bruck(struct collective *c) {
    BEGIN(c);
    c->work = cmpi_scratch(c, c->total);
    c->spare = cmpi_scratch(c, c->total);
    for (int i = 0; i < c->size; i++) {
        struct data block = cmpi_block(&c->send, cmpi_wrap(c->rank + i, c->size));
        cmpi_pack(c->work + i * c->unit, &block);
    }
    for (c->step = 1; c->step < c->size; c->step *= 2) {
        size_t size = shuffle(c, c->spare, true); // at most half of the total
        cmpi_receive(c, cmpi_wrap(c->rank - c->step, c->size), c->spare + c->total / 2, size);
        cmpi_send(c, cmpi_wrap(c->rank + c->step, c->size), c->spare, size);
        AWAIT(c);
        shuffle(c, c->spare + c->total / 2, false);
    }
    for (int i = 0; i < c->size; i++) {
        struct data block = cmpi_block(&c->receive, cmpi_wrap(c->rank - i, c->size));
        cmpi_deliver(c, &block, c->work + i * c->unit, c->unit);
    }
    END(c);
}

// At each step, the ranks whose sum is the step swap their blocks.
static bool swap_in_place(struct collective *c) {
    BEGIN(c);
    for (c->step = 0; c->step < c->size; c->step++) {
        int peer = cmpi_wrap(c->step - c->rank, c->size);
        struct data block = cmpi_block(&c->receive, peer);
        if (peer == c->rank || block.size == 0)
            continue;
        cmpi_stage(cmpi_queue(c, MPIP_COMMAND_SEND, peer, block));
        cmpi_queue(c, MPIP_COMMAND_RECEIVE, peer, block);
        AWAIT(c);
    }
    END(c);
}

// Of blocks that vary, a rank knows only its own. So ranks may then choose differently, which is
// safe, since the linear and the pairwise exchange send the same messages in the same order.
static size_t mean_block(const struct collective *c) {
    if (!c->receive.varies)
        return c->receive.data.size;
    size_t total = 0;
    for (int peer = 0; !c->receive.types && peer < c->size; peer++)
        total += c->receive.counts[peer];
    total *= c->receive.data.type->size;
    for (int peer = 0; c->receive.types && peer < c->size; peer++)
        total += cmpi_block(&c->receive, peer).size;
    return total / c->size;
}

static phase *choose(struct collective *c) {
    bool regular = !c->receive.varies && !c->across;
    int traits = (regular ? 0 : CMPI_TRAIT_IRREGULAR) | (c->in_place ? CMPI_TRAIT_IN_PLACE : 0);
    int algorithm = cmpi_choose(c, CMPI_COLLECTIVE_ALLTOALL, mean_block(c), traits);
    if (regular)
        cmpi_agree_on_data(c, &c->receive.data);
    return algorithm == CMPI_ALGORITHM_BRUCK      ? bruck
           : c->in_place                          ? swap_in_place
           : algorithm == CMPI_ALGORITHM_PAIRWISE ? cmpi_exchange_pairwise
                                                  : cmpi_exchange_linearly;
}

static int alltoall(struct buffer send, struct buffer receive, MPI_Comm comm,
                    MPI_Request *request) {
    struct collective *c;
    TRY(cmpi_open(&c, comm, request));
    c->in_place = send.address == MPI_IN_PLACE && !c->across;
    TRY(cmpi_check_layout(&c->send, c->in_place ? &receive : &send, c->size));
    TRY(cmpi_check_layout(&c->receive, &receive, c->size));
    if (!c->across && !c->in_place) {
        struct data sent = cmpi_block(&c->send, c->rank),
                    expected = cmpi_block(&c->receive, c->rank);
        TRY(cmpi_check_own_block(sent, expected));
        TRY(cmpi_check_apart(&sent, &expected, "send"));
    }
    cmpi_set_peers(c, EVERYONE, EVERYONE);
    c->unit = c->receive.data.size;
    c->total = c->unit * c->size;
    cmpi_then(c, choose(c));
    return cmpi_launch(c);
}

COLLECTIVE_CALLS(MPI_Alltoall, MPI_Ialltoall, (REGULAR_SEND, REGULAR_RECEIVE, MPI_Comm comm),
                 alltoall(REGULAR_BUFFER(send), REGULAR_BUFFER(receive), comm, request))

COLLECTIVE_CALLS(MPI_Alltoallv, MPI_Ialltoallv, (VARYING_SEND, VARYING_RECEIVE, MPI_Comm comm),
                 alltoall(VARYING_BUFFER(send), VARYING_BUFFER(receive), comm, request))

COLLECTIVE_CALLS(MPI_Alltoallw, MPI_Ialltoallw,
                 (TYPED_SEND(int), TYPED_RECEIVE(int), MPI_Comm comm),
                 alltoall(TYPED_BUFFER(send, displacements), TYPED_BUFFER(receive, displacements),
                          comm, request))
