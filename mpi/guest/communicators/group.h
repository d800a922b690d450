// Groups. One is a list of arithmetic runs of cores, so a regular one takes constant space.
#pragma once

#include "../environment/process.h"

struct run {
    int rank, core, stride; // of its first member, and between its cores
};

struct group {
    struct object object;
    int size;
    int rank; // this core's, or MPI_UNDEFINED
    int run_count;
    struct run *runs;
    // One of many runs gets a hash table from cores to ranks, once searches have cost as much.
    int runs_searched;
    int *buckets; // two for each member; each holds a rank plus one, or 0
};

int cmpi_find_group(const struct group **group, MPI_Group handle);
void cmpi_release_group(const struct group *group);
// Gives the user a reference.
MPI_Group cmpi_group_handle(const struct group *group);

int cmpi_core_of(const struct group *group, int rank);
// Returns MPI_UNDEFINED for a core outside the group.
int cmpi_rank_of(const struct group *group, int core);

// A group is built by appending to a draft, which starts as zeros, and then sealing it.
void cmpi_append_core(struct group *draft, int core);
// Appends the members of a group that are in a filter, or those that are not.
void cmpi_append_filtered(struct group *draft, const struct group *group,
                          const struct group *filter, bool inside);
const struct group *cmpi_seal_group(struct group *draft);

const struct group *cmpi_union(const struct group *a, const struct group *b);
const struct group *cmpi_intersection(const struct group *a, const struct group *b);
int cmpi_compare_groups(const struct group *a, const struct group *b);
