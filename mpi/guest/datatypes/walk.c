// Visiting the runs of bytes that typed data consists of.
#include "storage.h"

#include <string.h>

// Without these, no type converts.
#pragma weak cmpi_pack_for_wire
#pragma weak cmpi_unpack_from_wire

static inline void visit_run(struct cursor *cursor, uintptr_t address, size_t size) {
    size = LESSER(size, cursor->left);
    cursor->visit(cursor, address, size, 1, 0);
    cursor->packed += size;
    cursor->left -= size;
}

static void visit_runs(struct cursor *cursor, uintptr_t address, size_t size, size_t count,
                       MPI_Aint stride) {
    size_t whole = count * size <= cursor->left ? count : cursor->left / size;
    if (whole > 0)
        cursor->visit(cursor, address, size, whole, stride);
    cursor->packed += whole * size;
    cursor->left -= whole * size;
    if (whole < count)
        visit_run(cursor, address + whole * stride, size);
}

static void walk(struct cursor *cursor, uintptr_t base, size_t count, const struct datatype *type);

static inline void walk_blocks(struct cursor *cursor, uintptr_t base, const struct block *block,
                               const struct block *end) {
    for (; block < end; block++) {
        const struct datatype *part = block->type;
        if (part->dense)
            visit_run(cursor, base + block->displacement + part->true_lb,
                      block->length * part->size);
        else if (block->length > 0)
            walk(cursor, base + block->displacement, block->length, part);
    }
}

static void walk(struct cursor *cursor, uintptr_t base, size_t count, const struct datatype *type) {
    const struct block *blocks = type->blocks, *end = blocks + type->block_count;
    if (type->one_run) {
        visit_runs(cursor, base + type->true_lb, type->size, count, type->extent);
        return;
    }
    for (; count > 0 && cursor->left > 0; count--, base += type->extent) {
        if (type->block_count == 1 && blocks->type->dense) {
            visit_runs(cursor, base + blocks->displacement + blocks->type->true_lb,
                       blocks->length * blocks->type->size, type->repeat, type->stride);
            continue;
        }
        for (size_t turn = 0; turn < type->repeat; turn++)
            walk_blocks(cursor, base + turn * type->stride, blocks, end);
    }
}

void cmpi_walk(struct cursor *cursor, const struct data *data) {
    if (data->type->dense)
        visit_run(cursor, (uintptr_t)cmpi_start(data), data->size);
    else
        walk(cursor, data->base, data->count, data->type);
}

// Apart, so that the other loops need no frame.
static __attribute__((noinline)) void copy_by_calls(char *to, MPI_Aint to_stride, const char *from,
                                                    MPI_Aint from_stride, size_t size,
                                                    size_t count) {
    for (; count > 0; count--, to += to_stride, from += from_stride)
        memcpy(to, from, size);
}

// Most runs are a few aligned numbers, for which memcpy is several times slower.
void cmpi_copy_runs(char *to, MPI_Aint to_stride, const char *from, MPI_Aint from_stride,
                    size_t size, size_t count) {
    enum { SHORT_RUN = 32 };
    uintptr_t low_bits = (uintptr_t)to | to_stride | (uintptr_t)from | from_stride | size;
    if (size == sizeof(uint64_t) && low_bits % sizeof(long) == 0)
        for (; count > 0; count--, to += to_stride, from += from_stride)
            *(any_64_bits *)to = *(const any_64_bits *)from;
    else if (size <= SHORT_RUN && low_bits % sizeof(uint32_t) == 0)
        for (; count > 0; count--, to += to_stride, from += from_stride)
            for (size_t at = 0; at < size; at += sizeof(uint32_t))
                *(any_32_bits *)(to + at) = *(const any_32_bits *)(from + at);
    else
        copy_by_calls(to, to_stride, from, from_stride, size, count);
}

// Likewise for contiguous data, which is often one number.
static inline void copy(char *to, const char *from, size_t size) {
    bool aligned = (((uintptr_t)to | (uintptr_t)from) & 3) == 0;
    if (aligned && size == 8)
        __builtin_memcpy(__builtin_assume_aligned(to, 4), __builtin_assume_aligned(from, 4), 8);
    else if (aligned && size == 4)
        __builtin_memcpy(__builtin_assume_aligned(to, 4), __builtin_assume_aligned(from, 4), 4);
    else if (to != from)
        memcpy(to, from, size);
}

static void pack_runs(struct cursor *cursor, uintptr_t address, size_t size, size_t count,
                      MPI_Aint stride) {
    cmpi_copy_runs(cursor->packed, size, (const char *)address, stride, size, count);
}

static void unpack_runs(struct cursor *cursor, uintptr_t address, size_t size, size_t count,
                        MPI_Aint stride) {
    cmpi_copy_runs((char *)address, stride, cursor->packed, size, size, count);
}

void cmpi_pack(char *packed, const struct data *data) {
    if (data->type->dense)
        copy(packed, cmpi_start(data), data->size);
    else if (UNLIKELY(data->type->converts))
        cmpi_pack_for_wire(packed, data);
    else
        cmpi_walk(&(struct cursor){pack_runs, packed, data->size}, data);
}

int cmpi_unpack(const struct data *data, const char *packed, size_t size) {
    if (data->type->dense)
        copy(cmpi_start(data), packed, size);
    else if (UNLIKELY(data->type->converts))
        return cmpi_unpack_from_wire(data, packed, size);
    else
        cmpi_walk(&(struct cursor){unpack_runs, (char *)packed, size}, data);
    return MPI_SUCCESS;
}
