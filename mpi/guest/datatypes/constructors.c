#include "../environment/attribute.h"
#include "derive.h"

static int make_vector(int combiner, int count, int length, MPI_Aint stride, bool in_bytes,
                       MPI_Datatype old, MPI_Datatype *result) {
    const struct datatype *part;
    TRY(cmpi_find_type(&part, old));
    REQUIRE_COUNT(count);
    REQUIRE_COUNT(length);
    MPI_Aint sweep;
    TRY(cmpi_check_span(&sweep, part->extent, length));
    if (!in_bytes && count > 1)
        TRY(cmpi_check_span(&stride, part->extent, stride));
    TRY(cmpi_check_span(&sweep, stride, GREATER(count - 1, 0)));
    struct datatype *type = cmpi_derive_one(count, stride, (struct block){0, length, part});
    return cmpi_publish(type, combiner, 1, &old, result);
}

int MPI_Type_contiguous(int count, MPI_Datatype old, MPI_Datatype *result) {
    ENTER();
    TRY(make_vector(MPI_COMBINER_CONTIGUOUS, 1, count, 0, true, old, result));
    cmpi_record_integers(*result, 1, &count);
    return MPI_SUCCESS;
}

int MPI_Type_vector(int count, int length, int stride, MPI_Datatype old, MPI_Datatype *result) {
    ENTER();
    TRY(make_vector(MPI_COMBINER_VECTOR, count, length, stride, false, old, result));
    cmpi_record_integers(*result, 3, (int[]){count, length, stride});
    return MPI_SUCCESS;
}

int MPI_Type_create_hvector(int count, int length, MPI_Aint stride, MPI_Datatype old,
                            MPI_Datatype *result) {
    ENTER();
    TRY(make_vector(MPI_COMBINER_HVECTOR, count, length, stride, true, old, result));
    cmpi_record_integers(*result, 2, (int[]){count, length});
    cmpi_record_addresses(*result, 1, &stride);
    return MPI_SUCCESS;
}

int MPI_Type_create_resized(MPI_Datatype old, MPI_Aint lb, MPI_Aint extent, MPI_Datatype *result) {
    ENTER();
    TRY(make_vector(MPI_COMBINER_RESIZED, 1, 1, 0, true, old, result));
    cmpi_set_bounds((struct datatype *)cmpi_known_type(*result), lb, extent);
    cmpi_record_addresses(*result, 2, (MPI_Aint[]){lb, extent});
    return MPI_SUCCESS;
}

int MPI_Type_dup(MPI_Datatype old, MPI_Datatype *result) {
    ENTER();
    TRY(make_vector(MPI_COMBINER_DUP, 1, 1, 0, true, old, result));
    struct datatype *type = (struct datatype *)cmpi_known_type(*result);
    type->committed = cmpi_known_type(old)->committed;
    type->signature = cmpi_sign(type);
    int code = cmpi_copy_attributes(old, *result);
    if (code != MPI_SUCCESS) {
        cmpi_release_type(type);
        *result = MPI_DATATYPE_NULL;
    }
    return code;
}

// The arguments of the constructors that list their blocks. One length or one type may
// stand for all, and displacements are in elements or in bytes.
struct listing {
    int combiner, count;
    const int *lengths;
    int length_count;
    const MPI_Datatype *types;
    int type_count;
    const int *indices;
    const MPI_Aint *offsets;
};

static int check_listing(const struct listing *list) {
    const struct datatype *part;
    REQUIRE_COUNT(list->count);
    REQUIRE(list->count == 0 || (list->lengths && list->types && (list->indices || list->offsets)),
            MPI_ERR_ARG, "an array is NULL");
    for (int i = 0; i < list->length_count; i++)
        REQUIRE(list->lengths[i] >= 0, MPI_ERR_ARG, "a block's length is negative: %d",
                list->lengths[i]);
    for (int i = 0; i < list->type_count; i++)
        TRY(cmpi_find_type(&part, list->types[i]));
    for (int i = 0; i < list->count; i++) {
        MPI_Aint span, extent = cmpi_known_type(list->types[i % list->type_count])->extent;
        TRY(cmpi_check_span(&span, extent, list->lengths[i % list->length_count]));
        TRY(cmpi_check_span(&span, extent, list->indices ? list->indices[i] : 0));
    }
    return MPI_SUCCESS;
}

// Rounds a struct's extent up as C rounds its size.
static void pad(struct datatype *type) {
    MPI_Aint excess = type->extent % type->alignment;
    if (excess > 0 && !type->has_ub_marker && !type->has_lb_marker)
        cmpi_set_bounds(type, type->lb, type->extent + type->alignment - excess);
}

static int make_listed(const struct listing *list, MPI_Datatype *result) {
    TRY(check_listing(list));
    struct block *blocks = cmpi_new(list->count, sizeof *blocks);
    for (int i = 0; i < list->count; i++) {
        const struct datatype *part = cmpi_known_type(list->types[i % list->type_count]);
        blocks[i] =
            (struct block){list->indices ? list->indices[i] * part->extent : list->offsets[i],
                           list->lengths[i % list->length_count], part};
    }
    struct datatype *type = cmpi_derive(1, 0, list->count, blocks);
    if (list->combiner == MPI_COMBINER_STRUCT)
        pad(type);
    TRY(cmpi_publish(type, list->combiner, list->type_count, list->types, result));
    cmpi_record_integers(*result, 1, &list->count);
    cmpi_record_integers(*result, list->length_count, list->lengths);
    if (list->indices)
        cmpi_record_integers(*result, list->count, list->indices);
    else
        cmpi_record_addresses(*result, list->count, list->offsets);
    return MPI_SUCCESS;
}

int MPI_Type_indexed(int count, const int *lengths, const int *indices, MPI_Datatype old,
                     MPI_Datatype *result) {
    ENTER();
    return make_listed(
        &(struct listing){MPI_COMBINER_INDEXED, count, lengths, count, &old, 1, indices, NULL},
        result);
}

int MPI_Type_create_hindexed(int count, const int *lengths, const MPI_Aint *offsets,
                             MPI_Datatype old, MPI_Datatype *result) {
    ENTER();
    return make_listed(
        &(struct listing){MPI_COMBINER_HINDEXED, count, lengths, count, &old, 1, NULL, offsets},
        result);
}

int MPI_Type_create_indexed_block(int count, int length, const int *indices, MPI_Datatype old,
                                  MPI_Datatype *result) {
    ENTER();
    return make_listed(
        &(struct listing){MPI_COMBINER_INDEXED_BLOCK, count, &length, 1, &old, 1, indices, NULL},
        result);
}

int MPI_Type_create_hindexed_block(int count, int length, const MPI_Aint *offsets, MPI_Datatype old,
                                   MPI_Datatype *result) {
    ENTER();
    return make_listed(
        &(struct listing){MPI_COMBINER_HINDEXED_BLOCK, count, &length, 1, &old, 1, NULL, offsets},
        result);
}

int MPI_Type_create_struct(int count, const int *lengths, const MPI_Aint *offsets,
                           const MPI_Datatype *types, MPI_Datatype *result) {
    ENTER();
    return make_listed(
        &(struct listing){MPI_COMBINER_STRUCT, count, lengths, count, types, count, NULL, offsets},
        result);
}

int MPI_Type_commit(MPI_Datatype *handle) {
    ENTER();
    const struct datatype *type;
    REQUIRE_POINTER(handle);
    TRY(cmpi_find_type(&type, *handle));
    if (!type->committed) {
        ((struct datatype *)type)->signature = cmpi_sign(type);
        ((struct datatype *)type)->committed = true;
    }
    return MPI_SUCCESS;
}

int MPI_Type_free(MPI_Datatype *handle) {
    ENTER();
    const struct datatype *type;
    REQUIRE_POINTER(handle);
    FIND(type, *handle, MPI_DATATYPE_NULL);
    REQUIRE(!cmpi_is_fortran_kind(type), MPI_ERR_TYPE, "the datatype counts as a predefined one");
    if (type->object.references == 1)
        TRY(cmpi_delete_attributes(*handle));
    cmpi_release_type(type);
    *handle = MPI_DATATYPE_NULL;
    return MPI_SUCCESS;
}
