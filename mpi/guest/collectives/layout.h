// Buffers that hold a block for each peer.
#pragma once

#include "../datatypes/datatype.h"

// Such a buffer as the user passes it.
struct buffer {
    enum { REGULAR, VARYING, TYPED } kind;
    const void *address;
    int count;
    MPI_Datatype type;
    const int *counts, *displacements;
    const MPI_Aint *offsets; // in place of displacements
    const MPI_Datatype *types;
};

// The parameters of each kind, and the buffers that they make.
#define REGULAR_SEND const void *send, int send_count, MPI_Datatype send_type
#define REGULAR_RECEIVE void *receive, int receive_count, MPI_Datatype receive_type
#define VARYING_SEND                                                                               \
    const void *send, const int *send_counts, const int *send_places, MPI_Datatype send_type
#define VARYING_RECEIVE                                                                            \
    void *receive, const int *receive_counts, const int *receive_places, MPI_Datatype receive_type
#define TYPED_SEND(Place)                                                                          \
    const void *send, const int *send_counts, const Place *send_places,                            \
        const MPI_Datatype *send_types
#define TYPED_RECEIVE(Place)                                                                       \
    void *receive, const int *receive_counts, const Place *receive_places,                         \
        const MPI_Datatype *receive_types
#define REGULAR_BUFFER(name)                                                                       \
    ((struct buffer){REGULAR, name, .count = name##_count, .type = name##_type})
#define VARYING_BUFFER(name)                                                                       \
    ((struct buffer){VARYING, name, .counts = name##_counts, .displacements = name##_places,       \
                     .type = name##_type})
#define TYPED_BUFFER(name, field)                                                                  \
    ((struct buffer){TYPED, name, .counts = name##_counts, .field = name##_places,                 \
                     .types = name##_types})

enum { NOBODY = -1, EVERYONE = -2 };

// Such a buffer once it has been checked.
struct layout {
    struct data data; // the first block; of blocks that vary, only the base and the type
    bool shared;      // every peer's block is the first
    bool varies;      // known to every rank, though only some may have the arrays
    int peer;         // for the linear algorithm: whose blocks travel
    const int *counts;
    const int *displacements; // in extents; in bytes if there are types
    const MPI_Aint *offsets;
    const MPI_Datatype *types;
    int type_count;
};

static inline struct layout cmpi_regular(struct data data) {
    return (struct layout){.data = data};
}

int cmpi_check_layout(struct layout *layout, const struct buffer *buffer, int blocks);
struct data cmpi_block(const struct layout *layout, int peer);
// Checks that a rank's own data does not arrive where it is. MPI_IN_PLACE should stand for
// `replaced`.
static inline int cmpi_check_apart(const struct data *sent, const struct data *received,
                                   const char *replaced) {
    REQUIRE(!cmpi_are_aliased(sent, received), MPI_ERR_BUFFER,
            "it sends from and receives into the same buffer: pass MPI_IN_PLACE as the %s buffer",
            replaced);
    return MPI_SUCCESS;
}

// Checks that a rank sends itself what it expects.
int cmpi_check_own_block(struct data sent, struct data expected);
