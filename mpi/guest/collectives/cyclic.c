// Phases that pass pieces around a circle of members, of any number. Those that reduce
// need an operation that commutes.
#include "phases.h"

void cmpi_measure_pieces(struct collective *c, int pieces, const int *counts,
                         const struct datatype *type) {
    c->offsets = cmpi_scratch(c, (pieces + 1) * sizeof *c->offsets);
    c->offsets[0] = 0;
    for (int i = 0; i < pieces; i++)
        c->offsets[i + 1] = c->offsets[i] + counts[i] * type->size;
    c->total = c->offsets[pieces];
}

// Consecutive pieces, in two spans where they wrap around.
struct arc {
    struct span spans[2];
};

static int around(const struct collective *c, int distance) {
    return cmpi_wrap(c->me + distance, c->members);
}

// The pieces from one at a distance from this member's own.
static struct arc arc_at(const struct collective *c, int distance, int count) {
    int from = around(c, distance), end = LESSER(from + count, c->members);
    return (struct arc){{cmpi_pieces(c, from, end), cmpi_pieces(c, 0, from + count - end)}};
}

// Sends an arc of the work to the member at a distance, and receives from the opposite one.
static void pass(struct collective *c, int distance, struct arc out, char *buffer, struct arc in) {
    for (int i = 0; i < 2; i++) {
        if (in.spans[i].size > 0)
            cmpi_receive(c, around(c, -distance), buffer + in.spans[i].start, in.spans[i].size);
        if (out.spans[i].size > 0)
            cmpi_send(c, around(c, distance), c->work + out.spans[i].start, out.spans[i].size);
    }
}

static void absorb(struct collective *c, struct arc arc) {
    for (const struct span *span = arc.spans; span < arc.spans + 2; span++)
        cmpi_combine(c->operation, c->input.type, c->spare + span->start, c->work + span->start,
                     span->size);
}

// How many pieces travel when the distance doubles or halves.
static int load_of(const struct collective *c) {
    return LESSER(c->step, c->members - c->step);
}

bool cmpi_allgather_bruck(struct collective *c) {
    BEGIN(c);
    for (c->step = 1; c->step < c->members; c->step *= 2) {
        pass(c, -c->step, arc_at(c, 0, load_of(c)), c->work, arc_at(c, c->step, load_of(c)));
        AWAIT(c);
    }
    END(c);
}

// Bruck's allgather, run backwards.
bool cmpi_reduce_scatter_halving(struct collective *c) {
    BEGIN(c);
    for (c->step = 1; c->step < c->members;)
        c->step *= 2;
    while ((c->step /= 2) > 0) {
        pass(c, c->step, arc_at(c, c->step, load_of(c)), c->spare, arc_at(c, 0, load_of(c)));
        AWAIT(c);
        absorb(c, arc_at(c, 0, load_of(c)));
    }
    END(c);
}

bool cmpi_allgather_ring(struct collective *c) {
    BEGIN(c);
    for (c->step = 1; c->step < c->members; c->step++) {
        pass(c, 1, arc_at(c, 1 - c->step, 1), c->work, arc_at(c, -c->step, 1));
        AWAIT(c);
    }
    END(c);
}

bool cmpi_reduce_scatter_ring(struct collective *c) {
    BEGIN(c);
    for (c->step = 1; c->step < c->members; c->step++) {
        pass(c, 1, arc_at(c, -c->step, 1), c->spare, arc_at(c, -c->step - 1, 1));
        AWAIT(c);
        absorb(c, arc_at(c, -c->step - 1, 1));
    }
    END(c);
}
