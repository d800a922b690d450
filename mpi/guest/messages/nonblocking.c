// Calls that make, start and cancel requests.
#include "request.h"

static int make(enum mode mode, bool persistent, const void *buffer, int count, MPI_Datatype type,
                int peer, int tag, MPI_Comm handle, MPI_Request *result) {
    struct comm *comm;
    struct data data;
    TRY(cmpi_find_comm(&comm, handle));
    TRY(mode == RECEIVE ? cmpi_check_source(comm, peer, tag)
                        : cmpi_check_destination(comm, peer, tag));
    TRY(cmpi_check_message_data(&data, buffer, count, type, peer));
    REQUIRE_POINTER(result);
    struct request *request = cmpi_new_request(mode, comm, data);
    request->envelope = cmpi_envelope(comm, peer, tag);
    request->persistent = persistent;
    *result = request->object.handle;
    return persistent ? MPI_SUCCESS : cmpi_start_request(request);
}

#define REQUEST_CALL(Name, Buffer, mode, persistent)                                               \
    int Name(Buffer *buffer, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,       \
             MPI_Request *request) {                                                               \
        ENTER();                                                                                   \
        return make(mode, persistent, buffer, count, type, peer, tag, comm, request);              \
    }

REQUEST_CALL(MPI_Isend, const void, STANDARD_SEND, false)
REQUEST_CALL(MPI_Issend, const void, SYNCHRONOUS_SEND, false)
REQUEST_CALL(MPI_Ibsend, const void, BUFFERED_SEND, false)
REQUEST_CALL(MPI_Irsend, const void, STANDARD_SEND, false)
REQUEST_CALL(MPI_Irecv, void, RECEIVE, false)
REQUEST_CALL(MPI_Send_init, const void, STANDARD_SEND, true)
REQUEST_CALL(MPI_Ssend_init, const void, SYNCHRONOUS_SEND, true)
REQUEST_CALL(MPI_Bsend_init, const void, BUFFERED_SEND, true)
REQUEST_CALL(MPI_Rsend_init, const void, STANDARD_SEND, true)
REQUEST_CALL(MPI_Recv_init, void, RECEIVE, true)

static int start(const MPI_Request *handle) {
    struct request *request;
    REQUIRE_POINTER(handle);
    FIND(request, *handle, MPI_REQUEST_NULL);
    cmpi.scope = &request->comm->scope;
    REQUIRE(request->persistent, MPI_ERR_REQUEST, "the request is not a persistent one");
    REQUIRE(!request->active, MPI_ERR_REQUEST, "the request is still active; wait for it first");
    return cmpi_start_request(request);
}

int MPI_Start(MPI_Request *request) {
    ENTER();
    return start(request);
}

int MPI_Startall(int count, MPI_Request *requests) {
    ENTER();
    REQUIRE_COUNT(count);
    for (int i = 0; i < count; i++)
        TRY(start(&requests[i]));
    return MPI_SUCCESS;
}

int MPI_Cancel(MPI_Request *handle) {
    ENTER();
    struct request *request;
    REQUIRE_POINTER(handle);
    FIND(request, *handle, MPI_REQUEST_NULL);
    REQUIRE(request->mode != COLLECTIVE, MPI_ERR_REQUEST, "a collective cannot be cancelled");
    if (request->mode == GENERALIZED && request->callbacks.cancel)
        return request->callbacks.cancel(request->callbacks.extra, cmpi_is_complete(request));
    struct mpip_descriptor *cancel = &cmpi_blocking[0].descriptor;
    cmpi_begin(cancel, MPIP_COMMAND_CANCEL, 0, cmpi.call);
    mpip_set_address(&cancel->address, &request->transfer.descriptor);
    mpip_run(cancel);
    return MPI_SUCCESS;
}

int MPI_Grequest_start(MPI_Grequest_query_function *query, MPI_Grequest_free_function *free,
                       MPI_Grequest_cancel_function *cancel, void *extra, MPI_Request *result) {
    ENTER();
    REQUIRE_POINTER(result);
    cmpi_new_local_request(GENERALIZED, &cmpi_world, result)->callbacks =
        (struct callbacks){query, free, cancel, extra};
    return MPI_SUCCESS;
}

int MPI_Grequest_complete(MPI_Request handle) {
    ENTER();
    struct request *request;
    FIND(request, handle, MPI_REQUEST_NULL);
    REQUIRE(request->mode == GENERALIZED, MPI_ERR_REQUEST, "the request is not a generalized one");
    cmpi_complete_request(request);
    if (request->abandoned)
        cmpi_sweep_abandoned(false);
    return MPI_SUCCESS;
}
