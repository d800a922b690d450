// What phases are written with, and the phases that several collectives share.
#pragma once

#include "choice.h"
#include "collective.h"

// Queues a transfer with a peer, by its rank.
struct transfer *cmpi_queue(struct collective *c, int command, int rank, struct data data);
void cmpi_queue_bytes(struct collective *c, int command, int rank, const char *bytes, size_t size);
// Makes room to queue more than INLINE_TRANSFERS.
void cmpi_reserve_transfers(struct collective *c, int count);
// Starts the queued transfers, and tells whether they have all ended.
bool cmpi_exchange(struct collective *c);
// Tells the same of transfers that have been started.
bool cmpi_end_round(struct collective *c);
// Returns memory that lasts as long as the collective.
void *cmpi_scratch(struct collective *c, size_t size);
void cmpi_free_scratch(struct collective *c);

// Unpacks some bytes into the user's data.
static inline void cmpi_deliver(struct collective *c, const struct data *data, const char *packed,
                                size_t size) {
    int code = cmpi_unpack(data, packed, size);
    if (UNLIKELY(code != MPI_SUCCESS))
        c->error = code;
}

// Reduces a number within one turn of the range of members.
static inline int cmpi_wrap(int number, int members) {
    return number < 0 ? number + members : number >= members ? number - members : number;
}

static inline int cmpi_rank_of_member(const struct collective *c, int member) {
    return cmpi_wrap((member < c->folded ? 2 * member + 1 : member + c->folded) + c->origin,
                     c->size);
}

// Numbers the members from some rank on.
static inline void cmpi_count_from(struct collective *c, int origin) {
    c->origin = origin;
    c->me = cmpi_wrap(c->rank - origin, c->size);
}

static inline void cmpi_send(struct collective *c, int member, const char *bytes, size_t size) {
    cmpi_queue_bytes(c, MPIP_COMMAND_SEND, cmpi_rank_of_member(c, member), bytes, size);
}

static inline void cmpi_receive(struct collective *c, int member, char *bytes, size_t size) {
    cmpi_queue_bytes(c, MPIP_COMMAND_RECEIVE, cmpi_rank_of_member(c, member), bytes, size);
}

static inline size_t cmpi_offset(const struct collective *c, int piece) {
    return c->offsets ? c->offsets[piece] : LESSER(piece * c->unit, c->total);
}

// Some bytes of a packed buffer.
struct span {
    size_t start, size;
};

static inline struct span cmpi_pieces(const struct collective *c, int from, int to) {
    size_t start = cmpi_offset(c, from);
    return (struct span){start - c->first * c->unit, cmpi_offset(c, to) - start};
}

// Sets the offsets from a count of a type for each piece.
void cmpi_measure_pieces(struct collective *c, int pieces, const int *counts,
                         const struct datatype *type);

// How many operands of a reduction the spare buffer holds.
static inline int cmpi_spare_operands(const struct collective *c) {
    return c->total <= 16 ? INLINE_TRANSFERS : 1;
}

// Combines an operand, which it may overwrite, into the work buffer.
void cmpi_absorb(struct collective *c, char *operand, bool from_lower);

// How many members a binomial tree has from this one down, rounded up to a power of two.
static inline int cmpi_subtree(const struct collective *c) {
    return c->me ? c->me & -c->me : c->members > 1 ? 2 << (31 - __builtin_clz(c->members - 1)) : 1;
}

// On a binomial tree rooted at member 0. Without pieces, the whole of the work descends.
phase cmpi_descend, cmpi_gather_upwards, cmpi_reduce_upwards;
// Each member starts with its own piece, and ends with all.
phase cmpi_allgather_bruck, cmpi_allgather_ring;
// Each member starts with all pieces, and ends with its own reduced.
phase cmpi_reduce_scatter_halving, cmpi_reduce_scatter_ring;

// Says with whom the blocks of the layouts are exchanged.
void cmpi_set_peers(struct collective *c, int send_to, int receive_from);
phase cmpi_exchange_linearly, cmpi_exchange_pairwise;

// A reduction packs its input into the work buffer, and unpacks its output from there.
phase cmpi_load_input, cmpi_store_output;
// Checks a reduction's arguments. An input or an output of NO_BUFFER does not concern this rank.
#define NO_BUFFER ((void *)-2)
int cmpi_check_reduction(struct collective *c, const void *input, int input_count, void *output,
                         int output_count, MPI_Datatype type, MPI_Op operation);
// Plans a reduction between the sides of an intercommunicator, into the work buffer.
void cmpi_plan_reduction_across(struct collective *c, int send_to, int receive_from);
// Cuts a reduction into pieces, one for each rank.
void cmpi_cut_evenly(struct collective *c);
