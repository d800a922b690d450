#include "family.h"

enum { ROOM = 4096 };

// Its layout is the same on every core.
struct particle {
    char kind;
    float position[2];
    short charge;
};

static void describe(const char *label, MPI_Datatype type) {
    MPI_Aint lb, extent, true_lb, true_extent, addresses[8];
    MPI_Count wide[5];
    MPI_Datatype parts[4];
    int bytes, counts[3], combiner, integers[32];
    MPI_Type_size(type, &bytes);
    MPI_Type_get_extent(type, &lb, &extent);
    MPI_Type_get_true_extent(type, &true_lb, &true_extent);
    MPI_Type_size_x(type, &wide[0]);
    MPI_Type_get_extent_x(type, &wide[1], &wide[2]);
    MPI_Type_get_true_extent_x(type, &wide[3], &wide[4]);
    MPI_Type_get_envelope(type, &counts[0], &counts[1], &counts[2], &combiner);
    say("%s: %d %ld %ld %ld %ld, %lld, combiner %d", label, bytes, (long)lb, (long)extent,
        (long)true_lb, (long)true_extent,
        (long long)(wide[0] + wide[1] + wide[2] + wide[3] + wide[4]), combiner);
    if (combiner == MPI_COMBINER_NAMED)
        return;
    MPI_Type_get_contents(type, 32, 8, 4, integers, addresses, parts);
    for (int i = 0; i < counts[1]; i++)
        integers[counts[0]++] = addresses[i];
    say_ints("contents", integers, counts[0]);
    for (int i = 0; i < counts[2]; i++) {
        MPI_Type_get_envelope(parts[i], &bytes, &bytes, &bytes, &combiner);
        if (combiner != MPI_COMBINER_NAMED)
            MPI_Type_free(&parts[i]);
    }
}

// Sends two of a type, from and to the middle of a buffer, as it is and packed.
static void try_type(const char *label, MPI_Datatype type, MPI_Datatype old) {
    static unsigned char out[ROOM], in[ROOM], packed[ROOM];
    MPI_Status status;
    int position = 0, bound, elements;
    MPI_Type_commit(&type);
    if (rank == 0)
        describe(label, type);
    for (int i = 0; i < ROOM; i++) // in words that read the same in either byte order
        out[i] = i / 4 * 7 + i / 1024 + rank, in[i] = 0;
    MPI_Sendrecv(out + ROOM / 2, 2, type, next, 0, in + ROOM / 2, 2, type, previous, 0, WORLD,
                 &status);
    MPI_Get_elements(&status, old, &elements);
    unsigned direct = checksum(in, ROOM);
    MPI_Pack_size(2, type, WORLD, &bound);
    MPI_Pack(out + ROOM / 2, 2, type, packed, ROOM, &position, WORLD);
    MPI_Sendrecv_replace(packed, position, MPI_PACKED, previous, 0, next, 0, WORLD, &status);
    int total = position;
    position = 0;
    MPI_Unpack(packed, total, &position, in + ROOM / 2, 2, type, WORLD);
    say("%s: %d elements, %08x, packed %d %d, %08x", label, elements, direct, position,
        bound >= total, checksum(in, ROOM));
    MPI_Type_free(&type);
}

static MPI_Datatype particle_type(void) {
    struct particle sample;
    MPI_Aint base, places[3];
    MPI_Datatype type;
    MPI_Get_address(&sample, &base);
    MPI_Get_address(&sample.kind, &places[0]);
    MPI_Get_address(&sample.position, &places[1]);
    places[2] = MPI_Aint_add(base, offsetof(struct particle, charge));
    for (int i = 0; i < 3; i++)
        places[i] = MPI_Aint_diff(places[i], base);
    MPI_Type_create_struct(3, (int[]){1, 2, 1}, places,
                           (MPI_Datatype[]){MPI_CHAR, MPI_FLOAT, MPI_SHORT}, &type);
    return type;
}

static void constructors(MPI_Datatype old) {
    MPI_Datatype type;
#define TRY(call, ...) (call(__VA_ARGS__, &type), try_type(#call, type, old))
    TRY(MPI_Type_dup, old);
    TRY(MPI_Type_contiguous, 3, old);
    TRY(MPI_Type_vector, 3, 2, 4, old);
    TRY(MPI_Type_vector, 2, 1, -3, old);
    TRY(MPI_Type_create_hvector, 3, 1, 80, old);
    TRY(MPI_Type_indexed, 3, (int[]){2, 0, 1}, (int[]){4, 9, -1}, old);
    TRY(MPI_Type_create_hindexed, 2, (int[]){1, 2}, (MPI_Aint[]){128, 8}, old);
    TRY(MPI_Type_create_indexed_block, 3, 2, (int[]){5, 0, 2}, old);
    TRY(MPI_Type_create_hindexed_block, 2, 1, (MPI_Aint[]){64, -64}, old);
    TRY(MPI_Type_create_resized, old, -8, 96);
    TRY(MPI_Type_create_subarray, 2, (int[]){4, 5}, (int[]){2, 3}, (int[]){1, 2}, MPI_ORDER_C, old);
    TRY(MPI_Type_create_subarray, 3, (int[]){3, 2, 4}, (int[]){2, 2, 1}, (int[]){1, 0, 2},
        MPI_ORDER_FORTRAN, old);
    for (int order = MPI_ORDER_C; order <= MPI_ORDER_FORTRAN; order++)
        TRY(MPI_Type_create_darray, 4, 1, 2, (int[]){3, 7},
            (int[]){MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC},
            (int[]){MPI_DISTRIBUTE_DFLT_DARG, 2}, (int[]){2, 2}, order, old);
}

// A message may end in the middle of the receiver's type.
static void partial(MPI_Datatype particle) {
    struct particle out[2] = {{'a', {rank, 2}, 3}, {'b', {4, 5}, 6}}, in[2] = {0};
    MPI_Datatype start;
    MPI_Status status;
    MPI_Aint places[2];
    MPI_Count elements;
    MPI_Get_address(&out[0], &places[0]);
    MPI_Get_address(&out[1].kind, &places[1]);
    MPI_Type_create_struct(2, (int[]){1, 1}, places, (MPI_Datatype[]){particle, MPI_CHAR}, &start);
    MPI_Type_commit(&start);
    MPI_Sendrecv(MPI_BOTTOM, 1, start, next, 0, in, 2, particle, previous, 0, WORLD, &status);
    MPI_Get_elements_x(&status, particle, &elements);
    say_status("partial", &status, particle);
    say("%d elements: %c %g %d %c %g", (int)elements, in[0].kind, in[0].position[0], in[0].charge,
        in[1].kind, in[1].position[0]);
    MPI_Type_free(&start);
}

void datatypes(void) {
    static const MPI_Datatype named[] = {MPI_CHAR,
                                         MPI_WCHAR,
                                         MPI_C_BOOL,
                                         MPI_UINT16_T,
                                         MPI_UNSIGNED_LONG_LONG,
                                         MPI_C_DOUBLE_COMPLEX,
                                         MPI_FLOAT_INT,
                                         MPI_SHORT_INT,
                                         MPI_2INT};
    MPI_Datatype particle = particle_type(), matched;
    char name[MPI_MAX_OBJECT_NAME];
    int length;
    for (int i = 0; i < LENGTH(named) && rank == 0; i++) {
        MPI_Type_get_name(named[i], name, &length);
        describe(name, named[i]);
    }
    MPI_Type_set_name(particle, "particle");
    MPI_Type_get_name(particle, name, &length);
    MPI_Type_match_size(MPI_TYPECLASS_REAL, 8, &matched);
    MPI_Type_size(matched, &length);
    say("%s %d", name, length);
    constructors(MPI_INT);
    MPI_Type_commit(&particle);
    constructors(particle);
    partial(particle);
    MPI_Aint lb, ub, extent;
    MPI_Datatype marked;
    MPI_Type_struct(3, (int[]){1, 2, 1}, (MPI_Aint[]){-4, 0, 20},
                    (MPI_Datatype[]){MPI_LB, MPI_INT, MPI_UB}, &marked);
    MPI_Type_lb(marked, &lb);
    MPI_Type_ub(marked, &ub);
    MPI_Type_extent(marked, &extent);
    say("markers %ld %ld %ld", (long)lb, (long)ub, (long)extent);
    MPI_Type_free(&marked);
    try_type("struct", particle, particle);
}
