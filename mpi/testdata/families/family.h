// One program for every family of calls. It prints the same under any correct MPI,
// whatever the sizes of long and of pointers.
#pragma once

#include <mpi.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define LENGTH(array) ((int)(sizeof(array) / sizeof(array)[0]))

extern int rank, size, next, previous;

// Adds a line to this rank's part of the output.
void say(const char *format, ...) __attribute__((format(printf, 1, 2)));
unsigned checksum(const void *bytes, size_t count);
void say_ints(const char *label, const int *values, int count);
void say_status(const char *label, const MPI_Status *status, MPI_Datatype type);
void say_error(const char *label, int code);

// Returns integers that depend on the seed and on their position, for the caller to free.
int *ints(int count, int seed);

// An operation on pairs of unsigned integers that does not commute: affine maps, composed.
MPI_User_function compose;

void environment(void), messages(void), requests(void), datatypes(void), collectives(void),
    reductions(void), communicators(void), topologies(void), windows(void), files(void),
    interfaces(void);
void random_program(unsigned seed);

enum form { BLOCKING, NONBLOCKING, PERSISTENT };

// Makes a collective call to its end, in the way that `form` says.
#define COLLECTIVE(Blocking, Nonblocking, ...)                                                     \
    do {                                                                                           \
        MPI_Request request = MPI_REQUEST_NULL;                                                    \
        if (form == BLOCKING)                                                                      \
            Blocking(__VA_ARGS__);                                                                 \
        else if (form == NONBLOCKING)                                                              \
            Nonblocking(__VA_ARGS__, &request);                                                    \
        else                                                                                       \
            Blocking##_init(__VA_ARGS__, MPI_INFO_NULL, &request), MPI_Start(&request);            \
        MPI_Wait(&request, MPI_STATUS_IGNORE);                                                     \
        if (form == PERSISTENT)                                                                    \
            MPI_Request_free(&request);                                                            \
    } while (0)
