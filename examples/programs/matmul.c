/* Multiplies two matrices, each core taking a share of the rows.
 *
 * Usage: matmul [ORDER]
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __coremesh__
#include <coremesh.h>
#else /* the same source builds with any mpicc */
#define coremesh_region_begin(name)
#define coremesh_region_end(name)
#endif

enum { LARGEST_ORDER = 2048 };

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        fprintf(stderr, "matmul: out of memory\n");
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    return memory;
}

/* Rank r has the rows from first_row(r) up to first_row(r + 1), which may be none. */
static int first_row(int rank, int size, int n) {
    return (long long)n * rank / size;
}

static void multiply(const double *a, const double *b, double *c, int rows, int n) {
    for (int i = 0; i < rows; i++)
        for (int k = 0; k < n; k++)
            for (int j = 0; j < n; j++)
                c[i * n + j] += a[i * n + k] * b[k * n + j];
}

/* Freivalds' check, x(AB) = (xA)B, costs n^2 steps. With small whole numbers it is exact. */
static int is_product(const double *a, const double *b, const double *c, int n) {
    double *x = allocate(4 * n, sizeof *x), *xa = x + n, *xab = xa + n, *xc = xab + n;
    for (int i = 0; i < n; i++)
        x[i] = rand() % 1000 + 1;
    multiply(x, a, xa, 1, n);
    multiply(xa, b, xab, 1, n);
    multiply(x, c, xc, 1, n);
    int equal = 1;
    for (int i = 0; i < n; i++)
        equal &= xab[i] == xc[i];
    free(x);
    return equal;
}

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int n = argc > 1 ? atoi(argv[1]) : 128;
    if (n < 1 || n > LARGEST_ORDER) {
        if (rank == 0)
            fprintf(stderr, "usage: matmul [ORDER], from 1 to %d\n", LARGEST_ORDER);
        MPI_Finalize();
        return 2;
    }

    /* Only rank 0 holds all of A and C, and knows every rank's share. */
    double *a = NULL, *b = allocate(n * n, sizeof *b), *c = NULL;
    int *counts = NULL, *offsets = NULL;
    if (rank == 0) {
        a = allocate(n * n, sizeof *a);
        c = allocate(n * n, sizeof *c);
        for (int i = 0; i < n * n; i++) {
            a[i] = rand() % 19 - 9;
            b[i] = rand() % 19 - 9;
        }
        counts = allocate(size, sizeof *counts);
        offsets = allocate(size, sizeof *offsets);
        for (int r = 0; r < size; r++) {
            offsets[r] = first_row(r, size, n) * n;
            counts[r] = first_row(r + 1, size, n) * n - offsets[r];
        }
    }

    int rows = first_row(rank + 1, size, n) - first_row(rank, size, n);
    double *my_a = allocate(rows * n, sizeof *my_a), *my_c = allocate(rows * n, sizeof *my_c);
    MPI_Scatterv(a, counts, offsets, MPI_DOUBLE, my_a, rows * n, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    MPI_Bcast(b, n * n, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    coremesh_region_begin("multiply");
    multiply(my_a, b, my_c, rows, n);
    coremesh_region_end("multiply");
    MPI_Gatherv(my_c, rows * n, MPI_DOUBLE, c, counts, offsets, MPI_DOUBLE, 0, MPI_COMM_WORLD);

    int correct = rank != 0 || is_product(a, b, c, n);
    if (rank == 0)
        printf("matmul: order %d on %d ranks: %s\n", n, size, correct ? "correct" : "WRONG");
    MPI_Finalize();
    return correct ? 0 : 1;
}
