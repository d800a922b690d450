// Scans by recursive doubling. The work holds the reduction of an aligned block of ranks
// that doubles at each step, and the prefix that of the ranks below this one.
#include "phases.h"

#include <string.h>

static void extend_prefix(struct collective *c) {
    if (c->prefix)
        cmpi_combine(c->operation, c->input.type, c->spare, c->prefix, c->total);
    else
        c->prefix = memcpy(cmpi_scratch(c, c->total), c->spare, c->total);
}

static bool include_own(struct collective *c) {
    c->prefix = cmpi_scratch(c, c->total);
    cmpi_pack(c->prefix, &c->input);
    return true;
}

static bool double_blocks(struct collective *c) {
    BEGIN(c);
    for (c->step = 1; c->step < c->size; c->step *= 2) {
        if ((c->rank ^ c->step) >= c->size)
            continue;
        cmpi_send(c, c->rank ^ c->step, c->work, c->total);
        cmpi_receive(c, c->rank ^ c->step, c->spare, c->total);
        AWAIT(c);
        if (c->rank & c->step)
            extend_prefix(c);
        cmpi_absorb(c, c->spare, c->rank & c->step);
    }
    if (c->prefix)
        cmpi_deliver(c, &c->output, c->prefix, c->total);
    END(c);
}

int cmpi_scan(bool inclusive, const void *input, void *output, int count, MPI_Datatype type,
              MPI_Op operation, MPI_Comm comm, MPI_Request *request) {
    struct collective *c;
    TRY(cmpi_open(&c, comm, request));
    REQUIRE(!c->across, MPI_ERR_COMM, "this call cannot take an intercommunicator");
    bool has_output = inclusive || c->rank > 0;
    TRY(cmpi_check_reduction(c, input == MPI_IN_PLACE && !has_output ? output : input, count,
                             has_output ? output : NO_BUFFER, count, type, operation));
    c->prefix = NULL;
    if (inclusive)
        cmpi_then(c, include_own);
    cmpi_then(c, cmpi_load_input);
    cmpi_then(c, double_blocks);
    return cmpi_launch(c);
}

COLLECTIVE_CALLS(MPI_Scan, MPI_Iscan,
                 (const void *input, void *output, int count, MPI_Datatype type, MPI_Op operation,
                  MPI_Comm comm),
                 cmpi_scan(true, input, output, count, type, operation, comm, request))

COLLECTIVE_CALLS(MPI_Exscan, MPI_Iexscan,
                 (const void *input, void *output, int count, MPI_Datatype type, MPI_Op operation,
                  MPI_Comm comm),
                 cmpi_scan(false, input, output, count, type, operation, comm, request))
