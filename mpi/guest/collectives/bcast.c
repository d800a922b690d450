#include "phases.h"

static bool load(struct collective *c) {
    if (cmpi_is_contiguous(&c->input)) {
        c->work = cmpi_start(&c->input);
        return true;
    }
    c->work = cmpi_scratch(c, c->total);
    if (c->me == 0)
        cmpi_pack(c->work, &c->input);
    return true;
}

// The root's buffer may be constant, so what it is sent in an allgather goes elsewhere.
static bool shield_root(struct collective *c) {
    c->work = cmpi_scratch(c, c->total);
    cmpi_pack(c->work, &c->input);
    return true;
}

static bool store(struct collective *c) {
    cmpi_deliver(c, &c->input, c->work, c->total);
    return true;
}

void cmpi_plan_bcast(struct collective *c, struct data data, int root) {
    bool is_root = cmpi_is_root(c, root);
    cmpi_agree_on_root(c, root);
    cmpi_agree_on_data(c, &data);
    int algorithm =
        c->across ? CMPI_ALGORITHM_LINEAR : cmpi_choose(c, CMPI_COLLECTIVE_BCAST, data.size, 0);
    if (algorithm == CMPI_ALGORITHM_LINEAR) {
        c->send = c->receive = (struct layout){.data = data, .shared = true};
        c->in_place = is_root && !c->across;
        cmpi_plan_linear(c, is_root ? EVERYONE : NOBODY, cmpi_is_leaf(root) ? root : NOBODY);
        return;
    }
    bool scatters = algorithm == CMPI_ALGORITHM_SCATTER_ALLGATHER;
    cmpi_count_from(c, root);
    c->input = data;
    c->total = data.size;
    cmpi_then(c, scatters && is_root ? shield_root : load);
    cmpi_then(c, cmpi_descend);
    if (scatters) {
        c->unit = (c->total + c->size - 1) / c->size;
        cmpi_then(c, cmpi_allgather_bruck);
    }
    if (!is_root && !cmpi_is_contiguous(&data))
        cmpi_then(c, store);
}

static int bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm,
                 MPI_Request *request) {
    struct collective *c;
    struct data data = cmpi_bytes(NULL, 0);
    TRY(cmpi_open_rooted(&c, comm, root, request));
    if (root != MPI_PROC_NULL)
        TRY(cmpi_check_data(&data, buffer, count, type));
    cmpi_plan_bcast(c, data, root);
    return cmpi_launch(c);
}

COLLECTIVE_CALLS(MPI_Bcast, MPI_Ibcast,
                 (void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm),
                 bcast(buffer, count, type, root, comm, request))
