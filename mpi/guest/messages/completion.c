// The Wait and Test family.
#include "request.h"

// Returns an active request, or NULL, by a handle that has been checked.
static struct request *active(MPI_Request handle) {
    struct request *request = (struct request *)cmpi_lookup(handle, MPI_REQUEST_NULL);
    return request && request->active ? request : NULL;
}

struct census {
    int active, complete;
};

static int count_requests(struct census *census, int count, const MPI_Request *handles) {
    REQUIRE_COUNT(count);
    REQUIRE(handles || count == 0, MPI_ERR_ARG, "the pointer to the request is NULL");
    *census = (struct census){0, 0};
    for (int i = 0; i < count; i++) {
        const struct request *request;
        if (handles[i] == MPI_REQUEST_NULL)
            continue;
        FIND(request, handles[i], MPI_REQUEST_NULL);
        census->active += request->active;
        census->complete += request->active && cmpi_is_complete(request);
    }
    return MPI_SUCCESS;
}

static void set_awaited(int count, const MPI_Request *handles, bool awaited) {
    for (int i = 0; i < count; i++) {
        struct request *request = active(handles[i]);
        if (request) {
            uint8_t *flags = &request->transfer.descriptor.flags;
            *flags = awaited ? *flags | MPIP_FLAG_AWAITED : *flags & ~MPIP_FLAG_AWAITED;
        }
    }
}

// Counts the requests, after waiting for one to complete, or polling if none has.
static int survey(struct census *census, int count, const MPI_Request *handles, bool waits) {
    TRY(count_requests(census, count, handles));
    if (census->complete > 0 || census->active == 0)
        return MPI_SUCCESS;
    if (!waits) {
        cmpi_poll();
        return count_requests(census, count, handles);
    }
    set_awaited(count, handles, true);
    while (count_requests(census, count, handles) == MPI_SUCCESS && census->complete == 0)
        cmpi_idle();
    set_awaited(count, handles, false);
    return MPI_SUCCESS;
}

static int complete_any(int count, MPI_Request *handles, int *index, int *flag, MPI_Status *status,
                        bool waits) {
    struct census census;
    REQUIRE_POINTER(index);
    REQUIRE_POINTER(flag);
    TRY(survey(&census, count, handles, waits));
    *index = MPI_UNDEFINED;
    *flag = census.complete > 0 || census.active == 0;
    if (census.active == 0)
        cmpi_set_empty_status(status);
    for (int i = 0; i < count && census.complete > 0; i++) {
        struct request *request = active(handles[i]);
        if (request && cmpi_is_complete(request))
            return cmpi_retire_request(request, &handles[*index = i], status);
    }
    return MPI_SUCCESS;
}

// Statuses hold error codes only if some request has failed.
static void note_outcome(int *overall, int code, MPI_Status *statuses, int position) {
    bool first_failure = code != MPI_SUCCESS && *overall == MPI_SUCCESS;
    if (first_failure)
        *overall = MPI_ERR_IN_STATUS;
    if (*overall == MPI_SUCCESS || statuses == MPI_STATUSES_IGNORE)
        return;
    for (int i = 0; first_failure && i < position; i++)
        statuses[i].MPI_ERROR = MPI_SUCCESS;
    statuses[position].MPI_ERROR = code;
}

static MPI_Status *status_at(MPI_Status *statuses, int position) {
    return statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : &statuses[position];
}

static int complete_some(int count, MPI_Request *handles, int *found, int *indices,
                         MPI_Status *statuses, bool waits) {
    struct census census;
    REQUIRE_POINTER(found);
    TRY(survey(&census, count, handles, waits));
    *found = census.active == 0 ? MPI_UNDEFINED : 0;
    int overall = MPI_SUCCESS;
    for (int i = 0; i < count && census.complete > 0; i++) {
        struct request *request = active(handles[i]);
        if (request && cmpi_is_complete(request)) {
            int code = cmpi_retire_request(request, &handles[i], status_at(statuses, *found));
            note_outcome(&overall, code, statuses, *found);
            indices[(*found)++] = i;
        }
    }
    return overall;
}

static int wait_for(MPI_Request *handle, MPI_Status *status) {
    struct request *request = NULL;
    if (*handle != MPI_REQUEST_NULL)
        FIND(request, *handle, MPI_REQUEST_NULL);
    if (!request || !request->active) {
        cmpi_set_empty_status(status);
        return MPI_SUCCESS;
    }
    if (!cmpi_is_complete(request))
        cmpi_await(&request->transfer.descriptor);
    return cmpi_retire_request(request, handle, status);
}

static int complete_all(int count, MPI_Request *handles, MPI_Status *statuses) {
    int overall = MPI_SUCCESS;
    for (int i = 0; i < count; i++)
        note_outcome(&overall, wait_for(&handles[i], status_at(statuses, i)), statuses, i);
    return overall;
}

int MPI_Wait(MPI_Request *request, MPI_Status *status) {
    ENTER();
    REQUIRE_POINTER(request);
    return wait_for(request, status);
}

int MPI_Test(MPI_Request *request, int *flag, MPI_Status *status) {
    ENTER();
    int index;
    return complete_any(1, request, &index, flag, status, false);
}

int MPI_Waitany(int count, MPI_Request *requests, int *index, MPI_Status *status) {
    ENTER();
    int flag;
    return complete_any(count, requests, index, &flag, status, true);
}

int MPI_Testany(int count, MPI_Request *requests, int *index, int *flag, MPI_Status *status) {
    ENTER();
    return complete_any(count, requests, index, flag, status, false);
}

int MPI_Waitsome(int count, MPI_Request *requests, int *found, int *indices, MPI_Status *statuses) {
    ENTER();
    return complete_some(count, requests, found, indices, statuses, true);
}

int MPI_Testsome(int count, MPI_Request *requests, int *found, int *indices, MPI_Status *statuses) {
    ENTER();
    return complete_some(count, requests, found, indices, statuses, false);
}

int MPI_Waitall(int count, MPI_Request *requests, MPI_Status *statuses) {
    ENTER();
    REQUIRE_COUNT(count);
    REQUIRE(requests || count == 0, MPI_ERR_ARG, "the array of requests is NULL");
    return complete_all(count, requests, statuses);
}

int MPI_Testall(int count, MPI_Request *requests, int *flag, MPI_Status *statuses) {
    ENTER();
    struct census census;
    REQUIRE_POINTER(flag);
    TRY(count_requests(&census, count, requests));
    if (census.complete < census.active) {
        cmpi_poll();
        TRY(count_requests(&census, count, requests));
    }
    *flag = census.complete == census.active;
    return *flag ? complete_all(count, requests, statuses) : MPI_SUCCESS;
}

int MPI_Request_get_status(MPI_Request handle, int *flag, MPI_Status *status) {
    ENTER();
    struct census census;
    REQUIRE_POINTER(flag);
    TRY(survey(&census, 1, &handle, false));
    *flag = census.complete == census.active;
    if (census.active == 0)
        cmpi_set_empty_status(status);
    return census.complete ? cmpi_inspect_request(active(handle), status) : MPI_SUCCESS;
}
