#include "phases.h"

// Tells whether the receive buffer is laid out as the packed pieces are.
static bool is_packed(const struct collective *c) {
    const struct layout *all = &c->receive;
    for (int rank = 0; all->varies && rank < c->size; rank++)
        if (all->counts[rank] > 0 &&
            (all->displacements[rank] < 0 ||
             all->displacements[rank] * all->data.type->size != c->offsets[rank]))
            return false;
    return all->data.type->dense;
}

static bool load(struct collective *c) {
    if (c->receive.varies)
        cmpi_measure_pieces(c, c->size, c->receive.counts, c->receive.data.type);
    c->work = is_packed(c) ? cmpi_start(&c->receive.data) : cmpi_scratch(c, c->total);
    cmpi_pack(c->work + cmpi_offset(c, c->rank), &c->send.data);
    return true;
}

static bool store(struct collective *c) {
    for (int rank = 0; c->work != cmpi_start(&c->receive.data) && rank < c->size; rank++) {
        struct data block = cmpi_block(&c->receive, rank);
        cmpi_deliver(c, &block, c->work + cmpi_offset(c, rank), block.size);
    }
    return true;
}

// Returns the size of a mean block.
static size_t agree_on_blocks(struct collective *c) {
    struct data data = c->receive.data;
    if (c->receive.varies) {
        size_t count = 0;
        for (int rank = 0; rank < c->size; rank++)
            count += c->receive.counts[rank];
        data = cmpi_data(NULL, count, data.type);
    }
    cmpi_agree_on_data(c, &data);
    return data.size / (c->receive.varies ? c->size : 1);
}

void cmpi_plan_allgather(struct collective *c) {
    size_t block = agree_on_blocks(c);
    int traits = c->in_place ? CMPI_TRAIT_IN_PLACE : 0;
    int algorithm = c->across ? CMPI_ALGORITHM_LINEAR
                              : cmpi_choose(c, CMPI_COLLECTIVE_ALLGATHER, block, traits);
    if (algorithm == CMPI_ALGORITHM_LINEAR || algorithm == CMPI_ALGORITHM_PAIRWISE) {
        c->send.shared = true;
        cmpi_set_peers(c, EVERYONE, EVERYONE);
        cmpi_then(c, algorithm == CMPI_ALGORITHM_LINEAR ? cmpi_exchange_linearly
                                                        : cmpi_exchange_pairwise);
        return;
    }
    c->has_layouts = true;
    c->unit = c->receive.data.size;
    c->total = c->unit * c->size;
    cmpi_then(c, load);
    cmpi_then(c, algorithm == CMPI_ALGORITHM_RING ? cmpi_allgather_ring : cmpi_allgather_bruck);
    cmpi_then(c, store);
}

static int allgather(struct buffer own, struct buffer all, MPI_Comm comm, MPI_Request *request) {
    struct collective *c;
    TRY(cmpi_open(&c, comm, request));
    TRY(cmpi_check_layout(&c->receive, &all, c->size));
    c->in_place = own.address == MPI_IN_PLACE && !c->across;
    if (c->in_place)
        c->send = cmpi_regular(cmpi_block(&c->receive, c->rank));
    else
        TRY(cmpi_check_layout(&c->send, &own, 1));
    if (!c->across && !c->in_place) {
        struct data expected = cmpi_block(&c->receive, c->rank);
        TRY(cmpi_check_own_block(c->send.data, expected));
        TRY(cmpi_check_apart(&c->send.data, &expected, "send"));
    }
    cmpi_plan_allgather(c);
    return cmpi_launch(c);
}

COLLECTIVE_CALLS(MPI_Allgather, MPI_Iallgather, (REGULAR_SEND, REGULAR_RECEIVE, MPI_Comm comm),
                 allgather(REGULAR_BUFFER(send), REGULAR_BUFFER(receive), comm, request))

COLLECTIVE_CALLS(MPI_Allgatherv, MPI_Iallgatherv, (REGULAR_SEND, VARYING_RECEIVE, MPI_Comm comm),
                 allgather(REGULAR_BUFFER(send), VARYING_BUFFER(receive), comm, request))
