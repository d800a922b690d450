// Gather and scatter, which mirror each other: the root has a block for each rank.
#include "phases.h"

static bool make_room(struct collective *c) {
    c->first = c->me;
    c->work = cmpi_scratch(c, LESSER(cmpi_subtree(c), c->members - c->me) * c->unit);
    return true;
}

static bool load_own(struct collective *c) {
    cmpi_pack(c->work, &c->send.data);
    return true;
}

static bool store_own(struct collective *c) {
    cmpi_deliver(c, &c->receive.data, c->work, c->unit);
    return true;
}

static bool load_all(struct collective *c) {
    for (int member = 0; member < c->members; member++) {
        struct data block = cmpi_block(&c->send, cmpi_rank_of_member(c, member));
        cmpi_pack(c->work + member * c->unit, &block);
    }
    return true;
}

static bool store_all(struct collective *c) {
    for (int member = c->in_place; member < c->members; member++) {
        struct data block = cmpi_block(&c->receive, cmpi_rank_of_member(c, member));
        cmpi_deliver(c, &block, c->work + member * c->unit, c->unit);
    }
    return true;
}

// Plans what the two have in common, and tells whether blocks travel along a tree.
static bool plan_tree(struct collective *c, int family, int root, struct layout *own,
                      struct layout *all) {
    bool varies = all->varies;
    if (!cmpi_is_root(c, root))
        *all = (struct layout){0};
    if (c->in_place)
        *own = (struct layout){0};
    c->has_layouts = true;
    cmpi_agree_on_root(c, root);
    if (varies || c->across)
        return false;
    const struct data *block = c->in_place ? &all->data : &own->data;
    cmpi_agree_on_data(c, block);
    if (cmpi_choose(c, family, block->size, 0) == CMPI_ALGORITHM_LINEAR)
        return false;
    cmpi_count_from(c, root);
    c->unit = block->size;
    c->total = c->unit * c->size;
    cmpi_then(c, make_room);
    return true;
}

void cmpi_plan_gather(struct collective *c, int root) {
    bool is_root = cmpi_is_root(c, root);
    if (!plan_tree(c, CMPI_COLLECTIVE_GATHER, root, &c->send, &c->receive)) {
        cmpi_plan_linear(c, cmpi_is_leaf(root) ? root : NOBODY, is_root ? EVERYONE : NOBODY);
        return;
    }
    if (!c->in_place)
        cmpi_then(c, load_own);
    cmpi_then(c, cmpi_gather_upwards);
    if (is_root)
        cmpi_then(c, store_all);
}

void cmpi_plan_scatter(struct collective *c, int root) {
    bool is_root = cmpi_is_root(c, root);
    if (!plan_tree(c, CMPI_COLLECTIVE_SCATTER, root, &c->receive, &c->send)) {
        cmpi_plan_linear(c, is_root ? EVERYONE : NOBODY, cmpi_is_leaf(root) ? root : NOBODY);
        return;
    }
    if (is_root)
        cmpi_then(c, load_all);
    cmpi_then(c, cmpi_descend);
    if (!c->in_place)
        cmpi_then(c, store_own);
}

static int rooted(bool gathers, struct buffer own, struct buffer all, int root, MPI_Comm comm,
                  MPI_Request *request) {
    struct collective *c;
    TRY(cmpi_open_rooted(&c, comm, root, request));
    struct layout *mine = gathers ? &c->send : &c->receive,
                  *every = gathers ? &c->receive : &c->send;
    bool is_root = cmpi_is_root(c, root);
    c->in_place = is_root && !c->across && own.address == MPI_IN_PLACE;
    every->varies = all.kind != REGULAR;
    if (cmpi_is_leaf(root) && !c->in_place)
        TRY(cmpi_check_layout(mine, &own, 1));
    if (is_root)
        TRY(cmpi_check_layout(every, &all, c->size));
    if (is_root && !c->across && !c->in_place) {
        struct data block = cmpi_block(every, root);
        struct data sent = gathers ? mine->data : block, expected = gathers ? block : mine->data;
        TRY(cmpi_check_apart(&sent, &expected, gathers ? "send" : "receive"));
        // Varying blocks are checked as they arrive, but an empty one is never sent.
        c->in_place = every->varies && sent.size == 0;
        if (!every->varies || (sent.size > 0 && expected.size == 0))
            TRY(cmpi_check_own_block(sent, expected));
    }
    (gathers ? cmpi_plan_gather : cmpi_plan_scatter)(c, root);
    return cmpi_launch(c);
}

COLLECTIVE_CALLS(MPI_Gather, MPI_Igather, (REGULAR_SEND, REGULAR_RECEIVE, int root, MPI_Comm comm),
                 rooted(true, REGULAR_BUFFER(send), REGULAR_BUFFER(receive), root, comm, request))

COLLECTIVE_CALLS(MPI_Gatherv, MPI_Igatherv,
                 (REGULAR_SEND, VARYING_RECEIVE, int root, MPI_Comm comm),
                 rooted(true, REGULAR_BUFFER(send), VARYING_BUFFER(receive), root, comm, request))

COLLECTIVE_CALLS(MPI_Scatter, MPI_Iscatter,
                 (REGULAR_SEND, REGULAR_RECEIVE, int root, MPI_Comm comm),
                 rooted(false, REGULAR_BUFFER(receive), REGULAR_BUFFER(send), root, comm, request))

COLLECTIVE_CALLS(MPI_Scatterv, MPI_Iscatterv,
                 (VARYING_SEND, REGULAR_RECEIVE, int root, MPI_Comm comm),
                 rooted(false, REGULAR_BUFFER(receive), VARYING_BUFFER(send), root, comm, request))
