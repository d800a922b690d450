// Where the choice of an algorithm changes. Sizes are bytes of packed data.
#pragma once

enum {
    // Up to here every rank exchanges in every round. Beyond, a tree takes twice the rounds, but
    // sends 2 messages for each rank instead of log2(ranks).
    DOUBLING_RANKS = 16,
    // A vector this long is cut into a piece for each rank, if those are not tiny.
    LONG_BCAST = 12288,
    LONG_REDUCTION = 2048,
    TINY_PIECE = 16,
    // A block up to this size is forwarded through other ranks, to save messages.
    FORWARDED_GATHER_BLOCK = 1024,
    FORWARDED_ALLGATHER_BLOCK = 8192,
    FORWARDED_ALLTOALL_BLOCK = 256,
    FORWARDING_RANKS = 8,
};
