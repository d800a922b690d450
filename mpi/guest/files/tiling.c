// From positions in a view to offsets in its file. The filetype is never flattened: a walk
// descends to its first byte by division and binary search.
#include "view.h"

#include <limits.h>

enum { FEW_BLOCKS = 8 };

struct walk {
    struct view *view;
    struct tile_cursor *cursor;
};

static size_t size_of(const struct block *block) {
    return block->length * block->type->size;
}

static const size_t *block_ends_of(struct view *view, const struct datatype *type) {
    size_t slot = cmpi_slot(type->object.handle);
    view->block_ends = cmpi_extend(view->block_ends, &view->slots, slot, sizeof *view->block_ends);
    if (!view->block_ends[slot]) {
        size_t *ends = view->block_ends[slot] = cmpi_resize(NULL, type->block_count, sizeof *ends);
        for (size_t i = 0, end = 0; i < type->block_count; i++)
            ends[i] = end += size_of(&type->blocks[i]);
    }
    return view->block_ends[slot];
}

// Returns the block that holds a byte of a type's list of blocks, and how far into it that is.
static const struct block *find_block(struct view *view, const struct datatype *type,
                                      size_t *byte) {
    const struct block *block = type->blocks;
    if (type->block_count <= FEW_BLOCKS) {
        for (; *byte >= size_of(block); block++)
            *byte -= size_of(block);
        return block;
    }
    const size_t *ends = block_ends_of(view, type);
    size_t low = 0, high = type->block_count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (ends[middle] <= *byte)
            low = middle + 1;
        else
            high = middle;
    }
    *byte -= ends[low] - size_of(&block[low]);
    return &block[low];
}

static void visit(struct tile_cursor *cursor, MPI_Offset offset, size_t size) {
    size = LESSER(size, cursor->left);
    cursor->left -= size;
    cursor->visit(cursor, offset, size);
}

static void walk_type(const struct walk *walk, MPI_Offset base, const struct datatype *type,
                      size_t skip);

static void walk_block(const struct walk *walk, MPI_Offset base, const struct block *block,
                       size_t skip) {
    const struct datatype *type = block->type;
    base += block->displacement;
    if (type->dense) {
        visit(walk->cursor, base + type->true_lb + skip, size_of(block) - skip);
        return;
    }
    size_t i = skip / type->size;
    for (skip %= type->size; i < block->length && walk->cursor->left > 0; i++, skip = 0)
        walk_type(walk, base + (MPI_Offset)i * type->extent, type, skip);
}

static void walk_type(const struct walk *walk, MPI_Offset base, const struct datatype *type,
                      size_t skip) {
    if (type->one_run) {
        visit(walk->cursor, base + type->true_lb + skip, type->size - skip);
        return;
    }
    size_t period = type->size / type->repeat, turn = skip / period;
    for (skip %= period; turn < type->repeat && walk->cursor->left > 0; turn++, skip = 0) {
        const struct block *block = NULL;
        for (size_t done = skip; done < period && walk->cursor->left > 0;) {
            size_t within = 0;
            if (!block || size_of(++block) == 0) {
                within = done;
                block = find_block(walk->view, type, &within);
            }
            walk_block(walk, base + (MPI_Offset)turn * type->stride, block, within);
            done += size_of(block) - within;
        }
    }
}

void cmpi_walk_view(struct view *view, MPI_Offset position, struct tile_cursor *cursor) {
    const struct datatype *tile = view->tile;
    if (tile->dense) {
        visit(cursor, view->displacement + tile->true_lb + position, cursor->left);
        return;
    }
    MPI_Offset base = view->displacement + position / tile->size * tile->extent;
    for (size_t skip = position % tile->size; cursor->left > 0; base += tile->extent, skip = 0)
        walk_type(&(struct walk){view, cursor}, base, tile, skip);
}

static bool is_addressable(const struct view *view, MPI_Offset position) {
    const struct datatype *tile = view->tile;
    MPI_Offset tiles = position / (MPI_Offset)GREATER(tile->size, 1), end;
    return !__builtin_mul_overflow(tiles, GREATER(tile->extent, 1), &end) &&
           !__builtin_add_overflow(end, view->displacement, &end) &&
           !__builtin_add_overflow(end, GREATER(tile->true_ub, tile->extent), &end);
}

int cmpi_check_position(const struct view *view, MPI_Offset position) {
    REQUIRE(position >= 0 && is_addressable(view, position), MPI_ERR_ARG,
            "the offset is negative, or lies beyond the largest MPI_Offset");
    return MPI_SUCCESS;
}

int cmpi_add_etypes(const struct view *view, MPI_Offset *position, MPI_Offset etypes) {
    MPI_Offset bytes;
    bool overflows = __builtin_mul_overflow(etypes, view->unit, &bytes) ||
                     __builtin_add_overflow(bytes, *position, position);
    return cmpi_check_position(view, overflows ? -1 : *position);
}

struct locator {
    struct tile_cursor cursor;
    MPI_Offset offset;
};

static void locate(struct tile_cursor *cursor, MPI_Offset offset, size_t size) {
    (void)size;
    ((struct locator *)cursor)->offset = offset;
}

MPI_Offset cmpi_offset_of(struct view *view, MPI_Offset position) {
    struct locator locator = {.cursor = {locate, 1}};
    cmpi_walk_view(view, position, &locator.cursor);
    return locator.offset;
}

MPI_Offset cmpi_position_after(struct view *view, MPI_Offset offset) {
    MPI_Offset unit = view->unit, low = 0, high = view->tile->size ? LLONG_MAX / unit : 0;
    while (low < high) {
        MPI_Offset middle = low + (high - low) / 2;
        if (is_addressable(view, middle * unit) && cmpi_offset_of(view, middle * unit) < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low * unit;
}
