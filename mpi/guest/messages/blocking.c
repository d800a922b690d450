// Blocking sends and receives: one descriptor each, and one store to the doorbell.
#include "transfer.h"

// The arguments of one send or receive.
struct side {
    const void *buffer;
    int count;
    MPI_Datatype type;
    int peer, tag;
};

// Most calls are plain: valid, on MPI_COMM_WORLD, of a basic type, with nothing in the
// background. They take a path with no call in it, which touches little memory.
static inline bool is_plain(struct side side, int command, MPI_Comm comm) {
    const struct plain *plain = &cmpi_foreground.plain;
    int wildcards = command == MPIP_COMMAND_RECEIVE;
    unsigned type = side.type - MPI_BYTE;
    return comm == MPI_COMM_WORLD && type < LENGTH(plain->sizes) && plain->sizes[type] != 0 &&
           (unsigned)side.count < 1 << 24 && (intptr_t)side.buffer > 0 && side.tag >= -wildcards &&
           ((unsigned)side.peer < plain->ranks ||
            (wildcards && side.peer == MPI_ANY_SOURCE && plain->ranks != 0));
}

// Lets later calls with a type that has passed the checks take the plain path.
static void allow_plain(const struct datatype *type) {
    struct plain *plain = &cmpi_foreground.plain;
    unsigned index = type->object.handle - MPI_BYTE;
    if (index < LENGTH(plain->sizes) && type->dense && !cmpi.collectives) {
        plain->sizes[index] = type->size;
        plain->ranks = cmpi.cores;
        plain->rank = cmpi.core;
    }
}

static inline void describe_plain(struct transfer *transfer, struct side side, int command,
                                  struct call call) {
    const struct plain *plain = &cmpi_foreground.plain;
    cmpi_describe(&transfer->descriptor, command, 0,
                  (struct envelope){CMPI_WORLD_CONTEXT, side.peer, side.tag, plain->rank}, call,
                  side.buffer, side.count * plain->sizes[side.type - MPI_BYTE],
                  BASIC_SIGNATURE(side.type));
}

static __attribute__((noinline)) int end_receive_slowly(MPI_Status *status) {
    int code = cmpi_conclude_slowly(cmpi_blocking);
    cmpi_set_status(status, &cmpi_blocking->descriptor);
    return code;
}

static inline int end_receive(MPI_Status *status) {
    if (UNLIKELY(!cmpi_is_concluded(cmpi_blocking)))
        return end_receive_slowly(status);
    cmpi_set_status(status, &cmpi_blocking->descriptor);
    return MPI_SUCCESS;
}

static __attribute__((noinline)) int end_suspect(void *buffer, int count, MPI_Datatype type,
                                                 MPI_Status *status, struct call call) {
    cmpi.call = call;
    cmpi.scope = NULL;
    cmpi_blocking->data = cmpi_data(buffer, count, cmpi_predefined(type));
    return end_receive_slowly(status);
}

static inline int end_plain_receive(struct side in, MPI_Status *status, struct call call) {
    if (UNLIKELY(cmpi_blocking->descriptor.state == MPIP_STATE_SUSPECT))
        return end_suspect((void *)in.buffer, in.count, in.type, status, call);
    cmpi_set_status(status, &cmpi_blocking->descriptor);
    return MPI_SUCCESS;
}

// Any other call comes to one of the next three, which check everything.

static __attribute__((noinline)) int send(const void *buffer, int count, MPI_Datatype type,
                                          int destination, int tag, MPI_Comm handle, int flags) {
    struct transfer *transfer = cmpi_blocking;
    struct comm *comm;
    cmpi_check_stage();
    TRY(cmpi_find_comm(&comm, handle));
    TRY(cmpi_check_destination(comm, destination, tag));
    TRY(cmpi_check_message_data(&transfer->data, buffer, count, type, destination));
    allow_plain(transfer->data.type);
    cmpi_prepare(transfer, MPIP_COMMAND_SEND, flags, cmpi_envelope(comm, destination, tag),
                 cmpi.call);
    cmpi_run(&transfer->descriptor);
    return cmpi_conclude(transfer);
}

static __attribute__((noinline)) int receive(void *buffer, int count, MPI_Datatype type, int source,
                                             int tag, MPI_Comm handle, MPI_Status *status) {
    struct transfer *transfer = cmpi_blocking;
    struct comm *comm;
    cmpi_check_stage();
    TRY(cmpi_find_comm(&comm, handle));
    TRY(cmpi_check_source(comm, source, tag));
    TRY(cmpi_check_message_data(&transfer->data, buffer, count, type, source));
    allow_plain(transfer->data.type);
    cmpi_prepare(transfer, MPIP_COMMAND_RECEIVE, 0, cmpi_envelope(comm, source, tag), cmpi.call);
    cmpi_run(&transfer->descriptor);
    return end_receive(status);
}

// MPI forbids it, but in MPICH it works for short messages.
static void warn_of_alias(void) {
    static bool warned;
    if (!warned)
        cmpi_warn(NULL,
                  "it sends from and receives into the same buffer: use MPI_Sendrecv_replace");
    warned = true;
}

static __attribute__((noinline)) int exchange(struct side out, struct side in, bool overlap,
                                              MPI_Comm handle, MPI_Status *status) {
    struct comm *comm;
    cmpi_check_stage();
    TRY(cmpi_find_comm(&comm, handle));
    TRY(cmpi_check_destination(comm, out.peer, out.tag));
    TRY(cmpi_check_source(comm, in.peer, in.tag));
    TRY(cmpi_check_message_data(&cmpi_blocking[1].data, out.buffer, out.count, out.type, out.peer));
    TRY(cmpi_check_message_data(&cmpi_blocking[0].data, in.buffer, in.count, in.type, in.peer));
    if (!overlap && out.peer != MPI_PROC_NULL && in.peer != MPI_PROC_NULL &&
        cmpi_are_aliased(&cmpi_blocking[1].data, &cmpi_blocking[0].data)) {
        warn_of_alias();
        overlap = true;
    }
    allow_plain(cmpi_blocking[0].data.type);
    allow_plain(cmpi_blocking[1].data.type);
    return cmpi_send_and_receive(comm, out.peer, out.tag, in.peer, in.tag, overlap, status);
}

static inline struct mpip_descriptor *send_then_receive(void) {
    mpip_set_address(&cmpi_blocking[1].descriptor.next, &cmpi_blocking[0].descriptor);
    return &cmpi_blocking[1].descriptor;
}

int cmpi_send_and_receive(const struct comm *comm, int destination, int send_tag, int source,
                          int receive_tag, bool overlap, MPI_Status *status) {
    struct transfer *in = &cmpi_blocking[0], *out = &cmpi_blocking[1];
    cmpi_prepare(out, MPIP_COMMAND_SEND, 0, cmpi_envelope(comm, destination, send_tag), cmpi.call);
    cmpi_prepare(in, MPIP_COMMAND_RECEIVE, 0, cmpi_envelope(comm, source, receive_tag), cmpi.call);
    if (overlap)
        cmpi_stage(out);
    cmpi_run(send_then_receive());
    cmpi_conclude(out);
    return end_receive(status);
}

int MPI_Send(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
             MPI_Comm comm) {
    struct side out = {buffer, count, type, destination, tag};
    if (UNLIKELY(!is_plain(out, MPIP_COMMAND_SEND, comm)))
        return ENTER_AT_ANY_STAGE(), send(buffer, count, type, destination, tag, comm, 0);
    describe_plain(cmpi_blocking, out, MPIP_COMMAND_SEND, THIS_CALL);
    mpip_run(&cmpi_blocking->descriptor);
    return MPI_SUCCESS;
}

int MPI_Ssend(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
              MPI_Comm comm) {
    ENTER_AT_ANY_STAGE();
    return send(buffer, count, type, destination, tag, comm, MPIP_FLAG_SYNCHRONOUS);
}

int MPI_Rsend(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
              MPI_Comm comm) {
    ENTER_AT_ANY_STAGE();
    return send(buffer, count, type, destination, tag, comm, 0);
}

int MPI_Recv(void *buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
             MPI_Status *status) {
    struct side in = {buffer, count, type, source, tag};
    if (UNLIKELY(!is_plain(in, MPIP_COMMAND_RECEIVE, comm)))
        return ENTER_AT_ANY_STAGE(), receive(buffer, count, type, source, tag, comm, status);
    describe_plain(cmpi_blocking, in, MPIP_COMMAND_RECEIVE, THIS_CALL);
    mpip_run(&cmpi_blocking->descriptor);
    return end_plain_receive(in, status, THIS_CALL);
}

int MPI_Sendrecv(const void *send_buffer, int send_count, MPI_Datatype send_type, int destination,
                 int send_tag, void *receive_buffer, int receive_count, MPI_Datatype receive_type,
                 int source, int receive_tag, MPI_Comm comm, MPI_Status *status) {
    struct side out = {send_buffer, send_count, send_type, destination, send_tag};
    struct side in = {receive_buffer, receive_count, receive_type, source, receive_tag};
    if (UNLIKELY(!is_plain(out, MPIP_COMMAND_SEND, comm) ||
                 !is_plain(in, MPIP_COMMAND_RECEIVE, comm) || send_buffer == receive_buffer))
        return ENTER_AT_ANY_STAGE(), exchange(out, in, false, comm, status);
    describe_plain(&cmpi_blocking[1], out, MPIP_COMMAND_SEND, THIS_CALL);
    describe_plain(&cmpi_blocking[0], in, MPIP_COMMAND_RECEIVE, THIS_CALL);
    mpip_run(send_then_receive());
    return end_plain_receive(in, status, THIS_CALL);
}

int MPI_Sendrecv_replace(void *buffer, int count, MPI_Datatype type, int destination, int send_tag,
                         int source, int receive_tag, MPI_Comm comm, MPI_Status *status) {
    ENTER_AT_ANY_STAGE();
    return exchange((struct side){buffer, count, type, destination, send_tag},
                    (struct side){buffer, count, type, source, receive_tag}, true, comm, status);
}
