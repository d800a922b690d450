// Phases on a binomial tree. A member's parent is its number without the lowest bit.
//
// The send to the parent is left for the next AWAIT, so that it shares a doorbell with
// the receive of the answer. That may reuse the work, since it cannot come any earlier.
#include "phases.h"

// The part of the work that concerns the subtree of a member.
static struct span share_of(const struct collective *c, int member, int subtree) {
    if (c->unit == 0 && !c->offsets)
        return (struct span){0, c->total};
    return cmpi_pieces(c, member, LESSER(member + subtree, c->members));
}

static void send_share(struct collective *c, int peer, int member, int subtree) {
    struct span share = share_of(c, member, subtree);
    cmpi_send(c, peer, c->work + share.start, share.size);
}

static void receive_share(struct collective *c, int peer, int member, int subtree) {
    struct span share = share_of(c, member, subtree);
    cmpi_receive(c, peer, c->work + share.start, share.size);
}

static int parent(const struct collective *c) {
    return c->me & (c->me - 1);
}

static bool has_child(const struct collective *c, int step) {
    return step < cmpi_subtree(c) && c->me + step < c->members;
}

bool cmpi_descend(struct collective *c) {
    BEGIN(c);
    if (c->me != 0) {
        receive_share(c, parent(c), c->me, cmpi_subtree(c));
        AWAIT(c);
    }
    for (c->step = cmpi_subtree(c) / 2; c->step > 0; c->step /= 2) {
        if (has_child(c, c->step))
            send_share(c, c->me + c->step, c->me + c->step, c->step);
        if (c->step == 1 || c->queued == INLINE_TRANSFERS)
            AWAIT(c);
    }
    END(c);
}

bool cmpi_gather_upwards(struct collective *c) {
    BEGIN(c);
    for (c->step = 1; has_child(c, c->step); c->step *= 2) {
        receive_share(c, c->me + c->step, c->me + c->step, c->step);
        if (!has_child(c, 2 * c->step) || c->queued == INLINE_TRANSFERS)
            AWAIT(c);
    }
    if (c->me != 0)
        send_share(c, parent(c), c->me, cmpi_subtree(c));
    END(c);
}

// Short operands of several children are awaited together.
bool cmpi_reduce_upwards(struct collective *c) {
    BEGIN(c);
    for (c->step = 1; has_child(c, c->step);) {
        for (c->batch = 0; c->batch < cmpi_spare_operands(c) && has_child(c, c->step); c->step *= 2)
            cmpi_receive(c, c->me + c->step, c->spare + c->batch++ * c->total, c->total);
        AWAIT(c);
        for (int i = 0; i < c->batch; i++)
            cmpi_absorb(c, c->spare + i * c->total, false);
    }
    if (c->me != 0)
        cmpi_send(c, parent(c), c->work, c->total);
    END(c);
}
