// What the generated bindings are made with.
#pragma once

#include "../environment/attribute.h"
#include "../windows/window.h"
#include "section.h"

// Fortran's special values are common blocks, which only their addresses tell apart.
extern int cmpi_bottom_, cmpi_in_place_, cmpi_unweighted_, cmpi_weights_empty_;
extern MPI_Status cmpi_status_ignore_, cmpi_statuses_ignore_;

static inline void *cmpi_buffer(void *buffer) {
    return buffer == &cmpi_bottom_ ? MPI_BOTTOM : buffer == &cmpi_in_place_ ? MPI_IN_PLACE : buffer;
}

static inline MPI_Status *cmpi_status(MPI_Status *status) {
    return status == &cmpi_status_ignore_ || status == &cmpi_statuses_ignore_ ? MPI_STATUS_IGNORE
                                                                              : status;
}

static inline int *cmpi_weights(int *weights) {
    return weights == &cmpi_unweighted_      ? MPI_UNWEIGHTED
           : weights == &cmpi_weights_empty_ ? MPI_WEIGHTS_EMPTY
                                             : weights;
}

// Where the program called a binding that opens sections, until the one behind it takes over.
extern const void *cmpi_section_caller;

#define ENTER_BINDING() (cmpi_fortran_caller = __builtin_return_address(0))
#define ENTER_SECTION_BINDING()                                                                    \
    (cmpi_section_caller = cmpi_section_caller ?: __builtin_return_address(0))
#define ENTER_BUFFER_BINDING()                                                                     \
    (cmpi_fortran_caller = cmpi_section_caller ?: __builtin_return_address(0),                     \
     cmpi_section_caller = NULL)

static inline void cmpi_leave_binding(int code, int *ierror) {
    cmpi_fortran_caller = cmpi_section_caller = NULL;
    if (ierror)
        *ierror = code;
}

// Raises the error for memory with gaps, which MPI would go on using where it lies.
int cmpi_refuse_gaps(const char *call);

// C's form of a string, in room for its length and one more. A word loses leading blanks too.
char *cmpi_c_string(char *room, const char *string, size_t length);
char *cmpi_c_word(char *room, const char *string, size_t length);
// Room for any string that MPI returns. It starts as Fortran's, which a call may leave alone.
struct text {
    char bytes[MPI_MAX_INFO_VAL + 1];
};
char *cmpi_open_text(struct text *text, const char *string, size_t length);
void cmpi_close_text(const struct text *text, char *string, size_t length);

// The calls that differ from C's in more than the form of their arguments.

typedef void fortran_query_function(MPI_Aint *extra, MPI_Status *status, int *code);
typedef void fortran_free_function(MPI_Aint *extra, int *code);
typedef void fortran_cancel_function(MPI_Aint *extra, const int *complete, int *code);
typedef void fortran_procedure(void);

int cmpi_fortran_start_request(fortran_query_function *query, fortran_free_function *release,
                               fortran_cancel_function *cancel, MPI_Aint *extra,
                               MPI_Request *request);

#define DECLARE_ATTRIBUTE_CALLS(owner)                                                             \
    int cmpi_fortran_##owner##_create_keyval(                                                      \
        fortran_copy_function *copy, fortran_delete_function *delete, int *key, MPI_Aint extra);   \
    int cmpi_fortran_##owner##_set_attr(int handle, int key, MPI_Aint value);                      \
    int cmpi_fortran_##owner##_get_attr(int handle, int key, MPI_Aint *value, int *flag)
DECLARE_ATTRIBUTE_CALLS(comm);
DECLARE_ATTRIBUTE_CALLS(type);
DECLARE_ATTRIBUTE_CALLS(win);
int cmpi_fortran_create_narrow_keyval(fortran_copy_function *copy, fortran_delete_function *delete,
                                      int *key, MPI_Aint extra);

int cmpi_fortran_hindexed(int count, const int *lengths, const int *offsets, MPI_Datatype old,
                          MPI_Datatype *result);
int cmpi_fortran_struct(int count, const int *lengths, const int *offsets,
                        const MPI_Datatype *types, MPI_Datatype *result);

static inline int cmpi_fortran_init(void) {
    return PMPI_Init(NULL, NULL);
}

static inline int cmpi_fortran_init_thread(int required, int *provided) {
    return PMPI_Init_thread(NULL, NULL, required, provided);
}

// Without a C pointer, Fortran has no use for the buffer's address.
static inline int cmpi_fortran_detach_buffer(void *unused, int *size) {
    return PMPI_Buffer_detach(&unused, size);
}

static inline int cmpi_fortran_register_datarep(const char *name, fortran_procedure *on_read,
                                                fortran_procedure *on_write,
                                                fortran_procedure *extent, MPI_Aint extra) {
    (void)on_read, (void)on_write, (void)extent, (void)extra; // the call always fails
    return PMPI_Register_datarep(name, NULL, NULL, NULL, NULL);
}

// Fortran's lengths leave out the final zero.
static inline int cmpi_fortran_get_info_string(MPI_Info info, const char *key, int *length,
                                               char *value, int *flag) {
    int room = *length > 0 ? LESSER(*length, MPI_MAX_INFO_VAL) + 1 : *length;
    TRY(PMPI_Info_get_string(info, key, &room, value, flag));
    if (*flag)
        *length = room - 1;
    return MPI_SUCCESS;
}

static inline int cmpi_fortran_size_of(const struct array *array, int *size) {
    *size = array->element_size;
    return MPI_SUCCESS;
}

// The call does its work by being one that the compiler cannot see into.
static inline void cmpi_fortran_sync_registers(void *buffer) {
    (void)buffer;
}
