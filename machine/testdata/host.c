/* Uses the host's services. The first argument chooses which. */
#include <coremesh.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

static void put(int fd, const char *text) {
    write(fd, text, strlen(text));
}

static void echo(char **args) {
    for (; *args; args++)
        printf("<%s>", *args);
    for (char **variable = environ; *variable; variable++)
        printf("{%s}", *variable);
}

/* Lines come in pieces, and the higher cores finish theirs first. */
static void lines(int id) {
    printf("core %d:", id);
    fflush(stdout);
    usleep(100 - 10 * id);
    put(1, " one\ntwo\n");
    put(2, "error\n");
    printf("rest of %d", id);
}

static void input(int id) {
    char buffer[10];
    for (int size; (size = read(0, buffer, sizeof buffer)) > 0;)
        printf("%d read %.*s\n", id, size, buffer);
}

static void clocks(void) {
    struct timespec now;
    sleep(3);
    usleep(500000);
    clock_gettime(CLOCK_MONOTONIC, &now);
    printf("%lld.%03ld %lld", (long long)now.tv_sec, now.tv_nsec / 1000000, (long long)time(NULL));
}

static void heap(void) {
    int blocks = 0;
    char *start = sbrk(4096);
    memset(start, 1, 4096);
    sbrk(-4096);
    printf("%d ", ((volatile char *)sbrk(4096))[100]);
    for (char *volatile block; (block = malloc(1 << 20));)
        blocks++;
    printf("%d", blocks);
}

/* Tries everything on each path, and prints a letter for what worked. */
static void files(char **paths) {
    for (; *paths; paths++) {
        struct stat status;
        char text[16] = "";
        FILE *file = fopen(*paths, "r");
        if (file && fgets(text, sizeof text, file))
            printf("r(%s)", text);
        if ((file = fopen(*paths, "a")) && fputs("+", file) >= 0 && fclose(file) == 0)
            printf("w");
        if (stat(*paths, &status) == 0)
            printf("s(%d,%lld)", (int)status.st_size, (long long)status.st_mtime);
        if (rename(*paths, "moved") == 0 && rename("moved", *paths) == 0)
            printf("m");
        printf(";");
    }
}

int main(int argc, char **argv) {
    int id = coremesh_core_id();
    if (strcmp(argv[1], "echo") == 0)
        echo(argv);
    if (strcmp(argv[1], "lines") == 0)
        lines(id);
    if (strcmp(argv[1], "input") == 0)
        input(id);
    if (strcmp(argv[1], "clocks") == 0)
        clocks();
    if (strcmp(argv[1], "heap") == 0)
        heap();
    if (strcmp(argv[1], "files") == 0)
        files(argv + 2);
    if (strcmp(argv[1], "remove") == 0)
        printf("%d", remove(argv[argc - 1]));
    return 0;
}
