// Objects behind handles. An object lives while anything refers to it.
#pragma once

#include <mpi.h>
#include <stdbool.h>

enum {
    KIND_SHIFT = 27,
    // Predefined handles have no bits between their kind and this many.
    SLOT_BITS = 22,
};

struct object {
    int handle;
    int references; // 0 for a predefined object, which may be constant
};

// The kind of a handle is named by its null handle.
static inline int cmpi_kind(int handle) {
    return handle >> KIND_SHIFT << KIND_SHIFT;
}

// Objects that exist at once have different slots, but a predefined one may have the same as any.
static inline unsigned cmpi_slot(int handle) {
    return handle & ((1 << SLOT_BITS) - 1);
}

// Gives an object a handle, and its first reference.
void cmpi_register(struct object *object, int kind);

// Returns the object of a handle that is not predefined, or NULL.
struct object *cmpi_lookup(int handle, int kind);

// Returns the first object of a kind from a slot on, and moves past it; or NULL.
struct object *cmpi_next_object(int kind, unsigned *slot);

// Fails the current call for a handle that names no object of a kind.
int cmpi_bad_handle(int handle, int kind) __attribute__((cold));

static inline void cmpi_retain(const struct object *object) {
    if (object->references != 0)
        ((struct object *)object)->references++;
}

// Drops a reference. If it was the last, the handle dies and the caller frees the object.
bool cmpi_release(const struct object *object);
