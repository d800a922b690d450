/* Work stealing on a product of matrices, in which order matters.
 *
 * Usage: product [COUNT] [static]
 *
 * Item i is one matrix G, with its rows rotated by turn(i) and its columns by turn(i + 1). In the
 * right order the rotations cancel, so the product is a power of G, which checks it.
 */
#include <stdlib.h>
#include <string.h>
#include <worksteal.h>

enum { SIDE = 4, WORDS = SIDE * SIDE };

/* Its entries count modulo 2^32. */
typedef worksteal_word matrix[WORDS];

static unsigned turn(long i) {
    return (uint32_t)i * 2654435761u >> 16;
}

/* G has the determinant 1, so its powers never fade to zero. */
static void make_matrix(matrix m, unsigned row_turn, unsigned column_turn) {
    for (unsigned row = 0; row < SIDE; row++)
        for (unsigned column = 0; column < SIDE; column++)
            m[(row + row_turn) % SIDE * SIDE + (column + column_turn) % SIDE].u =
                1 + (row < column ? row : column);
}

static void multiply(matrix left, const matrix right) {
    matrix product;
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++) {
            uint32_t sum = 0;
            for (int k = 0; k < SIDE; k++)
                sum += (uint32_t)left[row * SIDE + k].u * (uint32_t)right[k * SIDE + column].u;
            product[row * SIDE + column].u = sum;
        }
    memcpy(left, product, sizeof product);
}

static void combine(worksteal_word *left, const worksteal_word *right, void *context) {
    (void)context;
    multiply(left, right);
}

static void fold(worksteal_word *value, long begin, long end, void *context) {
    (void)context;
    for (long i = begin; i < end; i++) {
        matrix item;
        make_matrix(item, turn(i), turn(i + 1));
        multiply(value, item);
    }
}

static int is_right(const matrix product, const matrix identity, long count) {
    matrix power, square;
    memcpy(power, identity, sizeof power);
    make_matrix(square, 0, 0);
    for (long rest = count; rest > 0; rest /= 2) {
        if (rest % 2)
            multiply(power, square);
        multiply(square, square);
    }
    for (unsigned i = 0; i < WORDS; i++)
        if (power[i].u != product[i / SIDE * SIDE + (i + turn(count)) % SIDE].u)
            return 0;
    return 1;
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[argc - 1], "static") == 0)
        worksteal_set_partition(WORKSTEAL_STATIC), argc--;
    char *rest = "";
    long count = argc > 1 ? strtol(argv[1], &rest, 10) : 100000;
    if (argc > 2 || *rest || count < 0 || count > 2000000000) {
        worksteal_eprintf("usage: product [COUNT] [static], with COUNT up to 2000000000\n");
        return 2;
    }

    matrix identity = {0}, product;
    for (int i = 0; i < SIDE; i++)
        identity[i * SIDE + i].u = 1;
    struct worksteal_operation operation = {WORDS, identity, combine, .fold = fold};
    worksteal_product(0, count, &operation, product);

    int right = is_right(product, identity, count);
    worksteal_printf("the product of %ld matrices begins %08x %08x: %s\n", count,
                     (unsigned)product[0].u, (unsigned)product[1].u, right ? "correct" : "WRONG");
    return !right;
}
