#include "group.h"

#include <stdlib.h>

int MPI_Group_size(MPI_Group handle, int *size) {
    ENTER();
    const struct group *group;
    TRY(cmpi_find_group(&group, handle));
    REQUIRE_POINTER(size);
    *size = group->size;
    return MPI_SUCCESS;
}

int MPI_Group_rank(MPI_Group handle, int *rank) {
    ENTER();
    const struct group *group;
    TRY(cmpi_find_group(&group, handle));
    REQUIRE_POINTER(rank);
    *rank = group->rank;
    return MPI_SUCCESS;
}

int MPI_Group_free(MPI_Group *handle) {
    ENTER();
    const struct group *group;
    REQUIRE_POINTER(handle);
    TRY(cmpi_find_group(&group, *handle));
    cmpi_release_group(group);
    *handle = MPI_GROUP_NULL;
    return MPI_SUCCESS;
}

static int check_member(const struct group *group, int rank) {
    REQUIRE(rank >= 0 && rank < group->size, MPI_ERR_RANK, "rank %d is not in a group of %d", rank,
            group->size);
    return MPI_SUCCESS;
}

struct pair {
    const struct group *a, *b;
};

static int find_pair(struct pair *pair, MPI_Group a, MPI_Group b) {
    TRY(cmpi_find_group(&pair->a, a));
    return cmpi_find_group(&pair->b, b);
}

int MPI_Group_translate_ranks(MPI_Group from, int count, const int *ranks, MPI_Group to,
                              int *results) {
    ENTER();
    struct pair pair;
    TRY(find_pair(&pair, from, to));
    REQUIRE(count >= 0, MPI_ERR_ARG, "the number of ranks is negative: %d", count);
    for (int i = 0; i < count; i++) {
        if (ranks[i] != MPI_PROC_NULL)
            TRY(check_member(pair.a, ranks[i]));
        results[i] = ranks[i] == MPI_PROC_NULL
                         ? MPI_PROC_NULL
                         : cmpi_rank_of(pair.b, cmpi_core_of(pair.a, ranks[i]));
    }
    return MPI_SUCCESS;
}

int MPI_Group_compare(MPI_Group a, MPI_Group b, int *result) {
    ENTER();
    struct pair pair;
    TRY(find_pair(&pair, a, b));
    *result = cmpi_compare_groups(pair.a, pair.b);
    return MPI_SUCCESS;
}

int MPI_Group_union(MPI_Group a, MPI_Group b, MPI_Group *result) {
    ENTER();
    struct pair pair;
    TRY(find_pair(&pair, a, b));
    *result = cmpi_union(pair.a, pair.b)->object.handle;
    return MPI_SUCCESS;
}

int MPI_Group_intersection(MPI_Group a, MPI_Group b, MPI_Group *result) {
    ENTER();
    struct pair pair;
    TRY(find_pair(&pair, a, b));
    *result = cmpi_intersection(pair.a, pair.b)->object.handle;
    return MPI_SUCCESS;
}

int MPI_Group_difference(MPI_Group a, MPI_Group b, MPI_Group *result) {
    ENTER();
    struct pair pair;
    struct group draft = {0};
    TRY(find_pair(&pair, a, b));
    cmpi_append_filtered(&draft, pair.a, pair.b, false);
    *result = cmpi_seal_group(&draft)->object.handle;
    return MPI_SUCCESS;
}

// Members of a group that are being included or excluded.
struct selection {
    const struct group *group;
    bool including;
    uint8_t *chosen; // a bit for each rank
    struct group draft;
};

static bool is_chosen(const struct selection *selection, int rank) {
    return selection->chosen[rank / 8] >> rank % 8 & 1;
}

static int choose_range(struct selection *selection, int first, int last, int stride) {
    TRY(check_member(selection->group, first));
    REQUIRE(stride != 0 && (first == last || (first < last) == (stride > 0)), MPI_ERR_ARG,
            "a stride of %d does not lead from %d to %d", stride, first, last);
    for (int step = 0, steps = (last - first) / stride; step <= steps; step++) {
        int rank = first + step * stride;
        TRY(check_member(selection->group, rank));
        REQUIRE(!is_chosen(selection, rank), MPI_ERR_RANK, "rank %d is named twice", rank);
        selection->chosen[rank / 8] |= 1 << rank % 8;
        if (selection->including)
            cmpi_append_core(&selection->draft, cmpi_core_of(selection->group, rank));
    }
    return MPI_SUCCESS;
}

// Either ranks or ranges is NULL.
static int select_members(MPI_Group handle, int count, const int *ranks, int (*ranges)[3],
                          bool including, MPI_Group *result) {
    struct selection selection = {.including = including};
    TRY(cmpi_find_group(&selection.group, handle));
    REQUIRE(count >= 0, MPI_ERR_ARG, "the number of ranks is negative: %d", count);
    REQUIRE(count == 0 || ranks || ranges, MPI_ERR_ARG, "the array of ranks is NULL");
    REQUIRE_POINTER(result);
    selection.chosen = cmpi_new(selection.group->size / 8 + 1, 1);
    int code = MPI_SUCCESS;
    for (int i = 0; i < count && code == MPI_SUCCESS; i++)
        code = ranks ? choose_range(&selection, ranks[i], ranks[i], 1)
                     : choose_range(&selection, ranges[i][0], ranges[i][1], ranges[i][2]);
    for (int rank = 0; !including && rank < selection.group->size; rank++)
        if (!is_chosen(&selection, rank))
            cmpi_append_core(&selection.draft, cmpi_core_of(selection.group, rank));
    free(selection.chosen);
    if (code == MPI_SUCCESS)
        *result = cmpi_seal_group(&selection.draft)->object.handle;
    else
        free(selection.draft.runs);
    return code;
}

int MPI_Group_incl(MPI_Group group, int count, const int *ranks, MPI_Group *result) {
    ENTER();
    return select_members(group, count, ranks, NULL, true, result);
}

int MPI_Group_excl(MPI_Group group, int count, const int *ranks, MPI_Group *result) {
    ENTER();
    return select_members(group, count, ranks, NULL, false, result);
}

int MPI_Group_range_incl(MPI_Group group, int count, int (*ranges)[3], MPI_Group *result) {
    ENTER();
    return select_members(group, count, NULL, ranges, true, result);
}

int MPI_Group_range_excl(MPI_Group group, int count, int (*ranges)[3], MPI_Group *result) {
    ENTER();
    return select_members(group, count, NULL, ranges, false, result);
}
