/* Uses the devices and the system calls at random. The arguments are a seed and a count of steps.

   A wrong access ends the run, so most are right. Each seed leaves out some kinds of step, and
   makes mistakes at a rate of its own. */
#include <coremesh.h>
#include <mpip.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define ONE_OF(...) ((const uintptr_t[]){__VA_ARGS__})[below(COUNT(((uintptr_t[]){__VA_ARGS__})))]

#ifdef __mips__
#define FIRST_CALL 4000
#else
#define FIRST_CALL 0
#endif

enum { DESCRIPTORS = 48, BUFFER_BYTES = 1 << 15, WINDOW = 7 };

static uint32_t state, mistake_period, kinds, commands, digest;
static int cores;
static struct mpip_descriptor descriptors[DESCRIPTORS];
static _Alignas(8) uint8_t buffer[2 * BUFFER_BYTES];
static const char *const names[] = {"a", "b", "a/b", "/b", "../a", ".", ""};

static uint32_t random_word(void) {
    state += 0x9e3779b9;
    uint32_t mixed = (state ^ state >> 16) * 0x85ebca6b;
    mixed = (mixed ^ mixed >> 13) * 0xc2b2ae35;
    return mixed ^ mixed >> 16;
}

static uint32_t below(uint32_t bound) {
    return random_word() % bound;
}

static void note(uint32_t value) {
    digest = digest * 31 + value;
}

static uintptr_t wild(void) {
    return ONE_OF(0, 1, -1, -2, below(256), 1u << below(32), INTPTR_MAX, INTPTR_MIN, random_word(),
                  (uintptr_t)random_word() * random_word(), (uintptr_t)wild, MPIP_BASE,
                  (uintptr_t)descriptors + below(sizeof descriptors), RAM_END - below(256));
}

/* Returns the value, but for a mistake now and then. */
static uintptr_t mostly(uintptr_t value) {
    return below(mistake_period) ? value : wild();
}

static uintptr_t some_core(void) {
    return mostly(below(cores));
}

static uintptr_t some_size(void) {
    return mostly(ONE_OF(0, 8, 8, 64, 72, 8 * below(64), 8 * below(2048)));
}

static uintptr_t some_bytes(void) {
    return mostly((uintptr_t)buffer + below(BUFFER_BYTES));
}

static uintptr_t some_name(void) {
    return mostly((uintptr_t)names[below(COUNT(names))]);
}

static void load(uintptr_t address, unsigned size) {
    note(size == 1   ? *(volatile uint8_t *)address
         : size == 2 ? *(volatile uint16_t *)address
         : size == 4 ? *(volatile uint32_t *)address
                     : *(volatile uint64_t *)address);
}

static void store(uintptr_t address, unsigned size, uintptr_t value) {
    if (size == 1)
        *(volatile uint8_t *)address = value;
    else if (size == 2)
        *(volatile uint16_t *)address = value;
    else if (size == 4)
        *(volatile uint32_t *)address = value;
    else
        *(volatile uint64_t *)address = value;
}

/* Makes an access of any kind and size within span bytes. */
static void touch(uintptr_t base, unsigned span) {
    unsigned size = 1 << below(4);
    uintptr_t address = base + below(span / size) * size + !below(mistake_period);
    uint32_t *word = (uint32_t *)(address & ~(uintptr_t)3), expected = below(2);
    /* Elsewhere a conditional store may fail for ever. */
    int atomic = base >= (uintptr_t)coremesh_shared(0, NULL) || !below(mistake_period);
    switch (atomic ? below(8) : 2 + below(6)) {
    case 0:
        note(__atomic_fetch_add(word, below(2), __ATOMIC_SEQ_CST));
        break;
    case 1:
        note(__atomic_compare_exchange_n(word, &expected, below(2), 1, __ATOMIC_SEQ_CST,
                                         __ATOMIC_SEQ_CST));
        break;
    case 2 ... 4:
        load(address, size);
        break;
    default:
        store(address, size, ONE_OF(0, 1, '\n', wild()));
    }
}

static void use_shared_memory(void) {
    size_t size;
    uintptr_t base = (uintptr_t)coremesh_shared(0, &size);
    touch(base + ONE_OF(0, 0, 4088, size - 16, below(64) * 8), 16);
}

static void use_uart(void) {
    touch(UART_BASE, 8);
}

/* The chip's devices lie a page apart. */
static void use_any_register(void) {
    if (!below(mistake_period))
        touch(MPIP_BASE + below(5) * 0x1000, ONE_OF(0x20, 0x20, MPIP_WINDOW_SIZE, 0x1000));
}

static void use_paper_registers(void) {
    mpip_write(MPIP_REG_READ_DEST, some_core());
    note(mpip_read(ONE_OF(MPIP_REG_WRITE_ACK, MPIP_REG_READ_ACK, MPIP_REG_READ_SIZE)));
    if (mpip_read(MPIP_REG_BUSY_FLAG) && below(mistake_period))
        return;
    if (mpip_read(MPIP_REG_UNREAD) || !below(50)) {
        mpip_write(MPIP_REG_RD_REQ, some_bytes());
    } else {
        mpip_write(MPIP_REG_DEST, some_core());
        mpip_write(MPIP_REG_SRC_ADDR, some_bytes());
        mpip_write(MPIP_REG_TAM, some_size());
        mpip_write(MPIP_REG_WR_RQ, 1);
    }
}

static void use_paper_barrier(void) {
    if (commands >> MPIP_COMMAND_BARRIER & 1 && below(mistake_period))
        return; /* a core cannot be in the barrier by both ways */
    if (mpip_read(MPIP_REG_BARRIER) || !below(4))
        mpip_write(MPIP_REG_CLR_BARRIER, 1);
}

static int is_pending(unsigned command) {
    for (int i = 0; i < DESCRIPTORS; i++)
        if (descriptors[i].command == command && !mpip_is_complete(&descriptors[i]))
            return 1;
    return 0;
}

static unsigned some_command(void) {
    unsigned command = 1 + below(MPIP_COMMAND_UNLOCK);
    uint32_t single = 1 << MPIP_COMMAND_WAIT | 1 << MPIP_COMMAND_BARRIER | 1 << MPIP_COMMAND_FLUSH;
    uint32_t risky =
        1 << MPIP_COMMAND_NOTE | 1 << MPIP_COMMAND_OPEN_WINDOW | 1 << MPIP_COMMAND_CLOSE_WINDOW;
    int refused = risky >> command & 1 || (single >> command & 1 && is_pending(command));
    if (!(commands >> command & 1) || (refused && below(mistake_period / 2)))
        return ONE_OF(MPIP_COMMAND_SEND, MPIP_COMMAND_RECEIVE);
    return command;
}

static struct mpip_descriptor *fill_descriptor(struct mpip_descriptor *next) {
    struct mpip_descriptor *d = &descriptors[below(DESCRIPTORS)];
    if ((d == next || (d->command && !mpip_is_complete(d))) && below(mistake_period))
        return next;
    unsigned command = some_command();
    int matches = command == MPIP_COMMAND_RECEIVE || command == MPIP_COMMAND_PROBE;
    int accumulates = command == MPIP_COMMAND_ACCUMULATE;
    uintptr_t address = command == MPIP_COMMAND_CANCEL
                            ? mostly((uintptr_t)&descriptors[below(DESCRIPTORS)])
                            : some_bytes();
    *d = (struct mpip_descriptor){.command = mostly(command), .state = MPIP_STATE_PENDING};
    d->flags = random_word() & random_word();
    d->operation = mostly(below(MPIP_OPERATION_COUNT));
    d->element = mostly(below(MPIP_ELEMENT_COUNT));
    mpip_set(&d->context, mostly(command >= MPIP_COMMAND_OPEN_WINDOW ? WINDOW : below(3)));
    mpip_set(&d->core, matches && below(2) ? (uint32_t)MPIP_ANY_CORE : some_core());
    mpip_set(&d->tag, matches && below(2) ? (uint32_t)MPIP_ANY_TAG
                                          : mostly(below(command == MPIP_COMMAND_NOTE ? 7 : 2)));
    mpip_set(&d->rank, mostly(below(2)));
    mpip_set(&d->size, some_size());
    mpip_set(&d->signature, below(3));
    mpip_set(
        &d->run,
        mostly(accumulates && d->operation == MPIP_OPERATION_SWAP_IF_EQUAL ? 0 : ONE_OF(0, 8)));
    mpip_set_long(&d->address, address);
    mpip_set_long(&d->next, mostly((uintptr_t)next));
    mpip_set_long(&d->call, below(2) ? some_name() : wild());
    mpip_set_long(&d->caller, below(2) ? (uintptr_t)__builtin_return_address(0) : wild());
    mpip_set_long(&d->displacement, (intptr_t)mostly(below(64)));
    mpip_set_long(&d->offset, (intptr_t)mostly(below(64)));
    mpip_set_long(&d->stride, (intptr_t)mostly(ONE_OF(0, 8, 16)));
    mpip_set_long(&d->result, below(2) ? some_bytes() : 0);
    return d;
}

static void post_descriptor(void) {
    mpip_post(fill_descriptor(NULL));
}

static void post_or_run_chain(void) {
    struct mpip_descriptor *chain = fill_descriptor(below(2) ? fill_descriptor(NULL) : NULL);
    mpip_write(below(20) ? MPIP_REG_POST : MPIP_REG_RUN, mostly((uintptr_t)chain));
}

/* The device must not trust what it has written to a descriptor, or read from it before. */
static void scribble_on_descriptor(void) {
    volatile uint8_t *bytes = (volatile uint8_t *)&descriptors[below(DESCRIPTORS)];
    bytes[below(below(2) ? 8 : sizeof *descriptors)] = wild();
}

static void mark_region(void) {
    const char *name = (const char *)some_name();
    switch (below(3)) {
    case 0:
        coremesh_region_begin(name);
        break;
    case 1:
        coremesh_region_end(name);
        break;
    default:
        __COREMESH_MARKER(3, below(2) ? wild() : below(8 * cores));
        __COREMESH_MARKER(4, wild());
        __COREMESH_MARKER(63, wild());
    }
}

static long some_argument(void) {
    return ONE_OF(below(6), below(6), -100, some_name(), some_bytes(), some_size(), wild());
}

/* Tries a run of numbers, since few are served and they differ between instruction sets. */
static void call_system(void) {
    long first = some_argument(), second = some_argument(), third = some_argument();
    long fourth = some_argument(), fifth = some_argument();
    long number = mostly(below(20) ? FIRST_CALL + below(400) : 0x4340);
    for (int left = 10; left > 0; left--, number++) {
        long call = number - FIRST_CALL;
        int exits = call == 1 || call == 93 || call == 94 || call == 246 || call == 248;
        if (!exits || !below(mistake_period))
            note(__coremesh_syscall(number, first, second, third, fourth, fifth));
    }
}

static void use_files(void) {
    static FILE *file;
    const char *name = names[below(COUNT(names))];
    if (file && !below(4))
        note(fclose(file)), file = NULL;
    if (!file)
        file = fopen(name, (const char *)ONE_OF((uintptr_t) "w+", (uintptr_t) "a+"));
    else if (below(2))
        note(fwrite(buffer, 1, below(5000), file));
    else
        note(fseek(file, below(5000), below(3)) + fread(buffer, 1, below(5000), file));
}

/* Runs long enough to be compiled, and to run beside other cores while DMA changes the buffer. */
static void compute(void) {
    for (unsigned i = below(below(30) ? 200 : 40000); i > 0; i--)
        note(((volatile uint8_t *)buffer)[i % BUFFER_BYTES] += i);
}

static void use_mailbox(void) {
    int mailbox = below(COREMESH_MAILBOXES), sender = 0;
    if (below(3))
        note(
            coremesh_mailbox_receive(mailbox, (void *)some_bytes(), mostly(BUFFER_BYTES), &sender));
    else
        coremesh_mailbox_send(below(4) ? (int)some_core() : COREMESH_ALL_OTHERS, mailbox,
                              (void *)some_bytes(), some_size());
    note(sender + coremesh_lost_core(below(2)));
}

static void use_timer(void) {
    int timer = below(COREMESH_TIMERS);
    uint64_t span = ONE_OF(0, below(100), below(5000), below(50000), wild());
    if (!below(8))
        coremesh_timer_stop(timer);
    else if (below(2))
        coremesh_timer_after(timer, span << (below(20) ? 0 : below(64)));
    else
        coremesh_timer_at(timer, coremesh_time_ns() + span - 50);
}

static void use_clint(void) {
    touch(CLINT_BASE + ONE_OF(0, 0x4000, 0x4000 + 8 * below(cores), 0xbff8), 8);
}

static void take_step(void);

static void handle(int line) {
    note(line + coremesh_instructions());
    if (!below(4))
        take_step();
}

static void use_interrupts(void) {
    switch (below(8)) {
    case 0:
        coremesh_raise(below(12));
        break;
    case 1:
        note(coremesh_interrupts_off());
        break;
    case 2 ... 3:
        coremesh_interrupts_off();
        coremesh_interrupts_restore(1);
        break;
    default:
        coremesh_on_interrupt(below(10), below(5) ? handle : NULL);
    }
}

/* Sleeps, or spins in a way that the simulator may skip, until a timer's interrupt at the latest.
 */
static void await_interrupt(void) {
    volatile uint32_t *handled = &digest, *word = coremesh_shared(0, NULL);
    if (below(4) || !coremesh_interrupts_off())
        return;
    coremesh_on_interrupt(COREMESH_LINE_TIMER, handle);
    coremesh_timer_after(0, below(20000));
    uint32_t before = *handled, how = below(3);
    coremesh_interrupts_restore(1);
    while (*handled == before && (how != 0 || *word != 1))
        if (how == 1)
            coremesh_sleep();
}

static void (*const steps[])(void) = {
    use_shared_memory,   use_uart,          use_any_register,
    use_paper_registers, use_paper_barrier, post_descriptor,
    post_descriptor,     post_or_run_chain, scribble_on_descriptor,
    use_mailbox,         use_timer,         use_clint,
    use_interrupts,      await_interrupt,   mark_region,
    call_system,         use_files,         compute,
};

static void take_step(void) {
    unsigned kind = below(COUNT(steps));
    if (kinds >> kind & 1)
        steps[kind]();
}

static void open_window(void) {
    static struct mpip_descriptor barrier = {.command = MPIP_COMMAND_BARRIER};
    static struct mpip_descriptor open = {.command = MPIP_COMMAND_OPEN_WINDOW};
    mpip_set(&open.context, WINDOW);
    mpip_set(&open.tag, mostly(8));
    mpip_set(&open.size, mostly(sizeof buffer));
    mpip_set_long(&open.address, mostly((uintptr_t)buffer));
    mpip_set_address(&open.next, &barrier);
    mpip_run(&open);
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    state = strtoul(argv[1], NULL, 10);
    kinds = random_word();
    commands = random_word() | random_word();
    mistake_period = ONE_OF(100, 1000, 10000, 10000, 1 << 30);
    cores = coremesh_core_count();
    state += coremesh_core_id() << 24;

    open_window();
    for (int left = atoi(argv[2]); left > 0; left--)
        take_step();
    for (unsigned i = 0; i < sizeof descriptors; i++)
        note(((volatile uint8_t *)descriptors)[i]);
    printf("%u\n", (unsigned)digest);
    return 0;
}
