#include "../datatypes/datatype.h"

#include <limits.h>

// A length of packed data, in two measures.
struct length {
    uint64_t bytes, elements; // basic ones
};

static int check_status(const MPI_Status *status) {
    REQUIRE(!cmpi_is_ignored(status), MPI_ERR_ARG, "the status is %s",
            status ? "MPI_STATUS_IGNORE" : "NULL");
    return MPI_SUCCESS;
}

static uint64_t size_of(const MPI_Status *status) {
    return (uint64_t)(status->cmpi_rest >> 1) << 32 | status->cmpi_size;
}

// Moves along a type that is repeated without end, as far as a limit allows in both measures.
static void advance(struct length *at, struct length limit, const struct datatype *type,
                    uint64_t count) {
    if (type->size == 0)
        return;
    uint64_t whole = LESSER((limit.bytes - at->bytes) / type->size,
                            (limit.elements - at->elements) / type->basic_count);
    whole = LESSER(whole, count);
    at->bytes += whole * type->size;
    at->elements += whole * type->basic_count;
    for (size_t i = 0; whole < count && i < type->repeat * type->block_count; i++) {
        const struct block *block = &type->blocks[i % type->block_count];
        uint64_t end = at->bytes + block->length * block->type->size;
        advance(at, limit, block->type, block->length);
        if (at->bytes != end)
            return;
    }
}

static int measure(struct length *length, struct length limit, MPI_Datatype handle) {
    const struct datatype *type;
    TRY(cmpi_find_type(&type, handle));
    *length = (struct length){0, 0};
    advance(length, limit, type, UINT64_MAX);
    return MPI_SUCCESS;
}

static int get_elements(const MPI_Status *status, MPI_Datatype type, MPI_Count *count) {
    TRY(check_status(status));
    struct length length, limit = {size_of(status), UINT64_MAX};
    TRY(measure(&length, limit, type));
    *count = length.bytes == limit.bytes ? (MPI_Count)length.elements : MPI_UNDEFINED;
    return MPI_SUCCESS;
}

static int set_elements(MPI_Status *status, MPI_Datatype type, MPI_Count count) {
    struct length length;
    REQUIRE_COUNT(count);
    TRY(check_status(status));
    TRY(measure(&length, (struct length){UINT64_MAX, count}, type));
    status->cmpi_size = length.bytes;
    status->cmpi_rest = (length.bytes >> 32) << 1 | (status->cmpi_rest & 1);
    return MPI_SUCCESS;
}

int MPI_Get_count(const MPI_Status *status, MPI_Datatype handle, int *count) {
    ENTER();
    const struct datatype *type;
    TRY(check_status(status));
    REQUIRE_POINTER(count);
    TRY(cmpi_find_type(&type, handle));
    size_t whole = type->size ? status->cmpi_size / type->size : 0;
    *count = whole * type->size == size_of(status) && whole <= INT_MAX ? (int)whole : MPI_UNDEFINED;
    return MPI_SUCCESS;
}

int MPI_Get_elements(const MPI_Status *status, MPI_Datatype type, int *count) {
    ENTER();
    MPI_Count wide;
    TRY(get_elements(status, type, &wide));
    *count = wide <= INT_MAX ? wide : MPI_UNDEFINED;
    return MPI_SUCCESS;
}

int MPI_Get_elements_x(const MPI_Status *status, MPI_Datatype type, MPI_Count *count) {
    ENTER();
    return get_elements(status, type, count);
}

int MPI_Status_set_elements(MPI_Status *status, MPI_Datatype type, int count) {
    ENTER();
    return set_elements(status, type, count);
}

int MPI_Status_set_elements_x(MPI_Status *status, MPI_Datatype type, MPI_Count count) {
    ENTER();
    return set_elements(status, type, count);
}

int MPI_Test_cancelled(const MPI_Status *status, int *flag) {
    ENTER();
    TRY(check_status(status));
    *flag = status->cmpi_rest & 1;
    return MPI_SUCCESS;
}

int MPI_Status_set_cancelled(MPI_Status *status, int flag) {
    ENTER();
    TRY(check_status(status));
    status->cmpi_rest = (status->cmpi_rest & ~1u) | (flag != 0);
    return MPI_SUCCESS;
}
