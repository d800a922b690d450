// For programs of trials that check themselves. The arguments name one, and may give its scale.
#pragma once

#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

static int rank, size, next, previous, scale;

struct trial {
    const char *name;
    void (*run)(void);
};

#define TRIAL(name)                                                                                \
    { #name, name }

// Starts MPI, and finds the trial in a list that ends with zeros.
static const struct trial *start_trial(int argc, char **argv, const struct trial *trial) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    next = (rank + 1) % size;
    previous = (rank + size - 1) % size;
    scale = argc > 2 ? atoi(argv[2]) : 0;
    for (; strcmp(trial->name, argv[1]) != 0; trial++)
        assert(trial[1].name);
    return trial;
}
