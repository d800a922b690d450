/* Has more threads at once than the RAM has whole stacks for, and more text in a pipe than it
 * holds. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { THREADS = 300, BLOCK = 1 << 20, BLOCKS = 40 };

static pthread_barrier_t all_started;
static __thread char own[150 << 10];
static int ends[2];

static void *keep(void *number) {
    volatile char frame[64 << 10];
    frame[0] = own[0] = (long)number;
    pthread_barrier_wait(&all_started);
    usleep((THREADS - (long)number) % 7 * 100);
    return (void *)(long)(frame[0] == (char)(long)number && own[0] == frame[0]);
}

static void *dig(void *unused) {
    volatile char frame[4 << 20];
    return (void *)(long)(frame[0] = 1);
}

static void *fill(void *unused) {
    char *text = calloc(BLOCKS, BLOCK);
    for (int i = 0; i < BLOCKS; i++)
        if (write(ends[1], text, i ? BLOCK : 20 * BLOCK) < BLOCK)
            perror("write");
    close(ends[1]);
    return NULL;
}

static void drain_pipe(void) {
    static char text[BLOCK];
    pthread_t writer;
    long total = 0;
    pipe(ends);
    pthread_create(&writer, NULL, fill, NULL);
    usleep(1000);
    for (long size; (size = read(ends[0], text, sizeof text)) > 0;)
        total += size;
    printf("%ld blocks\n", total / BLOCK);
}

static void ignore(int number) {}

/* A signal's frame is larger than this one's, so it is the first to find no room. */
static void *sink(void *unused) {
    volatile char frame[64];
    raise(SIGUSR1);
    sink(NULL);
    return (void *)(long)frame[0];
}

/* Maps them as glibc does, but for coroutines, whose depth nothing checks. */
static void map_own_stacks(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    size_t size = limit.rlim_cur + 4096;
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, overlaps = 0;
    for (char *last = NULL, *stack;
         (stack = mmap(NULL, size, PROT_NONE, flags, -1, 0)) != MAP_FAILED; last = stack)
        overlaps += last && stack + size > last;
    printf("overlaps: %d\n", overlaps);
}

int main(int count, char **args) {
    signal(SIGUSR1, ignore);
    if (strcmp(args[1], "own") == 0)
        return map_own_stacks(), 0;
    if (strcmp(args[1], "pipe") == 0)
        return drain_pipe(), 0;
    pthread_t threads[THREADS + 1];
    pthread_barrier_init(&all_started, NULL, THREADS + 1);
    for (int round = 0; round < 2; round++) {
        long intact = 0;
        for (long i = 0; i < THREADS; i++)
            if (pthread_create(&threads[i], NULL, keep, (void *)i))
                return printf("no thread %ld\n", i);
        if (strcmp(args[1], "many") != 0)
            pthread_create(&threads[THREADS], NULL, strcmp(args[1], "deep") ? sink : dig, NULL),
                pthread_join(threads[THREADS], NULL);
        pthread_barrier_wait(&all_started);
        for (int i = 0; i < THREADS; i++) {
            void *result;
            pthread_join(threads[i], &result);
            intact += (long)result;
        }
        printf("%ld intact\n", intact);
    }
}
