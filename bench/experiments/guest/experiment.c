/* The algorithms of Ortiz Yepes (2010): experiment matrix|sort N.

   Rank 0 is the master, and the others work. Regions: "sequential" is the whole problem on the
   master alone, "work" a worker's share, "serial" the master's computing, and "parallel" all that
   the master does from handing out the work to having the answer. */
#include <coremesh.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int *numbers(int count) {
    int *values = malloc((size_t)count * sizeof *values);
    if (values == NULL)
        abort();
    for (int i = 0; i < count; i++)
        values[i] = rand() % 1000;
    return values;
}

static void send(const int *values, int count, int rank) {
    MPI_Send(values, count, MPI_INT, rank, 0, MPI_COMM_WORLD);
}

static void receive(int *values, int count, int rank) {
    MPI_Recv(values, count, MPI_INT, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* B and C are stored by columns, so that a worker's share is in one piece. */
static void multiply(const int *a, const int *b, int *c, int n, int columns) {
    for (int j = 0; j < columns; j++)
        for (int i = 0; i < n; i++) {
            int sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i * n + k] * b[j * n + k];
            c[j * n + i] = sum;
        }
}

static void selection_sort(int *values, int count) {
    for (int i = 0; i < count - 1; i++) {
        int least = i;
        for (int j = i + 1; j < count; j++)
            if (values[j] < values[least])
                least = j;
        int first = values[i];
        values[i] = values[least];
        values[least] = first;
    }
}

/* Each element is found by scanning the heads of all slices. */
static void merge(const int *slices, int *merged, int workers, int share) {
    int taken[workers];
    memset(taken, 0, sizeof taken);
    for (int i = 0; i < workers * share; i++) {
        int best = -1;
        for (int w = 0; w < workers; w++)
            if (taken[w] < share && (best < 0 || slices[w * share + taken[w]] < merged[i])) {
                best = w;
                merged[i] = slices[w * share + taken[w]];
            }
        taken[best]++;
    }
}

/* A problem has `size` numbers of input and of output, which the workers share equally. */
struct problem {
    int is_matrix, n, size, workers, share;
    int *a, *input, *output;
};

static void compute(struct problem *p, const char *region, int *values, int *result, int count) {
    int columns = count / p->n;
    if (!p->is_matrix)
        memcpy(result, values, (size_t)count * sizeof *result);
    coremesh_region_begin(region);
    if (p->is_matrix)
        multiply(p->a, values, result, p->n, columns);
    else
        selection_sort(result, count);
    coremesh_region_end(region);
}

static void work(struct problem *p) {
    MPI_Barrier(MPI_COMM_WORLD);
    if (p->is_matrix)
        receive(p->a, p->size, 0);
    receive(p->input, p->share, 0);
    compute(p, "work", p->input, p->output, p->share);
    send(p->output, p->share, 0);
}

/* Returns whether the parallel answer is the sequential one. */
static int lead(struct problem *p) {
    int *expected = numbers(p->size), *merged = numbers(p->size);
    compute(p, "sequential", p->input, expected, p->size);
    MPI_Barrier(MPI_COMM_WORLD);

    coremesh_region_begin("parallel");
    for (int w = 0; w < p->workers; w++) {
        if (p->is_matrix)
            send(p->a, p->size, w + 1);
        send(p->input + w * p->share, p->share, w + 1);
    }
    for (int w = 0; w < p->workers; w++)
        receive(p->output + w * p->share, p->share, w + 1);
    if (!p->is_matrix) {
        coremesh_region_begin("serial");
        merge(p->output, merged, p->workers, p->share);
        coremesh_region_end("serial");
    }
    coremesh_region_end("parallel");
    return memcmp(p->is_matrix ? p->output : merged, expected,
                  (size_t)p->size * sizeof *expected) == 0;
}

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    struct problem p = {
        .is_matrix = strcmp(argv[1], "matrix") == 0, .n = atoi(argv[2]), .workers = ranks - 1};
    p.size = p.is_matrix ? p.n * p.n : p.n;
    p.share = p.size / p.workers;
    p.a = numbers(p.size);
    p.input = numbers(p.size);
    p.output = numbers(p.size);
    if (rank != 0) {
        work(&p);
    } else if (!lead(&p)) {
        fputs("the parallel answer differs from the sequential one\n", stderr);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    MPI_Finalize();
    return 0;
}
