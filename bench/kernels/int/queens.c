/* Backtracking recursion: counts the ways to place queens. */
#include "../kernel.h"

enum { LARGEST = 10 };

static int column_of[LARGEST];

static int safe(int row, int column) {
    for (int earlier = 0; earlier < row; earlier++) {
        int distance = abs(column_of[earlier] - column);
        if (distance == 0 || distance == row - earlier)
            return 0;
    }
    return 1;
}

static uint32_t place(int row, int size) {
    if (row == size)
        return 1;
    uint32_t ways = 0;
    for (int column = 0; column < size; column++) {
        if (safe(row, column)) {
            column_of[row] = column;
            ways += place(row + 1, size);
        }
    }
    return ways;
}

int main(int argc, char **argv) {
    uint32_t checksum = 0;
    for (int round = scaled(argc, argv, 250); round > 0; round--)
        checksum = mix(checksum, place(0, LARGEST - round % 3));
    return report(checksum);
}
