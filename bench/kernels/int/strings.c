/* The C library at work: malloc, realloc, free and the string functions. */
#include "../kernel.h"

enum { TEXT = 1 << 14, STRINGS = 1024, LONGEST = 400 };

static char *excerpt(const char *text) {
    size_t length = next_random() % 60 + 1;
    char *copy = malloc(length + 1);
    memcpy(copy, text + next_random() % (TEXT - 64), length);
    copy[length] = '\0';
    return copy;
}

int main(int argc, char **argv) {
    static char text[TEXT], *strings[STRINGS];
    uint32_t checksum = 0;
    make_prose(text, TEXT);
    for (int i = 0; i < STRINGS; i++)
        strings[i] = excerpt(text);
    for (int round = scaled(argc, argv, 500000); round > 0; round--) {
        char **string = &strings[next_random() % STRINGS], *piece = excerpt(text);
        size_t length = strlen(*string);
        if (length > LONGEST) {
            free(*string);
            *string = piece;
            continue;
        }
        *string = strcat(realloc(*string, length + strlen(piece) + 1), piece);
        char *word = strstr(*string, "network"), *space = strchr(*string, ' ');
        checksum = mix(checksum, (word ? word - *string : 0) + (strcmp(*string, piece) > 0));
        if (space && round % 4 == 0)
            memmove(*string, space + 1, strlen(space));
        free(piece);
    }
    return report(checksum);
}
