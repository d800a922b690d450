// Virtual topologies. Ranks are never reordered.
#pragma once

#include "comm.h"

// A topology is one allocation: some arrays of integers, one after the other.
enum part {
    SOURCES, // this rank's neighbours, in the order of the neighbourhood collectives
    DESTINATIONS,
    SIZES = DESTINATIONS + 1, // of a grid
    PERIODS,
    INDEX = SIZES, // of a graph
    EDGES,
    SOURCE_WEIGHTS = SIZES, // of a distributed graph
    DESTINATION_WEIGHTS,
    PARTS,
};

struct topology {
    int kind;
    bool weighted;
    int starts[PARTS + 1];
    int values[];
};

static inline int *cmpi_part(struct topology *topology, enum part part) {
    return topology->values + topology->starts[part];
}

static inline int cmpi_part_length(const struct topology *topology, enum part part) {
    return topology->starts[part + 1] - topology->starts[part];
}

struct topology *cmpi_new_topology(int kind, const int lengths[PARTS]);
struct topology *cmpi_copy_topology(const struct topology *topology);
void cmpi_set_part(struct topology *topology, enum part part, const int *values);
// Copies as much of a part as there is room for.
void cmpi_get_part(struct topology *topology, enum part part, int room, int *values);

// Finds a communicator that has a kind of topology.
int cmpi_find_topology(struct comm **comm, MPI_Comm handle, int kind);
// A collective call that makes a communicator of the first ranks; NULL on the others.
int cmpi_first_ranks(struct comm *comm, long long count, struct comm **result);
