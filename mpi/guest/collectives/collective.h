// Collectives. A call is planned as a list of phases, each a function that queues
// transfers and awaits them. A blocking call sleeps at each AWAIT. A non-blocking one
// returns there, and is resumed by later calls. So each algorithm is written once.
#pragma once

#include "../messages/request.h"
#include "layout.h"
#include "operation.h"

// Stands for the request of a blocking call.
#define BLOCKING ((MPI_Request *)-1)

// A phase returns false at an AWAIT that has to wait, and is then called again. What it
// needs across an AWAIT must be in the collective.
typedef bool phase(struct collective *c);

#define BEGIN(c)                                                                                   \
    switch ((c)->resume) {                                                                         \
    default:
#define AWAIT(c)                                                                                   \
    do {                                                                                           \
        if (!cmpi_exchange(c)) {                                                                   \
            (c)->resume = __LINE__;                                                                \
            return false;                                                                          \
        case __LINE__:;                                                                            \
        }                                                                                          \
    } while (0)
#define END(c)                                                                                     \
    }                                                                                              \
    return true

enum { MAX_PHASES = 8, INLINE_TRANSFERS = 4 };

struct collective {
    // The plan.
    struct comm *comm;
    MPI_Request *result_request;
    const struct group *peers;
    int rank, size; // this core's rank on its own side, and the number of peers
    int root;
    bool across;   // it runs between the two sides of an intercommunicator
    bool in_place; // this rank's own block is where it belongs
    const struct operation *operation;
    struct data input, output; // of a reduction or a broadcast
    phase *phases[MAX_PHASES];
    int phase_count;

    // Algorithms number their members from 0. Below `folded`, a member stands for two ranks.
    int me, members, origin, folded;

    // Packed data, in pieces of one size or at offsets. Work starts with the piece `first`.
    char *work, *spare, *prefix;
    size_t total, unit;
    size_t *offsets;
    const int *counts; // that the offsets are to come from
    int first;

    // Progress.
    int phase, resume, step, batch;
    int error;
    struct call call;
    struct envelope envelope;
    bool announced; // its agreement has gone to the simulator, or need not
    int queued, completed;
    struct transfer *transfers;
    struct scratch *scratch;
    size_t inline_used;
    struct collective *next;
    struct request *request;

    struct cmpi_agreement agreement;
    struct mpip_descriptor note;
    _Alignas(max_align_t) char inline_scratch[5 * 16];
    struct transfer inline_transfers[INLINE_TRANSFERS];
    struct layout send, receive;
    bool has_layouts;
};

// Starts to plan a collective of all of a communicator's members. Nothing is allocated
// before the launch, so a draft may simply be dropped.
struct collective *cmpi_draft(struct comm *comm, MPI_Request *request);
// Where it does so. A thread that sleeps in a call takes that along.
extern struct collective *cmpi_drafted;
// The same for a user's call, which in an intercommunicator runs between the sides.
int cmpi_open(struct collective **c, MPI_Comm handle, MPI_Request *request);
// The same, and checks a root.
int cmpi_open_rooted(struct collective **c, MPI_Comm handle, int root, MPI_Request *request);
// Makes a draft a matter of some members only.
void cmpi_confine(struct collective *c, const struct group *group, int tag);
// States what every member must pass alike.
void cmpi_agree_on_root(struct collective *c, int root);
void cmpi_agree_on_data(struct collective *c, const struct data *data);
int cmpi_launch(struct collective *c);

void cmpi_launch_in_background(const struct collective *draft);
void cmpi_launch_at_each_start(const struct collective *draft);
extern void (*cmpi_launcher)(const struct collective *draft);
// These start a call that launches with a request. A program without one links nothing of that.
#define ENTER_NONBLOCKING() (ENTER(), cmpi_launcher = cmpi_launch_in_background)
#define ENTER_PERSISTENT() (ENTER(), cmpi_launcher = cmpi_launch_at_each_start)

static inline void cmpi_then(struct collective *c, phase *next) {
    c->phases[c->phase_count++] = next;
}

static inline bool cmpi_is_root(const struct collective *c, int root) {
    return root == (c->across ? MPI_ROOT : c->rank);
}

// Tells whether this rank is at the other end from the root; in one group, the root is too.
static inline bool cmpi_is_leaf(int root) {
    return root >= 0;
}

// Plans that the library uses for itself too. Those without data use the layouts.
void cmpi_plan_barrier(struct collective *c);
void cmpi_plan_bcast(struct collective *c, struct data data, int root);
void cmpi_plan_gather(struct collective *c, int root);
void cmpi_plan_scatter(struct collective *c, int root);
void cmpi_plan_allgather(struct collective *c);
// Plans a message for each block, to and from one rank, NOBODY or EVERYONE.
void cmpi_plan_linear(struct collective *c, int send_to, int receive_from);
// Whole calls that it uses likewise. They make the communicator the current call's scope.
int cmpi_allreduce(const void *input, void *output, int count, MPI_Datatype type, MPI_Op operation,
                   MPI_Comm comm, MPI_Request *request);
int cmpi_scan(bool inclusive, const void *input, void *output, int count, MPI_Datatype type,
              MPI_Op operation, MPI_Comm comm, MPI_Request *request);

// Defines a blocking call and its non-blocking twin from one expression, which may use `request`.
#define WITHOUT_PARENTHESES(...) __VA_ARGS__
#define TWIN_CALLS(Blocking, Nonblocking, parameters, body)                                        \
    int Blocking parameters {                                                                      \
        ENTER();                                                                                   \
        MPI_Request *request = BLOCKING;                                                           \
        return body;                                                                               \
    }                                                                                              \
    int Nonblocking(WITHOUT_PARENTHESES parameters, MPI_Request *request) {                        \
        ENTER_NONBLOCKING();                                                                       \
        return body;                                                                               \
    }

// The same, and the persistent form.
#define COLLECTIVE_CALLS(Blocking, Nonblocking, parameters, body)                                  \
    TWIN_CALLS(Blocking, Nonblocking, parameters, body)                                            \
    int Blocking##_init(WITHOUT_PARENTHESES parameters, MPI_Info info, MPI_Request *request) {     \
        ENTER_PERSISTENT();                                                                        \
        (void)info;                                                                                \
        return body;                                                                               \
    }
