/* Files, options, dates and the process: the POSIX calls that MPI programs commonly make. */
#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/times.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#define SHOW(call) show(#call, (errno = 0, (call)))

static void show(const char *call, long long result) {
    const char *cause = errno == EBADF          ? "EBADF"
                        : errno == ENAMETOOLONG ? "ENAMETOOLONG"
                                                : strerror(errno);
    printf("%s = %lld %s\n", call, result, result == -1 ? cause : "");
}

static void files(void) {
    struct stat status;
    char text[PATH_MAX] = "";
    SHOW(mkdir("folder", 0777));
    SHOW(mkdir("folder", 0777));
    int fd = open("folder/file", O_RDWR | O_CREAT | O_EXCL, 0644);
    SHOW(open("folder/file", O_RDWR | O_CREAT | O_EXCL, 0644));
    SHOW(write(fd, "0123456789", 10));
    SHOW(pwrite(fd, "ab", 2, 3));
    SHOW(lseek(fd, -8, SEEK_CUR));
    SHOW(read(fd, text, 4));
    SHOW(pread(fd, text + 4, 20, 8));
    puts(text);
    SHOW(fsync(fd));
    SHOW(ftruncate(fd, 6));
    SHOW(fstat(fd, &status) ? -1 : status.st_size * S_ISREG(status.st_mode));
    SHOW(isatty(fd));
    SHOW(close(fd));
    SHOW(close(fd));
    SHOW(stat("folder", &status) ? -1 : S_ISDIR(status.st_mode));
    SHOW(lstat("absent", &status));
    SHOW(access("folder/file", R_OK | W_OK));
    SHOW(rmdir("folder"));
    SHOW(unlink("folder/file"));
    SHOW(remove("folder"));
    SHOW(getcwd(text, sizeof text) == text && *text == '/');
    SHOW(close(mkstemp(strcpy(text, "tempXXXXXX"))) || unlink(text));
    puts(basename(strcpy(text, "a/b.c")));
}

static void options(void) {
    char *words[] = {"name", "-a1", "file", "-b", "-x", "-a", NULL};
    for (int pass = 0; pass < 2; pass++, optind = 1)
        for (int option; (option = getopt(6 - pass, words, "a:b")) != -1;)
            printf("%c %s\n", option, option == 'a' ? optarg : "");
}

static void clocks(void) {
    char text[100];
    time_t moment = 1700000000;
    strftime(text, sizeof text, "%F %T %a %b %j", localtime(&moment));
    printf("%s %s", text, ctime(&moment));
    SHOW(mktime(localtime(&moment)));

    struct timespec before, after;
    struct timeval now;
    struct rusage used;
    SHOW(clock_gettime(CLOCK_MONOTONIC, &before));
    SHOW(usleep(1000) || nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL) || sleep(0));
    SHOW(clock_gettime(CLOCK_MONOTONIC, &after));
    SHOW((after.tv_sec - before.tv_sec) * 1000000000LL + after.tv_nsec - before.tv_nsec >= 2000000);
    SHOW(gettimeofday(&now, NULL) == 0 && now.tv_sec > 0 && time(NULL) >= now.tv_sec);
    SHOW(timespec_get(&after, TIME_UTC) == TIME_UTC && after.tv_sec >= now.tv_sec);
    SHOW(clock_getres(CLOCK_MONOTONIC_RAW, &after));
    SHOW(clock() > 0 && CLOCKS_PER_SEC == 1000000 && times(&(struct tms){0}) != (clock_t)-1);
    SHOW(getrusage(RUSAGE_SELF, &used) || used.ru_maxrss < 0);
}

static jmp_buf escape;

static void leave(int number) {
    longjmp(escape, number);
}

static void process(void) {
    char name[HOST_NAME_MAX + 1];
    struct utsname system;
    SHOW(gethostname(name, sizeof name) || uname(&system) || strcmp(name, system.nodename));
    SHOW(gethostname(name, 1));
    SHOW(getpid() > 0 && sysconf(_SC_NPROCESSORS_ONLN) > 0 && sched_yield() == 0);
    SHOW(sysconf(_SC_PAGESIZE) == getpagesize());
    SHOW(sysconf(_SC_CLK_TCK));
    SHOW(atoi(getenv("ANSWER")));
    SHOW(setenv("ADDED", "8", 1) ? -1 : atoi(getenv("ADDED")));
    SHOW(strtol("99999999999999999999", NULL, 10) == LONG_MAX && errno == ERANGE);
    char *pages = mmap(NULL, 10000, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    SHOW((size_t)pages % 4096 + pages[9999]++ + munmap(pages, 10000));
    SHOW(sigaction(SIGINT, &(struct sigaction){.sa_handler = leave}, NULL));
    if (setjmp(escape) == 0)
        raise(SIGINT);
    else
        puts("caught");
}

static _Thread_local int initialised = 5, zeroed;
static _Thread_local _Alignas(32) double aligned;

int main(int argc, char **argv) {
    files();
    options();
    clocks();
    process();
    printf("%d %d %d %s\n", initialised++, zeroed++, (int)((size_t)&aligned % 32), argv[argc - 1]);
    printf("%.12g %.12g %.6g\n", pow(argc, M_PI), sin(argc) + exp(argc), logf(argc) + sqrtf(argc));
    return 0;
}
