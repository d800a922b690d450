// Buffered sends. They are charged to the attached buffer as the standard's model
// implementation charges them, but their copies live on the heap.
#include "request.h"

static struct {
    void *address;
    size_t size;
    size_t used; // at least; some of those sends may have ended
} attached;

int MPI_Buffer_attach(void *buffer, int size) {
    ENTER();
    REQUIRE(size >= 0, MPI_ERR_ARG, "the size is negative: %d", size);
    REQUIRE(attached.size == 0, MPI_ERR_BUFFER, "a buffer is attached already");
    attached.address = buffer;
    attached.size = size;
    return MPI_SUCCESS;
}

int MPI_Buffer_detach(void *buffer, int *size) {
    ENTER();
    REQUIRE_POINTER(buffer);
    REQUIRE_POINTER(size);
    attached.used = cmpi_sweep_abandoned(true);
    *(void **)buffer = attached.address;
    *size = attached.size;
    attached.address = NULL;
    attached.size = 0;
    return MPI_SUCCESS;
}

int cmpi_send_buffered(struct comm *comm, struct data data, struct envelope envelope) {
    if (envelope.core == MPI_PROC_NULL)
        return MPI_SUCCESS;
    size_t space = data.count * data.type->memory_size + MPI_BSEND_OVERHEAD;
    if (space > attached.size - attached.used) {
        cmpi_poll();
        attached.used = cmpi_sweep_abandoned(false);
    }
    REQUIRE(space <= attached.size - attached.used, MPI_ERR_BUFFER,
            "it needs %lu bytes with MPI_BSEND_OVERHEAD, but MPI_Buffer_attach has left %lu free",
            (unsigned long)space, (unsigned long)(attached.size - attached.used));
    cmpi_send_detached(comm, data, envelope)->buffer_space = space;
    attached.used += space;
    return MPI_SUCCESS;
}

int MPI_Bsend(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
              MPI_Comm handle) {
    ENTER();
    struct comm *comm;
    struct data data;
    TRY(cmpi_find_comm(&comm, handle));
    TRY(cmpi_check_destination(comm, destination, tag));
    TRY(cmpi_check_message_data(&data, buffer, count, type, destination));
    return cmpi_send_buffered(comm, data, cmpi_envelope(comm, destination, tag));
}
