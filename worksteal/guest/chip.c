/* The hardware layer on a chip: two mailboxes, a timer and their interrupts. */
#include "worker.h"

#include "../mailbox/mailbox_map.h"

#include <coremesh.h>
#include <coremesh_device.h>
#include <coremesh_format.h>
#include <stdlib.h>

enum { FIRST_MAILBOX = 2, TIMER = 1, CALL_PRINT_ONCE = 0x4343, CALL_COPY_INPUT = 0x4344 };

/* About what a message and its answer cost. */
enum { ROUND_TRIP_CYCLES = 1024 };

struct worker cws_this_core;
static struct worker *const self = &cws_this_core;
static volatile unsigned losses;
static uint32_t round_trip_ns;
static coremesh_handler *users_loss_handler;

/* Every core runs main, so each must read what main reads on the host. */
__attribute__((constructor)) static void copy_input(void) {
    __coremesh_syscall(CALL_COPY_INPUT, 0, 0, 0, 0, 0);
}

/* Each look at a mailbox costs the host a turn of the core, so none is made for a message that is
   known to be there. One that is left behind raises the line again. */
static void answer_request(int line) {
    (void)line;
    if (self->unit.held) {
        self->unit.put_off = true;
        return;
    }
    struct header request;
    __coremesh_mailbox_take(FIRST_MAILBOX + REQUESTS, &request, sizeof request);
    cws_answer(self, request);
}

static void heed_alarm(void) {
    if (self->unit.held) {
        self->unit.put_off = true;
    } else if (self->unit.alarm_is_due) {
        self->unit.alarm_is_due = false;
        unsigned round_trips = cws_hear_alarm(self);
        if (round_trips > 0)
            coremesh_timer_after(TIMER, (uint64_t)round_trips * round_trip_ns);
    }
}

void cws_answer_put_off(void) {
    int were_on = coremesh_interrupts_off();
    self->unit.put_off = false;
    heed_alarm();
    while (coremesh_mailbox_peek(FIRST_MAILBOX + REQUESTS) >= 0)
        answer_request(0);
    coremesh_interrupts_restore(were_on);
}

static void disturb(int line) {
    self->unit.disturbed = true;
    if (line == COREMESH_LINE_TIMER + TIMER) {
        self->unit.rang = self->unit.alarm_is_due = true;
        heed_alarm();
    }
    if (line != COREMESH_LINE_LOSS)
        return;
    losses = coremesh_loss_count();
    if (users_loss_handler)
        users_loss_handler(line);
}

static void set_handlers(coremesh_handler *for_requests, coremesh_handler *for_the_rest) {
    coremesh_on_interrupt(COREMESH_LINE_MAILBOX + FIRST_MAILBOX + REQUESTS, for_requests);
    coremesh_on_interrupt(COREMESH_LINE_MAILBOX + FIRST_MAILBOX + LETTERS, for_the_rest);
    coremesh_on_interrupt(COREMESH_LINE_TIMER + TIMER, for_the_rest);
}

/* A core is not told its clock. This needs no division of 64 bits, which is large on some. */
static uint32_t measure_round_trip_ns(void) {
    uint64_t ns = coremesh_time_ns(), cycles = coremesh_cycles();
    while (ns >= UINT32_MAX / ROUND_TRIP_CYCLES || cycles >= UINT32_MAX)
        ns /= 2, cycles /= 2;
    return (uint32_t)ns * ROUND_TRIP_CYCLES / ((uint32_t)cycles + 1);
}

/* Requests and their answers may still be on their way when the last call ends. */
static void set_up(void) {
    self->id = worksteal_core(), self->cores = worksteal_cores();
    round_trip_ns = measure_round_trip_ns();
    for (int box = REQUESTS; box <= LETTERS; box++)
        coremesh_write_register(
            MAILBOX_BASE + (FIRST_MAILBOX + box) * MAILBOX_STRIDE + MAILBOX_REG_EXPENDABLE, 1);
}

void cws_launch(const struct job *job, worksteal_word *result) {
    if (self->cores == 0)
        set_up();
    int were_on = coremesh_interrupts_off();
    set_handlers(answer_request, disturb);
    users_loss_handler = coremesh_on_interrupt(COREMESH_LINE_LOSS, disturb);
    losses = coremesh_loss_count();
    coremesh_interrupts_restore(1);

    cws_work(self, job, result);

    if (self->unit.alarm_was_set)
        coremesh_timer_stop(TIMER);
    self->unit.alarm_was_set = false;
    coremesh_interrupts_off();
    set_handlers(NULL, NULL);
    coremesh_on_interrupt(COREMESH_LINE_LOSS, users_loss_handler);
    coremesh_interrupts_restore(were_on);
}

void cws_send(struct worker *w, int to, enum box box, const struct header *bytes, size_t size) {
    (void)w;
    coremesh_mailbox_send(to == ALL_OTHERS ? COREMESH_ALL_OTHERS : to, FIRST_MAILBOX + box, bytes,
                          size);
}

struct letter *cws_receive(struct worker *w) {
    (void)w;
    long size = coremesh_mailbox_peek(FIRST_MAILBOX + LETTERS);
    if (size < 0)
        return NULL;
    struct letter *letter = cws_new_letter((size - sizeof letter->header) / sizeof *letter->value);
    int were_on = coremesh_interrupts_off();
    __coremesh_mailbox_take(FIRST_MAILBOX + LETTERS, &letter->header, size);
    coremesh_interrupts_restore(were_on);
    return letter;
}

void cws_attend(struct worker *w) {
    w->unit.disturbed = false;
}

bool cws_wait(struct worker *w, uint32_t alarm_ns) {
    int were_on = coremesh_interrupts_off();
    w->unit.rang = false;
    if (alarm_ns)
        coremesh_timer_after(TIMER, alarm_ns);
    while (!w->unit.disturbed)
        coremesh_sleep();
    if (alarm_ns)
        coremesh_timer_stop(TIMER);
    coremesh_interrupts_restore(were_on);
    return w->unit.rang;
}

void cws_set_alarm(struct worker *w) {
    w->unit.alarm_was_set = true;
    coremesh_timer_after(TIMER, round_trip_ns);
}

unsigned cws_losses(void) {
    return losses;
}

int cws_lost(unsigned index) {
    return coremesh_lost_core(index);
}

void cws_mark(struct worker *w, int code, uintptr_t value) {
    (void)w;
    if (code == CWS_MARKER_EVENT)
        __COREMESH_MARKER(CWS_MARKER_EVENT, (const char *)value);
    else
        __COREMESH_MARKER(CWS_MARKER_WORK, (const char *)value);
}

_Noreturn void cws_refuse(const char *why) {
    __coremesh_abort("worksteal: %s\n", why); /* which spares a small core printf */
}

void cws_print_once(FILE *stream, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    length = length < 0 ? 0 : length;
    char *text = cws_allocate(length + 1);
    vsnprintf(text, length + 1, format, arguments);
    fflush(stream);
    __coremesh_syscall(CALL_PRINT_ONCE, stream == stderr, (long)text, length, 0, 0);
    free(text);
}

int worksteal_core(void) {
    return self->cores ? self->id : coremesh_core_id();
}

int worksteal_cores(void) {
    return self->cores ? self->cores : coremesh_core_count();
}
