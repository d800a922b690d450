#include "process.h"

#include <stdlib.h>

// A handle holds its slot's generation, so one that has been freed is told from its successor.
enum { GENERATIONS = 1 << (KIND_SHIFT - SLOT_BITS), MAX_SLOT = (1 << SLOT_BITS) - 1 };

static struct {
    struct slot {
        struct object *object;
        unsigned generation;
        unsigned next_free; // plus one
    } * slots;
    unsigned count, capacity, first_free;
} table;

static unsigned take_slot(void) {
    if (table.first_free != 0) {
        unsigned slot = table.first_free - 1;
        table.first_free = table.slots[slot].next_free;
        return slot;
    }
    if (table.count == table.capacity) {
        if (table.count > MAX_SLOT)
            cmpi_die("more than %d objects exist; free some", MAX_SLOT);
        table.capacity = table.capacity ? 2 * table.capacity : 16;
        table.slots = cmpi_resize(table.slots, table.capacity, sizeof *table.slots);
    }
    table.slots[table.count].generation = 0;
    return table.count++;
}

void cmpi_register(struct object *object, int kind) {
    unsigned index = take_slot();
    struct slot *slot = &table.slots[index];
    slot->object = object;
    slot->generation = slot->generation == GENERATIONS - 1 ? 1 : slot->generation + 1;
    *object = (struct object){kind | slot->generation << SLOT_BITS | index, 1};
}

struct object *cmpi_lookup(int handle, int kind) {
    unsigned slot = cmpi_slot(handle);
    struct object *object = slot < table.count ? table.slots[slot].object : NULL;
    return object && object->handle == handle && cmpi_kind(handle) == kind ? object : NULL;
}

struct object *cmpi_next_object(int kind, unsigned *slot) {
    while (*slot < table.count) {
        struct object *object = table.slots[(*slot)++].object;
        if (object && cmpi_kind(object->handle) == kind)
            return object;
    }
    return NULL;
}

bool cmpi_release(const struct object *object) {
    if (object->references == 0 || --((struct object *)object)->references != 0)
        return false;
    unsigned slot = cmpi_slot(object->handle);
    table.slots[slot].object = NULL;
    table.slots[slot].next_free = table.first_free;
    table.first_free = slot + 1;
    return true;
}

int cmpi_bad_handle(int handle, int kind) {
#define KIND(null, noun, class) [null >> KIND_SHIFT] = { #null, noun, class }
    static const struct {
        const char *null, *noun;
        int class;
    } kinds[] = {
        KIND(MPI_COMM_NULL, "communicator", MPI_ERR_COMM),
        KIND(MPI_GROUP_NULL, "group", MPI_ERR_GROUP),
        KIND(MPI_DATATYPE_NULL, "datatype", MPI_ERR_TYPE),
        KIND(MPI_OP_NULL, "operation", MPI_ERR_OP),
        KIND(MPI_REQUEST_NULL, "request", MPI_ERR_REQUEST),
        KIND(MPI_MESSAGE_NULL, "message", MPI_ERR_REQUEST),
        KIND(MPI_WIN_NULL, "window", MPI_ERR_WIN),
        KIND(MPI_ERRHANDLER_NULL, "error handler", MPI_ERR_ARG),
        KIND(MPI_INFO_NULL, "info object", MPI_ERR_INFO),
        KIND(MPI_KEYVAL_INVALID, "attribute key", MPI_ERR_KEYVAL),
        KIND(MPI_FILE_NULL, "file", MPI_ERR_FILE),
    };
    const char *noun = kinds[kind >> KIND_SHIFT].noun;
    int class = kinds[kind >> KIND_SHIFT].class;
    if (handle == kind)
        return cmpi_fail(class, "the %s is %s", noun, kinds[kind >> KIND_SHIFT].null);
    if (cmpi_kind(handle) != kind)
        return cmpi_fail(class, "the %s is %#x, which is no such handle", noun, handle);
    if ((handle - kind) >> SLOT_BITS == 0)
        return cmpi_fail(class, "the %s is a predefined one, which this call cannot take", noun);
    return cmpi_fail(class, "the %s has been freed", noun);
}
