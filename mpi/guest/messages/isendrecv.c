// Non-blocking send-receives. The send goes from a copy, so the request is just the receive's.
#include "request.h"

static int exchange(const void *send_buffer, int send_count, MPI_Datatype send_type,
                    int destination, int send_tag, void *receive_buffer, int receive_count,
                    MPI_Datatype receive_type, int source, int receive_tag, MPI_Comm handle,
                    MPI_Request *result) {
    struct comm *comm;
    struct data out, in;
    TRY(cmpi_find_comm(&comm, handle));
    TRY(cmpi_check_destination(comm, destination, send_tag));
    TRY(cmpi_check_source(comm, source, receive_tag));
    TRY(cmpi_check_message_data(&out, send_buffer, send_count, send_type, destination));
    TRY(cmpi_check_message_data(&in, receive_buffer, receive_count, receive_type, source));
    REQUIRE_POINTER(result);
    cmpi_send_detached(comm, out, cmpi_envelope(comm, destination, send_tag));
    struct request *request = cmpi_new_request(RECEIVE, comm, in);
    request->envelope = cmpi_envelope(comm, source, receive_tag);
    *result = request->object.handle;
    return cmpi_start_request(request);
}

int MPI_Isendrecv(const void *send_buffer, int send_count, MPI_Datatype send_type, int destination,
                  int send_tag, void *receive_buffer, int receive_count, MPI_Datatype receive_type,
                  int source, int receive_tag, MPI_Comm comm, MPI_Request *request) {
    ENTER();
    return exchange(send_buffer, send_count, send_type, destination, send_tag, receive_buffer,
                    receive_count, receive_type, source, receive_tag, comm, request);
}

int MPI_Isendrecv_replace(void *buffer, int count, MPI_Datatype type, int destination, int send_tag,
                          int source, int receive_tag, MPI_Comm comm, MPI_Request *request) {
    ENTER();
    return exchange(buffer, count, type, destination, send_tag, buffer, count, type, source,
                    receive_tag, comm, request);
}
