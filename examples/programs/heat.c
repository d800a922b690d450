/* Diffuses heat over a plate, exchanging halos while the interior is computed.
 *
 * Usage: heat [SIDE [STEPS]]
 *
 * Each rank has a block of the plate. The start is a sine wave, which keeps its shape and
 * decays at a known rate, so the answer can be checked at every point.
 */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define DIFFUSION 0.2

enum { UP, DOWN, LEFT, RIGHT, SIDES };

struct block {
    MPI_Comm grid;
    int top, left, rows, columns;
    int neighbors[SIDES];
    MPI_Datatype row, column;
    double *now, *next; /* each with a halo of one cell all round */
};

static double *cell(const struct block *b, double *plate, int row, int column) {
    return &plate[(row + 1) * (b->columns + 2) + column + 1];
}

static double wave(int side, int row, int column) {
    return sin(M_PI * (row + 1) / (side + 1)) * sin(M_PI * (column + 1) / (side + 1));
}

static struct block make_block(int side, const int shape[2]) {
    struct block b;
    int place[2], unused[2];
    MPI_Cart_create(MPI_COMM_WORLD, 2, shape, (int[]){0, 0}, 0, &b.grid);
    MPI_Cart_get(b.grid, 2, unused, unused, place);
    MPI_Cart_shift(b.grid, 0, 1, &b.neighbors[UP], &b.neighbors[DOWN]);
    MPI_Cart_shift(b.grid, 1, 1, &b.neighbors[LEFT], &b.neighbors[RIGHT]);
    b.top = (long long)side * place[0] / shape[0];
    b.left = (long long)side * place[1] / shape[1];
    b.rows = (long long)side * (place[0] + 1) / shape[0] - b.top;
    b.columns = (long long)side * (place[1] + 1) / shape[1] - b.left;
    MPI_Type_contiguous(b.columns, MPI_DOUBLE, &b.row);
    MPI_Type_vector(b.rows, 1, b.columns + 2, MPI_DOUBLE, &b.column);
    MPI_Type_commit(&b.row);
    MPI_Type_commit(&b.column);
    b.now = calloc(b.rows + 2, (b.columns + 2) * sizeof(double));
    b.next = calloc(b.rows + 2, (b.columns + 2) * sizeof(double));
    if (!b.now || !b.next) {
        fprintf(stderr, "heat: the block does not fit; use more ranks or a larger --mem\n");
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    for (int row = 0; row < b.rows; row++)
        for (int column = 0; column < b.columns; column++)
            *cell(&b, b.now, row, column) = wave(side, b.top + row, b.left + column);
    return b;
}

/* A message's tag is the side that it leaves by. */
static void start_exchange(const struct block *b, MPI_Request requests[2 * SIDES]) {
    const int edges[SIDES][2] = {{0, 0}, {b->rows - 1, 0}, {0, 0}, {0, b->columns - 1}};
    const int halos[SIDES][2] = {{-1, 0}, {b->rows, 0}, {0, -1}, {0, b->columns}};
    for (int side = 0; side < SIDES; side++) {
        MPI_Datatype type = side == UP || side == DOWN ? b->row : b->column;
        MPI_Irecv(cell(b, b->now, halos[side][0], halos[side][1]), 1, type, b->neighbors[side],
                  side ^ 1, b->grid, &requests[side]);
        MPI_Isend(cell(b, b->now, edges[side][0], edges[side][1]), 1, type, b->neighbors[side],
                  side, b->grid, &requests[SIDES + side]);
    }
}

static void update(const struct block *b, int top, int bottom, int left, int right) {
    int width = b->columns + 2;
    for (int row = top; row < bottom; row++) {
        const double *old = cell(b, b->now, row, 0);
        double *fresh = cell(b, b->next, row, 0);
        for (int i = left; i < right; i++)
            fresh[i] = old[i] + DIFFUSION * (old[i - width] + old[i + width] + old[i - 1] +
                                             old[i + 1] - 4 * old[i]);
    }
}

static void step(struct block *b) {
    MPI_Request requests[2 * SIDES];
    start_exchange(b, requests);
    update(b, 1, b->rows - 1, 1, b->columns - 1);
    MPI_Waitall(2 * SIDES, requests, MPI_STATUSES_IGNORE);
    update(b, 0, 1, 0, b->columns);
    update(b, b->rows - 1, b->rows, 0, b->columns);
    update(b, 1, b->rows - 1, 0, 1);
    update(b, 1, b->rows - 1, b->columns - 1, b->columns);
    double *old = b->now;
    b->now = b->next;
    b->next = old;
}

static double largest_error(const struct block *b, int side, int steps) {
    double decay = pow(1 - 4 * DIFFUSION * (1 - cos(M_PI / (side + 1))), steps), error = 0;
    for (int row = 0; row < b->rows; row++)
        for (int column = 0; column < b->columns; column++)
            error = fmax(error, fabs(*cell(b, b->now, row, column) -
                                     decay * wave(side, b->top + row, b->left + column)));
    MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_MAX, b->grid);
    return error;
}

int main(int argc, char **argv) {
    int rank, size, shape[2] = {0, 0};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Dims_create(size, 2, shape);
    int side = argc > 1 ? atoi(argv[1]) : shape[0] > 256 ? shape[0] : 256;
    int steps = argc > 2 ? atoi(argv[2]) : 50;
    if (side < shape[0] || steps < 0) {
        if (rank == 0)
            fprintf(stderr, "usage: heat [SIDE [STEPS]], with a side of at least %d\n", shape[0]);
        MPI_Finalize();
        return 2;
    }

    struct block block = make_block(side, shape);
    for (int i = 0; i < steps; i++)
        step(&block);
    int correct = largest_error(&block, side, steps) < 1e-9;
    if (rank == 0)
        printf("heat: side %d, %d steps on %dx%d ranks: %s\n", side, steps, shape[0], shape[1],
               correct ? "correct" : "WRONG");
    MPI_Finalize();
    return correct ? 0 : 1;
}
