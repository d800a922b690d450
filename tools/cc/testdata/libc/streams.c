/* Random reads, writes and seeks on one file, then the corners of opening and closing. */
#include "random.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char bytes[20000];

static unsigned checksum(const char *text, long size) {
    unsigned sum = 0;
    for (long i = 0; i < size; i++)
        sum = sum * 31 + (unsigned char)text[i];
    return sum;
}

static void write_some(FILE *file) {
    int size = below(5) ? below(100) : below(sizeof bytes);
    for (int i = 0; i < size; i++)
        bytes[i] = below(150) ? 'a' + below(26) : '\n';
    if (below(2))
        printf("fwrite %zu", fwrite(bytes, 1, size, file));
    else
        printf("fprintf %d", fprintf(file, "%.*s%d", size, bytes, size));
    printf(" %d", fputc(200, file));
}

static void read_some(FILE *file) {
    static char *line;
    static size_t capacity;
    long size = below(5) ? below(100) + 1 : below(sizeof bytes) + 1;
    switch (below(4)) {
    case 0:
        size = fread(bytes, 1, size, file);
        printf("fread %ld %u", size, checksum(bytes, size));
        break;
    case 1:
        printf("fgets %u", fgets(bytes, size, file) ? checksum(bytes, strlen(bytes)) : 0);
        break;
    case 2:
        size = getline(&line, &capacity, file);
        printf("getline %ld %u", size, checksum(line, size));
        break;
    default:
        printf("ungetc %d", ungetc(fgetc(file), file));
    }
}

static void exercise(const char *mode, int buffering) {
    FILE *file = fopen("data", mode);
    setvbuf(file, NULL, buffering, 0);
    for (int round = 0; round < 300; round++) {
        fseek(file, 0, below(2) ? SEEK_CUR : SEEK_END);
        if (below(2))
            fseek(file, below(ftell(file) + 1), SEEK_SET);
        void (*act)(FILE *) = below(3) ? read_some : write_some;
        for (int repeat = below(4); repeat >= 0; repeat--) {
            act(file);
            printf(" at %ld, %d %d\n", ftell(file), !!feof(file), !!ferror(file));
        }
    }
    printf("fclose %d\n", fclose(file));
}

static void refuse(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    printf("%s %s: %s\n", path, mode, file ? "opened" : strerror(errno));
}

__attribute__((destructor)) static void last(void) {
    printf("destructor without a newline");
}

int main(void) {
    exercise("w+", _IOFBF);
    exercise("r+", _IOLBF);
    exercise("a+", _IOFBF);
    exercise("w+b", _IONBF);
    refuse("absent", "r");
    refuse("data", "wx");
    refuse("data", "q");
    printf("%d %d %d\n", !fdopen(-1, "w"), !fdopen(77, "r"), !fdopen(1, "q"));

    FILE *file = fopen("data", "r");
    printf("%d", fputc('x', file));
    printf(" %d\n", !!ferror(file));
    ungetc('z', file);
    printf("%c\n", fgetc(file));
    fclose(file);

    file = tmpfile();
    fpos_t mark;
    fputs("one\n", file);
    fgetpos(file, &mark);
    fputs("two\n", file);
    fsetpos(file, &mark);
    printf("%s", fgets(bytes, 10, file));

    char name[L_tmpnam];
    printf("%d", tmpnam(name) == name && strcmp(name, tmpnam(NULL)) != 0);
    printf(" %d\n", fopen(name, "r") == NULL);

    printf("%d\n", rename("data", "input"));
    printf("%s\n", fgets(bytes, 20, freopen("input", "r", stdin)));
    fputs("left open", fopen("unclosed", "w"));
    fflush(NULL);
    printf("%s\n", fgets(bytes, 20, fopen("unclosed", "r")));
    printf("%d\n", remove("input") + remove("unclosed"));
    return 7;
}
