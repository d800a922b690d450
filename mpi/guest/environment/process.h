// The library's state on one core, and what every call starts and fails with.
#pragma once

#include "object.h"

#include <mpi_definitions.h>
#include <mpip.h>

#include "../protocol.h"

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define LENGTH(array) (sizeof(array) / sizeof(array)[0])
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

// A call by the user, as reports name it.
struct call {
    const char *name;
    const void *return_address;
};

// A communicator, a window or a file: what an error is raised on.
struct scope {
    struct object object;
    const struct errhandler *errhandler; // NULL for MPI_ERRORS_ARE_FATAL
};

// How such threads wait. See threads.c.
struct threading {
    void (*sleep)(const struct mpip_descriptor *awaited);
    void (*run)(struct mpip_descriptor *chain);
};

struct process {
    enum { NOT_STARTED, RUNNING, FINALIZED } stage;
    struct call call;
    const struct scope *scope;      // of the current call; NULL for MPI_COMM_WORLD
    struct collective *collectives; // the non-blocking ones under way
    int core, cores, application;
    const struct datatype *types; // the predefined ones
    struct cmpi_setup setup;
    unsigned type_count;               // see PREDEFINED_TYPES
    const struct threading *threading; // NULL unless several threads may be in calls at once
};

extern struct process cmpi;

// What MPI_Finalize does for features that have been used. They set these, so that no other
// program links them.
extern struct finalizers {
    int (*delete_attributes)(int owner);
    void (*requests)(void);
} cmpi_finalizers;

// A part is a unit that only some datatypes need, and that others refer to weakly. A program
// links those that parts.go finds for it. LINK makes the unit of a symbol come with this one.
#define PART(name) const char cmpi_part_##name = 0
#define LINK(symbol) __asm__(".globl " #symbol)

// Fortran programs link a build of their own, in which a binding tells where it was called from.
#ifdef CMPI_FORTRAN
extern const void *cmpi_fortran_caller; // NULL outside a binding
#define RETURN_ADDRESS (cmpi_fortran_caller ? cmpi_fortran_caller : __builtin_return_address(0))
#else
#define CMPI_FORTRAN 0
#define RETURN_ADDRESS __builtin_return_address(0)
#endif

// Without the barrier, GCC for OpenRISC may read the return address before it has saved it.
#define THIS_CALL                                                                                  \
    __extension__({                                                                                \
        __asm__ volatile("" ::: "memory");                                                         \
        (struct call){__func__, RETURN_ADDRESS};                                                   \
    })

// Starts a call that is allowed before MPI_Init and after MPI_Finalize.
#define ENTER_AT_ANY_STAGE() (cmpi.call = THIS_CALL, cmpi.scope = NULL)

#define ENTER() (ENTER_AT_ANY_STAGE(), cmpi_check_stage())

// Tells the compiler that an error's code is not MPI_SUCCESS.
static inline int cmpi_failed(int code) {
    if (code == MPI_SUCCESS)
        __builtin_unreachable();
    return code;
}

// Passes on the code of an error that has been raised.
#define TRY(call)                                                                                  \
    do {                                                                                           \
        int code_ = (call);                                                                        \
        if (UNLIKELY(code_ != MPI_SUCCESS))                                                        \
            return code_;                                                                          \
    } while (0)

// Raises an error and returns its class, unless a condition holds.
#define REQUIRE(condition, class, ...)                                                             \
    do {                                                                                           \
        if (UNLIKELY(!(condition)))                                                                \
            return cmpi_fail(class, __VA_ARGS__), class;                                           \
    } while (0)

#define REQUIRE_POINTER(argument)                                                                  \
    REQUIRE(argument != NULL, MPI_ERR_ARG, "the argument `%s` is NULL", #argument)

#define REQUIRE_COUNT(count)                                                                       \
    REQUIRE((count) >= 0, MPI_ERR_COUNT, "a count is negative: %d", (int)(count))

// NULL is no status, but some libraries let it pass for MPI_STATUS_IGNORE. mpi/checks warns of it.
static inline bool cmpi_is_ignored(const MPI_Status *status) {
    return (uintptr_t)status <= (uintptr_t)MPI_STATUS_IGNORE;
}

// Sets a pointer to the object of a handle that is not predefined, or fails.
#define FIND(pointer, handle, kind)                                                                \
    do {                                                                                           \
        (pointer) = (__typeof__(pointer))cmpi_lookup(handle, kind);                                \
        if (UNLIKELY((pointer) == NULL))                                                           \
            return cmpi_failed(cmpi_bad_handle(handle, kind));                                     \
    } while (0)

// Formats have what coremesh_format.h says.
#define REPORTS(text, values) __attribute__((cold, format(printf, text, values)))

// Raises an error on the current call's scope, and returns its code if the handler does.
int cmpi_fail(int code, const char *format, ...) REPORTS(2, 3);
// The same for a message that a descriptor has received.
int cmpi_fail_message(const struct mpip_descriptor *receive, int code, const char *format, ...)
    REPORTS(3, 4);
// Warns of the operation in a descriptor, and of its message if that is suspect.
void cmpi_warn(const struct mpip_descriptor *operation, const char *format, ...) REPORTS(2, 3);
// Ends the run, whatever the handler.
_Noreturn void cmpi_die(const char *format, ...) REPORTS(1, 2);
_Noreturn void cmpi_die_out_of_stage(void) __attribute__((cold));
void cmpi_flush_streams(void) __attribute__((cold));

int cmpi_start_process(void);

static inline void cmpi_check_stage(void) {
    if (UNLIKELY(cmpi.stage != RUNNING))
        cmpi_die_out_of_stage();
}

// A code is only a class, so MPI_Error_string takes the cause from here.
extern struct latest_error {
    int code;
    const char *call;
    char cause[300];
} cmpi_latest_error;

const int *cmpi_last_error_code(void);
void cmpi_inherit_errhandler(struct scope *child, const struct scope *parent);
void cmpi_drop_errhandler(struct scope *scope);
// Calls the current scope's handler, and returns false if that ends the run.
bool cmpi_handle_error(int code);

// These end the run when memory runs out. cmpi_resize is realloc; cmpi_new gives zeros.
void *cmpi_resize(void *memory, size_t count, size_t size);
void *cmpi_new(size_t count, size_t size);
// Returns an array that has some index, after adding zeros and updating its length if need be.
void *cmpi_extend(void *array, size_t *length, size_t index, size_t size);
char *cmpi_copy_string(const char *text, size_t longest);

// Gives the simulator a note that has only a number, and returns the number that it answers.
uint32_t cmpi_ask(int note, uint32_t number);

// Starts to fill in a descriptor.
static inline void cmpi_begin(struct mpip_descriptor *descriptor, int command, int flags,
                              struct call call) {
    descriptor->command = command;
    descriptor->flags = flags;
    descriptor->state = MPIP_STATE_PENDING;
    mpip_set_address(&descriptor->call, call.name);
    mpip_set_address(&descriptor->caller, call.return_address);
}

static inline void cmpi_begin_note(struct mpip_descriptor *descriptor, int note, const void *body,
                                   size_t size) {
    cmpi_begin(descriptor, MPIP_COMMAND_NOTE, 0, cmpi.call);
    mpip_set(&descriptor->tag, note);
    mpip_set(&descriptor->size, size);
    mpip_set_address(&descriptor->address, body);
}
