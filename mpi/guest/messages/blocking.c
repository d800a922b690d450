// Blocking sends and receives: one descriptor each, and one store to the doorbell.
#include "transfer.h"

static inline __attribute__((always_inline)) int send(const void *buffer, int count,
                                                      MPI_Datatype type, int destination, int tag,
                                                      MPI_Comm handle, int flags) {
    struct transfer *transfer = cmpi_blocking;
    struct comm *comm;
    TRY(cmpi_find_comm(&comm, handle));
    TRY(cmpi_check_destination(comm, destination, tag));
    TRY(cmpi_check_message_data(&transfer->data, buffer, count, type, destination));
    cmpi_prepare(transfer, MPIP_COMMAND_SEND, flags, cmpi_envelope(comm, destination, tag),
                 cmpi.call);
    cmpi_run(&transfer->descriptor);
    return cmpi_conclude(transfer);
}

int MPI_Send(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
             MPI_Comm comm) {
    ENTER();
    return send(buffer, count, type, destination, tag, comm, 0);
}

int MPI_Ssend(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
              MPI_Comm comm) {
    ENTER();
    return send(buffer, count, type, destination, tag, comm, MPIP_FLAG_SYNCHRONOUS);
}

int MPI_Rsend(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
              MPI_Comm comm) {
    ENTER();
    return send(buffer, count, type, destination, tag, comm, 0);
}

int MPI_Recv(void *buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm handle,
             MPI_Status *status) {
    ENTER();
    struct transfer *transfer = cmpi_blocking;
    struct comm *comm;
    TRY(cmpi_find_comm(&comm, handle));
    TRY(cmpi_check_source(comm, source, tag));
    TRY(cmpi_check_message_data(&transfer->data, buffer, count, type, source));
    cmpi_prepare(transfer, MPIP_COMMAND_RECEIVE, 0, cmpi_envelope(comm, source, tag), cmpi.call);
    cmpi_run(&transfer->descriptor);
    int code = cmpi_conclude(transfer);
    cmpi_set_status(status, &transfer->descriptor);
    return code;
}

int cmpi_send_and_receive(const struct comm *comm, int destination, int send_tag, int source,
                          int receive_tag, bool overlap, MPI_Status *status) {
    struct transfer *in = &cmpi_blocking[0], *out = &cmpi_blocking[1];
    cmpi_prepare(out, MPIP_COMMAND_SEND, 0, cmpi_envelope(comm, destination, send_tag), cmpi.call);
    cmpi_prepare(in, MPIP_COMMAND_RECEIVE, 0, cmpi_envelope(comm, source, receive_tag), cmpi.call);
    if (overlap)
        cmpi_stage(out);
    mpip_set_address(&out->descriptor.next, &in->descriptor);
    cmpi_run(&out->descriptor);
    cmpi_conclude(out);
    int code = cmpi_conclude(in);
    cmpi_set_status(status, &in->descriptor);
    return code;
}

int MPI_Sendrecv(const void *send_buffer, int send_count, MPI_Datatype send_type, int destination,
                 int send_tag, void *receive_buffer, int receive_count, MPI_Datatype receive_type,
                 int source, int receive_tag, MPI_Comm handle, MPI_Status *status) {
    ENTER();
    struct comm *comm;
    TRY(cmpi_find_comm(&comm, handle));
    TRY(cmpi_check_destination(comm, destination, send_tag));
    TRY(cmpi_check_source(comm, source, receive_tag));
    TRY(cmpi_check_message_data(&cmpi_blocking[1].data, send_buffer, send_count, send_type,
                                destination));
    TRY(cmpi_check_message_data(&cmpi_blocking[0].data, receive_buffer, receive_count, receive_type,
                                source));
    return cmpi_send_and_receive(comm, destination, send_tag, source, receive_tag, false, status);
}

int MPI_Sendrecv_replace(void *buffer, int count, MPI_Datatype type, int destination, int send_tag,
                         int source, int receive_tag, MPI_Comm handle, MPI_Status *status) {
    ENTER();
    struct comm *comm;
    TRY(cmpi_find_comm(&comm, handle));
    TRY(cmpi_check_destination(comm, destination, send_tag));
    TRY(cmpi_check_source(comm, source, receive_tag));
    TRY(cmpi_check_message_data(&cmpi_blocking[1].data, buffer, count, type, destination));
    TRY(cmpi_check_message_data(&cmpi_blocking[0].data, buffer, count, type, source));
    return cmpi_send_and_receive(comm, destination, send_tag, source, receive_tag, true, status);
}
