/* A strict ISO C program may use POSIX's names for itself. */
#define _ANSI_SOURCE
#define _ISOC11_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define OWN(name)                                                                                  \
    int name(void) {                                                                               \
        return puts("own " #name);                                                                 \
    }

OWN(read)
OWN(write)
OWN(open)
OWN(close)
OWN(sleep)
OWN(random)
OWN(sbrk)

int main(void) {
    char *line = malloc(20);
    printf("%s %d %d\n", fgets(line, 20, stdin), rand(), time(NULL) > 0);
    fclose(tmpfile());
    return read() + write() + open() + close() + sleep() + random() + sbrk();
}
