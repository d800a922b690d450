/* The C library at work: snprintf, sscanf, qsort and bsearch on a table of records. */
#include "../kernel.h"

enum { COUNT = 2000 };

struct record {
    char name[20];
    int serial;
    unsigned amount;
};

static int by_name(const void *a, const void *b) {
    return strcmp(((const struct record *)a)->name, ((const struct record *)b)->name);
}

int main(int argc, char **argv) {
    static struct record table[COUNT];
    uint32_t checksum = 0;
    for (int round = scaled(argc, argv, 60); round > 0; round--) {
        for (int i = 0; i < COUNT; i++) {
            char line[64];
            unsigned bits = next_random();
            snprintf(line, sizeof line, "item-%04x-%d %8d %u", bits >> 16, i, i - round, bits);
            if (sscanf(line, "%19s %d %u", table[i].name, &table[i].serial, &table[i].amount) != 3)
                return 1;
        }
        qsort(table, COUNT, sizeof *table, by_name);
        for (int i = 0; i < COUNT; i++) {
            const struct record *found =
                bsearch(&table[next_random() % COUNT], table, COUNT, sizeof *table, by_name);
            checksum = mix(checksum, found->serial + found->amount);
        }
    }
    return report(checksum);
}
