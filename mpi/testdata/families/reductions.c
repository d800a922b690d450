#include "family.h"

#include <complex.h>
#include <stdint.h>

// Makes every kind of reduction of a count of a type that is some integers wide.
static void each_call(enum form form, MPI_Op op, MPI_Datatype type, int width, int count) {
    int share = count / size + 1, room = share * size * width, counts[size];
    int *out = ints(room, rank), *in;
    for (int peer = 0; peer < size; peer++)
        counts[peer] = peer % 3 == 1 ? 0 : share;
#define REDUCTION(shown, Blocking, Nonblocking, source, ...)                                       \
    in = ints(room, rank + 20);                                                                    \
    COLLECTIVE(Blocking, Nonblocking, source, in, __VA_ARGS__, WORLD);                             \
    say_ints(#Blocking, in, (shown)*width);                                                        \
    free(in)
    for (int in_place = 0; in_place < 2; in_place++) {
        const void *source = in_place ? MPI_IN_PLACE : out;
        // MPICH 4.0 crashes on a long reduction in place at any other root.
        int root = in_place && count > 100 ? 0 : count % size;
        REDUCTION(count, MPI_Reduce, MPI_Ireduce, rank == root ? source : out, count, type, op,
                  root);
        REDUCTION(count, MPI_Allreduce, MPI_Iallreduce, source, count, type, op);
        REDUCTION(count, MPI_Scan, MPI_Iscan, source, count, type, op);
        REDUCTION(rank ? count : 0, MPI_Exscan, MPI_Iexscan, source, count, type, op);
        REDUCTION(share, MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, source, share, type,
                  op);
        REDUCTION(counts[rank], MPI_Reduce_scatter, MPI_Ireduce_scatter, source, counts, type, op);
    }
    in = ints(room, 3);
    MPI_Reduce_local(out, in, count, type, op);
    say_ints("local", in, room);
    free(in);
    free(out);
}

static void predefined(void) {
    static const MPI_Op ops[] = {MPI_MAX, MPI_MIN,  MPI_SUM,  MPI_PROD, MPI_LAND,
                                 MPI_LOR, MPI_LXOR, MPI_BAND, MPI_BOR,  MPI_BXOR};
#define EACH_OP(T, type, first, last, value)                                                       \
    for (int i = first; i <= last; i++) {                                                          \
        T mine[2] = {value, rank % 2}, all[2] = {0};                                               \
        MPI_Reduce(mine, all, 2, type, ops[i], 0, WORLD);                                          \
        if (rank == 0 && (size > 1 || i < 4))                                                      \
            say("%s %d: %.17g %.17g %g", #type, i, (double)all[0], (double)all[1], cimag(all[0])); \
    }
    EACH_OP(signed char, MPI_SIGNED_CHAR, 0, 9, rank * 29 - 100)
    EACH_OP(uint16_t, MPI_UINT16_T, 0, 9, rank * 2001 + 1) // MPICH 4.0 orders these as if signed
    EACH_OP(unsigned, MPI_UNSIGNED, 0, 9, 0xfffffff1u * (rank + 1))
    EACH_OP(long, MPI_LONG, 0, 2, rank - 3)
    EACH_OP(long long, MPI_LONG_LONG, 0, 9, (rank - 5) * 12345678901LL)
    EACH_OP(float, MPI_FLOAT, 0, 3, rank % 3 - 1.5f)
    EACH_OP(long double, MPI_LONG_DOUBLE, 0, 3, rank % 4 + 0.5L)
    EACH_OP(double complex, MPI_C_DOUBLE_COMPLEX, 2, 3, rank % 2 + 1 + I)
#define LOCATED(T, type)                                                                           \
    for (int i = 0; i < 2; i++) {                                                                  \
        struct {                                                                                   \
            T value;                                                                               \
            int index;                                                                             \
        } pairs[2] = {{rank % 3, rank}, {-(rank * 5 % 4), size - rank}};                           \
        MPI_Allreduce(MPI_IN_PLACE, pairs, 2, type, i ? MPI_MAXLOC : MPI_MINLOC, WORLD);           \
        say("%s %d %d %d %d", #type, (int)pairs[0].value, pairs[0].index, (int)pairs[1].value,     \
            pairs[1].index);                                                                       \
    }
    LOCATED(float, MPI_FLOAT_INT)
    LOCATED(double, MPI_DOUBLE_INT)
    LOCATED(long, MPI_LONG_INT)
    LOCATED(int, MPI_2INT)
    LOCATED(short, MPI_SHORT_INT)
    LOCATED(long double, MPI_LONG_DOUBLE_INT)
}

void reductions(void) {
    MPI_Datatype pair, gapped;
    MPI_Op op;
    int commutes;
    predefined();
    MPI_Type_contiguous(2, MPI_UNSIGNED, &pair);
    MPI_Type_vector(2, 1, 2, MPI_UNSIGNED, &gapped);
    MPI_Type_commit(&pair);
    MPI_Type_commit(&gapped);
    MPI_Op_create(compose, 0, &op);
    MPI_Op_commutative(op, &commutes);
    say("commutes %d", commutes);
    each_call(BLOCKING, MPI_SUM, MPI_INT, 1, 1);
    each_call(NONBLOCKING, MPI_BXOR, MPI_INT, 1, 0);
    each_call(BLOCKING, MPI_SUM, MPI_INT, 1, 2999);
    each_call(NONBLOCKING, MPI_MAX, MPI_INT, 1, 700);
    each_call(BLOCKING, op, gapped, 3, 5);
    each_call(NONBLOCKING, op, pair, 2, 601);
    each_call(PERSISTENT, op, pair, 2, 7);
    MPI_Op_free(&op);
    MPI_Type_free(&pair);
    MPI_Type_free(&gapped);
}
