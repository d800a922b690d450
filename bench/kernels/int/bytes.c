/* Byte handling: Base64, a tokeniser's state machine and an edit distance. */
#include "../kernel.h"

enum { TEXT = 3 << 12, COMPARED = 120 };

static void base64(const uint8_t *in, char *out) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (const uint8_t *end = in + TEXT; in < end; in += 3) {
        uint32_t group = in[0] << 16 | in[1] << 8 | in[2];
        for (int shift = 18; shift >= 0; shift -= 6)
            *out++ = digits[group >> shift & 63];
    }
    *out = '\0';
}

static uint32_t tokenise(const char *text) {
    enum { BETWEEN, WORD, NAME, NUMBER } state = BETWEEN;
    uint32_t counts[4] = {0}, value = 0;
    for (char next; (next = *text++);) {
        if (next >= '0' && next <= '9') {
            if (state == BETWEEN)
                state = NUMBER;
            value = value * 10 + next - '0';
        } else if (next >= 'a' && next <= 'z') {
            if (state != NAME)
                state = WORD;
        } else if (next >= 'A' && next <= 'Z') {
            state = NAME;
        } else {
            counts[state]++;
            state = BETWEEN;
        }
    }
    return mix(mix(counts[WORD], counts[NAME]), counts[NUMBER] + value);
}

static uint32_t edit_distance(const char *a, const char *b) {
    uint8_t row[COMPARED + 1];
    for (int j = 0; j <= COMPARED; j++)
        row[j] = j;
    for (int i = 0; i < COMPARED; i++) {
        int diagonal = row[0]++;
        for (int j = 0; j < COMPARED; j++) {
            int replace = diagonal + (a[i] != b[j]);
            int gap = (row[j] < row[j + 1] ? row[j] : row[j + 1]) + 1;
            diagonal = row[j + 1];
            row[j + 1] = replace < gap ? replace : gap;
        }
    }
    return row[COMPARED];
}

int main(int argc, char **argv) {
    static char text[TEXT], encoded[TEXT / 3 * 4 + 1];
    uint32_t checksum = 0;
    for (int round = scaled(argc, argv, 3000); round > 0; round--) {
        if (round % 8 == 0 || !*text)
            make_prose(text, TEXT);
        base64((const uint8_t *)text, encoded);
        checksum = mix(checksum, tokenise(text) + tokenise(encoded));
        checksum = mix(checksum, edit_distance(text, text + round % (TEXT / 2)));
    }
    return report(checksum);
}
