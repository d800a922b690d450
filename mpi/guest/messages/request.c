// The life of a request.
#include "request.h"

static struct request *spare;

// Requests under way that the user has let go of.
static struct {
    struct request *list;
    unsigned count, sweep_at; // sweeping at twice the survivors takes constant time for each
} abandoned;

static void finalize(void);

struct request *cmpi_new_request(enum mode mode, struct comm *comm, struct data data) {
    struct request *request = spare;
    if (request) {
        spare = request->next;
    } else {
        request = cmpi_new(1, sizeof *request);
        cmpi_finalizers.requests = finalize;
    }
    cmpi_register(&request->object, MPI_REQUEST_NULL);
    request->mode = mode;
    request->active = request->persistent = request->abandoned = false;
    request->comm = comm;
    request->buffer_space = 0;
    request->transfer.data = data;
    cmpi_retain(&comm->scope.object);
    cmpi_retain(&data.type->object);
    return request;
}

struct request *cmpi_new_local_request(enum mode mode, struct comm *comm, MPI_Request *handle) {
    struct request *request = cmpi_new_request(mode, comm, cmpi_bytes(NULL, 0));
    cmpi_begin(&request->transfer.descriptor, 0, 0, cmpi.call);
    request->active = true;
    *handle = request->object.handle;
    return request;
}

static int destroy(struct request *request) {
    int code = MPI_SUCCESS;
    if (request->mode == GENERALIZED && request->callbacks.free)
        code = request->callbacks.free(request->callbacks.extra);
    WITH_SECTIONS(request, cmpi_free_sections);
    cmpi_release(&request->object);
    if (request->comm->scope.object.references)
        cmpi_release_comm(request->comm);
    if (request->transfer.data.type->object.references)
        cmpi_release_type(request->transfer.data.type);
    request->next = spare;
    spare = request;
    return code == MPI_SUCCESS ? code : cmpi_fail(code, "the request's callback returned %d", code);
}

static void prepare(struct request *request) {
    cmpi_prepare(&request->transfer,
                 request->mode == RECEIVE ? MPIP_COMMAND_RECEIVE : MPIP_COMMAND_SEND,
                 request->mode == SYNCHRONOUS_SEND ? MPIP_FLAG_SYNCHRONOUS : 0, request->envelope,
                 cmpi.call);
    request->active = true;
}

static int start_without_descriptor(struct request *request) {
    request->active = true;
    cmpi_begin(&request->transfer.descriptor, 0, 0, cmpi.call);
    if (request->mode == COLLECTIVE) {
        request->start(request);
        return MPI_SUCCESS;
    }
    cmpi_complete_request(request);
    return cmpi_send_buffered(request->comm, request->transfer.data, request->envelope);
}

int cmpi_start_request(struct request *request) {
    WITH_SECTIONS(request, cmpi_load_sections);
    if (UNLIKELY(request->mode >= BUFFERED_SEND))
        return start_without_descriptor(request);
    prepare(request);
    mpip_post(&request->transfer.descriptor);
    return MPI_SUCCESS;
}

void cmpi_set_empty_status(MPI_Status *status) {
    if (!cmpi_is_ignored(status))
        *status = (MPI_Status){.MPI_SOURCE = MPI_ANY_SOURCE, .MPI_TAG = MPI_ANY_TAG};
}

static int query(const struct callbacks *callbacks, MPI_Status *status) {
    MPI_Status ignored;
    if (cmpi_is_ignored(status))
        status = &ignored;
    int code = callbacks->query ? callbacks->query(callbacks->extra, status) : MPI_SUCCESS;
    return code == MPI_SUCCESS ? code : cmpi_fail(code, "the request's callback returned %d", code);
}

int cmpi_inspect_request(struct request *request, MPI_Status *status) {
    const struct mpip_descriptor *descriptor = &request->transfer.descriptor;
    cmpi.scope = &request->comm->scope;
    int code = cmpi_conclude(&request->transfer);
    WITH_SECTIONS(request, cmpi_store_sections);
    if (request->mode == RECEIVE && descriptor->state != MPIP_STATE_CANCELLED) {
        cmpi_set_status(status, descriptor);
        if (!cmpi_is_ignored(status) && request->envelope.context == MPIP_CLAIMED_CONTEXT)
            status->MPI_TAG = request->claimed_tag;
    } else if (!cmpi_is_ignored(status)) {
        *status = (MPI_Status){MPI_ANY_SOURCE, MPI_ANY_TAG, status->MPI_ERROR, 0,
                               descriptor->state == MPIP_STATE_CANCELLED};
    }
    return request->mode == COLLECTIVE    ? request->error
           : request->mode == GENERALIZED ? query(&request->callbacks, status)
                                          : code;
}

int cmpi_retire_request(struct request *request, MPI_Request *handle, MPI_Status *status) {
    int code = cmpi_inspect_request(request, status);
    request->active = false;
    if (request->persistent)
        return code;
    *handle = MPI_REQUEST_NULL;
    int freeing = destroy(request);
    return code != MPI_SUCCESS ? code : freeing;
}

size_t cmpi_sweep_abandoned(bool await_buffered) {
    const struct scope *scope = cmpi.scope;
    size_t space = 0;
    for (struct request **link = &abandoned.list, *request; (request = *link);) {
        if (await_buffered && request->buffer_space > 0 && !cmpi_is_complete(request)) {
            request->transfer.descriptor.flags |= MPIP_FLAG_AWAITED;
            if (!cmpi_is_complete(request))
                cmpi_idle();
            link = &abandoned.list; // another thread may have swept meanwhile
            space = 0;
        } else if (cmpi_is_complete(request)) {
            *link = request->next;
            abandoned.count--;
            cmpi_conclude(&request->transfer);
            destroy(request);
        } else {
            space += request->buffer_space;
            link = &request->next;
        }
    }
    abandoned.sweep_at = 2 * abandoned.count;
    cmpi.scope = scope;
    return space;
}

static void abandon(struct request *request) {
    if (abandoned.count >= abandoned.sweep_at)
        cmpi_sweep_abandoned(false);
    request->abandoned = true;
    request->active = request->persistent = false; // to a copy of its handle
    request->next = abandoned.list;
    abandoned.list = request;
    abandoned.count++;
}

struct request *cmpi_send_detached(struct comm *comm, struct data data, struct envelope envelope) {
    struct request *request = cmpi_new_request(STANDARD_SEND, comm, data);
    request->envelope = envelope;
    prepare(request);
    cmpi_stage(&request->transfer);
    mpip_post(&request->transfer.descriptor);
    abandon(request);
    return request;
}

int MPI_Request_free(MPI_Request *handle) {
    ENTER();
    struct request *request;
    REQUIRE_POINTER(handle);
    FIND(request, *handle, MPI_REQUEST_NULL);
    REQUIRE(!request->abandoned, MPI_ERR_REQUEST, "the request has been freed");
#if CMPI_FORTRAN
    REQUIRE(
        !request->active || !request->sections || request->mode != RECEIVE, MPI_ERR_REQUEST,
        "data reaches an array section with gaps only when its request is waited for or tested");
#endif
    if (request->mode == COLLECTIVE && request->persistent) {
        REQUIRE(!request->active, MPI_ERR_REQUEST,
                "the collective is still active; wait for it first");
        request->drop_plan(request->plan);
    }
    *handle = MPI_REQUEST_NULL;
    if (!request->active)
        return destroy(request);
    abandon(request);
    return MPI_SUCCESS;
}

static void finalize(void) {
    unsigned slot = 0;
    for (struct object *object; (object = cmpi_next_object(MPI_REQUEST_NULL, &slot));) {
        struct request *request = (struct request *)object;
        if (request->active)
            cmpi_warn(&request->transfer.descriptor,
                      "its request was still active at MPI_Finalize; wait for it or free it");
    }
    // A send's data must outlive the program until it has left.
    for (struct request *request = abandoned.list; request; request = request->next)
        if (request->mode == STANDARD_SEND || request->mode == SYNCHRONOUS_SEND)
            cmpi_await(&request->transfer.descriptor);
}
