/* Firmware on picolibc's own start-up code and semihosting. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static volatile int copied_from_flash = 41;

int main(int argc, char **argv) {
    if (strcmp(argv[argc - 1], "null") == 0)
        return *(volatile int *)8;
    char text[16] = "";
    FILE *file = fopen("note.txt", "w+");
    fputs("one two", file);
    fseek(file, -3, SEEK_END);
    fgets(text, sizeof text, file);
    fclose(file);
    int moved = remove("note.txt"), absent = !fopen("note.txt", "r") && errno == ENOENT;
    printf("%d %s %s %d %d %c %lld\n", copied_from_flash + 1, argv[argc - 1], text, moved, absent,
           getchar(), (long long)time(NULL));
    exit(7);
}
