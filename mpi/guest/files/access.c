// Reading and writing. A call is one way to position, one to coordinate and one to complete.
// The call that starts an access also performs it.
#include "../messages/request.h"
#include "file.h"

#include <string.h>

enum positioning { EXPLICIT, INDIVIDUAL, SHARED, ORDERED_BY_RANK };

// A call's arguments.
struct file_access {
    MPI_File file;
    enum direction direction;
    enum positioning positioning;
    MPI_Offset offset; // if it is explicit
    const void *buffer;
    int count;
    MPI_Datatype type;
};

static int check(const struct file *file, const struct file_access *access,
                 struct file_transfer *transfer) {
    const struct view *view = &file->view;
    struct data *data = &transfer->data;
    TRY(cmpi_check_data(data, access->buffer, access->count, access->type));
    TRY(cmpi_check_direction(file, access->direction));
    if (access->positioning == EXPLICIT || access->positioning == INDIVIDUAL)
        TRY(cmpi_check_seekable(file));
    size_t size = data->size;
    if (size > 0 && cmpi_view_converts(view))
        REQUIRE(
            !__builtin_mul_overflow(data->count, cmpi_size_in(data->type, view->storage), &size),
            MPI_ERR_COUNT, "%d elements are more than memory can hold", access->count);
    REQUIRE(size % view->unit == 0, MPI_ERR_IO, "%lu bytes are no whole number of etypes",
            (unsigned long)size);
    REQUIRE(size == 0 || view->tile->size > 0 || access->direction == READ, MPI_ERR_IO,
            "the view's filetype has no room for data");
    transfer->stored_size = size;
    return MPI_SUCCESS;
}

// The last rank has heard from all, so their earlier shared accesses have their places.
static MPI_Offset take_place_in_order(const struct file *file, size_t size) {
    int last = file->comm->peer_count - 1;
    MPI_Offset below = cmpi_sum_below(file, size), start = 0;
    if (file->comm->rank == last)
        start = cmpi_update_shared_pointer(file, MPIP_OPERATION_SUM, below + size);
    return cmpi_broadcast_offset(file, last, start) + below;
}

// Gives the size that a status should report.
static int perform(struct file *file, const struct file_access *access, size_t *size) {
    struct file_transfer transfer = {.direction = access->direction};
    int code = check(file, access, &transfer);
    MPI_Offset position = 0;
    if (access->positioning == ORDERED_BY_RANK)
        position = take_place_in_order(file, transfer.stored_size); // even after an error
    TRY(code);
    if (access->positioning == EXPLICIT)
        TRY(cmpi_add_etypes(&file->view, &position, access->offset));
    else if (access->positioning == INDIVIDUAL)
        position = file->position;
    else if (access->positioning == SHARED)
        position = cmpi_update_shared_pointer(file, MPIP_OPERATION_SUM, transfer.stored_size);
    code = cmpi_run_file_transfer(file, &transfer, position);
    if (access->positioning == INDIVIDUAL)
        file->position += transfer.moved;
    *size = cmpi_size_for_status(file, &transfer);
    return code;
}

// MPI promises no order here, but programs that have only met MPICH rely on one.
static int perform_together(struct file *file, const struct file_access *access, size_t *size) {
    cmpi_file_barrier(file);
    int code = cmpi_check_no_split(file);
    if (code == MPI_SUCCESS)
        code = perform(file, access, size);
    cmpi_file_barrier(file);
    return code;
}

static void set_size(MPI_Status *status, size_t size) {
    if (!cmpi_is_ignored(status)) {
        status->cmpi_size = size;
        status->cmpi_rest = 0;
    }
}

static int blocking(const struct file_access *access, bool collective, MPI_Status *status) {
    struct file *file;
    size_t size = 0;
    TRY(cmpi_find_file(&file, access->file));
    int code = collective ? perform_together(file, access, &size) : perform(file, access, &size);
    set_size(status, size);
    return code;
}

static int report_size(void *size, MPI_Status *status) {
    set_size(status, (uintptr_t)size);
    return MPI_SUCCESS;
}

// A non-blocking collective must not wait for other ranks, so it is an independent access.
static int nonblocking(const struct file_access *access, MPI_Request *request) {
    struct file *file;
    size_t size;
    TRY(cmpi_find_file(&file, access->file));
    REQUIRE_POINTER(request);
    *request = MPI_REQUEST_NULL;
    TRY(perform(file, access, &size));
    struct request *done = cmpi_new_local_request(GENERALIZED, file->comm, request);
    done->callbacks = (struct callbacks){.query = report_size, .extra = (void *)(uintptr_t)size};
    cmpi_complete_request(done);
    return MPI_SUCCESS;
}

static int begin_split(const struct file_access *access, const char *end) {
    struct file *file;
    size_t size = 0;
    TRY(cmpi_find_file(&file, access->file));
    TRY(perform_together(file, access, &size));
    file->split = (struct split_collective){end, size};
    return MPI_SUCCESS;
}

static int end_split(MPI_File handle, const char *end, MPI_Status *status) {
    struct file *file;
    TRY(cmpi_find_file(&file, handle));
    REQUIRE(file->split.end, MPI_ERR_IO, "no split collective has begun");
    if (strcmp(file->split.end, end) != 0)
        return cmpi_check_no_split(file);
    set_size(status, file->split.size);
    file->split.end = NULL;
    return MPI_SUCCESS;
}

// The parameters and the access of a call, by its direction and its positioning.
#define READ_BUFFER void *buffer
#define WRITE_BUFFER const void *buffer
#define AT_OFFSET(direction)                                                                       \
    MPI_File file, MPI_Offset offset, direction##_BUFFER, int count, MPI_Datatype type
#define AT_POINTER(direction) MPI_File file, direction##_BUFFER, int count, MPI_Datatype type
#define ACCESS_AT(direction, positioning, offset)                                                  \
    &(struct file_access) {                                                                        \
        file, direction, positioning, offset, buffer, count, type                                  \
    }

#define BLOCKING_CALL(Name, parameters, access, collective)                                        \
    int Name(parameters, MPI_Status *status) {                                                     \
        ENTER();                                                                                   \
        return blocking(access, collective, status);                                               \
    }
#define NONBLOCKING_CALL(Name, parameters, access)                                                 \
    int Name(parameters, MPI_Request *request) {                                                   \
        ENTER();                                                                                   \
        return nonblocking(access, request);                                                       \
    }
#define SPLIT_CALLS(Name, direction, parameters, access)                                           \
    int Name##_begin(parameters) {                                                                 \
        ENTER();                                                                                   \
        return begin_split(access, #Name "_end");                                                  \
    }                                                                                              \
    int Name##_end(MPI_File file, direction##_BUFFER, MPI_Status *status) {                        \
        ENTER();                                                                                   \
        (void)buffer;                                                                              \
        return end_split(file, #Name "_end", status);                                              \
    }

BLOCKING_CALL(MPI_File_read_at, AT_OFFSET(READ), ACCESS_AT(READ, EXPLICIT, offset), false)
BLOCKING_CALL(MPI_File_read_at_all, AT_OFFSET(READ), ACCESS_AT(READ, EXPLICIT, offset), true)
BLOCKING_CALL(MPI_File_read, AT_POINTER(READ), ACCESS_AT(READ, INDIVIDUAL, 0), false)
BLOCKING_CALL(MPI_File_read_all, AT_POINTER(READ), ACCESS_AT(READ, INDIVIDUAL, 0), true)
BLOCKING_CALL(MPI_File_read_shared, AT_POINTER(READ), ACCESS_AT(READ, SHARED, 0), false)
BLOCKING_CALL(MPI_File_read_ordered, AT_POINTER(READ), ACCESS_AT(READ, ORDERED_BY_RANK, 0), true)
NONBLOCKING_CALL(MPI_File_iread_at, AT_OFFSET(READ), ACCESS_AT(READ, EXPLICIT, offset))
NONBLOCKING_CALL(MPI_File_iread_at_all, AT_OFFSET(READ), ACCESS_AT(READ, EXPLICIT, offset))
NONBLOCKING_CALL(MPI_File_iread, AT_POINTER(READ), ACCESS_AT(READ, INDIVIDUAL, 0))
NONBLOCKING_CALL(MPI_File_iread_all, AT_POINTER(READ), ACCESS_AT(READ, INDIVIDUAL, 0))
NONBLOCKING_CALL(MPI_File_iread_shared, AT_POINTER(READ), ACCESS_AT(READ, SHARED, 0))
SPLIT_CALLS(MPI_File_read_at_all, READ, AT_OFFSET(READ), ACCESS_AT(READ, EXPLICIT, offset))
SPLIT_CALLS(MPI_File_read_all, READ, AT_POINTER(READ), ACCESS_AT(READ, INDIVIDUAL, 0))
SPLIT_CALLS(MPI_File_read_ordered, READ, AT_POINTER(READ), ACCESS_AT(READ, ORDERED_BY_RANK, 0))

BLOCKING_CALL(MPI_File_write_at, AT_OFFSET(WRITE), ACCESS_AT(WRITE, EXPLICIT, offset), false)
BLOCKING_CALL(MPI_File_write_at_all, AT_OFFSET(WRITE), ACCESS_AT(WRITE, EXPLICIT, offset), true)
BLOCKING_CALL(MPI_File_write, AT_POINTER(WRITE), ACCESS_AT(WRITE, INDIVIDUAL, 0), false)
BLOCKING_CALL(MPI_File_write_all, AT_POINTER(WRITE), ACCESS_AT(WRITE, INDIVIDUAL, 0), true)
BLOCKING_CALL(MPI_File_write_shared, AT_POINTER(WRITE), ACCESS_AT(WRITE, SHARED, 0), false)
BLOCKING_CALL(MPI_File_write_ordered, AT_POINTER(WRITE), ACCESS_AT(WRITE, ORDERED_BY_RANK, 0), true)
NONBLOCKING_CALL(MPI_File_iwrite_at, AT_OFFSET(WRITE), ACCESS_AT(WRITE, EXPLICIT, offset))
NONBLOCKING_CALL(MPI_File_iwrite_at_all, AT_OFFSET(WRITE), ACCESS_AT(WRITE, EXPLICIT, offset))
NONBLOCKING_CALL(MPI_File_iwrite, AT_POINTER(WRITE), ACCESS_AT(WRITE, INDIVIDUAL, 0))
NONBLOCKING_CALL(MPI_File_iwrite_all, AT_POINTER(WRITE), ACCESS_AT(WRITE, INDIVIDUAL, 0))
NONBLOCKING_CALL(MPI_File_iwrite_shared, AT_POINTER(WRITE), ACCESS_AT(WRITE, SHARED, 0))
SPLIT_CALLS(MPI_File_write_at_all, WRITE, AT_OFFSET(WRITE), ACCESS_AT(WRITE, EXPLICIT, offset))
SPLIT_CALLS(MPI_File_write_all, WRITE, AT_POINTER(WRITE), ACCESS_AT(WRITE, INDIVIDUAL, 0))
SPLIT_CALLS(MPI_File_write_ordered, WRITE, AT_POINTER(WRITE), ACCESS_AT(WRITE, ORDERED_BY_RANK, 0))
