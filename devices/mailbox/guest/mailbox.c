/* Interrupts are off while registers are being set, since a handler may use the same ones. */
#include "mailbox_map.h"

#include <coremesh.h>
#include <coremesh_device.h>

static uintptr_t base_of(int mailbox) {
    coremesh_check_number("mailbox", mailbox, COREMESH_MAILBOXES);
    return MAILBOX_BASE + mailbox * MAILBOX_STRIDE;
}

static uint32_t saturate(size_t size) {
    return size < UINT32_MAX ? size : UINT32_MAX;
}

static void point_at(uintptr_t base, const void *bytes) {
    uintptr_t address = coremesh_device_address(base + MAILBOX_REG_ADDRESS);
    __asm__("" : "+r"(address)); /* the compiler would split a store that it knows is misaligned */
    *(volatile uintptr_t *)address = (uintptr_t)bytes;
}

void coremesh_mailbox_send(int core, int mailbox, const void *bytes, size_t size) {
    uintptr_t base = base_of(mailbox);
    int were_on = coremesh_interrupts_off();
    coremesh_write_register(base + MAILBOX_REG_TO, core);
    point_at(base, bytes);
    coremesh_write_register(base + MAILBOX_REG_SEND, saturate(size));
    coremesh_interrupts_restore(were_on);
}

long coremesh_mailbox_peek(int mailbox) {
    return (int32_t)coremesh_read_register(base_of(mailbox) + MAILBOX_REG_SIZE);
}

void __coremesh_mailbox_take(int mailbox, void *buffer, size_t capacity) {
    uintptr_t base = base_of(mailbox);
    point_at(base, buffer);
    coremesh_write_register(base + MAILBOX_REG_RECEIVE, saturate(capacity));
}

long coremesh_mailbox_receive(int mailbox, void *buffer, size_t capacity, int *sender) {
    uintptr_t base = base_of(mailbox);
    int were_on = coremesh_interrupts_off();
    long size = coremesh_mailbox_peek(mailbox);
    if (size >= 0) {
        if (sender)
            *sender = coremesh_read_register(base + MAILBOX_REG_SENDER);
        __coremesh_mailbox_take(mailbox, buffer, capacity);
    }
    coremesh_interrupts_restore(were_on);
    return size;
}

int coremesh_loss_count(void) {
    return coremesh_read_register(MAILBOX_BASE + MAILBOX_REG_LOSSES);
}

int coremesh_lost_core(int index) {
    int were_on = coremesh_interrupts_off();
    coremesh_write_register(MAILBOX_BASE + MAILBOX_REG_TO, index);
    int core = coremesh_read_register(MAILBOX_BASE + MAILBOX_REG_LOST);
    coremesh_interrupts_restore(were_on);
    return core;
}
