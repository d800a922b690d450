/* Uses of interrupts, timers and mailboxes. The argument names one. */
#include <assert.h>
#include <coremesh.h>
#include <mpi.h>
#include <mpip.h>
#include <stdio.h>
#include <string.h>

static int me, cores;
static volatile int calls;

static void count(int line) {
    (void)line;
    calls++;
}

static void await(int wanted) {
    int were_on = coremesh_interrupts_off();
    while (calls < wanted)
        coremesh_sleep();
    coremesh_interrupts_restore(were_on);
}

/* Uses the multiplier, the flags and the floating-point registers. */
static __attribute__((noinline)) uint64_t churn(uint64_t seed, int steps) {
    double a = 1, b = 2, c = 3;
    for (int i = 0; i < steps; i++) {
        seed = seed * 6364136223846793005u + (seed >> 40) % 1009;
        a += b / c, b += 0.25, c += (int)(seed & 3);
    }
    return seed + (int)(a * 1000);
}

static volatile uint64_t noise;

static void disturb(int line) {
    noise = churn(noise, 3);
    calls++;
    coremesh_timer_after(line - COREMESH_LINE_TIMER, 137 + calls % 50);
}

static void registers(void) {
    static volatile int steps = 20000;
    uint64_t calm = churn(1, steps);
    coremesh_on_interrupt(COREMESH_LINE_TIMER, disturb);
    coremesh_timer_after(0, 100);
    assert(churn(1, steps) == calm && calls > 500);
    coremesh_timer_stop(0);
}

static void timers(void) {
    coremesh_on_interrupt(COREMESH_LINE_TIMER, count);
    coremesh_on_interrupt(COREMESH_LINE_TIMER + 1, count);
    coremesh_timer_at(0, 1000000);
    coremesh_timer_at(0, 9000000000); /* past 32 bits */
    coremesh_timer_at(1, 3000000);
    coremesh_timer_at(1, 2000000);
    await(1);
    assert(coremesh_time_ns() - 2000000 < 500);
    await(2);
    assert(coremesh_time_ns() - 9000000000 < 500);
    uint64_t start = coremesh_time_ns();
    coremesh_timer_after(0, 100000);
    while (calls < 3)
        continue;
    assert(coremesh_time_ns() - start - 100000 < 500);
    coremesh_timer_at(0, 5);
    assert(calls == 4);
}

static char order[4];

static void note(int line) {
    order[calls++] = '0' + line - COREMESH_LINE_FREE;
}

static void masks(void) {
    coremesh_raise(COREMESH_LINE_FREE + 2);
    int were_on = coremesh_interrupts_off();
    for (int i = 0; i < 3; i++)
        assert(coremesh_on_interrupt(COREMESH_LINE_FREE + i, note) == NULL);
    coremesh_raise(COREMESH_LINE_FREE + 1);
    coremesh_interrupts_restore(coremesh_interrupts_off());
    noise = churn(1, 1000);
    assert(calls == 0);
    coremesh_interrupts_restore(were_on);
    assert(calls == 2);
    coremesh_raise(COREMESH_LINE_FREE);
    assert(strcmp(order, "120") == 0);
    assert(coremesh_on_interrupt(COREMESH_LINE_FREE, NULL) == note);
    coremesh_raise(COREMESH_LINE_FREE);
    assert(calls == 3);
}

/* Critical sections get hot in a handler, while another line waits. */
static void take_turns(int line) {
    coremesh_raise(line + 1);
    for (int i = 0; i < 20000; i++)
        coremesh_interrupts_restore(coremesh_interrupts_off());
    assert(calls == 0);
}

static void sections(void) {
    coremesh_on_interrupt(COREMESH_LINE_FREE, take_turns);
    coremesh_on_interrupt(COREMESH_LINE_FREE + 1, count);
    coremesh_raise(COREMESH_LINE_FREE);
    assert(calls == 1);
}

static unsigned char expected[64];

static void take_in_order(int line) {
    unsigned char number;
    int sender;
    assert(coremesh_mailbox_receive(line - COREMESH_LINE_MAILBOX, &number, 1, &sender) == 1);
    assert(number == expected[sender]++);
    calls++;
}

/* Rank 0 never leaves its loop but for a handler. */
static void crowd(void) {
    enum { LETTERS = 20 };
    if (me == 0) {
        noise = churn(1, 500);
        coremesh_on_interrupt(COREMESH_LINE_MAILBOX + 1, take_in_order);
        while (calls < LETTERS * (cores - 1))
            continue;
        coremesh_mailbox_send(COREMESH_ALL_OTHERS, 0, "done", 5);
        return;
    }
    for (unsigned char number = 0; number < LETTERS; number++)
        coremesh_mailbox_send(0, 1, &number, 1);
    char text[8];
    while (coremesh_mailbox_receive(0, text, sizeof text, NULL) < 0)
        continue;
    assert(strcmp(text, "done") == 0 && coremesh_mailbox_peek(0) == -1);
}

/* The last rank sends until it is lost. */
static void loss(void) {
    static char large[4000];
    while (me == cores - 1)
        coremesh_mailbox_send(COREMESH_ALL_OTHERS, 0, large, sizeof large);
    coremesh_on_interrupt(COREMESH_LINE_LOSS, count);
    await(1);
    int letters = 0;
    while (coremesh_mailbox_receive(0, large, sizeof large, NULL) >= 0)
        letters++;
    coremesh_on_interrupt(COREMESH_LINE_TIMER, count);
    coremesh_timer_after(0, 10000000);
    await(2);
    assert(coremesh_mailbox_peek(0) == -1 && coremesh_loss_count() == 1);
    printf("%d lost after %d\n", coremesh_lost_core(0), letters);
}

/* The receiver sleeps until a message is there, and both until it has been copied. */
static void mpip(void) {
    static char message[1 << 20];
    if (me == 0) {
        noise = churn(1, 100);
        strcpy(message, "key");
        coremesh_on_interrupt(COREMESH_LINE_COMPLETION, count);
        for (int sent = 1; sent <= 2; sent++) {
            mpip_write(MPIP_REG_DEST, 1);
            mpip_write(MPIP_REG_SRC_ADDR, (uintptr_t)message);
            mpip_write(MPIP_REG_TAM, sent == 1 ? sizeof message : 4);
            mpip_write(MPIP_REG_WR_RQ, 1);
            await(sent);
            assert(mpip_read(MPIP_REG_WRITE_ACK) == MPIP_ACK);
        }
    } else if (me == 1) {
        mpip_write(MPIP_REG_READ_DEST, 0);
        coremesh_on_interrupt(COREMESH_LINE_ARRIVAL, count);
        await(1);
        assert(mpip_read(MPIP_REG_UNREAD) == 1);
        coremesh_on_interrupt(COREMESH_LINE_ARRIVAL, NULL);
        coremesh_on_interrupt(COREMESH_LINE_COMPLETION, count);
        mpip_write(MPIP_REG_RD_REQ, (uintptr_t)message);
        await(2);
        assert(strcmp(message, "key") == 0);
        noise = churn(1, 1000); /* the second message comes meanwhile */
        coremesh_on_interrupt(COREMESH_LINE_ARRIVAL, count);
        assert(calls == 3);
    }
}

static void own_device(void) {
    coremesh_on_interrupt(COREMESH_LINE_FREE, count);
    *(volatile uint32_t *)0xe0000000 = 1;
    await(1);
}

static void atomics(void) {
    uint32_t *counter = coremesh_shared(0, NULL);
    for (int i = 0; i < 20; i++)
        __atomic_fetch_add(counter, 1, __ATOMIC_SEQ_CST);
}

static void unneeded(void) {
    MPI_Init(NULL, NULL);
    noise = churn(1, me == 1 ? 100000 : 0);
    MPI_Finalize();
}

static void needed(void) {
    MPI_Init(NULL, NULL);
    for (int token = 0;;)
        MPI_Sendrecv_replace(&token, 1, MPI_INT, (me + 1) % cores, 0, (me + cores - 1) % cores, 0,
                             MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void forever(void) {
    coremesh_on_interrupt(COREMESH_LINE_MAILBOX, count);
    await(1);
}

static void full(void) {
    for (;;)
        coremesh_mailbox_send(0, 0, "", 0);
}

static void small(void) {
    char letter;
    coremesh_mailbox_send(me, 0, "long", 4);
    while (coremesh_mailbox_receive(0, &letter, 1, NULL) < 0)
        continue;
}

static void nobody(void) {
    coremesh_mailbox_send(cores, 0, "", 0);
}

static void wild(void) {
    coremesh_mailbox_send(0, 0, NULL, 8);
}

static void line(void) {
    coremesh_on_interrupt(COREMESH_LINES, count);
}

#define SCENE(name)                                                                                \
    { #name, name }

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {SCENE(registers), SCENE(timers),  SCENE(masks), SCENE(sections),   SCENE(crowd),
                  SCENE(loss),      SCENE(forever), SCENE(full),  SCENE(small),      SCENE(nobody),
                  SCENE(wild),      SCENE(line),    SCENE(mpip),  SCENE(own_device), SCENE(atomics),
                  SCENE(unneeded),  SCENE(needed)};
    me = coremesh_core_id(), cores = coremesh_core_count();
    for (size_t i = 0; argc == 2 && i < sizeof scenes / sizeof *scenes; i++)
        if (strcmp(argv[1], scenes[i].name) == 0) {
            scenes[i].play();
            return 0;
        }
    return 2;
}
