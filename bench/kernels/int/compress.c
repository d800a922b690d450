/* LZ77 with hash chains and bit packing: compresses a text, expands it and takes its CRC. */
#include "../kernel.h"

enum { TEXT = 1 << 16, WINDOW_BITS = 12, LENGTH_BITS = 5, SHORTEST = 3, HASHES = 1 << 12 };
enum { LONGEST = SHORTEST + (1 << LENGTH_BITS) - 1, PROBES = 16 };

struct bits {
    uint8_t *next;
    uint32_t held;
    int count;
};

static void put_bits(struct bits *bits, uint32_t value, int count) {
    bits->held |= value << bits->count;
    for (bits->count += count; bits->count >= 8; bits->count -= 8, bits->held >>= 8)
        *bits->next++ = bits->held;
}

static uint32_t get_bits(struct bits *bits, int count) {
    for (; bits->count < count; bits->count += 8)
        bits->held |= *bits->next++ << bits->count;
    uint32_t value = bits->held & ((1 << count) - 1);
    bits->held >>= count;
    bits->count -= count;
    return value;
}

static size_t compress(const uint8_t *text, uint8_t *packed) {
    static int newest[HASHES], earlier[TEXT];
    struct bits bits = {.next = packed};
    memset(newest, 0xff, sizeof newest);
    for (int at = 0, covered = 0; at < TEXT; at++) {
        int hash = (text[at] << 8 ^ text[at + 1] << 4 ^ text[at + 2]) % HASHES;
        earlier[at] = newest[hash];
        newest[hash] = at;
        if (at < covered)
            continue;
        int best = 1, distance = 0;
        for (int from = earlier[at], probes = PROBES;
             from >= 0 && at - from < 1 << WINDOW_BITS && probes-- > 0; from = earlier[from]) {
            int length = 0;
            while (length < LONGEST && text[from + length] == text[at + length])
                length++;
            if (length >= SHORTEST && length > best)
                best = length, distance = at - from;
        }
        if (distance)
            put_bits(&bits, ((best - SHORTEST) << WINDOW_BITS | distance) << 1 | 1,
                     1 + WINDOW_BITS + LENGTH_BITS);
        else
            put_bits(&bits, text[at] << 1, 9);
        covered = at + best;
    }
    put_bits(&bits, 0, 7);
    return bits.next - packed;
}

static void expand(uint8_t *packed, uint8_t *text) {
    struct bits bits = {.next = packed};
    for (const uint8_t *end = text + TEXT; text < end;) {
        if (!get_bits(&bits, 1)) {
            *text++ = get_bits(&bits, 8);
            continue;
        }
        const uint8_t *from = text - get_bits(&bits, WINDOW_BITS);
        for (int length = get_bits(&bits, LENGTH_BITS) + SHORTEST; length > 0; length--)
            *text++ = *from++;
    }
}

int main(int argc, char **argv) {
    static uint8_t text[TEXT + LONGEST], packed[2 * TEXT], expanded[TEXT + LONGEST];
    uint32_t table[256], crc = 0;
    for (uint32_t i = 0; i < 256; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xedb88320 : 0);
    }
    for (int round = scaled(argc, argv, 200); round > 0; round--) {
        make_prose((char *)text, TEXT);
        crc += compress(text, packed);
        expand(packed, expanded);
        if (memcmp(text, expanded, TEXT) != 0)
            return 1;
        for (int i = 0; i < TEXT; i++)
            crc = crc >> 8 ^ table[(crc ^ expanded[i]) & 255];
    }
    return report(crc);
}
