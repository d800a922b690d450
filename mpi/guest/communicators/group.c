#include "comm.h"

#include <stdlib.h>

static const struct group empty = {.object = {MPI_GROUP_EMPTY, 0}, .rank = MPI_UNDEFINED};

int cmpi_find_group(const struct group **group, MPI_Group handle) {
    if (handle == MPI_GROUP_EMPTY)
        *group = &empty;
    else if (handle == WORLD_GROUP || handle == SELF_GROUP)
        *group = handle == WORLD_GROUP ? cmpi_world.local : cmpi_self.local;
    else
        FIND(*group, handle, MPI_GROUP_NULL);
    return MPI_SUCCESS;
}

void cmpi_release_group(const struct group *group) {
    if (cmpi_release(&group->object)) {
        free(group->runs);
        free(group->buckets);
        free((struct group *)group);
    }
}

MPI_Group cmpi_group_handle(const struct group *group) {
    cmpi_retain(&group->object);
    return group->object.handle;
}

int cmpi_core_of(const struct group *group, int rank) {
    const struct run *run = group->runs;
    for (int count = group->run_count, half; (half = count / 2) > 0; count -= half)
        if (run[half].rank <= rank)
            run += half;
    return run->core + (rank - run->rank) * run->stride;
}

static int search_runs(const struct group *group, int core) {
    for (int i = group->run_count, end = group->size; i-- > 0; end = group->runs[i].rank) {
        const struct run *run = &group->runs[i];
        int steps = (core - run->core) / run->stride;
        if (steps >= 0 && run->rank + steps < end && run->core + steps * run->stride == core)
            return run->rank + steps;
    }
    return MPI_UNDEFINED;
}

// Returns the bucket of a core, or the empty one that it would take.
static int *bucket_of(const struct group *group, int core) {
    const uint32_t golden_ratio = 0x9e3779b9, count = 2 * group->size;
    uint32_t at = (uint64_t)(core * golden_ratio) * count >> 32;
    while (group->buckets[at] != 0 && cmpi_core_of(group, group->buckets[at] - 1) != core)
        at = at + 1 == count ? 0 : at + 1;
    return &group->buckets[at];
}

static void count_search(struct group *group) {
    enum { RUNS_PER_INSERTION = 8 }; // that take as long to search
    group->runs_searched += group->run_count;
    if (group->runs_searched / RUNS_PER_INSERTION < group->size)
        return;
    group->buckets = cmpi_new(2 * group->size, sizeof *group->buckets);
    for (int rank = 0; rank < group->size; rank++)
        *bucket_of(group, cmpi_core_of(group, rank)) = rank + 1;
}

int cmpi_rank_of(const struct group *group, int core) {
    enum { FEW_RUNS = 16 };
    if (group->buckets) {
        int found = *bucket_of(group, core);
        return found != 0 ? found - 1 : MPI_UNDEFINED;
    }
    if (group->run_count > FEW_RUNS)
        count_search((struct group *)group);
    return search_runs(group, core);
}

void cmpi_append_core(struct group *draft, int core) {
    int rank = draft->size++, count = draft->run_count;
    if (count > 0) {
        struct run *last = &draft->runs[count - 1];
        if (rank - last->rank == 1 && core != last->core)
            last->stride = core - last->core;
        if (core == last->core + (rank - last->rank) * last->stride)
            return;
    }
    if ((count & (count - 1)) == 0)
        draft->runs = cmpi_resize(draft->runs, GREATER(2 * count, 1), sizeof *draft->runs);
    draft->runs[draft->run_count++] = (struct run){rank, core, 1};
}

void cmpi_append_filtered(struct group *draft, const struct group *group,
                          const struct group *filter, bool inside) {
    for (int rank = 0; rank < group->size; rank++) {
        int core = cmpi_core_of(group, rank);
        if ((cmpi_rank_of(filter, core) != MPI_UNDEFINED) == inside)
            cmpi_append_core(draft, core);
    }
}

const struct group *cmpi_seal_group(struct group *draft) {
    if (draft->size == 0) {
        free(draft->runs);
        return &empty;
    }
    struct group *group = cmpi_new(1, sizeof *group);
    *group = *draft;
    group->rank = search_runs(group, cmpi.core);
    cmpi_register(&group->object, MPI_GROUP_NULL);
    return group;
}

const struct group *cmpi_union(const struct group *a, const struct group *b) {
    struct group draft = {0};
    cmpi_append_filtered(&draft, a, &empty, false);
    cmpi_append_filtered(&draft, b, a, false);
    return cmpi_seal_group(&draft);
}

const struct group *cmpi_intersection(const struct group *a, const struct group *b) {
    struct group draft = {0};
    cmpi_append_filtered(&draft, a, b, true);
    return cmpi_seal_group(&draft);
}

int cmpi_compare_groups(const struct group *a, const struct group *b) {
    if (a->size != b->size)
        return MPI_UNEQUAL;
    int result = MPI_IDENT;
    for (int rank = 0; a != b && rank < a->size; rank++) {
        int other = cmpi_rank_of(b, cmpi_core_of(a, rank));
        if (other == MPI_UNDEFINED)
            return MPI_UNEQUAL;
        if (other != rank)
            result = MPI_SIMILAR;
    }
    return result;
}
