#include "../linux.h"

#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

void abort(void) {
    fflush(stdout);
    raise(SIGABRT); /* runs the program's handler, if it has one */
    for (;;)
        SYSCALL(kill, SYSCALL(getpid), SIGABRT);
}

void __assert_func(const char *file, int line, const char *function, const char *expression) {
    fprintf(stderr, "%s:%d: %s: Assertion `%s' failed.\n", file, line, function ? function : "?",
            expression);
    abort();
}
