/* Jacobi sweeps of a five-point stencil, with the largest change of each. */
#include "../kernel.h"

#include <math.h>

enum { SIDE = 160 };

typedef double grid[SIDE][SIDE];

static double sweep(grid from, grid to) {
    double largest = 0;
    for (int y = 1; y < SIDE - 1; y++) {
        for (int x = 1; x < SIDE - 1; x++) {
            to[y][x] = 0.2 * (from[y][x] + from[y - 1][x] + from[y + 1][x] + from[y][x - 1] +
                              from[y][x + 1]);
            double change = fabs(to[y][x] - from[y][x]);
            if (change > largest)
                largest = change;
        }
    }
    return largest;
}

int main(int argc, char **argv) {
    static grid grids[2];
    double checksum = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            grids[0][y][x] = grids[1][y][x] = 100 * next_fraction();
    for (int round = scaled(argc, argv, 700); round > 0; round--)
        checksum += sweep(grids[round % 2], grids[1 - round % 2]);
    return report_real(checksum);
}
