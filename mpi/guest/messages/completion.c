// The Wait and Test family.
#include "request.h"

// Returns an active request, or NULL, by a handle that has been checked.
static struct request *active(MPI_Request handle) {
    if (handle == MPI_REQUEST_NULL)
        return NULL;
    struct request *request = (struct request *)cmpi_lookup(handle, MPI_REQUEST_NULL);
    return request && request->active ? request : NULL;
}

// What a search of an array of requests has come to. It looks no further than it must.
struct search {
    int index; // or MPI_UNDEFINED
    bool saw_active;
};

// Finds the first active request that is complete, or the first that is not.
static int find_first(struct search *result, bool complete, int count, const MPI_Request *handles) {
    struct search search = {MPI_UNDEFINED, false};
    for (const MPI_Request *handle = handles; handle < handles + count; handle++) {
        const struct request *request;
        if (*handle == MPI_REQUEST_NULL)
            continue;
        FIND(request, *handle, MPI_REQUEST_NULL);
        search.saw_active |= request->active;
        if (request->active && cmpi_is_complete(request) == complete) {
            search.index = handle - handles;
            break;
        }
    }
    *result = search;
    return MPI_SUCCESS;
}

static int check_array(int count, const MPI_Request *handles) {
    REQUIRE_COUNT(count);
    REQUIRE(handles || count == 0, MPI_ERR_ARG, "the pointer to the requests is NULL");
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

static bool has_ended(const struct search *search) {
    return search->index != MPI_UNDEFINED || !search->saw_active;
}

// Finds the first request that is complete. If none is, it waits for one, or else polls.
static int find_complete(struct search *search, int count, const MPI_Request *handles, bool waits) {
    TRY(check_array(count, handles));
    TRY(find_first(search, true, count, handles));
    if (has_ended(search))
        return MPI_SUCCESS;
    if (!waits) {
        cmpi_poll();
        return find_first(search, true, count, handles);
    }
    set_awaited(count, handles, true);
    while (find_first(search, true, count, handles) == MPI_SUCCESS && !has_ended(search))
        cmpi_idle();
    set_awaited(count, handles, false);
    return MPI_SUCCESS;
}

static int complete_any(int count, MPI_Request *handles, int *index, int *flag, MPI_Status *status,
                        bool waits) {
    struct search search;
    REQUIRE_POINTER(index);
    REQUIRE_POINTER(flag);
    TRY(find_complete(&search, count, handles, waits));
    *index = search.index;
    *flag = has_ended(&search);
    if (search.index != MPI_UNDEFINED)
        return cmpi_retire_request(active(handles[search.index]), &handles[search.index], status);
    if (!search.saw_active)
        cmpi_set_empty_status(status);
    return MPI_SUCCESS;
}

// Statuses hold error codes only if some request has failed.
static void note_outcome(int *overall, int code, MPI_Status *statuses, int position) {
    bool first_failure = code != MPI_SUCCESS && *overall == MPI_SUCCESS;
    if (first_failure)
        *overall = MPI_ERR_IN_STATUS;
    if (*overall == MPI_SUCCESS || cmpi_is_ignored(statuses))
        return;
    for (int i = 0; first_failure && i < position; i++)
        statuses[i].MPI_ERROR = MPI_SUCCESS;
    statuses[position].MPI_ERROR = code;
}

static MPI_Status *status_at(MPI_Status *statuses, int position) {
    return cmpi_is_ignored(statuses) ? MPI_STATUS_IGNORE : &statuses[position];
}

static int complete_some(int count, MPI_Request *handles, int *found, int *indices,
                         MPI_Status *statuses, bool waits) {
    struct search search;
    REQUIRE_POINTER(found);
    REQUIRE(indices || count <= 0, MPI_ERR_ARG, "the array of indices is NULL");
    TRY(find_complete(&search, count, handles, waits));
    *found = search.saw_active ? 0 : MPI_UNDEFINED;
    int overall = MPI_SUCCESS;
    for (int i = 0; search.index != MPI_UNDEFINED; i++) {
        i += search.index;
        int code =
            cmpi_retire_request(active(handles[i]), &handles[i], status_at(statuses, *found));
        note_outcome(&overall, code, statuses, *found);
        indices[(*found)++] = i;
        TRY(find_first(&search, true, count - i - 1, &handles[i + 1]));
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
    TRY(check_array(count, requests));
    return complete_all(count, requests, statuses);
}

int MPI_Testall(int count, MPI_Request *requests, int *flag, MPI_Status *statuses) {
    ENTER();
    struct search search;
    REQUIRE_POINTER(flag);
    TRY(check_array(count, requests));
    TRY(find_first(&search, false, count, requests));
    int done = search.index;
    if (done != MPI_UNDEFINED) {
        cmpi_poll();
        TRY(find_first(&search, false, count - done, &requests[done]));
    }
    *flag = search.index == MPI_UNDEFINED;
    return *flag ? complete_all(count, requests, statuses) : MPI_SUCCESS;
}

int MPI_Request_get_status(MPI_Request handle, int *flag, MPI_Status *status) {
    ENTER();
    struct search search;
    REQUIRE_POINTER(flag);
    TRY(find_complete(&search, 1, &handle, false));
    *flag = has_ended(&search);
    if (!search.saw_active)
        cmpi_set_empty_status(status);
    return search.index == 0 ? cmpi_inspect_request(active(handle), status) : MPI_SUCCESS;
}
