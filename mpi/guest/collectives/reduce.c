#include "phases.h"

static bool forward_to_root(struct collective *c) {
    BEGIN(c);
    if (c->rank == 0)
        cmpi_send(c, c->root, c->work, c->total);
    else
        cmpi_receive(c, 0, c->work, c->total);
    AWAIT(c);
    END(c);
}

static void plan_within(struct collective *c, int root) {
    int algorithm = cmpi_choose_reduction(c, CMPI_COLLECTIVE_REDUCE);
    // Only a tree rooted at rank 0 keeps the operands in order.
    cmpi_count_from(c, c->operation->commutes ? root : 0);
    cmpi_then(c, cmpi_load_input);
    if (algorithm == CMPI_ALGORITHM_RABENSEIFNER) {
        cmpi_cut_evenly(c);
        cmpi_then(c, cmpi_reduce_scatter_halving);
        cmpi_then(c, cmpi_gather_upwards);
        return;
    }
    cmpi_then(c, cmpi_reduce_upwards);
    if (c->origin != root && (c->rank == 0 || c->rank == root))
        cmpi_then(c, forward_to_root);
}

static int reduce(const void *input, void *output, int count, MPI_Datatype type, MPI_Op operation,
                  int root, MPI_Comm comm, MPI_Request *request) {
    struct collective *c;
    TRY(cmpi_open_rooted(&c, comm, root, request));
    if (root == MPI_PROC_NULL)
        return cmpi_launch(c);
    bool is_root = cmpi_is_root(c, root);
    TRY(cmpi_check_reduction(c, cmpi_is_leaf(root) ? input : NO_BUFFER, count,
                             is_root ? output : NO_BUFFER, count, type, operation));
    cmpi_agree_on_root(c, root);
    if (c->across)
        cmpi_plan_reduction_across(c, is_root ? NOBODY : root, is_root ? EVERYONE : NOBODY);
    else
        plan_within(c, root);
    if (is_root)
        cmpi_then(c, cmpi_store_output);
    return cmpi_launch(c);
}

COLLECTIVE_CALLS(MPI_Reduce, MPI_Ireduce,
                 (const void *input, void *output, int count, MPI_Datatype type, MPI_Op operation,
                  int root, MPI_Comm comm),
                 reduce(input, output, count, type, operation, root, comm, request))
