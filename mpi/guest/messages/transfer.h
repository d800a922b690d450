// One send or receive of typed data. The contiguous path is inline, and short.
#pragma once

#include "../communicators/comm.h"
#include "../datatypes/datatype.h"

struct transfer {
    struct mpip_descriptor descriptor;
    struct data data;
    char *staging; // the packed copy of data that is not contiguous
};

// What blocking calls use. A plain message touches only two neighbouring cache lines of the host.
extern struct foreground {
    // See blocking.c.
    _Alignas(64) struct plain {
        uint8_t sizes[MPI_FLOAT_INT - MPI_BYTE]; // of basic types; 0 for one that is not plain
        unsigned ranks;                          // 0 while no call is
        int rank;
    } plain;
    // The second is for the send of a send-receive.
    _Alignas(64) struct transfer transfers[2];
} cmpi_foreground;

#define cmpi_blocking cmpi_foreground.transfers

static inline void cmpi_forbid_plain(void) {
    cmpi_foreground.plain.ranks = 0;
}

// Where a message goes, or may come from.
struct envelope {
    uint32_t context;
    int core, tag;
    int rank; // the sender's own
};

static inline struct envelope cmpi_envelope(const struct comm *comm, int peer, int tag) {
    return (struct envelope){comm->context, cmpi_peer_core(comm, peer), tag, comm->rank};
}

static inline int cmpi_check_rank(const struct comm *comm, int rank, int class, const char *role) {
    REQUIRE((unsigned)rank < (unsigned)comm->peer_count, class,
            "the %s is %d, but the communicator has ranks 0 to %d", role, rank,
            comm->peer_count - 1);
    return MPI_SUCCESS;
}

static inline int cmpi_check_destination(const struct comm *comm, int rank, int tag) {
    REQUIRE(tag >= 0, MPI_ERR_TAG, "the tag of a send is negative: %d", tag);
    return rank == MPI_PROC_NULL ? MPI_SUCCESS
                                 : cmpi_check_rank(comm, rank, MPI_ERR_RANK, "destination");
}

static inline int cmpi_check_source(const struct comm *comm, int rank, int tag) {
    _Static_assert(MPI_ANY_TAG == MPIP_ANY_TAG, "");
    REQUIRE(tag >= MPI_ANY_TAG, MPI_ERR_TAG, "the tag is negative: %d", tag);
    return rank == MPI_PROC_NULL || rank == MPI_ANY_SOURCE
               ? MPI_SUCCESS
               : cmpi_check_rank(comm, rank, MPI_ERR_RANK, "source");
}

// A message to or from MPI_PROC_NULL has no data, so its buffer may be anything.
static inline int cmpi_check_message_data(struct data *data, const void *buffer, int count,
                                          MPI_Datatype type, int peer) {
    return cmpi_check_data(data, buffer, peer == MPI_PROC_NULL ? LESSER(count, 0) : count, type);
}

static inline void cmpi_address(struct mpip_descriptor *descriptor, struct envelope envelope) {
    mpip_set(&descriptor->context, envelope.context);
    mpip_set(&descriptor->core, envelope.core);
    mpip_set(&descriptor->tag, envelope.tag);
    mpip_set(&descriptor->rank, envelope.rank);
}

// Gives a transfer that has been prepared a staging buffer, filled if it is a send.
void cmpi_stage(struct transfer *transfer);

// Fills in the descriptor of a send or a receive of contiguous bytes.
static inline void cmpi_describe(struct mpip_descriptor *descriptor, int command, int flags,
                                 struct envelope envelope, struct call call, const void *bytes,
                                 size_t size, uint32_t signature) {
    cmpi_begin(descriptor, command, flags, call);
    cmpi_address(descriptor, envelope);
    mpip_set(&descriptor->size, size);
    mpip_set(&descriptor->signature, signature);
    mpip_set_address(&descriptor->address, bytes);
}

// Fills in the descriptor of a transfer that has its data.
static inline void cmpi_prepare(struct transfer *transfer, int command, int flags,
                                struct envelope envelope, struct call call) {
    const struct data data = transfer->data;
    cmpi_describe(&transfer->descriptor, command, flags, envelope, call, cmpi_start(&data),
                  data.size, data.type->signature);
    if (UNLIKELY(!cmpi_is_contiguous(&data)))
        cmpi_stage(transfer);
}

// Unpacks and frees a staging buffer, and checks a suspect message.
int cmpi_conclude_slowly(struct transfer *transfer);

static inline bool cmpi_is_concluded(const struct transfer *transfer) {
    return !transfer->staging && transfer->descriptor.state != MPIP_STATE_SUSPECT;
}

// Ends a transfer whose descriptor is complete.
static inline int cmpi_conclude(struct transfer *transfer) {
    return UNLIKELY(!cmpi_is_concluded(transfer)) ? cmpi_conclude_slowly(transfer) : MPI_SUCCESS;
}

// Copies out the results of a receive or a probe.
static inline void cmpi_set_status(MPI_Status *status, const struct mpip_descriptor *descriptor) {
    if (!cmpi_is_ignored(status)) {
        status->MPI_SOURCE = mpip_get(descriptor->rank);
        status->MPI_TAG = mpip_get(descriptor->tag);
        status->cmpi_size = mpip_get(descriptor->size);
        status->cmpi_rest = 0;
    }
}

// Waiting. Every way of it keeps the non-blocking collectives moving.

// Sleeps until an awaited descriptor may have completed.
void cmpi_idle(void);
// Catches up with the other cores, without sleeping.
void cmpi_poll(void);
void cmpi_await(struct mpip_descriptor *descriptor);
void cmpi_post_and_await(struct mpip_descriptor *chain);
// Advances the non-blocking collectives, and tells whether any moved. The first of them sets it.
extern bool (*cmpi_advance_collectives)(void);

// Starts a chain of descriptors, and waits for them all.
static inline void cmpi_run(struct mpip_descriptor *chain) {
    if (UNLIKELY(cmpi.collectives))
        cmpi_post_and_await(chain);
    else
        mpip_run(chain);
}

// Receives into the data of cmpi_blocking[0] while it sends that of cmpi_blocking[1]. If
// they overlap, the send goes from a copy.
int cmpi_send_and_receive(const struct comm *comm, int destination, int send_tag, int source,
                          int receive_tag, bool overlap, MPI_Status *status);
