#include "family.h"

static MPI_Group world;

// Shows a group by its members' ranks in the world, and frees it.
static void show_group(const char *label, MPI_Group group) {
    int count, own, compared, ranks[size], members[size];
    MPI_Group_size(group, &count);
    MPI_Group_rank(group, &own);
    for (int i = 0; i < count; i++)
        ranks[i] = i;
    MPI_Group_translate_ranks(group, count, ranks, world, members);
    MPI_Group_compare(group, world, &compared);
    say("%s: rank %d, compares %d", label, own, compared);
    say_ints("members", members, count);
    MPI_Group_free(&group);
}

// Shows a communicator, uses it, and frees it.
static void show(const char *label, MPI_Comm comm) {
    MPI_Group group;
    MPI_Status status;
    int own, count, compared, sum, got;
    if (comm == MPI_COMM_NULL) {
        say("%s: null", label);
        return;
    }
    MPI_Comm_rank(comm, &own);
    MPI_Comm_size(comm, &count);
    MPI_Comm_compare(comm, WORLD, &compared);
    MPI_Scan(&rank, &sum, 1, MPI_INT, MPI_SUM, comm);
    MPI_Sendrecv(&rank, 1, MPI_INT, (own + 1) % count, 0, &got, 1, MPI_INT, MPI_ANY_SOURCE, 0, comm,
                 &status);
    say("%s: %d of %d, compares %d, sum %d, got %d from %d", label, own, count, compared, sum, got,
        status.MPI_SOURCE);
    MPI_Comm_group(comm, &group);
    show_group(label, group);
    MPI_Comm_free(&comm);
}

static void groups(void) {
    MPI_Group some, falling, group;
    MPI_Comm comm;
    int ranks[size], count = 0;
    for (int i = 0; i < size; i++)
        if ((i * 101 + 3) % size % 4 != 1)
            ranks[count++] = (i * 101 + 3) % size;
    MPI_Group_incl(world, count, ranks, &some);
    MPI_Group_range_incl(world, 1, (int[][3]){{size - 1, 0, -2}}, &falling);
#define SHOW(call, ...) (call(__VA_ARGS__, &group), show_group(#call, group))
    SHOW(MPI_Group_excl, world, count, ranks);
    SHOW(MPI_Group_range_excl, world, 1, (int[][3]){{0, size - 1, 3}});
    SHOW(MPI_Group_union, falling, some);
    SHOW(MPI_Group_intersection, some, falling);
    SHOW(MPI_Group_difference, some, falling);
    MPI_Comm_create(WORLD, some, &comm);
    show("create", comm);
    comm = MPI_COMM_NULL;
    if ((size - 1 - rank) % 2 == 0)
        MPI_Comm_create_group(WORLD, falling, 4, &comm);
    show("create_group", comm);
    show_group("incl", some);
    show_group("range_incl", falling);
}

static void copies(void) {
    MPI_Comm comm, other;
    MPI_Request request;
    char name[MPI_MAX_OBJECT_NAME];
    int length;
    MPI_Comm_idup(WORLD, &other, &request);
    MPI_Comm_dup_with_info(WORLD, MPI_INFO_NULL, &comm);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm_set_name(comm, "twin");
    for (int i = 0; i < 3; i++) {
        MPI_Comm_get_name((MPI_Comm[]){WORLD, comm, other}[i], name, &length);
        say("name `%s` %d", name, length);
    }
    show("dup", comm);
    show("idup", other);
    MPI_Comm_split(WORLD, rank % 4 == 3 ? MPI_UNDEFINED : rank % 2, rank * 7 % 5, &comm);
    show("split", comm);
    MPI_Comm_split(WORLD, 0, -rank, &comm);
    MPI_Comm_split(comm, rank / 3, 0, &other);
    show("reversed", comm);
    show("split again", other);
    MPI_Comm_split_type(MPI_COMM_SELF, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &comm);
    show("shared", comm);
    MPI_Comm_get_parent(&comm);
    show("parent", comm);
}

static void collectives_across(MPI_Comm inter, int side) {
    int own, locals, remotes, *out = ints(size * size, rank), in[size * size];
    MPI_Comm_rank(inter, &own);
    MPI_Comm_size(inter, &locals);
    MPI_Comm_remote_size(inter, &remotes);
    int root = side ? 0 : own == 0 ? MPI_ROOT : MPI_PROC_NULL;
#define ACROSS(call, ...)                                                                          \
    (memset(in, 0, sizeof in), call(__VA_ARGS__, inter), say_ints(#call, in, size * size))
    ACROSS(MPI_Bcast, side ? in : out, 2, MPI_INT, root);
    ACROSS(MPI_Gather, out, 2, MPI_INT, in, 2, MPI_INT, root);
    ACROSS(MPI_Scatter, out, 1, MPI_INT, in, 1, MPI_INT, root);
    ACROSS(MPI_Reduce, out, in, 2, MPI_INT, MPI_SUM, root);
    ACROSS(MPI_Allgather, out, 1 + side, MPI_INT, in, 2 - side, MPI_INT);
    ACROSS(MPI_Alltoall, out, 1, MPI_INT, in, 1, MPI_INT);
    ACROSS(MPI_Allreduce, out, in, 2, MPI_INT, MPI_MAX);
    ACROSS(MPI_Reduce_scatter_block, out, in, remotes, MPI_INT, MPI_SUM);
    MPI_Barrier(inter);
    free(out);
}

static void intercommunicators(void) {
    MPI_Comm half, inter, copy, merged;
    MPI_Group group;
    int side = rank % 3 != 0, is_inter;
    MPI_Comm_split(WORLD, side, 0, &half);
    MPI_Intercomm_create(half, 0, WORLD, !side, 9, &inter);
    MPI_Comm_dup(inter, &copy);
    MPI_Comm_test_inter(copy, &is_inter);
    MPI_Comm_remote_group(copy, &group);
    show_group(is_inter ? "remote" : "not inter", group);
    collectives_across(copy, side);
    MPI_Comm_free(&copy);
    MPI_Comm_split(inter, rank / 2 % 2, -rank, &copy);
    if (copy != MPI_COMM_NULL) {
        MPI_Intercomm_merge(copy, side, &merged);
        show("split and merged", merged);
        MPI_Comm_free(&copy);
    }
    MPI_Intercomm_merge(inter, !side, &merged);
    show("merged", merged);
    MPI_Comm_free(&inter);
    MPI_Comm_free(&half);
}

void communicators(void) {
    MPI_Comm_group(WORLD, &world);
    groups();
    copies();
    if (size > 1)
        intercommunicators();
    MPI_Group_free(&world);
}
