// Requests. Whatever its kind, a request is complete when its descriptor is.
#pragma once

#include "transfer.h"

// Does something with the copies of a request's array sections. C has none.
#if CMPI_FORTRAN
#include "../fortran/section.h"
#define WITH_SECTIONS(request, action)                                                             \
    ((request)->sections ? action(&(request)->sections) : (void)0)
#else
#define WITH_SECTIONS(request, action) ((void)0)
#endif

enum mode {
    STANDARD_SEND,
    SYNCHRONOUS_SEND,
    RECEIVE,
    BUFFERED_SEND, // from here on, a request's descriptor does not go to MPIP
    COLLECTIVE,
    GENERALIZED,
    ACCESS
};

struct callbacks {
    MPI_Grequest_query_function *query;
    MPI_Grequest_free_function *free;
    MPI_Grequest_cancel_function *cancel;
    void *extra;
};

struct request {
    struct object object;
    enum mode mode;
    bool active, persistent;
    bool abandoned;    // the user has no handle, and it ends by itself
    struct comm *comm; // holds a reference
    struct request *next;
    union {
        struct envelope envelope; // of a send or a receive
        struct {                  // of a collective
            int error;
            struct collective *plan; // of a persistent one, as are the next two
            void (*start)(struct request *request);
            void (*drop_plan)(struct collective *plan);
        };
        struct callbacks callbacks; // of a generalized request
    };
    int claimed_tag;     // what the tag was, of a message in MPIP's claimed context
    size_t buffer_space; // that it takes of the attached buffer
    struct transfer transfer;
#if CMPI_FORTRAN
    struct section_copy *sections; // stand in for its buffers
#endif
};

// Returns an inactive request, which holds a reference to the type of its data.
struct request *cmpi_new_request(enum mode mode, struct comm *comm, struct data data);
// Returns an active request that the library itself will complete, and gives it to the user.
struct request *cmpi_new_local_request(enum mode mode, struct comm *comm, MPI_Request *handle);

static inline void cmpi_complete_request(struct request *request) {
    request->transfer.descriptor.state = MPIP_STATE_DONE;
}

static inline bool cmpi_is_complete(const struct request *request) {
    return mpip_is_complete(&request->transfer.descriptor);
}

int cmpi_start_request(struct request *request);
// Reads the outcome of a complete request, which it leaves active.
int cmpi_inspect_request(struct request *request, MPI_Status *status);
// Also deactivates it, and frees it unless it is persistent.
int cmpi_retire_request(struct request *request, MPI_Request *handle, MPI_Status *status);
void cmpi_set_empty_status(MPI_Status *status);

// Sends a copy of some data in the background.
struct request *cmpi_send_detached(struct comm *comm, struct data data, struct envelope envelope);
int cmpi_send_buffered(struct comm *comm, struct data data, struct envelope envelope);
// Frees the abandoned requests that are complete, after waiting for the buffered ones if
// asked to, and returns the buffer space that the rest take.
size_t cmpi_sweep_abandoned(bool await_buffered);
