/* Relies on the rights of pages, in ways that print the same on any kernel. */
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 4096, PAGES = 16, READ_WRITE = PROT_READ | PROT_WRITE };

static char data[PAGES * PAGE] __attribute__((aligned(PAGE)));
static char *volatile watched;
static volatile unsigned dirty;
static sigjmp_buf recovery;

static char *map(int pages, int protection) {
    return mmap(NULL, pages * PAGE, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void catch_faults(void (*handler)(int, siginfo_t *, void *)) {
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO}, NULL);
}

static void mark_dirty(int number, siginfo_t *info, void *context) {
    int page = ((char *)info->si_addr - watched) / PAGE;
    dirty |= 1 << page;
    mprotect(watched + page * PAGE, PAGE, READ_WRITE);
}

/* The loop is hot long before it comes to the last page that it writes. */
static void find_dirty_pages(char *memory) {
    watched = memory, dirty = 0;
    catch_faults(mark_dirty);
    mprotect(memory, PAGES * PAGE, PROT_READ);
    unsigned sum = 0;
    for (int i = 0; i < PAGES * PAGE; i++) {
        sum += watched[i];
        if (i % (5 * PAGE) == 77)
            watched[i + 1] = 3;
    }
    struct __attribute__((packed)) {
        int value;
    } volatile *across = (void *)(memory + 8 * PAGE - 2);
    across->value = 1;
    printf("dirty pages %#x, sum %u\n", dirty, sum);
}

static void recover(int number, siginfo_t *info, void *context) {
    printf("fault at %+ld, %s\n", (long)((char *)info->si_addr - watched),
           info->si_code == SEGV_MAPERR ? "not mapped" : "not allowed");
    siglongjmp(recovery, 1);
}

static void probe(char *address) {
    if (!sigsetjmp(recovery, 1))
        printf("read %d\n", *(volatile char *)address);
}

/* Has no call of mprotect before it. */
static void probe_mappings(void) {
    watched = map(3, PROT_READ);
    munmap(watched + PAGE, PAGE);
    catch_faults(recover);
    for (int page = 0; page < 3; page++)
        probe(watched + page * PAGE + 9);
    int ends[2];
    pipe(ends), write(ends[1], "x", 1);
    printf("a read into it fails: %d\n", read(ends[0], watched, 1) < 0 && errno == EFAULT);
}

static void *find_in_data(void *unused) {
    find_dirty_pages(data);
    return NULL;
}

static void *allocate(void *unused) {
    return malloc(100);
}

static void in_a_thread(void *work(void *)) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, NULL) == 0)
        pthread_join(thread, NULL);
}

/* Does what glibc and a reporter of crashes do, and then what only a check would notice. */
static int stay_unchecked(void) {
    signal(SIGSEGV, _exit), signal(SIGABRT, _exit);
    in_a_thread(allocate);
    volatile char *page = map(1, PROT_READ);
    munmap((char *)page, PAGE);
    return *page;
}

/* Has a handler for SIGSEGV alone, but no page that is meant to fault. */
static int report_crashes(void) {
    signal(SIGSEGV, _exit);
    in_a_thread(allocate);
    FILE *input = tmpfile();
    fputc(0, input), fflush(input);
    munmap(mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE, fileno(input), 0), PAGE);
    char *volatile block = malloc(1 << 20);
    free(block);
    return block[PAGE];
}

static int probe_freed_page(void) {
    catch_faults(recover);
    watched = map(1, READ_WRITE);
    munmap(watched, PAGE);
    return probe(watched), 0;
}

static int commit_on_demand(void) {
    catch_faults(mark_dirty);
    watched = mmap(NULL, 1 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    *(volatile char *)(watched + 3 * PAGE) = 1;
    return printf("committed %#x\n", dirty), 0;
}

int main(int count, char **args) {
    volatile char *block = valloc(2 * PAGE);
    switch (count > 1 ? args[1][0] : 0) {
    case 'g':
        mprotect((char *)block + PAGE, PAGE, PROT_NONE);
        for (int i = 0; i <= PAGE; i++)
            block[i] = 1;
        return 0;
    case 'r':
        mprotect(data, PAGE, PROT_READ);
        return ++*(volatile char *)data;
    case 't':
        return in_a_thread(find_in_data), 0;
    case 'u':
        return stay_unchecked();
    case 'c':
        return report_crashes();
    case 'f':
        return probe_freed_page();
    case 'd':
        return commit_on_demand();
    case 'n':
        return *(volatile char *)map(1, PROT_NONE);
    }
    probe_mappings();
    find_dirty_pages(map(PAGES, READ_WRITE));
    find_dirty_pages(valloc(PAGES * PAGE));
    find_dirty_pages(data);
}
