// Uses MPIP without MPI. The argument names what to do.
#include <assert.h>
#include <coremesh.h>
#include <mpip.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int core, cores;

static void await(unsigned reg, uint32_t value) {
    while (mpip_read(reg) != value)
        ;
}

static void start_send(int to, const void *message, size_t size) {
    mpip_write(MPIP_REG_DEST, to);
    mpip_write(MPIP_REG_SRC_ADDR, (uintptr_t)message);
    mpip_write(MPIP_REG_TAM, size);
    mpip_write(MPIP_REG_WR_RQ, 1);
}

static uint32_t unread(int from) {
    mpip_write(MPIP_REG_READ_DEST, from);
    return mpip_read(MPIP_REG_UNREAD);
}

static void receive(int from, void *buffer) {
    mpip_write(MPIP_REG_READ_DEST, from);
    mpip_write(MPIP_REG_RD_REQ, (uintptr_t)buffer);
    await(MPIP_REG_READ_ACK, MPIP_ACK);
}

// Core 1 sends ten numbers to an inbox that holds three, and is held up at the fourth.
static void pressure(void) {
    for (int i = 0; core == 1 && i < 10; i++) {
        start_send(0, &i, sizeof i);
        int held = mpip_read(MPIP_REG_BUSY_FLAG) == MPIP_CH_BUSY;
        assert(i > 3 || held == (i == 3));
        await(MPIP_REG_WRITE_ACK, MPIP_ACK);
        assert((coremesh_cycles() > 1000000) == (i >= 3));
    }
    if (core != 0)
        return;
    usleep(1000);
    assert(unread(2) == 0 && unread(1) == 4 && mpip_read(MPIP_REG_READ_SIZE) == sizeof(int));
    for (int i = 0, got; i < 10; i++) {
        receive(1, &got);
        assert(got == i);
    }
    assert(unread(1) == 0);
}

// A message that no inbox holds, read before it is sent.
static void large(void) {
    static char data[100000];
    if (core == 1) {
        usleep(10);
        memset(data, 7, sizeof data);
        start_send(0, data, sizeof data - 1);
        await(MPIP_REG_WRITE_ACK, MPIP_ACK);
        memset(data, 0, sizeof data);
    } else if (core == 0) {
        receive(1, data);
        assert(data[0] == 7 && data[sizeof data - 2] == 7 && data[sizeof data - 1] == 0);
    }
}

// In each round another core is late, and nobody may leave before it has come.
static void barriers(void) {
    for (int round = 0; round < 2 * cores; round++) {
        uint64_t due = 20000 * (round + 1);
        while (round % cores == core && coremesh_cycles() < due)
            ;
        await(MPIP_REG_BARRIER, MPIP_BARRIER_REACHED);
        assert(coremesh_cycles() >= due && mpip_read(MPIP_REG_BARRIER) == MPIP_BARRIER_REACHED);
        mpip_write(MPIP_REG_CLR_BARRIER, 1);
    }
}

// Random descriptors, nearly valid. Any ending will do but a crash of the simulator.
static void noise(int seed) {
    static struct mpip_descriptor descriptors[16];
    static char buffer[MPIP_MAX_ACCESS];
    srand(seed * cores + core);
    for (int i = 0; i < 400; i++) {
        struct mpip_descriptor *d = &descriptors[rand() % 16];
        int wild = rand() % 1500 == 0;
        do
            d->command = i == 0 ? MPIP_COMMAND_OPEN_WINDOW : 1 + rand() % MPIP_COMMAND_UNLOCK;
        while (i > 0 && !wild && d->command >= MPIP_COMMAND_WAIT &&
               d->command <= MPIP_COMMAND_CLOSE_WINDOW);
        d->flags = rand();
        d->operation = rand() % MPIP_OPERATION_COUNT;
        d->element = rand() % MPIP_ELEMENT_COUNT;
        mpip_set(&d->context, d->command >= MPIP_COMMAND_OPEN_WINDOW ? 0 : rand() % 3);
        mpip_set(&d->core, d->command == MPIP_COMMAND_RECEIVE ? rand() % 5 - 2 : rand() % cores);
        mpip_set(&d->tag, rand() % 2);
        mpip_set(&d->size, i == 0 ? 1024 : rand() % 20 * 8);
        mpip_set_address(&d->address, d->command == MPIP_COMMAND_CANCEL
                                          ? (char *)&descriptors[rand() % 16]
                                          : buffer);
        mpip_set(&d->run, d->operation == MPIP_OPERATION_SWAP_IF_EQUAL ? 0 : rand() % 2 * 8);
        mpip_set_long(&d->stride, rand() % 24);
        if (wild)
            ((char *)d)[rand() % sizeof *d] = rand();
        if (d->command == MPIP_COMMAND_FLUSH)
            mpip_run(d);
        else
            mpip_post(d);
        if (i == 0)
            usleep(10);
    }
}

int main(int argc, char **argv) {
    static struct mpip_descriptor descriptor;
    core = mpip_read(MPIP_REG_CORE);
    cores = mpip_read(MPIP_REG_CORES);
    assert(argc == 2 && core == coremesh_core_id() && cores == coremesh_core_count());
#define CASE(name) if (strcmp(argv[1], name) == 0)
    // clang-format off
    CASE("pressure") pressure();
    CASE("large") large();
    CASE("barriers") barriers();
    if (atoi(argv[1]) > 0) noise(atoi(argv[1]));
    if (core != 0) return 0;
    CASE("no sender") while (unread(1) == 0) {}
    CASE("no receiver") start_send(1, malloc(1 << 20), 1 << 20), await(MPIP_REG_WRITE_ACK, MPIP_ACK);
    CASE("lone barrier") await(MPIP_REG_BARRIER, MPIP_BARRIER_REACHED);
    CASE("busy") start_send(1, malloc(1 << 20), 1 << 20), start_send(1, &core, 4);
    CASE("no such core") start_send(cores, &core, 4);
    CASE("null source") start_send(1, NULL, 4);
    CASE("write to code") start_send(0, &core, 4), receive(0, main);
    CASE("no such register") mpip_read(MPIP_REG_WR_RQ);
    CASE("no such command") mpip_run(&descriptor);
    CASE("null descriptor") mpip_run((struct mpip_descriptor *)8);
    CASE("endless chain") descriptor.command = MPIP_COMMAND_FLUSH, mpip_set_address(&descriptor.next, &descriptor), mpip_run(&descriptor);
    // clang-format on
    return 0;
}
