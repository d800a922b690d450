// A round: the transfers between two AWAITs.
#include "phases.h"

#include <stdlib.h>

// A chain has room for the agreement too.
enum { CHAIN = MPIP_MAX_CHAIN - 1 };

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

static inline struct envelope envelope_for(const struct collective *c, int rank) {
    int core = UNLIKELY(c->peers != cmpi_world.all) ? cmpi_core_of(c->peers, rank) : rank;
    return (struct envelope){c->envelope.context, core, c->envelope.tag, 0};
}

struct transfer *cmpi_queue(struct collective *c, int command, int rank, struct data data) {
    struct transfer *transfer = &c->transfers[c->queued++];
    transfer->data = data;
    cmpi_prepare(transfer, command, MPIP_FLAG_AWAITED, envelope_for(c, rank), c->call);
    return transfer;
}

void cmpi_queue_bytes(struct collective *c, int command, int rank, const char *bytes, size_t size) {
    struct transfer *transfer = &c->transfers[c->queued++];
    transfer->data = cmpi_bytes(bytes, size);
    cmpi_describe(&transfer->descriptor, command, MPIP_FLAG_AWAITED, envelope_for(c, rank), c->call,
                  bytes, size, 0);
}

// A block that is shorter than expected is wrong, but common with MPI_Scatterv and harmless.
static __attribute__((noinline)) void conclude(struct collective *c, struct transfer *transfer) {
    static bool warned;
    const struct mpip_descriptor *descriptor = &transfer->descriptor;
    int code = cmpi_conclude(transfer);
    if (code != MPI_SUCCESS) {
        c->error = code;
    } else if (mpip_get(descriptor->size) != transfer->data.size && !warned) {
        warned = true;
        cmpi_warn(descriptor,
                  "it expects %lu of %s from a rank that sends less; the counts must match",
                  (unsigned long)transfer->data.count, transfer->data.type->name);
    }
}

// Concludes the transfers of a round that is over.
static inline bool conclude_all(struct collective *c) {
    for (struct transfer *transfer = c->transfers; c->queued > 0; c->queued--, transfer++)
        if (UNLIKELY(transfer->descriptor.state != MPIP_STATE_DONE || transfer->staging ||
                     mpip_get(transfer->descriptor.size) != transfer->data.size))
            conclude(c, transfer);
    return true;
}

bool cmpi_end_round(struct collective *c) {
    for (; c->completed < c->queued; c->completed++)
        if (!mpip_is_complete(&c->transfers[c->completed].descriptor))
            return false;
    c->completed = 0;
    return conclude_all(c);
}

// Links some of the queued transfers, behind the agreement if that has yet to go.
static inline struct mpip_descriptor *link_chain(struct collective *c, int from, int to) {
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

static __attribute__((noinline)) bool post_round(struct collective *c) {
    int from = 0;
    do
        mpip_post(link_chain(c, from, LESSER(from + CHAIN, c->queued)));
    while ((from += CHAIN) < c->queued);
    for (int i = 0; c->result_request == BLOCKING && i < c->queued; i++)
        cmpi_await(&c->transfers[i].descriptor);
    return cmpi_end_round(c);
}

bool cmpi_exchange(struct collective *c) {
    if (c->queued == 0 && c->announced)
        return true;
    if (c->result_request != BLOCKING || cmpi.collectives || c->queued > CHAIN)
        return post_round(c);
    mpip_run(link_chain(c, 0, c->queued));
    return conclude_all(c);
}
