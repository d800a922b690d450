// A round: the transfers between two AWAITs.
#include "phases.h"

#include <stdlib.h>

struct scratch {
    struct scratch *next;
    _Alignas(max_align_t) char bytes[];
};

void *cmpi_scratch(struct collective *c, size_t size) {
    if (size <= sizeof c->inline_scratch - c->inline_used) {
        char *bytes = c->inline_scratch + c->inline_used;
        c->inline_used += (size + _Alignof(max_align_t) - 1) & -_Alignof(max_align_t);
        return bytes;
    }
    struct scratch *scratch = cmpi_resize(NULL, sizeof *scratch + size, 1);
    scratch->next = c->scratch;
    c->scratch = scratch;
    return scratch->bytes;
}

void cmpi_free_scratch(struct collective *c) {
    for (struct scratch *scratch; (scratch = c->scratch); free(scratch))
        c->scratch = scratch->next;
}

void cmpi_reserve_transfers(struct collective *c, int count) {
    if (count <= INLINE_TRANSFERS)
        return;
    c->transfers = cmpi_scratch(c, count * sizeof *c->transfers);
    for (int i = 0; i < count; i++)
        c->transfers[i] = (struct transfer){0};
}

struct transfer *cmpi_queue(struct collective *c, int command, int rank, struct data data) {
    struct transfer *transfer = &c->transfers[c->queued++];
    struct envelope envelope = c->envelope;
    envelope.core = c->peers == cmpi_world.all ? rank : cmpi_core_of(c->peers, rank);
    transfer->data = data;
    cmpi_prepare(transfer, command, MPIP_FLAG_AWAITED, envelope, c->call);
    return transfer;
}

static void conclude(struct collective *c, struct transfer *transfer) {
    struct mpip_descriptor *descriptor = &transfer->descriptor;
    int code = cmpi_conclude(transfer);
    if (UNLIKELY(mpip_get(descriptor->size) != transfer->data.size) && code == MPI_SUCCESS)
        code = cmpi_fail_message(descriptor, MPI_ERR_COUNT,
                                 "it expects %lu bytes, %lu of %s, from rank %d, but got %lu bytes",
                                 (unsigned long)transfer->data.size,
                                 (unsigned long)transfer->data.count, transfer->data.type->name,
                                 (int)mpip_get(descriptor->core),
                                 (unsigned long)mpip_get(descriptor->size));
    if (UNLIKELY(code != MPI_SUCCESS))
        c->error = code;
}

bool cmpi_end_round(struct collective *c) {
    for (; c->completed < c->queued; c->completed++) {
        struct transfer *transfer = &c->transfers[c->completed];
        if (!mpip_is_complete(&transfer->descriptor))
            return false;
        conclude(c, transfer);
    }
    c->queued = c->completed = 0;
    return true;
}

// Links some of the queued transfers, behind the agreement if that has yet to go.
static struct mpip_descriptor *link_chain(struct collective *c, int from, int to) {
    struct mpip_descriptor *head = NULL;
    while (to-- > from) {
        mpip_set_address(&c->transfers[to].descriptor.next, head);
        head = &c->transfers[to].descriptor;
    }
    if (!c->announced) {
        c->announced = true;
        mpip_set_address(&c->note.next, head);
        head = &c->note;
    }
    return head;
}

bool cmpi_exchange(struct collective *c) {
    enum { CHAIN = MPIP_MAX_CHAIN - 1 };
    int from = 0;
    for (; UNLIKELY(c->queued - from > CHAIN); from += CHAIN)
        mpip_post(link_chain(c, from, from + CHAIN));
    struct mpip_descriptor *chain = link_chain(c, from, c->queued);
    if (!chain)
        return true;
    if (c->result_request != BLOCKING) {
        mpip_post(chain);
    } else {
        cmpi_run(chain);
        while (UNLIKELY(from > 0))
            cmpi_await(&c->transfers[--from].descriptor);
    }
    return cmpi_end_round(c);
}
