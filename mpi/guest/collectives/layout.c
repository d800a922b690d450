#include "layout.h"

#include "../datatypes/derive.h"

struct data cmpi_block(const struct layout *layout, int peer) {
    struct data block = layout->data;
    if (layout->shared)
        return block;
    if (!layout->varies) {
        block.base += peer * block.count * block.type->extent;
        return block;
    }
    block.count = layout->counts[peer];
    if (!layout->types) {
        block.base += layout->displacements[peer] * block.type->extent;
    } else if (block.count > 0) {
        block.type = cmpi_known_type(layout->types[peer]);
        block.base += layout->offsets ? layout->offsets[peer] : layout->displacements[peer];
    }
    block.size = block.count * block.type->size;
    return block;
}

static int check_varying(struct layout *layout, const struct buffer *buffer, int blocks) {
    int least = 0, most = 0;
    for (int i = 0; i < blocks; i++) {
        least = LESSER(least, buffer->counts[i]);
        most = GREATER(most, buffer->counts[i]);
    }
    return cmpi_check_data(&layout->data, buffer->address, least < 0 ? least : most, buffer->type);
}

static int check_typed(struct layout *layout, const struct buffer *buffer, int blocks) {
    REQUIRE(blocks == 0 || buffer->types, MPI_ERR_ARG, "the array of datatypes is NULL");
    REQUIRE(buffer->address != MPI_IN_PLACE, MPI_ERR_BUFFER, "this buffer cannot be MPI_IN_PLACE");
    for (int i = 0; i < blocks; i++)
        if (buffer->counts[i] != 0)
            TRY(cmpi_check_shape(&layout->data, buffer->counts[i], buffer->types[i]));
    layout->data = cmpi_bytes(buffer->address, 0);
    layout->type_count = blocks;
    return MPI_SUCCESS;
}

int cmpi_check_layout(struct layout *layout, const struct buffer *buffer, int blocks) {
    *layout = (struct layout){.varies = buffer->kind != REGULAR,
                              .counts = buffer->counts,
                              .displacements = buffer->displacements,
                              .offsets = buffer->offsets,
                              .types = buffer->types};
    if (buffer->kind == REGULAR)
        return cmpi_check_data(&layout->data, buffer->address, blocks ? buffer->count : 0,
                               buffer->type);
    REQUIRE(blocks == 0 || (buffer->counts && (buffer->displacements || buffer->offsets)),
            MPI_ERR_ARG, "the array of counts or of displacements is NULL");
    return (buffer->kind == VARYING ? check_varying : check_typed)(layout, buffer, blocks);
}

int cmpi_check_own_block(struct data sent, struct data expected) {
    uint32_t ours = cmpi_loose_signature(sent.type), theirs = cmpi_loose_signature(expected.type);
    int class = sent.size > expected.size                       ? MPI_ERR_TRUNCATE
                : sent.size < expected.size                     ? MPI_ERR_COUNT
                : sent.size && ours && theirs && ours != theirs ? MPI_ERR_TYPE
                                                                : MPI_SUCCESS;
    REQUIRE(class == MPI_SUCCESS, class,
            "it sends itself %lu of %s, but expects %lu of %s; a count is for one rank",
            (unsigned long)sent.count, sent.type->name, (unsigned long)expected.count,
            expected.type->name);
    return MPI_SUCCESS;
}
