// A random program of datatypes, messages and collectives. Every rank draws the same
// numbers, so all know the whole plan.
#include "family.h"

enum { STEPS = 30, MAX_MESSAGES = 24 };

static unsigned long long state;

static int draw(int choices) {
    state = state * 6364136223846793005ull + 1442695040888963407ull;
    return (state >> 33) % choices;
}

// Returns a type of unsigned integers that do not overlap, and lie within its extent from 0.
static MPI_Datatype draw_type(int depth) {
    MPI_Datatype part = MPI_UNSIGNED, type, bounded;
    MPI_Aint lb, width;
    if (depth > 0)
        part = draw_type(depth - 1);
    MPI_Type_get_extent(part, &lb, &width);
    int count = 1 + draw(3), length = 1 + draw(2), stride = length + draw(2), span = count * stride;
    int lengths[3], places[3], start = draw(stride - length + 1);
    MPI_Aint offsets[3];
    for (int i = 0, turn = draw(3); i < count; i++) {
        lengths[i] = i == 0 ? length : draw(length + 1);
        places[i] = (i + turn) % count * stride;
        offsets[i] = places[i] * width;
    }
    switch (draw(6)) {
    case 0:
        MPI_Type_contiguous(span, part, &type);
        break;
    case 1:
        MPI_Type_vector(count, length, stride, part, &type);
        break;
    case 2:
        MPI_Type_indexed(count, lengths, places, part, &type);
        break;
    case 3:
        MPI_Type_create_hindexed_block(count, length, offsets, part, &type);
        break;
    case 4:
        MPI_Type_create_struct(count, lengths, offsets, (MPI_Datatype[]){part, MPI_UNSIGNED, part},
                               &type);
        break;
    default:
        MPI_Type_create_subarray(2, (int[]){count, stride}, (int[]){count, length},
                                 (int[]){0, start}, MPI_ORDER_C, part, &type);
    }
    MPI_Type_create_resized(type, 0, (span + draw(2)) * width, &bounded);
    MPI_Type_commit(&bounded);
    MPI_Type_free(&type);
    if (depth > 0)
        MPI_Type_free(&part);
    return bounded;
}

// Some number of a type; it holds `plain` integers, and spans `room`.
struct shape {
    MPI_Datatype type;
    int count, plain, room;
};

static struct shape draw_shape(void) {
    struct shape shape = {.type = draw_type(draw(3))};
    MPI_Aint lb, extent;
    int bytes, scale = draw(8) ? 4 : 60;
    MPI_Type_size(shape.type, &bytes);
    MPI_Type_get_extent(shape.type, &lb, &extent);
    shape.count = draw(scale);
    shape.plain = shape.count * bytes / sizeof(int);
    shape.room = shape.count * extent / sizeof(int);
    return shape;
}

// Wildcards only ever have one message that they can match first.
static void random_messages(MPI_Comm comm, int own, int ranks) {
    struct shape shape = draw_shape();
    MPI_Request requests[2 * MAX_MESSAGES];
    MPI_Status statuses[2 * MAX_MESSAGES];
    int *buffers[2 * MAX_MESSAGES], pending = 0, receives[2 * MAX_MESSAGES] = {0};
    for (int tag = 0, count = 1 + draw(MAX_MESSAGES); tag < count; tag++) {
        int from = draw(ranks), to = draw(ranks), typed = draw(3), style = draw(3), mode = draw(2);
        if (own == from) {
            buffers[pending] = ints(shape.room, rank + tag);
            (mode ? MPI_Issend : MPI_Isend)(
                buffers[pending], typed != 0 ? shape.count : shape.plain,
                typed != 0 ? shape.type : MPI_UNSIGNED, to, tag, comm, &requests[pending]);
            pending++;
        }
        if (own == to) {
            buffers[pending] = ints(shape.room, 0);
            MPI_Irecv(buffers[pending], typed != 1 ? shape.count : shape.plain,
                      typed != 1 ? shape.type : MPI_UNSIGNED, style == 0 ? MPI_ANY_SOURCE : from,
                      style == 1 ? MPI_ANY_TAG : tag, comm, &requests[pending]);
            receives[pending++] = 1;
        }
    }
    MPI_Type_free(&shape.type);
    MPI_Waitall(pending, requests, statuses);
    for (int i = 0; i < pending; free(buffers[i++])) {
        if (receives[i]) {
            say_status("message", &statuses[i], MPI_UNSIGNED);
            say_ints("data", buffers[i], shape.room);
        }
    }
    MPI_Barrier(comm);
}

static void random_collective(MPI_Comm comm, int ranks, MPI_Op ordered, MPI_Datatype pair) {
    struct shape s = draw_shape();
    int root = draw(ranks);
    enum form form = draw(2) ? NONBLOCKING : BLOCKING;
    int commutes = draw(2), kind = draw(9);
    int *out = ints(s.room * ranks, rank), *in = ints(s.room * ranks, rank + 9);
    int count = commutes ? s.plain : s.plain / 2;
    MPI_Op op = commutes ? MPI_SUM : ordered;
    MPI_Datatype element = commutes ? MPI_UNSIGNED : pair;
    if (kind == 0)
        COLLECTIVE(MPI_Bcast, MPI_Ibcast, in, s.count, s.type, root, comm);
    else if (kind == 1)
        COLLECTIVE(MPI_Gather, MPI_Igather, out, s.plain, MPI_UNSIGNED, in, s.count, s.type, root,
                   comm);
    else if (kind == 2)
        COLLECTIVE(MPI_Scatter, MPI_Iscatter, out, s.count, s.type, in, s.plain, MPI_UNSIGNED, root,
                   comm);
    else if (kind == 3)
        COLLECTIVE(MPI_Allgather, MPI_Iallgather, out, s.count, s.type, in, s.count, s.type, comm);
    else if (kind == 4)
        COLLECTIVE(MPI_Alltoall, MPI_Ialltoall, out, s.plain, MPI_UNSIGNED, in, s.count, s.type,
                   comm);
    else if (kind == 5)
        COLLECTIVE(MPI_Reduce, MPI_Ireduce, out, in, count, element, op, root, comm);
    else if (kind == 6)
        COLLECTIVE(MPI_Allreduce, MPI_Iallreduce, out, in, count, element, op, comm);
    else if (kind == 7)
        COLLECTIVE(MPI_Scan, MPI_Iscan, out, in, count, element, op, comm);
    else
        COLLECTIVE(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, out, in, count, element, op,
                   comm);
    say("collective %d", kind);
    say_ints("data", in, s.room * ranks);
    MPI_Type_free(&s.type);
    free(out);
    free(in);
}

void random_program(unsigned seed) {
    MPI_Comm comm;
    MPI_Datatype pair;
    MPI_Op ordered;
    MPI_Op_create(compose, 0, &ordered);
    MPI_Type_contiguous(2, MPI_UNSIGNED, &pair);
    MPI_Type_commit(&pair);
    state = seed;
    int colors = 1 + draw(2), twist = draw(11), own, ranks;
    MPI_Comm_split(WORLD, rank % colors, rank * twist % 7, &comm);
    MPI_Comm_rank(comm, &own);
    MPI_Comm_size(comm, &ranks);
    for (int step = 0; step < STEPS; step++) {
        if (draw(3) == 0)
            random_messages(comm, own, ranks);
        else
            random_collective(comm, ranks, ordered, pair);
    }
    MPI_Comm_free(&comm);
    MPI_Type_free(&pair);
    MPI_Op_free(&ordered);
}
