#include "process.h"

#include <stdlib.h>
#include <string.h>

static void *insist(void *memory, size_t count, size_t size) {
    if (!memory)
        cmpi_die("no memory is left for %llu bytes; raise --mem", (unsigned long long)count * size);
    return memory;
}

void *cmpi_resize(void *memory, size_t count, size_t size) {
    size_t bytes;
    bool overflows = __builtin_mul_overflow(count, size, &bytes);
    return insist(overflows ? NULL : realloc(memory, GREATER(bytes, 1)), count, size);
}

void *cmpi_new(size_t count, size_t size) {
    return insist(calloc(GREATER(count, 1), GREATER(size, 1)), count, size);
}

void *cmpi_extend(void *array, size_t *length, size_t index, size_t size) {
    size_t old = *length;
    if (index < old)
        return array;
    *length = 2 * index + 1;
    char *longer = cmpi_resize(array, *length, size);
    memset(longer + old * size, 0, (*length - old) * size);
    return longer;
}

char *cmpi_copy_string(const char *text, size_t longest) {
    size_t length = strnlen(text, longest);
    return memcpy(cmpi_new(length + 1, 1), text, length);
}

int MPI_Alloc_mem(MPI_Aint size, MPI_Info info, void *result) {
    ENTER();
    (void)info;
    REQUIRE(size >= 0, MPI_ERR_ARG, "the size is negative: %ld", size);
    void *memory = malloc(GREATER(size, 1));
    REQUIRE(memory, MPI_ERR_NO_MEM, "no memory is left for %ld bytes; raise --mem", size);
    *(void **)result = memory;
    return MPI_SUCCESS;
}

int MPI_Free_mem(void *memory) {
    ENTER();
    free(memory);
    return MPI_SUCCESS;
}
