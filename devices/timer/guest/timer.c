/* Interrupts are off between the halves of a count, since a handler may use the same timer. */
#include "timer_map.h"

#include <coremesh.h>
#include <coremesh_device.h>

uint64_t coremesh_time_ns(void) {
    int were_on = coremesh_interrupts_off();
    uint64_t now = coremesh_read_register(TIMER_BASE + TIMER_REG_NOW);
    now |= (uint64_t)coremesh_read_register(TIMER_BASE + TIMER_REG_HIGH) << 32;
    coremesh_interrupts_restore(were_on);
    return now;
}

static void set(int timer, unsigned offset, uint64_t count) {
    coremesh_check_number("timer", timer, COREMESH_TIMERS);
    uintptr_t base = TIMER_BASE + timer * TIMER_STRIDE;
    int were_on = coremesh_interrupts_off();
    coremesh_write_register(base + TIMER_REG_HIGH, count >> 32);
    coremesh_write_register(base + offset, count);
    coremesh_interrupts_restore(were_on);
}

void coremesh_timer_at(int timer, uint64_t time_ns) {
    set(timer, TIMER_REG_AT, time_ns);
}

void coremesh_timer_after(int timer, uint64_t delay_ns) {
    set(timer, TIMER_REG_AFTER, delay_ns);
}

void coremesh_timer_stop(int timer) {
    set(timer, TIMER_REG_STOP, 0);
}
