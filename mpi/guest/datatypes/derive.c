#include "derive.h"

#include "../environment/attribute.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// One end of a type. Once a marker has set it, data no longer moves it.
struct bound {
    enum { UNSET, BY_DATA, BY_MARKER } cause;
    MPI_Aint at;
};

static void widen(struct bound *bound, MPI_Aint at, bool marked, bool upwards) {
    unsigned cause = marked ? BY_MARKER : BY_DATA;
    if (cause > bound->cause || (cause == bound->cause && (at > bound->at) == upwards))
        *bound = (struct bound){cause, at};
}

static void find_bounds(struct datatype *type) {
    struct bound lb = {0}, ub = {0}, true_lb = {0}, true_ub = {0};
    MPI_Aint sweep = (type->repeat - 1) * type->stride;
    for (size_t i = 0; i < type->block_count && type->repeat > 0; i++) {
        const struct block *block = &type->blocks[i];
        const struct datatype *part = block->type;
        if (block->length == 0)
            continue;
        MPI_Aint span = (block->length - 1) * part->extent;
        MPI_Aint low = block->displacement + LESSER(span, 0) + LESSER(sweep, 0);
        MPI_Aint high = block->displacement + GREATER(span, 0) + GREATER(sweep, 0);
        widen(&lb, low + part->lb, part->has_lb_marker, false);
        widen(&ub, high + part->lb + part->extent, part->has_ub_marker, true);
        if (part->size > 0) {
            widen(&true_lb, low + part->true_lb, false, false);
            widen(&true_ub, high + part->true_ub, false, true);
        }
    }
    type->has_lb_marker = lb.cause == BY_MARKER;
    type->has_ub_marker = ub.cause == BY_MARKER;
    type->true_lb = true_lb.at;
    type->true_ub = true_ub.at;
    cmpi_set_bounds(type, lb.at, ub.at - lb.at);
}

static uint8_t merge_families(uint8_t a, uint8_t b) {
    return a == FAMILY_EMPTY || a == b ? b : GREATER(GREATER(a, b), FAMILY_MIXED);
}

// A size too large for memory becomes SIZE_MAX, which cmpi_publish refuses.
static size_t add_product(size_t sum, size_t a, size_t b) {
    size_t product;
    return __builtin_mul_overflow(a, b, &product) || __builtin_add_overflow(sum, product, &sum)
               ? SIZE_MAX
               : sum;
}

static void add_up_blocks(struct datatype *type) {
    MPI_Aint end = 0; // of the data so far
    for (size_t i = 0; i < type->block_count && type->repeat > 0; i++) {
        const struct block *block = &type->blocks[i];
        const struct datatype *part = block->type;
        if (block->length == 0 || part->size == 0)
            continue;
        bool first = type->size == 0;
        MPI_Aint start = block->displacement + part->true_lb;
        type->one_run &=
            (first || start == end) && (block->length == 1 ? part->one_run : part->dense);
        end = start + block->length * part->size;
        type->uniform = first || type->uniform == part->uniform ? part->uniform : NULL;
        type->family = merge_families(type->family, part->family);
        type->alignment = GREATER(type->alignment, part->alignment);
        type->size = add_product(type->size, block->length, part->size);
        type->converts |= part->converts;
        type->memory_size += block->length * part->memory_size;
        type->basic_count += block->length * part->basic_count;
    }
    type->one_run &= type->repeat <= 1 || type->stride == (MPI_Aint)type->size;
    type->size = add_product(0, type->size, type->repeat);
    type->memory_size *= type->repeat;
    type->basic_count *= type->repeat;
}

struct datatype *cmpi_derive(size_t repeat, MPI_Aint stride, size_t count, struct block *blocks) {
    struct datatype *type = cmpi_new(1, sizeof *type);
    *type = (struct datatype){.repeat = repeat,
                              .stride = stride,
                              .block_count = count,
                              .blocks = blocks,
                              .one_run = true,
                              .alignment = 1,
                              .name = "a derived type"};
    cmpi_register(&type->object, MPI_DATATYPE_NULL);
    for (size_t i = 0; i < count; i++)
        cmpi_retain(&blocks[i].type->object);
    add_up_blocks(type);
    find_bounds(type);
    return type;
}

struct datatype *cmpi_derive_one(size_t repeat, MPI_Aint stride, struct block block) {
    struct block *copy = cmpi_new(1, sizeof block);
    *copy = block;
    return cmpi_derive(repeat, stride, 1, copy);
}

void cmpi_set_bounds(struct datatype *type, MPI_Aint lb, MPI_Aint extent) {
    type->lb = lb;
    type->extent = extent;
    type->dense = type->size == 0 || (type->one_run && extent == (MPI_Aint)type->size);
}

const struct datatype *cmpi_known_type(MPI_Datatype handle) {
    return cmpi_is_predefined_type(handle)
               ? cmpi_predefined(handle)
               : (const struct datatype *)cmpi_lookup(handle, MPI_DATATYPE_NULL);
}

// Returns an allocated array with some bytes added at its end.
static void *append(void *array, size_t used, const void *more, size_t size) {
    char *longer = cmpi_resize(array, used + size, 1);
    if (size > 0)
        memcpy(longer + used, more, size);
    return longer;
}

int cmpi_publish(struct datatype *type, int combiner, int count, const MPI_Datatype *parts,
                 MPI_Datatype *result) {
    bool fits = type->size <= LONG_MAX;
    if (!fits || !result)
        cmpi_release_type(type);
    REQUIRE_POINTER(result);
    REQUIRE(fits, MPI_ERR_COUNT, "the datatype is larger than this core's memory can be");
    type->recipe = cmpi_new(1, sizeof *type->recipe);
    type->recipe->combiner = combiner;
    type->recipe->type_count = count;
    type->recipe->types = append(NULL, 0, parts, count * sizeof *parts);
    for (int i = 0; i < count; i++)
        cmpi_retain(&cmpi_known_type(parts[i])->object);
    *result = type->object.handle;
    return MPI_SUCCESS;
}

void cmpi_record_integers(MPI_Datatype handle, int count, const int *values) {
    struct recipe *recipe = cmpi_known_type(handle)->recipe;
    recipe->integers = append(recipe->integers, recipe->integer_count * sizeof *values, values,
                              count * sizeof *values);
    recipe->integer_count += count;
}

void cmpi_record_addresses(MPI_Datatype handle, int count, const MPI_Aint *values) {
    struct recipe *recipe = cmpi_known_type(handle)->recipe;
    recipe->addresses = append(NULL, 0, values, count * sizeof *values);
    recipe->address_count = count;
}

static void free_recipe(struct recipe *recipe) {
    for (int i = 0; i < recipe->type_count; i++)
        cmpi_release_type(cmpi_known_type(recipe->types[i]));
    free(recipe->integers);
    free(recipe->addresses);
    free(recipe->types);
    free(recipe);
}

void cmpi_release_type(const struct datatype *type) {
    if (type->object.references == 1)
        cmpi_delete_attributes(type->object.handle);
    if (!cmpi_release(&type->object))
        return;
    for (size_t i = 0; i < type->block_count; i++)
        cmpi_release_type(type->blocks[i].type);
    if (type->recipe)
        free_recipe(type->recipe);
    free((struct block *)type->blocks);
    free((struct datatype *)type);
}
