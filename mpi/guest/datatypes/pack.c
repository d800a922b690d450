#include "../communicators/comm.h"
#include "datatype.h"

// Checks that data fits a packed buffer from a position on.
static int check_room(const struct data *data, const void *packed, int size, const int *position,
                      MPI_Comm handle) {
    struct comm *comm;
    TRY(cmpi_find_comm(&comm, handle));
    REQUIRE_POINTER(position);
    REQUIRE_COUNT(size);
    REQUIRE(packed || data->size == 0, MPI_ERR_BUFFER, "the packed buffer is NULL");
    REQUIRE(*position >= 0 && *position <= size && data->size <= (size_t)(size - *position),
            MPI_ERR_TRUNCATE, "%lu bytes from position %d do not fit a buffer of %d",
            (unsigned long)data->size, *position, size);
    return MPI_SUCCESS;
}

int MPI_Pack(const void *buffer, int count, MPI_Datatype type, void *packed, int size,
             int *position, MPI_Comm comm) {
    ENTER();
    struct data data;
    TRY(cmpi_check_data(&data, buffer, count, type));
    TRY(check_room(&data, packed, size, position, comm));
    cmpi_pack((char *)packed + *position, &data);
    *position += data.size;
    return MPI_SUCCESS;
}

int MPI_Unpack(const void *packed, int size, int *position, void *buffer, int count,
               MPI_Datatype type, MPI_Comm comm) {
    ENTER();
    struct data data;
    TRY(cmpi_check_data(&data, buffer, count, type));
    TRY(check_room(&data, packed, size, position, comm));
    cmpi_unpack(&data, (const char *)packed + *position, data.size);
    *position += data.size;
    return MPI_SUCCESS;
}

int MPI_Pack_size(int count, MPI_Datatype datatype, MPI_Comm handle, int *size) {
    ENTER();
    struct comm *comm;
    const struct datatype *type;
    TRY(cmpi_find_comm(&comm, handle));
    TRY(cmpi_find_type(&type, datatype));
    REQUIRE_COUNT(count);
    REQUIRE_POINTER(size);
    if (__builtin_mul_overflow(count, type->size, size))
        *size = MPI_UNDEFINED;
    return MPI_SUCCESS;
}
