/* Counts the phrases of a text in an open-addressed hash table. */
#include "../kernel.h"

enum { TEXT = 1 << 16, SLOTS = 1 << 16, PHRASE = 14 };

struct slot {
    const char *phrase;
    uint32_t hash, count;
};

static struct slot table[SLOTS];

static uint32_t count(const char *phrase) {
    uint32_t hash = 2166136261u;
    for (int i = 0; i < PHRASE; i++)
        hash = (hash ^ (uint8_t)phrase[i]) * 16777619u;
    for (uint32_t probe = hash;; probe++) {
        struct slot *slot = &table[probe % SLOTS];
        if (!slot->phrase)
            *slot = (struct slot){phrase, hash, 0};
        if (slot->hash == hash && memcmp(slot->phrase, phrase, PHRASE) == 0)
            return ++slot->count;
    }
}

int main(int argc, char **argv) {
    static char text[TEXT];
    make_prose(text, TEXT);
    uint32_t checksum = 0;
    for (int round = scaled(argc, argv, 160); round > 0; round--) {
        memset(table, 0, sizeof table);
        for (int i = round % 7; i < TEXT - PHRASE; i++)
            checksum = mix(checksum, count(text + i));
    }
    return report(checksum);
}
