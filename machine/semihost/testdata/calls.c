/* Prints what Linux's calls answer, in a form that is the same on any kernel. */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <unistd.h>

#define SHOW(call) (errno = 0, show(#call, (long)(call)))
static void show(const char *call, long result) {
    printf("%s = %ld %s\n", call, result, result < 0 ? strerrorname_np(errno) : "");
}

static void files(void) {
    char text[64] = "";
    struct stat s;
    umask(027);
    SHOW(mkdir("d", 0777) + chdir("d"));
    SHOW(strcmp(strrchr(getcwd(text, sizeof text), '/'), "/d"));
    int fd = open("f", O_RDWR | O_CREAT, 0666), copy = fcntl(fd, F_DUPFD_CLOEXEC, 20), ends[2];
    SHOW(writev(fd, (struct iovec[]){{"abc", 3}, {"defg", 4}}, 2));
    SHOW(lseek(copy, 0, SEEK_CUR) + 10 * fcntl(copy, F_GETFD));
    SHOW(pread(fd, text, 9, 5) + text[0]);
    SHOW(link("f", "g") + symlink("f", "l") + truncate("l", 6));
    SHOW(readlink("l", text, 9));
    SHOW(readlink("f", text, 9));
    SHOW(futimens(fd, (struct timespec[]){{5, 0}, {77, 0}}) + stat("g", &s));
    printf("%o %d %ld %ld\n", s.st_mode, (int)s.st_nlink, (long)s.st_size, (long)s.st_mtime);
    SHOW(flock(fd, LOCK_EX) + lockf(fd, F_TLOCK, 0));
    SHOW(flock(open("f", O_RDONLY), LOCK_SH | LOCK_NB));
    static char longName[5000];
    SHOW(open(memset(longName, 'a', sizeof longName - 1), O_RDONLY));
    SHOW(access("soon/f", F_OK) + symlink(".", "soon") + stat("soon/g", &s) + s.st_nlink);
    SHOW(unlink("soon") + mkdir("soon", 0777) + close(creat("soon/g", 0666)));
    SHOW(stat("soon/g", &s) + s.st_nlink);
    struct dirent **names;
    for (int i = 0, count = scandir(".", &names, NULL, alphasort); i < count; i++)
        printf("%s %d\n", names[i]->d_name, names[i]->d_type);
    SHOW(pipe(ends) ?: write(ends[1], "xy", 2));
    SHOW(close(ends[1]) ?: read(ends[0], text, 9));
    SHOW(read(ends[0], text, 9));

    char *shared = mmap(NULL, 6, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    char *private = mmap(NULL, 6, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0);
    private[0] = 'P', shared[1] = 'S';
    SHOW(pwrite(fd, "W", 1, 2));
    printf("%s %s\n", shared, private);
    shared[3] = 'U';
    munmap(shared, 6);
    printf("%.*s\n", (int)pread(fd, text, 9, 0), text);
}

static void memory(void) {
    for (int i = 0; i < 40; i++) { /* more in all than there is RAM */
        char *block = calloc(100, 1 << 20);
        if (block[i] + block[99 << 20])
            puts("not zero");
        block[i + 1] = block[99 << 20] = 7;
        block = realloc(block, 101 << 20);
        if (block[i + 1] != 7)
            puts("not moved");
        free(block);
    }
}

static volatile int caught, onOwnStack;
static char signalStack[1 << 16];
static void handle(int number, siginfo_t *info, void *context) {
    caught += number == info->si_signo;
    onOwnStack = (size_t)((char *)context - signalStack) < sizeof signalStack;
}

static void signals(void) {
    struct sigaction action = {.sa_sigaction = handle, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigset_t all, old;
    sigaltstack(&(stack_t){.ss_sp = signalStack, .ss_size = sizeof signalStack}, NULL);
    sigaction(SIGUSR1, &action, NULL);
    sigaction(SIGALRM, &action, NULL);
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &old);
    SHOW(raise(SIGUSR1) ?: raise(SIGCHLD) ?: caught);
    SHOW(sigprocmask(SIG_SETMASK, &old, NULL) ?: caught + 10 * onOwnStack);
    ualarm(1000, 0);
    for (double x = 0, y = 0; caught < 2; x += 1, y += 2)
        if (2 * x != y)
            puts("registers changed");
    ualarm(200000, 0);
    SHOW(sleep(100) > 90 && caught == 3);
}

static int recurse(volatile char *outer) {
    volatile char frame[100] = {*outer};
    return recurse(frame) + frame[1];
}

static void scratch_files(void) {
    FILE *file = tmpfile();
    SHOW(file && fputs("kept", file) >= 0 && fseek(file, 1, SEEK_SET) == 0 ? getc(file) : 0);
    SHOW(access("tmpfile.0", F_OK));
    char name[] = "/tmp/gfortrantmpXXXXXX";
    SHOW(mkstemp(name) >= 0 && unlink(name) == 0);
}

static void readiness(void) {
    int ends[2];
    fd_set in, out;
    struct timeval timeout = {0, 2000};
    pipe(ends);
    for (int round = 0; round < 3; round++) {
        FD_ZERO(&in);
        FD_ZERO(&out);
        FD_SET(ends[0], &in);
        if (round == 1)
            FD_SET(ends[1], &out), write(ends[1], "x", 1);
        if (round == 2)
            read(ends[0], &(char){0}, 1), close(ends[1]);
        SHOW(select(ends[1] + 1, &in, &out, NULL, &timeout));
        SHOW(FD_ISSET(ends[0], &in) + 2 * FD_ISSET(ends[1], &out) + timeout.tv_usec);
        struct pollfd entry = {ends[0], POLLIN};
        SHOW(100 * poll(&entry, 1, 1));
        SHOW(entry.revents);
    }
    FD_SET(ends[1], &in);
    SHOW(select(ends[1] + 1, &in, NULL, NULL, NULL));
}

static void *announce(void *text) {
    puts(text);
    return NULL;
}

// Ranks count in a mapped file under a lock, and the last one prints the sum.
static int count_together(void) {
    int fd = open("sum", O_RDWR | O_CREAT, 0666);
    ftruncate(fd, sizeof(int));
    int *sum = mmap(NULL, sizeof *sum, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    for (int i = 0; i < 10; i++) {
        flock(fd, LOCK_EX);
        if (++*sum == 30)
            puts("all have counted");
        flock(fd, LOCK_UN);
    }
    return 0;
}

int main(int count, char **args) {
    switch (count > 1 ? args[1][0] : 0) {
    case 'r':
        return recurse("");
    case 'v': {
        volatile char array[count * 50000000];
        return array[0] = 0;
    }
    case 'm':
        return !malloc(1 << 30);
    case 't': {
        pthread_t thread;
        int error = pthread_create(&thread, NULL, announce, "a second thread");
        return error ? error != EAGAIN : pthread_join(thread, NULL);
    }
    case 'p':
        printf("terminal %d\n", isatty(1));
        return pause();
    case 'c':
        return count_together();
    case 'a':
        alarm(1);
        sleep(2);
        return puts("survived");
    }
    scratch_files();
    files();
    memory();
    signals();
    readiness();
}
