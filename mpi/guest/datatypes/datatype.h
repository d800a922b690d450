// Datatypes, and typed data in the user's memory. On the wire, data is packed.
#pragma once

#include "../environment/process.h"

// What a predefined type holds, for reductions: one of MPIP's elements, or one of these.
enum {
    ELEMENT_LONG_DOUBLE = MPIP_ELEMENT_COUNT,
    ELEMENT_FLOAT_COMPLEX,
    ELEMENT_DOUBLE_COMPLEX,
    ELEMENT_LONG_DOUBLE_COMPLEX,
    ELEMENT_FLOAT_INT,
    ELEMENT_DOUBLE_INT,
    ELEMENT_INT64_INT,
    ELEMENT_INT_INT,
    ELEMENT_SHORT_INT,
    ELEMENT_LONG_DOUBLE_INT,
    ELEMENT_FLOAT_FLOAT,
    ELEMENT_DOUBLE_DOUBLE,
    ELEMENT_KINDS,
};

// The basic types of one family differ only in name or sign. A family of integers is
// numbered by their size.
enum {
    FAMILY_EMPTY = 0,
    FAMILY_FLOAT = 32, // plus the size
    FAMILY_MIXED = 64,
    FAMILY_RAW, // has bytes without a type
};

// The classes of operations that a predefined type allows.
enum { ORDERED = 1, ARITHMETIC = 2, LOGICAL = 4, BITWISE = 8, LOCATED = 16 };

struct block {
    MPI_Aint displacement;
    size_t length;
    const struct datatype *type;
};

// A type is basic, or a list of blocks that is repeated at a stride.
struct datatype {
    struct object object;
    size_t size; // when packed, and so the same on every core of a chip
    MPI_Aint true_lb;
    uint32_t signature; // see signature.c
    bool dense;         // any number of it is one run of bytes, from true_lb
    bool committed;
    bool one_run;  // one of it is
    bool converts; // the wire stores it otherwise than this core; then it is neither of those
    bool has_lb_marker, has_ub_marker;
    uint8_t family, alignment, element, operations;
    size_t memory_size;
    size_t basic_count;
    MPI_Aint lb, extent, true_ub;
    const struct datatype *uniform; // the one predefined type that it is made of, or NULL
    const char *name;

    size_t repeat, block_count;
    MPI_Aint stride;
    const struct block *blocks;
    struct recipe *recipe;
};

// The predefined types on a chip of cores like this one, as far as the program has linked them.
extern const struct datatype cmpi_own_types[];
extern const unsigned cmpi_own_type_count;

#ifdef __linux__
#define PREDEFINED_TYPES (unsigned)(MPI_UB - MPI_DATATYPE_NULL)
#else
#define PREDEFINED_TYPES cmpi.type_count
#endif

static inline bool cmpi_is_predefined_type(MPI_Datatype handle) {
    return (unsigned)handle - MPI_BYTE < PREDEFINED_TYPES;
}

static inline const struct datatype *cmpi_predefined(MPI_Datatype handle) {
    return &cmpi.types[handle - MPI_BYTE];
}

static inline int cmpi_find_type(const struct datatype **type, MPI_Datatype handle) {
    if (UNLIKELY(!cmpi_is_predefined_type(handle)))
        FIND(*type, handle, MPI_DATATYPE_NULL);
    else
        *type = cmpi_predefined(handle);
    return MPI_SUCCESS;
}

void cmpi_release_type(const struct datatype *type);

// Some number of a type at an address. That may be MPI_BOTTOM, so it is kept as an integer.
struct data {
    uintptr_t base;
    const struct datatype *type;
    size_t count, size;
};

static inline struct data cmpi_data(const void *buffer, size_t count, const struct datatype *type) {
    return (struct data){(uintptr_t)buffer, type, count, count * type->size};
}

static inline struct data cmpi_bytes(const void *buffer, size_t size) {
    return (struct data){(uintptr_t)buffer, cmpi_predefined(MPI_BYTE), size, size};
}

static inline struct data cmpi_ints(const void *buffer, size_t count) {
    return cmpi_data(buffer, count, cmpi_predefined(MPI_INT));
}

// Checks a count and a datatype.
static inline int cmpi_check_shape(struct data *data, int count, MPI_Datatype handle) {
    REQUIRE_COUNT(count);
    TRY(cmpi_find_type(&data->type, handle));
    REQUIRE(data->type->committed, MPI_ERR_TYPE, "the datatype needs MPI_Type_commit first");
    data->count = count;
    uint32_t size; // as in a descriptor
    REQUIRE(!__builtin_mul_overflow(data->count, data->type->size, &size), MPI_ERR_COUNT,
            "%d elements are more than memory can hold", count);
    data->size = size;
    return MPI_SUCCESS;
}

// Checks a buffer, its count and its datatype.
static inline int cmpi_check_data(struct data *data, const void *buffer, int count,
                                  MPI_Datatype handle) {
    TRY(cmpi_check_shape(data, count, handle));
    data->base = (uintptr_t)buffer;
    if (UNLIKELY(buffer == NULL || buffer == MPI_IN_PLACE))
        REQUIRE(data->size == 0 || (!buffer && data->type->true_lb != 0), MPI_ERR_BUFFER,
                "a buffer is %s", buffer ? "MPI_IN_PLACE where that is not allowed" : "NULL");
    return MPI_SUCCESS;
}

static inline bool cmpi_is_contiguous(const struct data *data) {
    return data->type->dense || data->count == 0 || (data->count == 1 && data->type->one_run);
}

// The first byte of contiguous data.
static inline char *cmpi_start(const struct data *data) {
    return (char *)(data->base + data->type->true_lb);
}

// Tells whether two buffers surely start with the same byte. Other types at one address may
// interleave.
static inline bool cmpi_are_aliased(const struct data *a, const struct data *b) {
    return cmpi_start(a) == cmpi_start(b) && a->size > 0 && b->size > 0 &&
           (a->type == b->type || (a->type->dense && b->type->dense));
}

// A visitor of evenly spaced runs of bytes, in the order of packing, until it has had enough.
struct cursor {
    void (*visit)(struct cursor *cursor, uintptr_t address, size_t size, size_t count,
                  MPI_Aint stride);
    char *packed;
    size_t left;
};

void cmpi_walk(struct cursor *cursor, const struct data *data);
void cmpi_pack(char *packed, const struct data *data);
// Raises an error if a value does not fit this core's type.
int cmpi_unpack(const struct data *data, const char *packed, size_t size);

typedef uint32_t __attribute__((may_alias)) any_32_bits;
typedef uint64_t __attribute__((may_alias, aligned(sizeof(long)))) any_64_bits;

// Copies some runs of one size, which lie at a stride on each side.
void cmpi_copy_runs(char *to, MPI_Aint to_stride, const char *from, MPI_Aint from_stride,
                    size_t size, size_t count);

#define BASIC_SIGNATURE(handle) ((handle) > MPI_PACKED ? (handle)-MPI_DATATYPE_NULL : 0)

uint32_t cmpi_sign(const struct datatype *type);
// Returns the type that a signature names, or NULL if it is of a mixture.
const struct datatype *cmpi_signed_type(uint32_t signature);
// Tells whether some bytes sent with a signature are of the families that a type expects.
bool cmpi_signature_fits(uint32_t signature, const struct datatype *type, size_t size);
// A signature that is equal for any two types that may describe the same data; 0 if unknown.
uint32_t cmpi_loose_signature(const struct datatype *type);
