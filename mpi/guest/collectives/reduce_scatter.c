#include "phases.h"

#include <limits.h>

static bool measure(struct collective *c) {
    cmpi_measure_pieces(c, c->comm->local->size, c->counts, c->input.type);
    return true;
}

static bool store_own_piece(struct collective *c) {
    cmpi_deliver(c, &c->output, c->work + cmpi_offset(c, c->rank), c->output.size);
    return true;
}

static void plan_within(struct collective *c) {
    int algorithm = cmpi_choose_reduction(c, CMPI_COLLECTIVE_REDUCE_SCATTER);
    cmpi_then(c, cmpi_load_input);
    if (algorithm == CMPI_ALGORITHM_BINOMIAL) {
        cmpi_then(c, cmpi_reduce_upwards);
        cmpi_then(c, cmpi_descend);
    } else {
        cmpi_then(c, algorithm == CMPI_ALGORITHM_RING ? cmpi_reduce_scatter_ring
                                                      : cmpi_reduce_scatter_halving);
    }
}

// Each rank's share is one of the counts, or if there are none, the same count.
static int reduce_scatter(const void *input, void *output, bool varies, const int *counts,
                          int count, MPI_Datatype type, MPI_Op operation, MPI_Comm comm,
                          MPI_Request *request) {
    struct collective *c;
    TRY(cmpi_open(&c, comm, request));
    REQUIRE(!varies || counts, MPI_ERR_ARG, "the array of counts is NULL");
    int ranks = c->comm->local->size;
    long long total = (long long)count * ranks;
    for (int rank = 0; varies && rank < ranks; total += counts[rank++])
        REQUIRE_COUNT(counts[rank]);
    REQUIRE_COUNT(count);
    REQUIRE(total <= INT_MAX, MPI_ERR_COUNT, "the counts add up to %lld, more than an int holds",
            total);
    TRY(cmpi_check_reduction(c, input, total, output, varies ? counts[c->rank] : count, type,
                             operation));
    c->unit = count * c->input.type->size;
    c->counts = counts;
    if (varies)
        cmpi_then(c, measure);
    if (c->across)
        cmpi_plan_reduction_across(c, EVERYONE, EVERYONE);
    else
        plan_within(c);
    cmpi_then(c, store_own_piece);
    return cmpi_launch(c);
}

COLLECTIVE_CALLS(MPI_Reduce_scatter, MPI_Ireduce_scatter,
                 (const void *input, void *output, const int *counts, MPI_Datatype type,
                  MPI_Op operation, MPI_Comm comm),
                 reduce_scatter(input, output, true, counts, 0, type, operation, comm, request))

COLLECTIVE_CALLS(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block,
                 (const void *input, void *output, int count, MPI_Datatype type, MPI_Op operation,
                  MPI_Comm comm),
                 reduce_scatter(input, output, false, NULL, count, type, operation, comm, request))
