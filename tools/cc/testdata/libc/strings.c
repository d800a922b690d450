/* Copies at every alignment and overlap, character classes, sorting and random numbers. */
#include "random.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void copy_everywhere(void *(*volatile copy)(void *, const void *, size_t), int gap) {
    for (size_t size = 0; size < 100; size++) {
        unsigned sum = 0;
        for (int from = 0; from < 20; from++) {
            for (int to = 0; to < 20; to++) {
                unsigned char bytes[256];
                for (int i = 0; i < 256; i++)
                    bytes[i] = i;
                sum += (unsigned char *)copy(bytes + gap + to, bytes + from, size) - bytes;
                for (int i = 0; i < 256; i++)
                    sum = sum * 31 + bytes[i];
            }
        }
        printf("%zu %u\n", size, sum);
    }
}

static int by_first_byte(const void *a, const void *b) {
    return *(const unsigned char *)a / 16 - *(const unsigned char *)b / 16;
}

static void sort_with_ties(size_t size, size_t count) {
    unsigned char *items = malloc(size * count + 1);
    unsigned sum = 0;
    for (size_t i = 0; i < size * count; i++)
        items[i] = below(256);
    qsort(items, count, size, by_first_byte);
    for (size_t i = 0; i < size * count; i++)
        sum = sum * 31 + items[i];
    printf("%zu items of %zu: %u\n", count, size, sum);
    free(items);
}

int main(void) {
    copy_everywhere(memmove, 0);
    copy_everywhere(memcpy, 128);
    for (int c = CHAR_MIN; c <= UCHAR_MAX; c++)
        printf("%d %d%d%d%d%d%d%d%d%d%d%d%d\n", c, !!isalnum(c), !!isalpha(c), !!isblank(c),
               !!iscntrl(c), !!isdigit(c), !!isgraph(c), !!islower(c), !!isprint(c), !!ispunct(c),
               !!isspace(c), !!isupper(c), !!isxdigit(c));
    for (int c = EOF; c <= UCHAR_MAX; c++)
        printf("%d %d\n", tolower(c), toupper(c));
    for (size_t size = 1; size <= 48; size++)
        for (size_t count = 0; count < 500; count = 2 * count + 1)
            sort_with_ties(size, count);

    unsigned seeds[] = {0, 1, 42, INT_MAX, 0x80000000, UINT_MAX};
    printf("%d\n", rand());
    printf("%a\n", (srand48(0), drand48()));
    for (int i = 0; i < 6; i++) {
        srand(seeds[i]);
        srand48((int)seeds[i]);
        for (int draw = 0; draw < 40; draw++) {
            printf("%d %d %a", rand(), rand_r(&seeds[i]), drand48());
            printf(" %ld %ld\n", random(), lrand48());
        }
    }
    return 0;
}
