/* Programs for the post office, the device of the tests. The first argument chooses one. */
#include <coremesh.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct post_office {
    uint32_t to;      /* private: the receiver of the next letter */
    uint32_t send;    /* a store posts its value */
    uint32_t receive; /* a load parks until any letter is there */
    uint32_t deposit; /* a store asks for a write by DMA to that address, a while later */
    uint32_t stall;   /* a store waits for that many nanoseconds */
};
static volatile struct post_office *const office = (struct post_office *)0xe0000000;

static int id, cores;

static void send(int to, uint32_t value) {
    office->to = to;
    office->send = value;
}

static uint32_t work(uint32_t state, uint32_t steps) {
    while (steps--)
        state = state * 1664525 + 1013904223;
    return state;
}

/* Core 0 hands the next task to whichever worker answers first. */
static void farm(void) {
    enum { TASKS = 120 };
    if (id != 0) {
        send(0, id);
        for (uint32_t task; (task = office->receive) < TASKS;)
            send(0, work(task, task * task * 7919 % 30000) << 8 | id);
        return;
    }
    for (int task = 0; task < TASKS + cores - 1; task++) {
        uint32_t answer = office->receive;
        printf("%08x at %llu\n", answer, (unsigned long long)coremesh_cycles());
        send(answer & 0xff, task);
    }
}

/* Counts how long it takes to see a write by DMA, in a loop without an interaction. */
static void watch(void) {
    for (int round = 0; round < 4; round++) {
        volatile uint32_t flag = 0;
        uint32_t looks = 0;
        work(0, 10000 * id);
        office->deposit = (uintptr_t)&flag;
        while (!flag)
            looks++;
        printf("core %d looked %u times\n", id, looks);
    }
}

static void ring(int rounds, uint32_t steps) {
    uint32_t state = id;
    while (rounds--) {
        send((id + 1) % cores, work(state, steps));
        state = office->receive;
    }
    if (id == 0)
        printf("%08x\n", state);
}

int main(int argc, char **argv) {
    id = coremesh_core_id();
    cores = coremesh_core_count();
    if (strcmp(argv[1], "farm") == 0)
        farm();
    if (strcmp(argv[1], "watch") == 0)
        watch();
    if (strcmp(argv[1], "ring") == 0 && argc == 4)
        ring(atoi(argv[2]), atoi(argv[3]));
    if (strcmp(argv[1], "stall") == 0)
        office->stall = 5000;
    if (strcmp(argv[1], "starve") == 0 && id != 1)
        id += office->receive; /* starve */
    if (strcmp(argv[1], "stray") == 0)
        office->deposit = 0x20000000; /* stray */
    return 0;
}
